"""Values that are not plain text, and markup that hides, nests or turns its records."""

import json

import pytest
from test_layouts import NAMES, NOTES, PRICES, ROWS, TOWNS, assert_has, columns, each

import clustex

HEAD = "<table><tr><th>Item<th>Cost<th>Town"
ROW = "<tr><td>{n}<td>{p}<td>{t}"
CARD = '<div class="card"><h3>{n}</h3><span class="price">{p}</span></div>'
BARE = CARD.replace(' class="card"', "")
DIGITS = list("123456")


def read(html):
    """The table, which its wrapper must give too."""
    result = clustex.extract(html=f"<h1>Workshop</h1>{html}")
    again = result.wrapper.apply(html=f"<h1>Workshop</h1>{html}")
    assert again.records.equals(result.records)
    return result.records


def cards(*parts):
    pairs = zip(NAMES, TOWNS, *parts, strict=True)
    return "".join(
        f"<article><h3>{n}</h3><p>{t}</p>{''.join(own)}</article>" for n, t, *own in pairs
    )


@pytest.mark.parametrize(
    ("markup", "price"),
    [
        ("${}<sup>50</sup>", "${}.50"),
        ("<sup>$</sup><b>{}</b><sup>50</sup>", "${}.50"),
        ("<span>£{}</span><span>50</span>", "£{}.50"),
        ("<span>${}</span> <span class=cents>50</span>", "${}.50"),
        ("<span>{}</span><sup>50</sup> €", "{},50 €"),
        ("${}<sup>.50</sup>", "${}.50"),
    ],
)
def test_cents_keep_their_decimal_mark(markup, price):
    amounts = [14, 3, 27, 120, 9, 36]
    assert_has(
        read(cards([f"<div>{markup.format(n)}</div>" for n in amounts])),
        [price.format(n) for n in amounts],
    )


@pytest.mark.parametrize(
    "mark",
    ["<sup>1</sup>", "<sup>12</sup>", "<sup><a href=#n>3</a></sup>", "<span class=note>2</span>"],
)
@pytest.mark.parametrize("every", [1, 3])
def test_a_footnote_does_not_lengthen_a_number(mark, every):
    counts = [str(1480 + n) for n in range(6)]
    rows = (f"<tr><td>{NAMES[n]}<td>{counts[n]}{mark * (n % every == 0)}" for n in range(6))
    assert list(read(f"<table><tr><th>Item<th>Sold{''.join(rows)}</table>")["sold"]) == counts


def test_a_closing_bracket_or_percent_sign_in_its_own_cell():
    cells = ["<td>8,420<td>", "<td>(3,906<td>)", "<td>12<td>%"] * 2
    rows = "".join(f"<tr><td>{name}{own}" for name, own in zip(NAMES, cells, strict=True))
    assert columns(read(f"<table><tr><th>Line<th colspan=2>2024{rows}</table>"))[1:] == [
        ["8,420", "(3,906)", "12%"] * 2
    ]


@pytest.mark.parametrize("word", ["Subtotal", "<b>Indoors</b>", "Zwischensumme", "小计"])
def test_totals_are_left_out_with_a_note(word):
    halves = each(ROW, ROWS[:3]) + f"<tr><td>{word}<td>$242.50<td>All" + each(ROW, ROWS[3:])
    with pytest.warns(UserWarning, match="left out 2 totals"):
        assert_has(read(f"{HEAD}{halves}<tr><td>Total<td>$765.75<td>All</table>"), NAMES, PRICES)


@pytest.mark.parametrize("mark", ["{}", "<b>{}</b>"])
def test_a_row_that_adds_up_by_chance_is_a_record(mark):
    rows = (
        each("<tr><td>{n}<td>{i}<td>{i}0", ROWS[:2]) + f"<tr><td>{mark.format(NAMES[2])}<td>3<td>30"
    )
    assert_has(read(f"<table><tr><th>Item<th>Bay<th>Count{rows}</table>"), NAMES[:3])


def test_a_firm_called_total_is_a_record():
    rows = [*ROWS[:4], ("Total", "$9.00", "Paris", ""), *ROWS[4:]]
    assert len(read(f"{HEAD}{each(ROW, rows)}</table>")) == 7


