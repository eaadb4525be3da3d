"""What is peculiar to the compiled engine: 64 bits, frozen globals, the replay, and memory."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from unriddle import InputError, LimitExceeded, search
from unriddle.native import user
from unriddle.search.compiled.block import Block

compiled_path = partial(search.shortest_path, engine="compiled")

TRIPLE, READ, SPIN, SIGN, DEAR = range(5)


def tricky(n, case):
    """One function for several tests, to compile it once."""
    trick, table, _ = case
    if trick == TRIPLE:
        yield 3 * n, 1
    elif trick == READ:
        yield n + 1, table[n]
    elif trick == SPIN:
        while n:
            n = n * n | 1
    elif trick == SIGN:
        if n > 0:
            yield n + 1, 1
    else:
        yield n + 1, 1 << 60


def is_target(n, case):
    return True if n == case[2] else None


def test_states_of_two_to_the_63_and_more_come_back_unsigned():
    case = TRIPLE, [0], 3**40
    assert compiled_path(3**37, tricky, is_target, context=case).path == [
        3**k for k in range(37, 41)
    ]


def test_a_path_that_exists_only_by_wrapping_is_caught():
    with pytest.raises(InputError, match="act differently when compiled: only compiled code moves"):
        compiled_path(1, tricky, is_target, context=(TRIPLE, [0], 3**41 % 2**64))


def test_a_false_claim_that_there_is_no_path_is_caught():
    with pytest.raises(InputError, match="only plain code moves"):
        compiled_path(2**63 - 2, tricky, is_target, context=(SIGN, [0], 2**63 + 2))


def test_a_bad_index_raises_from_the_users_line():
    with pytest.raises(IndexError) as caught:
        compiled_path(0, tricky, is_target, context=(READ, [1, 2, 3], 9))
    assert str(caught.traceback[-1].statement).strip() == "yield n + 1, table[n]"


def test_costs_that_would_wrap_are_refused():
    with pytest.raises(InputError, match=r"reaches 2\*\*61"):
        compiled_path(0, tricky, is_target, context=(DEAR, [0], 9))


def test_an_endless_loop_in_the_users_code_can_be_stopped():
    with pytest.raises(LimitExceeded, match="max_seconds"):
        compiled_path(1, tricky, is_target, context=(SPIN, [0], 9), max_seconds=0.02)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        compiled_path(1, tricky, is_target, context=(SPIN, [0], 9), max_seconds=30)


def test_threads_search_at_once():
    def cost(goal):
        return compiled_path(0, tricky, is_target, context=(READ, [2] * 9000, goal)).cost

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cost, range(8000, 8008))) == list(range(16000, 16016, 2))


STRIDES = [2]


def test_code_is_compiled_again_only_when_a_global_has_changed(monkeypatch):
    compilations, compile_loop = [], user.compile_loop

    def counting(*arguments):
        compilations.append(1)
        return compile_loop(*arguments)

    def cost():
        moves = lambda n: [(n + stride, 1) for stride in STRIDES]  # noqa: E731
        return compiled_path(0, moves, lambda n: n == 12, algorithm="bfs").cost

    monkeypatch.setattr(user, "compile_loop", counting)
    assert (cost(), cost(), len(compilations)) == (6, 6, 1)
    monkeypatch.setitem(globals(), "STRIDES", [2, 4])
    assert (cost(), len(compilations)) == (3, 2)


def scattered(state, costs):
    """A random graph on 2**17 states, with a frontier as large as it can be."""
    n = state & (1 << 17) - 1
    for k in range(3):
        child = (n * (2 * k + 5) + k + 1) % (1 << 17)
        yield 1 << 63 | child, costs[(n + k) % len(costs)]


@pytest.mark.parametrize(
    ("algorithm", "costs"),
    [
        ("bfs", [1]),
        ("dijkstra", [0, 1, 5, 70, 2, 9000, 3]),
        ("dijkstra", [0.1, 2.7, 1e-3, 40.0, 0.0]),
    ],
)
def test_a_search_large_enough_to_batch_and_grow(algorithm, costs):
    distances = partial(search.distances, 1 << 63, scattered, context=costs, algorithm=algorithm)
    found = distances(engine="compiled")
    assert dict(found.items()) == dict(distances().items())
    assert len(found) > 100_000
    assert found.stats.memory < 48 * len(found)
    assert 1 << 63 in found
    assert -(1 << 63) not in found
    assert found.arrays()[0].min() == 1 << 63


def test_a_block_keeps_its_contents_whether_it_is_remapped_or_copied():
    block = Block(np.int64)
    held = []
    for length in (10, 100_000, 1_000_000, 3_000_000):
        before = block.length
        block.grow(length)
        assert not block.array()[before:].any()
        block.array()[before:] = np.arange(before, length)
        assert np.array_equal(block.array(), np.arange(length))
        if length == 1_000_000:
            held.append(block.array())  # which forbids a remapping
