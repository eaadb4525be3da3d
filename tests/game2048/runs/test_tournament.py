import pytest

from tests.game2048.support import DEAD, LATE, as_lists
from unriddle import InputError, game2048


def test_games_do_not_depend_on_threads_or_on_each_other():
    five = as_lists(game2048.auto(5, seed=1, branches=5, threads=1))
    assert as_lists(game2048.auto(5, seed=1, branches=5, threads=3)) == five
    assert as_lists(game2048.auto(2, seed=1, branches=5)) == [column[:2] for column in five]


@pytest.mark.parametrize(
    "player", [{"branches": 5}, {"player": "expectimax", "plies": 2}, {"player": "random"}]
)
@pytest.mark.parametrize("board", [None, "32 4 32 0/8 16 2 0/0 0 0 0/0 0 0 0"])
def test_a_game_stops_at_the_very_move_that_makes_the_tile(player, board):
    options = {"seed": 2, "board": board, **player}
    stopped = game2048.auto(until_tile=64, **options)
    length = int(stopped.lengths[0])
    assert stopped.top_tiles.tolist() == [64]
    assert as_lists(game2048.auto(max_moves=length, **options)) == as_lists(stopped)
    assert game2048.auto(max_moves=length - 1, **options).top_tiles.tolist() == [32]


def test_a_game_may_end_before_it_begins():
    assert as_lists(game2048.auto(board=DEAD)) == [[0], [0], [4]]
    assert as_lists(game2048.auto(board=LATE, until_tile=512)) == [[0], [0], [1024]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"until_tile": 2000}, "must be a tile"),
        ({"until_tile": 0}, "until_tile must be from 4"),
        ({"board": LATE, "size": 5}, "is 4x4, but size is 5"),
        ({"board": "2 0 0/0 0 0/0 0 0", "size": 4}, "is 3x3, but size is 4"),
    ],
)
def test_a_bad_start_or_end_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        game2048.auto(**options)
