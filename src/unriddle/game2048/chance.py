"""Every random choice in 2048, defined once for plain Python, for kernels and for vector lanes.

A *stream* is 64 bits, named by its place in the job, so that no result depends on who runs it:

    a game        split(seed, game)
    a playout     split(split(split(the game's stream, move), direction), branch)

A stream's draws are numbered by *turn*. Its low half starts a 32-bit counter, its high half is the
odd step that the counter takes each turn, and a draw is the counter scrambled (with Chris Wellons's
"lowbias32" multipliers). Vectors multiply 32-bit lanes in one instruction, and 64-bit lanes not.

One draw decides a whole turn:

    bit 31      transpose the board?     (playouts only)
    bit 30      then mirror it?
    bits 27..0  a fraction f

Times the number of empty cells, f has a whole part, which picks the cell, and a remainder, which
makes the tile a 4 when it is below a tenth. Each spawn has its true chance to within 2**-27.
"""

from typing import Any

from unriddle._errors import whole_number
from unriddle.native import helper
from unriddle.native.bits import Bits, has_bit, i64
from unriddle.native.random import split

Stream = int

WORD = 2**32 - 1
TRANSPOSE_BIT, MIRROR_BIT = 31, 30
FRACTION_BITS = 28
FRACTION = 2**FRACTION_BITS - 1
TENTH = round(2**FRACTION_BITS / 10)


def choose_seed(seed: int | None) -> int:
    """The user's seed, or a fresh one that is short enough to type again."""
    if seed is None:
        from os import urandom

        return int.from_bytes(urandom(6))
    return whole_number("seed", seed, 0, 2**64 - 1)


@helper
def move_stream(game: Stream, move: int, direction: int) -> Stream:
    """The stream that is split among the playouts that try one direction at one move of a game."""
    return split(split(game, move), direction)


@helper
def step_of(stream: Stream) -> int:
    """The stream's high half, made odd so that the counter takes every value."""
    return ((i64(stream) >> 32) & WORD) | 1


@helper
def counter_at(stream: Stream, turn: int) -> int:
    return (i64(stream) + turn * step_of(stream)) & WORD


@helper
def scramble(counter: Bits) -> Bits:
    """A 32-bit hash of the counter. Only its upper bits are well mixed, and they matter most."""
    word = ((counter ^ (counter >> 16)) * 0x7FEB352D) & WORD
    return ((word ^ (word >> 15)) * 0x846CA68B) & WORD


@helper
def draw_at(stream: Stream, turn: int) -> int:
    return scramble(counter_at(stream, turn))


@helper
def transposes(draw: int) -> bool:
    return has_bit(draw, TRANSPOSE_BIT)


@helper
def mirrors(draw: int) -> bool:
    return has_bit(draw, MIRROR_BIT)


@helper
def cell_and_four(draw: Bits, empties: Bits) -> tuple[Bits, Any]:
    """Which of so many empty cells gets the new tile, and whether it is a 4."""
    scaled = (draw & FRACTION) * empties
    return scaled >> FRACTION_BITS, (scaled & FRACTION) < TENTH
