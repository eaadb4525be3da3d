"""The benchmark's cases, each entrant run once."""

from pathlib import Path

import pytest

from unriddle import InputError, bench


@pytest.mark.parametrize("puzzle", bench.PUZZLES)
def test_every_entrant_gives_the_same_answer(puzzle):
    cases = list(bench.cases_of(puzzle, None))
    assert cases
    for case in cases:
        answer = case.answer or (lambda result: result)
        first, second, *rest = (answer(run()) for run in case.entrants.values())
        assert all(other == first for other in (second, *rest)), case.title


@pytest.mark.parametrize("puzzle", ["kings", "search"])
def test_a_file_is_refused_where_none_is_read(puzzle):
    with pytest.raises(InputError, match="reads no file"):
        list(bench.cases_of(puzzle, Path("board.txt")))
