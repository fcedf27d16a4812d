"""What a value looks like, in any language."""

import re
from functools import lru_cache

from clustex.page.patterns import CURRENCY, MONTH

DATE = (
    r"(?:(?<!\d)\d{1,4}[-/.](?:\d\d?|[^\W\d]{3})[-/.]\d{1,4}(?!\d)"
    r"|\b\d\d?(?:\.|st|nd|rd|th)?\ [^\W\d]{3,}\.?,?\ (?:19|20)\d\d\b"
    r"|\b[^\W\d]{3,}\.?\ \d\d?(?:st|nd|rd|th)?,?\ (?:19|20)\d\d\b)"
)
is_sign = re.compile(rf"[A-Z]{{0,2}} ?{CURRENCY}\.?\*?|[%²³°]").fullmatch  # goes with a number
has_digit = re.compile(r"\d").search
has_letter = re.compile(r"[^\W\d_]").search
has_word = re.compile(r"[^\W_]").search
_KINDS = re.compile(
    rf"""(?P<number>[-+−(]?\d+(?:[.,\ ]\d+)?(?:,\d{{3}})*[.)]?$|\d{{1,3}}(?:\.\d{{3}})+,\d+$)
    |(?P<price>.{{0,12}}(?:{CURRENCY}\.?\ ?\d|\d[.,-]{{0,2}}\ ?{CURRENCY}))
    |(?P<percent>[-+−]?[\d.,]+\ ?%$)
    |(?P<phone>\+\d[\d()\ .-]{{7,}}$|\(?\d{{3}}[-.)\ ]+\d{{3}}[-.\ ]\d{{4}}$)
    |(?P<date>.{{0,14}}(?:{DATE}|\d[年月]\d)|(?:\d\d?\.?\ {MONTH}|{MONTH}\ \d{{1,4}})$)
    |(?P<time>\d\d?:\d\d)
    |(?P<code>[A-Z]{{1,5}}[-\ .]?[A-Z]?\d[\w./-]*$|\d+[-/]\w[\w./-]*$)""",
    re.VERBOSE,
)
_ADDRESS = re.compile(r"(?P<website>(?:https?://|www\.)\S+$)|(?P<email>[^\s@]+@[^\s@]+\.\w+$)")
_NUMBERS = re.compile(r"\d+(?:[.,]\d+)*")
_WORDS = re.compile(r"[^\W\d]+(?:[ '’-][^\W\d]+)*")
SHORT = 40
LONG = 90
WORDY = frozenset({"name", "text", "description"})


@lru_cache(maxsize=4096)
def kind(text: str) -> str:
    """
    >>> [kind(t) for t in ["4,2", "€ 8,99", "3 May 2016", "CS 100", "2 rooms", "Oslo", "|"]]
    ['number', 'price', 'date', 'code', 'quantity', 'name', 'mark']
    """
    if match := _ADDRESS.match(text):
        return str(match.lastgroup)
    if len(text) > SHORT:
        return "description" if len(text) > LONG else "text"
    if has_digit(text):
        if match := _KINDS.match(text):
            return str(match.lastgroup)
        if len(text) < SHORT / 2 or text[0].isdigit():
            return "quantity"
    return "name" if has_word(text) else "mark"


def wording(text: str) -> str:
    """The start of a text with its numbers masked, so that its units remain.

    >>> wording("110,19 m²"), wording("Oslo")
    ('9 m²', 'Oslo')
    """
    return _NUMBERS.sub("9", text[:SHORT])


def shape(text: str) -> str:
    """The order of words, numbers and punctuation at the start of a text.

    >>> shape("New York, NY 10001")
    'a, a 9'
    """
    return _WORDS.sub("a", wording(text))[:10]
