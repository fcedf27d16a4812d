"""Every format keeps text as text, and a failed write keeps the old file."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from importlib.resources import files
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

import clustex
from clustex.cli import main
from clustex.table.export import write_parts

PAGE = files("clustex.data") / "store/northpeg/listing/page-1.html"
TRICKY = ["=1+1", "@SUM(A1)", "-2+3", "-4.5", "+7", "<r><t>x</t></r>", "a\rb", "{=1}"]


@pytest.fixture
def result():
    return clustex.extract(PAGE)


def test_csv_disarms_formulas_but_not_numbers(tmp_path):
    write_parts(["=x"], [[TRICKY]], path := tmp_path / "a.csv")
    with path.open(newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["'=x", "'=1+1", "'@SUM(A1)", "'-2+3", *TRICKY[3:6], "a\nb", "{=1}"]


@pytest.mark.parametrize("text", ["=1", " \n\t@x", "'\n=1", "\r-a", "''+b", "＝1"])
def test_a_lone_formula_among_other_cells_is_disarmed(tmp_path, text):
    write_parts(["a"], [[["x", None, text]], [[0, 1.5, [text]]]], path := tmp_path / "a.csv")
    with path.open(newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    safe = "'" + text.replace("\r", "\n")
    assert cells == ["a", "x", "", safe, "0", "1.5", safe]


def test_half_a_surrogate_pair_is_replaced(tmp_path):
    items = "".join(f"<li><b>Oak {n}x\ud83d</b> <i>{n}4 kg</i>" for n in range(5))
    result = clustex.extract(html=f"<ul>{items}</ul>")
    result.export(path := tmp_path / "a.json")
    assert "Oak 0x\ufffd" in json.loads(path.read_text("utf-8"))[0].values()
    assert result.records.iloc[0, 0] == "Oak 0x\ufffd"


def test_a_long_table_is_one_json_list(tmp_path):
    write_parts(['"n"'], [[range(450)], [[]], [["a\nb"]]], path := tmp_path / "a.json")
    assert json.loads(path.read_text()) == [{'"n"': n} for n in [*range(450), "a\nb"]]


def test_xlsx_holds_text_as_text(tmp_path):
    texts = [text for text in TRICKY if "\r" not in text]
    write_parts(["=x"], [[texts]], path := tmp_path / "a.XLSX")
    cells = openpyxl.load_workbook(path).active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(t, "s") for t in ["=x", *texts]]


def test_xml_is_well_formed_whatever_the_text(tmp_path):
    write_parts(
        ['1 <"a">', "b"], [[["]]> & \x01", None], [["x", "y"], None]]], path := tmp_path / "a.xml"
    )
    first, second = ElementTree.parse(path).getroot()
    fields = [(field.get("name"), field.text) for field in first]
    assert fields == [('1 <"a">', "]]> & \ufffd"), ("b", "x"), ("b", "y")]
    assert len(second) == 0


@pytest.mark.parametrize("seen", [False, True])
def test_repeated_values_are_lists(result, tmp_path, seen):
    if seen:
        assert result.records["tag"][1] == "family; hiking"
    for ending in ["json", "jsonl", "parquet"]:
        result.export(tmp_path / f"a.{ending}")
    objects = json.loads((tmp_path / "a.json").read_text())
    assert objects[1]["tag"] == ["family", "hiking"] and objects[2]["rating"] is None
    assert list(map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines())) == objects
    assert list(pd.read_parquet(tmp_path / "a.parquet")["tag"][1]) == ["family", "hiking"]


def test_a_semicolon_in_the_text_makes_no_list(tmp_path):
    items = "".join(f"<li><b>Item {n}</b> <i>red; size {n}x</i></li>" for n in range(5))
    clustex.extract(html=f"<ul>{items}</ul>").export(path := tmp_path / "a.json")
    assert not any(isinstance(cell, list) for cell in json.loads(path.read_text())[0].values())


def test_typed_export(result, tmp_path):
    for ending in ["json", "xlsx", "parquet"]:
        result.export(tmp_path / f"a.{ending}", typed=True)
    first = json.loads((tmp_path / "a.json").read_text())[0]
    assert (first["price"], first["added"]) == (219.0, "2024-04-18")
    assert pd.read_excel(tmp_path / "a.xlsx")["added"][0] == datetime(2024, 4, 18)
    numbers = ["price", "rating", "added"]
    assert pd.read_parquet(tmp_path / "a.parquet")[numbers].equals(result.typed()[numbers])


def test_edits_are_exported(result, tmp_path):
    result.records = result.records.rename(columns={"tag": "uses"}).tail(1).assign(shop="N")
    result.export(path := tmp_path / "a.json")
    (record,) = json.loads(path.read_text())
    assert (record["uses"], record["shop"]) == (["winter", "family", "hiking"], "N")


@pytest.mark.parametrize("ending", ["csv", "json", "xml", "xlsx", "parquet"])
def test_a_failed_write_leaves_the_old_file(tmp_path, ending):
    def parts():
        yield [["a"]]
        raise OSError(28, "No space left on device")

    (path := tmp_path / f"a.{ending}").write_text("old")
    with pytest.raises(clustex.ClusTexError, match="No space"):
        write_parts(["x"], parts(), path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_refusals(result, tmp_path):
    with pytest.raises(clustex.ClusTexError, match=r"end it in \.csv"):
        result.export(tmp_path / "a.doc")
    with pytest.raises(clustex.ClusTexError, match="cannot write"):
        result.export(tmp_path / "absent" / "a.csv")
    with pytest.raises(clustex.ClusTexError, match="32,767"):
        write_parts(["x"], [[["a" * 40_000]]], tmp_path / "a.xlsx")


def test_a_result_scores_full_marks_against_its_own_csv(tmp_path):
    rows = "".join(f"<tr><td>Depot {n}x<td>+1 555 010 019{n}<td>-2{n} °C" for n in range(5))
    result = clustex.extract(html=f"<table><tr><th>Name<th>Phone<th>Cold{rows}</table>")
    result.export(path := tmp_path / "a.csv")
    assert "'+1 555" in path.read_text(encoding="utf-8")
    assert clustex.evaluate(result, path).records["F1"] == 1


@pytest.mark.parametrize(
    ("dtype", "cell"),
    [
        ("Int64", 7),
        ("int64[pyarrow]", 7),
        ("category", "a"),
        ("string", "a"),
        ("boolean", True),
        ("Float64", 0.5),
        (object, {"a": [1]}),
    ],
)
def test_an_added_column_keeps_its_type_and_its_gaps(result, tmp_path, dtype, cell):
    result.records = result.records.head(2).assign(mine=pd.Series([cell, None], dtype=dtype))
    result.export(path := tmp_path / "a.json")
    assert repr([record["mine"] for record in json.loads(path.read_text())]) == repr([cell, None])


def test_infinity_is_written_as_text(result, tmp_path):
    result.records = result.records.head(2).assign(ratio=[float("inf"), 0.5])
    result.export(tmp_path / "a.json")
    records = json.loads((tmp_path / "a.json").read_text(), parse_constant=pytest.fail)
    assert [record["ratio"] for record in records] == ["inf", 0.5]
    result.export(tmp_path / "a.xlsx")
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["G2"].value == "inf"


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
@pytest.mark.parametrize(
    ("name", "read"),
    [("pipe", pd.read_csv), ("a.xlsx", pd.read_excel), ("a.parquet", pd.read_parquet)],
)
def test_a_named_pipe_is_written_into(result, tmp_path, name, read):
    os.mkfifo(pipe := tmp_path / name)
    # With both ends open here, neither side waits for ever if the other fails.
    with ThreadPoolExecutor() as pool:
        with pipe.open("r+b", buffering=0):
            reader = pipe.open("rb")
            received = pool.submit(reader.read)
            assert main(["extract", str(PAGE), "-o", str(pipe)]) == 0
        with reader:
            table = read(io.BytesIO(received.result()))
    assert table["title"].tolist() == result.records["title"].tolist()
    assert list(tmp_path.iterdir()) == [pipe] and pipe.is_fifo()


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_terminated_write_leaves_only_the_old_file(tmp_path):
    code = (
        "import sys; from clustex.table.export import write_parts;"
        "write_parts(['x'], iter(lambda: [print(flush=True), [input()]][1:], None), sys.argv[1])"
    )
    (path := tmp_path / "a.csv").write_text("old")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, path], **pipes) as writer:
        writer.stdout.readline()
        assert len(list(tmp_path.iterdir())) == 2
        writer.terminate()
        assert writer.wait(30) == 128 + signal.SIGTERM
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"
