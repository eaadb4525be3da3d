"""Search: the same unchanged functions under a hand-written `heapq` loop, and under the library.

A puzzle is a Python file, such as `eight` or `grid` here, or one of the user's own.
"""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from unriddle._errors import InputError
from unriddle._text import Source, read_bytes
from unriddle.bench.cases.search import solve
from unriddle.bench.runner import Case

_BUILT_IN = {"the eight puzzle": "eight.py", "a grid with prices": "grid.py"}
_NEEDED = ("start", "successors", "is_goal")


def cases(source: Source | None) -> Iterator[Case]:
    if source is None:
        for title, name in _BUILT_IN.items():
            yield from _cases_of(title, Path(__file__).with_name(name))
        return
    with TemporaryDirectory() as folder:
        (file := Path(folder, "puzzle.py")).write_bytes(read_bytes(source))
        yield from _cases_of("your puzzle", file)


def _cases_of(title: str, file: Path) -> Iterator[Case]:
    expected = "the file must be Python that defines start, successors and is_goal"
    try:
        puzzle = solve.load(str(file))
    except Exception as error:
        raise InputError(f"{expected}, but it raises {type(error).__name__}: {error}") from None
    if missing := [name for name in _NEEDED if not hasattr(puzzle, name)]:
        raise InputError(f"{expected}, but it has no {missing[0]}")
    yield Case(
        title=f"search: {title}",
        entrants={
            way: partial(solve.solve, puzzle, way) for way in (solve.HEAPQ, "plain", "compiled")
        },
        answer=lambda found: found[0],
        mapped=lambda found: found[1],
    )
    yield Case(
        title=f"search: {title}, in a fresh process",
        entrants={way: partial(_in_a_fresh_process, file, way) for way in (solve.HEAPQ, "auto")},
    )


def _in_a_fresh_process(file: Path, way: str) -> float:
    command = [sys.executable, "-P", solve.__file__, str(file), way]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()[-1])
