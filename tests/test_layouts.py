"""The default method on one small page for each layout that it should read."""

import pytest

import clustex

NAMES = ["Alder stool", "Birch shelf", "Cedar chest", "Elm bench", "Larch crate", "Oak table"]
PRICES = ["$40.00", "$72.50", "$130.00", "$95.25", "$18.00", "$410.00"]
TOWNS = ["Leeds", "York", "Bath", "Hull", "Ely", "Ripon"]
NOTES = [
    "Turned by hand from one log and finished with two coats of linseed oil",
    "Five boards on iron brackets, cut to the length of your wall",
    "Keeps moths out of blankets and doubles as a window seat for two",
    "Weathers to silver outdoors and needs no care beyond a yearly scrub",
    "Slatted sides let apples breathe all through the winter months",
    "Seats eight at a pinch, with a drawer for cutlery at either end",
]
ROWS = list(zip(NAMES, PRICES, TOWNS, NOTES, strict=True))
MENU = "".join(f'<li><a href="/{n}">Aisle {n}</a>' for n in "ABCDEFGHIJKLMNOPQRST")


def each(pattern, rows=ROWS):
    return "".join(
        pattern.format(n=n, p=p, t=t, d=d, i=i) for i, (n, p, t, d) in enumerate(rows, 1)
    )


def table(body):
    page = f"<title>Shop</title><ul>{MENU}</ul><h1>Workshop</h1>{body}<p>Open daily</p>"
    return clustex.extract(html=page).records


def columns(records):
    return [list(column.fillna("")) for name, column in records.items()]


def assert_has(records, *wanted):
    found = columns(records)
    assert [column for column in wanted if column not in found] == [], records.to_string()


