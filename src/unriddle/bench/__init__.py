"""The benchmark: every engine of a puzzle on the same work, timed in turns, with answers checked.

To add a puzzle, add a module to `cases/` that defines `cases(source)`, and name it here.
"""

from collections.abc import Iterable
from importlib import import_module

from unriddle._errors import one_of
from unriddle._text import Source
from unriddle.bench.runner import Case

PUZZLES = {
    "seats": "seats",
    "amphipod": "amphipod",
    "kings": "kings",
    "words": "words",
    "2048": "game2048",
    "life": "life",
    "search": "search",
}
ON_GPU = ("seats", "kings", "2048", "life")


def cases_of(puzzle: str, source: Source | None) -> Iterable[Case]:
    """A puzzle's cases, on the user's input if there is one and on generated input otherwise."""
    module = PUZZLES[one_of("puzzle", puzzle, PUZZLES)]
    return import_module(f"{__name__}.cases.{module}").cases(source)


def gpu_cases_of(puzzle: str) -> Iterable[Case]:
    """The cases of a puzzle in `ON_GPU`, each on the CPU and then on the card."""
    return import_module(f"{__name__}.cases.gpu").cases(puzzle)
