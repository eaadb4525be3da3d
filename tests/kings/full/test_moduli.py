"""The choice of moduli, and counts made of residues of several sizes."""

import pytest

from unriddle import LimitExceeded, kings
from unriddle.compute.checkpoints import Checkpoints
from unriddle.kings.full.job import FullBoards
from unriddle.kings.full.moduli import with_moduli
from unriddle.kings.modular.primes import primes_for

A_15 = 980916600918165029390915601861216
GIB = 1 << 30


@pytest.mark.parametrize(
    ("n", "memory", "residues", "least", "most"),
    [
        (26, "100G", 19, 0.9, 1.0),
        (26, "900M", 39, 0.45, 0.5),
        (30, "21G", 22, 17, 17.1),
        (30, "16G", 48, 8.5, 8.6),
    ],
)
def test_the_fastest_moduli_that_fit(n, memory, residues, least, most):
    estimate = kings.estimate(n, threads=2, memory=memory)
    assert estimate.residues == residues
    assert least * GIB <= estimate.memory < most * GIB


@pytest.mark.parametrize(("length", "bits"), [(20, 8), (200, 15), (20_000, 31)])
def test_a_long_board_gets_the_smallest_moduli_that_are_enough(length, bits):
    assert with_moduli(FullBoards(20, length), memory=1).modulus_bits == bits


@pytest.mark.parametrize(("n", "memory", "bits"), [(16, None, 15), (30, None, 8), (30, "20G", 15)])
def test_a_cluster_gets_many_small_tasks_unless_it_is_given_memory(n, memory, bits):
    assert with_moduli(FullBoards(n, n), memory, on_cluster=True).modulus_bits == bits


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_threads_and_memory_do_not_change_the_count(threads):
    least = FullBoards(15, 15, 8).needs().memory
    assert kings.count(15, threads=threads) == A_15
    assert kings.count(15, threads=threads, memory=least) == A_15
    with pytest.raises(LimitExceeded, match=r"30x30 needs .* is allowed"):
        kings.count(15, threads=threads, memory=least - 1)


def test_saved_residues_of_every_size_count(cli, tmp_path):
    job = FullBoards(15, 15)
    saved = Checkpoints(tmp_path, [job.name()])
    for modulus in (*primes_for(job.bound())[1:3], 32749, 243):  # 85 of the 151 bits
        saved.save(job.name(), str(modulus), A_15 % modulus)
    status, out, err = cli("kings", 15, "--checkpoint", tmp_path, "-v")
    assert (status, out) == (0, f"{A_15}\n")
    assert "9 residues (4 from checkpoints)" in err
    resumed = cli("kings", 15, "--checkpoint", tmp_path, "--memory", "250K", "-v")
    assert resumed.out == out
    assert "9 residues (9 from checkpoints) of 8 bits" in resumed.err


def test_a_wrong_saved_residue_gives_no_answer(tmp_path):
    Checkpoints(tmp_path, []).save(FullBoards(15, 15).name(), "251", (A_15 + 1) % 251)
    with pytest.raises(kings.CheckFailed):
        kings.count(15, checkpoint=tmp_path)
