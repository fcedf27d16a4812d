"""Pages whose characters each know their record and field, for fitting the default method.

A folder has `listings/`, `no-listing/`, `searches/` and `details/`.
Pages whose labels say "part": "aside" are never read here.
"""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

import numpy as np
from turbohtml import Element

import clustex
from clustex.evaluation import catalogue
from clustex.evaluation.downloads import cache_folder
from clustex.evaluation.selectors import labelled_tree
from clustex.evaluation.vints import load_vints
from clustex.page.tree import Page

NONE = -1  # the record and field of unlabelled text
SHARED = -2  # the record of text that several have, as a section heading
_ADDED = "\U000ffff0"  # a private character, for text that is put into a page
_NOT_TEXT = "select textarea svg iframe video audio canvas datalist".split()
_HIDDEN = re.compile(r"display ?: ?none|visibility ?: ?hidden", re.IGNORECASE)


def squeeze(text):
    return "".join(text.split())


@dataclass(eq=False)
class Labelled:
    """`record` and `field` have an entry for each character of the page, white space aside."""

    name: str
    site: str
    page: Page
    record: np.ndarray
    field: np.ndarray
    names: list = field(default_factory=list)  # of the fields; none if only records are labelled
    truth: list = field(default_factory=list)  # a {name: text} for each record
    weight: float = 1.0
    clusters: list | None = None  # of its tokens, when fitting for given features

    @cached_property
    def offsets(self):
        return list(accumulate((len(squeeze(text)) for text in self.page.texts), initial=0))

    @cached_property
    def text(self):
        return squeeze("".join(self.page.texts))

    def fields_of(self, text, start, end):
        """The field of each letter and digit of a text that comes from these tokens."""
        text = squeeze(text)
        at = self.text.rfind(text, self.offsets[start], self.offsets[end])
        if at < 0:
            at, text = self.offsets[start], self.text[self.offsets[start] : self.offsets[end]]
        own = self.field[at : at + len(text)].tolist()
        return [f for f, letter in zip(own, text, strict=True) if letter.isalnum()] or own

    @cached_property
    def spans(self):
        """The first token of each record, and the one after its last."""
        places = np.flatnonzero(self.record >= 0)
        tokens = np.searchsorted(self.offsets, places, "right") - 1
        found = {}
        for record, token in zip(self.record[places].tolist(), tokens.tolist(), strict=True):
            found.setdefault(record, [token, 0])[1] = token + 1
        return sorted(map(tuple, found.values()))

    def restyled(self, change):
        """The same page with each class attribute changed by a function."""
        html = re.sub(
            r"""(?<=\s)class=("[^"<>]*"|'[^'<>]*'|[\w-]+)""",
            lambda match: f'class="{change(match[1].strip(chr(34) + chr(39)))}"',
            self.page.html,
        )
        page = Page(html, self.name)
        return replace(self, page=page) if page.texts == self.page.texts else None

    def regrouped(self, starts, rng):
        """The page with the elements at these tokens put in rows or sections, or unwrapped."""
        page = Page(self.page.html, self.name)
        nodes = [node for node in page.elements if (node.start, node.end, node.path) in starts]
        way, width = rng.choice(["rows", "sections", "sections", "unwrapped"]), rng.randint(2, 4)
        if nodes[0].tag in ("tr", "td", "tbody", "table", "p", "a") or (
            way == "unwrapped" and nodes[0].tag != "div"
        ):
            return None
        box = None
        for number, node in enumerate(nodes):
            if way == "unwrapped":
                node.element.unwrap()
            elif (
                box is None
                or node.parent is not nodes[number - 1].parent
                or (number % width == 0 if way == "rows" else rng.random() < 0.3)
            ):
                node.element.insert_before(box := Element("div"))
                if way == "sections":
                    box.set_inner_html(f"<h2>{_ADDED * rng.randint(4, 20)}</h2>")
            if box is not None:
                box.append(node.element.extract())
        page = Page(page.document.html, self.name)
        old = np.array([letter != _ADDED for letter in squeeze("".join(page.texts))])
        if old.sum() != len(self.text):
            return None
        record, own_field = np.full(len(old), NONE), np.full(len(old), NONE)
        record[old], own_field[old] = self.record, self.field
        return replace(self, page=page, record=record, field=own_field)

    def moved_into(self, other):
        """This page's listing in the place of another page's, among that one's menus."""
        page = Page(other.page.html, self.name)
        ours, theirs = _holder(self.page, self.spans), _holder(page, other.spans)
        if not (ours and theirs):
            return None
        theirs.element.insert_adjacent_html("beforebegin", ours.element.html)
        theirs.element.extract()
        start, end = self.offsets[ours.start], self.offsets[ours.end]
        margins = other.offsets[theirs.start], len(other.text) - other.offsets[theirs.end]
        record, own_field = (
            np.pad(own[start:end], margins, constant_values=NONE)
            for own in (self.record, self.field)
        )
        moved = replace(
            self, page=Page(page.document.html, self.name), record=record, field=own_field
        )
        return moved if len(moved.text) == len(record) else None

    def without(self, spans):
        """The page with the elements and text inside these spans of tokens removed."""
        page = Page(self.page.html, self.name)
        gone = np.zeros(len(page.texts) + 1, bool)
        for start, end in spans:
            gone[start:end] = True
        before = np.r_[0, np.cumsum(gone)]
        kept = np.repeat(~gone[:-1], np.diff(self.offsets))
        stack = [page.root]
        while stack:
            node = stack.pop()
            inside = [
                c for c in node.children if before[c.end] - before[c.start] == c.end - c.start > 0
            ]
            if any(child.tag == "#text" for child in inside):
                return None
            stack += [
                c for c in node.children if before[c.end] > before[c.start] and c not in inside
            ]
            for child in inside:
                child.element.decompose()
        less = replace(
            self,
            page=Page(page.document.html, self.name),
            record=self.record[kept],
            field=self.field[kept],
        )
        return less if len(less.text) == kept.sum() else None


