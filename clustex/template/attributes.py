"""Values that are not text: dates, ratings, icons and form controls, read from attributes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from turbohtml import Element

from clustex.page.tree import TEXT, Page
from clustex.table.listing import Value as Cell
from clustex.template.classes import class_words
from clustex.template.kinds import DATE, has_digit
from clustex.template.records import Record

_CARRIERS = (
    "[datetime], data, meter, progress, input, select, textarea, [alt], [aria-label], [title], "
    "[class*=star i], [class*=rating i], td :is(i, img, span, svg):empty"
)
# Listed, so that a password or a hidden input is never read.
_SHOWN_INPUTS = frozenset(
    "date datetime-local email month number range search tel text time url week".split()
)
_TICKS = dict.fromkeys("check checkmark ok tick true yes".split(), "Yes")
_TICKS |= dict.fromkeys("cross false no times x xmark".split(), "No")
_NUMBERS = {word: str(n) for n, word in enumerate("zero one two three four five".split())}
_STARS = re.compile(
    r"(?:stars?|rating|rated?)\D{0,8}?(\d\d?)(?:[-_.](\d))?\b|\b(\d)(?:[-_.](\d))?[-_]?stars?",
    re.IGNORECASE,
)
_WIDTH = re.compile(r"width: ?([\d.]+%)")
_ELLIPSES = ("...", "…")
_is_dated = re.compile(DATE).search


def attribute_values(records: list[Record], page: Page) -> dict[str, list[Cell]]:
    """The records' values, by a place such as `td[3] > input[value]` or `time[datetime] 2`."""
    found: dict[str, list[Cell]] = defaultdict(list)
    for number, record in enumerate(records):
        uses: Counter[str] = Counter()
        for prefix, holder in _holders(record):
            for element in [holder] * holder.matches(_CARRIERS) + holder.select(_CARRIERS):
                for source, text in _values(element):
                    place = f"{prefix}{source}"
                    uses[place] += 1
                    place += f" {uses[place]}" * (uses[place] > 1)
                    found[place].append(
                        (number, " ".join(text.split()), record.start, record.start)
                    )
    return found


def _holders(record: Record) -> Iterator[tuple[str, Element]]:
    first, *rest = record.nodes
    if first.tag != "tr":
        rest.insert(0, first)
    elif first.element.select_one(_CARRIERS):
        for cell in first.children:
            yield f"td[{record.columns.get(cell.rank, cell.rank + 1)}] > ", cell.element
    yield from (("", node.element) for node in rest if node.tag != TEXT)


def _values(element: Element) -> Iterator[tuple[str, str]]:
    tag, attribute = element.tag, element.attr
    if tag in ("input", "select", "textarea", "data", "meter", "progress"):
        if shown := _control(element).strip():
            yield f"{tag}[value]", shown
        return
    text = element.text.strip()
    label = (attribute("aria-label") or attribute("alt") or attribute("title") or "").strip()
    classes = attribute("class") or ""
    if moment := (attribute("datetime") or "").strip():
        yield "[datetime]", moment
    elif label and (has_digit(label) or not (text or element.closest("a, button"))):
        yield "[date]" if len(label) < 40 and _is_dated(label) else f"{tag}[label]", label
    elif not (text or label) and (
        tick := _tick(f"{classes} {(attribute('src') or '').rpartition('/')[2]}")
    ):
        yield "[tick]", tick
    if ("star" in classes.lower() or "rating" in classes.lower()) and (
        rating := _rating(element, classes)
    ):
        yield "[rating]", rating


def _control(element: Element) -> str:
    """What a form control or a meter shows."""
    if element.tag == "select":
        chosen = element.select("option[selected]") or element.select("option")[:1]
        return "; ".join(option.text.strip() for option in chosen)
    if element.tag == "textarea":
        return element.text
    sort = (element.attr("type") or "text").strip().lower()
    if sort in ("checkbox", "radio"):
        return "No" if element.attr("checked") is None else "Yes"
    secret = "password" in (element.attr("autocomplete") or "").lower()
    return element.attr("value") or "" if sort in _SHOWN_INPUTS and not secret else ""


def _tick(names: str) -> str:
    return next((_TICKS[word] for word in class_words(names) if word in _TICKS), "")


def _rating(element: Element, classes: str) -> str:
    """From a class such as `stars-4-5` or `star-rating Three`, or from a bar's width."""
    if match := _STARS.search(classes):
        return ".".join(filter(None, match.groups()))
    if word := next((word for word in class_words(classes) if word in _NUMBERS), ""):
        return _NUMBERS[word]
    bar = element if element.attr("style") else element.select_one("[style*=width]")
    match = _WIDTH.search(bar.attr("style") or "") if bar else None
    return match[1] if match else ""


def completed(cell: Cell, page: Page) -> Cell:
    """A text that was cut short, as a `title` or the like beside it has it in full."""
    number, text, start, end = cell
    if not text.endswith(_ELLIPSES) or len(opening := text.rstrip(". …")) < 4:
        return cell
    for node, _ in zip(page.tokens[start].ancestors(), range(4), strict=False):
        for element in (node.element, *node.element.select("[title], [alt]")[:8]):
            for name in ("title", "aria-label", "alt"):
                whole = " ".join((element.attr(name) or "").split())
                if whole.startswith(opening) and len(whole) > len(opening) and whole != text:
                    return number, whole, start, end
        if node.end - node.start > 40:
            break
    return cell
