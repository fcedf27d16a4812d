"""Invented listing pages with their labels: given or made-up records, in a random layout."""

import random
from functools import partial
from html import unescape
from itertools import pairwise

import invented_idioms
import numpy as np
from invented_values import (
    LABEL,
    caption_for,
    dress,
    labelled,
    made_up_records,
    makers,
    sentence,
    words,
)
from labelled_pages import NONE, Labelled, squeeze

import clustex

_PAINT = 0xF0000  # labelled characters become private ones that code their record and field
_FIELDS = 32
_BUTTONS = [
    "<button>Add to basket</button>",
    "<a href=/more>Read more</a>",
    "<a href=/x>Details</a>",
    "<span class=btn>Share</span>",
]
_LAYOUTS = {}


def layout(times=1):
    def register(function):
        _LAYOUTS[function] = times
        return function

    return register


class Site:
    """One page's choices of markup. A layout takes one, and gives (around, each record)."""

    def __init__(self, rng, records):
        self.rng, self.records = rng, records
        self.names = list(records[0])
        self.titles = [name.replace("_", " ").title() for name in self.names]
        self.classed = rng.random() < 0.5

    def value(self, name, inline=False):
        """A function from a record's number to this field's bare markup."""
        inside = dress(self.rng, name, [record[name] for record in self.records], inline)
        column = self.names.index(name)
        return lambda n: (
            inside(text, partial(labelled, record=n, column=column))
            if (text := self.records[n][name])
            else ""
        )

    def element(self, name, block, bare=False):
        """The same in an element, perhaps with a caption, and a class or wrapper that varies."""
        rng, value = self.rng, self.value(name, not block)
        tag = rng.choice(["div", "div", "p"] if block else ["span", "span", "b", "i", "small"])
        if name in ("title", "name"):
            tag = rng.choice(["h2", "h3", "h4", tag] if block else ["b", tag])
        tag = (
            "div"
            if block and any("<p>" in value(n) or "<ul>" in value(n) for n in range(2))
            else tag
        )
        title, lead = self.titles[self.names.index(name)], caption_for(rng, name)
        captions = [f"<b>{title}:</b> ", f"{title}: ", f"<span>{title}</span> "][: 2 + block]
        caption = rng.choice(captions) if name != self.names[0] and rng.random() < 0.12 else ""
        caption = f"{lead} " if lead and rng.random() < 0.3 else caption
        quotes = (
            rng.choice(['"{}"', "“{}”", "``{}''", *["{}"] * 9])
            if bare and name == "title"
            else "{}"
        )
        varies = rng.choice([""] * 8 + ["class", "wrapper"])

        def markup(n):
            if not (own := value(n)) or bare:
                return own and caption + quotes.format(own)
            odd = rng.random() < 0.3
            classes = f"{name} {'special' * (odd and varies == 'class')}" * self.classed
            own = f"<{tag} class='{classes}'>{caption}{own}</{tag}>"
            return f"<span class=special>{own}</span>" if odd and varies == "wrapper" else own

        return markup

    def line(self, names, block):
        """Several fields side by side, parted by markup, punctuation or both."""
        rng = self.rng
        if len(names) == 1:
            return self.element(names[0], block, not block and rng.random() < 0.6)
        full = all(record[name] for record in self.records for name in names[:-1])
        bare = [full and rng.random() < 0.6 for _ in names]
        marks = [" - ", " | ", ", ", " — ", " · ", "; "] if any(bare) else [" ", " ", " ", " | "]
        plain = any(
            word in name
            for word in ("date", "price", "rank", "url")
            for name in (names[0], names[-1])
        )
        between = rng.choice(marks + [" "] * 5 * (plain and len(names) == 2))
        parts = [self.element(name, False, own) for name, own in zip(names, bare, strict=True)]
        bracket = between == ", " and rng.random() < 0.3
        around = "<div>{}</div>" if block else "{}"

        def markup(n):
            own = [text for part in parts if (text := part(n))]
            text = (
                f"{between.join(own[:-1])} ({own[-1]})"
                if bracket and len(own) == len(parts)
                else between.join(own)
            )
            return text and around.format(text)

        return markup

    def body(self, names, block):
        """The fields in lines, which are blocks or are parted by breaks."""
        lines, rest = [], list(names)
        while rest:
            size = self.rng.choice([1, 1, 1, 2, 2, 3])
            lines.append(self.line(rest[:size], block))
            del rest[:size]
        return lambda n: ("" if block else "<br>").join(filter(None, (line(n) for line in lines)))

    def cells(self, pattern, names):
        values = [self.value(name) for name in names]
        return lambda n: "".join(pattern.format(value(n)) for value in values)


