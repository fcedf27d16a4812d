"""Judgements: is this proposal the page's listing, and has the page any listing at all?"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from clustex.fitted import Judgement
from clustex.page.tree import BLOCKS, HEADINGS, PREFORMATTED, Node, Page
from clustex.structure import WEIGHTS
from clustex.structure.clusters import Tokens
from clustex.structure.propose import Proposal
from clustex.template.classes import class_words
from clustex.template.headers import header_rows, table_of
from clustex.template.kinds import kind

is_best = Judgement(WEIGHTS / "choice.json")
is_listing = Judgement(WEIGHTS / "listing.json")
Array = NDArray[np.float64]
_MOST_JUDGED = 26
_SAMPLE = 31  # records that are measured
_LONGEST = 300  # tokens that are measured in each
_REPEAT_POWER = 0.6  # n tokens of one cluster in a record count as n to this power
_DIVIDER = re.compile(r" [-–—|·] |[,;:] |\t|  ")
_ONE_THING = re.compile(r'"@type": ?"(?:\w*Article|BlogPosting|Product|Recipe)"')
_CAPTIONED = re.compile(r"[^:]{1,30}(?:: |：)").match
_CUTS = {"element": 0, "run": 1, "rule": 2, "blank line": 3, "line": 4}
_VOCABULARY = {
    "navigation": """breadcrumb breadcrumbs dropdown menu megamenu nav navbar navigation pager
        pagination submenu tabs""",
    "margin": "aside banner consent cookie cookies footer header modal side sidebar widget",
    "filter": "facet facets filter filters refine refinement form fieldset",
    "extra": """carousel comment comments related recommended review reviews similar slide slider
        swiper""",
    "listing": "grid items jobs list listing listings posts products results search threads topics",
    "record": "article card entry item job post product record result row thread tile topic",
    "main": "content main",
}
_GROUP_OF = {word: group for group, words in _VOCABULARY.items() for word in words.split()}
_CONTENT = frozenset({"listing", "record", "main"})


def features(
    proposals: list[Proposal], page: Page, tokens: Tokens, every: bool = False
) -> tuple[list[Proposal], dict[str, Array]]:
    """The proposals that explain most text, or `every` one, and each feature's value for those."""
    found = _regularity(proposals, tokens)
    found |= _rivalry(proposals, found, tokens)
    kept = np.sort(np.argsort(-found["strength"], kind="stable")[: None if every else _MOST_JUDGED])
    found = {name: values[kept] for name, values in found.items()}
    proposals = [proposals[number] for number in kept]
    cases = list(map(_Surroundings(page).describe, proposals))
    matrix = np.array([list(case.values()) for case in cases], float)
    found |= dict(zip(cases[0], matrix.T, strict=True))
    return proposals, found | {name: np.full(len(kept), value) for name, value in _whole_page(page)}


def log_odds(judgement: Judgement, found: dict[str, Array]) -> Array:
    return judgement.trees.log_odds(np.column_stack([found[n] for n in judgement.trees.features]))


def is_evident(found: dict[str, Array]) -> NDArray[np.bool_]:
    """Regular records that are all a page has besides links, or much of it and under a header."""
    regular = (found["coverage"] > 0.85) & (found["tokens a record"] > 1.9) & (found["records"] > 2)
    alone = (found["share of unlinked text"] > 0.7) & (found["token length"] < 40)
    headed = (found["share of the page"] > 0.3) & (found["under a header"] > 0)
    return regular & (found["varied core fields"] > 0) & (alone | headed)


def corrected(best: int, proposals: list[Proposal], found: dict[str, Array], odds: Array) -> int:
    """In place of the winner: full records inside its own, or else elements that add a field."""
    starts, ends = np.array([own.edges for own in proposals]).T
    records, weight, fields = (found[n] for n in ("records", "weight", "varied core fields"))
    inner = (starts >= starts[best]) & (ends <= ends[best]) & (weight > 0.7 * weight[best])
    inner &= (records > 2.2 * records[best]) & (found["single core fields"] > 2) & (odds > 0)
    inner &= (found["repeated openings"] < 0.3) & (found["coverage"] > 0.8)
    around = (starts <= starts[best]) & (ends >= ends[best])
    around &= (records == records[best]) & (fields > fields[best])
    for others in (inner, around):
        if (others := others & (found["cut"] == _CUTS["element"])).any():
            return int(np.argmax(others * found["strength"]))
    return best


