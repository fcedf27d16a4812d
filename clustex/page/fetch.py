"""Downloading a page."""

import codecs
import time
from collections.abc import Callable
from contextlib import closing
from functools import cache
from ssl import SSLContext
from typing import NamedTuple

import httpx
import webencodings

from clustex.errors import ClusTexError

AGENT = "clustex"
SILENCE_SECONDS = 20.0
TOTAL_SECONDS = 120.0
_REDIRECTS = 10


class StatusError(ClusTexError):
    """The server answered, but not with the page."""

    status = 0


class Download(NamedTuple):
    content: bytes
    url: str  # after any redirects
    encoding: str | None  # from the header


def download(
    url: str, name: str, max_bytes: int, permit: Callable[[str], None] = lambda url: None
) -> Download:
    """Get `url`. `permit` sees each address first, redirects included, and raises to refuse it."""
    deadline = time.monotonic() + TOTAL_SECONDS
    try:
        with httpx.Client(
            headers={"User-Agent": AGENT}, timeout=SILENCE_SECONDS, verify=_certificates()
        ) as client:
            request = client.build_request("GET", url)
            # Left to httpx, the body of a redirect would be read whole, whatever its size.
            for _ in range(_REDIRECTS + 1):
                permit(str(request.url))
                with closing(client.send(request, stream=True)) as response:
                    if response.next_request is None:
                        content = _body(response, name, max_bytes, deadline)
                        return Download(content, str(response.url), _encoding(response, content))
                    request = response.next_request
    except httpx.TimeoutException:
        raise ClusTexError(f"cannot fetch {name}: timed out") from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise ClusTexError(f"cannot fetch {name}: {error or type(error).__name__}") from None
    raise ClusTexError(f"cannot fetch {name}: more than {_REDIRECTS} redirects")


@cache
def _certificates() -> SSLContext:
    return httpx.create_ssl_context()


def _body(response: httpx.Response, name: str, max_bytes: int, deadline: float) -> bytes:
    if not response.is_success:
        error = StatusError(
            f"cannot fetch {name}: HTTP {response.status_code} {response.reason_phrase}".strip()
        )
        error.status = response.status_code
        raise error
    too_large = ClusTexError(f"{name} is larger than the limit of {max_bytes / 1e6:g} MB a page")
    if int(response.headers.get("Content-Length", 0)) > max_bytes:
        raise too_large
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > max_bytes:
            raise too_large
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("too slow")
    return bytes(content)


def _encoding(response: httpx.Response, content: bytes) -> str | None:
    """The header's charset as a browser reads it: a byte-order mark wins, and Latin-1 is 1252."""
    label = response.charset_encoding
    if not label or content.startswith((codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE)):
        return None
    encoding = webencodings.lookup(label)
    return encoding.codec_info.name if encoding else None
