"""Landmarks: what a site's pages have in common besides their records."""

from collections.abc import Iterable, Sequence
from zlib import crc32

from msgspec import Struct

from clustex.page.tree import Page
from clustex.template.kinds import SHORT, has_digit, wording
from clustex.template.records import Record, Value

_MOST = 24


class Landmarks(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Checksums, so that a wrapper does not quote the page's menus or its reader's name."""

    texts: list[int] = []
    classes: list[int] = []
    skipped: list[int] = []  # what stood among the records without being one

    def likeness(self, page: Page) -> float:
        """The share of the landmarks that a page has, of whichever sort it has more."""
        if not self.texts and not self.classes:
            return 1.0
        texts = (text for text in page.texts if len(text) < SHORT)
        classes = {node.classes for node in page.elements}
        return max(_share(self.texts, texts), _share(self.classes, classes))


def checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def value_checksum(value: Value) -> int:
    return checksum(f"{value.path.tag} {value.text}")


def record_checksum(record: Record, page: Page) -> int:
    return checksum(wording(page.texts[record.start]))


def _share(landmarks: list[int], found: Iterable[str]) -> float:
    return len(set(landmarks).intersection(map(checksum, found))) / max(len(landmarks), 1)


def landmarks_of(page: Page, records: Sequence[Record], skipped: Sequence[Record]) -> Landmarks:
    start, end = records[0].start, records[-1].end
    texts = [
        t for t in page.texts[:start] + page.texts[end:] if len(t) < SHORT and not has_digit(t)
    ]
    outside = [n.classes for n in page.elements if n.classes and not start <= n.start < end]
    return Landmarks(
        spread(texts), spread(outside), sorted({record_checksum(r, page) for r in skipped[:200]})
    )


def spread(found: Iterable[str]) -> list[int]:
    """The checksums of some of these, from all over the page."""
    distinct = list(dict.fromkeys(found))
    return list(map(checksum, distinct[:: len(distinct) // _MOST + 1]))
