import pytest

from tests.game2048.support import as_lists
from unriddle import InputError, NoSolution, game2048
from unriddle.game2048 import ENGINES, Board, Game
from unriddle.game2048.board import empty_board
from unriddle.game2048.players import make_player
from unriddle.game2048.runs.tournament import make_match, play_in_slices


def test_every_engine_plays_the_same_games():
    first, *others = (
        as_lists(game2048.auto(2, seed=9, branches=2, depth=6, max_moves=40, engine=engine))
        for engine in ENGINES
    )
    assert first[1] == [40, 40]
    assert all(other == first for other in others)


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("size", [3, 4])
def test_the_kernel_follows_the_hints_to_the_end(size):
    player = make_player(size, "monte-carlo", branches=3)
    match = make_match(empty_board(size), 11)
    *_, (last, _) = slices = list(play_in_slices(player, match, 2, 1))
    game = Game(size=size, seed=11, index=2)
    for direction in b"".join(directions for _, directions in slices):
        advice = player.hint(game.position, game._stream, 1)
        assert advice.move == game2048.DIRECTIONS[direction]
        game.move(direction)
    assert game.over
    assert game.position == last


def test_the_player_usually_wins():
    assert game2048.auto(10, seed=1).reached.get(2048, 1) >= 0.7
    assert game2048.auto(1, seed=1).top_tiles.tolist() == [2048]


def test_a_hint_values_the_legal_moves_only():
    board = Board([[1024, 1024, 8, 2], [4, 8, 16, 32], [8, 16, 32, 64], [16, 32, 64, 128]])
    advice = game2048.hint(board, branches=40_000, threads=1)
    assert list(advice.values) == ["right", "left"]
    assert advice.values[advice.move] == max(advice.values.values()) > 2048
    assert game2048.hint(str(board), branches=40_000, threads=3) == advice
    assert game2048.hint(board.rows, branches=40_000, seed=1) != advice


def test_a_value_is_the_gain_when_nothing_can_follow():
    board = Board([[2**32, 2**32, 8], [16, 32, 64], [128, 256, 512]])
    assert game2048.hint(board).values == {"right": 2**33, "left": 2**33}


def test_dead_and_empty_boards_have_no_hint():
    with pytest.raises(NoSolution, match="the game is over"):
        game2048.hint("2 4 2/4 2 4/2 4 2")
    with pytest.raises(InputError, match="no tiles"):
        game2048.hint([[0] * 4] * 4)


def test_large_boards_get_a_depth():
    board = Game(size=8, seed=1).board
    assert game2048.hint(board, branches=2) == game2048.hint(board, branches=2, depth=100)
