"""Judgement: does a field end between these two tokens, or do they make one value?

Like boundaries are judged together, so that every record is cut alike.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, reduce
from itertools import pairwise

from clustex.fitted import Judgement
from clustex.page.tree import BLOCKS
from clustex.template import WEIGHTS
from clustex.template.classes import class_words
from clustex.template.kinds import SHORT, WORDY, has_digit, has_letter, is_sign, kind
from clustex.template.paths import Path
from clustex.template.records import LINE, TOUCHING, Record, Value, link_up

is_join = Judgement(WEIGHTS / "boundaries.json")
_THRESHOLD = 0.0
_EXAMPLES = 8
_DECIMALS = re.compile(r"[.,]\d\d?\b")
_EMPHASIS = frozenset({"b", "code", "em", "font", "i", "mark", "strong", "sub", "sup", "u"})
_PROSE = frozenset(
    "abstract body content desc description entry excerpt message snippet summary text".split()
)
_MARKS = {":": ":：", ".": ".!?。", ",": ",;", "|": "|-–—·•", "(": "()[]"}
_ENDINGS = {mark: sort for sort, marks in _MARKS.items() for mark in marks}
_ENDING_NUMBERS = {"": 0, ",": 1, ".": 2, "(": 3, "|": 4, ":": 5, "$": -1}
# The paths on both sides and around them, the gap, the punctuation, and whether text runs on in
# lower case or, after a line, has another icon.
Sort = tuple[Path, Path, Path, int, str, bool]
Pair = tuple[Value, Value]


def boundaries(records: list[Record]) -> dict[Sort, list[Pair]]:
    """The boundaries that may lie inside a field, by sort."""
    found = defaultdict(list)
    link_up(records)
    for record in records:
        for left, right in pairwise(record.values):
            if left.path.cell != right.path.cell or left.caption != right.caption or right.opens:
                continue
            context = _context(left, right) if right.gap < LINE else ("", left.icon != right.icon)
            sort = left.path, right.path, right.shared, right.gap, *context
            found[sort].append((left, right))
    return found


def _context(left: Value, right: Value) -> tuple[str, bool]:
    """The sort of punctuation at a boundary, and whether the text goes on in lower case."""
    first = right.text[0]
    if (
        (len(left.text) < 5 or len(right.text) < 5)
        and _is_one_number(left.text, right.glue + right.text)
        and not _is_taken(left, right)
    ):
        return "$", False
    mark = right.glue.strip()[:1] or left.text[-1]
    return _ENDINGS.get(mark) or _ENDINGS.get(first, ""), first.islower()


def _is_taken(left: Value, right: Value) -> bool:
    """Whether a sign between two numbers is nearer to the other one."""
    if is_sign(left.text):
        return bool(
            left.before and left.before.text[-1].isdigit() and _nearness(left) >= _nearness(right)
        )
    after = right.after
    return bool(
        is_sign(right.text)
        and after
        and after.text[0].isdigit()
        and _nearness(after) > _nearness(right)
    )


def _nearness(value: Value) -> tuple[int, int]:
    return value.shared.depth, -value.gap


def name_of(sort: Sort) -> str:
    left, right, shared, gap, ending, runs_on = sort
    rest = [path.style[len(shared.style) :].removeprefix(" > ") for path in (left, right)]
    return f"{shared.style}: {rest[0]} + {rest[1]} {gap}{ending}{'~' if runs_on else ''}"


def _plain(name: str) -> str:
    """A sort's name without classes, and with only the last element around it."""
    around, _, rest = re.sub(r"\.\S*[^\s:]", "", name).partition(": ")
    return f"{around.rpartition(' ')[2]}: {rest}"


def judge(
    found: dict[Sort, list[Pair]], records: list[Record], known: Mapping[str, bool]
) -> dict[Sort, bool]:
    """Whether each sort is a join. Those that a template knows are not judged again."""
    joins = {sort: known.get(name_of(sort)) for sort in found}
    if known and None in joins.values():  # classes may have been renamed, or wrappers added
        plain: dict[str, set[bool]] = defaultdict(set)
        for name, join in known.items():
            plain[_plain(name)].add(join)
        alike = {sort: plain[_plain(name_of(sort))] for sort, join in joins.items() if join is None}
        joins |= {sort: True for sort, verdicts in alike.items() if verdicts == {True}}
    new = [sort for sort, join in joins.items() if join is None]
    cases = dict(zip(new, features(new, found, records), strict=True)) if new else {}
    joins |= {sort: evident(case) for sort, case in cases.items()}
    asked = [sort for sort in new if joins[sort] is None]
    odds = is_join([cases[sort] for sort in asked])
    joins |= {sort: own > _THRESHOLD for sort, own in zip(asked, odds, strict=True)}
    return {sort: bool(join) for sort, join in joins.items()}


