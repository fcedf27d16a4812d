"""Trying a typed regular expression where it can be stopped."""

import json
import subprocess
import sys
from collections.abc import Sequence

SECONDS = 3
_SEARCH = """
import json, re, sys
regex, texts = json.load(sys.stdin)
for text in texts:
    re.search(regex, text)
"""


def is_slow(regex: str, texts: Sequence[str]) -> bool:
    """Whether searching the texts takes over SECONDS.

    A search cannot be stopped from another thread, and widgets' messages are not handled on the
    main one, so it is tried in a process of its own.
    """
    command = [sys.executable, "-I", "-S", "-c", _SEARCH]
    try:
        given = json.dumps([regex, texts]).encode()
        subprocess.run(command, input=given, capture_output=True, timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return True
    return False
