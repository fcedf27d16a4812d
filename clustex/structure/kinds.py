"""What a value looks like, in any language."""

import re

CURRENCY = r"(?:[$€£¥₹₽₩₪₺₫฿₴₱¢円元]|(?<![A-Za-z])(?:USD|EUR|GBP|CHF|Rp|kr|zł|Kč|руб)(?![A-Za-z]))"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
has_digit = re.compile(r"\d").search
has_word = re.compile(r"[^\W_]").search
_KINDS = re.compile(
    rf"""(?P<number>[-+−]?\d+(?:[.,\ ]\d+)?(?:,\d{{3}})*[.)]?$|\d{{1,3}}(?:\.\d{{3}})+,\d+$)
    |(?P<price>.{{0,12}}(?:{CURRENCY}\.?\ ?\d|\d[.,-]{{0,2}}\ ?{CURRENCY}))
    |(?P<percent>[-+−]?[\d.,]+\ ?%$)
    |(?P<date>.{{0,14}}(?:(?<!\d)\d{{1,4}}([-/.])(?:\d\d?|[^\W\d]{{3}})\5\d{{1,4}}(?!\d)
        |\d[年月]\d|\b\d\d?\.?\ [^\W\d]{{3,}}\.?,?\ (?:19|20)\d\d\b
        |[^\W\d]{{3}}\.?\ \d\d?(?:st|nd|rd|th)?,\ (?:19|20)\d\d\b))
    |(?P<day>(?:\d\d?\.?\ {_MONTH}|{_MONTH}\ \d\d?)$)
    |(?P<time>\d\d?:\d\d)
    |(?P<phone>\+?\(?\d[\d()\ .-]{{7,}}$)
    |(?P<code>[A-Z]{{1,5}}[-\ .]?[A-Z]?\d[\w./-]*$)""",
    re.VERBOSE,
)
_ADDRESS = re.compile(r"(?P<website>(?:https?://|www\.)\S+$)|(?P<email>[^\s@]+@[^\s@]+\.\w+$)")
_NUMBERS = re.compile(r"\d+(?:[.,]\d+)*")
PUNCTUATION = frozenset(".,;:|·•-–—/()[]，。：；、（）【】»›")
SHORT = 40
LONG = 90
WORDY = frozenset({"name", "text", "description"})


def kind(text: str) -> str:
    """
    >>> [kind(t) for t in ["4,2", "€ 8,99", "3 May 2016", "CS 100", "2 rooms", "Oslo", "|"]]
    ['number', 'price', 'date', 'code', 'quantity', 'name', 'mark']
    """
    if len(text) > LONG:
        return "description"
    if match := _ADDRESS.match(text):
        return str(match.lastgroup)
    if len(text) > SHORT:
        return "text"
    if has_digit(text):
        if match := _KINDS.match(text):
            return str(match.lastgroup)
        if len(text) < SHORT / 2 or text[0].isdigit():
            return "quantity"
    return "name" if has_word(text) else "mark"


def shape(text: str) -> str:
    """A short text with its numbers masked, so that its units remain.

    >>> shape("110,19 m²"), shape("Oslo")
    ('9 m²', 'Oslo')
    """
    return _NUMBERS.sub("9", text) if len(text) <= SHORT else ""
