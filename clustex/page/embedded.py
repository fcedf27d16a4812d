"""Pages made from a page: a part of it, or what its file holds outside the visible tree."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from typing import Any, Literal, TypeAlias

from turbohtml import SelectorSyntaxError

from clustex.errors import ClusTexError
from clustex.page.markup import as_html
from clustex.page.tree import Page

Source: TypeAlias = Literal["page", "comments", "json"]
_ASSIGNED = re.compile(r"[\w\]]\s*=\s*(?=\{\s*\"|\[\s*\{\s*\")")  # as in window.STATE = {"...
_DEEPEST = 3  # levels of an item's keys that become columns
_MOST_COLUMNS = 100
_MOST_TABLES = 10
_MOST_ASSIGNMENTS = 20  # tried in one script


def embedded(page: Page, source: Source) -> Page:
    """The page's commented-out markup, or its JSON with a table for each list of objects."""
    if source == "page":
        return page
    if source == "comments":
        comments = (getattr(node, "data", "") for node in page.document.xpath("//comment()"))  # type: ignore[union-attr]
        html = "".join(f"<section>{text}</section>" for text in comments if text.count("</") > 5)
    else:
        html = "".join(_tables(page)).encode(errors="replace").decode()  # JSON may halve an emoji
    return Page(html, page.name, page.base_url or None)


def part_of(page: Page, selector: str) -> Page:
    """The elements that a CSS selector finds, as a page. An empty selector takes all of it."""
    if not selector:
        return page
    try:
        found = dict.fromkeys(page.document.select(selector))
    except SelectorSyntaxError as error:
        raise ClusTexError(f"{selector!r} is not a CSS selector: {error}") from None
    if not found:
        raise ClusTexError(f"nothing on {page.name} matches {selector!r}")
    html = "".join(own.html for own in found if found.keys().isdisjoint(own.ancestors))
    return Page(as_html(html), page.name, page.base_url or None)


def _values(page: Page) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False)
    for script in page.document.select("script:not([src])"):
        text = script.text.strip()
        is_json = "json" in (script.attr("type") or "").lower()
        starts = [0] if is_json else [match.end() for match in _ASSIGNED.finditer(text)]
        end = 0
        for start in starts[:_MOST_ASSIGNMENTS]:
            with suppress(ValueError, RecursionError):
                if start >= end:
                    value, end = decoder.raw_decode(text, start)
                    yield value


def _tables(page: Page) -> Iterator[str]:
    """The lists with one path of keys make one table. Those with most to say come first."""
    lists: dict[str, list[dict[str, list[str]]]] = defaultdict(list)
    for top in _values(page):
        stack = [("", [top] if isinstance(top, dict) and "@type" in top else top)]
        while stack:
            path, value = stack.pop()
            if isinstance(value, dict) and "BreadcrumbList" not in str(value.get("@type")):
                stack += [(f"{path}.{key}"[-200:], own) for key, own in reversed(value.items())]
            elif isinstance(value, list):
                for item in value:
                    if isinstance(item, dict):
                        lists[f"{path}.{item.get('@type', '')}".strip(".")].append(_row(item))
                stack += [(path, item) for item in reversed(value)]
    worths = {path: _worth(rows) for path, rows in lists.items() if len(rows) > 1}
    for path in sorted(worths, key=lambda path: -worths[path])[:_MOST_TABLES]:
        if worths[path]:
            yield _table(path, lists[path])


def _row(item: dict[str, Any]) -> dict[str, list[str]]:
    row: dict[str, list[str]] = defaultdict(list)

    def add(keys: tuple[str, ...], value: Any) -> None:
        if isinstance(value, dict):
            for key, own in value.items() if len(keys) < _DEEPEST else ():
                if not key.startswith(("@", "__")):
                    add((*keys, key), own)
        elif isinstance(value, list):
            for own in value:
                if not isinstance(own, list):
                    add(keys, own)
        elif value not in (None, ""):
            name = " ".join(key for key in keys if key not in ("item", "node")) or "item"
            row[name].append(value if isinstance(value, str) else json.dumps(value))

    add((), item)
    return row


def _worth(rows: list[dict[str, list[str]]]) -> float:
    """How much varied text the usual keys hold. Codes and addresses are not text."""
    texts = defaultdict(list)
    for row in rows:
        for key, own in row.items():
            texts[key].append(own[0])
    varied = [set(own) for own in texts.values() if 2 * len(own) > len(rows) and len(set(own)) > 1]
    spoken = sum(min(len(text), 80) ** 0.5 for own in varied for text in own if " " in text)
    return spoken * min(len(varied) - 1, 4) if varied else 0


def _table(path: str, rows: list[dict[str, list[str]]]) -> str:
    keys = list(dict.fromkeys(key for row in rows for key in row))[:_MOST_COLUMNS]
    head = "".join(f"<th>{escape(re.sub('(?<=[a-z])(?=[A-Z])', ' ', key))}" for key in keys)
    cells = (
        ["".join(f"<li>{escape(text)}" for text in row.get(key, ())) for key in keys]
        for row in rows
    )
    body = "".join(f"<tr><td>{'<td>'.join(own)}" for own in cells)
    return f'<table id="{escape(path) or "list"}"><thead><tr>{head}<tbody>{body}</table>'
