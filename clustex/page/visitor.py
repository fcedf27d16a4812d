"""Downloading pages as one polite visitor. httpx is imported only once a URL turns up."""

import re
import weakref
from dataclasses import dataclass, field
from time import monotonic, sleep
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from clustex.errors import ClusTexError
from clustex.page.addresses import name_of, without_login

if TYPE_CHECKING:
    import httpx
    from protego import Protego

AGENT = "clustex"
PAUSE_SECONDS = 1.0
TOTAL_SECONDS = 120.0
_LONGEST_PAUSE = 60
_REDIRECTS = 10
_RETRIES = 3
_ROBOTS_BYTES = 2_000_000
_OUR_GROUP = re.compile(rf"(?im)(?:^|\r)[ \t]*user-?agent[ \t]*:[ \t]*({AGENT}(?![\w-])[^\s#]*)")


class Declined(ClusTexError):
    """A request that manners forbid."""


class StatusError(ClusTexError):
    """The server answered, but not with the page."""

    status = 0


@dataclass
class Link:
    """A page still to be downloaded."""

    name: str  # its address, with no password
    visitor: "Visitor"
    obey_robots: bool = True
    origin: str | None = None  # the page that links to it, whose host it may not leave


@dataclass
class Download:
    """A page still to be parsed."""

    name: str
    url: str  # after any redirects
    content: bytes
    charset: str | None  # from the header


@dataclass
class _Host:
    """What a visitor remembers of a host and port."""

    named_with: str = ""  # the scheme, if the user named the host; only such get credentials
    login: tuple[str, str] | None = None
    last_page: float = float("-inf")
    retry_at: float = float("-inf")
    robots: "dict[str, Protego | ClusTexError]" = field(default_factory=dict)  # by scheme
    agent: str = "*"  # the group of robots.txt that applies


