"""A cluster gives the results of this machine, and does the work itself."""

import json

import pytest

from tests.game2048.support import LATE, SMALL, as_lists, same
from unriddle import InputError, game2048
from unriddle.game2048.runs import random_play, tournament


def forbid_games_here(monkeypatch):
    """The workers are other processes, so they can still play."""
    monkeypatch.setattr(tournament, "moves_allowed", lambda *_: pytest.fail("played here"))


def test_playouts(client, monkeypatch):
    here = game2048.playouts(100_000, seed=1)
    monkeypatch.setattr(random_play, "CLUSTER_SLICES", 1)
    monkeypatch.setattr(random_play, "load_engine", lambda _: pytest.fail("played here"))
    assert as_lists(game2048.playouts(100_000, seed=1, client=client)) == as_lists(here)


def test_playouts_on_the_workers_gpus(client):
    on_gpus = {"client": client, "device": "cuda"}
    assert same(game2048.playouts, 2, seed=1, depth=9, elsewhere=on_gpus)


def test_the_command(client, cli, monkeypatch):
    here = game2048.auto(6, seed=1, branches=5)
    forbid_games_here(monkeypatch)
    options = ["--games", 6, "--seed", 1, "--branches", 5, "--json"]
    done = cli("2048", "auto", *options, "--scheduler", client.scheduler.address)
    assert done.status == 0
    assert json.loads(done.out)["scores"] == here.scores.tolist()


def test_each_worker_reads_the_weights(client, tmp_path, monkeypatch):
    game2048.train(tmp_path / "weights", games=50, **SMALL)
    options = {"seed": 2, "player": "ntuple", "weights": tmp_path / "weights"}
    here = game2048.auto(4, **options)
    forbid_games_here(monkeypatch)
    assert as_lists(game2048.auto(4, client=client, **options)) == as_lists(here)


def test_a_function_stays_on_this_machine(client):
    with pytest.raises(InputError, match="needs a named player"):
        game2048.auto(player=lambda batch: batch.afterstates().gains, client=client)


def test_games_from_a_board(client):
    options = {"seed": 1, "board": LATE, "player": "random"}
    assert same(game2048.auto, 5, **options, elsewhere={"client": client})
