import numpy as np
import pytest

from tests.game2048.support import random_boards, varied_boards
from unriddle import game2048
from unriddle.game2048 import DIRECTIONS, Board
from unriddle.game2048.players.expectimax import reference as search
from unriddle.game2048.players.ntuple import network, reference, training, weights
from unriddle.game2048.ranks import cells_of
from unriddle.native.random import split


def worth(rows):
    return sum((tile.bit_length() - 2) * tile for row in rows for tile in row)


def places(name, board):
    features = np.zeros(reference.FEATURES, np.uint32)
    network.store_features(features, 0, network.feature_map_of(name), cells_of(board.rows), 1)
    return features.tolist()


@pytest.mark.parametrize("name", reference.NETWORKS)
def test_each_feature_has_a_place_of_its_own(name):
    plain, pairs = reference.PlainNetwork(reference.NETWORKS[name]), set()
    for board in (*random_boards(150, 3, range(1, 18)), *random_boards(150, 6, range(1, 4))):
        pairs.update(zip(plain.features(board.rows), places(name, board), strict=True))
    assert len(pairs) == len(dict(pairs)) == len({place for _, place in pairs})
    assert max(places(name, Board([[32768] * 4] * 4))) < network.size_of(name)


@pytest.mark.shipped(vectors=False)
def test_resumed_training_gives_the_references_weights(pupils):
    path, plain = pupils
    stored = weights.load(path).weights
    assert sorted(stored[stored != 0]) == sorted(filter(None, plain.weights.values()))


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("plies", [1, 2, 3])
def test_values_are_the_references(pupils, plies):
    path, plain = pupils
    grain, step = network.GRAIN, reference.UNIT // network.GRAIN
    evaluator = search.Evaluator(
        lambda rows: grain * worth(rows) + plain.estimate(rows) // step,
        lambda rows: grain * worth(rows),
    )
    for board in (*varied_boards(), *random_boards(2, 2, range(1, 5))):
        values = zip(DIRECTIONS, search.move_values(board.rows, plies, 26, evaluator), strict=True)
        expected = {move: v / grain - worth(board.rows) for move, v in values if v is not None}
        assert game2048.hint(board, player="ntuple", weights=path, plies=plies).values == expected


def test_the_large_network_learns_as_the_reference_does(tmp_path):
    plain = reference.PlainNetwork(reference.NETWORKS["4x6"])
    score = plain.learn_from(split(split(7, training.TRAINING_GAMES), 0))
    done = game2048.train(tmp_path / "w", games=1, seed=7)
    assert (done.network, done.reports[0].mean) == ("4x6", score)
    board = Board([[2, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [4, 2, 2, 0]])
    for move, value in game2048.hint(board, player="ntuple", weights=tmp_path / "w").values.items():
        after, gain, _ = board.move(move)
        assert 0 <= gain + plain.estimate(after.rows) / reference.UNIT - value < 1 / network.GRAIN
    (tmp_path / "w").unlink()
