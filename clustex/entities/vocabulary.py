"""What each word does in these titles, and from that each title's product name.

A name comes first and stays together, whereas a word such as "black" or "unlocked" also turns up
after the name has ended. Names and such loose words are therefore learnt from each other in turn.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise, takewhile

from clustex.entities.settings import Settings
from clustex.entities.words import (
    BREAK,
    REMARKS,
    Words,
    is_code,
    is_long_code,
    is_plain,
    learn_units,
    quantity,
    respell,
    split,
)

_ROUNDS = 2
_MOSTLY = 0.6
_LONGEST_NAME = 20


class Vocabulary:
    """The roles of the words in some titles. An unknown site is the empty string.

    `late` is the share of a word's titles in which it follows the name, `loose` holds the words
    that are no part of a name, and `stems` those that a name seldom ends on, such as "EOS".
    """

    def __init__(
        self, titles: Sequence[str], sites: Sequence[str], values: Iterable[str], settings: Settings
    ) -> None:
        words = [split(title) for title in titles]
        self.units = learn_units(words, values)
        self.titles = _join_subtitles(respell(words, self.units), sites)
        self._sites = sites
        self._distinct = [tuple(dict.fromkeys(title)) for title in self.titles]
        self._counts = self._by_site(self._distinct)
        self.uses = self.support(self._distinct)
        self.plain = set(filter(is_plain, self.uses))
        self.measures = {w for w in self.uses if self.is_measure(w)}
        self.boilerplate = self._learn_boilerplate()
        self._fixed = self.measures | self.boilerplate | {BREAK}
        opening = self._share(map(self._opening, self.titles))
        self.late = self._share(map(self._after_first_measure, self._distinct))
        for _ in range(_ROUNDS):
            self.loose = self._fixed | {
                word
                for word, late in self.late.items()
                if late > (settings.loose if word.isalpha() or len(word) < 3 else _MOSTLY)
                and len(word) > (3 if word.isdigit() else 1)
                and opening[word] < 0.3
            }
            phrases = [self._phrases(title) for title in self.titles]
            continued = self._share(map(_continued, phrases))
            self.stems = {word for word, share in continued.items() if share > _MOSTLY}
            self._leading = self._share(map(self._first_coded, phrases))
            self._models = {
                w
                for w, share in self._leading.items()
                if share > 0.5 and is_long_code(w) and self.uses[w] > 1
            }
            self._shops = self._learn_shops(phrases)
            names = list(map(self._name, phrases, self.titles))
            self.late = self._share(map(_after, names, self._distinct))
        firsts = Counter(name[0] for name in names if name)
        named = Counter(word for name in names for word in name)
        self.brands = {w for w, n in firsts.items() if w.isalpha() and n > max(1, named[w] / 2)}
        self.names = [self._from_brand(name)[:_LONGEST_NAME] for name in names]

    def is_measure(self, word: str) -> bool:
        amount = quantity(word)
        if amount is None:
            return False
        number, unit = amount
        # One letter after four digits ends a model more often than a weight.
        return "." in word or (unit in self.units and (len(unit) > 1 or number <= 1000))

    def support(self, found: Iterable[Iterable]) -> Counter:
        """How many pages show each thing. A site repeats itself, so its n pages count as √n."""
        total: dict = defaultdict(float)
        for site, counts in self._by_site(found).items():
            for thing, count in counts.items():
                total[thing] += count**0.5 if site else count
        return Counter(total)

    def _by_site(self, found: Iterable[Iterable]) -> dict[str, Counter]:
        things: dict[str, list] = defaultdict(list)
        for site, of_page in zip(self._sites, found, strict=True):
            things[site].extend(of_page)
        return {site: Counter(things[site]) for site in sorted(things)}

    def _share(self, found: Iterable[Iterable[str]]) -> Counter:
        """For each word, the share of its titles in which it was found, sites weighted as above."""
        total: dict[str, float] = defaultdict(float)
        for site, counts in self._by_site(found).items():
            used = self._counts[site]
            for word, count in counts.items():
                total[word] += count / used[word] ** 0.5 if site else count
        return Counter({word: count / self.uses[word] for word, count in total.items()})

    def _learn_boilerplate(self) -> set[str]:
        """Words in half of one site's titles that other sites hardly use."""
        sizes = Counter(self._sites)
        return {
            word
            for site, counts in self._counts.items()
            if site and len(sizes) > 1
            for word, count in counts.items()
            if count >= max(3, sizes[site] / 2)
            and count**0.5 > 0.7 * self.uses[word]
            and (word.isalpha() or word in site)
        }

    def _opening(self, title: Words) -> Words:
        """The first word, if it starts a phrase. Brands do, though some shops put them last."""
        for word, following in pairwise(title):
            if word not in self._fixed:
                return () if following in self._fixed else (word,)
        return ()

    def _after_first_measure(self, title: Words) -> Words:
        """The first guess at what is late: what follows a number and then a measure or a break."""
        numbered = False
        for at, word in enumerate(title):
            if word not in self._fixed:
                numbered = numbered or not word.isalpha()
            elif numbered:
                return title[at + 1 :]
        return ()

    def _phrases(self, title: Words) -> list[Words]:
        """The stretches between loose words.

        Without a number to end on, only punctuation or a measure ends one: a book's title goes on
        after a common word, and may start with one.
        """
        phrases: list[Words] = []
        phrase: list[str] = []
        loose, plain, numbered, paused = self.loose, self.plain, False, False
        for at, word in enumerate(title):
            if word in loose and (at or word in self._fixed or not plain.issuperset(title)):
                if not numbered and word not in self._fixed:
                    paused = bool(phrase)
                    continue
            elif word in plain:
                phrase.append(word)
                continue
            elif len(word) > 2 or not word.isdigit() or not (paused or _is_size(title, at, phrase)):
                if paused:
                    phrases.append(tuple(dict.fromkeys(phrase)))
                    phrase, paused = [], False
                phrase.append(word)
                numbered = True
                continue
            if phrase:
                phrases.append(tuple(dict.fromkeys(phrase)))
                phrase, numbered, paused = [], False, False
        return [*phrases, tuple(dict.fromkeys(phrase))] if phrase else phrases

    def _first_coded(self, phrases: list[Words]) -> Words:
        for phrase in phrases:
            if any(is_code(word) and word not in self.stems for word in phrase):
                return phrase
        return ()

    def _learn_shops(self, phrases: list[list[Words]]) -> set[Words]:
        """Opening phrases that several other models follow, as a shop's name is followed."""
        opened = Counter(title[0] for title in phrases if title)
        followed: dict[Words, set[str]] = defaultdict(set)
        for first, *rest in filter(None, phrases):
            if opened[first] > 3 and not self.plain.issuperset(first):
                followed[first].update(self._models.intersection(chain(*rest)).difference(first))
        return {
            first for first, found in followed.items() if len(found) > max(3, opened[first] / 2)
        }

    def _name(self, phrases: list[Words], title: Words) -> Words:
        """The first phrase, and the likeliest model if that is only a brand or a stock number."""
        if not phrases:
            return ()
        first = phrases[0]
        if len(phrases) > 1 and first in self._shops:
            return self._name(phrases[1:], title)
        if len(first) > 1 and any(map(self._is_model, first)):
            return first
        if (
            len(first) > 1
            and not self._goes_on(first[-1])
            and self._models.isdisjoint(chain(*phrases))
        ):
            return first
        coded = [phrase for phrase in phrases if any(map(is_code, phrase))]
        if coded:
            best = max(coded, key=lambda phrase: max(map(self._model_odds, phrase)))
            return tuple(dict.fromkeys(first + best)) if first[0].isalpha() else best
        if len(first) == 1 and first[0] in self.stems:
            # "Nokia 6.1": the model was taken for a measure or a loose word.
            following = title[title.index(first[0]) + 1 :][:1]
            if (
                following
                and not following[0].isalpha()
                and not following[0].endswith((BREAK, *self.units))
            ):
                return first + following
            return tuple(dict.fromkeys(sum(phrases[:2], ())))
        return first

    def _is_model(self, word: str) -> bool:
        stock_number = word.isdigit() and len(word) > 5
        return is_code(word) and not stock_number and (len(word) > 2 or word not in self.stems)

    def _goes_on(self, word: str) -> bool:
        return word in self.stems or (word.isdigit() and len(word) > 1)

    def _model_odds(self, word: str) -> float:
        if not is_code(word):
            return 0
        doubts = word.isdigit() + (word in self.stems) + (len(word) < 3)
        return round(
            (self._leading[word] + 0.3) ** 2
            * (1 - self.late[word] / 2)
            * self.uses[word]
            * 0.3**doubts,
            9,
        )

    def _from_brand(self, name: Words) -> Words:
        """The name without sales talk before its brand."""
        for at in range(len(name) - 2, 0, -1):
            known = name[at] in self.brands and self.uses[name[at]] > 0.3 * self.uses[name[0]]
            # "Children of Dune" is no remark on Dune.
            known = known and (self.uses[name[at]] >= 10 or not self.plain.issuperset(name))
            if known and not any(map(is_code, name[:at])):
                return name[at:]
        return name


