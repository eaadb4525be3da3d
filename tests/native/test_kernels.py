import os
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pytest

from unriddle.compute.threads import run_all
from unriddle.native import (
    U64,
    Array,
    Array2D,
    Const,
    Text,
    float_kernel,
    helper,
    kernel,
    subroutine,
)
from unriddle.native.vectors import VectorType, load, sum_lanes

FOUR = VectorType(np.int32, 4)


class Tables(NamedTuple):
    weights: Const[Array[np.int32]]
    out: Array2D[np.int64]
    scale: int


@helper
def doubled(x):
    return 2 * x


@subroutine
def apply(step, x):
    return step(x=x)


@kernel
def weigh(tables: Tables, text: Text, negate: bool, big: U64) -> tuple:
    for i in range(len(text)):
        tables.out[1, i] = apply(doubled, tables.weights[text[i]]) * tables.scale
    return -len(text) if negate else len(text), big, negate


def tables(**changes):
    return Tables(np.arange(4, dtype=np.int32), np.zeros((2, 2), np.int64), 10)._replace(**changes)


def test_every_kind_of_argument_arrives():
    given = tables()
    assert weigh(given, b"\3\1", True, 2**64 - 1) == (-2, 2**64 - 1, True)
    assert given.out.tolist() == [[0, 0], [60, 20]]


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("first", "complaint"),
    [
        (tables(weights=np.zeros(4, np.uint32)), "tables.weights"),
        (tables(weights=np.zeros(4, np.int64)), "tables.weights"),
        (tables(weights=np.zeros(4, ">i4")), "tables.weights"),
        (tables(weights=np.zeros(8, np.int32)[::2]), "tables.weights"),
        (tables(weights=[1, 2]), "tables.weights"),
        (tables(out=np.zeros(4, np.int64)), "tables.out"),
        (tables(out=read_only(np.zeros((2, 2), np.int64))), "tables.out to be a writable"),
        (tables(scale=2**63), "tables.scale to fit int64"),
        (tables(scale=1.5), "tables.scale"),
        (None, "to be a Tables"),
    ],
)
def test_a_wrong_argument_is_named(first, complaint):
    with pytest.raises(TypeError, match=complaint):
        weigh(first, b"", False, 0)


def test_the_number_of_arguments_is_checked():
    with pytest.raises(TypeError, match="takes 4 arguments"):
        weigh(tables())


def test_buffers_are_released_after_success_and_failure():
    text = bytearray(1)
    weigh(tables(), text, False, 0)
    with pytest.raises(TypeError):
        weigh(tables(), text, False, None)
    text.extend(b"more")  # refused while a buffer is held
    assert len(text) == 5


@kernel
def peek(array: Const[Array[np.int32]], scalar: int, vector: int) -> int:
    return array[scalar] + sum_lanes(load(FOUR, array, vector))


@pytest.mark.parametrize("indices", [(8, 0), (-1, 0), (0, 5), (0, -1)])
def test_bounds_checks_cover_scalars_and_vectors(indices):
    array = np.arange(8, dtype=np.int32)
    assert peek(array, 7, 4) == 7 + 22
    with pytest.raises(IndexError, match="peek"):
        peek(array, *indices)


def test_an_accidental_float_is_refused():
    def mixed(word: U64, flag: bool) -> int:
        result = 0
        if flag:
            result = word
        return result

    with pytest.raises(TypeError, match=r"turns integers into floats.*mixed"):
        kernel(mixed)(1, True)
    assert float_kernel(mixed)(3, True) == 3.0


def test_a_kernel_that_needs_python_is_refused():
    @kernel
    def chatty(x: int) -> None:
        print(x)

    with pytest.raises(TypeError, match="allocates, raises or prints"):
        chatty(1)


def test_a_parameter_needs_a_known_annotation():
    @kernel
    def vague(x: list) -> None:
        pass

    with pytest.raises(TypeError, match="cannot take x"):
        vague([])


def adder(constant):
    @kernel
    def add(x: int) -> int:
        return x + constant

    return add


def test_closures_with_other_constants_are_other_kernels():
    assert (adder(1)(10), adder(2)(10), adder(1)(20)) == (11, 12, 21)


def test_many_threads_may_make_the_first_call():
    add = adder(3)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(add, range(100))) == list(range(3, 103))


@kernel
def spin_until_set(flags: Array[np.int64], patience: int) -> bool:
    flags[0] = 1
    for turn in range(patience):
        flags[2 + (turn * turn) % flags[4]] = turn  # might be flags[1], so that is read again
        if flags[1]:
            return True
    return False


def test_python_runs_while_a_kernel_does():
    flags = np.array([0, 0, 0, 0, 2])

    def answer():
        while not flags[0]:
            pass
        flags[1] = 1

    spin_until_set.load()
    threading.Thread(target=answer, daemon=True).start()
    assert spin_until_set(flags, 10**10)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_runs_threads_and_compiles(tmp_path, monkeypatch):
    monkeypatch.setenv("UNRIDDLE_CACHE_DIR", str(tmp_path))
    old, underway = adder(4), adder(5)
    assert run_all(old, range(4), 2) == [4, 5, 6, 7]
    compiling = threading.Thread(target=underway.load)
    compiling.start()
    if (child := os.fork()) == 0:
        try:
            right = run_all(old, range(4), 2) == [4, 5, 6, 7] and underway(adder(6)(0)) == 11
            os._exit(0 if right else 1)
        finally:
            os._exit(2)
    compiling.join()
    assert os.waitpid(child, 0)[1] == 0
