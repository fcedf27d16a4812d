"""A token's place in its record, written so that it means the same on another page."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from clustex.page.tree import BLOCKS, HEADINGS
from clustex.template.classes import class_words, lasting_classes

BOLD = HEADINGS | {"b", "big", "caption", "legend", "strong", "summary", "th"}
_STRUCK = frozenset({"del", "s", "strike"})
_CAPTION_TAGS = frozenset({"dt", "label", "th"})
_CAPTION_WORDS = frozenset({"caption", "key", "label", "lbl"})
Column = int | str  # a table column's number, or its title if the template does not know it


class Path:
    """The elements from a record down to a token. Like paths from one root are one object."""

    __slots__ = (
        "_children", "above", "blocks", "bold", "button", "captioning", "cell", "classes", "depth",
        "heading", "link", "nearest_classes", "struck", "style", "tag", "tags", "varying",
    )  # fmt: skip

    def __init__(self, varying: Mapping[str, Sequence[str]] | None = None) -> None:
        self.varying = varying or {}  # by tags: the only classes that count there
        self._children: dict[tuple[str, str | tuple[str, ...], Column], Path] = {}
        self.above = self
        self.depth = 0
        self.tag = ""
        self.tags = ""  # such as "td[2] > p > b"
        self.style = ""  # the same with classes: "td[2] > p.price > b"
        self.blocks = ""  # the tags down to the last block element
        self.classes: tuple[str, ...] = ()
        self.nearest_classes: tuple[str, ...] = ()
        self.cell: Column = 0  # the column of the record's own table, from 1
        self.link = self.bold = self.heading = self.struck = self.button = self.captioning = False

    def child(self, tag: str, classes: str = "", column: Column = 0) -> "Path":
        if (path := self._children.get((tag, classes, column))) is None:
            names = lasting_classes(classes)
            if (
                names
                and self.varying
                and (kept := self.varying.get(self._tags(tag, column))) is not None
            ):
                names = tuple(name for name in names if name in kept)
            key = (tag, names, column)
            path = self._children.get(key) or self._new(*key)
            self._children[key] = self._children[tag, classes, column] = path
        return path

    def _tags(self, tag: str, column: Column) -> str:
        # Only the record's own columns tell its fields apart for certain.
        if self.depth:
            return f"{self.tags} > {'td' if column else tag}"
        return f"td[{column}]" if column else tag

    def _new(self, tag: str, classes: tuple[str, ...], column: Column) -> "Path":
        path = Path(self.varying)
        step = f"td[{column}]" if column else tag
        styled = ".".join([step, *classes])
        words = class_words(" ".join(classes))
        path.above, path.depth, path.tag, path.classes = self, self.depth + 1, tag, classes
        path.tags = self._tags(tag, column)
        path.style = f"{self.style} > {styled}" if self.depth else styled
        path.blocks = path.tags if tag in BLOCKS else self.blocks
        path.nearest_classes = classes or self.nearest_classes
        path.cell = self.cell if self.depth else column
        path.link = self.link or tag == "a"
        path.bold = self.bold or tag in BOLD
        path.heading = self.heading or tag in HEADINGS
        path.struck = self.struck or tag in _STRUCK
        path.button = self.button or tag == "button" or "btn" in words or "button" in words
        path.captioning = (
            tag in _CAPTION_TAGS
            or not _CAPTION_WORDS.isdisjoint(words[-1:])
            or (self.captioning and tag not in BLOCKS)
        )
        return path

    def common(self, other: "Path") -> "Path":
        """The longest path that both begin with."""
        one = self
        while one is not other and (one.depth or other.depth):
            one, other = (one.above, other) if one.depth > other.depth else (one, other.above)
        return one

    def __repr__(self) -> str:
        return briefly(self.style)


def briefly(style: str) -> str:
    """
    >>> briefly("div > div.body > p.price.large > b")
    'div.body > p.price > b'
    """
    steps = (".".join(step.split(".")[:2]) for step in style.split(" > ")[-3:])
    return " > ".join(steps) or "bare text"


@lru_cache(maxsize=8192)
def unordered(style: str) -> str:
    """The same for any order of each element's classes."""
    steps = (step.split(".") for step in style.split(" > "))
    return " > ".join(".".join([tag, *sorted(classes)]) for tag, *classes in steps)


def varying_classes(records: Iterable[Iterable[Path]]) -> dict[str, list[str]]:
    """Where records have classes of their own, such as a slug or a score, and the others there."""
    uses: Counter[Path] = Counter()
    size = 0
    for paths in records:
        own, size = set(), size + 1
        for path in paths:
            while path.depth and path not in own:
                own.add(path)
                path = path.above
        uses.update(own)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for path, count in uses.items():
        for name in path.classes:
            counts[path.tags][name] += count
    rare = max(1, size // 6)
    return {
        tags: sorted(name for name, count in own.items() if count > rare)
        for tags, own in sorted(counts.items())
        if sum(count for count in own.values() if count <= rare) >= max(3, 0.6 * size)
    }
