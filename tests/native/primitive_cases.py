"""Every operator and primitive, compiled, against its definition. Also runs as a script."""

import numpy as np

from unriddle.native import Array, Array2D, Const, bits, helper, kernel
from unriddle.native import vectors as v

BYTES, TABLE = v.VectorType(np.uint8), v.VectorType(np.uint8, 16)


def vector_kernel(dtype):
    kind = v.VectorType(dtype)
    width = 8 * kind.dtype.itemsize
    interleaved = tuple(i // 2 + i % 2 * kind.lanes for i in range(kind.lanes))

    @helper
    def results(a, b):
        total = a + 1
        total += b
        total <<= 1
        return (
            a + b, a - b, a * b, a & b, a | b, a ^ b, ~a, -a, a + 3, 3 - a, total,
            a << 3, a >> 3, a >> (b & (width - 1)),
            v.select(a < b, a, b), v.select(a <= b, a, 1), v.select(a > b, 1, b),
            v.select(a >= 5, a, b), v.select(a == b, a, 9), v.select(a != b, a, 9),
            v.select(a, a, b),
            v.minimum(a, b), v.maximum(a, b), v.minimum(a, 7),
            v.add_saturated(a, b), v.subtract_saturated(a, b),
            bits.popcount(a), bits.trailing_zeros(a), bits.bit_length(a), bits.reverse_bits(a),
            bits.mul_high(a, b),
            bits.lowest_bit(a), bits.without_lowest_bit(a),
            v.splat(kind, a[1]), v.lane_numbers(kind), v.with_lane(a, 1, b[0]),
            v.shuffle(a, b & (kind.lanes - 1)), v.shuffle(v.concatenate(a, b), interleaved),
            v.reinterpret(kind, v.reinterpret(BYTES, a) + 1),
        )  # fmt: skip

    @kernel
    def run(x: Const[Array[dtype]], out: Array2D[dtype], wide: Array[np.int64]) -> tuple:
        a, b = v.load(kind, x, 0), v.load(kind, x, kind.lanes)
        for row, result in enumerate(results(a, b)):
            v.store(out[row], 0, result)
        v.store(wide, 0, bits.i64(a))
        return v.bitmask(a), v.bitmask(a < b), v.any_lane(a == b), v.sum_lanes(a)

    return kind, run


@kernel
def look_up(table: Const[Array[np.uint8]], indices: Array[np.uint8]) -> None:
    v.store(indices, 0, v.lookup(v.load(TABLE, table, 0), v.load(BYTES, indices, 0)))


def check_vectors(dtype):
    kind, run = vector_kernel(dtype)
    random, limits = np.random.default_rng(1), np.iinfo(dtype)
    edges = np.array([0, 1, 5, limits.min, limits.max], dtype)
    for trial in range(20):
        x = random.integers(limits.min, limits.max, 2 * kind.lanes, dtype, endpoint=True)
        x = random.choice(edges, len(x)) if trial % 2 else x
        got, expected = (np.zeros((39, kind.lanes), dtype) for _ in range(2))
        wide = np.zeros(kind.lanes, np.int64)
        assert run(x, got, wide) == run.function(x, expected, wide.copy())
        np.testing.assert_array_equal(got, expected)
        np.testing.assert_array_equal(wide, x[: kind.lanes].astype(np.int64))


def check_lookup():
    table = np.arange(100, 116, dtype=np.uint8)
    indices = np.random.default_rng(2).integers(0, 256, BYTES.lanes, np.uint8) & 0x8F
    expected = [0 if index > 127 else 100 + index for index in indices]
    assert v.lookup(table, indices).tolist() == expected
    look_up(table, indices)
    assert indices.tolist() == expected


if __name__ == "__main__":
    check_vectors(np.uint8)
    check_lookup()
    print(BYTES.lanes)