@layout(5)
def table(site):
    rng, titles = site.rng, site.titles
    head = rng.choice(
        [
            "",
            "<tr><th>" + "<th>".join(titles),
            *["<tr><td>" + "<td>".join(titles)] * 2,
            "<tr><td><b>" + "</b><td><b>".join(titles) + "</b>",
            "<thead><tr><th>" + "<th>".join(titles) + "<tbody>",
        ]
    )
    foot = rng.choice(
        [
            "",
            "",
            "",
            f"<tr><td colspan={len(titles)}>{_stray(rng)}",
            "<tfoot><tr><td>Total" + "<td>1234" * (len(titles) - 1),
        ]
    )
    band = rng.choice(
        [
            "",
            "",
            "",
            "<tr><td colspan=9><b>{}</b>",
            "<tr><th colspan=9>{}",
            "<tr class=group><td colspan=9>{}",
        ]
    )
    short = site.cells("<td>{}", site.names[: max(2, len(titles) - 2)])
    cells, stripes = (
        site.cells("<td>{}", site.names),
        rng.choice([["", ""], ["", ""], ["light", "dark"]]),
    )
    return (
        f"<table>{head}{{}}{foot}</table>",
        lambda n: (
            band.format(words(rng, 1, 2).title()) * (n % 4 == 0)
            + f"<tr class='{stripes[n % 2]}'>{(short if rng.random() < 0.04 else cells)(n)}"
        ),
    )


@layout()
def two_rows(site):
    first, rest = site.value(site.names[0]), site.cells("<td>{}", site.names[1:])
    return (
        "<table>{}</table>",
        lambda n: f"<tr><td colspan={len(site.names) - 1}><b>{first(n)}</b><tr>{rest(n)}",
    )


@layout()
def stacked_rows(site):
    parts = [site.element(name, False) for name in site.names]
    return (
        "<table>{}</table>",
        lambda n: "".join(f"<tr><td>{part(n)}" for part in parts) + "<tr><td>&nbsp;",
    )


@layout(2)
def captioned_rows(site):
    """A table for each record, or one table with a run of captioned rows for each."""
    cell, colon = site.rng.choice(["td", "th"]), site.rng.choice(["", ":"])
    values = dict(zip(site.titles, map(site.value, site.names), strict=True))
    around, each = site.rng.choice([("{}", "<table>{}</table>"), ("<table>{}</table>", "{}")])
    if site.rng.random() < 0.4:
        first = values.pop(site.titles[0])
        return around, lambda n: each.format(
            f"<tr><th colspan=2>{first(n)}"
            + "".join(
                f"<tr><td>{title}{colon}<td>{own}"
                for title, value in values.items()
                if (own := value(n))
            )
        )
    return around, lambda n: each.format(
        "".join(
            f"<tr><{cell}>{title}{colon}<td>{own}"
            for title, value in values.items()
            if (own := value(n))
        )
    )


@layout(2)
def div_table(site):
    head = "".join(f"<div>{title}</div>" for title in site.titles)
    cells = site.cells("<div>{}</div>", site.names)
    return (
        f"<div><div class='row {site.rng.choice(['head', ''])}'>{head}</div>{{}}</div>",
        lambda n: f"<div class=row>{cells(n)}</div>",
    )


@layout()
def grid(site):
    body, width = site.body(site.names, site.rng.random() < 0.5), site.rng.randint(2, 4)
    row, cell = site.rng.choice(
        [("<tr>", "<td>{}"), ("</div><div class=row>", "<div class=col>{}</div>")]
    )
    around = "<table>{}</table>" if row == "<tr>" else "<div><div>{}</div></div>"
    return around, lambda n: row * (n % width == 0) + cell.format(body(n))


