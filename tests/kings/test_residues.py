"""Primes, the check residue, the arithmetic, and how residues share the machine."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from math import isqrt, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle import InputError, LimitExceeded, kings
from unriddle.kings import arcs, reference
from unriddle.kings.moduli import primes_for, rebuild
from unriddle.kings.paths import FullBoards
from unriddle.kings.residues import Needs, staff

PRIME = 2**31 - 1
GB = 10**9


def test_the_primes_are_the_largest_of_31_bits():
    primes, divisors = primes_for(1 << 1000), np.arange(2, isqrt(PRIME) + 1)
    assert primes == [n for n in range(PRIME, primes[-1] - 1, -1) if (n % divisors).all()]


@pytest.mark.parametrize("needed", [1, 2, 3, 20])
def test_primes_cover_the_bound_with_one_to_spare(needed):
    product_of_first = prod(primes_for(1 << 1000)[:needed])
    assert len(primes_for(product_of_first - product_of_first // 10**9)) == needed + 1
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


def test_a_faulty_residue_gives_no_answer(cli, monkeypatch):
    honest = FullBoards.residue
    monkeypatch.setattr(
        FullBoards, "residue", lambda job, prime, crew: honest(job, prime, crew) ^ (prime == PRIME)
    )
    status, out, err = cli("kings", 6)
    assert (status, out) == (3, "")
    assert "failed its check" in err


def test_arithmetic_on_scalars():
    for x, y in product([0, 1, PRIME // 2, PRIME - 2, PRIME - 1], repeat=2):
        assert arcs.add_mod(x, y, PRIME) == (x + y) % PRIME
        assert arcs.subtract_mod(x, y, PRIME) == (x - y) % PRIME


def test_the_recurrence_on_scalars_is_the_arc_rule():
    width, sets = 5, range(32)
    layer = np.random.default_rng(1).integers(0, PRIME, (width + 1, len(sets))).tolist()
    own = [[sum(ways[s] for s in sets if s & ~t == 0) % PRIME for t in sets] for ways in layer]

    def sweep(splits, cliff):
        sums, near, far = {}, [0] * len(sets), [0] * len(sets)
        for split in splits:
            pusher, pushed = cliff(split)
            arriving = [
                arcs.past_cliff(near[low], far[low], far[low ^ pusher], PRIME)
                if arcs.is_cliff(low, pusher, pushed)
                else near[low]
                for low in sets
            ]
            sums[split] = [arcs.add_mod(own[split][low], arriving[low], PRIME) for low in sets]
            near, far = sums[split], near
        return np.array([sums[split] for split in range(width + 1)])

    left = sweep(range(width + 1), arcs.cliff_from_left)
    right = sweep(range(width, -1, -1), arcs.cliff_from_right)
    assert ((left + right - own - reference.next_layer(layer)) % PRIME == 0).all()


def test_threads_take_a_residue_each_until_memory_is_short():
    needs = Needs(memory=5_000_000, seconds=1.0)
    assert staff(needs, 6, 4, GB) == (4, 1)
    assert staff(needs, 6, 4, 11_000_000) == (2, 2)
    assert staff(needs, 6, 4, 5_000_000) == (1, 4)
    assert staff(needs._replace(shareable=False), 6, 4, 5_000_000) == (1, 1)


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_threads_and_memory_do_not_change_the_count(threads):
    one_table = FullBoards(15, 15).needs().memory
    expected = 980916600918165029390915601861216
    assert kings.count(15, threads=threads) == expected
    assert kings.count(15, threads=threads, memory=one_table) == expected
    with pytest.raises(LimitExceeded, match=r"30x30 needs .* is allowed"):
        kings.count(15, threads=threads, memory=one_table - 1)


def test_the_record_needs_nine_residues_and_under_ten_gigabytes():
    estimate = kings.estimate(26, threads=2, memory="100G")
    assert estimate.residues == 9
    assert 14 * 4 << 26 < estimate.memory < 10 * GB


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


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"n": 2, "board": (4, 4)},
        {"n": -1},
        {"n": 2.0},
        {"n": "3"},
        {"n": True},
        {"board": "44"},
        {"board": (4, 4, 4)},
        {"board": (4, -4)},
        {"n": 2, "kings": -1},
        {"n": 2, "kings": "all"},
        {"n": 2, "engine": "fast"},
        {"n": 0, "threads": 0},
        {"n": 0, "memory": "lots"},
        {"n": 2, "checkpoint": 5},
        {"n": 2, "engine": "naive", "checkpoint": "saved"},
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        kings.count(**arguments)


@pytest.mark.parametrize("engine", kings.ENGINES)
@pytest.mark.parametrize("number", ["most", "any", 30])
@pytest.mark.parametrize("n", [40, 500, 10**9, 10**5000], ids=["40", "500", "1e9", "1e5000"])
def test_huge_boards_are_refused(n, number, engine):
    with pytest.raises(LimitExceeded, match=r"needs .* of memory|naive"):
        kings.count(n, kings=number, engine=engine)


@pytest.mark.parametrize("board", [(2, 10**9), (4, 10**9 + 1), (10**400 + 1, 10**400)])
def test_endless_boards_are_refused(board):
    with pytest.raises(LimitExceeded, match="limit of 1,000,000"):
        kings.count(board=board)


def test_huge_boards_with_a_formula_are_answered():
    assert kings.count(board=(10**9 + 1, 10**9 + 1), distinct=True) == 1
    assert kings.count(board=(3, 10**9)) == (5 * 10**8 + 1) ** 2
    assert kings.count(10**9, kings=0) == 1