def evident(case: Mapping[str, float]) -> bool | None:
    """The verdict where markup settles it: a number is whole, and its footnote is no part of it.

    Lines that records have alike stay apart too: alignment will show better what they are.
    """
    if case["gap"] < LINE and case["punctuation"] == _ENDING_NUMBERS["$"]:
        return True
    steady = min(case["holder's steadiness"], case["like boundaries' steadiness"]) >= 0.75
    regular = case["gap"] >= LINE and steady and case["holder's fill"] > 0.5 and case["records"] > 2
    on_a_number = case["between digits"] > 0.5 and (
        case["raised"] or not case["right emphasis"] + case["left emphasis"]
    )
    footnote = (on_a_number and case["gap"] == TOUCHING) or (
        case["raised"] and case["right link"] and case["left length"] < SHORT
    )
    return False if regular or footnote else None


def join(found: dict[Sort, list[Pair]], joins: dict[Sort, bool], records: list[Record]) -> None:
    """Make one value of each run of tokens with joins between them."""
    joined = {right for sort, pairs in found.items() if joins[sort] for _, right in pairs}
    for number in {value.record for value in joined}:
        runs: list[list[Value]] = []
        for value in records[number].values:
            if value in joined:
                runs[-1].append(value)
            else:
                runs.append([value])
        records[number].values = [_whole(run) if len(run) > 1 else run[0] for run in runs]


def _whole(parts: list[Value]) -> Value:
    first = parts[0]
    text = "".join([first.text, *(part.glue + part.text for part in parts[1:])])
    path = reduce(Path.common, [part.path for part in parts])
    value = Value(text, first.start, path, first.shared, first.gap, first.glue)
    value.end, value.parts = parts[-1].end, parts
    value.caption, value.opens, value.icon = first.caption, first.opens, first.icon
    return value


def _is_one_number(left: str, right: str) -> bool:
    """
    >>> _is_one_number("$", "40"), _is_one_number("40", ".50"), _is_one_number("40", ", 50")
    (True, True, False)
    """
    if left[-1].isdigit():
        return bool(is_sign(right.strip()) or _DECIMALS.match(right))
    return bool(is_sign(left)) and right.lstrip()[0].isdigit()


def _interrupts(value: Value) -> bool:
    """Whether it is marked up inside a text that has words on both sides of it."""
    before, after = value.before, value.after
    if not (before and after and before.path is after.path is value.shared is after.shared):
        return False
    near = max(value.gap, after.gap) < LINE and not value.glue.strip()
    return near and before.text[-1].isalnum() and value.path is not before.path


def _spread(numbers: list[int], size: int) -> tuple[float, float, float]:
    """Of the records that these numbers name: their share, the mean count, and its steadiness."""
    counts = Counter(numbers)
    usual = max(Counter(counts.values()).values())
    return len(counts) / size, len(numbers) / len(counts), usual / len(counts)


