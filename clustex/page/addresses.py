"""Web addresses, and what a page is called in messages and tables."""

import os
import re
from typing import Any

_CREDENTIALS = re.compile(r"^(\s*(?:[a-zA-Z][\w+.-]*:)?//)[^/?#]*@")


def is_url(source: object) -> bool:
    return isinstance(source, str) and source[:8].lower().startswith(("http://", "https://"))


def without_login(address: str) -> str:
    """The address with no user name or password.

    >>> without_login("https://jo:p@ss@example.org/a@b")
    'https://example.org/a@b'
    """
    return _CREDENTIALS.sub(r"\1", address)


def name_of(source: Any) -> str:
    """A page's name in messages and `source_url`: its file or address, with no password."""
    if isinstance(source, str | os.PathLike):
        name = os.fsdecode(source).encode(errors="backslashreplace").decode()
        return without_login(name) if is_url(name) else name
    if hasattr(source, "decode_contents"):
        return f"<{source.name}>"
    return str(getattr(source, "name", f"<{type(source).__name__}>"))
