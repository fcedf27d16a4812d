"""typed() converts a column only when all of it has one reading."""

import pandas as pd
import pytest

import clustex
from clustex.extraction.columns import typed_column
from clustex.table.frames import TEXT

T = pd.Timestamp


def typed(texts, decimal="", order="", name=""):
    return typed_column(pd.Series(texts, dtype=TEXT, name=name), None, decimal, order)[0]


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1", "-20", "0", "−3"], [1, -20, 0, -3]),
        (["4,2", "13"], [4.2, 13]),
        (["1,234", "5,678,901"], [1234, 5678901]),
        (["1.234", "4,5"], [1234, 4.5]),
        (["1,234", "0,500"], [1.234, 0.5]),
        (["1 234,50 €", "3 €"], [1234.5, 3]),
        (["$1,299", "$5", "-$3"], [1299, 5, -3]),
        (["CHF 1'200.50"], [1200.5]),
        (["₹1,23,456.00"], [123456]),
        (["45%", ".5%"], [45, 0.5]),
        (["2024-02-01"], [T(2024, 2, 1)]),
        (["01/02/2024", "13/02/2024"], [T(2024, 2, 1), T(2024, 2, 13)]),
        (["01/02/2024", "02/13/2024"], [T(2024, 1, 2), T(2024, 2, 13)]),
        (["Sept. 3rd, 2021", "Mon, 4 Oct 2021"], [T(2021, 9, 3), T(2021, 10, 4)]),
        (["May 3, 2021 12:05 am", "2021年5月4日"], [T(2021, 5, 3, 0, 5), T(2021, 5, 4)]),
        (["2021-05-03T10:00+02:00"], [T("2021-05-03 08:00Z")]),
        (["4.50", "12.00", "3.10"], [4.5, 12, 3.1]),
        (["1.200.000.000", "1.100.200.250"], [1_200_000_000, 1_100_200_250]),
        (["+12", "-3", "+1500000"], [12, -3, 1_500_000]),
        (["１２３", "１，２３４．５"], [123, 1234.5]),
        (["١٢٣", "٤٫٥"], [123, 4.5]),
        (["113k", "84.5k"], [113_000, 84_500]),
        (["950", "1.1K", "2.3M", "1.2B"], [950, 1100, 2_300_000, 1_200_000_000]),
        (["1,2 Mio.", "3 Mrd."], [1_200_000, 3_000_000_000]),
        (["1.2万", "3亿", "800"], [12_000, 300_000_000, 800]),
        (
            ["Mar 9, 2016 1:49 p.m.", "22:52, 30 June 2017"],
            [T(2016, 3, 9, 13, 49), T(2017, 6, 30, 22, 52)],
        ),
        (["mar. 6 oct. 2015", "mar., 3 mar. 2015"], [T(2015, 10, 6), T(2015, 3, 3)]),
        (["2007/11/17(土) 22:32:58"], [T(2007, 11, 17, 22, 32, 58)]),
        (["Mo., 13.02.2023 um 9:05 Uhr"], [T(2023, 2, 13, 9, 5)]),
        (["६ मार्च २०१५"], [T(2015, 3, 6)]),
        (["1er août 2020 à 10h30"], [T(2020, 8, 1, 10, 30)]),
    ],
)
def test_converted(texts, values):
    assert typed(texts).tolist() == values


@pytest.mark.parametrize(
    "texts",
    [
        ["00417", "12345"],
        ["1,234", "56"],
        ["1.234"],
        ["4,2", "4.2"],
        ["$5", "€5"],
        ["$5", "Free"],
        ["ECE 101"],
        ["3.9", "3.10"],
        ["9780061474842"],
        ["12345678901234567890", "1"],
        ["1, 2"],
        ["1.2.3"],
        ["01/02/2024", "03/04/2024"],
        ["13/02/2024", "02/13/2024"],
        ["13/02/24"],
        ["June 2010"],
        ["31 February 2020"],
        ["nan", "inf"],
        ["3.10", "3.11", "3.12"],
        ["192.168.100.101", "192.168.100.102"],
        ["+45123456", "+45654321"],
        ["０１２３", "４５６７"],
        ["٠١٢٣"],
        ["5 km", "300 m"],
        ["5 kW", "7 kWh"],
        ["5 MB", "7 Mb"],
        ["5 km", "7"],
        ["512B", "4K", "2M"],
        ["12 Main Street", "14 Main Street"],
        ["3 May", "4 May"],
        ["6 de outubro"],
        ["8月", "9月"],
        ["10²", "2²"],
        ["1e3", "2e3"],
        ["5-7 kg"],
        ["3 May 21"],
        ["3-5 May 2021"],
        ["until 3 May 2021"],
        ["3 May 2021 10:00 EST"],
        ["May June 3 2021"],
    ],
)
def test_left_as_text(texts):
    assert typed(texts).tolist() == texts