LAYOUTS = {
    "plain table": "<table>" + each("<tr><td>{n}<td>{p}<td>{t}") + "</table>",
    "td header": "<table><tr><td>Item<td>Cost<td>Town"
    + each("<tr><td>{n}<td>{p}<td>{t}")
    + "</table>",
    "repeated header": "<table>"
    + "".join(
        "<tr><th>Item<th>Cost<th>Town" + each("<tr><td>{n}<td>{p}<td>{t}", rows)
        for rows in (ROWS[:3], ROWS[3:])
    )
    + "</table>",
    "totals row": "<table>"
    + each("<tr><td>{n}<td>{p}<td>{t}")
    + "<tfoot><tr><td>Total<td>$765.75<td>All</table>",
    "two rows": "<table>" + each("<tr><td colspan=2><b>{n}</b><tr><td>{p}<td>{t}") + "</table>",
    "three rows and a spacer": "<table>"
    + each("<tr><td><a href=/{i}>{n}</a><tr><td><i>{p}</i><tr><td><small>{t}</small><tr><td>&nbsp;")
    + "</table>",
    "a table each": each(
        "<table><tr><th>Item<td>{n}<tr><th>Cost<td>{p}<tr><th>Town<td>{t}</table>"
    ),
    "table as grid": "<table>"
    + "".join(
        "<tr>" + each("<td><b>{n}</b><br>{p}<br><i>{t}</i>", ROWS[i : i + 2]) for i in (0, 2, 4)
    )
    + "</table>",
    "bare divs": "<div>" + each("<div><div>{n}</div><div>{p}</div><div>{t}</div></div>") + "</div>",
    "div table": '<div><div class="row head"><div>Item</div><div>Cost</div><div>Town</div></div>'
    + each('<div class="row"><div>{n}</div><div>{p}</div><div>{t}</div></div>')
    + "</div>",
    "rows of cards": "".join(
        '<div class="row">'
        + each('<div class="col"><h4>{n}</h4><p>{p}</p><span>{t}</span></div>', rows)
        + "</div>"
        for rows in (ROWS[:3], ROWS[3:])
    ),
    "definitions": "<dl>" + each("<dt>{n}<dd>{p}<dd>{t}") + "</dl>",
    "headings": each("<h3>{n}</h3><p>{p}</p><address>{t}</address>"),
    "rules": "<div>" + each("<b>{n}</b><br>{p}<br>{t}<hr>") + "</div>",
    "blank lines": "<div>" + each("{n}<br>{p}<br>{t}<br><br>") + "</div>",
    "lines": "<p>" + each("<a href=/{i}>{n}</a> <i>{p}</i> {t}<br>") + "</p>",
    "dashes": "<ul>" + each("<li>{n} - {p} - {t}") + "</ul>",
    "commas": "<ul>" + each("<li>{n}, {p}, {t}") + "</ul>",
    "bars after a link": "<ul>" + each("<li><a href=/{i}>{n}</a> | {p} | {t}") + "</ul>",
    "captions in bold": each("<p><b>Item:</b> {n}<br><b>Cost:</b> {p}<br><b>Town:</b> {t}</p>"),
    "captions in lines": each("<p>Item: {n}<br>Cost: {p}<br>Town: {t}</p>"),
    "fixed width": "<pre>Stock list\n\nItem           Cost  Town\n-----------------------\n"
    + each("{n:12}{p:>8}  {t}\n")
    + "</pre>",
    "preformatted paragraphs": "<pre>" + each("Item: {n}\nCost: {p}\nTown: {t}\n\n") + "</pre>",
    "adverts": "<div>"
    + each('<div class="hit"><h3>{n}</h3><b>{p}</b> <i>{t}</i></div>', ROWS[:2])
    + '<div class="ad"><a href="/ad">Cheap flights to anywhere you like</a></div>'
    + each('<div class="hit"><h3>{n}</h3><b>{p}</b> <i>{t}</i></div>', ROWS[2:])
    + "</div>",
    "custom elements": each(
        "<x-card><x-name>{n}</x-name><x-cost>{p}</x-cost><x-at>{t}</x-at></x-card>"
    ),
    "linked cards": each('<a href="/{i}"><span>{n}</span><span>{p}</span><span>{t}</span></a>'),
    "unwrapped cells": "<div>"
    + each('<div class="n">{n}</div><div class="p">{p}</div><div class="t">{t}</div>')
    + "</div>",
    "unmarked cells": "<div>" + each("<div>{n}</div><div>{p}</div><div>{t}</div>") + "</div>",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_field_is_one_column(layout):
    records = table(LAYOUTS[layout])
    assert_has(records, NAMES, PRICES, TOWNS)
    assert len([name for name in records if not name.endswith("_url")]) == 3


@pytest.mark.parametrize(
    "layout",
    ["td header", "repeated header", "a table each", "div table", "captions in bold",
     "captions in lines", "fixed width", "preformatted paragraphs"],
)  # fmt: skip
def test_headers_and_captions_name_the_columns(layout):
    assert list(table(LAYOUTS[layout]).columns) == ["item", "cost", "town"]


@pytest.mark.parametrize("line", ["{n:14}{p:10}{t}\n", "{n}\t{p}\t{t}\n", "| {n} | {p} | {t} |\n"])
def test_plain_text_files(line):
    assert_has(clustex.extract(each(line).encode()).records, NAMES, PRICES, TOWNS)


def test_wide_characters_keep_their_columns():
    text = (
        "東京      14,0   晴れ\n名古屋    12,5   曇り\n津        11,0   雨\n鹿児島    17,5   雪\n"
    )
    records = clustex.extract(text.encode()).records
    assert_has(records, ["東京", "名古屋", "津", "鹿児島"], ["晴れ", "曇り", "雨", "雪"])


def test_three_records_beside_a_long_menu():
    records = table(each('<div class="item"><h3>{n}</h3><span>{p}</span></div>', ROWS[:3]))
    assert_has(records, NAMES[:3], PRICES[:3])


def test_stacked_headers_and_spans():
    records = table(
        "<table><tr><th rowspan=2>Item<th colspan=2>Cost<tr><th>Net<th>Gross"
        + each("<tr><td>{n}<td>{i}<td>{p}")
        + "<tr><td>Yew bow<td colspan=2>on request</table>"
    )
    assert list(records.columns) == ["item", "cost_net", "cost_gross"]
    assert list(records.fillna("").iloc[-1]) == ["Yew bow", "on request", ""]


def test_tables_with_columns_in_another_order_are_matched_by_header():
    records = table(
        "<table><tr><th>Item<th>Cost<th>Town"
        + each("<tr><td>{n}<td>{p}<td>{t}", ROWS[:3])
        + "</table><table><tr><th>Item<th>Town<th>Cost"
        + each("<tr><td>{n}<td>{t}<td>{p}", ROWS[3:])
        + "</table>"
    )
    assert_has(records, NAMES, PRICES, TOWNS)


def test_unrelated_tables_are_alternatives():
    result = clustex.extract(
        html="<table><tr><th>Item<th>Note" + each("<tr><td>{n}<td>{d}") + "</table>"
        "<table><tr><th>Town<th>Fare" + each("<tr><td>{t}<td>{p}") + "</table>"
    )
    assert_has(result.records, NAMES, NOTES)
    assert_has(result.alternatives[0].records, TOWNS, PRICES)


@pytest.mark.parametrize("mark", ["<b>{}</b>", '<span class="hl">{}</span>', "<em>{}</em>"])
def test_highlighted_words_stay_in_their_sentence(mark):
    def lit(text):
        words = {"and", "of", "a", "Oak", "shelf", "Turned", "the"}
        return " ".join(mark.format(word) if word in words else word for word in text.split())

    rows = [(lit(n), p, t, lit(d)) for n, p, t, d in ROWS]
    records = table(each("<div><a href=/{i}>{n}</a><br>{d}<br><cite>{t}</cite></div>", rows))
    assert_has(records, NAMES, NOTES, TOWNS)


def test_missing_values_shift_nothing_without_classes():
    facts = [("3 beds", "80 m²"), ("", "45 m²"), ("2 beds", ""), ("4 beds", "120 m²")] * 2
    cards = "".join(
        f"<li><h3>Flat {chr(65 + n)}</h3>" + "".join(f"<span>{f}</span>" for f in own if f)
        for n, own in enumerate(facts)
    )
    assert_has(table(f"<ol>{cards}</ol>"), *map(list, zip(*facts, strict=True)))


def test_captions_identify_values_in_any_order():
    pairs = [
        [("Town", t), ("Maker", n)][:: 1 if i % 2 else -1] + [("Wood", "ash")] * (i > 3)
        for i, (n, _, t, _) in enumerate(ROWS)
    ]
    cards = "".join(
        f"<div><h3>{note}</h3><dl>" + "".join(f"<dt>{k}<dd>{v}" for k, v in own) + "</dl></div>"
        for note, own in zip(NOTES, pairs, strict=True)
    )
    records = table(cards)
    assert list(records["town"]) == TOWNS
    assert list(records["maker"]) == NAMES
    assert records["wood"].count() == 2


@pytest.mark.parametrize(
    ("tag", "between"), [("<a href=/tag/{0}>{0}</a>", ", "), ('<span class="tag">{}</span>', " ")]
)
def test_repeated_values_share_a_cell(tag, between):
    tags = [["new"], ["oiled", "new"], ["rustic", "oiled", "sale"], [], ["sale"], ["new", "rustic"]]
    cards = "".join(
        f"<article><h2>{name}</h2><div>{between.join(map(tag.format, own))}</div></article>"
        for name, own in zip(NAMES, tags, strict=True)
    )
    assert_has(table(cards), NAMES, ["; ".join(own) for own in tags])


def test_a_price_in_several_elements_is_one_value():
    rows = [(n, f"<i>$</i><b>{p[1:-3]}</b><sup>{p[-3:]}</sup>", t, d) for n, p, t, d in ROWS]
    assert_has(table(each("<div><h3>{n}</h3>{p}<p>{t}</p></div>", rows)), PRICES)


def test_a_sale_price_stays_in_the_price_column():
    plain = '<li><h3>{n}</h3><div><span class="price">{p}</span></div>'
    sale = '<li><h3>{n}</h3><div><del>$999.00</del> <p><span class="price">{p}</span></p></div>'
    records = table(f"<ol>{each(plain, ROWS[:4])}{each(sale, ROWS[4:])}</ol>")
    assert_has(records, PRICES, [""] * 4 + ["$999.00"] * 2)


def test_a_rare_description_is_kept():
    lines = [f"<a href=/{i}>W{i}0</a> - {n}<br>" for i, n in enumerate(NAMES * 3)]
    lines[4] += f"{NOTES[0]}<br>"
    assert_has(table("".join(lines)), NAMES * 3, [""] * 4 + [NOTES[0]] + [""] * 13)


@pytest.mark.parametrize(
    ("around", "heading", "record"),
    [
        ("{}", "<h2>{}</h2>", "<p><b>{n}</b> {p}</p>"),
        ("<table>{}</table>", "<tr><th colspan=2>{}", "<tr><td>{n}<td>{p}"),
        ("<ul>{}</ul>", '<li class="header">{}', "<li><a href=/{i}>{n}</a> <i>{p}</i>"),
        ("<dl>{}</dl>", "<h3>{}</h3>", "<dt>{n}<dd>{p}</dd>"),
    ],
)
def test_section_headings_become_a_column(around, heading, record):
    halves = [("Indoors", ROWS[:3]), ("Outdoors", ROWS[3:])]
    records = table(around.format("".join(heading.format(h) + each(record, r) for h, r in halves)))
    assert_has(records, NAMES, PRICES)
    assert list(records["section"]) == ["Indoors"] * 3 + ["Outdoors"] * 3


def test_buttons_and_captions_are_not_columns_but_constant_data_is():
    records = table(
        each(
            '<div class="card"><h3 itemprop="name">{n}</h3><span class="stock">In stock</span>'
            '<p>Made in <a href="/{t}">{t}</a></p><a href="/{i}">Read more</a>'
            "<button>Add to basket</button></div>"
        )
    )
    assert list(records.columns) == ["name", "stock", "made_in", "made_in_url", "read_more_url"]


def test_addresses_are_resolved_when_the_page_has_one():
    html = each('<div><img src="data:," data-src="i/{i}.png"><a href="../{i}">{n}</a> {p}</div>')
    records = clustex.extract(html=html, url="https://shop.example/wood/all/").records
    assert records["image_url"][0] == "https://shop.example/wood/all/i/1.png"
    assert records["title_url"][5] == "https://shop.example/wood/6"


def test_line_ends_leave_an_address():
    records = table(each('<div><a href="\n/wood/\n{i}\t">{n}</a> {p}</div>'))
    assert records["title_url"][0] == "/wood/1"


def test_a_class_cannot_make_text_look_like_an_address():
    records = table(each('<div><h3 class="job-url">{n}</h3><p class="layout-flow">{t}</p></div>'))
    assert records.columns[0] == "title" and "layout" not in records.columns[1]


def test_right_to_left_text_is_kept_exactly():
    jobs = ["מהנדס תוכנה", "מורה לערבית", "محاسب أول", "نجار أثاث"]
    cells = "".join(f"<tr><td>{job}<td>{n}" for n, job in enumerate(jobs))
    records = table(f'<table dir="rtl"><tr><th>משרה<th>מספר{cells}</table>')
    assert list(records["משרה"]) == jobs


def test_tokens_and_rule_explain_the_table():
    result = clustex.extract(html=f"<h1>Shop</h1><ul>{each('<li>{n} - {p}')}</ul>")
    first = result.tokens[result.tokens["record"] == 0]
    assert list(first["text"]) == [NAMES[0], PRICES[0]]
    assert list(first["field"]) == list(result.records.columns)
    assert result.tokens["record"].isna().sum() == 1
    assert "ul > li" in str(result.rule)


ARTICLE = "".join(f"<p>{a}. {b}.</p>" for a, b in zip(NOTES, NOTES[::-1], strict=True))


@pytest.mark.parametrize(
    "body",
    [
        ARTICLE,
        f"<h2>Care</h2>{ARTICLE}<h2>History</h2>{ARTICLE}<h2>Prices</h2>{ARTICLE}",
        "<form>" + each("<p><label>{t}</label> <input></p>") + "</form>",
        f"<p>{NOTES[0]}</p><table><tr><td>Height<td>45 cm<tr><td>Wood<td>Alder"
        "<tr><td>Weight<td>3 kg<tr><td>Finish<td>Oil</table>",
        "<p>Back soon</p>",
    ],
    ids=["article", "article with headings", "form", "one item", "next to nothing"],
)
def test_pages_without_a_listing_are_refused(body):
    with pytest.raises(clustex.NoListingError, match="no listing found"):
        clustex.extract(html=f"<nav><ul>{MENU}</ul></nav><h1>Workshop</h1>{body}")


def test_a_word_that_only_some_prices_have_is_kept():
    card = "<div><h3>{n}</h3><p>%s<b>{p}</b></p></div>"
    records = table(each(card % "from ", ROWS[:2]) + each(card % "", ROWS[2:]))
    assert_has(records, PRICES, ["from"] * 2 + [""] * 4)


def test_a_footnote_is_no_part_of_a_number():
    note = '<sup class="reference"><a href="#note">[1]</a></sup>'
    rows = [(n, p + note * (i == 2), t, d) for i, (n, p, t, d) in enumerate(ROWS)]
    assert_has(table("<table><tr><th>Item<th>Cost" + each("<tr><td>{n}<td>{p}", rows)), PRICES)


def test_a_heading_between_records_belongs_to_those_after_it():
    post = "<div class=post><h3>{n}</h3><p>{d}</p></div>"
    days = "".join(
        f"<h2>Day {a}</h2>{each(post, ROWS[a:b])}" for a, b in [(0, 1), (1, 3), (3, 4), (4, 6)]
    )
    assert list(table(days)["section"]) == [f"Day {n}" for n in (0, 1, 1, 3, 4, 4)]


def test_names_that_end_with_a_colon_are_not_captions():
    authors = ["Ann Lee:", "Ann Lee:", *(f"Writer {letter}:" for letter in "ABCDEFGHIJKLMNOP")]
    items = "".join(f"<li>{who} <a href=/{n}>Paper {n}</a>" for n, who in enumerate(authors))
    assert_has(table(f"<ol>{items}</ol>"), [name.rstrip(":") for name in authors])


def test_fields_align_when_only_some_records_wrap_them():
    inner = '<h3>{n}</h3><span class="price">{p}</span>'
    bare = f'<div class="card">{inner}<i>{{t}}</i></div>'
    wrapped = f'<div class="card"><div class="body">{inner}</div><i>{{t}}</i></div>'
    assert_has(table(each(bare, ROWS[:3]) + each(wrapped, ROWS[3:])), NAMES, PRICES, TOWNS)


def test_a_constant_value_in_a_linked_card_is_no_button():
    card = '<a href="/{i}"><h3>{n}</h3><span class="month">May</span><p>{d}</p></a>'
    assert list(table(each(card))["month"]) == ["May"] * 6


def test_a_range_is_not_cut_at_its_dash():
    records = table("<ol>" + each("<li><b>{n}</b> <i>May {i} - 1{i}, in {t}</i>") + "</ol>")
    assert records.iloc[0, 1] == "May 1 - 11, in Leeds"


def test_the_first_record_needs_no_paragraph_tag():
    assert_has(table("<div>" + each("<b>{n}</b> {d}<p>") + "</div>"), NAMES, NOTES)


def test_a_rare_row_under_a_record_is_its_note():
    rows = [each("<tr><td>{n}<td>{p}<td>{t}", [row]) for row in ROWS * 2]
    rows[1] += f"<tr><td colspan=3>{NOTES[0]}"
    result = clustex.extract(html=(html := f"<table>{''.join(rows)}</table>"))
    assert list(result.records["note"].fillna("")) == ["", NOTES[0], *[""] * 10]
    assert result.wrapper.apply(html=html).records.equals(result.records)


def test_captions_need_no_colon():
    card = "<table><tr><td colspan=2><b>{n}</b><tr><td>Town<td>{t}<tr><td>Note<td>{d}</table><br>"
    records = table(each(card))
    assert (list(records["town"]), list(records["note"])) == (TOWNS, NOTES)


def test_links_with_a_picture_each_are_no_menu():
    tiles = each("<li><img src={i}.jpg><a href=/{i}>{n}</a>")
    assert_has(table(f"<div><ol>{tiles}</ol></div>"), NAMES)


def test_a_crossed_out_price_is_not_the_price():
    card = '<li><h3>{n}</h3><span class="price">%s</span>'
    now, was = '<span class="amount">{p}</span>', '<del><span class="amount">$999.00</span></del>'
    sale = card % f"{was} <ins>{now}</ins>"
    records = table(f"<ol>{each(card % now, ROWS[:3])}{each(sale, ROWS[3:])}</ol>")
    assert_has(records, PRICES)
    assert records["old_price"].count() == 3


def test_a_header_in_a_table_of_its_own():
    head = "<table><tr><th>Item<th>Cost</table>"
    records = table(f"{head}<div><table>{each('<tr><td>{n}<td>{p}')}</table></div>")
    assert list(records.columns) == ["item", "cost"]


@pytest.mark.parametrize(
    "card",
    [
        '<li class="{t}"><b>{n}</b> <i>{p}</i>',
        '<li><b class="{t}">{n}</b> <i class="in-{t}">{p}</i>',
        '<div class="{t} item"><b class="{t}">{n}</b> {p}</div>',
    ],
)
def test_a_class_of_each_records_own_does_not_set_it_apart(card):
    records = table(f"<ol>{each(card)}</ol>")
    assert_has(records, NAMES, PRICES)
    assert records.shape == (6, 2)
    others = [(n, p, f"{t}ford", d) for n, p, t, d in ROWS]
    wrapper = clustex.extract(html=f"<ol>{each(card)}</ol>").wrapper
    assert_has(wrapper.apply(html=f"<ol>{each(card, others)}</ol>").records, NAMES, PRICES)
