"""One HTTP request, bounded in time and size."""

import time
from contextlib import closing
from functools import cache
from queue import Empty, SimpleQueue
from ssl import SSLContext
from threading import Thread
from typing import Any

import httpx

from clustex.errors import ClusTexError

SILENCE_SECONDS = 20.0


def default_client() -> httpx.Client:
    return httpx.Client(timeout=SILENCE_SECONDS, verify=_certificates())


@cache
def _certificates() -> SSLContext:
    return httpx.create_ssl_context()


def exchange(
    client: httpx.Client, request: httpx.Request, auth: Any, max_bytes: int, seconds: float
) -> tuple[httpx.Response, bytes]:
    """The response, and its body if it is a success. Redirects are left to the caller.

    httpx times each read but not their sum, so a server could trickle headers for ever. The
    request therefore runs in a thread, which is left behind once the time is up.
    """
    deadline = time.monotonic() + seconds
    results: SimpleQueue[tuple[httpx.Response, bytes] | Exception] = SimpleQueue()

    def work() -> None:
        try:
            # Left to httpx, the body of a redirect would be read whole, whatever its size.
            sent = client.send(request, stream=True, auth=auth, follow_redirects=False)
            with closing(sent) as response:
                body = _body(response, max_bytes, deadline) if response.is_success else b""
            results.put((response, body))
        except Exception as error:
            results.put(error)

    Thread(target=work, daemon=True).start()
    try:
        result = results.get(timeout=max(seconds, 0))
    except Empty:
        raise httpx.ReadTimeout("too slow") from None
    if isinstance(result, Exception):
        raise result
    return result


def _body(response: httpx.Response, max_bytes: int, deadline: float) -> bytes:
    too_large = ClusTexError(f"it is larger than the limit of {max_bytes / 1e6:g} MB")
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
