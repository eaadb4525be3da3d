"""A circuit times a matrix, transposed, so that doing it twice multiplies on both sides.

A matrix is stored as [tile, row, column within the tile]. A tile's rows are the circuit's inputs,
and its columns the lanes. All the slots for one tile fit in the cache.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.kings.modular.arithmetic import add_mod, high_half, join_halves, low_half
from unriddle.kings.modular.jobs import RangeTask
from unriddle.kings.strips.circuits import FIRST, SECOND, TARGET, Circuit, Gates
from unriddle.kings.strips.gates import LANES, RESIDUES
from unriddle.native import Array, Array2D, Array3D, Const, helper, kernel
from unriddle.native.bits import i64, u64
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType, concatenate, load, shuffle, splat, store

Tiled: TypeAlias = Array3D[np.uint32]

TILE = 16

_TILE_ROW = VectorType(np.uint32, TILE)
_PRODUCTS = VectorType(np.uint64, TILE)
_SQUARE = VectorType(np.uint32, LANES * LANES)
_LANE_BITS = LANES.bit_length() - 1
_LOW_ZIP = tuple(lane // 2 + lane % 2 * LANES for lane in range(LANES))
_HIGH_ZIP = tuple(lane + LANES // 2 for lane in _LOW_ZIP)


class Stage(NamedTuple):
    """A circuit, with the rows that it reads and the columns that it writes."""

    gates: Const[Gates]
    outputs: Const[Array[np.int32]]  # their slots
    slots: int
    first_input: int
    inputs: int
    first_output: int

    @classmethod
    def of(cls, circuit: Circuit, first_input: int, inputs: int, first_output: int) -> "Stage":
        """The outputs, which fill whole tiles, are read where they lie instead of being copied."""
        gates, copies = np.split(circuit.gates, [-circuit.outputs])
        slots = circuit.slots - circuit.outputs
        return cls(gates, copies[:, SECOND].copy(), slots, first_input, inputs, first_output)


class TileProduct(NamedTuple):
    """What the kernel works on. A tile is one row of `source` or of `target`."""

    stage: Stage
    source: Const[Array2D[np.uint32]]
    target: Array2D[np.uint32]
    first_row: int  # of the target
    prime: int


def multiply(stage: Stage, source: Tiled, target: Tiled, first_row: int, prime: int) -> RangeTask:
    """The task of multiplying a range of the source's tiles."""
    flat_source, flat_target = (matrix.reshape(len(matrix), -1) for matrix in (source, target))
    product = TileProduct(stage, flat_source, flat_target, first_row, prime)

    def task(first: int, stop: int) -> None:
        multiply_tiles(product, allocate(stage.slots * TILE, np.uint32, zeroed=False), first, stop)

    return task


@helper
def _transpose(square: Array[np.uint32], spare: Array[np.uint32]) -> None:
    """Zipping the upper rows with the lower ones moves one bit from the row to the column."""
    for _ in range(_LANE_BITS):
        for row in range(LANES // 2):
            upper = load(RESIDUES, square, row * LANES)
            both = concatenate(upper, load(RESIDUES, square, (row + LANES // 2) * LANES))
            store(spare, 2 * row * LANES, shuffle(both, _LOW_ZIP))
            store(spare, (2 * row + 1) * LANES, shuffle(both, _HIGH_ZIP))
        for row in range(LANES):
            store(square, row * LANES, load(RESIDUES, spare, row * LANES))


@helper
def _write_transposed(product: TileProduct, slots: Array[np.uint32], tile: int) -> None:
    square, spare, outputs = scratch(_SQUARE), scratch(_SQUARE), product.stage.outputs
    for first in range(0, len(outputs), LANES):
        target = product.target[(product.stage.first_output + first) // TILE]
        for column in range(0, TILE, LANES):
            for row in range(LANES):
                slot = i64(outputs[first + row])
                store(square, row * LANES, load(RESIDUES, slots, slot * TILE + column))
            _transpose(square, spare)
            for row in range(LANES):
                at = (product.first_row + tile * TILE + column + row) * TILE + first % TILE
                store(target, at, load(RESIDUES, square, row * LANES))


@kernel
def multiply_tiles(product: TileProduct, slots: Array[np.uint32], first: int, stop: int) -> None:
    """Run the stage on some tiles of the source, one after another in the same `slots`."""
    stage, gates = product.stage, product.stage.gates
    slots[:TILE] = 0
    for tile in range(first, stop):
        source = product.source[tile, stage.first_input * TILE :]
        for row in range(stage.inputs):
            store(slots, (row + 1) * TILE, load(_TILE_ROW, source, row * TILE))
        for gate in range(len(gates)):
            x = load(_TILE_ROW, slots, i64(gates[gate, FIRST]) * TILE)
            y = load(_TILE_ROW, slots, i64(gates[gate, SECOND]) * TILE)
            store(slots, i64(gates[gate, TARGET]) * TILE, add_mod(x, y, product.prime))
        _write_transposed(product, slots, tile)


@kernel
def pair_tile(
    top: Const[Array2D[np.uint32]],
    bottom: Const[Array2D[np.uint32]],
    of_rows: Const[Array[np.uint32]],
    of_columns: Const[Array[np.uint32]],
    prime: int,
) -> int:
    """The residue of the sum of top * bottom, each times the weights of its row and its column."""
    lows = highs = splat(_PRODUCTS, 0)
    for row in range(len(top)):
        ways, weight = u64(load(_TILE_ROW, top[row], 0)), i64(of_rows[row])
        quotient = (ways * ((weight << 32) // prime)) >> 32  # Shoup's: too small by at most one
        products = low_half(ways * weight - quotient * prime) * u64(load(_TILE_ROW, bottom[row], 0))
        lows, highs = lows + low_half(products), highs + high_half(products)
    total = 0
    for column in range(TILE):
        ways_in_column = join_halves(i64(lows[column]), i64(highs[column]), prime)
        total += ways_in_column * i64(of_columns[column]) % prime
    return total
