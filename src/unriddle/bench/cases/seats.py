"""Seats: every engine on a layout of the puzzle's size, and threads on a large one."""

from collections.abc import Iterator
from functools import partial

from unriddle import seats
from unriddle._text import Source
from unriddle.bench.runner import Case

SIDE, LARGE_SIDE, LARGE_ROUNDS = 95, 4096, 32
SEED = 1
_MOST_FOR_REFERENCE = 2500  # cells: beyond that, its samples would outlast all the others'


def cases(source: Source | None) -> Iterator[Case]:
    if source is not None:
        yield from _engines(seats.render(source))
        return
    yield from _engines(seats.render(seats.generate(SIDE // 3, seed=SEED)))
    yield from _engines(seats.render(seats.generate(SIDE, seed=SEED)))
    text = seats.render(seats.generate(LARGE_SIDE, seed=SEED)).encode()
    run = partial(seats.settle, text, steps=LARGE_ROUNDS)
    yield Case(
        title=f"seats: {LARGE_ROUNDS} rounds of {LARGE_SIDE}×{LARGE_SIDE}, adjacent",
        entrants={"one thread": partial(run, threads=1), "all threads": run},
        answer=_answer,
        work=(LARGE_ROUNDS * LARGE_SIDE**2, "cells"),
    )


def _engines(text: str) -> Iterator[Case]:
    height, width = seats.parse(text).shape
    for rule in seats.RULES:
        run = partial(seats.settle, text, rule, threads=1)
        entrants = {engine: partial(run, engine=engine) for engine in reversed(seats.ENGINES)}
        entrants["table4"] = partial(run, table=seats.Table.build(rule))  # built once, untimed
        if height * width > _MOST_FOR_REFERENCE:
            del entrants["reference"]
        yield Case(f"seats: {height}×{width}, {rule}", entrants, _answer)


def _answer(seating: seats.Seating) -> tuple[int, int]:
    return seating.occupied, seating.rounds
