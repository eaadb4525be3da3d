"""The draws of `chance.py`, for a vector of games at once.

Draws are 32 bits and cells 8, so four vectors of draws, the *quarters*, serve one of cells. Lane
4i + j has its draw in word i of quarter j, and its byte in byte j of word i. Widening and narrowing
are then shifts, and need no shuffle.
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
def widened(words: Vector, quarter: int) -> Vector:
    """The bytes of one quarter's lanes, each as a word."""
    return (words >> (8 * quarter)) & 0xFF


@helper
def top_bytes(a: Vector, b: Vector, c: Vector, d: Vector) -> Vector:
    """The top byte of each lane's word, from the four quarters."""
    even = reinterpret(HALVES, (a >> 16) | (c & 0xFFFF0000))
    odd = reinterpret(HALVES, (b >> 16) | (d & 0xFFFF0000))
    return reinterpret(BYTES, (even >> 8) | (odd & 0xFF00))


@helper
def whole_parts(a: Vector, b: Vector, c: Vector, d: Vector) -> Vector:
    """16 times the whole part of each lane's number, which has 28 bits of fraction."""
    return top_bytes(a, b, c, d) & 0xF0


@helper
def turn_masks(tops: Vector) -> tuple[Mask, Mask]:
    """Where to transpose and where to mirror: the top two bits of draws, each made a top bit."""
    return tops, tops + tops


@helper
def draw_quarter(counters: Words, steps: Words, fractions: Words, quarter: int) -> Vector:
    at = quarter * WORDS.lanes
    draws = scramble(load(WORDS, counters, at))
    store(counters, at, load(WORDS, counters, at) + load(WORDS, steps, at))
    store(fractions, at, draws & FRACTION)
    return draws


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
def scaled_quarter(fractions: Words, gaps: Vector, quarter: int) -> Vector:
    return load(WORDS, fractions, quarter * WORDS.lanes) * widened(gaps, quarter)


@helper
def over_four(multiples: Vector) -> Vector:
    """Bytes that are multiples of 4, divided by 4. x86 shifts no bytes, so this gives words."""
    return reinterpret(WORDS, multiples) >> 2


@helper
def choose_spawns(fractions: Words, tally: Vector) -> tuple[Vector, Mask]:
    """`cell_and_four` in every lane: `GAP` times the gaps to pass, and where the tile is a 2.

    A tile is a 4 when taking a tenth from the scaled fraction borrows from its whole part.
    """
    gaps = over_four(tally - FULL)
    a, b = scaled_quarter(fractions, gaps, 0), scaled_quarter(fractions, gaps, 1)
    c, d = scaled_quarter(fractions, gaps, 2), scaled_quarter(fractions, gaps, 3)
    wholes = whole_parts(a, b, c, d)
    lessened = whole_parts(a - TENTH, b - TENTH, c - TENTH, d - TENTH)
    return reinterpret(BYTES, over_four(wholes)), wholes == lessened
