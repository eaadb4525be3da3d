"""Amphipod: each engine on burrows that the slowest finishes quickly, from text to moves."""

from collections.abc import Iterator
from functools import partial

from unriddle import NoSolution, amphipod
from unriddle._text import Source
from unriddle.bench.runner import Case

EVERY_ENGINE = ("reference", "dijkstra", "ida", "astar")
INFORMED = ("ida", "astar")
MOST_FOR_EVERY_ENGINE = 8  # amphipods; with more, the blind searches take seconds a call


def cases(source: Source | None) -> Iterator[Case]:
    if source is None:
        yield _case("two deep", "BADCABCD", EVERY_ENGINE)
        yield _case("the puzzle's example", "BCBDADCA", INFORMED)
        yield _case("four deep", "DADC DCBA DBAC BCBA", INFORMED)
        return
    for number, burrow in enumerate(amphipod.parse_all(source), 1):
        is_small = burrow.depth * len(burrow.rooms) <= MOST_FOR_EVERY_ENGINE
        yield _case(f"burrow {number}", str(burrow), EVERY_ENGINE if is_small else INFORMED)


def _case(title: str, text: str, engines: tuple[str, ...]) -> Case:
    return Case(f"amphipod: {title}", {name: partial(_energy, text, name) for name in engines})


def _energy(text: str, engine: str) -> int | None:
    try:
        return amphipod.solve(text, engine=engine).energy
    except NoSolution:
        return None
