"""What a page hides. A hidden record like the others is data; a hidden duplicate is not."""

import re
from collections import Counter
from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice

from turbohtml import Document, Element, SelectorSyntaxError
from turbohtml.cssom import StyleDeclaration, StyleSheet, computed_style

# A hidden body is a page waiting for its script, not a page without text.
_MARKED = 'body :is([hidden], [style*="none" i], [style*="hidden" i])'
_WORDS = re.compile(r"(?=\w)0*(\w*)").findall  # without leading zeros
_REACH = 4  # levels between a hidden copy and the element that holds the original too
_RECORD_DEPTH = 3  # levels between a hidden box and the records in it
_MOST_RULES = 300
Shape = tuple[str, ...]


def remove_hidden(document: Document) -> None:
    """Remove what `hidden` or a `style` attribute hides, and the copies that style sheets hide."""
    marked = [element for element in document.select(_MARKED) if _is_hidden(element)]
    marked = [element for element in marked if not _awaits_a_script(element)]
    records = _Records(marked)
    for element in marked:
        if records.are_in(element, _RECORD_DEPTH):
            if element.tag == "div" and not records.are_in(element, 1):
                element.unwrap()  # a box that only hides them
        elif element.tag in ("td", "th") and _style(element).get("visibility"):
            element.clear()  # it still takes up its column
        else:
            element.extract()
    with suppress(RecursionError, ValueError):  # from rules that are too costly to match
        records = _Records(by_rules := _hidden_by_rules(document))
        _remove_copies([element for element in by_rules if not records.are_in(element, 1)])


def _style(element: Element) -> StyleDeclaration:
    return StyleDeclaration.parse((element.attr("style") or "").lower())


def _hides(style: StyleDeclaration) -> bool:
    return style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse")


def _is_hidden(element: Element) -> bool:
    return element.attr("hidden") is not None or _hides(_style(element))


def _awaits_a_script(element: Element) -> bool:
    """The page's main part, or a table that keeps its room, is hidden only until a script runs."""
    keeps_room = _style(element).get("visibility") == "hidden"
    return bool(element.select_one("h1, main, tr + tr + tr" if keeps_room else "main"))


def _children(element: Element) -> list[Element]:
    return [child for child in element if type(child) is Element]


def _shape(element: Element) -> Shape:
    """An element's tag and those in it, if it has enough parts to be a record."""
    parts = _children(element)
    while len(parts) == 1:
        parts = _children(parts[0])
    return tuple(f"{e.tag}.{(e.attr('class') or '').partition(' ')[0]}" for e in parts[:3])


class _Records:
    """Tells whether hidden elements are like shown ones, and say something else."""

    def __init__(self, hidden: list[Element]) -> None:
        self._hidden = set(hidden)
        self._near = cache(self._shown_in)

    def _shown_in(self, box: Element, tag: str) -> dict[Shape, set[str]]:
        found: dict[Shape, set[str]] = {}
        level = [box]
        for _ in range(_RECORD_DEPTH):
            level = [
                child for own in level for child in _children(own) if child not in self._hidden
            ]
            for element in level:
                if element.tag == tag and (shape := _shape(element)):
                    found.setdefault(shape, set()).add("".join(element.text.split()))
        return found

    def are_in(self, element: Element, depth: int, box: Element | None = None) -> bool:
        box = box or element.parent  # type: ignore[assignment]
        if not isinstance(box, Element) or len(list(islice(element.stripped_strings, 2))) < 2:
            return False
        text = "".join(element.text.split())
        others = self._near(box, element.tag).get(_shape(element), ())
        if len(others) > 1 and "{{" not in text:
            return text not in others
        return depth > 1 and any(self.are_in(own, depth - 1, box) for own in _children(element)[:2])


@lru_cache(16)  # a site's pages repeat its sheets
def _hiding_selectors(sheet: str) -> list[str]:
    return [rule.selector_text for rule in StyleSheet(sheet).rules if _hides(rule.style)]


def _hidden_by_rules(document: Document) -> list[Element]:
    sheets = (style.text for style in document.iter_elements("style"))
    selectors = dict.fromkeys(
        selector for sheet in sheets if "none" in sheet for selector in _hiding_selectors(sheet)
    )
    found: dict[Element, None] = {}
    for selector in islice(selectors, _MOST_RULES):
        with suppress(SelectorSyntaxError):  # as browsers do
            found |= dict.fromkeys(document.select(selector))
    return list(found)


def _remove_copies(hidden: list[Element]) -> None:
    """Remove the elements whose words all stand again close by."""
    words = cache(lambda element: Counter(_WORDS(" ".join(element.strings))))
    for element in hidden:
        around = list(islice(element.ancestors, _REACH))
        if not (own := words(element).copy()) or not around or element.tag in ("body", "td", "th"):
            continue
        # Within a record, a copy's original is nearer than the next record's values are.
        holder = next((box for box in around if words(box).total() > 3 * own.total()), around[-1])
        everything = words(holder)
        copied = sum(count for word, count in own.items() if everything[word] >= 2 * count)
        if copied >= 0.9 * own.total() and _hides(computed_style(element)):  # type: ignore[arg-type]
            for box in around:
                words(box).subtract(own)
            element.extract()
