"""Labelled pages for lessons 8 to 11: pieces of the reconstructions, and lists of citations."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape, unescape
from random import Random
from typing import NamedTuple

import pandas as pd

import clustex

Span = tuple[int, int]


class Page(NamedTuple):
    html: str
    truth: pd.DataFrame


class Context(NamedTuple):
    """A value, the markup since the last value, and the markup up to the next."""

    before: str
    value: str
    after: str


def reconstruction(name: str) -> Page:
    """A bundled page, with entities such as `&amp;` read and runs of white space made one space."""
    example = clustex.load_example(name)
    return Page(" ".join(unescape(example.html).split()), example.labels.table)


def locate(page: Page) -> list[dict[str, Span]]:
    """Where in the markup each value of each record starts and ends."""
    records, place = [], page.html.lower().find("<body") + 1
    for _, record in page.truth.iterrows():
        spans = {}
        for field, value in record.dropna().items():
            outside_tags = re.compile(re.escape(value) + r"(?![^<]*>)")
            spans[field] = _, place = outside_tags.search(page.html, place).span()
        records.append(spans)
    return records


def contexts(page: Page) -> list[dict[str, Context]]:
    """Each record's values with the markup around them. The first and last record are left out."""
    records = locate(page)
    spans = [span for record in records for span in record.values()]
    around = {
        (start, end): Context(page.html[last:start], page.html[start:end], page.html[end:following])
        for (_, last), (start, end), (following, _) in zip(
            spans, spans[1:], spans[2:], strict=False
        )
    }
    return [{field: around[span] for field, span in record.items()} for record in records[1:-1]]


def excerpt(page: Page, start: int = 0, stop: int | None = None) -> Page:
    """Some of a page's records, each in a table row or a paragraph, with nothing around them."""
    spans = [span for record in locate(page)[start:stop] for span in record.values()]
    breaks = [tag.start() for tag in re.finditer(r"(?i)<(tr|p|/table)\b|$", page.html)]
    left = max(at for at in breaks if at < spans[0][0])
    right = min(at for at in breaks if at >= spans[-1][1])
    return Page(f"<table>{page.html[left:right]}</table>", page.truth[start:stop])


def plain_text(html: str) -> str:
    """What a reader would copy from the page: a line a row, and no tags."""
    lines = (re.sub(r"<[^>]*>", " ", part) for part in re.split(r"(?i)(?=<tr|<li)", html))
    return "\n".join(" ".join(unescape(line).split()) for line in lines if line.strip())


class Citation(NamedTuple):
    """A text, its words and marks, and for each of those its field or "other"."""

    text: str
    words: list[str]
    tags: list[str]

    @classmethod
    def marked(cls, marked: str) -> "Citation":
        """From a text whose values are in brackets, as in `[authors A. Moss]. [title Ants]`."""
        parts = re.findall(r"\[(\w+) (.*?)\]|([^[]+)", marked)
        pieces = [(value or other, field or "other") for field, value, other in parts]
        tagged = [(word, tag) for text, tag in pieces for word in _WORD.findall(text)]
        words, tags = map(list, zip(*tagged, strict=True))
        return cls("".join(text for text, _ in pieces), words, tags)

    def quote(self, runs: Mapping[str, Span]) -> dict[str, str]:
        """The text of each run of words, spaced as it is in the citation."""
        places = [word.span() for word in _WORD.finditer(self.text)]
        return {name: self.text[places[a][0] : places[b - 1][1]] for name, (a, b) in runs.items()}

    @property
    def record(self) -> dict[str, str]:
        starts = {field: self.tags.index(field) for field in FIELDS}
        return self.quote({f: (at, at + self.tags.count(f)) for f, at in starts.items()})


def bibliography(citations: Iterable[Citation]) -> Page:
    """A list whose items have no markup inside."""
    citations = list(citations)
    items = "".join(f"<li>{escape(citation.text, quote=False)}</li>" for citation in citations)
    truth = pd.DataFrame([citation.record for citation in citations])
    return Page(f"<h1>Publications</h1><ol>{items}</ol>", truth)


def invent(count: int, styles: Sequence[str], part: str) -> list[Citation]:
    """Invented citations. The parts "training" and "test" share no name, subject or venue."""
    random, half = Random(f"{part} {styles}"), ["training", "test"].index(part)

    def pick(options: str) -> str:
        return random.choice(options.split("|")[half::2])

    def citation(style: str) -> Citation:
        layout, name, last_join = STYLES[style]
        people = [(pick(_GIVEN), pick(_FAMILY)) for _ in range(random.choice([1, 1, 2, 2, 3, 4]))]
        *others, last = (name.format(given=g, initial=g[0], family=f) for g, f in people)
        title = random.choice(_TITLES).format(pick(_WAYS), pick(_SUBJECTS), pick(_SUBJECTS))
        values = {
            "authors": ", ".join(others) + last_join + last if others else last,
            "title": title[0].upper() + title[1:],
            "venue": random.choice(_VENUES).format(pick(_AREAS)),
            "year": random.randint(1990, 2005),
        }
        first = random.randint(1, 900)
        pages = f"{first}–{first + random.randint(4, 30)}"
        details = random.choice(["", f", pages {pages}", f", {random.randint(1, 40)}(2):{pages}"])
        marked = {field: f"[{field} {value}]" for field, value in values.items()}
        return Citation.marked(layout.format(**marked, details=details, In=random.choice(_IN)))

    return [citation(styles[number % len(styles)]) for number in range(count)]


