"""typed() converts a column only when all of it has one reading."""

import pandas as pd
import pytest

from clustex.extraction.columns import typed_column

T = pd.Timestamp


def typed(texts, decimal="", order=""):
    return typed_column(pd.Series(texts, dtype="str"), None, decimal, order)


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
