"""Keeping a spreadsheet from running a CSV file's text, in a way that can be undone."""

import re

# Text that already starts with the guard gets another, or reading would take its own away.
_FORMULA = re.compile(r"'*\s*[-+=@＝＋－＠]")
_HARMLESS = re.compile(r"'*([-+]+|[-+][$€£¥]?[\d.,]+([eE][-+]?\d+)?( ?[%€])?)")


def guarded(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet might take it for a formula.

    >>> [guarded(text) for text in ["=1+1", "-4.5", "-2+3", "'=x", "'tis"]]
    ["'=1+1", '-4.5', "'-2+3", "''=x", "'tis"]
    """
    return f"'{text}" if _needs_guard(text) else text


def unguarded(text: str) -> str:
    """The text that `guarded` was given."""
    return text[1:] if text.startswith("'") and _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _HARMLESS.fullmatch(text)
