"""A cluster gives what this machine gives."""

import pytest

from unriddle import InputError, LimitExceeded, kings
from unriddle.kings.full.job import FullBoards


@pytest.mark.parametrize("what", [{}, {"distinct": True}, {"kings": "any"}, {"kings": 3}])
def test_a_table(client, what):
    assert list(kings.table(range(7), client=client, **what)) == list(kings.table(range(7), **what))


@pytest.mark.parametrize("what", [{"kings": "all"}, {"edges": "torus"}, {"edges": "cylinder"}])
def test_a_sweep(client, what):
    boards = [(4, length) for length in range(40)]
    assert list(kings.table(boards, client=client, **what)) == list(kings.table(boards, **what))


def test_the_work_is_not_done_here(client, monkeypatch):
    monkeypatch.delattr(FullBoards, "residue")
    assert kings.count(12, client=client) == 4963704194366362387891227


def test_the_command_resumes_a_local_checkpoint(client, cli, tmp_path):
    line = ("kings", 10, "--checkpoint", tmp_path, "-v")
    local = cli(*line)
    min(tmp_path.iterdir()).unlink()
    remote = cli(*line, "--scheduler", client.scheduler.address)
    assert remote.out == local.out
    assert "(6 from checkpoints)" in remote.err
    assert len(list(tmp_path.iterdir())) == 7


def test_a_board_too_large_for_the_workers(client):
    with pytest.raises(LimitExceeded, match="largest worker"):
        kings.count(30, client=client)


def test_the_plain_engines_stay_here(client):
    with pytest.raises(InputError, match="default engine"):
        kings.count(3, engine="reference", client=client)
