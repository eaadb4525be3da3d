import numpy as np
import pytest

from tests.game2048.support import played
from unriddle import InputError
from unriddle.game2048 import Board, Hint, Results, parse, playouts, render


def test_a_board_and_a_move():
    board = Board([[2, 2, 0], [0, 128, 0], [0, 0, 4]])
    assert render(board) == "  2   2   .\n  . 128   .\n  .   .   4"
    assert render(board.move("left")) == "  4   .   .\n128   .   .\n  4   .   ."


@pytest.mark.parametrize(("moves", "ending"), [(1, ", 1 move, seed 4"), (8, ", 8 moves, seed 4")])
def test_a_game_reads_back_as_its_board(moves, ending):
    game = played(moves, seed=4)
    assert render(game).endswith(f"score {game.score}, top tile {game.board.top_tile}{ending}")
    assert parse(render(game)) == parse(render(game.position)) == game.board


def test_a_hint_lists_the_best_move_first():
    text = render(Hint("left", {"up": 10, "left": 1234.56}))
    assert text.split() == ["left", "left", "1,234.6", "up", "10.0"]


def test_results():
    results = Results(np.array([10, 20, 60]), np.ones(3), np.array([256, 512, 512]), 7)
    assert render(results).splitlines() == [
        "3 games, seed 7",
        "mean score 30 (95% confidence: -36 to 96)",
        "best score 60",
        "",
        "   tile  reached",
        "    256   100.0%",
        "    512    66.7%",
    ]
    assert render(playouts(0, seed=1)) == "0 games, seed 1"


def test_anything_else_is_refused():
    with pytest.raises(InputError, match="render takes a board"):
        render([[2, 0, 0]] * 3)
