"""Life: the engines on a small soup, and each kind of edge and threads on a large one."""

from collections.abc import Iterator
from functools import partial

from unriddle import automata
from unriddle._text import Source, read_bytes
from unriddle.bench.runner import Case

SMALL_SIDE, LARGE_SIDE, GENERATIONS = 32, 4096, 60
SEED = 1


def cases(source: Source | None) -> Iterator[Case]:
    if source is not None:
        yield _threads("the pattern", partial(automata.Stepper.read, read_bytes(source)), None)
        return
    small = partial(automata.Stepper, automata.soup(SMALL_SIDE, seed=SEED), edges="wrap")
    yield Case(
        title=f"life: {GENERATIONS} generations of a {SMALL_SIDE}×{SMALL_SIDE} torus",
        entrants={e: partial(_run, partial(small, engine=e)) for e in ("reference", "bitplanes")},
    )
    cells = automata.soup(LARGE_SIDE, seed=SEED).view(bool)
    for edges in automata.EDGES:
        start = partial(automata.Stepper, cells, edges=edges)
        yield _threads(f"{LARGE_SIDE}×{LARGE_SIDE}, {edges}", start, GENERATIONS * cells.size)


def _threads(name: str, start: "partial[automata.Stepper]", updates: int | None) -> Case:
    return Case(
        title=f"life: {GENERATIONS} generations of {name}",
        entrants={
            "one thread": partial(_run, partial(start, threads=1)),
            "all threads": partial(_run, start),
        },
        work=(updates, "cells") if updates else None,
    )


def _run(start: "partial[automata.Stepper]") -> int:
    return start().step(GENERATIONS).population
