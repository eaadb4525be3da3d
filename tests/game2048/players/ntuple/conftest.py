import shutil

import pytest

from tests.game2048.support import SMALL
from unriddle import game2048
from unriddle.game2048.players.ntuple import reference, training
from unriddle.native.random import split


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "small.weights"
    game2048.train(path, games=1500, **SMALL)
    return path


@pytest.fixture
def copy(trained, tmp_path):
    return shutil.copy(trained, tmp_path / "copy.weights")


@pytest.fixture(scope="module")
def pupils(tmp_path_factory):
    """A file and a reference network, which have learnt from the same games, one at a time."""
    path, plain = (
        tmp_path_factory.mktemp("pupil") / "w",
        reference.PlainNetwork(reference.NETWORKS["4x4"]),
    )
    for game in range(4):
        score = plain.learn_from(split(split(7, training.TRAINING_GAMES), game))
        assert game2048.train(path, games=1, **SMALL).reports[0].mean == score
    return path, plain
