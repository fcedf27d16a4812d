"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from clustex.errors import ClusTexError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` if the block succeeds."""
    target = Path(os.path.realpath(os.path.expanduser(path)))
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise ClusTexError(f"cannot write {path}: the file is read-only")
        draft.touch(exist_ok=False)
        try:
            if target.is_file():
                shutil.copymode(target, draft)
            yield draft
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ClusTexError(f"cannot write {path}: {error.strerror or error}") from None
