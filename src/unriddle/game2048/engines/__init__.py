"""The ladder of engines, behind one interface. Each is imported when it is first used."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from unriddle._errors import InputError, one_of
from unriddle.game2048.chance import Stream
from unriddle.game2048.engines.jobs import TO_THE_END, Job, Outcomes, Playouts, SlideCells
from unriddle.game2048.ranks import cells_of, rows_of
from unriddle.game2048.reference import OPENING_TILES, Outcome, Rows
from unriddle.native.random import split

ANY_SIZE = ("functional", "dict", "array")
ENGINES = (*ANY_SIZE, "simd", "simd-plus", "simd-branchless", "lanes")
MANY_GAMES = 2_000  # Enough to keep the bits of a vector busy.

Slide = Callable[[Rows, int], tuple[Rows, int]]


class Engine(NamedTuple):
    slide: Slide  # As `reference.slide`.
    playouts: Playouts
    slice_moves: int  # About how many moves make a slice of work, between checks for Ctrl-C.


def choose_engine(name: str | None, size: int) -> str:
    """The user's choice, checked against the board's size, or else the fastest for that size."""
    if name is None:
        return "lanes" if size == 4 else "array"
    if one_of("engine", name, ENGINES) not in ANY_SIZE and size != 4:
        raise InputError(f"the {name} engine plays only 4x4: for {size}x{size}, use array")
    return name


@cache
def load_engine(name: str) -> Engine:
    if name == "functional":
        from unriddle.game2048 import reference

        return Engine(reference.slide, _one_by_one(reference.playout), 2_000)
    if name == "dict":
        from unriddle.game2048.engines import dictionary

        return Engine(dictionary.slide, _one_by_one(dictionary.playout), 4_000)
    if name == "array":
        from unriddle.game2048.engines import array

        return Engine(_on_rows(array.slide), array.playouts, 200_000)
    if name == "lanes":
        from unriddle.game2048.engines.lanes import kernels as lanes

        return Engine(_on_rows(lanes.slide), _by_lanes_or_bits, 4_000_000)
    from unriddle.game2048.engines.simd import KERNELS

    slide, playouts = KERNELS[name]
    return Engine(_on_rows(slide), playouts, 200_000)


def _by_lanes_or_bits(job: Job, outcomes: Outcomes) -> None:
    """Many whole games go to the bit-sliced kernel, the last few of a long run included."""
    whole_games = job.dealt == OPENING_TILES and job.depth == TO_THE_END
    if whole_games and job.first + job.each >= MANY_GAMES:
        from unriddle.game2048.engines.sliced.kernels import playouts
    else:
        from unriddle.game2048.engines.lanes.kernels import playouts
    playouts(job, outcomes)


def _on_rows(slide_in_place: SlideCells) -> Slide:
    def slide(rows: Rows, direction: int) -> tuple[Rows, int]:
        cells = cells_of(rows)
        gain = slide_in_place(cells, len(rows), direction)
        return rows_of(cells), gain

    return slide


def _one_by_one(playout: Callable[[Rows, Stream, int, int], Outcome]) -> Playouts:
    def playouts(job: Job, outcomes: Outcomes) -> None:
        for index in range(len(job.starts) * job.each):
            start, branch = divmod(index, job.each)
            stream = split(int(job.streams[start]), job.first + branch)
            outcome = playout(rows_of(job.starts[start]), stream, job.dealt, job.depth)
            for column, value in zip(outcomes, outcome, strict=True):
                column[index] = value

    return playouts