class Visitor:
    """Keeps cookies and logins from page to page, obeys robots.txt, and pauses between pages."""

    def __init__(self, client: "httpx.Client | None" = None) -> None:
        if client is not None:
            import httpx

            if not isinstance(client, httpx.Client):
                raise ClusTexError(f"client must be an httpx.Client, not {type(client).__name__}")
        self._client = client
        self._hosts: dict[bytes, _Host] = {}

    def __reduce__(self) -> tuple[type["Visitor"], tuple[()]]:
        return Visitor, ()  # a stored result holds no connection, cookie or password

    @property
    def has_started(self) -> bool:
        return bool(self._hosts)

    def start_at(self, address: str, obey_robots: bool) -> Link:
        """A link to an address that the user named. A login in it serves the whole host."""
        import httpx

        try:
            url, parts = httpx.URL(without_login(address)), urlsplit(address)
        except (httpx.InvalidURL, ValueError):
            pass  # reported when it is fetched
        else:
            host = self._host(url)
            host.named_with = url.scheme
            if parts.username or parts.password:
                host.login = unquote(parts.username or ""), unquote(parts.password or "")
        return Link(name_of(address), self, obey_robots)

    def get(self, link: Link, max_bytes: int) -> Download:
        import httpx

        try:
            response, content = self._get(link, max_bytes)
        except httpx.TimeoutException:
            raise ClusTexError(f"cannot fetch {link.name}: timed out") from None
        except ClusTexError as error:
            error.args = (f"cannot fetch {link.name}: {error}",)
            raise
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            reason = str(error) or type(error).__name__
            raise ClusTexError(f"cannot fetch {link.name}: {reason}") from None
        return Download(link.name, name_of(str(response.url)), content, response.charset_encoding)

    def _get(self, link: Link, max_bytes: int) -> tuple["httpx.Response", bytes]:
        from clustex.page.fetch import exchange

        client = self._opened()
        request = client.build_request("GET", link.name)
        if request.headers.get("User-Agent", "").startswith("python-httpx/"):
            request.headers["User-Agent"] = AGENT
        redirects, retries, seconds = 0, 0, TOTAL_SECONDS
        while redirects <= _REDIRECTS:
            host = self._host(request.url)
            self._wait_turn(link, request.url)
            started = monotonic()
            try:
                response, body = exchange(client, request, self._auth(request), max_bytes, seconds)
            finally:
                seconds -= monotonic() - started
                if request.url.path != "/robots.txt":
                    host.last_page = monotonic()
            if response.is_success:
                return response, body
            if response.next_request is not None:
                request, redirects = response.next_request, redirects + 1
                continue
            if (wait := _retry_after(response)) is not None:
                host.retry_at = monotonic() + wait
            if wait is None or retries == _RETRIES:
                error = StatusError(f"HTTP {response.status_code} {response.reason_phrase}".strip())
                error.status = response.status_code
                raise error
            retries += 1
            client.cookies.set_cookie_header(request)
        raise ClusTexError(f"more than {_REDIRECTS} redirects")

    def _opened(self) -> "httpx.Client":
        if self._client is None:
            from clustex.page.fetch import default_client

            self._client = default_client()
            weakref.finalize(self, self._client.close)
        elif self._client.is_closed:
            raise ClusTexError("the client has been closed")
        return self._client

    def _host(self, url: "httpx.URL") -> _Host:
        return self._hosts.setdefault(url.netloc, _Host())

    def _auth(self, request: "httpx.Request") -> Any:
        """Credentials go only to a host that the user named, and never from https to http."""
        import httpx

        host = self._host(request.url)
        if host.named_with and request.url.scheme in (host.named_with, "https"):
            return host.login or httpx.USE_CLIENT_DEFAULT
        request.headers.pop("Authorization", None)
        return None

    def _wait_turn(self, link: Link, url: "httpx.URL") -> None:
        """Pause for as long as the host wants before a request for `url`, or decline it."""
        import httpx

        if link.origin and url.netloc != httpx.URL(link.origin).netloc:
            raise Declined("it leads to another host")
        host = self._host(url)
        if (wait := host.retry_at - monotonic()) > _LONGEST_PAUSE:
            raise ClusTexError(f"the server is busy, and asks for a wait of {wait:.0f} s")
        ready = host.retry_at
        if link.obey_robots:
            robots = self._robots(url)
            if not robots.can_fetch(str(url), host.agent):
                raise Declined("robots.txt forbids it")
            pause = max(robots.crawl_delay(host.agent) or 0, PAUSE_SECONDS)
            if pause > _LONGEST_PAUSE:
                raise Declined(f"robots.txt asks for {pause:g} s between pages")
            ready = max(ready, host.last_page + pause)
        if (wait := ready - monotonic()) > 0:
            sleep(wait)

    def _robots(self, url: "httpx.URL") -> "Protego":
        from protego import Protego

        host = self._host(url)
        if url.scheme not in host.robots:
            try:
                text = self._robots_text(name_of(str(url.join("/robots.txt"))))
            except ClusTexError as error:
                host.robots[url.scheme] = error
            else:
                host.robots[url.scheme] = Protego.parse(text)
                # RFC 9309 matches whole names, but protego would give us a group called "clus".
                host.agent = ours[1] if (ours := _OUR_GROUP.search(text)) else "*"
        if isinstance(robots := host.robots[url.scheme], ClusTexError):
            raise ClusTexError(str(robots))
        return robots

    def _robots_text(self, address: str) -> str:
        try:
            found = self.get(Link(address, self, obey_robots=False), _ROBOTS_BYTES)
        except StatusError as error:
            # RFC 9309: no file allows everything, a failing server nothing.
            if error.status >= 500 or error.status == 429:
                raise
            return ""
        return found.content.decode("utf-8-sig", "replace")


def _retry_after(response: "httpx.Response") -> float | None:
    """The seconds that a busy server asks us to wait."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    if response.status_code not in (429, 503):
        return None
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", ""))
    except InvalidHeader:
        return None
