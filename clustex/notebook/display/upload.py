"""Uploads: a button that takes a file of any size, and the copy that Python can read again."""

import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from traitlets import Int, Unicode

from clustex.errors import ClusTexError
from clustex.page.source import MAX_BYTES
from clustex.table.files import replacing

FOLDER = "uploads"


class Upload(AnyWidget):
    """Calls `on_end` once a file has all come, or cannot. `take` then gives it, or the error."""

    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")

    caption = Unicode().tag(sync=True)
    limit = Int(MAX_BYTES).tag(sync=True)

    def __init__(self, caption: str, on_end: Callable[["Upload"], object]) -> None:
        super().__init__(caption=caption)
        self._on_end = on_end
        self._name, self._fault, self._content = "", "", bytearray()
        self.on_msg(self._receive)

    def take(self) -> tuple[str, bytes]:
        """The file's name and content."""
        content, self._content = bytes(self._content), bytearray()
        if self._fault:
            raise ClusTexError(f"{self._name} {self._fault}")
        return self._name, content

    def _receive(self, _: object, piece: dict[str, Any], buffers: list[memoryview]) -> None:
        self._name, self._fault = Path(piece["name"]).name, ""
        if piece.get("unreadable"):
            self._fault = "could not be read by the browser"
        elif piece["size"] > self.limit:
            self._fault = f"is larger than the limit of {self.limit // 10**6} MB"
        elif piece["start"] > len(self._content):
            self._fault = "did not arrive whole; upload it again"
        else:
            self._content[piece["start"] :] = b"".join(buffers)
        if self._fault or len(self._content) == piece["size"]:
            self._on_end(self)


def keep_upload(name: str, content: bytes) -> Path:
    """The path of a copy in the uploads folder. Another file of that name is left alone."""
    try:
        return _copy(Path(FOLDER, name), content)
    except (OSError, ClusTexError):  # such as a notebook in a read-only folder
        return _copy(Path(tempfile.mkdtemp(), name), content)


def _copy(wanted: Path, content: bytes) -> Path:
    wanted.parent.mkdir(exist_ok=True)
    paths = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    if not path.exists():
        with replacing(path) as draft:
            draft.write_bytes(content)
    return path
