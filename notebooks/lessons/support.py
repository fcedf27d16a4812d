"""The lessons' drawings and exercise checks. The checks, at the end, give answers away."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count
from math import isclose
from numbers import Real
from typing import Any

import pandas as pd
from bs4 import Tag
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

import clustex
from clustex.notebook.plots import COLOURS
from clustex.page.features import feature_matrix

pd.options.display.precision = 3
pyplot.rcParams.update({"figure.dpi": 90, "axes.spines.top": False, "axes.spines.right": False})

_FONT: dict[str, Any] = {
    "family": "monospace",
    "size": 9,
    "va": "center_baseline",
    "parse_math": False,
}
_LETTER, _LINE = 0.079, 0.28  # inches; a drawing's units
_PLAIN, _WRONG = "#F0F0F0", "#FF9C9C"
_TINTS = [to_rgba(COLOURS[place], 0.35) for place in (0, 1, 2, 3, 7, 5, 4, 6)]  # blues apart


def draw_tokens(texts: Iterable[str], labels: Iterable[Any] | None = None, title: str = "") -> None:
    """A box a token, in reading order, coloured by its label. A missing label is grey."""
    texts = [text if len(text) <= 34 else text[:33] + "…" for text in texts]
    labels = [None] * len(texts) if labels is None else list(labels)
    kinds = list(dict.fromkeys(label for label in labels if not pd.isna(label)))
    numbered = not any(isinstance(kind, str) for kind in kinds)
    tints = {kind: _tint(kind if numbered else place) for place, kind in enumerate(kinds)}
    places, x, y = [], 0, 0
    for text in texts:
        if x + len(text) > 96:
            x, y = 0, y + 1
        places.append((x, y))
        x += len(text) + 2
    ax = _canvas(98, y + 1 + 1.3 * bool(kinds), title)
    for text, label, place in zip(texts, labels, places, strict=True):
        _box(ax, *place, text, tints.get(label, _PLAIN))
    x = 0
    for kind in sorted(kinds) if numbered else kinds:
        name = f"cluster {kind}" if numbered else kind
        _box(ax, x, y + 1.3, "", tints[kind], width=2)
        ax.text(x + 2.6, y + 1.8, name, size=9, va="center_baseline")
        x += len(name) + 5


def draw_table(records: Any, truth: Iterable[Sequence[Any]] | None = None, title: str = "") -> None:
    """Records with a colour a column. Given the `truth`, values outside their column are red."""
    rows = pd.DataFrame(records).fillna("").to_numpy().tolist()
    columns = list(zip(*rows, strict=True))
    fields = [{value or "" for value in field} for field in zip(*(truth or []), strict=True)]
    widths = [max(map(len, column)) + 1 for column in columns]
    ax = _canvas(max(sum(widths) + len(widths), len(title)), len(rows), title)
    x = 0.0
    for number, (column, width) in enumerate(zip(columns, widths, strict=True)):
        for y, text in enumerate(column):
            colour: Any = _tint(number)
            if fields:
                colour = _PLAIN if number < len(fields) and text in fields[number] else _WRONG
            _box(ax, x, y, text, colour, width)
        x += width + 0.4


def draw_tree(root: Tag, title: str = "") -> None:
    """An element's tree from left to right. A record's texts are coloured by their place."""
    leaves = [text for text in root.strings if text.strip()]
    depth = max(len(list(leaf.parents)) for leaf in leaves) - len(list(root.parents))
    ax = _canvas(max(depth * 10 + max(map(len, leaves)) + 2, len(title)), 1, title)
    lines = count()

    def draw(node: Any, x: int, field: int | None) -> float:
        if not isinstance(node, Tag):
            y: float = next(lines)
            _box(ax, x, y, node.strip(), _PLAIN if field is None else _tint(field))
            return y
        children = [
            child for child in node.children if isinstance(child, Tag) or child.text.strip()
        ]
        is_record = node.name in ("tr", "li") and len(children) > 1
        ys = [draw(child, x + 10, at if is_record else field) for at, child in enumerate(children)]
        y = (ys[0] + ys[-1]) / 2 if ys else next(lines)
        for end in ys:
            xs = [x + len(node.name) + 2.6, x + 8.5, x + 8.5, x + 9.8]
            ax.plot(xs, [y + 0.5, y + 0.5, end + 0.5, end + 0.5], color="grey", linewidth=0.8)
        ax.text(x + 0.3, y + 0.5, f"<{node.name}>", **_FONT)
        return y

    draw(root, 0, None)
    _fit(ax, ax.get_xlim()[1], next(lines))


def draw_labels(
    rows: Mapping[str, Sequence[int | None]], frames: Mapping[str, Collection[range]] | None = None
) -> None:
    """Named rows of cluster numbers, one under another, with frames around some stretches."""
    margin = max(map(len, rows)) + 2
    ax = _canvas(margin + 3.4 * max(map(len, rows.values())), 1.2 * len(rows))
    for line, (name, labels) in enumerate(rows.items()):
        y = 1.2 * line
        ax.text(margin - 1, y + 0.5, name, ha="right", **_FONT)
        for place, label in enumerate(labels):
            if label is not None:
                _box(ax, margin + 3.4 * place, y, f" {label}", _tint(label), width=3)
        for span in (frames or {}).get(name, ()):
            corner = margin + 3.4 * span.start - 0.15, y + 0.03
            ax.add_patch(Rectangle(corner, 3.4 * len(span) - 0.1, 0.94, fill=False, linewidth=1.4))


def draw_matrix(table: pd.DataFrame, digits: int = 0, title: str = "") -> None:
    """Numbers from 0 to 1, the darker the larger."""
    height, width = table.shape
    ax = _canvas(width * (4 + digits * 1.5), height)
    ax.set_axis_on()
    crowded = max(len(str(name)) for name in table.columns) > 3 + 1.5 * digits
    slant: dict[str, Any] = {"rotation": 35, "ha": "left"} if crowded else {}
    ax.imshow(table.to_numpy(float), cmap="Blues", vmin=0, vmax=1.25, aspect="auto")
    ax.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5))
    ax.set_xticks(range(width), map(str, table.columns), size=9, **slant)
    ax.set_yticks(range(height), map(str, table.index), size=9)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.set_xlabel(title, size=9)
    for y, row in enumerate(table.to_numpy(float)):
        for x, value in enumerate(row):
            colour = "white" if value > 0.7 else "black"
            ax.text(x, y, f"{value:.{digits}f}", ha="center", color=colour, **_FONT)


def _canvas(width: float, height: float, title: str = "") -> Axes:
    """Blank axes measured in letters across and lines down."""
    ax = pyplot.figure().add_axes((0, 0, 1, 1))
    ax.set_axis_off()
    ax.set_title(title, loc="left", size=10, parse_math=False)
    _fit(ax, width, height)
    return ax


def _fit(ax: Axes, width: float, height: float) -> None:
    ax.set(xlim=(0, width), ylim=(height, 0))
    pyplot.gcf().set_size_inches(width * _LETTER, height * _LINE)


def _box(ax: Axes, x: float, y: float, text: str, colour: Any, width: float = 0) -> None:
    ax.add_patch(Rectangle((x, y + 0.08), width or len(text) + 1, 0.84, color=colour, linewidth=0))
    ax.text(x + 0.5, y + 0.5, text, **_FONT)


def _tint(number: int) -> tuple[float, float, float, float]:
    return _TINTS[number % len(_TINTS)]


def check(exercise: str, answer: Any) -> None:
    """Say whether an answer is right, and if not, why. `...` is no answer yet. Never raises."""
    try:
        if exercise not in _CHECKS:
            raise _WrongError("there is no such exercise; write its number as in '1.1'")
        _CHECKS[exercise](_given(answer))
        verdict = "right."
    except _UnansweredError:
        verdict = "no answer yet."
    except _WrongError as error:
        verdict = f"not yet: {error}."
    except Exception as error:
        verdict = f"not yet: trying your answer raised {type(error).__name__}: {error}"
    print(f"Exercise {exercise}: {verdict}")


class _UnansweredError(Exception):
    pass


class _WrongError(Exception):
    pass


Check = Callable[[Any], None]


def _given(answer: Any) -> Any:
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if any(part is ... for part in parts):
        raise _UnansweredError
    return answer


def _same(found: Any, expected: Any) -> bool:
    """Numbers to two decimals, and any kind of sequence for a list."""
    if isinstance(expected, bool):
        return bool(found) == expected
    if isinstance(expected, float):
        return isinstance(found, Real) and isclose(found, expected, abs_tol=0.005)
    if isinstance(expected, list | tuple):
        items = list(found) if pd.api.types.is_list_like(found) else None
        return (
            items is not None and len(items) == len(expected) and all(map(_same, items, expected))
        )
    return bool(found == expected)


def _value(expected: Any, hint: str) -> Check:
    def test(answer: Any) -> None:
        if not _same(answer, expected):
            raise _WrongError(hint)

    return test


def _function(*cases: tuple[Any, ...]) -> Check:
    """Each case is the arguments, then the result."""

    def test(function: Any) -> None:
        if not callable(function):
            raise _WrongError("give check the function itself, without calling it")
        for *arguments, expected in cases:
            if not _same(found := _given(function(*arguments)), expected):
                shown = ", ".join(map(repr, arguments))
                raise _WrongError(f"for {shown} it gives {found!r}, and should give {expected!r}")

    return test


def _room_pattern(pattern: str) -> None:
    rooms = ["MS 160", "ICT 121", "ST 27", "ENA 3"]
    others = ["CPSC 457", "Lab 2", "UNIX", "10:30", "MS", "Intro to MS 365", "AI 2 Workshop"]
    for text in rooms + others:
        if bool(re.search(pattern, text)) != (text in rooms):
            raise _WrongError(f"it {'misses' if text in rooms else 'also matches'} {text!r}")


def _italic_feature(feature: Any) -> None:
    html = "<p>Graphics<br><i>Lewis</i><br>Robotics<br><i><a>Ito</a> Varga</i><br><a>Logic</a>"
    page = clustex.parse(html=html)
    flags = feature_matrix(page, {"yours": feature})["yours"]
    if (found := [page.texts[at] for at in flags.index[flags > 0]]) != ["Lewis", "Ito", "Varga"]:
        raise _WrongError(f"in {html!r} it picks {found}")


def _no_false_records(options: Mapping[str, Any]) -> None:
    nyu = clustex.load_example("nyu")
    features = ["html", "is_course_code", "is_course_title", "is_instructor"]
    result = clustex.extract(nyu.page, **{"method": "thesis", "features": features, **options})
    if not hasattr(result.rule, "pattern"):
        raise _WrongError("stay with the thesis's method")
    extracted, correct = clustex.evaluate(result, nyu.labels).records[["TE", "CE"]]
    if correct < extracted:
        raise _WrongError(f"{extracted - correct:.0f} of the {extracted:.0f} records are false")


def _untouched_pages(letter: Any) -> None:
    _value("b", "which pages had no say in the choice?")(str(letter).strip(" .").lower())


def _telling_teams_apart(features: Any) -> None:
    towns = ["Dover", "Leeds", "Bath", "York", "Derby", "Luton", "Wells"]
    rows = [[f"{n + 1} May", towns[n % 7], towns[(n + 3) % 7]] for n in range(28)]
    html = "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)
    result = clustex.extract(html=html, method="thesis", features=features)
    if (found := result.records.to_numpy().tolist()) != rows:
        raise _WrongError(f"on another season's page, the first record is {found[0]}")


_CHECKS: dict[str, Check] = {
    "1.1": _function(
        (
            "<ul><li><a>Home</a></li></ul><ol><li><b>ART 110</b> <span>Drawing</span> <i>Moss</i>"
            "</li><li><b>ART 240</b> <span>Colour</span> <i>Abe</i></li></ol>",
            [["ART 110", "Drawing", "Moss"], ["ART 240", "Colour", "Abe"]],
        )
    ),
    "1.2": _function(
        (["CPSC 457", "Operating Systems", "Okafor"], True),
        (["CPSC 457", "MS 160", "Operating Systems"], False),
        (["CPSC 265", "UNIX", "Del Rosario"], True),
        (["Okafor", "Operating Systems", "Varga"], False),
        (["CPSC 457", "Operating Systems", "MS 160"], False),
    ),
    "2.1": _value(5, "every tag ends a token, blanks are no tokens, and a comma ends nothing"),
    "2.2": _room_pattern,
    "2.3": _italic_feature,
    "3.1": _value(0.727, "multiply each class's weight by its three factors, then take a share"),
    "3.2": _function(
        ({1: -90.0, 2: -52.0, 3: -50.0, 4: -51.0}, 2),
        ({1: -90.0, 2: -70.0, 3: -50.0, 4: -49.0}, 3),
        ({4: -210.0, 3: -203.0, 2: -206.0, 1: -209.0}, 2),
    ),
    "4.1": _value(
        [2, 0, 1], "list the seven windows, drop those with a repeat, and count the rest"
    ),
    "4.2": _function(
        ((0, 1, 2), (0, 1, 2), True),
        ((0, 0, 2), (0, 1, 2), True),
        ((1, 2, 0), (0, 1, 2), False),
        ((0, 3, 3), (0, 1, 2), False),
        ((0, 5, 5, 3), (0, 1, 2, 3), True),
        ((0, 5, 5, 5), (0, 1, 2, 3), False),
    ),
    "4.3": _no_false_records,
    "5.1": _function(
        (8, 6, 12, [0.75, 0.5, 0.6]), (10, 10, 10, [1.0, 1.0, 1.0]), (5, 0, 4, [0.0, 0.0, 0.0])
    ),
    "5.2": _value(0.663, "a record is right only if all eight of its values are"),
    "5.3": _untouched_pages,
    "6.1": _telling_teams_apart,
    "6.2": _value([3, 1], "substitutions compare place by place; a gap moves what follows it"),
    "7.1": _function(
        ("Lumora X40", "x40"),
        ("Lumora X-40S camera (silver)", "x40s"),
        ("Z7 by Kestrel, 24MP", "z7"),
        ("New! 12MP ORVANE t-500", "t500"),
    ),
    "7.2": _value([0.4, 1.0], "count the pairs in the found group, and those in the true groups"),
}
