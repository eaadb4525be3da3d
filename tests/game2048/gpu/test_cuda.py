"""A GPU gives the results of the CPU."""

import json

import pytest

from tests.game2048.support import DEAD, LARGEST, LATE, same
from unriddle import InputError, game2048
from unriddle.game2048.gpu import cuda
from unriddle.game2048.runs import random_play

GPU = {"device": "cuda"}


def test_the_simulator():
    assert same(game2048.playouts, 3, seed=2**64 - 1, elsewhere=GPU)
    assert same(game2048.auto, 1, seed=2, branches=2, depth=3, max_moves=2, elsewhere=GPU)


@pytest.mark.parametrize("depth", [None, 1, 8, 37])
def test_playouts_on_compiled_gpu_kernels(compiled_gpu, monkeypatch, depth):
    monkeypatch.setattr(cuda, "THREADS_TO_FILL", 300)  # So that each plays many.
    monkeypatch.setattr(random_play, "GPU_PLAYOUTS", 7000)
    assert same(game2048.playouts, 20_000, seed=1, depth=depth, elsewhere=GPU)


@pytest.mark.parametrize(
    "options", [{"branches": 3}, {"branches": 40, "depth": 9, "max_moves": 77}]
)
def test_games_on_compiled_gpu_kernels(compiled_gpu, monkeypatch, options):
    monkeypatch.setattr(cuda, "PLAYOUTS_A_LAUNCH", 500)
    assert same(game2048.auto, 7, seed=1, **options, elsewhere=GPU)


@pytest.mark.parametrize("board", [LATE, DEAD, LARGEST])
def test_given_boards_on_compiled_gpu_kernels(compiled_gpu, board):
    assert same(game2048.playouts, 500, seed=1, board=board, elsewhere=GPU)
    assert same(game2048.auto, 5, seed=1, board=board, branches=3, elsewhere=GPU)


def test_stopping_at_a_tile_on_compiled_gpu_kernels(compiled_gpu):
    assert same(game2048.auto, 9, seed=1, branches=3, until_tile=128, elsewhere=GPU)


def test_the_command_on_a_gpu(compiled_gpu, cli):
    arguments = ["2048", "auto", "--seed", 1, "--branches", 2, "--json"]
    assert json.loads(cli(*arguments, "--device", "cuda").out) == json.loads(cli(*arguments).out)


@pytest.mark.parametrize("solve", [game2048.playouts, game2048.auto])
def test_what_the_gpu_cannot_do_is_refused(solve):
    with pytest.raises(InputError, match="only 4x4"):
        solve(1, size=5, device="cuda")
    with pytest.raises(InputError, match="device must be"):
        solve(1, device="tpu")