@pytest.mark.parametrize(
    "html",
    [
        HEAD + each("<tr><td>{n}<th>{p}<td>{t}", ROWS[:1]) + each(ROW, ROWS[1:]),
        HEAD + each("<tr><th>{n}<td>{p}<td>{t}", ROWS[:1]) + each(ROW, ROWS[1:]),
        HEAD + each(ROW, ROWS[:3]) + each("<tr style='DISPLAY : none'" + ROW[3:], ROWS[3:]),
        HEAD + each(ROW, ROWS[:3]) + "<tbody hidden>" + each(ROW, ROWS[3:]),
        HEAD + each(ROW) + each(ROW.replace("<tr", "<tr hidden"), ROWS[:2]),
        HEAD + each(ROW) + "<tr hidden><td>{{ name }}<td>{{ price }}<td>{{ town }}",
        each(CARD, ROWS[:3]) + f"<div style='display:none'>{each(CARD, ROWS[3:])}</div>",
        each(CARD.replace("<div", "<div style='backface-visibility:hidden;float:none'")),
        each(CARD, ROWS[:3]).removesuffix("</div>") + each(CARD, ROWS[3:]),
        each(CARD.removesuffix("</div>")),
        each(BARE, ROWS[:2]).removesuffix("</div>") + each(BARE, ROWS[2:]),
        f"<div style='visibility: hidden'>{HEAD}{each(ROW)}</table></div>",
        each("<font size=2><a href=/{i}>{n}</a> {p}<br>"),
        "<ul>" + each("<li><font size=2><b>{n}</b> {p}"),
        each(f"<x-card><template shadowrootmode=open>{CARD}</template></x-card>"),
    ],
    ids=[
        "a th in a row", "a first th", "paged rows", "collapsed rows", "hidden duplicates",
        "hidden blank", "collapsed cards", "backface", "unclosed card", "no card closed",
        "unclosed bare card", "waiting table", "unclosed font", "font in items", "shadow roots",
    ],
)  # fmt: skip
def test_each_record_comes_once(html):
    assert_has(read(html), NAMES, PRICES)


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        ("<td style='visibility:hidden'>$1<td>Ely", ["", "Ely"]),
        ("<td colspan='2px'>Free", ["Free", ""]),
    ],
)
def test_odd_cells_shift_nothing(cells, wanted):
    table = read(f"{HEAD}<th>Bay{each(ROW + '<td>{i}')}<tr><td>Yew bow{cells}<td>7</table>")
    assert list(table.fillna("").iloc[-1]) == ["Yew bow", *wanted, "7"]


def test_a_style_sheet_hides_copies_but_not_data():
    card = CARD.replace("{p}", "<i class=sr>{p}</i>{p}").replace(
        "</div>", "<p class=more>{d}</p></div>"
    )
    table = read(f"<style>.sr, .more {{display: none}}</style>{each(card)}")
    assert columns(table) == [NAMES, PRICES, NOTES]


@pytest.mark.parametrize(
    ("markup", "wanted"),
    [
        ("<time datetime=2024-05-0{0}>{0} days ago</time>", "2024-05-0{}"),
        ("<span title='{0} May 2024'>{0} days ago</span>", "{} May 2024"),
        ("<span aria-label='{} out of 6 stars'><i></i></span>", "{} out of 6 stars"),
        ("<img src=s.png alt='Rated {}'>", "Rated {}"),
        ("<i class='icon stars-{}'></i>", "{}"),
        ("<i class='a-star-{}-5'></i>", "{}.5"),
        ("<div class=rating><b style='width:{}0%'></b></div>", "{}0%"),
        ("<input name=n value=x{}>", "x{}"),
        ("<select><option>None<option selected>Bay {}</select>", "Bay {}"),
    ],
)
def test_an_attribute_that_says_more_is_a_column(markup, wanted):
    html = cards(map(markup.format, DIGITS))
    assert_has(read(html), NAMES, TOWNS, list(map(wanted.format, DIGITS)))
    assert "from attributes" in str(clustex.extract(html=html).rule)


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("<img src=a.png alt=Yes>", "<img src=b.png alt=No>"),
        ("<i class='fa fa-check'></i>", "<i class='fa fa-times'></i>"),
        ("<img src=/i/tick.gif>", "<img src=/i/cross.gif>"),
        ("<input type=checkbox checked>", "<input type=checkbox>"),
    ],
)
def test_ticks_and_crosses_take_their_columns_title(yes, no):
    rows = "".join(
        f"<tr><td>{n}<td>{p}<td>{(yes, no)[i % 3 == 0]}" for i, (n, p, *_) in enumerate(ROWS)
    )
    assert (
        list(read(f"<table><tr><th>Item<th>Cost<th>Oiled{rows}</table>")["oiled"])
        == ["No", "Yes", "Yes"] * 2
    )


@pytest.mark.parametrize(
    "markup",
    [
        "<img src=p.png alt='Photo of {n}'>",
        "<a href=/ title='{n}'></a>",
        "<input type=password value=secret{i}>",
        "<input type=' HIDDEN' value=secret{i}>",
        "<input autocomplete=current-password value=secret{i}>",
        "<input name=quantity value=1>",
    ],
)
def test_other_attributes_are_no_column(markup):
    assert columns(read(each(CARD.replace("</div>", f"{markup}</div>")))) == [NAMES, PRICES]


