import click
import pytest

from unriddle.cli.shared.numbers import COUNT, CountRange, grid_size, whole_numbers


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *((text, 10**6) for text in ("1000000", "1_000_000", "1,000,000", "1e6", "1E+6", "10^6")),
        ("2**40", 1 << 40),
        ("1.50e3", 1500),
        ("1e30", 10**30),
        (" 007 ", 7),
        ("-3", -3),
    ],
)
def test_counts_as_people_write_them(text, number):
    assert COUNT(text) == number


@pytest.mark.parametrize(
    "text", ["", "1.5", "1.000", "1,5", "1.25e1", "1e-3", "2^-1", "9^9^9", "9^99999999", "inf"]
)
def test_what_is_not_surely_a_whole_number_is_refused(text):
    with pytest.raises(click.BadParameter, match="not a whole number"):
        COUNT(text)


def test_a_range_applies_to_every_spelling():
    with pytest.raises(click.BadParameter, match="128 is not in the range"):
        CountRange(1, 100)("2^7")


def test_sizes_and_lists_take_them_too():
    assert (grid_size("1e3x2^4"), grid_size("10^2")) == ((1000, 16), (100, 100))
    assert whole_numbers("1,10^1, 1e2") == [1, 10, 100]
