"""Reading a page from wherever the user has it."""

import gzip
import io
import os
import re
import zlib
from typing import IO, TYPE_CHECKING, Any, TypeAlias, Union

from clustex.errors import ClusTexError
from clustex.page.addresses import is_url, name_of, without_login
from clustex.page.decoding import decode_page, web_label
from clustex.page.markup import as_html
from clustex.page.tree import Page, parse_document
from clustex.page.visitor import Download, Link, Visitor

if TYPE_CHECKING:
    import httpx
    from bs4 import Tag

Source: TypeAlias = Union[str, os.PathLike[str], bytes, IO[Any], "Tag", Page, Link, Download]

MAX_BYTES = 100_000_000
MAX_TAGS = 5_000_000

# Mail headers, any of which may be folded over several lines, up to the archive's type.
_ARCHIVE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+((?:(?:[\w-]+:|[ \t]).*\n)*?Content-Type:\s*multipart/related)",
    re.IGNORECASE,
)


def parse(
    source: Source | None = None,
    *,
    html: str | None = None,
    url: str | None = None,
    encoding: str | None = None,
    client: "httpx.Client | None" = None,
) -> Page:
    """Parse one page.

    Parameters
    ----------
    source : path, URL, bytes, open file or BeautifulSoup tag
        The page. A string is never markup.
    html : str, optional
        Markup, in place of `source`.
    url : str, optional
        The page's address, against which links are resolved.
    encoding : str, optional
        A web label such as "windows-874", or Python's name. It outranks what the page declares.
    client : httpx.Client, optional
        Makes the request for a URL, with its own headers, cookies and proxies.

    Returns
    -------
    Page

    Examples
    --------
    >>> parse(html="<p>Oak<p>Elm").texts
    ['Oak', 'Elm']
    """
    if (source is None) == (html is None):
        raise ClusTexError("give either a page or html=, not both or neither")
    if isinstance(source, Page):
        return source
    if source is None:
        return _page(html, "<html>", url, encoding)
    source = linked(source, Visitor(client))
    if isinstance(source, Link):
        source = download(source)
    if isinstance(source, Download):
        encoding = encoding or web_label(source.charset)
        return _page(source.content, source.name, url or source.url, encoding)
    return _page(_read(source), name_of(source), url, encoding)


def linked(source: Any, visitor: Visitor, obey_robots: bool = False) -> Any:
    """A URL that the user named, as a link for this visitor. Any other source is left as it is."""
    return visitor.start_at(source, obey_robots) if is_url(source) else source


def download(link: Link) -> Download:
    return link.visitor.get(link, MAX_BYTES)


def _page(content: Any, name: str, url: str | None, encoding: str | None) -> Page:
    if not isinstance(content, str | bytes):
        raise ClusTexError(f"cannot read a page from a {type(content).__name__}")
    parsed = None
    if isinstance(content, bytes):
        content, charset = _unpack(content, name)
        _check_size(content, name)
        if not (encoding := encoding or charset):
            # As in a browser: by byte-order mark, <meta>, then content.
            parsed = parse_document(content, detect_encoding=True)
            encoding = parsed.encoding
        text = decode_page(content, name, encoding)
    else:
        _check_size(content, name)
        # No file format can hold half a surrogate pair, which a text from JSON may have.
        text = content.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        text = text.removeprefix("\ufeff")
    if not text or text.isspace():
        raise ClusTexError(f"{name} is empty")
    html = as_html(text)
    return Page(html, name, url and without_login(url), parsed if html == text else None)


def _check_size(content: Any, name: str) -> None:
    if len(content) > MAX_BYTES:
        raise ClusTexError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB a page")
    marks = "<\n" if isinstance(content, str) else b"<\n"
    if len(content) > MAX_TAGS and max(map(content.count, marks)) > MAX_TAGS:
        raise ClusTexError(f"{name} has more than the limit of {MAX_TAGS:,} tags or lines a page")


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


def _unpack(raw: bytes, name: str) -> tuple[bytes, str | None]:
    """The page inside a gzip file or a browser's single-file archive (MHTML), and its charset."""
    if raw.startswith(b"\x1f\x8b"):
        try:
            raw = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise ClusTexError(f"{name} is a gzip file that is damaged or cut short") from None
    if (archive := _ARCHIVE.match(raw, endpos=100_000)) and len(raw) <= MAX_BYTES:
        from email import message_from_bytes

        for part in message_from_bytes(raw[archive.start(1) :]).walk():
            content = part.get_payload(decode=True)
            is_page = part.get_content_type() in ("text/html", "application/xhtml+xml")
            if is_page and isinstance(content, bytes):
                return content, web_label(part.get_content_charset())
        raise ClusTexError(f"{name} is an archive with no HTML page in it")
    return raw, None