@layout(5)
def cards(site):
    rng, body = site.rng, site.body(site.names, True)
    tag, button = (
        rng.choice(["div", "div", "article", "section", "x-card"]),
        rng.choice([*_BUTTONS, *[""] * 5]),
    )
    advert = rng.choice([f"<div class=ad><a href=/ad>{sentence(rng)}</a></div>", *[""] * 5])
    return (
        "<div>{}</div>",
        lambda n: (
            advert * (n == 2) + f"<{tag} class='{'card' * site.classed}'>{body(n)}{button}</{tag}>"
        ),
    )


@layout(3)
def facts(site):
    """Fields in like elements, told apart by an icon, a class, a label or only their text."""
    rng = site.rng
    marks = [
        "{1}",
        "{1}",
        "<i class=icon-{0}></i> {1}",
        "<span class=field-{0}><b>{1}</b></span>",
        "<b>{1}</b> <small>{0}</small>",
        "<small>{0}</small> <b>{1}</b>",
    ]
    mark, (around, each) = (
        rng.choice(marks),
        rng.choice(
            [
                ("<ul>{}</ul>", "<li>{}"),
                ("{}", "<span>{}</span> "),
                ("<div>{}</div>", "<div>{}</div>"),
            ]
        ),
    )
    first, values = (
        site.element(site.names[0], True),
        {name: site.value(name, True) for name in site.names[1:]},
    )

    def markup(n):
        own = (
            each.format(mark.format(name, text))
            for name, value in values.items()
            if (text := value(n))
        )
        return f"<div>{first(n)}{around.format(''.join(own))}</div>"

    return "<div>{}</div>", markup


@layout(2)
def tiles(site):
    name = site.value(site.names[0])
    return "<div><ul>{}</ul></div>", lambda n: f"<li><img src={n}.jpg><a href=/{n}>{name(n)}</a>"


@layout(4)
def items(site):
    one_line = site.rng.random() < 0.5 and len(site.names) < 5
    body = (
        site.line(site.names, False) if one_line else site.body(site.names, site.rng.random() < 0.5)
    )
    around, each = site.rng.choice(
        [("<ul>{}</ul>", "<li>{}"), ("<ol>{}</ol>", "<li>{}"), ("<div>{}</div>", "<div>{}</div>")]
    )
    return around, lambda n: each.format(body(n))


@layout()
def definitions(site):
    first, rest = site.value(site.names[0]), list(map(site.value, site.names[1:]))
    return (
        "<dl>{}</dl>",
        lambda n: f"<dt>{first(n)}" + "".join(f"<dd>{own}" for value in rest if (own := value(n))),
    )


@layout(2)
def unwrapped(site):
    first, rest = site.value(site.names[0]), site.body(site.names[1:], True)
    opening = site.rng.choice(["<h3>{}</h3>", "<h3>{}</h3>", "<div class=name>{}</div>"])
    return "<div>{}</div>", lambda n: opening.format(first(n)) + rest(n)


@layout()
def unmarked_cells(site):
    full = [name for name in site.names if all(record[name] for record in site.records)]
    return "<div>{}</div>", site.cells("<div>{}</div>", full[:4])


@layout(3)
def breaks(site):
    ending = site.rng.choice(["<br>", "<br><br>", "<hr>", "<p>"])
    body = site.line(site.names[:4], False) if ending == "<br>" else site.body(site.names, False)
    return "<div>{}</div>", lambda n: body(n) + ending


@layout()
def captioned_lines(site):
    values = dict(zip(site.titles, (site.value(name, True) for name in site.names), strict=True))
    each = site.rng.choice(["<p>{}</p>", "<div>{}</div>", "{}<br><br>"])
    return "{}", lambda n: each.format(
        "<br>".join(f"{title}: {own}" for title, value in values.items() if (own := value(n)))
    )


@layout()
def rare_lines(site):
    first, last = site.line(site.names[:-1][:3], False), site.value(site.names[-1], True)
    return (
        "<div>{}</div>",
        lambda n: f"{first(n)}<br>" + (f"{last(n)}<br>" if n % 5 == 1 and last(n) else ""),
    )