def _holder(page, spans):
    """The smallest element around these tokens that can stand anywhere, if it is not the body."""
    around = page.tokens[spans[0][0]].ancestors() if spans else ()
    whole = (node for node in around if node.end >= spans[-1][1])
    return next(
        (node for node in whole if node.tag in ("div", "dl", "ol", "section", "table", "ul")), None
    )


def unlabelled(name, page, site=None):
    size = len(squeeze("".join(page.texts)))
    return Labelled(
        name, site or name.removesuffix("--2"), page, np.full(size, NONE), np.full(size, NONE)
    )


def download():
    """The cache, with the catalogue's tuning pages in it and their labels beside them."""
    folder = cache_folder()
    catalogue.load_real_pages(part="tuning")
    catalogue.load_pages_without_listing(part="tuning")
    files = {
        f"{collection}/{entry['name']}.json": entry
        for collection in ("listings", "no-listing")
        for entry in catalogue.entries(collection, "tuning")
    }
    for name, pages, labels in catalogue.load_detail_sites():
        files[f"details/{name}/gold.json"] = {
            page.name: {field: [text] for field, text in record.values.items()}
            for page, record in zip(pages, labels.records, strict=True)
        }
    (folder / "searches").mkdir(exist_ok=True)
    for search in load_vints():
        (folder / "searches" / search.page.name).write_bytes(search.page.read_bytes())
        files[f"searches/{search.name}.json"] = search.labels.table["text"].tolist()
    for name, labels in files.items():
        (folder / name).write_text(json.dumps(labels), encoding="utf-8")
    return folder


def tuning_labels(folder):
    for path in sorted(folder.glob("*.json")):
        labels = json.loads(path.read_text("utf-8"))
        if not isinstance(labels, dict) or labels.get("part") != "aside":
            yield path.with_suffix(".html"), labels


def listings(folder):
    return [by_xpath(path, labels) for path, labels in tuning_labels(folder / "listings")]


def pages_without_listing(folder):
    return [
        unlabelled(path.stem, clustex.parse(path))
        for path, _ in tuning_labels(folder / "no-listing")
    ]


