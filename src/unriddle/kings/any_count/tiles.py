"""A circuit times a matrix, transposed, so that doing it twice multiplies on both sides.

A matrix is stored as [tile, row, column within the tile]. A tile's rows are the circuit's inputs,
and its columns the lanes. All the slots for one tile fit in the cache.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.kings.modular.arithmetic import add_mod, high_half, join_halves, low_half
from unriddle.kings.modular.jobs import Workspace
from unriddle.kings.strips.circuits import FIRST, SECOND, TARGET, Circuit, Gates
from unriddle.kings.strips.gates import LANES, RESIDUES
from unriddle.native import Array, Array2D, Array3D, Const, helper, kernel
from unriddle.native.bits import ceil_div, i64, u64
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


class TileProduct(NamedTuple):
    """What the kernel works on. A tile is one row of `source` or of `target`."""

    gates: Const[Gates]
    outputs: Const[Array[np.int32]]  # their slots, padded to whole tiles with the slot of zeros
    source: Const[Array2D[np.uint32]]
    target: Array2D[np.uint32]
    adds: bool
    prime: int


def multiply(
    prime: int,
    workspace: Workspace,
    seconds: float,
    circuit: Circuit,
    matrix: Tiled,
    room: Array[np.uint32],
    adds: bool,
) -> Tiled:
    """The transposed product, written at the start of `room`, or added to what is there."""
    tiles, gates = ceil_div(circuit.outputs, TILE), circuit.gates[: -circuit.outputs]
    outputs = np.zeros(tiles * TILE, np.int32)
    outputs[: circuit.outputs] = circuit.gates[len(gates) :, SECOND]
    target = room[: len(outputs) * len(matrix) * TILE].reshape(tiles, -1)
    product = TileProduct(gates, outputs, matrix.reshape(len(matrix), -1), target, adds, prime)

    def work(first: int, stop: int) -> None:
        slots = allocate((circuit.slots + TILE) * TILE, np.uint32, zeroed=False)
        multiply_tiles(product, slots, first, stop)

    workspace.run(work, len(matrix), seconds)
    return target.reshape(tiles, -1, TILE)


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
    square, spare = scratch(_SQUARE), scratch(_SQUARE)
    for first in range(0, len(product.outputs), LANES):
        target = product.target[first // TILE]
        for column in range(0, TILE, LANES):
            for row in range(LANES):
                slot = i64(product.outputs[first + row])
                store(square, row * LANES, load(RESIDUES, slots, slot * TILE + column))
            _transpose(square, spare)
            for row in range(LANES):
                at = (tile * TILE + column + row) * TILE + first % TILE
                ways = load(RESIDUES, square, row * LANES)
                if product.adds:
                    ways = add_mod(ways, load(RESIDUES, target, at), product.prime)
                store(target, at, ways)


@kernel
def multiply_tiles(product: TileProduct, slots: Array[np.uint32], first: int, stop: int) -> None:
    gates = product.gates
    slots[:TILE] = 0
    for tile in range(first, stop):
        source = product.source[tile]
        for row in range(len(source) // TILE):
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