def features(
    sorts: list[Sort], found: dict[Sort, list[Pair]], records: list[Record]
) -> Iterator[dict[str, float]]:
    size = len(records)
    at_path = defaultdict(list)
    alike: dict[tuple, list[int]] = defaultdict(list)
    inside: dict[Path, list[int]] = defaultdict(list)
    for record in records:
        for value in record.values:
            at_path[value.path].append(value)
    for (left, right, shared, gap, _, _), pairs in found.items():
        numbers = [value.record for _, value in pairs]
        alike[left.tags, right.tags, shared.depth, gap] += numbers
        inside[shared] += numbers

    @cache
    def side(path: Path) -> tuple[float, ...]:
        values = at_path[path]
        texts = [value.text for value in values[:50]]
        spread = _spread([value.record for value in values], size)
        return *spread, len(set(texts)) / len(texts), sum(map(len, texts)) / len(texts)

    @cache
    def holder(path: Path) -> tuple[float, ...]:
        prose = not _PROSE.isdisjoint(class_words(" ".join(path.nearest_classes)))
        return *_spread(inside[path], size), prose

    @cache
    def echo(path: Path) -> float:
        """How often the same few words are marked, as a search's terms are, in varying places."""
        values = at_path[path][:50]
        if path.tag not in _EMPHASIS and path.tag != "span":
            return 0
        words = Counter([value.text.casefold() for value in values])
        around = {
            (v.before and v.before.text, v.after and v.after.text) for v in values if _interrupts(v)
        }
        return len(around) / len(values) * (1 - len(words) / len(values))

    for sort in sorts:
        left, right, shared, gap, _, _ = sort
        pairs = found[sort][:_EXAMPLES]
        lefts, rights = [a.text for a, _ in pairs], [b.text for _, b in pairs]
        count = len(pairs)
        endings, runs_on = zip(*(_context(*pair) for pair in pairs), strict=True)
        case: dict[str, float] = {
            "records": min(size, 30),
            "gap": gap,
            "punctuation": _ENDING_NUMBERS[max(endings, key=endings.count)],
            "runs on in lower case": sum(runs_on) / count,
            "captioned": bool(pairs[0][0].caption),
            "same style": left is right,
            "same tags": left.tags == right.tags,
            "share of records": len(found[sort]) / size,
            "depth": shared.depth,
            "in a cell": bool(shared.cell),
            "in a link": shared.link,
            "in a heading": shared.heading,
            "in a paragraph": shared.blocks.endswith("p"),
            "in an inline element": bool(shared.depth) and shared.tag not in BLOCKS,
            "in a list": shared.tag in ("ol", "ul"),
            "raised": "sup" in (left.tag, right.tag, right.above.tag)
            or "sub" in (left.tag, right.tag),
            "interrupts a text": sum([_interrupts(a) or _interrupts(b) for a, b in pairs]) / count,
            "after a word in lower case": sum(
                [text.rpartition(" ")[2].islower() and text[-1].isalpha() for text in lefts]
            )
            / count,
            "highlighted words": max(echo(left), echo(right)),
            "other icon": sum([a.icon != b.icon for a, b in pairs]) / count,
            "other unit": sum(
                [
                    a[0].isdigit() and b[0].isdigit() and a[-2:] != b[-2:]
                    for a, b in zip(lefts, rights, strict=True)
                ]
            )
            / count,
            "like kinds": sum([kind(a) == kind(b) for a, b in zip(lefts, rights, strict=True)])
            / count,
            "both words": sum(
                [WORDY.issuperset(map(kind, own)) for own in zip(lefts, rights, strict=True)]
            )
            / count,
            "a number or date together": sum(
                [kind(a.text + b.glue + b.text) in ("date", "number") for a, b in pairs]
            )
            / count,
            "between digits": sum(
                [a[-1].isdigit() and b[0].isdigit() for a, b in zip(lefts, rights, strict=True)]
            )
            / count,
        }
        like = _spread(alike[left.tags, right.tags, shared.depth, gap], size)
        case.update(zip(_ALIKE, like, strict=True))
        case.update(zip(_HOLDER, holder(shared), strict=True))
        for names, path, texts in ((_LEFT, left, lefts), (_RIGHT, right, rights)):
            below = path.style[len(shared.style) :]
            own = (
                *side(path),
                sum(map(len, texts)) / count,
                len(set(texts)) / count,
                sum([not has_letter(text) for text in texts]) / count,
                sum([bool(has_digit(text)) for text in texts]) / count,
                path.depth - shared.depth,
                "." in below,
                path.link and not shared.link,
                path.heading and not shared.heading,
                path.tag in _EMPHASIS and path is not shared,
                path.blocks != shared.blocks and path.blocks.endswith("p"),
                path.blocks != shared.blocks,
            )
            case.update(zip(names, own, strict=True))
        yield case


_SPREAD = ("fill", "count", "steadiness")
_SIDE = (
    *_SPREAD, "path's variety", "path's length", "length", "variety", "letterless", "with digits",
    "steps", "classed", "link", "heading", "emphasis", "paragraph", "block",
)  # fmt: skip
_ALIKE = [f"like boundaries' {name}" for name in _SPREAD]
_HOLDER = [f"holder's {name}" for name in (*_SPREAD, "prose class")]
_LEFT, _RIGHT = ([f"{side} {name}" for name in _SIDE] for side in ("left", "right"))
