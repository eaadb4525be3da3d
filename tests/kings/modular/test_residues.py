"""Primes, the check residue, the arithmetic, and how residues share the machine."""

import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from math import isqrt, lcm, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle import kings
from unriddle.kings.full.job import FullBoards
from unriddle.kings.modular.arithmetic import add_mod, subtract_mod
from unriddle.kings.modular.jobs import Needs, Workspace, schedule
from unriddle.kings.modular.primes import MODULUS_BITS, are_enough, moduli_for, primes_for, rebuild
from unriddle.kings.modular.series import Reading
from unriddle.kings.strips.squares import SquareStrip
from unriddle.kings.strips.sweep import Sweep
from unriddle.kings.symmetric.diagonal import DiagonalBoards
from unriddle.kings.symmetric.half_turn import HalfTurnBoards
from unriddle.kings.symmetric.quarter_turn import QuarterTurnBoards

PRIME = 2**31 - 1
GB = 10**9


def test_the_primes_are_the_largest_of_31_bits():
    primes, divisors = primes_for(1 << 1000), np.arange(2, isqrt(PRIME) + 1)
    assert primes == [n for n in range(PRIME, primes[-1] - 1, -1) if (n % divisors).all()]


@pytest.mark.parametrize("needed", [1, 2, 3, 20])
def test_primes_cover_the_bound_with_one_to_spare(needed):
    product_of_first = prod(primes_for(1 << 1000)[:needed])
    assert len(primes_for(product_of_first - product_of_first // 10**6)) == needed + 1
    assert len(primes_for(product_of_first)) == needed + 2


@given(st.integers(1, 1 << 400), st.data())
def test_a_count_is_rebuilt_and_any_wrong_residue_is_an_error(count, data):
    primes = primes_for(count)
    residues = [count % prime for prime in primes]
    assert rebuild(primes, residues) == count
    wrong = data.draw(st.integers(0, len(primes) - 1))
    residues[wrong] = (residues[wrong] + 1) % primes[wrong]
    with pytest.raises(kings.CheckFailed):
        rebuild(primes, residues)


@pytest.mark.parametrize("bits", [8, 15])
def test_narrow_moduli_reach_as_far_as_they_claim_and_are_coprime_to_all_others(bits):
    size = next(size for size in range(30_000) if not are_enough(1 << size, bits))
    moduli = moduli_for((1 << size) - 1, bits)
    assert prod(moduli) >> 31 >= 1 << size
    assert all(modulus < 1 << bits for modulus in moduli)
    others = {2, *moduli_for(1 << 320, 8), *moduli_for(1 << 320, 15), *moduli}
    assert lcm(*others) == prod(others)


def test_bytes_are_enough_for_a_board_of_64x64():
    assert are_enough(FullBoards(32, 32).bound(), 8)


@given(st.integers(1, 1 << 320), st.sampled_from(MODULUS_BITS), st.data())
def test_moduli_of_any_size_go_31_bits_past_the_bound(bound, bits, data):
    known = data.draw(st.lists(st.sampled_from([PRIME, 32749, 251, 17]), unique=True))
    moduli, count = moduli_for(bound, bits, known), data.draw(st.integers(0, bound))
    assert lcm(*moduli) > bound << 31
    residues = [count % modulus for modulus in moduli]
    assert rebuild(moduli, residues, bound) == count
    wrong = data.draw(st.integers(0, len(moduli) - 1))
    residues[wrong] += data.draw(st.integers(1, moduli[wrong] - 1))
    with pytest.raises(kings.CheckFailed):
        rebuild(moduli, residues, bound)


def test_a_faulty_residue_gives_no_answer(cli, monkeypatch):
    honest = FullBoards.residue
    monkeypatch.setattr(
        FullBoards,
        "residue",
        lambda job, prime, workspace: honest(job, prime, workspace) ^ (prime == PRIME),
    )
    status, out, err = cli("kings", 6)
    assert (status, out) == (3, "")
    assert "failed its check" in err


def test_arithmetic_on_scalars():
    for x, y in product([0, 1, PRIME // 2, PRIME - 2, PRIME - 1], repeat=2):
        assert add_mod(x, y, PRIME) == (x + y) % PRIME
        assert subtract_mod(x, y, PRIME) == (x - y) % PRIME


def test_threads_take_a_residue_each_until_memory_is_short():
    needs = Needs(memory=5_000_000, seconds=1.0)
    assert schedule(needs, 6, 4, GB) == (4, 1)
    assert schedule(needs, 6, 4, 11_000_000) == (2, 2)
    assert schedule(needs, 6, 4, 5_000_000) == (1, 4)
    assert schedule(needs._replace(shareable=False), 6, 4, 5_000_000) == (1, 1)


def test_concurrent_callers():
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda n: kings.count(n, threads=2), [12, 13] * 4))
    assert counts == [4963704194366362387891227, 2588716234142991968960920692] * 4


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child():
    expected = kings.count(12, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(kings.count, (12,), {"threads": 2}).get(60) == expected


def test_a_residue_needs_only_a_pickled_job_and_a_prime():
    job = pickle.loads(pickle.dumps(FullBoards(5, 5)))
    assert job.residue(2147483629, Workspace()) == 32572756


def test_jobs_keep_the_names_that_their_checkpoints_are_filed_under():
    jobs = [FullBoards(2, 3), HalfTurnBoards(2, 3), DiagonalBoards(4), QuarterTurnBoards(2)]
    sweeps = [Sweep(SquareStrip(3, bool(number)), (Reading(5, number),)) for number in (None, 2)]
    assert [job.name() for job in (*jobs, *sweeps)] == [
        "full placements on 4x6",
        "full placements on 4x6 fixed by a half turn",
        "full placements on 8x8 fixed by a diagonal",
        "full placements on 8x8 fixed by a quarter turn",
        "placements of any number of kings on 3x5",
        "placements of 2 kings on 3x5",
    ]
