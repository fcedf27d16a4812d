"""Captions such as "Weight:", which identify their values in any order."""

import re
from collections import Counter, defaultdict
from functools import cached_property, lru_cache

from msgspec import Struct

from clustex.page.tree import Page
from clustex.table.listing import JOINER
from clustex.table.names import column_name
from clustex.template.classes import class_words
from clustex.template.kinds import SHORT, has_digit, has_letter, kind
from clustex.template.records import LINE, Reader, Record, Value

_PREFIX = re.compile(r"([^:：,;|·•]{1,35}?) ?(?::(?: |(?=[^\d/:]))|： ?)(?=\S)")
_EDGES = " |·•,;:：-–—"
_LONGEST = 60
_UNDER = -1  # in place of a size: the caption is the next token
_ICON_WORDS = frozenset("alt fa far fas fill fw glyphicon ico icon lg o outline sm small".split())
# A caption's place, its text, and how many characters of the token it takes.
Candidate = tuple[str, str, int]


class Captions(Struct, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    """The captions that records use, and the places where any text is one."""

    texts: list[str] = []
    places: list[str] = []

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset([*self.texts, *self.places])

    def attach(self, records: list[Record]) -> None:
        """Take the captions out of the records, and give each to the values that it heads."""
        for record in records if self._known else ():
            found = [
                own if own and self._accepts(own) else None for own in candidates(record.values)
            ]
            if any(found):
                record.values = under_captions(record.values, found)

    def _accepts(self, candidate: Candidate) -> bool:
        place, text, _ = candidate
        return place in self._known or (candidate[2] > 0 and caption_key(text) in self._known)


@lru_cache(maxsize=4096)
def caption_key(caption: str) -> str:
    """
    >>> caption_key("Authors"), caption_key("author(s)"), caption_key("Gas")
    ('author', 'author', 'gas')
    """
    return re.sub(r"(?<=\w\w\w)_?s$", "", column_name(caption))


def candidates(values: list[Value]) -> list[Candidate | None]:
    """For each value, how it may be a caption or start with one."""
    found: list[Candidate | None] = []
    for value, after in zip(values, [*values[1:], None], strict=False):
        text, path = value.text, value.path
        candidate = None
        if path.tag == "title":
            pass
        elif (":" in text or "：" in text) and (prefix := _PREFIX.match(text)):
            candidate = f"prefix {path.tags}", prefix[1].strip(_EDGES), prefix.end()
        elif len(text) <= _LONGEST:
            if text[-1] in ":：" or (after and ":：".count((after.glue.strip() or after.text)[0])):
                candidate = f"marked {path.tags}", text.strip(_EDGES), len(text)
            elif after and path.captioning and _is_beside(value, after):
                candidate = f"marked {path.style}", text, len(text)
            elif after and path.heading and _is_section(value, after):
                candidate = f"heading {path.style}", text, len(text)
            elif after and after.gap >= LINE and kind(text) == "number" and _is_tile(value, after):
                candidate = f"under {after.path.style}", after.text, _UNDER
            elif after and after.shared.depth > value.shared.depth and _is_plain(value, after):
                candidate = f"bare {path.style}", text, len(text)
        if (
            value.icon
            and (not candidate or candidate[0].startswith("bare"))
            and not (found and found[-1] and found[-1][0][0] == "m")
        ):
            words = class_words(value.icon.rpartition("/")[2].partition(".")[0])
            candidate = (
                f"icon {path.tags}",
                "".join([word for word in words if word not in _ICON_WORDS][-1:]),
                0,
            )
        found.append(
            candidate
            if candidate and has_letter(candidate[1]) and caption_key(candidate[1])
            else None
        )
    return found


def _is_beside(caption: Value, after: Value) -> bool:
    """Not so a column's title, which stands over its values, nor a checkbox's label."""
    path = caption.path
    if "th" in (path.tag, path.above.tag, path.above.above.tag):
        return after.shared.tag == "tr" and not after.path.captioning
    return not (path.cell and path.depth == 1) and after.shared.depth >= path.depth - 3


def _is_section(heading: Value, after: Value) -> bool:
    """Whether a heading stands over paragraphs or a list, and is not a link or the main title."""
    path = heading.path
    over_text = after.path.blocks.endswith(("p", "li")) or after.path.blocks == after.shared.blocks
    return over_text and not (path.link or after.path.heading or "h1" in path.tags)


def _is_tile(number: Value, label: Value) -> bool:
    """Whether a number and a word or two under it have an element to themselves."""
    return (
        label.shared.depth > number.shared.depth
        and len(label.text) < SHORT / 2
        and not has_digit(label.text)
    )


def _is_plain(value: Value, after: Value) -> bool:
    path = value.path
    return len(value.text) < SHORT and not (path.link or path.button or path is after.shared)


def learn_captions(records: list[Record]) -> Captions:
    """Captions recur, and either share their place in one record or are alone in it.

    Names that end in a colon recur too, but one record has only one of them.
    """
    uses: dict[str, list[set[str]]] = defaultdict(list)
    headed: dict[str, set[str]] = defaultdict(set)
    tokens = Counter([value.path.tags for record in records for value in record.values])
    for record in records:
        own: dict[str, set[str]] = defaultdict(set)
        for number, candidate in enumerate(candidates(record.values)):
            if candidate:
                place, text, _ = candidate
                own[place].add(caption_key(text))
                headed[place].add(record.values[min(number + 1, len(record.values) - 1)].text)
        for place, keys in own.items():
            uses[place].append(keys)
    captions = Captions([], [])
    for place, each in uses.items():
        counts = Counter(key for keys in each for key in keys)
        recurring = sorted(key for key, count in counts.items() if count > 1)
        share = sum(counts[key] for key in recurring) / counts.total()
        together = sum(len(keys.intersection(recurring)) > 1 for keys in each) / len(each)
        form, _, path = place.partition(" ")
        if form in ("icon", "under"):  # unlike a flag or a team's name, each is in many records
            if (
                together > 0.5
                and len(counts) <= 12
                and counts.total() > 0.35 * len(counts) * len(records)
            ):
                captions.places.append(place)
        elif form == "heading":
            captions.texts += [key for key in recurring if counts[key] > 0.6 * len(records)]
        elif form == "bare":
            wordy = sum(not has_digit(key) for key in counts) > 0.7 * len(counts)
            if share > 0.8 and together > 0.5 and wordy and len(headed[place]) > len(counts):
                captions.places.append(place)
        elif share >= 0.7 and (
            together > 0.3 or (_is_usual(counts, each) and len(each) > 0.7 * len(records))
        ):
            captions.texts += recurring
            if together > 0.3 and (form == "marked" or counts.total() > 0.8 * tokens[path]):
                captions.places.append(place)
        elif form == "prefix":  # among other text, a caption is known by being in most records
            captions.texts += [key for key in recurring if counts[key] > 0.7 * len(records) > 2]
    return Captions(sorted(set(captions.texts)), captions.places)


def _is_usual(counts: Counter[str], each: list[set[str]]) -> bool:
    return max(counts.values()) >= 0.8 * len(each)


def under_captions(values: list[Value], captions: list[Candidate | None]) -> list[Value]:
    kept = []
    caption: Value | None = None
    first: Value | None = None  # the caption's first value
    name, depth, inline = "", 0, False
    pairs = zip(values, captions, strict=True)
    for value, candidate in pairs:
        if candidate:
            _, name, size = candidate
            if size == _UNDER:
                next(pairs)
                size = 0
            if size == len(value.text):
                caption, first = value, None
                continue
            value.text, value.glue = value.text[size:], " "
            caption = first = value
            depth, inline = value.path.depth, True
        elif caption and not first:
            first, depth, inline = value, value.shared.depth, value.gap < LINE
            if not inline and depth + 2 < caption.shared.depth:
                caption = None  # the caption's own value is missing
            else:
                value.text = value.text.lstrip(":： ") or value.text
                value.gap = max(value.gap, caption.gap)
                value.shared = min(value.shared, caption.shared, key=lambda path: path.depth)
        elif caption and first and _ends_scope(value, first, depth, inline):
            caption = None
        value.caption = name if caption else ""
        value.opens = bool(caption) and value is first
        kept.append(value)
    return kept


def _ends_scope(value: Value, first: Value, depth: int, inline: bool) -> bool:
    """A caption heads the rest of its line, or else the element after it and its like."""
    if value.shared.depth != depth:
        return value.shared.depth < depth
    if inline or first.path.depth == depth:
        return value.gap >= LINE
    return value.path.blocks != first.path.blocks or value.path.heading


def captioned_values(page: Page) -> list[tuple[str, str]]:
    """One page's (caption, value) pairs: table rows, definition lists and "Caption: value"."""
    values = Reader(page).read([page.root], True, {}).values
    values = [v for v in values if not v.path.tags.startswith("head") and v.path.tag != "h1"]
    found = [own if own and _is_sure(own) else None for own in candidates(values)]
    starts = {value.start for value, own in zip(values, found, strict=True) if own}
    pairs: list[tuple[str, str]] = []
    last: Value | None = None
    for value in under_captions(values, found):
        if (
            value.caption
            and last
            and last.caption
            and starts.isdisjoint(range(last.end, value.end))
        ):
            glue = JOINER if value.gap >= LINE else value.glue
            pairs[-1] = value.caption, pairs[-1][1] + glue + value.text
        elif value.caption:
            pairs.append((value.caption, value.text))
        last = value
    return pairs


def _is_sure(candidate: Candidate) -> bool:
    """With no other page to compare, only the markup can vouch for a caption."""
    place, text, _ = candidate
    in_first_cell = "td[1]" in place.rpartition(" tr")[2]
    form = place.partition(" ")[0]
    return text.count(" ") < 8 and (
        form in ("marked", "prefix", "heading") or (form == "bare" and in_first_cell)
    )
