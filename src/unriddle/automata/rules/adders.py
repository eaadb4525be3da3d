"""Counting neighbours for every bit of a word at once.

A number for each cell is several bit planes, one for each binary digit, and a full adder is five
Boolean operations.

    west    centre  east
      a       b       c      add3(a, b, c)  the row above
      d       .       e      add2(d, e)     beside the cell
      f       g       h      add3(f, g, h)  the row below

Adding the three sums column by column leaves a `Count`. Its two planes of weight two are never
added up, because rules need fewer gates to read them as they are.

Every helper here takes unsigned 64-bit words or vectors of them, compiled or in plain Python.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

from unriddle.automata.rules import MOORE, VON_NEUMANN, Rule
from unriddle.native import helper
from unriddle.native.bits import low_bits, u64
from unriddle.native.cache import store

Word: TypeAlias = Any
"""64 cells, or a vector of several times as many."""
Sum: TypeAlias = tuple[Word, Word]
"""A number from 0 to 3 for each cell: its ones and its twos."""
Count: TypeAlias = tuple[Word, Word, Word, Word]
"""A number from 0 to 8 for each cell: planes of weight 1, 2, 2 and 4."""

_CIRCUIT_FORMAT = 1


@helper
def add2(a: Word, b: Word) -> Sum:
    """A half adder."""
    return a ^ b, a & b


@helper
def add3(a: Word, b: Word, c: Word) -> Sum:
    """A full adder. It starts with `add2(a, b)`, which a caller that needs both gets free."""
    odd, both = add2(a, b)
    return odd ^ c, both | (odd & c)


@helper
def total(first: Sum, second: Sum, third: Sum) -> Count:
    """Three sums added up."""
    ones, twos = add3(first[0], second[0], third[0])
    more_twos, fours = add3(first[1], second[1], third[1])
    return ones, twos, more_twos, fours


@helper
def from_west(word: Word, previous: Word) -> Word:
    """Each cell's western neighbour, given the word before this one."""
    return u64(word << 1) | (previous >> 63)


@helper
def from_east(word: Word, following: Word) -> Word:
    """Each cell's eastern neighbour, given the word after this one."""
    return (word >> 1) | u64(following << 63)


@helper
def at_least(count: Count, bound: int) -> Word:
    """The cells whose count is `bound` or more, for bounds from 0 to 16.

    These are the cells where adding 16 - bound carries out of four bits. A constant bound
    folds most of the gates away.
    """
    ones, twos, more_twos, fours = count
    twos, carry = add2(twos, more_twos)
    fours, eights = add2(fours, carry)
    addend = 16 - bound
    carry = ones & _every_cell(addend)
    carry = _majority(carry, twos, _every_cell(addend >> 1))
    carry = _majority(carry, fours, _every_cell(addend >> 2))
    carry = _majority(carry, eights, _every_cell(addend >> 3))
    return carry | _every_cell(addend >> 4)


@helper
def _majority(a: Word, b: Word, c: Word) -> Word:
    return (a & b) | ((a | b) & c)


@helper
def _every_cell(bit: int) -> Word:
    """A word of copies of the lowest bit."""
    return u64(low_bits(64 * (bit & 1)))


@helper
def _moore_sums(west: Word, row: Word, east: Word) -> tuple[tuple[Word, Sum], Sum]:
    return (row, add2(west, east)), add3(west, east, row)


@helper
def _von_neumann_sums(west: Word, row: Word, east: Word) -> tuple[tuple[Word, Sum], Sum]:
    return (row, add2(west, east)), (row, row ^ row)


ROW_SUMS = {MOORE: _moore_sums, VON_NEUMANN: _von_neumann_sums}
"""Helpers that give a row with the sum beside each cell, and the sum for the rows next to it."""


@cache
def next_state(rule: Rule) -> Callable[[Word, Count], Word]:
    """A helper that applies the rule's gates to cells and their neighbour counts."""
    gates = helper(eval(f"lambda alive, ones, twos, more_twos, fours: {_circuit(rule)}", {}))

    @helper
    def fate(alive: Word, count: Count) -> Word:
        return gates(alive, count[0], count[1], count[2], count[3])

    return fate


def _circuit(rule: Rule) -> str:
    """The rule's expression, kept beside the machine code: finding it takes a tenth of a second."""
    name = f"circuit-{_CIRCUIT_FORMAT}-{str(rule).replace('/', '')}"
    if stored := store.read(name):
        return stored.decode()
    from unriddle.automata.rules.circuits import expression

    found = expression(rule)
    store.write(name, found.encode())
    return found
