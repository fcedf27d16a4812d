"""The default method: weigh each title's words, judge pairs of offers, and merge them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from numbers import Integral

import numpy as np
import pandas as pd

from clustex.entities.arrays import Array, components
from clustex.entities.descriptions import describe
from clustex.entities.documents import Document
from clustex.entities.judgements import Judgements, shipped
from clustex.entities.offers import Offers
from clustex.entities.profiles import Profiles
from clustex.entities.result import Group, Steps
from clustex.entities.rounds import merge_offers
from clustex.entities.word_features import WordEvidence
from clustex.entities.words import has_word
from clustex.errors import ClusTexError

Pairs = Iterable[tuple[int, int]]


def find_groups(
    documents: Sequence[Document],
    same: Pairs = (),
    different: Pairs = (),
    judgements: Judgements | None = None,
) -> tuple[list[Group], Steps]:
    """`judgements` replaces the shipped ones, to score a fit that left some data out."""
    judgements = judgements or shipped()
    together = _checked("same", same, len(documents))
    apart = _checked("different", different, len(documents))
    given = components(len(documents), *together.T)
    for a, b in apart.tolist():
        if given[a] == given[b]:
            raise ClusTexError(f"pages {a} and {b} are given as both the same and different")
    vouched = set(together.ravel().tolist())
    copies = _copies(documents, vouched | set(apart.ravel().tolist()), vouched)
    if not copies:
        return [], dict
    offer_of = np.full(len(documents), -1)
    for offer, pages in enumerate(copies):
        offer_of[pages] = offer
    distinct = [documents[pages[0]] for pages in copies]
    offers = Offers(distinct)
    words = WordEvidence(offers).weights(judgements.lexicon, judgements.repeated, judgements.naming)
    apart = offer_of[apart]
    start = components(offers.size, *offer_of[together].T)
    merged = merge_offers(
        Profiles(offers, words, start), judgements, apart[(apart >= 0).all(axis=1)]
    )

    names, reasons = describe(merged.groups, words, [document.title for document in distinct])
    groups = [Group(name or "(no name)", {}) for name in names]
    found = zip(
        copies,
        merged.groups.labels.tolist(),
        reasons,
        merged.confidence.round(2).tolist(),
        strict=True,
    )
    for pages, label, reason, confidence in found:
        if len(pages) > 1 and merged.groups.sizes[label] == 1:
            reason = "repeats another page's title"
        for page in pages:
            groups[label].evidence[page] = "given as the same" if page in vouched else reason
            groups[label].confidence[page] = 1 if page in vouched else confidence

    def steps() -> dict[str, pd.DataFrame]:
        page = np.array([pages[0] for pages in copies])
        a, b, chance, _ = merged.first
        spelt = np.array(offers.vocabulary, object)[offers.word]
        weighed = {"repeated": words.repeated, "naming": words.naming}
        return {
            "words": pd.DataFrame({"page": page[offers.offer], "word": spelt, **weighed}),
            "matches": pd.DataFrame({"page": page[a], "other": page[b], "likeness": chance}),
        }

    return groups, steps


def _checked(option: str, pairs: Pairs, size: int) -> Array:
    wanted = f"{option} must be pairs of page numbers from 0 to {size - 1}, such as [(0, 1)]"
    try:
        found = [
            (a, b) for a, b in (pairs.to_numpy() if isinstance(pairs, pd.DataFrame) else pairs)
        ]
    except (TypeError, ValueError):
        raise ClusTexError(wanted) from None
    for pair in found:
        if not all(isinstance(page, Integral) and 0 <= int(page) < size for page in pair):
            raise ClusTexError(f"{wanted}, not {pair}")
    return np.array(found, int).reshape(-1, 2)


def _copies(documents: Sequence[Document], known: set[int], vouched: set[int]) -> list[list[int]]:
    """The pages of each distinct offer. Sorting them makes the input's order of no account.

    Pages of known pairs count as distinct, and one with no name is left out unless vouched for.
    """

    uses = Counter(document.title for document in documents)

    def content(page: int) -> tuple[str, str, list[tuple[str, str]], int]:
        d = documents[page]
        table = sorted(d.table.items()) if uses[d.title] > 1 else []  # only ties need it
        return d.title, d.site, table, page if page in known else -1

    named = [p for p, d in enumerate(documents) if has_word(d.title) or p in vouched]
    return [list(same) for _, same in groupby(sorted(named, key=content), content)]
