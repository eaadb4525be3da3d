"""The benchmark: every engine of a puzzle on the same work, timed in turns, with answers checked.

To add a puzzle, add a module to `cases/` that defines `cases(source)`. It is found by its name.
"""

import pkgutil
from collections.abc import Iterable
from importlib import import_module

from unriddle._errors import one_of
from unriddle._text import Source
from unriddle.bench import cases as _cases
from unriddle.bench.runner import Case


def puzzles() -> list[str]:
    """The names of the puzzles that have cases. A module cannot be called 2048, hence "game"."""
    return [module.name.removeprefix("game") for module in pkgutil.iter_modules(_cases.__path__)]


def cases_of(puzzle: str, source: Source | None) -> Iterable[Case]:
    """A puzzle's cases, on the user's input if there is one and on generated input otherwise."""
    module = one_of("puzzle", puzzle, puzzles())
    return import_module(f"{_cases.__name__}.{'game' * module.isdigit()}{module}").cases(source)
