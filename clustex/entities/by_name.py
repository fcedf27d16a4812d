"""The default method: find each title's name, merge alike names, split by specifications."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from unicodedata import normalize

import pandas as pd

from clustex.entities.documents import Document
from clustex.entities.linkage import average_linkage
from clustex.entities.matching import Matcher
from clustex.entities.names import Name, Names
from clustex.entities.result import Group, Steps
from clustex.entities.settings import Settings
from clustex.entities.specifications import Specifications, divide, steadiness
from clustex.entities.vocabulary import Vocabulary
from clustex.entities.words import BREAK, Words, split

_LONGEST_TITLE = 500
_PIECE = re.compile(r"[^\s,;:()\[\]|]+")


def find_groups(
    documents: Sequence[Document], settings: Settings | None = None
) -> tuple[list[Group], Steps]:
    settings = settings or Settings()
    titles = [normalize("NFC", document.title[:_LONGEST_TITLE]) for document in documents]
    sites = [document.site for document in documents]
    tables = [document.table for document in documents]
    values = {value for table in tables for value in table.values()}
    vocabulary = Vocabulary(titles, sites, values, settings)
    names = Names(vocabulary, settings)
    models: list[Hashable] = list(range(len(documents)))
    for name in names.all:
        for page in name.pages:
            models[page] = name.model or name.words
    specifications = Specifications(vocabulary, tables, models)
    names.describe(specifications, sites)
    steady = steadiness((name.pages for name in names.all), specifications.facts)
    matcher = Matcher(names, sites, steady)
    likeness = {
        (a, b): value
        for a, b in matcher.candidates()
        if (value := matcher.likeness(names.all[a], names.all[b]))
    }
    options = {slot for slot, share in steady.items() if share < 0.5}
    groups = []
    for merged in _merge(names.all, likeness, matcher, settings.same):
        usual = max(merged, key=lambda name: (len(name.pages), bool(name.model)))
        spelt = _as_written(usual.words, _plainest(Counter(titles[p] for p in usual.pages)))
        reasons = {
            page: reason
            for name in merged
            for reason in [_reason(name, usual, merged, matcher)]
            for page in name.pages
        }
        # Without a model code, the size is all that tells two packs of a product apart.
        optional = options if usual.model else set()
        for pages, told in divide(list(reasons), specifications.facts, optional):
            facts = ", ".join(told)
            apart = f"; set apart by {facts}" if told else ""
            evidence = {page: reasons[page] + apart for page in pages}
            groups.append(Group(f"{spelt} ({facts})" if told else spelt, evidence))
    return groups, lambda: _steps(vocabulary, names, likeness, steady)


def _merge(
    names: list[Name], likeness: dict[tuple[int, int], float], matcher: Matcher, threshold: float
) -> list[list[Name]]:
    """A name with no model that shares a code with a model follows it, and has no say itself."""
    follows = {}
    for pair, value in sorted(likeness.items(), key=lambda item: item[1]):
        for a, b in (pair, pair[::-1]):
            modelless = names[b].model and not names[a].model
            if modelless and value > 0.8 and matcher.shared_code(names[a], names[b])[0]:
                follows[a] = b
    voting = {pair: value for pair, value in likeness.items() if follows.keys().isdisjoint(pair)}
    linked = average_linkage([len(name.pages) for name in names], voting, threshold)
    first = {member: members[0] for members in linked for member in members}
    merged = defaultdict(list)
    for place, name in enumerate(names):
        merged[first[follows.get(place, place)]].append(name)
    return list(merged.values())


def _plainest(titles: Counter[str]) -> str:
    return min(titles, key=lambda t: (t.isupper() or t.islower(), -titles[t], len(t), t))


def _as_written(words: Words, title: str) -> str:
    """The name in the title's own spelling.

    >>> _as_written(("sony", "dsc", "w30"), 'New! Sony 2" DSC-W 30 (Red)')
    'Sony DSC-W 30'
    """
    left = "".join(words)
    kept: list[str] = []
    for piece in _PIECE.findall(title):
        letters = "".join(split(piece)).replace(BREAK, "")
        if letters.startswith(left):
            return " ".join([*kept, piece])
        if left.startswith(letters) and (letters or piece.isalpha() or piece == "&"):
            kept.append(piece)
            left = left.removeprefix(letters)
    return " ".join(words)


def _reason(name: Name, usual: Name, merged: list[Name], matcher: Matcher) -> str:
    reason = f'named "{" ".join(name.words)}"'
    if name is usual:
        return reason
    partner = usual
    if not (likeness := matcher.likeness(name, usual)):
        scored = ((matcher.likeness(name, other), other) for other in merged if other is not name)
        likeness, partner = max(scored, key=lambda pair: pair[0])
    code = matcher.shared_code(name, partner)[1]
    reason += f', like "{" ".join(partner.words)}" ({likeness:.2f})'
    return f"{reason}; both give the code {code}" if code else reason


def _steps(
    vocabulary: Vocabulary,
    names: Names,
    likeness: dict[tuple[int, int], float],
    steady: dict[str, float],
) -> dict[str, pd.DataFrame]:
    roles = [
        ("boilerplate", vocabulary.boilerplate),
        ("measure", vocabulary.measures),
        ("loose", vocabulary.loose),
        ("brand", vocabulary.brands),
        ("model", {name.model for name in names.all}),
        ("name", names.support),
    ]
    words = [
        (
            word,
            next((role for role, known in roles if word in known), "other"),
            uses,
            vocabulary.late[word],
        )
        for word, uses in sorted(vocabulary.uses.items(), key=lambda item: (-item[1], item[0]))
        if word != BREAK
    ]
    spelt = [" ".join(name.words) for name in names.all]
    matches = [(spelt[a], spelt[b], value) for (a, b), value in likeness.items()]
    return {
        "words": pd.DataFrame(words, columns=["word", "role", "support", "late"]),
        "names": pd.DataFrame({"name": [" ".join(words) for words in vocabulary.names]}),
        "matches": pd.DataFrame(matches, columns=["name", "other", "likeness"]),
        "facts": pd.DataFrame(sorted(steady.items()), columns=["fact", "agreement"]),
    }
