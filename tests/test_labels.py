import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clustex
from clustex import ClusTexError, Labels
from clustex.evaluation.labels import Record
from clustex.evaluation.places import locate

# Files of this version must open in every later release, so this text never changes.
VERSION_1 = """{"format": "clustex-labels", "version": 1, "page": "a.html", "labeller": "Zoë",
"kind": "hand", "fields": ["code", "title"], "records": [
{"values": {"code": "007", "title": "Größe"}, "tokens": {"code": [3]}, "reviewed": true},
{"values": {"code": "008"}, "reviewed": false}]}"""
RECORDS = [
    Record({"code": "007", "title": "Größe"}, {"code": [3]}),
    Record({"code": "008"}, {}, False),
]
LABELS = Labels(["code", "title"], RECORDS, "Zoë", "hand", "a.html")


def load(folder, text):
    (folder / "a.json").write_text(text, "utf-8")
    return Labels.load(folder / "a.json")


def test_version_1_opens_and_survives_saving(tmp_path):
    assert load(tmp_path, VERSION_1) == LABELS
    LABELS.save(tmp_path / "b.json")
    assert Labels.load(tmp_path / "b.json") == LABELS
    assert LABELS.credit == "hand-labelled by Zoë, 1 of 2 unreviewed"


def test_unsound_labels_do_not_replace_a_file(tmp_path):
    load(tmp_path, VERSION_1)
    with pytest.raises(ClusTexError, match="'title' is not among"):
        Labels(["code"], RECORDS).save(tmp_path / "a.json")
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == [VERSION_1]


def test_a_csv_file_is_labels_of_unknown_make(tmp_path):
    (tmp_path / "a.CSV").write_text("Courses;\ncode;title\n007;Größe\n;\n008;\n", "utf-16")
    labels = Labels.load(tmp_path / "a.CSV")
    assert labels.table.equals(LABELS.table)
    assert labels.credit == "labelled by an unnamed labeller"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("]}", "", "not valid JSON"),
        ("clustex-labels", "other", "not a label file"),
        ('"version": 1', '"version": 2', "needs a newer clustex"),
        ('"hand"', '"robot"', '"kind" must be'),
        ('"008"', "8", "record 2: .* text in quotes"),
        ('{"code": "008"}', '{"cod": "008"}', "record 2: 'cod' is not among"),
        ("[3]", '["3"]', "record 1: .* whole numbers"),
        ('["code", "title"]', '["code", "code"]', "twice"),
    ],
)
def test_damaged_files_are_refused_with_the_reason(tmp_path, old, new, cause):
    with pytest.raises(ClusTexError, match=cause):
        load(tmp_path, VERSION_1.replace(old, new))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "code", "hand"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["values", "code"]), inner),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([*json.loads(VERSION_1), "values", "tokens", "reviewed"]), JSON)
def test_any_damage_gives_sound_labels_or_a_refusal(tmp_path_factory, key, value):
    content = json.loads(VERSION_1)
    (content if key in content else content["records"][0])[key] = value
    folder = tmp_path_factory.getbasetemp()
    try:
        labels = load(folder, json.dumps(content))
    except ClusTexError:
        return
    labels.save(folder / "b.json")
    assert Labels.load(folder / "b.json") == labels


@pytest.mark.parametrize("example", clustex.load_examples(), ids=lambda example: example.name)
def test_text_alone_finds_the_stored_places_in_any_order(example):
    page, stored = clustex.parse(example.page), [r.tokens for r in example.labels.records]
    assert locate(Labels.load(example.labels.table), page) == stored
    assert locate(Labels.load(example.labels.table.iloc[::-1, ::-1]), page) == stored[::-1]


def test_values_across_inside_and_above_records_are_found():
    page = clustex.parse(
        html="<h2>Nuts</h2><p>Big <b>red</b> one<i>3 kg, dry</i><p>Small one<i>1 kg, wet</i>"
    )
    fields = ["group", "name", "weight", "state", "gone"]
    rows = [["Nuts", "Big red one", "3 kg", "dry", "x"], ["Nuts", "Small one", "1 kg", "wet", "x"]]
    records = [Record(dict(zip(fields, row, strict=True))) for row in rows]
    found = locate(Labels(fields, records), page)
    assert [list(places.values()) for places in found] == [
        [[0], [1, 2, 3], [4], [4], []],
        [[0], [5], [6], [6], []],
    ]


def test_copies_in_a_menu_are_not_taken_for_values():
    rows = [["Ayr", "Bute", "7"], ["Bute", "Coll", "7"], ["Coll", "Ayr", "0"], ["Ayr", "Coll", "0"]]
    menu = ["Ayr", "Bute", "Coll", "Week", "0", "7", "More", "Results"]
    texts = menu + [text for row in rows for text in [*row, "Report", "0", "comments"]]
    page = clustex.parse(html="".join(f"<p>{text}" for text in texts))
    records = [Record(dict(zip("abc", row, strict=True))) for row in rows]
    expected = [{"a": [at], "b": [at + 1], "c": [at + 2]} for at in range(8, 32, 6)]
    assert locate(Labels(list("abc"), records), page) == expected


def test_stale_places_are_found_again():
    example = clustex.load_example("nyu")
    page = clustex.parse(html=example.page.read_text().replace("<H2>", "<P>News<H2>"))
    moved = [{f: [p + 1] for f, (p,) in r.tokens.items()} for r in example.labels.records]
    assert locate(example.labels, page) == moved
