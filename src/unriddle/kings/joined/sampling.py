"""Placements on a cylinder or a torus, each drawn with exactly the same chance."""

from collections.abc import Iterator
from itertools import product
from random import Random

from unriddle.compute.memory import Memory, require
from unriddle.compute.threads import stop_if_cancelled
from unriddle.kings import sampling
from unriddle.kings.limits import board_name
from unriddle.kings.plain import PlainCount, orbits
from unriddle.kings.plain.bitboards import Bitboards
from unriddle.kings.problem import IDENTITY, Placement, Problem, neighbours
from unriddle.native.bits import has_bit

_QUICK_SECONDS = 1.0
_STATE_BYTES = 250  # before its set of free squares
_USUAL_DENSITY = 0.2  # of any number of kings, at an edge
_SPARSE = 1 / 8
_MOST_PAIRS = 2  # of kings, to expect side by side across the joins


def samples(problem: Problem, rng: Random, memory: Memory) -> Iterator[Placement]:
    """Random placements without end, of at least one king. Too large a board is refused now."""
    rows, columns, kings, joins_rows, joins_columns = problem
    if joins_rows and joins_columns and problem.is_full and not problem.has_odd_side:
        return _on_full_torus(rows // 2, columns // 2, rng)
    count = PlainCount(turned := problem.narrowest(), IDENTITY)
    density = _USUAL_DENSITY if kings is None else kings / (rows * columns)
    pairs = (rows * joins_columns + columns * joins_rows) * density**2
    is_sparse = (kings is None or density <= _SPARSE) and pairs <= _MOST_PAIRS
    if is_sparse and not _is_quick(problem):
        flat = sampling.samples(Problem(rows, columns, kings), False, rng, memory)
        return (drawn for drawn in flat if _is_peaceful(drawn, problem))
    each = _STATE_BYTES + rows * columns // 4
    require(count.states() * rows * columns * each, f"sampling {board_name(problem)}", memory)
    drawn = _by_squares(turned, rng)
    return drawn if turned == problem else (tuple(sorted(s[::-1] for s in one)) for one in drawn)


def _is_quick(problem: Problem) -> bool:
    """Whether plain Python soon gets through all the states of a joined board."""
    return (
        problem.short_side < 100
        and PlainCount(problem.narrowest(), IDENTITY).needs().seconds < _QUICK_SECONDS
    )


def _is_peaceful(placement: Placement, problem: Problem) -> bool:
    stop_if_cancelled()
    kings = set(placement)
    return all(kings.isdisjoint(neighbours(king, problem)) for king in placement if 0 in king)


def _on_full_torus(down: int, across: int, rng: Random) -> Iterator[Placement]:
    """Either each row of blocks has a side of its own, or each column a height, but not both."""
    sliding_rows, sliding_columns = (
        2 << down,
        (2 << across) - 4,
    )  # four placements are of both kinds
    while True:
        if rng.randrange(sliding_rows + sliding_columns) < sliding_rows:
            rights, lows = rng.getrandbits(down), -rng.getrandbits(1)
        else:
            rights, lows = -rng.getrandbits(1), rng.randrange(1, (1 << across) - 1)
        blocks = product(range(down), range(across))
        kings = ((2 * r + has_bit(lows, c), 2 * c + has_bit(rights, r)) for r, c in blocks)
        yield tuple(sorted(kings))


def _by_squares(problem: Problem, rng: Random) -> Iterator[Placement]:
    """Count the ways to finish from every state of the reference, and choose in proportion."""
    bitboards = Bitboards(problem)
    squares = list(product(range(problem.rows), range(problem.columns)))
    choices = [orbits.choices_at([square], problem, bitboards) for square in squares]
    ways = [{(0, bitboards.everything): 0}]
    for choose in choices:
        stop_if_cancelled()
        ways.append({after: 0 for state in ways[-1] for after in choose(state)})
    ways[-1][problem.kings or 0, 0] = 1
    for number in reversed(range(len(squares))):
        stop_if_cancelled()
        for state in ways[number]:
            ways[number][state] = sum(map(ways[number + 1].__getitem__, choices[number](state)))
    while True:
        placement, state = [], (0, bitboards.everything)
        for number, square in enumerate(squares):
            empty, *filled = choices[number](state)
            if rng.randrange(ways[number][state]) < ways[number + 1][empty]:
                state = empty
            else:
                (state,) = filled
                placement.append(square)
        yield tuple(placement)
