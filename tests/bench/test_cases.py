"""The benchmark's cases, each entrant run once."""

from pathlib import Path

import pytest

from unriddle import InputError, bench
from unriddle.bench import runner
from unriddle.bench.cases import gpu


@pytest.mark.parametrize("puzzle", bench.PUZZLES)
def test_every_entrant_gives_the_same_answer(puzzle):
    cases = list(bench.cases_of(puzzle, None))
    assert cases
    for case in cases:
        answer = case.answer or (lambda result: result)
        first, second, *rest = (answer(run()) for run in case.entrants.values())
        assert all(other == first for other in (second, *rest)), case.title


def test_a_file_is_refused_where_none_is_read():
    with pytest.raises(InputError, match="reads no file"):
        list(bench.cases_of("kings", Path("board.txt")))


def test_a_search_of_ones_own_is_a_python_file():
    puzzle = "start = 1\nsuccessors = lambda n: [(2 * n, 1.5)]\n"
    for case in bench.cases_of("search", puzzle + "is_goal = lambda n: n > 9\n"):
        answer = case.answer or float
        assert {answer(run()) for run in case.entrants.values()} == {6}
    for text, cause in ((puzzle, "has no is_goal"), ("L.#", "raises SyntaxError")):
        with pytest.raises(InputError, match=cause):
            list(bench.cases_of("search", text))


def test_each_gpu_job_is_timed_beside_the_cpu(cli, compiled_gpu, monkeypatch):
    monkeypatch.setattr(gpu, "SIZES", gpu.Sizes(10, 100, 2, 2, ((40, 20),), 30))
    monkeypatch.setattr(runner, "SAMPLE_SECONDS", 1e-9)
    status, out, _ = cli("bench", "--device", "cuda", "--repeats", 2)
    rows = [line.split(" | ") for line in out.splitlines() if line.startswith("| ")]
    assert status == 0 and len(rows) == 7 and rows[3][0] == "| Kings, n = 10"
    assert all(float(row[3].rstrip("|")) >= 0 for row in rows[1:])
    monkeypatch.setattr(gpu.kings, "count", lambda n, device: device)
    status, out, _ = cli("bench", "kings", "--device", "cuda", "--repeats", 2)
    assert status == 1 and "| another answer |" in out
    assert cli("bench", "words", "--device", "cuda").status == 2
