"""Following a listing's "next" links, politely."""

import re
from collections.abc import Iterator
from functools import cached_property
from time import sleep
from urllib.parse import urldefrag, urljoin

import httpx
from protego import Protego

from clustex.errors import ClusTexError
from clustex.page.fetch import AGENT, StatusError, download
from clustex.page.source import fetch_page, is_url, name_of
from clustex.page.tree import Page

PAUSE_SECONDS = 1.0
_LONGEST_PAUSE = 60
_ROBOTS_BYTES = 2_000_000

_NEXT_WORDS = re.compile(
    r"(go to )?(the )?(next|older)( (page|posts|entries|results|\d+( \w+)?))?"
    r"|weiter|nächste( seite)?|(page )?suivante?|(página )?siguiente|próxim[ao]|successiv[ao]"
    r"|volgende|nästa|następna|далее|следующая|次へ|次のページ|下一页|下一頁|다음|التالي"
)
_NEXT_CLASS = re.compile(r"(?<![a-z])(next|morelink)(?![a-z])")
_ARROWS = "›>→»"


class Declined(ClusTexError):
    """A link that manners forbid us to follow."""


def next_address(page: Page) -> str | None:
    """Where the page's "next" link leads: by rel, else by wording, class or arrow."""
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
        if not any(signs):
            continue
        try:
            address = urldefrag(urljoin(page.base_url, (link.attr("href") or "").strip())).url
        except ValueError:
            continue
        if is_url(address) and address != urldefrag(page.url or "").url:
            offers.append(([bool(sign) for sign in signs], address))
    return max(offers, key=lambda offer: offer[0])[1] if offers else None


def following(page: Page, count: int, encoding: str | None = None) -> Iterator[Page]:
    """Up to `count` pages after this one. A link that may not be followed raises an error."""
    visitor = _Visitor(page.url or "")
    seen = {page.name, page.url}
    for _ in range(count):
        address = next_address(page)
        if address is None or address in seen:
            return
        page = fetch_page(address, encoding=encoding, permit=visitor.permit)
        if page.url in seen:  # past its last page, a site may redirect to an earlier one
            return
        seen |= {address, page.url}
        yield page


class _Visitor:
    """Keeps to one host, to its robots.txt and to a pause between requests."""

    def __init__(self, start: str) -> None:
        self.host = httpx.URL(start).netloc
        self.robots_address = urljoin(start, "/robots.txt")

    @cached_property
    def robots(self) -> Protego:
        try:
            found = download(self.robots_address, self.robots_address, _ROBOTS_BYTES, self.stay)
        except StatusError as error:
            # RFC 9309: no file allows everything, a failing server nothing.
            if error.status >= 500 or error.status == 429:
                raise
            return Protego.parse("")
        return Protego.parse(found.content.decode("utf-8-sig", "replace"))

    def stay(self, address: str) -> None:
        if httpx.URL(address).netloc != self.host:
            raise Declined(f"did not follow {name_of(address)}: it is on another host")

    def permit(self, address: str) -> None:
        self.stay(address)
        if not self.robots.can_fetch(address, AGENT):
            raise Declined(f"did not follow {name_of(address)}: robots.txt forbids it")
        pause = max(self.robots.crawl_delay(AGENT) or 0, PAUSE_SECONDS)
        if pause > _LONGEST_PAUSE:
            raise Declined(
                f"did not follow {name_of(address)}: robots.txt asks for {pause:g} s between pages"
            )
        sleep(pause)
