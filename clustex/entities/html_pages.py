"""Reading product pages: the title, the table and the places where a name may stand."""

import os
from collections import Counter, defaultdict
from contextlib import suppress
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from clustex.entities.documents import Document, site_of
from clustex.errors import ClusTexError
from clustex.page.collection import Sources, expand
from clustex.page.source import name_of, parse
from clustex.page.tree import Page
from clustex.template.captions import captioned_values
from clustex.template.kinds import has_digit

_HEADINGS = ("title", "h1", "h2", "h3")
_METADATA = "meta:is([name=keywords i], [name=description i], [property='og:title'])"


def from_pages(pages: Sources, encoding: str | None, with_places: bool) -> list[Document]:
    """A document a page. One that cannot be read is kept, with the reason."""
    documents = []
    choices: list[list[str]] = []
    inbound: dict[str, list[str]] = defaultdict(list)
    for source in expand(pages):
        try:
            page = parse(source, encoding=encoding)
        except ClusTexError as error:
            documents.append(Document("", source=name_of(source), failure=str(error)))
            choices.append([])
            continue
        own = _attributes(page, "link[rel=canonical][href*='://']", "href")
        address = page.url or next(iter(own), page.name)
        document = Document("", site_of(address), dict(captioned_values(page)), page.name)
        if with_places:
            document.places, document.text = _places(page), _other_text(page)
            for link in page.media:
                if (href := link.element.attr("href")) and (target := _target(page, href)):
                    inbound[target].append(page.text(link.start, link.end))
        documents.append(document)
        choices.append(_possible_titles(page))
    read = [document for document in documents if not document.failure]
    if not read:
        raise ClusTexError(documents[0].failure)
    _choose_titles(documents, choices)
    if with_places:
        for document in read:
            document.places["links"] = " | ".join(sorted(inbound[_identity(document.source)]))
    # One folder, or one host such as an archive's, may hold the pages of many shops.
    if len({document.site for document in read}) == 1:
        for document in read:
            document.site = ""
    return documents


def _texts(page: Page, *tags: str) -> list[str]:
    return [page.text(node.start, node.end) for node in page.elements if node.tag in tags]


def _attributes(page: Page, selector: str, name: str) -> list[str]:
    return [text for element in page.document.select(selector) if (text := element.attr(name))]


def _possible_titles(page: Page) -> list[str]:
    """Best first. A heading with no digit yields to a title with one, as it may be a logo."""
    titles = _attributes(page, "meta[property='og:title']", "content") + _texts(page, "title")[:1]
    headings = _texts(page, "h1")[:3]
    found = sorted(headings + titles, key=lambda text: not has_digit(text))
    if headings and titles and not has_digit(found[0]) and not titles[-1].startswith(headings[0]):
        found = titles + headings
    return found + _texts(page, "h2")[:3]


def _choose_titles(documents: list[Document], choices: list[list[str]]) -> None:
    """Give each page the best title that is not its site's for every page."""
    sizes = Counter(document.site for document in documents)
    shown = Counter(
        (document.site, title)
        for document, titles in zip(documents, choices, strict=True)
        for title in set(titles)
    )
    for document, titles in zip(documents, choices, strict=True):
        most = max(1, 0.8 * sizes[document.site])
        own = [title for title in titles if shown[document.site, title] <= most]
        document.title = next(iter(own or [title for title in titles if has_digit(title)]), "")


def _places(page: Page) -> dict[str, str]:
    return {
        "headings": " | ".join(_texts(page, *_HEADINGS)),
        "metadata": " | ".join(_attributes(page, _METADATA, "content")),
    }


def _other_text(page: Page) -> str:
    """What the page says outside the places where a name is looked for."""
    examined = {
        token
        for node in page.elements
        if node.tag in (*_HEADINGS, "a")
        for token in range(node.start, node.end)
    }
    return " | ".join(text for token, text in enumerate(page.texts) if token not in examined)


def _identity(source: str) -> str:
    return source if "://" in source else os.path.abspath(source)


def _target(page: Page, href: str) -> str:
    """The other page that a link leads to; empty if there is none."""
    with suppress(ValueError):
        if page.url:
            target = urldefrag(urljoin(page.base_url, href)).url
        else:
            path = unquote(urlsplit(href).path) or os.path.basename(page.name)
            target = _identity(os.path.join(os.path.dirname(page.name), path))
        return "" if target == _identity(page.name) else target
    return ""
