"""Comparison tables, which have a record in each column."""

import re
from collections.abc import Sequence
from statistics import fmean

from turbohtml import Element

from clustex.page.nodes import Node, Tree

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_MOST_ROWS = 200


def turn_comparisons(page: Tree) -> bool:
    """Make their columns rows, in the page's document. Returns whether it had any."""
    tables = (node for nodes in page.by_path.values() if nodes[0].tag == "table" for node in nodes)
    turned = False
    for table in tables:
        if sum(len(section.children) for section in table.children) > _MOST_ROWS:
            continue
        rows = [
            row.children
            for section in table.children
            for row in section.children
            if row.tag == "tr"
        ]
        rows = [row for row in rows if len(row) > 1]  # the others head groups of features
        if _is_comparison(rows, page):
            for section in table.children:
                if section.tag != "caption":
                    section.element.extract()
            table.element.append(body := Element("tbody"))
            for number, column in enumerate(zip(*rows, strict=True)):
                body.append(row := Element("tr"))
                for cell in column:
                    row.append(new := Element("td" if number else "th"))
                    new.extend(list(cell.element.children))
            turned = True
    return turned


def _is_comparison(rows: list[list[Node]], page: Tree) -> bool:
    """Whether each row has one unit throughout under its caption, and the columns mix units."""
    if len(rows) < 4 or len(rows[0]) < 3 or any(len(row) != len(rows[0]) for row in rows):
        return False
    if any(row[-1].rank != len(row) - 1 or row[0].end - row[0].start > 3 for row in rows):
        return False
    texts = [[page.text(cell.start, cell.end) for cell in row] for row in rows[1:]]
    captions = [row.pop(0) for row in texts]
    if len(set(captions)) < len(captions) or not all(own[:1].isalpha() for own in captions):
        return False
    units = [[_unit(text) for text in row] for row in texts]
    steady = {row[0] for row in units if _agreement(row) == 1}
    across, down = (fmean(map(_agreement, own)) for own in (units, zip(*units, strict=True)))
    return len(steady - {""}) > 2 and across > 0.75 and across - down > 0.3


def _unit(text: str) -> str:
    """
    >>> _unit("30 cm"), _unit("2 years"), _unit("Mains")
    ('9 cm', '9 ye', 'words')
    """
    masked, numbers = _NUMBER.subn("9", text[:40])
    return masked[:4] if numbers else text and "words"


def _agreement(units: Sequence[str]) -> float:
    filled = [unit for unit in units if unit]
    return max(map(filled.count, filled)) / len(filled) if filled else 0
