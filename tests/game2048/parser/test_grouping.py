import pytest

from unriddle import InputError
from unriddle.game2048 import Board, parse

ROWS = [[1024, 512, 2048], [2, 16384, 128], [1048576, 131072, 4096]]


@pytest.mark.parametrize("mark", [",", "'", "’", "_", " ", "\u00a0", "\u202f"])
@pytest.mark.parametrize(
    "form", ["{} {} {}", "{},{},{}", "{}\t{}\t{}", '"{}","{}","{}"', "{};{};{}", "[{}, {}, {}]"]
)
def test_a_tile_can_have_its_thousands_apart(mark, form):
    lines = [form.format(*(f"{tile:,}".replace(",", mark) for tile in row)) for row in ROWS]
    assert parse("\n".join(lines)) == Board(ROWS)


@pytest.mark.parametrize("rank", range(10, 33))
def test_every_such_tile_is_read_between_commas(rank):
    assert parse(f"2,{2**rank:,},256/0,0,0/0,0,0").rows[0] == (2, 2**rank, 256)


def test_decimals_and_small_neighbours_are_left_alone():
    text = "1.024e+03 2.048e+03 1,024.00/2,128,256/4,004,032"
    assert parse(text).rows == ((1024, 2048, 1024), (2, 128, 256), (4, 4, 32))


@pytest.mark.parametrize(
    ("row", "cause"),
    [("1,024 2,048 3", "column 13: 3 is"), ("1,000 2 2", "1000 is"), ("2 -1,024 2", "'-1'")],
)
def test_errors_name_the_right_cell(row, cause):
    with pytest.raises(InputError, match=cause):
        parse(f"{row}/0 0 0/0 0 0")
