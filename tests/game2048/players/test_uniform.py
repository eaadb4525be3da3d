import numpy as np
import pytest

from unriddle import game2048
from unriddle.game2048.board import empty_board
from unriddle.game2048.players import make_player
from unriddle.game2048.runs.tournament import make_match, play_in_slices
from unriddle.native.random import split


@pytest.mark.parametrize("size", [3, 4])
def test_its_games_follow_its_hints(size):
    player, game = make_player(size, "random"), game2048.Game(size=size, seed=1)
    while not game.over:
        game.move(player.hint(game.position, split(1, 0), 1).move)
    *_, (last, _) = play_in_slices(player, make_match(empty_board(size), 1), 0, 1)
    assert last == game.position


def test_it_scores_as_playouts_do():
    low, high = game2048.auto(1000, seed=1, player="random").interval
    assert low < game2048.playouts(100_000, seed=1).mean < high


def test_every_legal_move_is_as_likely():
    ranks = np.zeros((4000, 4, 4), np.uint8)
    ranks[:, 1:3, 1:3] = np.random.default_rng(1).integers(1, 18, (4000, 2, 2))
    counts = np.bincount(game2048.hints(ranks, player="random").moves)
    assert counts == pytest.approx([1000] * 4, abs=100)
