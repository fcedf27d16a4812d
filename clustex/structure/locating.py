"""Finding an example's values among a record's tokens."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import accumulate

from clustex.errors import ClusTexError
from clustex.page.patterns import BLANKS, SEPARATORS
from clustex.page.tree import Page
from clustex.template.records import Value

ExampleRecord = Mapping[str, str]
# For each value of an example's record, the field of each of its characters, or "" for none.
Owners = dict[Value, list[str]]
_IGNORED = re.compile(rf"[{BLANKS}{SEPARATORS};]|\.(?!\d)")


@lru_cache(maxsize=8192)
def key(text: str) -> str:
    """What must match: not white space, separators or letter case.

    >>> key("Oak, elm / Ash."), key("-")
    ('oakelmash', '')
    """
    return _IGNORED.sub("", unicodedata.normalize("NFKC", text)).casefold()


def find_owners(example: ExampleRecord, values: Sequence[Value]) -> Owners:
    """The field that each character is in. The longest fields choose first."""
    keys = [key(value.text) for value in values]
    text, edges = "".join(keys), list(accumulate(map(len, keys), initial=0))
    words = {
        start + len(key(value.text[: word.start()]))
        for value, start in zip(values, edges, strict=False)
        for word in re.finditer(r"\b|$", value.text[:2000])
    }
    starts, owners = set(edges), [""] * len(text)
    order = list(example)
    found: dict[str, int] = {}

    def merit(name: str, start: int, end: int) -> tuple[int, ...]:
        before = [found[other] for other in order[: order.index(name)] if other in found]
        after = [found[other] for other in order[order.index(name) :] if other in found]
        disorder = sum(at > start for at in before) + sum(at < start for at in after)
        whole = (start in starts) + (end in starts)
        return (
            not any(owners[start:end]),
            (start in words) + (end in words),
            whole,
            bisect_right(edges, start) - bisect_left(edges, end),
            -disorder,
        )

    for name in sorted(order, key=lambda name: -len(key(example[name]))):
        wanted = key(example[name])
        matches = re.finditer(f"(?=({re.escape(wanted)}))", text) if wanted else ()
        places = [match.span(1) for match in matches]
        spans = (
            [max(places, key=lambda span: merit(name, *span))]
            if places
            else list(_in_pieces(wanted, keys, edges))
        )
        if spans and not all(owners[spans[0][0] : spans[0][1]]):
            found[name] = spans[0][0]
            for start, end in spans:
                owners[start:end] = [name] * (end - start)
    return {
        value: owners[a:b] or [""] for value, a, b in zip(values, edges, edges[1:], strict=False)
    }


def _in_pieces(wanted: str, keys: list[str], edges: list[int]) -> Iterator[tuple[int, int]]:
    """The tokens that make up a text, with others between them left out."""
    for first in [n for n, own in enumerate(keys) if own and wanted.startswith(own)][:5]:
        rest, spans = wanted, []
        for number in range(first, len(keys)):
            if keys[number] and rest.startswith(keys[number]):
                rest = rest[len(keys[number]) :]
                spans.append((edges[number], edges[number + 1]))
        if not rest:
            yield from spans
            return


def missing(name: str, text: str, page: Page) -> ClusTexError:
    """The error for a value that no record has, with the page's nearest text."""
    if key(text) in key("".join(page.texts)):
        return ClusTexError(
            f"{name}={text!r} is on {page.name}, but not in the other values' record"
        )
    size = len(text)
    near: dict[str, None] = {}
    for own in page.texts[:20_000]:
        starts = (
            [0, *(space.end() for space in re.finditer(" ", own[:1000]))]
            if len(own) > 2 * size
            else [0]
        )
        near |= dict.fromkeys(
            own[start : start + size + size * (len(starts) == 1)] for start in starts
        )
    nearest = get_close_matches(text[:200], near, 1, 0.4)
    hint = f"; the nearest text is {nearest[0]!r}" if nearest else ", nor is anything like it"
    if not text.isascii():
        hint += ". If the page's letters come out wrong, give encoding=, such as 'utf-8'"
    return ClusTexError(f"{name}={text!r} is not on {page.name}{hint}")