@pytest.mark.parametrize("dots", ["...", "…"])
def test_a_title_cut_short_is_completed(dots):
    short = [
        (f"<a title='{d}'>{d[:20]}{dots}</a>" if len(n) > 9 else n, p, t, d) for n, p, t, d in ROWS
    ]
    assert list(read(each(CARD, short))["title_full"]) == [
        d if len(n) > 9 else n for n, *_, d in ROWS
    ]


ITEMS = [{"name": n, "offer": {"price": p}, "tags": [t, "<b>"]} for n, p, t, _ in ROWS]
LIST = {
    "@type": "ItemList",
    "itemListElement": [{"@type": "ListItem", "item": own} for own in ITEMS],
}


@pytest.mark.parametrize(
    ("html", "origin"),
    [
        (f"<script type=application/ld+json>{json.dumps(LIST)}</script>", "JSON"),
        (
            f"<script type=application/json>{json.dumps({'props': {'items': ITEMS}})}</script>",
            "props.items",
        ),
        (f"<script>window.STATE = {json.dumps({'hits': ITEMS})}; start()</script>", "hits"),
        (f"<!-- <table>{each('<tr><td>{n}</td><td>{p}</td></tr>')}</table> -->", "comment"),
    ],
)
def test_an_embedded_listing_is_the_result_only_if_nothing_competes(html, origin):
    assert_has(read(html), NAMES, PRICES)
    assert origin in str(clustex.extract(html=html).rule)
    assert NAMES[0] in set(clustex.extract(html=html).tokens["text"])
    shown = clustex.extract(html=each("<article><h3>{t}</h3><p>{d}</p><b>{i}</b></article>") + html)
    assert_has(shown.records, TOWNS)
    assert_has(shown.alternatives[0].records, NAMES, PRICES)
    with pytest.raises(clustex.NoListingError):
        clustex.extract(html=f"<h1>Care</h1><p>{'. '.join(NOTES * 3)}</p>{html}")


def test_json_keeps_its_keys_lists_and_markup_as_text():
    table = read(f"<script type=application/json>{json.dumps(ITEMS)}</script>")
    assert table.iloc[0].to_dict() == {
        "name": NAMES[0],
        "offer_price": PRICES[0],
        "tags": "Leeds; <b>",
    }


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        (
            "<div class=order><p><b>{}</b> <i>{}</i></p>{}</div>",
            "<div class=line><a>{n}</a> <span>{p}</span></div>",
        ),
        ("<section><h2>{}</h2><p>{}</p><table>{}</table></section>", "<tr><td>{n}<td>{p}"),
    ],
)
def test_inner_records_have_their_parents_fields(outer, inner):
    parents = [
        ("Quay View", "Ashwick", ROWS[:3]),
        ("Old Mill", "Corrow", ROWS[3:4]),
        ("Heron House", "Dunmere", ROWS[4:]),
    ]
    table = read("".join(outer.format(a, b, each(inner, rows)) for a, b, rows in parents))
    assert_has(table, NAMES, PRICES, *([own[n] for own in parents for _ in own[2]] for n in (0, 1)))


def test_replies_in_a_thread_are_records():
    def post(number, *replies):
        own = f"<div class=body><b>{TOWNS[number]}</b><p>{NOTES[number]}</p></div>"
        return f"<li class=comment>{own}<ol>{''.join(replies)}</ol></li>"

    assert_has(
        read(f"<ol>{post(0, post(1, post(2)), post(3))}{post(4)}{post(5)}</ol>"), TOWNS, NOTES
    )


def test_a_comparison_gives_a_row_for_each_column():
    features = {
        "": NAMES,
        "Price": PRICES,
        "Height": [f"{n}0 cm" for n in DIGITS],
        "Weight": [f"{n} kg" for n in DIGITS],
        "Made in": TOWNS,
    }
    rows = "".join(f"<tr><td>{name}<td>{'<td>'.join(own)}" for name, own in features.items())
    table = read(f"<table>{rows}</table>")
    assert columns(table) == list(features.values())
    assert list(table)[1:] == ["price", "height", "weight", "made_in"]


def test_unclosed_tags_past_the_parsers_depth_are_reported():
    with pytest.warns(UserWarning, match="nest over 500 deep"):
        assert (
            len(clustex.extract(html=each(CARD.removesuffix("</div>"), ROWS * 100)).records) > 500
        )


def test_half_an_emoji_in_json_costs_only_itself():
    items = json.dumps([{"name": f"{n} \ud83d", "price": p} for n, p, *_ in ROWS])
    assert_has(read(f"<script type=application/json>{items}</script>"), PRICES)
