"""Amphipod (Advent of Code 2021, day 23): sort a burrow with the least energy.

Amphipods of each kind belong in one room. Each may step out into the hallway once, where it blocks
the way, and then only go home. A step costs 1 for A, 10 for B, 100 for C and 1000 for D.

>>> solve("BCBDADCA").energy
12521
"""

from collections.abc import Iterable, Mapping, Set
from itertools import islice
from operator import attrgetter

from unriddle._errors import InputError, NoSolution, one_of, whole_number
from unriddle._text import Source
from unriddle.amphipod import astar
from unriddle.amphipod.astar import packing
from unriddle.amphipod.burrow import KINDS, Burrow, Cell, Costs, Move, Solution
from unriddle.amphipod.parser import as_published, parse_all
from unriddle.amphipod.rendering import render
from unriddle.compute.memory import Memory, budget, out_of_memory_is_a_limit
from unriddle.compute.progress import Meter, Reporter, supervised

__all__ = [
    "ENGINES",
    "Burrow",
    "Cell",
    "Move",
    "Solution",
    "parse",
    "parse_all",
    "read",
    "render",
    "solve",
    "solve_all",
]

ENGINES = ("astar", "dijkstra", "ida", "reference")
"""The names for `engine=`. The first is the default, and by far the fastest."""

_MOST_COST = 10**12
_USUAL_COSTS = tuple(10**number for number in range(len(KINDS)))
_energy_of = attrgetter("energy")


def solve(
    burrow: Source | Burrow,
    unfold: bool = False,
    *,
    costs: Iterable[int] | None = None,
    engine: str | None = None,
    memory: Memory = None,
    encoding: str | None = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Solution:
    """The least energy that sorts one burrow, and the moves. Raises `NoSolution` if none does.

    `burrow` is a diagram or a short form as text, a `Path`, an open file or a `Burrow`. `unfold`
    first inserts the rows DCBA and DBAC. `costs` has the energy of a step for each kind.
    """
    usual = as_published(burrow, unfold) if isinstance(burrow, str) else None
    start = usual or parse(burrow, unfold, encoding=encoding)
    if progress is None and max_seconds is None:  # an easy burrow takes only microseconds
        return _solved(start, costs, engine, memory, "the burrow")
    with supervised(progress, max_seconds):
        return _solved(start, costs, engine, memory, "the burrow")


def solve_all(
    burrows: Source,
    unfold: bool = False,
    *,
    costs: Iterable[int] | None = None,
    engine: str | None = None,
    memory: Memory = None,
    encoding: str | None = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> list[Solution]:
    """`solve` for each burrow. To go on past an unsolvable one, loop over `parse_all` instead."""
    found = parse_all(burrows, unfold, encoding=encoding)
    costs, solutions = costs if costs is None else _numbers(costs), []
    with supervised(progress, max_seconds), Meter("Solving burrows", len(found)) as bar:
        for number, burrow in enumerate(found, 1):
            name = f"burrow {number} of {len(found)}"
            solutions.append(_solved(burrow, costs, engine, memory, name))
            bar.advance()
    return solutions


def parse(source: Source | Burrow, unfold: bool = False, *, encoding: str | None = None) -> Burrow:
    """The one burrow of the input, checked but not solved."""
    found = parse_all(source, unfold, encoding=encoding)
    if len(found) > 1:
        raise InputError(f"the input has {len(found)} burrows: use solve_all or parse_all")
    return found[0]


def read(burrows: Source | Burrow, unfold: bool = False) -> list[Burrow]:
    """Another name for `parse_all`."""
    return parse_all(burrows, unfold)


def _solved(
    burrow: Burrow, given_costs: Iterable[int] | None, engine: str | None, memory: Memory, name: str
) -> Solution:
    rooms = len(burrow.rooms)
    costs = _USUAL_COSTS[:rooms] if given_costs is None else _costs(given_costs, rooms)
    if (engine is None or engine == "astar") and packing.fits(len(burrow.hallway), burrow.doors):
        moves = astar.solve(burrow, costs, memory)
    else:
        moves = _solved_slowly(burrow, costs, ENGINES[0] if engine is None else engine, memory)
    if moves is None:
        raise NoSolution(f"{name} is unsolvable: every order of moves ends in a deadlock")
    return Solution(sum(map(_energy_of, moves)), moves, burrow)


@out_of_memory_is_a_limit
def _solved_slowly(
    burrow: Burrow, costs: Costs, engine: str, memory: Memory
) -> tuple[Move, ...] | None:
    if one_of("engine", engine, ENGINES) == "reference":
        from unriddle.amphipod import reference

        return reference.solve(burrow, costs, budget(memory))
    from unriddle.amphipod import graph

    return graph.solve(burrow, costs, engine, memory)


def _costs(given: Iterable[int], rooms: int) -> Costs:
    costs = _numbers(given)
    if len(costs) != rooms:
        raise InputError(f"a burrow of {rooms} rooms needs {rooms} costs, not {len(costs)}")
    return costs


def _numbers(costs: Iterable[int]) -> Costs:
    if isinstance(costs, str | bytes | Mapping | Set) or not isinstance(costs, Iterable):
        raise InputError(f"costs must be a sequence such as (1, 10, 100, 1000), not {costs!r}")
    return tuple(whole_number("a cost", cost, 0, _MOST_COST) for cost in islice(costs, 1000))
