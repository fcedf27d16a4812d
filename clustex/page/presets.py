"""The named feature sets.

The thesis gives examples, not full lists. These follow its prose, and the domain sets were
written with the reconstructions at hand.
"""

import re
from collections.abc import Callable
from typing import Any

from clustex.page.patterns import MAIN_CODES, MAIN_SIGNS, MONTH
from clustex.page.tree import HEADINGS, Node


class Token(str):
    """What a feature is given: a token's text, which also knows its place in the markup."""

    node: Node
    inside: frozenset[str]  # the enclosing tags
    after: frozenset[str]  # the tags opened since the previous token


Test = Callable[[Token], Any]


def _inside(*tags: str) -> Test:
    return lambda token: not token.inside.isdisjoint(tags)


def _after(*tags: str) -> Test:
    return lambda token: not token.after.isdisjoint(tags)


def _whole(pattern: str) -> Test:
    return re.compile(pattern).fullmatch


def _start(pattern: str) -> Test:
    return re.compile(pattern).match


def _has(pattern: str) -> Test:
    return re.compile(pattern).search


_has_digit = re.compile(r"\d").search


def _is_title(text: str) -> bool:
    """Over eight characters, a capital that is not an initial, mixed case and no digits.

    >>> [_is_title(t) for t in ["Compilers", "- Compilers", "G. Whalen", "UNIX", "Lab 1 and 2"]]
    [True, True, False, False, False]
    """
    text = text.lstrip(" -–—:")
    capital = len(text) > 8 and text[0].isupper() and text[1] != "."
    return capital and not text.isupper() and not _has_digit(text)


_MONTH = f"(?i:{MONTH})"
_WORD = r"[A-ZÀ-Þ][a-zß-ÿ]+(?:[-']?[A-Z][a-zß-ÿ]+)?"
_is_date = _start(
    r"(?:\w{3,9}[.,]{0,2} )?"
    r"(?:\d{1,4}([-/.])\d{1,2}\1\d{2,4}\b|\d{1,2}/\d{1,2}$"
    rf"|\w{{1,2}}(?:st|nd|rd|th|\.)?[- ]{_MONTH}(?:,?[- ]\d|$)|{_MONTH} \d{{1,2}}(?!\d))"
)
_is_time = _start(r"(?i)\d{1,2}(?::\d\d| ?[ap]\.?m\b)")
_is_price = _has(
    rf"(?:[{MAIN_SIGNS}]|\b(?:{MAIN_CODES})) ?\d|\d ?(?:[{MAIN_SIGNS}]|(?:{MAIN_CODES})\b)"
)
_is_number = _whole(r"[-+(]?\d[\d.,]*[%)]?")
_is_telephone = _whole(r"(?:[-+(). /]{0,3}\d){7,15}")

HTML: dict[str, Test] = {
    "in_title": _inside("title"),
    "in_heading": _inside(*HEADINGS, "th", "caption"),
    "in_link": _inside("a"),
    "in_bold": _inside("b", "strong"),
    "in_italic": _inside("i", "em"),
    "in_font": _inside("font"),
    "in_table": _inside("table"),
    "in_list": _inside("li", "dt", "dd"),
    "after_br": _after("br"),
    "after_p": _after("p"),
    "after_td": _after("td"),
    "after_tr": _after("tr"),
    "after_li": _after("li", "dt"),
}

ORTHOGRAPHIC: dict[str, Test] = {
    "starts_capital": lambda text: text[0].isupper(),
    "starts_digit": lambda text: text[0].isdigit(),
    "starts_symbol": lambda text: not text[0].isalnum(),
    "all_capitals": str.isupper,
    "all_digits": str.isdigit,
    "has_lowercase": lambda text: text != text.upper(),
    "has_digit": _has_digit,
    "has_punctuation": _has(r"[^\w\s]"),
    "one_word": lambda text: " " not in text,
    "over_8_characters": lambda text: len(text) > 8,
    "over_60_characters": lambda text: len(text) > 60,
}

FORMATS: dict[str, Test] = {
    "is_number": _is_number,
    "is_price": _is_price,
    "is_date": _is_date,
    "is_time": _is_time,
    "is_code": _whole(r"[A-Z]+[-. ]?[A-Z]?\d[-.\dA-Z]*"),
    "is_web_address": _start(r"https?://|www\.|[^\s@]+@\w"),
    "is_word": str.isalpha,
    "is_phrase": lambda text: " " in text and not _has_digit(text),
    "is_symbol": _whole(r"\W+"),
}

COURSES: dict[str, Test] = {
    "is_course_code": _start(r"[A-Z]+[- ]?[A-Z]?\d{2,}"),
    "is_course_title": _is_title,
    "is_instructor": _whole(rf"(?:(?:[A-Z]|Dr|Prof)\. ?){{0,3}}{_WORD}(?:, ?[A-Z]\.?)?"),
    "is_credits": _whole(r"\d{1,2}(?:\.\d\d?)?(?: ?- ?\d{1,2}(?:\.\d\d?)?)?"),
    "is_location": _start(r"\d{2,4}[A-Z]? [A-Z][A-Za-z]{2}|(?:Room|Rm\.?) \w"),
    "is_days": _whole(r"(?:(?:Mon?|Tue?|Wed?|Thu?|Fri?|Sat?|Sun?|[MTWRF])[ ,/]{0,2}){1,7}"),
    "is_time": _is_time,
    "is_reference": _whole(r"\(?\d{4,}\)?"),
}

PHONES: dict[str, Test] = {
    "is_manufacturer": _whole(r"[A-Z][A-Za-z]+(?:[- ][A-Z][A-Za-z]+)?"),
    "is_phone_model": lambda text: text[0].isalpha() and " " in text and _has_digit(text),
    "is_price": _is_price,
}

MARATHONS: dict[str, Test] = {
    "is_marathon_name": _has(r"(?i)marathon"),
    # A town, a region or both. As in the thesis, most race names look like one too.
    "is_venue": _whole(r"[A-ZÀ-Þ][a-zß-ÿ]\D*"),
    "is_state": _whole(r"[A-Z]{2}"),
    "is_telephone": lambda text: _is_telephone(text) and not _is_date(text),
    "is_date": _is_date,
}

# The only attributes that the thesis names, each as the built-in feature that is nearest to it.
TABLE_4_1: dict[str, Test] = {
    name: (HTML | COURSES)[name]
    for name in """in_title after_br in_link in_table after_td
        is_course_code is_course_title is_instructor is_credits is_location""".split()
}

# As in the thesis's section 6.1, a known domain adds its attributes to an unknown one's.
FEATURE_SETS: dict[str, dict[str, Test]] = {
    "html": HTML,
    "orthographic": ORTHOGRAPHIC,
    "formats": FORMATS,
    "generic": HTML | ORTHOGRAPHIC,
    "courses": HTML | ORTHOGRAPHIC | COURSES,
    "phones": HTML | ORTHOGRAPHIC | PHONES,
    "marathons": HTML | ORTHOGRAPHIC | MARATHONS,
    "table_4_1": TABLE_4_1,
}
