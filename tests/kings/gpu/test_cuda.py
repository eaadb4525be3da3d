"""The GPU's kernels give the CPU's counts: on a card or in the simulator, and compiled here."""

import json

import pytest

from unriddle import InputError, LimitExceeded, kings
from unriddle.compute.gpu import open_gpu
from unriddle.kings import reference
from unriddle.kings.gpu.job import GpuFullBoards
from unriddle.kings.modular.jobs import Workspace

PRIME = 2**31 - 1
GIB = 1 << 30


@pytest.mark.parametrize("board", [(2, 8), (4, 4), (6, 6), (8, 8), (3, 4)])
def test_on_a_card_or_in_the_simulator(board):
    assert kings.count(board=board, device="cuda") == kings.count(board=board)


@pytest.mark.parametrize("modulus", [251, 32749])
@pytest.mark.parametrize("width", [4, 5])
def test_narrow_moduli_on_a_card_or_in_the_simulator(width, modulus):
    for length in (5, 6):
        expected = reference.count_paths(width, length) % modulus
        assert GpuFullBoards(width, length).residue(modulus, Workspace()) == expected


@pytest.mark.parametrize("modulus", [251, PRIME])
@pytest.mark.parametrize("width", [1, 2, 3, 4, 7, 10, 13, 20])
def test_wider_boards(compiled_gpu, monkeypatch, width, modulus):
    monkeypatch.setattr("unriddle.kings.gpu.job._FEWEST_QUADS", 8)  # so that there are batches
    for length in (1, 2, 5, 6) if width < 20 else (2,):
        expected = reference.count_paths(*sorted((width, length))) % modulus
        assert GpuFullBoards(width, length).residue(modulus, Workspace()) == expected


def test_the_command_and_checkpoints_shared_with_the_cpu(cli, compiled_gpu, tmp_path):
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


def card_with(monkeypatch, size):
    def require(card, needed, job):
        if needed > size:
            raise LimitExceeded(job)

    monkeypatch.setattr(type(open_gpu()), "require", require)


def test_a_table_too_large_for_the_card_is_refused_at_once(compiled_gpu, monkeypatch):
    card_with(monkeypatch, GIB)
    with pytest.raises(LimitExceeded, match="54x54"):
        kings.table(range(30), device="cuda")


@pytest.mark.parametrize(
    ("n", "card", "gib", "residues"), [(30, 80, 37, 11), (32, 141, 80, 24), (32, 80, 40, 53)]
)
def test_the_estimate_has_the_widest_moduli_that_fit_the_card(
    cli, compiled_gpu, monkeypatch, n, card, gib, residues
):
    card_with(monkeypatch, card * 10**9)
    estimate = json.loads(cli("kings", n, "--device", "cuda", "--estimate", "--json").out)
    assert (estimate["memory"] // GIB, estimate["residues"]) == (gib, residues)
