import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustex import ClusTexError
from clustex.table.export import write_parts
from clustex.table.spreadsheet import parse_table, read_table

CLEAN = 'code,title,price\n007,"Café, crème",4.50\nNA,Größe,\n012,"Say ""hi""",3\n'
ROWS = [["007", "Café, crème", "4.50"], ["NA", "Größe", ""], ["012", 'Say "hi"', "3"]]
SEMICOLONS = 'code;title;price\n007;Café, crème;4.50\nNA;Größe;\n012;"Say ""hi""";3\n'


def cells(table):
    return table.fillna("").to_numpy().tolist()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", ",,\n") + ",,,,\n",
        "\n,,\n" + CLEAN,
        "Menu\n" + CLEAN,
        "Menu,,\nSpring 2005,,\n" + CLEAN,
        "Menu, spring\n\n" + CLEAN,
        "Exported:,1 May\nBy:,Ann\n\n" + CLEAN,
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        f"```csv\n{CLEAN}```\n",
        SEMICOLONS,
        "Menu, spring\n" + SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        SEMICOLONS.replace(";", "|"),
        SEMICOLONS.replace(";", "; "),
    ],
)
def test_each_way_of_saving_gives_the_same_table(text):
    table = parse_table(text)
    assert list(table.columns) == ["code", "title", "price"]
    assert cells(table) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "a.csv").write_bytes(CLEAN.encode(encoding))
    assert cells(read_table(tmp_path / "a.csv")) == ROWS


@pytest.mark.parametrize(
    "values",
    [["Canon EOS, black", "Nikon D40, red"], ["1,5 l", "Jug", "Pot"], ["a", "b", "c | d"], ["x"]],
)
def test_one_column_keeps_its_punctuation(values):
    table = parse_table("\n".join(["title", *values]))
    assert table.to_dict("list") == {"title": values}


def test_unnamed_and_repeated_columns_are_kept():
    assert list(parse_table(",title\n0,a\n1,b\n").columns) == ["column_1", "title"]
    assert list(parse_table("a,a,,b\n1,2,3,4\n5\n").columns) == ["a", "a_2", "column_3", "b"]


def test_a_cell_may_be_long_and_hold_lines():
    long = "word\n" * 40_000 + "end"
    assert cells(parse_table(f'a,b\n1,"{long}"\n')) == [["1", long]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b",,\n,,\n", "is empty"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "row 3: more cells"),
        (b'a,b\n1,"2\n3,4\n', "row 2: a quote is never closed"),
        (b"Item,Values,\na,b,c\n1,2,3\n", "row 1: column 3 has no name"),
        (b"PK\x03\x04\x14\x00", "save the sheet as CSV"),
    ],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(ClusTexError, match=cause):
        read_table(tmp_path / "a.csv")


def test_a_stray_byte_does_not_override_a_byte_order_mark(tmp_path):
    (tmp_path / "a.csv").write_bytes(CLEAN.encode("utf-8-sig") + b"1,\xff,2\n")
    assert cells(read_table(tmp_path / "a.csv")) == [*ROWS, ["1", "\ufffd", "2"]]


CELL = st.text("'+-=@ 1aé,;|\"\n", min_size=1, max_size=5).map(str.strip).filter(bool)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.integers(1, 3).flatmap(
        lambda n: st.lists(st.lists(CELL, min_size=n, max_size=n), min_size=1, max_size=4)
    )
)
def test_our_own_files_read_back_exactly(tmp_path_factory, rows):
    names = ["=a", "b", "c"][: len(rows[0])]
    write_parts(
        names, [list(zip(*rows, strict=True))], path := tmp_path_factory.getbasetemp() / "own.csv"
    )
    table = read_table(path)
    assert (list(table), cells(table)) == (names, rows)
