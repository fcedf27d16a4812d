"""Text that an HTML parser would misread: plain text, XHTML, table fragments and broken pages."""

import re
from html import escape

from clustex.errors import NoListingError
from clustex.page.tree import Page

# Plain text may hold <jo@example.org> or <none>, but no end tag and none of these.
_MARKUP = re.compile(
    r"</[a-z][\w:-]*\s*>|<(!doctype|html|body|meta|script|div|span|font|p|pre|br|hr|h\d|[ou]l|li"
    r"|d[ltd]|table|t[rdh]|img|a)[\s/>]",
    re.IGNORECASE,
)
_TABLE_PART = re.compile(
    r"(?:\s|<!--.*?-->)*+<(t[rdh]|thead|tbody|tfoot|caption)[\s>]", re.I | re.S
)
_EMPTY = r"""<({})(?=[^<>]*+(?<=/)>)((?:\s[^<>]*["'\s])?\s?)/>"""
# Left open, as HTML would leave them, these swallow the rest of the page.
_EMPTY_SWALLOWER = re.compile(
    _EMPTY.format("script|title|style|textarea|iframe|noscript|select|template|video|canvas")
)
_EMPTY_ELEMENT = re.compile(
    _EMPTY.format(r"(?!(?:br|hr|img|input|link|meta|area|col|param)\b)[a-z][a-z0-9]*+")
)
_CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[CDATA\[|</script|</style).)*?)\]\]>", re.DOTALL)
_TERMINAL_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_PAGE_END = re.compile(r"</(html|body)", re.IGNORECASE)
_SHELL_LETTERS = 200


def as_html(text: str) -> str:
    """The text in a form that an HTML parser reads as its author meant.

    >>> as_html("a <b@c.org>"), as_html("<tr><td>1"), as_html("<title/><p>a")
    ('<pre>a &lt;b@c.org&gt;', '<table><tr><td>1', '<title></title><p>a')
    """
    if not _MARKUP.search(text):
        text = _TERMINAL_COLOURS.sub("", text).replace("\xa0", " ")
        return f"<pre>{escape(text, quote=False)}"
    if _TABLE_PART.match(text):
        text = f"<table>{text}"
    if text.startswith("<?xml") or "www.w3.org/1999/xhtml" in text[:1000]:
        text = _CDATA.sub(lambda section: escape(section[1]), text)
        return _EMPTY_ELEMENT.sub(r"<\1\2></\1>", text)
    return _EMPTY_SWALLOWER.sub(r"<\1\2></\1>", text)


def damage(page: Page) -> list[str]:
    """Notes on signs that the page is not whole."""
    if page.is_flattened:
        return ["its tags nest over 500 deep, as if never closed, so later records may be lost"]
    html = page.html
    if _PAGE_END.search(html, max(len(html) - 2000, 0)) or _PAGE_END.search(html):
        return []
    # Some authors leave out every end tag that they may, so a missing </html> proves nothing.
    in_tag = re.match("</?[a-zA-Z][^>]*$|</?$", html[html.rfind("<") :])
    boxes = ("div", "table", "ul", "ol", "dl")
    if in_tag or (
        "</head>" in html and any(html.count(f"<{b}") > html.count(f"</{b}") for b in boxes)
    ):
        return ["the page seems cut short, so its last record may be incomplete"]
    return []


def refuse_shell(page: Page) -> None:
    """Explain a page that gave nothing because a script fills it in."""
    if sum(map(len, page.texts)) < _SHELL_LETTERS and page.document.select_one("script"):
        raise NoListingError(
            f"no listing found in {page.name}: it is an empty shell that a script fills in; "
            "open it in a browser and save the rendered page"
        ) from None