@layout(2)
def preformatted(site):
    widths = [max(len(record[name]) for record in site.records) + 3 for name in site.names]
    rule = site.rng.choice(["columns", "columns", "tabs", "bars", "paragraphs"])
    head = "".join(title.ljust(width) for title, width in zip(site.titles, widths, strict=True))
    top = site.rng.choice(
        ["", f"{head}\n", f"{words(site.rng, 1, 3)}\n\n{head}\n{'-' * len(head)}\n"]
    ) * (rule == "columns")

    def line(n):
        texts = list(site.records[n].values())
        own = [labelled(text, n, column) for column, text in enumerate(texts)]
        return {
            "columns": "".join(
                o + " " * (w - len(t)) for o, t, w in zip(own, texts, widths, strict=True)
            ),
            "tabs": "\t".join(own),
            "bars": f"| {' | '.join(own)} |",
            "paragraphs": "".join(
                f"{title}: {o}\n" for title, o in zip(site.titles, own, strict=True) if o
            ),
        }[rule]

    return f"<pre>{top}{{}}</pre>", lambda n: line(n) + "\n"


def _stray(rng):
    """Something that stands among records and is none."""
    pages = " ".join(f"<a href=/{n}>{n}</a>" for n in range(1, rng.randint(3, 9)))
    return rng.choice([
        f"{pages} <a href=/2>Next</a>",
        "<a href=/2>Older posts</a>",
        f"Showing <b>1 - 10</b> of {rng.randint(20, 900)} results",
        "Sort by: <a href=/d>Date</a> | <a href=/p>Price</a>",
        f"<span class=ad>Advertisement</span> <a href=/ad>{sentence(rng)}</a>",
        f"<h4>{words(rng, 2, 4).title()}</h4><p>{sentence(rng)}</p><button>Sign up</button>",
    ])  # fmt: skip


def _frame(rng):
    """The page around its content: nothing, or a title, a menu and a footer."""
    if rng.random() < 0.4:
        return "<body>{}"
    links = "".join(
        f"<li><a href=/{n}>{words(rng, 1, 2).title()}</a>" for n in range(rng.randint(3, 25))
    )
    menu = rng.choice(["<ul>{}</ul>", "<nav><ul>{}</ul></nav>", ""]).format(links)
    intro = rng.choice(["", "", f"<p>{sentence(rng)}.</p>"])
    title = words(rng, 1, 3).title()
    return f"<title>{title}</title>{menu}<h1>{title}</h1>{intro}{{}}<p>{words(rng, 2, 5)}</p>"


