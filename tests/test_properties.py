"""Whatever the markup, the default method gives page text in a table, or a ClusTexError."""

import re
from collections import Counter
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_templates import reloaded

import clustex

SEEDED = settings(derandomize=True, deadline=None, max_examples=300, database=None)
TAGS = """a b br center dd div dl dt font h1 h3 hr i img label li nav ol p pre select span sup table
    tbody td tfoot th thead tr ul x-y""".split()
ATTRIBUTES = [
    "", "", " class=a", " class='b label'", " class=btn", " href=/x", " href='http://['", " src=i",
    " colspan=2", " rowspan=3", " rowspan=0", " colspan=99999999", " colspan=²", " hidden",
    " srcset=' '", " itemprop=name",
]  # fmt: skip
TEXTS = [
    "{n}",
    "Item {n}",
    "Cost:",
    "$",
    "{n}.50",
    ", ",
    " - ",
    "|",
    "a - b{n}",
    "Key: v{n}, To: w",
]
TEXTS += ["\n", "  ", "\t", "語{n}", "(x{n})", ". ", "and", "word " * 30 + "{n}."]
piece = st.one_of(
    st.builds("<{}{}>".format, st.sampled_from(TAGS), st.sampled_from(ATTRIBUTES)),
    st.sampled_from(TAGS).map("</{}>".format),
    st.sampled_from(TEXTS),
    st.sampled_from(TEXTS),
    st.text(max_size=4).map(lambda text: escape(text).replace("{n}", "")),
)


@st.composite
def pages(draw):
    """A run of markup, repeated with pieces left out, so that there is something to find."""
    around = draw(st.sampled_from(["<div>", "<table>", "<table><tr>", "<ul>", "<pre>", "<dl>"]))
    start = draw(st.sampled_from(["<tr><td>", "<li>", "<p>", "<dt>", "<br>", "\n", "<td>", ""]))
    record = draw(st.lists(piece, min_size=1, max_size=14))
    rng = draw(st.randoms(use_true_random=False))
    copies = (
        start + "".join(part.replace("{n}", str(n)) for part in record if rng.random() < 0.9)
        for n in range(draw(st.integers(1, 9)))
    )
    return "".join([*draw(st.lists(piece, max_size=4)), around, *copies])


def attempt(html):
    try:
        return clustex.extract(html=html, url="https://example.org/")
    except clustex.ClusTexError:
        return None


def squeezed(text):
    return "".join(text.split())


@SEEDED
@given(pages())
def test_every_value_is_page_text_and_goes_to_one_column(html):
    if (result := attempt(html)) is None:
        return
    for found in [result, *result.alternatives]:
        page, used = found.page, Counter()
        for column in found.listing.columns:
            for text, start, end in {value[1:] for value in column.values if value[2] < value[3]}:
                if "column" not in str(
                    found.rule
                ):  # a wrapped fixed-width cell skips its neighbours
                    assert squeezed(text) in squeezed(
                        page.text(start, min(end + 1, len(page.texts)))
                    )
                if squeezed(text) == squeezed(page.text(start, end)):
                    used.update(range(start, end))
        assert max(used.values(), default=1) == 1
        assert found.records.columns.is_unique
        assert len(found.records) >= 2
        assert set(found.tokens.index) == set(range(len(page.texts)))


@SEEDED
@given(pages())
def test_the_same_page_gives_the_same_table(html):
    first, second = attempt(html), attempt(html)
    assert (first is None) == (second is None)
    assert first is None or first.records.equals(second.records)


@SEEDED
@given(pages(), pages())
@pytest.mark.filterwarnings("ignore")
def test_a_saved_wrapper_gives_its_own_table_and_keeps_its_columns_elsewhere(html, other):
    if (result := attempt(html)) is None:
        return
    wrapper = reloaded(result)
    assert wrapper.apply(html=html, url="https://example.org/").records.equals(result.records)
    for text in (html + other, other):
        try:
            records = wrapper.apply(html=text).records
        except clustex.ClusTexError:
            continue
        assert list(records.columns) == list(result.records.columns)
        assert len(records) > 0


