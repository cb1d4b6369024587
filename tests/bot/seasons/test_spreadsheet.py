import csv
import io
from fractions import Fraction

import pytest

from bot.features.seasons.csv_export import encode_csv


def round_trip_row(row, delimiter=","):
    return next(csv.reader(io.StringIO(encode_csv([row]).decode("utf-8-sig"), newline=""), delimiter=delimiter))


def test_the_csv_has_a_byte_order_mark_crlf_line_endings_and_plain_numbers():
    rows = [["Zoë", 'a,"b"'], [-26, Fraction(-8, 3), Fraction(53, 8), Fraction(10), None]]
    assert encode_csv(rows) == b'\xef\xbb\xbfZo\xc3\xab,"a,""b"""\r\n-26,-2.667,6.625,10,\r\n'


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1+1", "\t=1", "\uff1d1+1", "007", "1/2", "TRUE", "#N/A"]
)
def test_a_name_that_would_be_read_as_a_formula_a_number_or_a_date_stays_text(name):
    assert round_trip_row([name]) == [f"'{name}"]


def test_no_formula_appears_when_the_delimiter_is_a_semicolon():
    assert round_trip_row([1, "a;=1+1", "b"], delimiter=";") == ["1,a", "'=1+1,b"]


@pytest.mark.parametrize("name", ["Ann", "R2-D2", "a=b", "Trueman", "李", "🎲 Dice", ""])
def test_any_other_name_is_unchanged(name):
    assert round_trip_row([name, 1]) == [name, "1"]
