"""Kings: each engine on a board that the slowest finishes quickly, and all threads against one."""

from collections.abc import Iterator
from functools import partial

from unriddle import kings
from unriddle._errors import InputError
from unriddle._text import Source
from unriddle.bench.runner import Case

COUNTING = ("reference", "simd")


def cases(source: Source | None) -> Iterator[Case]:
    if source is not None:
        raise InputError("kings reads no file; to time one board, use `unriddle kings N -v`")
    count = partial(kings.count, threads=1)
    yield Case(
        title="kings: 9 on 6×6",
        entrants={engine: partial(count, 3, engine=engine) for engine in (*COUNTING, "naive")},
    )
    yield Case(
        title="kings: 64 on 16×16",
        entrants={engine: partial(count, 8, engine=engine) for engine in COUNTING},
    )
    yield Case(
        title="kings: any number on 12×12",
        entrants={engine: partial(count, 6, kings="any", engine=engine) for engine in COUNTING},
    )
    yield Case(
        title="kings: 256 on 32×32",
        entrants={"one thread": partial(count, 16), "all threads": partial(kings.count, 16)},
    )
