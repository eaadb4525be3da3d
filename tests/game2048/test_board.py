import numpy as np
import pytest

from tests.game2048.support import ROWS
from unriddle import InputError
from unriddle.game2048 import Board


@pytest.mark.parametrize("rows", [5, "2 0 0/0 0 0/0 0 0", [2, 0, 0], [], [["2"] * 3] * 3])
def test_a_board_needs_rows_of_numbers(rows):
    with pytest.raises(InputError):
        Board(rows)


def test_a_board_is_a_value():
    board = Board(ROWS)
    assert {board: 1}[Board(np.array(ROWS))] == 1
    assert repr(board) == f"Board({ROWS})"
    assert board.move("UP") == board.move(0) != board.move("down")
    with pytest.raises(InputError, match="not a direction"):
        board.move("north")
