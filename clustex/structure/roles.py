"""Judgement: is this column data, or a caption, a button or a copy of another?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from clustex.fitted import Judgement
from clustex.page.tree import Page
from clustex.structure import WEIGHTS
from clustex.structure.cutting import Piece
from clustex.structure.wordlists import ACTION, CAPTION
from clustex.table.listing import Value as Cell
from clustex.template.classes import class_words
from clustex.template.kinds import has_digit, has_letter, has_word, is_sign, kind
from clustex.template.records import LINE, Value

is_data = Judgement(WEIGHTS / "roles.json")
_THRESHOLD = -2.0  # to lose a field is worse than to keep a button
_COPY = 0.5  # but with a copy nothing is lost
_ON_EVERY_PAGE = 1.0  # and a text that whole pages share is the site's own
_SAMPLE = 400
_HIDDEN = frozenset({"hidden", "hide", "mobile", "only", "offscreen", "reader", "sr", "tooltip"})
_ACTIONS = frozenset(
    "action actions add cart compare link links more share social tools wishlist".split()
)
_STATES = frozenset(
    "author availability badge brand category date location price status stock tag type".split()
)


@dataclass(eq=False)
class Draft:
    """A column before it is judged and named."""

    piece: Piece
    cells: list[Cell]
    listed: bool
    title: str = ""

    @cached_property
    def texts(self) -> dict[int, str]:
        found: dict[int, str] = {}
        for record, text, _, _ in self.cells:
            found[record] = found[record] + text if record in found else text
        return found

    @cached_property
    def is_constant(self) -> bool:
        first = self.cells[0][1]
        return all(cell[1] == first for cell in self.cells) or len(set(self.texts.values())) == 1


def _copies(drafts: list[Draft]) -> dict[Draft, Draft]:
    """The columns that say nothing more than another does, each with that other."""
    copies = {}
    firsts: dict[tuple[int, str], list[Draft]] = {}
    ranked = sorted(
        drafts, key=lambda d: (-len(d.texts), not d.piece.group.path.heading, _is_hidden(d))
    )
    for draft in ranked:
        own = list(draft.texts.items())
        for other in dict.fromkeys(d for entry in own[:3] for d in firsts.get(entry, ())[:5]):
            same = sum([other.texts.get(record) == text for record, text in own])
            if same == len(own) and not (
                draft.title and other.title and draft.title != other.title
            ):
                copies[draft] = other
                break
        else:
            for entry in own[:_SAMPLE]:
                firsts.setdefault(entry, []).append(draft)
    return copies


def _is_hidden(draft: Draft) -> bool:
    return not _HIDDEN.isdisjoint(class_words(draft.piece.group.path.style))


def _address(page: Page, value: Value) -> str:
    links = (node for node in page.tokens[value.start].ancestors() if node.tag == "a")
    return next((link.attribute("href") for link in links), "")


def doubtful(
    drafts: list[Draft], size: int, page: Page
) -> Iterator[tuple[Draft, dict[str, float]]]:
    """The features of the columns that have one text throughout, or that copy another."""
    copies = _copies(drafts)
    constant = {draft.piece.group for draft in drafts if draft.is_constant}
    owners = {
        value: draft.piece.group for draft in drafts for value in draft.piece.group.values[:_SAMPLE]
    }
    for draft in drafts:
        if not draft.is_constant and draft not in copies:
            continue
        group, text = draft.piece.group, draft.cells[0][1]
        path, value = group.path, group.values[0]
        before, after = value.before, value.after
        words = set(class_words(" ".join(path.nearest_classes)))
        follower = owners.get(after) if after else None
        leader = owners.get(before) if before else None
        yield (
            draft,
            {
                "records": min(size, 30),
                "filled": min(len(draft.texts), 10),
                "fill": len(draft.texts) / size,
                "constant": draft.is_constant,
                "copy": draft in copies,
                "columns": min(len(drafts), 40),
                "constant columns": len(constant) / len(drafts),
                "length": len(text),
                "words": text.count(" ") + 1,
                "digits": bool(has_digit(text)),
                "letters": bool(has_letter(text)),
                "action word": bool(ACTION.search(text[:40])),
                "caption word": bool(CAPTION.search(text[:40])),
                "varied link": len({_address(page, v) for v in group.sample}) / len(group.sample)
                if path.link
                else -1,
                "among like constants": sum(
                    [other.path.blocks == path.blocks for other in constant]
                ),
                "among like data": sum(
                    [
                        d.piece.group.path.tags == path.tags and not d.is_constant
                        for d in drafts[:80]
                    ]
                ),
                "after a caption word": bool(
                    before
                    and value.gap < LINE
                    and len(before.text) < 15
                    and CAPTION.search(before.text)
                ),
                "comma": ", " in text,
                "icon": bool(value.icon),
                "constant follows": follower in constant,
                "constant precedes": leader in constant,
                "sign": bool(is_sign(text)),
                "no word": not has_word(text),
                "price": kind(text) in ("price", "percent"),
                "date": kind(text) in ("date", "time"),
                "lower case": text[0].islower(),
                "capitals": text.isupper(),
                "colon": value.text[-1] in ":：" or bool(after and after.glue.strip() == ":"),
                "captioned": bool(group.caption or draft.piece.caption),
                "titled": bool(draft.title),
                "whole cell": bool(path.cell)
                and not (before and before.path.cell == path.cell)
                and not (after and after.path.cell == path.cell),
                "a piece": bool(draft.piece.cuts),
                "link": path.link,
                "shares its link": path.link
                and (value.shared.link or bool(after and after.shared.link)),
                "button": path.button,
                "bold": path.bold,
                "heading": path.heading,
                "caption markup": path.captioning,
                "classed": bool(path.classes),
                "hidden class": _is_hidden(draft),
                "action class": not _ACTIONS.isdisjoint(words),
                "field class": not _STATES.isdisjoint(words),
                "gap before": value.gap if before else -1,
                "gap after": after.gap if after else -1,
                "nearer to what follows": (after.shared.depth if after else -1)
                - (value.shared.depth if before else -1),
                "holds what follows": bool(after and after.shared is path),
                "data follows": follower is not None and follower not in constant,
                "data precedes": leader is not None and leader not in constant,
                "fill of what follows": len(follower.records) / len(group.records)
                if follower
                else 0,
                "fill of what precedes": len(leader.records) / len(group.records) if leader else 0,
                "digits follow": bool(after and has_digit(after.text)),
                "place": drafts.index(draft) / len(drafts),
            },
        )


def evident(case: dict[str, float], in_listing: bool) -> bool | None:
    """A cell under a title and a captioned value among others are data, as is a one-off text.

    A mark or a small word that comes before every value of a field is not.
    """
    listed = case["captioned"] and case["among like data"]
    if not in_listing:
        among = case["among like data"] > 2 * (case["fill"] > 0.9)
        return bool(listed and among and not case["copy"] + case["link"]) or None
    if case["button"] or (case["action word"] and case["link"]):
        return None
    if case["titled"] and case["whole cell"]:
        return True
    small = case["no word"] > case["sign"] or (case["caption word"] and case["length"] < 5)
    if small and case["data follows"] and case["fill of what follows"] == 1:
        return False
    one_off = case["filled"] == 1 and case["records"] > 3
    introduced = (
        case["after a caption word"] and case["constant precedes"] and not case["caption word"]
    )
    return bool(listed or ((one_off or introduced) and not case["copy"])) or None


def data_columns(drafts: list[Draft], size: int, page: Page) -> list[Draft]:
    """The drafts that are data. Whatever varies, and is no copy, is."""
    cases = dict(doubtful(drafts, size, page))
    junk = set()
    for (draft, case), odds in zip(cases.items(), is_data(list(cases.values())), strict=True):
        least = _ON_EVERY_PAGE if page.is_of_many else _THRESHOLD if case["constant"] else _COPY
        verdict = evident(case, in_listing=not page.is_of_many)
        if verdict is False or (not verdict and odds <= least):
            junk.add(draft)
    return [draft for draft in drafts if draft not in junk]
