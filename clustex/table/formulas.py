"""Keeping a spreadsheet from running a CSV file's text, in a way that can be undone."""

import re
from collections.abc import Sequence

# Text that already starts with the guard gets another, or reading would take its own away.
_SIGN = "[-+=@＝＋－＠]"
_FORMULA = re.compile(rf"'*\s*{_SIGN}")
_IN_ANY_LINE = re.compile(rf"\n'*[^\S\n]*{_SIGN}")
_HARMLESS = re.compile(r"'*([-+]+|[-+][$€£¥]?[\d.,]+([eE][-+]?\d+)?( ?[%€])?)")


def guarded(texts: Sequence[str | None]) -> Sequence[str | None]:
    """The texts, with an apostrophe before each that a spreadsheet might take for a formula.

    >>> guarded(["=1+1", "-4.5", "-2+3", "'=x", "'tis", None])
    ["'=1+1", '-4.5', "'-2+3", "''=x", "'tis", None]
    """
    lines = "\n" + "\n".join(filter(None, texts))
    if "\r" in lines:  # csv would leave it unquoted, to start a row
        return guarded([text and text.replace("\r", "\n") for text in texts])
    if not _IN_ANY_LINE.search(lines):
        return texts
    return [f"'{text}" if text and _needs_guard(text) else text for text in texts]


def unguarded(text: str) -> str:
    """A text as `guarded` was given it."""
    return text[1:] if text.startswith("'") and _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _HARMLESS.fullmatch(text)
