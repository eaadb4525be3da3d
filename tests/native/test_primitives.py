import platform

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.native import primitive_cases
from unriddle.native import U64, Array, bits, kernel, random
from unriddle.native.hints import opaque, prefetch, scratch, unlikely
from unriddle.native.vectors import VectorType, load, maximum, minimum, select, splat, store

WORDS = VectorType(np.uint64)
TEN = VectorType(np.int64, 10)
signed = st.integers(-(2**63), 2**63 - 1)


@pytest.mark.shipped
@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.uint32, np.int64])
def test_vector_operations_match_their_definitions(dtype):
    primitive_cases.check_vectors(dtype)


@pytest.mark.shipped
def test_lookup():
    primitive_cases.check_lookup()


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="needs x86")
def test_a_baseline_cpu_gives_the_same(python):
    outcome = python(primitive_cases.__file__, UNRIDDLE_CPU="sse2")
    assert outcome.out.split() == ["16"], outcome.err


@pytest.mark.parametrize(("cpu", "instruction"), [("avx512", "zmm"), ("neon", "tbl")])
def test_kernels_compile_for_other_cpus(python, cpu, instruction):
    code = (
        f"import runpy; print(runpy.run_path({primitive_cases.__file__!r})['look_up'].assembly())"
    )
    outcome = python("-c", code, UNRIDDLE_CPU=cpu)
    assert instruction in outcome.out, outcome.err


@kernel
def scalar_tricks(x: int, y: int, n: int) -> tuple:
    return (
        (bits.u8(x), bits.i8(x), bits.u16(x), bits.i16(x), bits.u32(x), bits.i32(x), bits.u64(x)),
        (bits.popcount(x), bits.trailing_zeros(x), bits.bit_length(x), bits.reverse_bits(x)),
        (bits.mul_high(x, y), bits.shift_down(x, n), bits.has_bit(x, n)),
        (bits.low_bits(n), bits.low_bits(n + 1), minimum(x, y), maximum(x, y), select(x < y, n, y)),
    )


@pytest.mark.shipped(vectors=False)
@given(signed, signed, st.integers(0, 63))
def test_scalar_tricks_match_their_definitions(x, y, n):
    assert scalar_tricks(x, y, n) == scalar_tricks.function(x, y, n)


def test_scalar_tricks_by_example():
    casts, counts, _, _ = scalar_tricks(-8, 0, 0)
    assert casts == (248, -8, 65528, -8, 2**32 - 8, -8, 2**64 - 8)
    assert counts == (61, 3, 64, 2**61 - 1)


@kernel
def sum_of_squares(count: int) -> int:
    room = scratch(TEN)
    prefetch(room, 10**12)
    for i in range(opaque(len(room))):
        room[i] = 0 if unlikely(i >= count) else i * i
    total = 0
    for square in room:
        total += square
    return total


def test_hints():
    assert sum_of_squares(4) == sum_of_squares.function(4) == 14


@kernel
def draws(seed: U64, bound: int, lanes: Array[np.uint64]) -> tuple:
    store(lanes, 0, random.draw(random.split(splat(WORDS, seed), load(WORDS, lanes, 0)))[1])
    return random.draw_below(random.split(seed, 3), bound)


@pytest.mark.shipped
@given(st.integers(0, 2**64 - 1), st.integers(1, 2**63 - 1))
def test_random_numbers_are_the_same_in_python_kernels_and_lanes(seed, bound):
    lanes = np.arange(WORDS.lanes, dtype=np.uint64)
    state, value = draws(seed, bound, lanes)
    assert (state, value) == random.draw_below(random.split(seed, 3), bound)
    assert 0 <= value < bound
    assert lanes.tolist() == [random.draw(random.split(seed, i))[1] for i in range(WORDS.lanes)]


def test_the_generator_is_splitmix64():
    state, first = random.draw(1234567)
    assert (first, random.draw(state)[1]) == (6457827717110365317, 3203168211198807973)


def test_bounded_draws_have_no_modulo_bias():
    # Without rejection, this bound would make one residue of 3 a quarter rarer than the others.
    state, counts = 1, [0, 0, 0]
    for _ in range(6000):
        state, value = random.draw_below(state, 3 << 61)
        counts[value % 3] += 1
    assert all(1850 < count < 2150 for count in counts)
