"""The lessons' drawings."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from bs4 import Tag
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from sklearn.naive_bayes import BernoulliNB

from clustex.notebook.plots import COLOURS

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


def draw_tokens(
    texts: Iterable[str],
    labels: Iterable[Any] | None = None,
    title: str = "",
    kinds: Sequence[Any] = (),
) -> None:
    """A box a token, coloured by its label, or grey without. `kinds` fixes the colours' order."""
    texts = [text if len(text) <= 34 else text[:33] + "…" for text in texts]
    labels = [None] * len(texts) if labels is None else list(labels)
    kinds = kinds or list(dict.fromkeys(label for label in labels if not pd.isna(label)))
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


def draw_table(
    records: Any, truth: Iterable[Sequence[Any]] | None = None, title: str = "", wrong: Any = None
) -> None:
    """Records with a colour a column, or with errors in red.

    Errors are the values that are not in their column of the `truth`, or the cells that the
    array `wrong` marks.
    """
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
            elif wrong is not None:
                colour = _WRONG if wrong[y, number] else _PLAIN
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


def draw_cycles(matrix: pd.DataFrame, classes: int, cycles: int, shown: slice) -> None:
    """How some tokens come to belong to their classes, as EM runs from a random start."""
    answers = matrix.to_numpy()
    history = [np.random.default_rng(0).dirichlet([1] * classes, len(matrix))]
    # Each token is an example of every class, weighted by its membership.
    examples = answers.repeat(classes, axis=0), [*range(classes)] * len(matrix)
    for _ in range(cycles):
        model = BernoulliNB(alpha=0.5).fit(*examples, history[-1].ravel())
        history.append(model.predict_proba(answers))
    final = history[-1].argmax(axis=1)
    shares = np.array(history)[:, range(len(matrix)), final].T
    names = [f"{text} (class {label})" for text, label in zip(matrix.index, final, strict=True)]
    title = "membership in the class that it ends in, after each cycle"
    draw_matrix(pd.DataFrame(shares, names)[shown], 2, title)


def draw_matrix(table: pd.DataFrame, digits: int = 0, title: str = "", top: float = 1) -> None:
    """Numbers from 0 to `top`, the darker the larger."""
    height, width = table.shape
    ax = _canvas(width * (4 + digits * 1.5), height)
    ax.set_axis_on()
    crowded = max(len(str(name)) for name in table.columns) > 3 + 1.5 * digits
    slant: dict[str, Any] = {"rotation": 35, "ha": "left"} if crowded else {}
    ax.imshow(table.to_numpy(float), cmap="Blues", vmin=0, vmax=1.25 * top, aspect="auto")
    ax.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5))
    ax.set_xticks(range(width), map(str, table.columns), size=9, **slant)
    ax.set_yticks(range(height), map(str, table.index), size=9)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.set_xlabel(title, size=9)
    for y, row in enumerate(table.to_numpy(float)):
        for x, value in enumerate(row):
            colour = "white" if value > 0.7 * top else "black"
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
