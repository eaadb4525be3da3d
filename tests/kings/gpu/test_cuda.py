"""The GPU's kernels give the CPU's counts: on a card or in the simulator, and compiled here."""

import json

import pytest

from unriddle import InputError, LimitExceeded, kings
from unriddle.kings.full.job import FullBoards
from unriddle.kings.gpu.job import GpuFullBoards
from unriddle.kings.modular.jobs import Workspace

PRIME = 2**31 - 1
GIB = 1 << 30


@pytest.mark.parametrize("board", [(2, 8), (4, 4), (6, 6), (8, 8), (3, 4)])
def test_on_a_card_or_in_the_simulator(board):
    assert kings.count(board=board, device="cuda") == kings.count(board=board)


@pytest.mark.parametrize("width", [*range(1, 15), 20])
def test_compiled_on_the_cpu(gpu_on_cpu, width):
    for length in (1, 2, 11, 12) if width < 20 else (2,):
        expected = FullBoards(width, length).residue(PRIME, Workspace())
        assert GpuFullBoards(width, length).residue(PRIME, Workspace()) == expected


def test_the_command_and_checkpoints_shared_with_the_cpu(cli, gpu_on_cpu, tmp_path):
    first = cli("kings", 10, "--device", "cuda", "--checkpoint", tmp_path)
    assert first == (0, "26568150968269086211\n", "")
    assert "(4 from checkpoints)" in cli("kings", 10, "--checkpoint", tmp_path, "-v").err


@pytest.mark.parametrize(
    ("what", "name"),
    [
        ({"distinct": True}, "symmetry"),
        ({"kings": "any"}, "numbers"),
        ({"engine": "naive"}, "naive"),
    ],
)
def test_what_the_gpu_cannot_do_is_refused(what, name):
    with pytest.raises(InputError, match=name):
        kings.count(2, device="cuda", **what)


def test_a_table_too_large_for_the_card_is_refused_at_once(gpu_on_cpu, monkeypatch):
    def require(card, needed, job):
        if needed > GIB:
            raise LimitExceeded(job)

    monkeypatch.setattr("tests.gpu_support.CompiledOnCpu.require", require)
    with pytest.raises(LimitExceeded, match="48x48"):
        kings.table(range(30), device="cuda")


def test_the_estimate_gives_the_memory_on_the_card(cli):
    estimate = json.loads(cli("kings", 30, "--device", "cuda", "--estimate", "--json").out)
    assert 76 * GIB < estimate["memory"] < 77 * GIB
