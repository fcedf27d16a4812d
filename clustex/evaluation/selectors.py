"""Labels that select a page's records by XPath, and so hold none of its text."""

import re
from typing import Any

import lxml.html
from lxml import etree

_UNSEEN = ["script", "style", "template", "noscript"]
_BREAKS = "//br | //p | //div | //li | //td | //th"


def labelled_tree(markup: str) -> Any:
    """The tree that the selectors were written for: lxml's, with a space after each block."""
    tree = lxml.html.document_fromstring(markup.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    etree.strip_elements(tree, etree.Comment, *_UNSEEN, with_tail=False)
    for block in tree.xpath(_BREAKS):
        block.tail = f" {block.tail or ''}"
    return tree


def select_records(markup: str, labels: dict[str, Any]) -> list[dict[str, str]]:
    """Each record's text by field, with "" for a missing value.

    `records` selects elements. In each, `fields` select the values, or else each line that the
    regular expression `lines` matches is a record.

    >>> select_records("<p><b>Oak</b> 4<p><b>E</b>", {"records": "//p", "fields": {"n": "text()"}})
    [{'n': '4'}, {'n': ''}]
    >>> select_records("<pre>Trees\\nOak 4</pre>", {"records": "//pre", "lines": " (?P<n>.)"})
    [{'n': '4'}]
    """
    records = []
    for element in labelled_tree(markup).xpath(labels["records"]):
        if "lines" in labels:
            matches = map(re.compile(labels["lines"]).search, _text(element).splitlines())
            records += [match.groupdict("") for match in matches if match]
        else:
            records.append({f: _text(element.xpath(path)) for f, path in labels["fields"].items()})
    return [{field: " ".join(text.split()) for field, text in r.items()} for r in records]


def _text(selected: Any) -> str:
    parts = selected if isinstance(selected, list) else [selected]
    return " ".join(part if isinstance(part, str) else part.text_content() for part in parts)
