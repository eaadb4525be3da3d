"""The draws of `chance.py`, for a vector of games at once.

Draws are 32 bits and cells 8, so four vectors of draws serve one of cells. Lane 4i + j has its draw
in word i of vector j, and its byte in byte j of word i: widening and narrowing are then shifts.
"""

import numpy as np

from unriddle.game2048.chance import FRACTION, TENTH, scramble
from unriddle.game2048.engines.lanes.rules import BYTES, FULL, Mask
from unriddle.native import Array, helper
from unriddle.native.vectors import Vector, VectorType, load, reinterpret, store

WORDS = VectorType(np.uint32)
HALVES = VectorType(np.uint16)

Words = Array[np.uint32]  # One for each lane, at `word_of(lane)`.


@helper
def word_of(lane: int) -> int:
    return (lane & 3) * WORDS.lanes + (lane >> 2)


@helper
def top_bytes(a: Vector, b: Vector, c: Vector, d: Vector) -> Vector:
    """The top byte of each lane's word."""
    even = reinterpret(HALVES, a >> 16 | c & 0xFFFF0000)
    odd = reinterpret(HALVES, b >> 16 | d & 0xFFFF0000)
    return reinterpret(BYTES, even >> 8 | odd & 0xFF00)


@helper
def draw_quarter(counters: Words, steps: Words, fractions: Words, j: int) -> Vector:
    at = j * WORDS.lanes
    luck = scramble(load(WORDS, counters, at))
    store(counters, at, load(WORDS, counters, at) + load(WORDS, steps, at))
    store(fractions, at, luck & FRACTION)
    return luck


@helper
def draw_all(counters: Words, steps: Words, fractions: Words) -> Vector:
    """Take every lane's next draw. Stores their fractions, and gives their top bytes."""
    return top_bytes(
        draw_quarter(counters, steps, fractions, 0),
        draw_quarter(counters, steps, fractions, 1),
        draw_quarter(counters, steps, fractions, 2),
        draw_quarter(counters, steps, fractions, 3),
    )


@helper
def scaled_quarter(fractions: Words, gaps: Vector, j: int) -> Vector:
    return load(WORDS, fractions, j * WORDS.lanes) * (gaps >> 8 * j & 0xFF)


@helper
def choose_spawns(fractions: Words, tally: Vector) -> tuple[Vector, Mask]:
    """`cell_and_four` for boards of a tally: the gaps to pass, as `GAP` each, and where it is a 2.

    A tile is a 4 when taking a tenth from the scaled fraction borrows from its whole part.
    """
    gaps = reinterpret(WORDS, tally - FULL) >> 2
    a, b = scaled_quarter(fractions, gaps, 0), scaled_quarter(fractions, gaps, 1)
    c, d = scaled_quarter(fractions, gaps, 2), scaled_quarter(fractions, gaps, 3)
    wholes = top_bytes(a, b, c, d) & 0xF0
    lessened = top_bytes(a - TENTH, b - TENTH, c - TENTH, d - TENTH) & 0xF0
    return reinterpret(BYTES, reinterpret(WORDS, wholes) >> 2), wholes == lessened
