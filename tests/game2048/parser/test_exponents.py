import pytest

from tests.game2048.support import ROWS
from unriddle import InputError, InputWarning
from unriddle.game2048 import Board, parse, parse_all

pytestmark = pytest.mark.filterwarnings("error")

HEX, BOARD = "010000002040b301", Board(ROWS)
LETTERS = Board([[1024, 2048, 4096, 8192], [16384, 32768, 1024, 2048]] * 2)


@pytest.mark.parametrize(
    "text",
    [
        HEX,
        HEX.upper(),
        f"  {HEX}\t\r\n",
        "0100 0000 2040 b301",
        "0100/0000/2040/b301",
        "0100_0000_2040_b301",
        f'"{HEX}",',
        f"My board\n{HEX}  # so far\nseed: 1234567890",
        f"Board 1: {HEX}",
        f"state = '{HEX}'",
        f'{{"board": "{HEX}"}}',
        f'["{HEX}"]',
    ],
)
def test_forms(text):
    assert parse(text) == BOARD


def test_digits_alone_and_letters_alone():
    assert parse("1230000000000009") == parse("2 4 8 0/0 0 0 0/0 0 0 0/0 0 0 512")
    assert parse("abcdefababcdefab") == LETTERS


@pytest.mark.parametrize("other", [str(BOARD), str(ROWS), HEX])
def test_among_other_boards_none_is_taken_for_a_title(other):
    assert parse_all(f"abcdefababcdefab\n{other}\nabcdefababcdefab") == [LETTERS, BOARD, LETTERS]


def test_rows_of_four_digit_tiles_are_still_values():
    assert parse(str(LETTERS)) == LETTERS
    assert parse("0002 0004 0000 1024\n" * 4) == Board([[2, 4, 0, 1024]] * 4)


@pytest.mark.parametrize("text", [f"0x{HEX}", f"0x{HEX[1:]}", f"board = 0x{HEX}ULL;"])
def test_the_order_in_a_number_is_a_guess(text):
    with pytest.warns(InputWarning, match="from the top left"):
        assert parse(text) == BOARD


def test_digits_that_could_be_tiles_are_a_guess():
    with pytest.warns(InputWarning, match="read as exponents"):
        assert parse("2400000000000008") == parse("4 16 0 0/0 0 0 0/0 0 0 0/0 0 0 256")


def test_digits_in_a_title_are_not_dropped_in_silence():
    with pytest.warns(InputWarning, match="not read as a board"):
        assert parse(f"{HEX}\nand then {HEX}") == BOARD


@pytest.mark.parametrize("digits", [HEX[1:], HEX + "a"])
def test_a_wrong_count_is_refused(digits):
    with pytest.raises(InputError, match=f"line 2: .* has 16 digits, not {len(digits)}"):
        parse_all(f"{HEX}\n{digits}")