FIELDS = ["authors", "title", "venue", "year"]
_WORD = re.compile(r"\w+|[^\w\s]")
# A style's layout, how it writes a name, and what it puts before the last name.
STYLES = {
    "plain": ("{authors}. {title}. {In}{venue}{details}, {year}.", "{given} {family}", " and "),
    "dated": ("{authors} ({year}). {title}. {In}{venue}{details}.", "{family}, {initial}.", " & "),
    "quoted": ("{authors}, “{title},” {venue}{details}, {year}.", "{initial}. {family}", " and "),
    "title first": ("{title}, by {authors}; {venue}{details} ({year})", "{given} {family}", ", "),
}
_IN = ["", "In "]
_GIVEN = "Ada|Bela|Chen|Dara|Emil|Farah|Goran|Hana|Ivo|Jun|Kofi|Lena|Mateo|Nadia|Omar|Priya"
_FAMILY = (
    "Abe|Brandt|Castell|Del Rosario|Eze|Fontaine|Gruber|Haddad|Ito|Jansen|Kowal|Lindqvist|Moss|"
    "Novak|Okafor|Petrov|Quist|Rahman|Van der Meer|Sato|Tamm|Ueda|Varga|Whitlock|O'Dell|Young-Ruiz"
)
_WAYS = (
    "learning|mining|fast parsing|adaptive sampling|Bayesian smoothing|Markov modelling|ranking|"
    "indexing|self-tuning search|rule-based cleaning|clustering|labelling"
)
_SUBJECTS = (
    "parish records|weather reports|bus timetables|XML archives|old maps|seed catalogues|recipes|"
    "bird songs|tide tables|the 1901 census|Latin letters|SQL logs|chess games|shipping lists"
)
_TITLES = [
    "{0} of {1}",
    "{0} for {1} and {2}",
    "{1}: a study in {0}",
    "On {0} in {1}",
    "Does {0} help? Lessons from {1}",
    "{1}, {2} and {0}",
    "A survey of {1}",
]
_AREAS = (
    "Archives|Text Mining|Machine Reading|Data Quality|Digital Libraries|Web Engineering|"
    "Applied Logic|Pattern Analysis|Maps and Tables|Language and Computing"
)
_VENUES = [
    "Journal of {}",
    "{} Letters",
    "Proceedings of the Workshop on {}",
    "Proceedings of the 9th Conference on {}",
    "{}",
]

# Real citations, as the thesis's bibliography gives them. The brackets are model-labelled.
READINGS = [
    Citation.marked(text)
    for text in (
        "[authors Peter Cheeseman and John Stutz]. [title Bayesian classification (autoclass): "
        "Theory and results]. In [venue Advances in Knowledge Discovery and Data Mining], "
        "pages 153–180. [year 1996].",
        "[authors Valter Crescenzi, Giansalvatore Mecca, and Paolo Merialdo]. [title Roadrunner: "
        "Towards automatic data extraction from large web sites]. In [venue Proceedings of 27th "
        "International Conference on Very Large Data Bases], pages 109–118, [year 2001].",
        "[authors David W. Embley, Cui Tao, and Stephen W. Liddle]. [title Automating the "
        "extraction of data from html tables with unknown structure]. [venue Data & Knowledge "
        "Engineering], 54(1):3–28, [year 2005].",
        "[authors Aidan Finn and Nicholas Kushmerick]. [title Multi-level boundary classification "
        "for information extraction]. In [venue Proceedings of the European Conference on Machine "
        "Learning], Pisa, [year 2004].",
        "[authors Dayne Freitag]. [title Information extraction from HTML: Application of a "
        "general machine learning approach]. In [venue Proceedings of the Fifteenth Conference on "
        "Artificial Intelligence AAAI-98], pages 517–523, [year 1998].",
        "[authors Nicholas Kushmerick]. [title Gleaning the web]. [venue IEEE Intelligent "
        "Systems], 14(2):20–22, [year 1999].",
        "[authors A. Laender, B. Ribeiro-Neto, A. Silva, and J. Teixeira]. [title A brief survey "
        "of web data extraction tools]. In [venue SIGMOD Record], volume 31, June [year 2002].",
        "[authors Leonid Peshkin and Avi Pfeffer]. [title Bayesian information extraction "
        "network]. In [venue Proceedings of the Eighteenth International Joint Conf. on "
        "Artificial Intelligence], [year 2003].",
        "[authors Stephen Soderland]. [title Learning information extraction rules for "
        "semi-structured and free text]. [venue Machine Learning], 34(1-3):233–272, [year 1999].",
        "[authors Pavel Berkhin]. [title Survey of clustering data mining techniques]. [venue "
        "Technical report], Accrue Software, San Jose, CA, [year 2002].",
    )
]
