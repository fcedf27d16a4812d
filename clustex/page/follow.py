"""Finding a listing's next page."""

import re
from collections.abc import Iterator
from urllib.parse import urldefrag, urlsplit

from turbohtml import Element

from clustex.page.addresses import is_url, without_login
from clustex.page.tree import Page

_NEXT_WORDS = re.compile(
    r"(go to )?(the )?(next|older)( (page|posts|entries|results|\d+( \w+)?))?"
    r"|weiter|nächste( seite)?|(page )?suivante?|(página )?siguiente|próxim[ao]|successiv[ao]"
    r"|volgende|nästa|następna|далее|следующая|次へ|次のページ|下一页|下一頁|다음|التالي"
)
_NEXT_CLASS = re.compile(r"(?<![a-z])(next|morelink)(?![a-z])")
_ARROWS = "›>→»"
_PAGE_NUMBER = re.compile(r"(?:[^\W\d]+:? )?\W*(\d{1,6})\W*")
_PAGING = re.compile(r"(?<![a-z])(p|pg|page\w*|pagina|seite|start|offset)[-_=/]?\d", re.IGNORECASE)

Pager = list[tuple[int, Element | None]]  # consecutive numbers, each with its link


def next_address(page: Page) -> str | None:
    """Where the page's "next" link leads or, if it has none, its pager's next number."""
    return _by_next_link(page) or next(_by_number(page), None)


def _target(page: Page, link: Element) -> str | None:
    """The other page that a link leads to."""
    try:
        address = urldefrag(page.resolve(link.attr("href") or "")).url
    except ValueError:
        return None
    address = without_login(address)
    return address if is_url(address) and address != urldefrag(page.url or "").url else None


def _by_next_link(page: Page) -> str | None:
    """The best link by rel, else by wording, class or arrow."""
    offers = []
    for link in page.document.select("a[href], link[rel~=next i][href]"):
        text = " ".join(link.text.lower().split())
        labels = [text, link.attr("aria-label") or "", link.attr("title") or ""]
        labels += [image.attr("alt") or "" for image in link.select("img")]
        holder = link.closest("li") or link
        signs = [
            "next" in (link.attr("rel") or "").lower().split(),
            any(_NEXT_WORDS.fullmatch(label.lower().strip(f" .{_ARROWS}")) for label in labels),
            _NEXT_CLASS.search(f"{link.attr('class')} {holder.attr('class')}".lower()),
            *(text == arrow for arrow in _ARROWS),
        ]
        if any(signs) and (address := _target(page, link)):
            offers.append(([bool(sign) for sign in signs], address))
    return max(offers, key=lambda offer: offer[0])[1] if offers else None


def _by_number(page: Page) -> Iterator[str]:
    for pager in _pagers(page):
        targets = [None if link is None else _target(page, link) for _, link in pager]
        current = [
            place
            for place, (_, link) in enumerate(pager)
            if link is None or not targets[place] or _is_marked_current(link)
        ]
        if not current and pager[0][0] == 1:  # the first page, under another address
            current = [0]
        # A calendar's days have more than one gap in their links.
        if len(current) == 1 and current[0] + 1 < len(pager):
            address = targets[current[0] + 1]
            if address and _is_same_listing(page.url or "", address):
                yield address


def _pagers(page: Page) -> Iterator[Pager]:
    """The runs of consecutive numbers that only punctuation parts."""
    run: Pager = []
    for text, token in zip(page.texts, page.tokens, strict=True):
        if not any(map(str.isalnum, text)):
            continue
        found = _PAGE_NUMBER.fullmatch(text)
        if run and (not found or int(found[1]) != run[-1][0] + 1):
            yield run
            run = []
        if found:
            run.append((int(found[1]), token.element.closest("a[href]")))
    if run:
        yield run


def _is_marked_current(link: Element) -> bool:
    marks = "[aria-current]:not([aria-current=false]), .active, .current, .selected"
    holder = link.closest("li")
    return link.matches(marks) or (holder is not None and holder.matches(marks))


def _is_same_listing(here: str, there: str) -> bool:
    """Whether an address names a page number, or its path differs from this one's only in digits.

    >>> [_is_same_listing("/a.html", b) for b in ["/a_2.html", "/a/page/2", "/item/2"]]
    [True, True, False]
    """
    letters = {re.sub(r"[\W\d_]", "", urlsplit(address).path) for address in (here, there)}
    return len(letters) == 1 or bool(_PAGING.search(there))
