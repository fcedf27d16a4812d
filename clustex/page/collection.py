"""Lists and folders of pages."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

from clustex.errors import ClusTexError
from clustex.page.addresses import is_url
from clustex.page.source import Source, linked
from clustex.page.visitor import Visitor

Sources: TypeAlias = Source | Iterable[Source]

_ENDINGS = (".html", ".htm", ".xhtml", ".shtml", ".php", ".asp", ".aspx", ".jsp", ".cfm")
PAGE_ENDINGS = _ENDINGS + tuple(f"{ending}.gz" for ending in _ENDINGS)


def is_many(pages: Any) -> bool:
    """Whether this is a list or a folder, as opposed to one page."""
    if isinstance(pages, str | os.PathLike):
        return not is_url(pages) and os.path.isdir(os.path.expanduser(pages))
    # Bytes, open files and BeautifulSoup tags can be iterated too.
    one = isinstance(pages, bytes | bytearray) or hasattr(type(pages), "decode_contents")
    return isinstance(pages, Iterable) and not one and not hasattr(pages, "read")


def expand(pages: Sources, visitor: Visitor | None = None) -> list[Source]:
    """The single pages in a page, a folder or a list of either. Nothing is read yet.

    URLs become links of one visitor, who heeds robots.txt if there are several.
    """
    found = _expand(pages)
    if not found:
        raise ClusTexError("the list of pages is empty")
    visitor = visitor or Visitor()
    several = sum(map(is_url, found)) > 1
    return [linked(source, visitor, obey_robots=several) for source in found]


def _expand(pages: Any) -> list[Source]:
    if not is_many(pages):
        return [pages]
    if isinstance(pages, str | os.PathLike):
        return [*_folder(os.path.expanduser(pages))]
    return [page for item in pages for page in _expand(item)]


def _folder(folder: str | os.PathLike[str]) -> list[str]:
    """The HTML files in and below a folder, with page2 before page10."""

    def refuse(error: OSError) -> None:
        raise ClusTexError(f"cannot read {error.filename}: {error.strerror}")

    pages = []
    for parent, folders, files in os.walk(folder, onerror=refuse):
        names = [n for n in files if n.lower().endswith(PAGE_ENDINGS) and not n.startswith(".")]
        # A browser saves the frames and adverts of NAME.html in NAME_files.
        assets = {f"{Path(name).stem}_files" for name in names}
        folders[:] = [n for n in folders if not n.startswith(".") and n not in assets]
        pages += [os.path.join(parent, name) for name in names]
    if not pages:
        raise ClusTexError(f"{folder} holds no HTML files")
    return sorted(pages, key=lambda path: (re.sub(r"\d+", lambda n: n[0].zfill(20), path), path))