def by_xpath(path, labels):
    """A page whose records and fields are named by XPath, or by a regular expression."""
    markup = path.read_bytes().decode(labels["encoding"], "replace")
    found = unlabelled(path.stem, clustex.parse(html=markup))
    tree = labelled_tree(markup)
    text, places = _places(tree)
    record, own_field = np.full(len(text) + 1, NONE), np.full(len(text) + 1, NONE)
    shared = np.zeros(len(text) + 1, bool)
    for number, values in enumerate(_values(labels, tree, text, places)):
        found.names = list(values)
        found.truth.append({name: " ".join(own.split()) for name, (own, _) in values.items()})
        for column, (_, ranges) in enumerate(values.values()):
            for start, end in ranges:
                shared[start:end] |= (record[start:end] != NONE) & (record[start:end] != number)
                record[start:end], own_field[start:end] = number, column
    for column in range(len(found.names)):
        if shared[own_field == column].sum() > 0.2 * (own_field == column).sum():
            shared[own_field == column] = True
    record[shared] = SHARED
    cursor = 0
    for token, offset in zip(map(squeeze, found.page.texts), found.offsets, strict=False):
        at = text.find(token, cursor, cursor + len(token) + (3000 if len(token) > 3 else 30))
        if at >= 0:
            cursor = at + len(token)
        elif len(token) < 12 or (at := text.find(token)) < 0:
            continue
        found.record[offset : offset + len(token)] = record[at : at + len(token)]
        found.field[offset : offset + len(token)] = own_field[at : at + len(token)]
    return found


def _places(tree):
    """The tree's visible text, and where each element, its text and its tail lie in that."""
    parts, places, size = [], {}, 0

    def add(key, text, visible):
        nonlocal size
        parts.append(squeeze(text or "") if visible else "")
        places[key] = size, (size := size + len(parts[-1]))

    def visit(node, visible):
        hidden = node.get("hidden") is not None or _HIDDEN.search(node.get("style", ""))
        shown = (
            visible
            and node.tag not in _NOT_TEXT
            and not (hidden and node.tag not in ("html", "body"))
        )
        start = size
        add((node, False), node.text, shown)
        for child in node:
            if isinstance(child.tag, str):
                visit(child, shown)
            add((child, True), child.tail, shown)
        places[node] = start, size

    visit(tree, True)
    return "".join(parts), places


def _values(labels, tree, text, places):
    """For each record, each field's text and the ranges that it comes from."""

    def located(own, start):
        at = text.find(squeeze(own), start, start + len(own) + 5000)
        return [(at, at + len(squeeze(own)))] if at >= 0 else []

    for node in tree.xpath(labels["records"]):
        start = places[node][0] if node in places else places[node.getparent(), node.is_tail][0]
        if "lines" in labels:
            for line in "".join(node.itertext()).splitlines():
                if match := re.search(labels["lines"], line):
                    start = max(start, text.find(squeeze(line), start))
                    yield {
                        name: (own, located(own, start + len(squeeze(line[: match.start(name)]))))
                        for name, own in match.groupdict("").items()
                    }
            continue
        values = {}
        for name, path in labels["fields"].items():
            hits = node.xpath(path)
            texts, ranges = [], []
            for hit in hits if isinstance(hits, list) else [hits]:
                texts.append(hit if isinstance(hit, str) else "".join(hit.itertext()))
                if not isinstance(hit, str):
                    ranges.append(places[hit])
                elif hit.getparent() is not None and not hit.is_attribute:
                    ranges.append(places[hit.getparent(), hit.is_tail])
                else:
                    ranges += located(hit, start)
            values[name] = " ".join(texts), ranges
        yield values


def by_text(name, pages, truth):
    """A site's pages as one, with each page's values found by their text."""
    found = unlabelled(name, Page.of_many(pages))
    found.names = list(dict.fromkeys(name for record in truth for name in record))
    found.truth = truth
    edges = set(found.offsets)
    for number, (root, record) in enumerate(zip(found.page.root.children, truth, strict=True)):
        start, end = found.offsets[root.children[-1].start], found.offsets[root.end]
        for column, name in enumerate(found.names):
            own = squeeze(record.get(name, "")).lstrip(":")
            hits = (
                [start + m.start() for m in re.finditer(re.escape(own), found.text[start:end])]
                if own
                else []
            )
            whole = [at for at in hits if at in edges and at + len(own) in edges]
            for at in whole or hits[:1]:
                found.record[at : at + len(own)], found.field[at : at + len(own)] = number, column
    return found


def detail_sites(folder):
    for labels in sorted(folder.glob("details/*/gold.json")):
        gold = json.loads(labels.read_text("utf-8"))
        truth = [{name: " ".join(texts) for name, texts in page.items()} for page in gold.values()]
        yield labels.parent.name, [clustex.parse(labels.parent / name) for name in gold], truth