@pytest.mark.parametrize(
    "opening",
    ["<div>", "<b><i>", "<ul><li>a", "<table><tr><td>x<td>", "<span class=a>b ", "<p><a>"],
)
def test_nesting_past_the_parsers_depth_loses_no_text(opening):
    html = opening * 3000 + "innermost"
    assert clustex.parse(html=html).texts[-1].endswith("innermost")
    result = attempt(html)
    assert result is None or str(result.rule)


# The record of each layout, by the tag around its listing.
RECORDS = {
    "main": '<div class="card"><h3>Item {n}x</h3><span class="price">${n}.50</span>'
    "<p>Made in {n}</p></div>",
    "table": "<tr><td>Item {n}x</td><td><b>${n}.50</b></td><td>Made in {n}</td></tr>",
    "ul": '<li><a href="/{n}">Item {n}x</a> <i>${n}.50</i> <span>Made in {n}</span></li>',
    "div": "<b>Item {n}x</b><br><i>${n}.50</i><br>Made in {n}<hr>",
}
DAMAGE = [
    (box, tag, copies)
    for box, record in RECORDS.items()
    for tag in dict.fromkeys(re.findall("<[^>]+>", record))
    for copies in (0, 2)
]
KNOWN_FAULTS = {
    ("main", '<div class="card">', 0): "a record outside any card is left out",
    ("ul", "<li>", 0): "a record outside any item is left out",
    ("table", "<td>", 0): "a row with a cell too few is left out",
    ("table", "<td>", 2): "a row with a cell too many is left out",
    ("div", "<b>", 0): "a wrapper leaves out a record whose first field is not marked up",
    ("div", "</b>", 0): "in the last record, it makes the records start at their second field",
}


def assert_no_silent_loss(box, size, damage):
    """`damage` gives, by record, a tag and how many times it is to stand."""
    records = [RECORDS[box].format(n=n) for n in range(size)]
    wrapper = clustex.extract(html=f"<{box}>{''.join(records)}</{box}>").wrapper
    for n, (tag, copies) in damage.items():
        tag = tag.format(n=n)
        records[n] = records[n].replace(tag, tag * copies, 1)
    html = f"<{box}>{''.join(records)}</{box}>"
    for result in (clustex.extract(html=html), wrapper.apply(html=html)):
        text = result.records.to_csv() + " ".join(result.notes)
        assert [n for n in range(size) if f"Item {n}x" not in text] == []


@pytest.mark.parametrize(
    ("box", "tag", "copies"),
    [
        pytest.param(*case, marks=pytest.mark.xfail(reason=KNOWN_FAULTS[case], strict=True))
        if case in KNOWN_FAULTS
        else case
        for case in DAMAGE
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_a_missing_or_doubled_tag_costs_no_record_in_silence(box, tag, copies):
    for number in (0, 1, 6, 11):
        assert_no_silent_loss(box, 12, {number: (tag, copies)})


@pytest.mark.xfail(reason="a doubled card tag after a damaged card loses that card", strict=True)
@pytest.mark.filterwarnings("ignore")
def test_two_kinds_of_damage_side_by_side_cost_no_record_in_silence():
    assert_no_silent_loss("main", 10, {0: ("<h3>", 0), 1: ('<div class="card">', 2)})


@pytest.mark.xfail(reason="it may draw the pair above", raises=AssertionError)
@settings(SEEDED, max_examples=150)
@given(st.sampled_from(list(RECORDS)), st.integers(10, 20), st.data())
@pytest.mark.filterwarnings("ignore")
def test_damage_that_is_harmless_alone_is_harmless_together(box, size, data):
    kinds = [case[1:] for case in DAMAGE if case[0] == box and case not in KNOWN_FAULTS]
    damage = st.dictionaries(
        st.integers(0, size - 1), st.sampled_from(kinds), min_size=2, max_size=3
    )
    assert_no_silent_loss(box, size, data.draw(damage))
