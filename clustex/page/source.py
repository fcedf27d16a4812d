"""Reading a page from wherever the user has it."""

import os
from html import escape
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias, Union

import chardet

from clustex.errors import ClusTexError
from clustex.page.tree import Page

if TYPE_CHECKING:
    from bs4 import Tag

Source: TypeAlias = Union[str, os.PathLike[str], bytes, IO[Any], "Tag", Page]


def parse(
    source: Source | None = None,
    *,
    html: str | None = None,
    url: str | None = None,
    encoding: str | None = None,
) -> Page:
    """Parse a path, bytes, an open file or a BeautifulSoup tag; markup goes in `html`.

    `url` is the page's address, against which links are resolved.
    """
    if (source is None) == (html is None):
        raise ClusTexError("give either a page or html=, not both or neither")
    if isinstance(source, Page):
        return source
    name, content = ("<html>", html) if html is not None else _read(source)
    text = decode(content, name, encoding) if isinstance(content, bytes) else content
    if not text.strip():
        raise ClusTexError(f"{name} is empty")
    if "<" not in text:
        text = f"<pre>{escape(text)}"
    return Page(text, name, url)


def is_url(source: object) -> bool:
    return isinstance(source, str) and source[:8].lower().startswith(("http://", "https://"))


def decode(raw: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a file's bytes."""
    encoding = (
        encoding or chardet.detect(raw, prefer_superset=True, max_bytes=len(raw) + 1)["encoding"]
    )
    if encoding is None:
        raise ClusTexError(f"{name} is a binary file, not text")
    try:
        return raw.decode(encoding, "replace").removeprefix("\ufeff")
    except LookupError:
        raise ClusTexError(f"unknown encoding {encoding!r}") from None


def _read(source: Any) -> tuple[str, str | bytes]:
    if isinstance(source, bytes):
        return "<bytes>", source
    if isinstance(source, str | os.PathLike):
        try:
            return str(source), Path(source).read_bytes()
        except OSError as error:
            raise ClusTexError(f"cannot read {source}: {error.strerror}") from None
    if hasattr(source, "decode_contents"):
        return f"<{source.name}>", str(source)
    if hasattr(source, "read"):
        return str(getattr(source, "name", "<file>")), source.read()
    raise ClusTexError(f"cannot read a page from a {type(source).__name__}")
