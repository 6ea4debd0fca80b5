import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text import alike, exact, fixed, listed, parse_number, parse_ratio, percent, split_cells


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.5", 0.5),
        ("0,5", 0.5),
        (" ,5 ", 0.5),
        ("−2", -2),
        ("7%", 0.07),
        ("1e-3", 0.001),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 234", 1234),
        ("68.4(7.1)", 68.4),
        ("0.91 ± 0.02", 0.91),
    ],
)
def test_numbers_are_read_as_people_write_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "abc", "nan", "inf", "1e999", "1.2.3", "20 10", "1_0", "٣"])
def test_other_text_is_no_number(text):
    assert parse_number(text) is None


@given(st.floats(-1e300, 1e300))
def test_a_number_put_in_an_editor_reads_back(value):
    assert parse_number(exact(value), ".") == pytest.approx(value, rel=1e-14, abs=1e-320)


@pytest.mark.parametrize(
    ("text", "value"), [("1/9", 1 / 9), ("5:1", 5), ("2,5", 2.5), ("1/0", None)]
)
def test_ratios(text, value):
    assert parse_ratio(text) == value


def test_rounding_never_shows_a_rate_as_perfect_when_it_is_not():
    assert (fixed(0.99996), fixed(1.0), percent(0.00002)) == ("0.99996", "1.000", "0.002%")


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([10, 7], ["10", "7"]),
        ([0.5, 0.25], ["0.50", "0.25"]),
        ([1, 2 / 3], ["1.0000", "0.6667"]),
        ([0.5, 1e-9], ["0.5000", "1e-09"]),
    ],
)
def test_the_numbers_of_a_table_share_their_places(values, texts):
    assert list(map(alike(values), values)) == texts


def test_a_long_list_is_cut_and_counted():
    assert (listed("ab"), listed("abcdefg", 3)) == ("a and b", "a, b and 5 more")


def test_only_a_rectangle_is_taken_for_spreadsheet_cells():
    assert split_cells("1\t2\r\n3\t4\r\n") == [["1", "2"], ["3", "4"]]
    assert split_cells("1\t2\n3") is None
    assert split_cells("") is None
