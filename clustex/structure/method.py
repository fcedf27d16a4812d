"""The default method: propose records, choose a proposal, and learn its template."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice

import numpy as np

from clustex.errors import NoListingError
from clustex.page.collector import collector_paused
from clustex.page.embedded import embedded, part_of
from clustex.page.tree import Page
from clustex.structure import choose
from clustex.structure.clusters import Tokens
from clustex.structure.json_lists import json_readings
from clustex.structure.learn import learn_listing
from clustex.structure.locating import ExampleRecord
from clustex.structure.propose import Proposal, propose
from clustex.structure.teaching import teach
from clustex.table.listing import Listing
from clustex.template.applying import Reading
from clustex.template.traits import Describer

Clustering = Callable[[Page], Sequence[int]]  # a number for each token
_MOST_LISTINGS = 10
_MOST_TRIED = 30
_THRESHOLD = 0.2  # the log odds that a page's main listing must have
_ALTERNATIVE = -3.0  # and its others
_EVIDENT = 4.0  # what plain regularity adds


def find_listings(
    page: Page,
    clustering: Clustering | None = None,
    within: str = "",
    examples: Sequence[ExampleRecord] = (),
) -> Iterator[Listing]:
    """The listings of a page, or of the part `within` a CSS selector, best first.

    Those that it shows come before those embedded in its file. Alignment takes the clusters as
    evidence. Examples give one listing. With none, NoListingError is raised.
    """
    page = part_of(page, within)
    least = -np.inf if within else _THRESHOLD  # whoever points at a part knows it for a listing
    for listing in (
        [_taught(page, clustering, examples)] if examples else _found(page, clustering, least)
    ):
        listing.rule.within = within
        yield listing


def _taught(
    page: Page, clustering: Clustering | None, examples: Sequence[ExampleRecord]
) -> Listing:
    reading, notes = teach(examples, describe := Describer(page, clustering and clustering(page)))
    listing = reading.listing(describe.clusters)
    listing.notes = [*listing.notes, *notes]
    return listing


def _found(page: Page, clustering: Clustering | None, least: float) -> Iterator[Listing]:
    try:
        yield from _shown(page, clustering, least)
    except NoListingError:
        others = list(_embedded(page))
        # A page with much to say is an article, whatever menus and teasers its scripts hold.
        if not others or _size(others[0]) < sum(map(len, page.texts)):
            raise
        yield from others
    else:
        yield from _embedded(page)


def _shown(page: Page, clustering: Clustering | None, least: float) -> Iterator[Listing]:
    """Listings that share no text."""
    with collector_paused():
        tokens = Tokens(page)
        proposals = propose(page, tokens)
        rank_all = cache(partial(rank, proposals, page, tokens, every=True))
        ranked = rank(proposals, page, tokens)
        if ranked and ranked[0][1] < least:  # a short listing may stand beside much else
            ranked = rank_all()
    describe = Describer(page, clustering(page) if clustering and ranked else None)
    clusters = describe.clusters or tokens.clusters.tolist()
    taken = bytearray(len(page.texts))
    found = 0

    def candidates() -> Iterator[tuple[Proposal, float]]:
        yield from ranked
        yield from rank_all()  # only for those who ask for alternatives

    for proposal, odds in islice(_apart(candidates(), taken), _MOST_TRIED):
        if found == _MOST_LISTINGS or (odds < least and not found):
            break
        with collector_paused():
            likely = odds > _ALTERNATIVE or not found
            reading = learn_listing(proposal.selector(page), describe) if likely else None
            listing = reading.listing(clusters) if reading else None
        if listing:
            found += 1
            yield listing
        if found:
            for record in proposal.records:
                taken[record[0].start : record[-1].end] = b"\1" * (record[-1].end - record[0].start)
    if not found:
        reason = "nothing repeats"
        if ranked:
            element = ranked[0][0].selector(page).element
            reason = f"what repeats most, {element}, does not look like records"
        raise NoListingError(f"no listing found in {page.name}: {reason}")


def _embedded(page: Page) -> Iterator[Listing]:
    with suppress(NoListingError):
        for listing in _shown(embedded(page, "comments"), None, _THRESHOLD):
            listing.rule.source = "comments"
            yield listing
    yield from map(Reading.listing, json_readings(embedded(page, "json")))


def _size(listing: Listing) -> int:
    """The characters of its text, other than addresses, codes and long passages."""
    texts = {value[1] for column in listing.columns for value in column.values}
    return sum(min(len(text), 100) for text in texts if " " in text or len(text) < 20)


def rank(
    proposals: list[Proposal], page: Page, tokens: Tokens, every: bool = False
) -> list[tuple[Proposal, float]]:
    """The proposals, best first, each with the log odds that it is a listing at all.

    Unless `every` one is wanted, those with too little text to win are left out.
    """
    if not proposals:
        return []
    proposals, features = choose.features(proposals, page, tokens, every)
    odds = choose.log_odds(choose.is_listing, features)
    odds[choose.is_evident(features)] += _EVIDENT
    # The best of a page's proposals may be its menu, which the second judgement knows for one.
    merits = choose.log_odds(choose.is_best, features) + np.minimum(odds, 1) / 2
    best = int(merits.argmax())
    winner = choose.corrected(best, proposals, features, odds)
    merits[winner], odds[winner] = np.inf, max(odds[winner], odds[best])
    order = np.argsort(-merits, kind="stable")
    return [(proposals[number], odds[number]) for number in order]


def _apart(
    ranked: Iterable[tuple[Proposal, float]], taken: bytearray
) -> Iterator[tuple[Proposal, float]]:
    for proposal, odds in ranked:
        if not any(1 in taken[record[0].start : record[-1].end] for record in proposal.records):
            yield proposal, odds
