"""Amphipod (Advent of Code 2021, day 23): sort a burrow with the least energy.

Amphipods of each kind belong in one room. Each may step out into the hallway once, where it blocks
the way, and then only go home. A step costs 1 for A, 10 for B, 100 for C and 1000 for D.

>>> solve("BCBDADCA").energy
12521
"""

from collections.abc import Iterable, Mapping, Set
from itertools import islice
from operator import itemgetter

from unriddle._errors import InputError, NoSolution, one_of, whole_number
from unriddle._text import Source
from unriddle.amphipod import astar, packing, parser
from unriddle.amphipod.burrow import KINDS, Burrow, Cell, Costs, Move, Solution
from unriddle.compute.memory import Memory, budget, out_of_memory_is_a_limit

__all__ = ["ENGINES", "Burrow", "Cell", "Move", "Solution", "read", "solve", "solve_all"]

ENGINES = ("astar", "dijkstra", "ida", "reference")
"""The names for `engine=`. The first is the default, and by far the fastest."""

_MOST_COST = 10**12
_USUAL_COSTS = tuple(10**number for number in range(len(KINDS)))


def solve(
    burrow: Source | Burrow,
    unfold: bool = False,
    *,
    costs: Iterable[int] | None = None,
    engine: str = ENGINES[0],
    memory: Memory = None,
) -> Solution:
    """The least energy that sorts one burrow, and the moves. Raises `NoSolution` if none does.

    `burrow` is a diagram or a short form as text, a `Path`, an open file or a `Burrow`. `unfold`
    first inserts the rows DCBA and DBAC. `costs` has the energy of a step for each kind.
    """
    first, *others = parser.parse(burrow, unfold)
    if others:
        raise InputError(f"the input has {1 + len(others)} burrows: use solve_all for several")
    return _solved(first, costs, engine, memory, "the burrow")


def solve_all(
    burrows: Source,
    unfold: bool = False,
    *,
    costs: Iterable[int] | None = None,
    engine: str = ENGINES[0],
    memory: Memory = None,
) -> list[Solution]:
    """`solve` for each burrow of the input. To go on past an unsolvable one, loop over `read`."""
    found, costs = read(burrows, unfold), costs if costs is None else _numbers(costs)
    names = (f"burrow {number} of {len(found)}" for number in range(1, len(found) + 1))
    return [
        _solved(burrow, costs, engine, memory, name)
        for burrow, name in zip(found, names, strict=True)
    ]


def read(burrows: Source | Burrow, unfold: bool = False) -> list[Burrow]:
    """The burrows of the input, checked but not solved. There is at least one."""
    return parser.parse(burrows, unfold)


@out_of_memory_is_a_limit
def _solved(
    burrow: Burrow, given_costs: Iterable[int] | None, engine: str, memory: Memory, name: str
) -> Solution:
    costs = _costs(given_costs, len(burrow.rooms))
    if engine == "astar" and packing.fits(burrow):
        moves = astar.solve(burrow, costs, memory)
    elif one_of("engine", engine, ENGINES) == "reference":
        from unriddle.amphipod import reference

        moves = reference.solve(burrow, costs, budget(memory))
    else:
        from unriddle.amphipod import graph

        moves = graph.solve(burrow, costs, engine, memory)
    if moves is None:
        raise NoSolution(f"{name} is unsolvable: every order of moves ends in a deadlock")
    return Solution(sum(map(itemgetter(-1), moves)), moves, burrow)


def _costs(given: Iterable[int] | None, rooms: int) -> Costs:
    if given is None:
        return _USUAL_COSTS[:rooms]
    costs = _numbers(given)
    if len(costs) != rooms:
        raise InputError(f"a burrow of {rooms} rooms needs {rooms} costs, not {len(costs)}")
    return costs


def _numbers(costs: Iterable[int]) -> Costs:
    if isinstance(costs, str | bytes | Mapping | Set) or not isinstance(costs, Iterable):
        raise InputError(f"costs must be a sequence such as (1, 10, 100, 1000), not {costs!r}")
    return tuple(whole_number("a cost", cost, 0, _MOST_COST) for cost in islice(costs, 1000))