def _join_subtitles(titles: list[Words], sites: Sequence[str]) -> list[Words]:
    """Drop the break after a shop's, brand's or series' name, as in "Star Wars: Thrawn".

    Such a name has no digit, and one site follows it with several phrases peculiar to it.
    """
    openings: dict[tuple[str, Words], list[int]] = defaultdict(list)
    for page, title in enumerate(titles):
        if BREAK in title[1:] and all(map(is_plain, opening := title[: title.index(BREAK, 1)])):
            openings[sites[page], opening].append(page)
    holders: dict[str, set[int]] = defaultdict(set)
    for page, title in enumerate(titles if openings else ()):
        for word in title:
            holders[word].add(page)

    @cache
    def peculiar(word: str, to: str) -> bool:
        return is_plain(word) and 2 * len(holders[word] & holders[to]) > len(holders[word])

    titles = list(titles)
    for (site, opening), pages in openings.items():
        phrases = {}
        for page in pages:
            phrase = tuple(takewhile(BREAK.__ne__, titles[page][len(opening) + 1 :]))
            if all(is_plain(word) or quantity(word) for word in phrase):
                phrases[page] = phrase
        subtitles = sum(
            REMARKS.isdisjoint(phrase[:1] + phrase[-1:])
            and any(peculiar(word, opening[-1]) for word in phrase if word not in opening)
            for phrase in set(phrases.values())
        )
        if subtitles > (1 if site else 2):
            for page in phrases:
                titles[page] = opening + titles[page][len(opening) + 1 :]
    return titles


def _is_size(title: Words, at: int, phrase: list[str]) -> bool:
    """Whether a small number is a size that lost its unit or decimal point, as in "D90 12 3 MP"."""
    if not phrase or not phrase[-1].isalpha():
        return True
    following = title[at + 1] if at + 1 < len(title) else ""
    if following == "x" and any(map(quantity, title[at + 2 : at + 3])):  # a pack: 4 x 400g
        return True
    split_decimal = following[:1].isdigit() and following[1:] in ("", "inch")
    return len(title[at]) > 1 and (split_decimal or not "".join(phrase).isalpha())


def _continued(phrases: list[Words]) -> set[str]:
    """The words that more of a name follows."""
    found: set[str] = set()
    for at, phrase in enumerate(phrases):
        found.update(phrase[:-1])
        if at and any(not word.isalpha() and not word.isdigit() for word in phrase):
            found.update(before[-1] for before in phrases[:at])
    return found


def _after(name: Words, title: Words) -> Iterator[str]:
    return (w for w in title[title.index(name[-1]) + 1 :] if w not in name) if name else iter(())
