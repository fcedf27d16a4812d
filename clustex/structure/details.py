"""One record a page: what a site's pages share is its template, and the rest is data."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from clustex.errors import ClusTexError
from clustex.page.tree import Page
from clustex.structure.details_layout import Layout, learn_layout
from clustex.structure.details_slots import Slot
from clustex.structure.details_wording import Captions
from clustex.structure.markup import lasting_classes
from clustex.table.listing import Column, Listing

_SAME_SITE = 0.4  # of the smaller page's landmarks are on the other page too


@dataclass
class Site:
    landmarks: set[str]  # on most of its pages
    required: list[str]  # the columns that nearly every page fills
    layout: Layout


@dataclass
class PageTemplate:
    """The template of each site among the pages. Sites share the columns that have one name."""

    columns: list[str]
    sites: list[Site]

    def apply(self, page: Page) -> tuple[Listing, list[str]]:
        """The page's record and notes. Columns for new captions follow the template's own."""
        site = self.sites[0]
        if len(self.sites) > 1:
            landmarks = _landmarks(page)
            site = max(self.sites, key=lambda site: _overlap(site.landmarks, landmarks))
        if not page.texts:
            raise ClusTexError(f"{page.name} has no text")
        record, strays = site.layout.read(page)
        expected = [name for name in site.required if name != "page_title"]
        missing = [name for name in expected if name not in record]
        foreign = (missing or strays) and _overlap(site.landmarks, _landmarks(page)) < _SAME_SITE
        if (
            len(missing) > len(expected) / 2
            or record.keys() <= {"page_title"}
            or (foreign and (missing or len(expected) < 3))
        ):
            lacks = ", ".join(missing[:8]) or "the site's usual wording"
            raise ClusTexError(f"{page.name} does not fit the template: it lacks {lacks}")
        clusters = [-1] * len(page.texts)
        columns = []
        for number, name in enumerate(dict.fromkeys([*self.columns, *record])):
            columns.append(Column(name, [(0, *value) for value in record.get(name, [])]))
            for _, start, end in record.get(name, []):
                clusters[start:end] = [number] * (end - start)
        notes = [f"text outside the template: {part.text[:60]!r}" for part in strays[:3]]
        return Listing(1, columns, self, clusters), notes

    def __str__(self) -> str:
        sites = f" from {len(self.sites)} sites" if len(self.sites) > 1 else ""
        more = f" and {len(self.columns) - 12} more" if len(self.columns) > 12 else ""
        return f"One record a page{sites}: {', '.join(self.columns[:12])}{more}"

    def to_dict(self) -> dict[str, Any]:
        return {"columns": self.columns, "sites": [_site_data(site) for site in self.sites]}

    @classmethod
    def from_dict(cls, data: Any) -> "PageTemplate":
        try:
            sites = [_read_site(site) for site in data["sites"]]
            if not sites:
                raise ValueError("no site")
            return cls(_texts(data["columns"]), sites)
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            raise ClusTexError(f"its template is damaged ({error!r})") from None


def learn_template(pages: list[Page]) -> PageTemplate:
    """Compare the pages of each site. A page with no fellow teaches nothing."""
    sites = []
    places: dict[str, list[float]] = defaultdict(list)
    for fellows, landmarks in _by_site(pages):
        layout = learn_layout(fellows)
        records = [layout.read(page)[0] for page in fellows]
        for page, record in zip(fellows, records, strict=True):
            for name, values in record.items():
                places[name].append(values[0][1] / len(page.texts))
        counts = Counter(name for record in records for name in record)
        usual = [name for name, count in counts.items() if count >= 0.9 * len(fellows)]
        sites.append(Site(landmarks, [name for name in usual if not name.endswith("_url")], layout))
    if not sites:
        raise ClusTexError("one record a page needs at least two pages of the same site to compare")
    if not places:
        raise ClusTexError("the pages all have the same text, so their data cannot be told apart")
    last = {name: name.endswith("_url") + 2 * (name == "page_title") for name in places}
    order = sorted(places, key=lambda name: (name != "title", last[name], fmean(places[name])))
    return PageTemplate(order, sites)


def _by_site(pages: list[Page]) -> list[tuple[list[Page], set[str]]]:
    groups: list[list[tuple[Page, set[str]]]] = []
    for page in pages:
        own = _landmarks(page)
        scores = [max(_overlap(own, theirs) for _, theirs in group[:5]) for group in groups]
        if scores and max(scores) >= _SAME_SITE:
            groups[scores.index(max(scores))].append((page, own))
        elif page.texts:
            groups.append([(page, own)])
    sites = []
    for group in groups:
        counts = Counter(landmark for _, own in group for landmark in own)
        usual = {landmark for landmark, count in counts.items() if count > len(group) / 2}
        if len(group) > 1:
            sites.append(([page for page, _ in group if page.texts], usual))
    return sites


def _landmarks(page: Page) -> set[str]:
    """How the page nests its elements and what it calls them."""
    kinds = {(node.parent.tag, node.tag, node.classes) for node in page.elements}
    return {
        ".".join([f"{parent}>{tag}", *lasting_classes(classes)[:1]])
        for parent, tag, classes in kinds
        if tag not in ("html", "head", "title", "body", "tbody")
    }


def _overlap(some: set[str], others: set[str]) -> float:
    return len(some & others) / min(len(some), len(others)) if some and others else 1.0


def _site_data(site: Site) -> dict[str, Any]:
    layout = site.layout
    return {
        "required": site.required,
        "landmarks": sorted(site.landmarks),
        "captions": {name: sorted(keys) for name, keys in vars(layout.captions).items()},
        "addresses": layout.addresses,
        "captioned": {key: _slot_data(slot) for key, slot in layout.captioned.items()},
        "body": _slot_data(layout.body),
    }


def _slot_data(slot: Slot) -> dict[str, Any]:
    data: dict[str, Any] = {"share": slot.share, "many": slot.many, "profile": slot.profile}
    if slot.text is not None:
        return {"text": slot.text} | data
    if slot.children:
        return data | {"children": [_slot_data(child) for child in slot.children]}
    return {"name": slot.name} | data


def _read_site(data: Any) -> Site:
    addresses = data["addresses"]
    layout = Layout(
        Captions(**{name: set(_texts(keys)) for name, keys in data["captions"].items()}),
        _read_slot(data["body"]),
        {key: _read_slot(slot) for key, slot in data["captioned"].items()},
        dict(zip(addresses, _texts(list(addresses.values())), strict=True)),
    )
    return Site(set(_texts(data["landmarks"])), _texts(data["required"]), layout)


def _read_slot(data: Any) -> Slot:
    profile = {feature: _share(share) for feature, share in data["profile"].items()}
    slot = Slot(profile, _share(data["share"]), bool(data["many"]))
    if "text" in data:
        (slot.text,) = _texts([data["text"]])
    elif "children" in data:
        slot.children = [_read_slot(child) for child in data["children"]]
    else:
        (slot.name,) = _texts([data["name"]])
    return slot


def _share(value: Any) -> float:
    if not 0 <= value <= 1:
        raise ValueError(f"{value!r} is not a share")
    return float(value)


def _texts(values: Any) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError("expected text")
    return values
