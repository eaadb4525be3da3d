"""The puzzles in examples/puzzles, which are written as people write them, and not for us."""

from itertools import pairwise
from pathlib import Path

import pytest

from unriddle import search
from unriddle.bench.cases.search.solve import load

PUZZLES = sorted(Path(__file__).parents[2].glob("examples/puzzles/*/*.py"))
STAY_IN_PYTHON = {"molecule", "bridge_and_torch", "glider", "rewriting"}


@pytest.mark.filterwarnings("ignore:this is called in Python")
@pytest.mark.parametrize(
    "file", [f for f in PUZZLES if f.stem not in STAY_IN_PYTHON], ids=lambda f: f.stem
)
def test_it_is_compiled_and_its_path_holds_in_python(file):
    puzzle = load(str(file))
    functions = puzzle.successors, puzzle.is_goal, puzzle.heuristic
    cost, path, stats = search.shortest_path(puzzle.start, *functions, engine="compiled")
    assert (cost, stats.engine) == (puzzle.COST, "compiled")
    total = 0
    for state, after in pairwise(path):
        total += min(float(step) for child, step in puzzle.successors(state) if child == after)
    assert (path[0], total, bool(puzzle.is_goal(path[-1]))) == (puzzle.start, cost, True)
