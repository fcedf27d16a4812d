"""Reading a page from wherever the user has it."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Callable
from typing import IO, TYPE_CHECKING, Any, TypeAlias, Union

import chardet

from clustex.errors import ClusTexError
from clustex.page.markup import as_html
from clustex.page.tree import Page

if TYPE_CHECKING:
    from bs4 import Tag

Source: TypeAlias = Union[str, os.PathLike[str], bytes, IO[Any], "Tag", Page]

MAX_BYTES = 100_000_000
MAX_TAGS = 5_000_000

# Offered the encodings of DOS and old Macs too, chardet misreads one Windows-1252 page in ten.
_WEB_ENCODINGS = [
    "ascii", "utf-8", "utf-8-sig", "big5hkscs", "cp874", "cp932", "cp949", "euc_jis_2004", "euc_kr",
    "gb18030", "iso2022_jp_2", "koi8-r", "koi8-u", "shift_jis_2004", "tis-620",
    *(f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-be", "-le")),
    *(f"cp{number}" for number in range(1250, 1259)),
    *(f"iso8859-{number}" for number in (1, 2, 5, 6, 7, 8, 9, 15)),
]  # fmt: skip
_ARCHIVE = re.compile(rb"(?:[\w-]+:.*\n){0,8}Content-Type: multipart/related")
_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")


def parse(
    source: Source | None = None,
    *,
    html: str | None = None,
    url: str | None = None,
    encoding: str | None = None,
) -> Page:
    """Parse a path, URL, bytes, an open file or a BeautifulSoup tag; markup goes in `html`.

    `url` is the page's address, against which links are resolved.
    """
    if (source is None) == (html is None):
        raise ClusTexError("give either a page or html=, not both or neither")
    if isinstance(source, Page):
        return source
    if isinstance(source, str) and is_url(source):
        return fetch_page(source, url, encoding)
    if source is None:
        return _page(html, "<html>", url, encoding)
    return _page(_read(source), name_of(source), url, encoding)


def fetch_page(
    address: str,
    url: str | None = None,
    encoding: str | None = None,
    permit: Callable[[str], None] = lambda address: None,
) -> Page:
    """Download and parse a page. `permit` may refuse the address or a redirect by raising."""
    from clustex.page.fetch import download

    name = name_of(address)
    fetched = download(address, name, MAX_BYTES, permit)
    return _page(fetched.content, name, url or name_of(fetched.url), encoding or fetched.encoding)


def _page(content: Any, name: str, url: str | None, encoding: str | None) -> Page:
    if not isinstance(content, str | bytes):
        raise ClusTexError(f"cannot read a page from a {type(content).__name__}")
    if isinstance(content, bytes):
        content = _unpack(content, name)
    if len(content) > MAX_BYTES:
        raise ClusTexError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB a page")
    text = decode(content, name, encoding) if isinstance(content, bytes) else content
    text = text.removeprefix("\ufeff")
    if not text or text.isspace():
        raise ClusTexError(f"{name} is empty")
    if len(text) > MAX_TAGS and max(text.count("<"), text.count("\n")) > MAX_TAGS:
        raise ClusTexError(f"{name} has more than the limit of {MAX_TAGS:,} tags or lines a page")
    return Page(as_html(text), name, url)


def is_url(source: object) -> bool:
    return isinstance(source, str) and source[:8].lower().startswith(("http://", "https://"))


def name_of(source: Any) -> str:
    """A page's name in messages and `source_url`: its file or address, with no password."""
    if isinstance(source, str | os.PathLike):
        name = os.fsdecode(source).encode(errors="backslashreplace").decode()
        return _CREDENTIALS.sub("", name, count=1) if is_url(name) else name
    if hasattr(source, "decode_contents"):
        return f"<{source.name}>"
    return str(getattr(source, "name", f"<{type(source).__name__}>"))


def decode(raw: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a file's bytes."""
    if not encoding:
        encoding = chardet.detect(
            raw, prefer_superset=True, max_bytes=len(raw) + 1, include_encodings=_WEB_ENCODINGS
        )["encoding"]
    if encoding is None:
        raise ClusTexError(f"{name} is a binary file, not text")
    try:
        return raw.decode(encoding, "replace").removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise ClusTexError(f"unknown encoding {encoding!r}") from None


def _read(source: Any) -> Any:
    if isinstance(source, bytes | bytearray):
        return bytes(source)
    if hasattr(source, "decode_contents"):
        return str(source)
    if isinstance(source, str) and source.lstrip().startswith("<"):
        raise ClusTexError("a string is read as a path or URL; give markup as html=")
    try:
        if isinstance(source, str | os.PathLike):
            with open(os.path.expanduser(source), "rb") as file:
                return file.read(MAX_BYTES + 1)
        return source.read(MAX_BYTES + 1) if hasattr(source, "read") else source
    except (OSError, ValueError, EOFError) as error:
        reason = getattr(error, "strerror", None) or error
        raise ClusTexError(f"cannot read {name_of(source)}: {reason}") from None


def _unpack(raw: bytes, name: str) -> bytes:
    """The page inside a gzip file or a browser's single-file archive (MHTML)."""
    if raw.startswith(b"\x1f\x8b"):
        try:
            raw = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise ClusTexError(f"{name} is a gzip file that is damaged or cut short") from None
    if _ARCHIVE.match(raw, endpos=4000) and len(raw) <= MAX_BYTES:
        from email import message_from_bytes

        for part in message_from_bytes(raw).walk():
            content = part.get_payload(decode=True)
            if part.get_content_type() == "text/html" and isinstance(content, bytes):
                return content
        raise ClusTexError(f"{name} is an archive with no HTML page in it")
    return raw
