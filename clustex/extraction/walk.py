"""Going from a listing's page to the next, until its records repeat."""

from collections.abc import Iterator

from clustex.page.follow import next_address
from clustex.page.source import parse
from clustex.page.tree import Page
from clustex.page.visitor import Link
from clustex.table.listing import Listing


class Walk:
    """The pages from one address on."""

    def __init__(self, start: Link, url: str | None, encoding: str | None) -> None:
        self.link = start  # the latest to be tried
        self.found_no_link = False  # on the very first page
        self._url, self._encoding = url, encoding
        self._contents: set[int] = set()
        self._ended = False

    def pages(self) -> Iterator[Page]:
        """Each is fetched only once it is asked for. One that cannot be raises an error."""
        page = parse(self.link, url=self._url, encoding=self._encoding)
        origin, seen = page.url, {page.name, page.url}
        yield page
        address = next_address(page)
        self.found_no_link = address is None
        while address and address not in seen and not self._ended:
            self.link = Link(address, self.link.visitor, origin=origin)
            page = parse(self.link, encoding=self._encoding)
            if page.url in seen:  # past its last page, a site may redirect to an earlier one
                return
            seen |= {address, page.url}
            yield page
            address = next_address(page)

    def ends_at(self, page: Page, listing: Listing) -> bool:
        """Whether an earlier page had these very records, whatever its address. If so, stop."""
        values = [value for column in listing.columns for value in column.values]
        # The page's own text, since the columns that a wrapper keeps may be alike on two pages.
        first = min((start for _, _, start, end in values if start < end), default=0)
        last = max((end for _, _, start, end in values if start < end), default=len(page.texts))
        # A link's query may hold the page's number or a token that changes with each request.
        paths = [text.partition("?")[0] for _, text, start, end in values if start == end]
        content = hash((*page.texts[first:last], *paths))
        repeated = content in self._contents
        self._contents.add(content)
        self._ended = self._ended or repeated
        return repeated