def listing(seed, source=None):
    """A page of made-up records, or of some of a labelled `source` page's."""
    rng = random.Random(f"{seed} {source and source.name}")
    records = _some_records(rng, source.truth) if source else made_up_records(rng)
    names = [name for name in records[0] if any(record[name] for record in records)]
    if len(names) < 2 or not all(record[names[0]] for record in records):
        return None
    site = Site(rng, [{name: record[name] for name in names} for record in records])
    (make,) = rng.choices(list(_LAYOUTS), list(_LAYOUTS.values()))
    around, each = make(site)
    rows = list(map(each, range(len(records))))
    body = around.replace("{}", "".join(rows))
    if rng.random() < 0.2 and len(rows) > 5 and make is not grid:
        edges = [
            0,
            *sorted(rng.sample(range(1, len(rows)), rng.randint(1, len(rows) * 2 // 3))),
            len(rows),
        ]
        section = rng.choice(["<h2>{}</h2>{}", "<div class=group><h2>{}</h2>{}</div>"])
        parts = ("".join(rows[a:b]) for a, b in pairwise(edges))
        body = "".join(
            section.format(words(rng, 1, 2).title(), around.replace("{}", part)) for part in parts
        )
    name = f"invented {make.__name__} {seed}"
    return _labelled(_frame(rng).replace("{}", body), name, source.site if source else name, names)


def idiomatic_listing(seed):
    """A page whose records are written in common idioms."""
    rng = random.Random(f"idioms {seed}")
    names, rows = invented_idioms.records(rng, rng.choice([2, 3, 4, 5, 6, 8, 10, 10, 15, 20]))
    around, each = rng.choice([
        ("<div>{}</div>", "<div>{}</div>"),
        ("<div class=results>{}</div>", "<div class=item>{}</div>"),
        ("<main>{}</main>", "<article>{}</article>"),
        ("<ol>{}</ol>", "<li><div>{}</div></li>"),
        ("<ul>{}</ul>", "<li class=result><section>{}</section></li>"),
        ("<table>{}</table>", "<tr><td>{}"),
        ("<div>{}</div>", "{}<hr>"),
    ])  # fmt: skip
    for place in rng.sample([0, 2, len(rows)], rng.choice([0, 0, 1, 1, 2]) * (len(rows) > 2)):
        rows.insert(place, _stray(rng))
    body = around.format("".join(map(each.format, rows)))
    if len(names) in (2, 3) and len(rows) > 7 and rng.random() < 0.5:  # records inside records
        own, edges = (
            makers(rng),
            [0, *sorted(rng.sample(range(1, len(rows)), len(rows) * 2 // 5)), len(rows)],
        )
        head = rng.sample(["title", "code", "date", "location", "price"], rng.randint(1, 3))
        top = rng.choice(["<div class=head>{}</div>", "<h3>{}</h3>", "{}"])
        inner = rng.choice([around, "{}"]) if each.startswith("<div") else around
        body = "".join(
            "<div class=parent>"
            + top.format(" ".join(f"<span class={name}>{own[name]()}</span>" for name in head))
            + inner.format("".join(map(each.format, rows[a:b])))
            + "</div>"
            for a, b in pairwise(edges)
        )
    name = f"invented idioms {seed}"
    return _labelled(_frame(rng).replace("{}", body), name, name, names)


def _labelled(html, name, site, names):
    def painted(match):
        paint = chr(_PAINT + int(match[1]) * _FIELDS + int(match[2]))
        return "".join(letter if letter.isspace() else paint for letter in unescape(match[3]))

    page = clustex.parse(html=LABEL.sub(r"\3", html))
    codes = np.array(
        [
            ord(c) - _PAINT
            for c in squeeze("".join(clustex.parse(html=LABEL.sub(painted, html)).texts))
        ]
    )
    record, column = (np.where(codes < 0, NONE, own) for own in np.divmod(codes, _FIELDS))
    found = Labelled(name, site, page, record, column, names)
    return found if len(found.text) == len(codes) else None


def _some_records(rng, records):
    size = min(len(records), rng.choice([4, 6, 10, 15, 25]))
    start, names = rng.randrange(len(records) - size + 1), list(records[0])
    kept = rng.sample(names, min(len(names), rng.randint(2, 7)))
    return [
        {name: record[name] for name in names if name in kept}
        for record in records[start : start + size]
    ]


def other_page(seed):
    """An article, a form or one item's details."""
    rng = random.Random(seed)

    def prose():
        paragraphs = (
            ". ".join(sentence(rng) for _ in range(rng.randint(1, 4)))
            for _ in range(rng.randint(2, 7))
        )
        return "".join(f"<p>{paragraph}.</p>" for paragraph in paragraphs)

    own = makers(rng)
    facts = [(name.title(), own[name]()) for name in rng.sample(list(own), rng.randint(3, 12))]
    row = rng.choice(["<tr><td>{}<td>{}", "<tr><th>{}<td>{}", "<tr><td>{}:<td>{}"])
    bodies = [
        prose(),
        "".join(f"<h2>{words(rng, 1, 3).title()}</h2>{prose()}" for _ in range(rng.randint(2, 6))),
        "<form>"
        + "".join(f"<p><label>{name}</label> <input></p>" for name, _ in facts)
        + "</form>",
        f"<p>{sentence(rng)}</p><table>{''.join(row.format(*fact) for fact in facts)}</table>",
        f"<p>{sentence(rng)}</p>",
    ]
    return clustex.parse(html=_frame(rng).replace("{}", rng.choice(bodies)))
