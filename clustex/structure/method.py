"""The default method: propose records, rank the proposals, and align the best into a table."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from clustex.errors import NoListingError
from clustex.page.collector import collector_paused
from clustex.page.tree import Page
from clustex.structure.clusters import Clusters
from clustex.structure.describing import describe
from clustex.structure.layout import find_layout
from clustex.structure.markup import forget_own_classes
from clustex.structure.proposals import FEWEST
from clustex.structure.ranking import ranked
from clustex.structure.records import settle
from clustex.structure.refusal import objection
from clustex.structure.template import Template
from clustex.table.listing import Listing

_MOST_ALTERNATIVES = 9
_MOST_TRIED = 200
_RIVAL = 0.5


@collector_paused()
def find_listings(page: Page) -> tuple[Listing, Callable[[], Iterator[Listing]]]:
    """The page's main listing, and a function that finds its others."""
    objections: list[str] = []
    forget_own_classes(page)
    best = next(_listings(page, objections), None)
    if best is None:
        reason = f"what repeats most is {objections[0]}" if objections else "nothing repeats"
        raise NoListingError(f"no listing found in {page.name}: {reason}")
    return best, partial(_alternatives, page)


def _alternatives(page: Page) -> Iterator[Listing]:
    return islice(_listings(page, []), 1, 1 + _MOST_ALTERNATIVES)


def _listings(page: Page, objections: list[str]) -> Iterator[Listing]:
    """Listings that share no text, best first."""
    clusters = Clusters(page)
    taken = bytearray(len(page.texts))
    floor, found = 0.0, False
    for score, proposal in islice(ranked(page, clusters), _MOST_TRIED):
        if score <= floor:
            return
        if any(1 in taken[r[0].start : r[-1].end] for r in proposal.records):
            continue
        region = settle(proposal, page)
        if len(region.records) < FEWEST:
            continue
        if reason := objection(region, page, clusters):
            # Beside an article or a form, only a listing of like weight is what the page is for.
            floor = floor or _RIVAL * score * (not found)
            objections.append(reason)
        else:
            layout = find_layout(region, page)
            if len(region.records) < FEWEST or not any(
                s.startswith("field") for s in layout.sources
            ):
                continue
            template = Template(partial(describe, layout, page))
            yield Listing(len(region.records), layout.columns, template, clusters.labels)
            floor, found = 0.0, True
        for record in region.records:
            start, end = record[0].start, record[-1].end
            taken[start:end] = b"\1" * (end - start)
