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
def draw_quarter(counters: Words, steps: Words, fractions: Words, at: int) -> Vector:
    draws = scramble(load(WORDS, counters, at))
    store(counters, at, load(WORDS, counters, at) + load(WORDS, steps, at))
    store(fractions, at, draws & FRACTION)
    return draws


@helper
def draw_all(counters: Words, steps: Words, fractions: Words, at: int) -> Vector:
    """Take the next draws from word `at` on. Stores their fractions, and gives their top bytes."""
    return top_bytes(
        draw_quarter(counters, steps, fractions, at),
        draw_quarter(counters, steps, fractions, at + WORDS.lanes),
        draw_quarter(counters, steps, fractions, at + 2 * WORDS.lanes),
        draw_quarter(counters, steps, fractions, at + 3 * WORDS.lanes),
    )


@helper
def scaled(fractions: Words, at: int, gaps: Vector) -> tuple[Vector, Vector, Vector, Vector]:
    """The quarters of the fractions from `at`, each lane's times its byte of `gaps`."""
    return (
        load(WORDS, fractions, at) * widened(gaps, 0),
        load(WORDS, fractions, at + WORDS.lanes) * widened(gaps, 1),
        load(WORDS, fractions, at + 2 * WORDS.lanes) * widened(gaps, 2),
        load(WORDS, fractions, at + 3 * WORDS.lanes) * widened(gaps, 3),
    )


@helper
def over_four(multiples: Vector) -> Vector:
    """Bytes that are multiples of 4, divided by 4. x86 shifts no bytes, so this gives words."""
    return reinterpret(WORDS, multiples) >> 2


@helper
def choose_spawns(fractions: Words, tally: Vector) -> tuple[Vector, Mask]:
    """`cell_and_four` in every lane: `GAP` times the gaps to pass, and where the tile is a 2.

    A tile is a 4 when taking a tenth from the scaled fraction borrows from its whole part.
    """
    a, b, c, d = scaled(fractions, 0, over_four(tally - FULL))
    wholes = whole_parts(a, b, c, d)
    lessened = whole_parts(a - TENTH, b - TENTH, c - TENTH, d - TENTH)
    return reinterpret(BYTES, over_four(wholes)), wholes == lessened