def test_gaps_are_missing_values():
    column = typed(["7", None, "–", "N/A"])
    assert column.dtype == "Int64" and column.isna().tolist() == [False, True, True, True]


def test_hints_settle_only_what_is_open():
    assert typed(["1,234"], decimal=".").tolist() == [1234]
    assert typed(["4,2"], decimal=".").tolist() == [4.2]
    assert typed(["01/02/2024"], order="mdy").tolist() == [T(2024, 1, 2)]


@pytest.mark.parametrize(
    "text",
    [
        "6 de outubro de 2015",
        "terça-feira, 6 de outubro de 2015",
        "6 de octubre del 2015",
        "Dienstag, 6. Oktober 2015",
        "6 ottobre 2015",
        "6 okt. 2015",
        "6 października 2015 r.",
        "6 октября 2015 г.",
        "6 Ekim 2015 Salı",
        "2015. október 6.",
        "2015년 10월 6일",
        "２０１５年１０月６日",
        "٦ أكتوبر ٢٠١٥",
        "the 6th of October, 2015",
    ],
)
def test_dates_in_the_main_languages(text):
    assert typed([text]).tolist() == [T(2015, 10, 6)]


@pytest.mark.parametrize(
    ("texts", "values", "unit"),
    [
        (["3367 comments", "1 comment", "0 comments"], [3367, 1, 0], "comments"),
        (["98 m2", "104,5 m2"], [98, 104.5], "m2"),
        (["-20 °C", "5 °C"], [-20, 5], "°C"),
        (["23k views", "980 views"], [23_000, 980], "views"),
        (["$1.5M", "$900K"], [1_500_000, 900_000], "$"),
        (["$5/month", "$12.50/month"], [5, 12.5], "$/month"),
        (["2700K", "3000K"], [2700, 3000], "K"),
        (["5 mi away", "12 mi away"], [5, 12], "mi away"),
        (["5m", "12m"], [5, 12], "m"),
        (["2 days ago", "1 day ago", "3 days ago"], [2, 1, 3], "days ago"),
    ],
)
def test_one_unit_throughout(texts, values, unit):
    column, found = typed_column(pd.Series(texts, dtype=TEXT), None, "", "")
    assert (column.tolist(), found) == (values, unit)


def test_a_column_name_tells_codes_from_quantities():
    for name in ["Version", "app_version", "phone_number", "zip_code", "IP"]:
        assert typed(["2.1", "45123456"], name=name).tolist() == ["2.1", "45123456"]
    assert typed(["3.10", "3.11"], name="price").tolist() == [3.1, 3.11]
    assert typed(["3", "4"], name="version_count").tolist() == [3, 4]


def test_units_are_kept_in_the_frame_the_wrapper_and_an_export(tmp_path):
    def page(*views):
        rows = "".join(f"<tr><td>Flat {n}x<td>{90 + n} m2<td>{v}" for n, v in enumerate(views))
        return f"<table><tr><th>Name<th>Area<th>Views{rows}</table>"

    result = clustex.extract(html=page("950", "1.2K", "3M"))
    assert result.typed().attrs["units"] == {"area": "m2"}
    result.wrapper.save(tmp_path / "site.json")
    later = clustex.Wrapper.load(tmp_path / "site.json").apply(html=page("2K", "4K"))
    later.export(tmp_path / "a.csv", typed=True)
    assert (tmp_path / "a.csv").read_text().splitlines()[:2] == [
        "name,area,views,area_unit",
        "Flat 0x,90,2000,m2",
    ]