def _regularity(proposals: list[Proposal], tokens: Tokens) -> dict[str, Array]:
    """How much text the records hold, of what sort, and how well one template would explain it."""
    count = len(proposals)
    sizes = np.array([len(proposal.records) for proposal in proposals])
    samples = [p.records[:: len(p.records) // _SAMPLE + 1 | 1] for p in proposals]
    sampled = np.array(list(map(len, samples)))
    starts = np.array([record[0].start for sample in samples for record in sample])
    ends = np.array([record[-1].end for sample in samples for record in sample])
    lengths = np.minimum(ends - starts, _LONGEST)
    owners = np.repeat(np.arange(count), sampled)  # of each record
    records = np.repeat(np.arange(len(starts)), lengths)  # of each token
    places = np.arange(len(records)) + (starts - np.cumsum(lengths) + lengths)[records]
    owner = owners[records]

    def total(values: NDArray, by: NDArray = owner) -> Array:
        return np.bincount(by, values, count).astype(float)

    # A field is a cluster within a proposal.
    fields, field = np.unique(
        owner * (tokens.clusters.max() + 1) + tokens.clusters[places], return_inverse=True
    )
    holder = fields // (tokens.clusters.max() + 1)
    first = tokens.previous[places] < starts[records]
    filled, uses = np.bincount(field, first), np.bincount(field)
    fill = (filled - 1) / (sampled[holder] - 1)
    core = fill >= 0.5
    weights, repeated = tokens.weights[places], tokens.repeated[places]
    weight, size = total(weights), total(np.ones(len(places)))
    each = uses / filled
    explained = (
        total(np.bincount(field, weights) * fill * each ** (_REPEAT_POWER - 1), holder) / weight
    )
    varied = np.bincount(field, repeated) < 0.5 * uses
    cores = total(core, holder)
    covered = np.bincount(records, first & core[field]) / np.maximum(cores[owners], 1)
    before = np.array(tokens.weight_before)
    whole = total(before[ends] - before[starts], owners) * sizes / sampled
    spread = np.log(before[ends] - before[starts] + 1)
    mean = total(spread, owners) / sampled
    opening = field[np.cumsum(lengths) - lengths]
    full_fields = total(fill**2, holder)
    characters = total(tokens.lengths[places])
    return {
        "records": sizes.astype(float),
        "weight": whole,
        "share of the page": whole / before[-1],
        "explained": explained,
        "strength": whole * explained * (1 - 1 / sizes) * np.minimum(full_fields + 0.5, 3) / 3,
        "fields": full_fields,
        "core fields": cores,
        "varied core fields": total(core & varied, holder),
        "single core fields": total(core & (each < 1.2), holder),
        "linked core fields": total(core & (np.bincount(field, tokens.linked[places]) > 0), holder),
        "numeric core fields": total(
            core & (np.bincount(field, tokens.digits[places]) > 0.8 * uses), holder
        ),
        "weight in single fields": total(
            np.bincount(field, weights) * (core & (each < 1.2)), holder
        )
        / weight,
        "rare fields": total(fill < 0.2, holder) / sampled,
        "tokens a record": size / sampled,
        "tokens a field": size / total(first),
        "coverage": total(covered, owners) / sampled,
        "poor records": total(covered < 0.5, owners) / sampled,
        "one-token records": total(lengths == 1, owners) / sampled,
        "spread of sizes": np.sqrt(np.abs(total(spread**2, owners) / sampled - mean**2)),
        "like openings": total(np.bincount(opening, minlength=len(fields)) ** 2, holder)
        / sampled**2,
        "repeated openings": total(tokens.repeated[starts], owners) / sampled,
        "linked openings": total(tokens.linked[starts], owners) / sampled,
        "colon openings": total(tokens.colons[starts], owners) / sampled,
        "token length": characters / size,
        "long text": total(tokens.lengths[places] * (tokens.lengths[places] > 150)) / characters,
        "link tokens": total(tokens.linked[places]) / size,
        "link text": total(tokens.linked[places] * tokens.lengths[places]) / characters,
        "link length": total(tokens.linked[places] * tokens.lengths[places])
        / np.maximum(total(tokens.linked[places]), 1),
        "headings a record": total(tokens.headings[places]) / sampled,
        "tokens with digits": total(tokens.digits[places]) / size,
        "repeated tokens": total(repeated) / size,
        "labels and buttons": total(tokens.controls[places]) / size,
    }


def _rivalry(
    proposals: list[Proposal], found: dict[str, Array], tokens: Tokens
) -> dict[str, Array]:
    """How a proposal compares with those inside it, around it and elsewhere, and what it leaves."""
    starts, ends = np.array([own.edges for own in proposals]).T
    before = np.array(tokens.weight_before)
    overlap = before[np.minimum.outer(ends, ends)] - before[np.maximum.outer(starts, starts)]
    extent = before[ends] - before[starts]
    meets = overlap > 0.5 * np.minimum.outer(extent, extent)
    np.fill_diagonal(meets, False)
    ratio = found["records"] / found["records"][:, None]
    strength = found["strength"] + 1e-3

    def rival(among: NDArray[np.bool_], measure: Array = strength) -> Array:
        return np.where(among, measure, 0).max(axis=1) / (measure + 1e-3)

    def compared(name: str, among: NDArray[np.bool_]) -> dict[str, Array]:
        """The strongest such rival's measures, relative to the proposal's own."""
        best = np.where(among, strength, 0).argmax(axis=1)
        return {
            f"{name} rival's {measure}": among.any(axis=1)
            * (found[measure][best] + 0.1)
            / (found[measure] + 0.1)
            for measure in (
                "strength",
                "weight",
                "records",
                "fields",
                "single core fields",
                "tokens a field",
            )
        }

    alike = meets & (ratio > 0.6) & (ratio < 1.5)
    prose = np.r_[0, np.cumsum(tokens.lengths * (tokens.lengths > 100) * ~tokens.linked)]
    plain = np.r_[0, np.cumsum(tokens.weights * ~tokens.linked)]
    return {
        "share of the best strength": strength / strength.max(),
        "strength's share of the page": strength / before[-1],
        **compared("finer", meets & (ratio >= 1.5)),
        **compared("coarser", meets & (ratio <= 0.6)),
        "like rival": rival(alike),
        "like rival's weight": rival(alike, found["weight"]),
        "like rival's records": rival(
            alike & (strength > 0.8 * strength[:, None]), found["records"]
        ),
        "distant rival": rival(overlap <= 0),
        "density": found["weight"] / extent,
        "page before": before[starts] / before[-1],
        "page after": 1 - before[ends] / before[-1],
        "prose before": prose[starts],
        "prose after": prose[-1] - prose[ends],
        "share of unlinked text": (plain[ends] - plain[starts]) / (plain[-1] + 1),
    }


def _whole_page(page: Page) -> Iterator[tuple[str, float]]:
    """What the page says that it is."""
    document = page.document
    sort = (
        meta.attr("content") or ""
        if (meta := document.select_one("meta[property='og:type']"))
        else ""
    )
    schemas = " ".join(script.text[:2000] for script in document.select("script[type*='ld+json']"))
    yield "page's tokens", len(page.texts)
    yield (
        "page is one thing",
        ("article" in sort or "product" in sort) + bool(_ONE_THING.search(schemas)),
    )
    yield (
        "page has a next",
        bool(document.select_one("[rel~=next], [class*=pagina], [class*=pager]")),
    )
    yield (
        "page's form fields",
        min(len(document.select("textarea, input[type=password], input[type=text]")), 10),
    )


@lru_cache(maxsize=4096)
def _groups_named(names: str) -> frozenset[str]:
    return frozenset(_GROUP_OF[word] for word in class_words(names) if word in _GROUP_OF)


def _alike(things: list) -> float:
    return max(map(things.count, things)) / len(things)


def _halves_alike(paths: list[int]) -> bool:
    """Whether a record's run of tag paths starts again within it, as if it held several."""
    return (
        len(set(paths)) > 1
        and 2 * len(set(pairwise(paths))) <= len(paths)
        and paths.count(paths[0]) > 1
    )


class _Surroundings:
    """What the page's own markup says about a proposal."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._said: dict[Node, frozenset[str]] = {page.root: frozenset()}
        self._images = [node.start for node in page.media if node.tag == "img"]
        titles = (own[0] for own in page.by_path.values() if own[0].tag == "h1")
        texts = page.texts
        self._pagers = [
            n
            for n, text in enumerate(texts[:-1])
            if text == "2" and texts[n + 1] in "3|" and page.tokens[n].parent.tag == "a"
        ]
        self._title = max((node.start for node in titles), default=-1)

    def _around(self, node: Node) -> frozenset[str]:
        """The groups of words in the tags, classes and ids of an element and those around it."""
        if (said := self._said.get(node)) is None:
            # An element around the whole page or its title is named for the layout.
            frames = node.end - node.start > 0.85 * len(self._page.texts)
            own = _groups_named(f"{node.tag} {node.classes} {node.attribute('id')}")
            if frames or node.start <= self._title < node.end:
                own &= _CONTENT
            said = self._said[node] = self._around(node.parent) | own
        return said

    def describe(self, proposal: Proposal) -> dict[str, float]:
        page, records = self._page, proposal.records
        sample = records[:: len(records) // 6 + 1]
        middle = records[len(records) // 2][0]
        start, end = proposal.edges
        around = self._around(middle)
        own = _groups_named(f"{middle.tag} {middle.classes}")
        texts = [page.texts[r[0].start : min(r[-1].end, r[0].start + 12)] for r in sample]
        kinds = [[kind(text) for text in own] for own in texts]
        paths = [
            [t.path for t in page.tokens[r[0].start : min(r[-1].end, r[0].start + 200)]]
            for r in sample
        ]
        lasts = [page.raw[record[-1].end - 1].strip()[:200] for record in sample]
        dividers = [tuple(_DIVIDER.findall(text)[:3]) for text in lasts]
        images = bisect_left(self._images, end) - bisect_left(self._images, start)
        return {
            **{f"in {name}": name in around for name in _VOCABULARY},
            "called a record": "record" in own,
            "cut": _CUTS[proposal.cut],
            "share of its group": len(records) / len(proposal.group),
            "chosen by class": bool(proposal.test and proposal.test[0] == "class"),
            "chosen by place": bool(
                proposal.test and proposal.test[0] in ("within", "parent", "header", "number")
            ),
            "records a parent": len(records) / len({record[0].parent for record in records[:500]}),
            "one class": [r[0].classes[:8] for r in sample].count(middle.classes[:8]) / len(sample),
            "siblings a record": sum(map(len, sample)) / len(sample),
            "under a header": middle.tag == "tr" and bool(header_rows(table_of(middle), page)),
            "row": middle.tag == "tr",
            "list item": middle.tag in ("li", "dt"),
            "paragraph": middle.tag == "p",
            "heading": middle.tag in HEADINGS,
            "inline": middle.tag not in BLOCKS,
            "preformatted": middle.parent.tag in PREFORMATTED,
            "children": len(middle.children),
            "images a record": images / len(records),
            "prices": sum(["price" in own for own in kinds]) / len(sample),
            "dates": sum(["date" in own for own in kinds]) / len(sample),
            "captioned texts": len(list(filter(_CAPTIONED, texts[len(texts) // 2]))),
            "like kinds": _alike(kinds),
            "like ends": _alike([(own[0], own[-1]) for own in kinds]),
            "like halves": sum([_halves_alike(own) for own in paths]) / len(sample),
            "like dividers": max(dividers.count(own) if own else 0 for own in dividers)
            / len(sample),
            "sentences": sum([text[-1:] in ".!?。" for text in lasts]) / len(sample),
            "after the title": -1 if self._title < 0 else min(start - self._title, 200),
            "tokens to a pager": min([n - end for n in self._pagers[-5:] if n >= end] + [100]),
            "holds the title": start <= self._title < end,
        }
