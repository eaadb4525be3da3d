"""The public functions: their results, their arguments, and the work that they do."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.amphipod.burrows import EXAMPLE, LAYOUTS, draw, energy, unfolded
from unriddle import InputError, LimitExceeded, NoSolution, amphipod
from unriddle.amphipod import Cell, Move, rendering
from unriddle.bench.cases.amphipod import cases

UNSOLVABLE = "DCBA" * 5
HARD = draw("BCDACDABDABCBADC" * 2, "." * 17, (5, 7, 9, 11))


def test_a_move_names_its_kind_its_cells_and_its_energy():
    solution = amphipod.solve(draw("ABC.", "D.........."))
    assert solution.moves == (Move("D", Cell(row=1, column=1), Cell(row=2, column=9), 9000),)
    assert [position.hallway for position in solution.positions()] == ["D..........", "." * 11]


def test_a_path_and_an_open_file(tmp_path):
    path = tmp_path / "burrow.txt"
    path.write_text(EXAMPLE)
    with path.open() as file:
        assert amphipod.solve(path) == amphipod.solve(file) == amphipod.solve(EXAMPLE)


def test_several_burrows_are_for_solve_all():
    both = f"{EXAMPLE}\nABCD"
    assert [solution.energy for solution in amphipod.solve_all(both)] == [12521, 0]
    assert [s.energy for s in amphipod.solve_all(both, costs=iter([0] * 4))] == [0, 0]
    with pytest.raises(InputError, match=r"2 burrows.*solve_all"):
        amphipod.solve(both)
    with pytest.raises(NoSolution, match="burrow 2 of 2 is unsolvable"):
        amphipod.solve_all(f"{EXAMPLE}\n{UNSOLVABLE}")


def test_costs():
    assert amphipod.solve(EXAMPLE, costs=np.array([1, 10, 100, 1000])).energy == 12521
    assert energy(EXAMPLE, [10**9, 10**10, 10**11, 10**12]) == 12521 * 10**9
    assert energy(EXAMPLE, [1000, 100, 10, 1]) == energy(EXAMPLE, [1000, 100, 10, 1], "ida")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"costs": [1, 10, 100]}, "needs 4 costs, not 3"),
        ({"costs": [1, 10, 100, -1]}, "not -1"),
        ({"costs": [1, 10, 100, 1.5]}, "whole number"),
        ({"costs": [1, 10, 100, 10**13]}, "from 0 to"),
        ({"costs": "1,10,100,1000"}, "sequence"),
        ({"costs": {1, 10, 100, 1000}}, "sequence"),
        ({"costs": 1}, "sequence"),
        ({"engine": "bfs"}, "one of astar"),
        ({"memory": "lots"}, "memory"),
        ({"memory": "lots", "engine": "reference"}, "memory"),
    ],
)
def test_a_bad_argument(options, cause):
    with pytest.raises(InputError, match=cause):
        amphipod.solve(EXAMPLE, **options)


@pytest.mark.parametrize("engine", ["astar", "dijkstra", "reference"])
def test_the_memory_budget(engine):
    with pytest.raises(LimitExceeded, match=r"memory"):
        amphipod.solve(HARD, engine=engine, memory="1M")


def unfolded_energy(layout):
    return energy(draw(unfolded(layout)))


def test_threads():
    layouts = LAYOUTS[::10]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(unfolded_energy, layouts)) == list(map(unfolded_energy, layouts))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child():
    amphipod.solve(EXAMPLE)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(amphipod.solve, (EXAMPLE, True)).energy == 44169


def test_an_animation_has_a_frame_for_each_step():
    solution = amphipod.solve(EXAMPLE, costs=[1, 1, 1, 1])
    frames = list(rendering.frames(solution))
    assert [int(frame.split()[-1]) for frame in frames] == list(range(solution.energy + 1))
    assert len(set(frames)) == len(frames)
    assert all(frame.count(kind) == 2 for frame in frames for kind in "ABCD")


@pytest.mark.parametrize(("source", "count"), [(None, 3), (f"BACD\n{UNSOLVABLE}", 2)])
def test_the_benchmark_s_entrants_agree(source, count):
    answers = [{run() for run in case.entrants.values()} for case in cases(source)]
    assert list(map(len, answers)) == [1] * count


def test_parse_gives_one_burrow_and_parse_all_or_read_every_one():
    burrow = amphipod.parse(EXAMPLE)
    assert amphipod.parse_all(EXAMPLE * 2) == amphipod.read(EXAMPLE * 2) == [burrow] * 2
    assert amphipod.read(burrows=EXAMPLE, unfold=True) == [amphipod.parse(EXAMPLE, unfold=True)]
    with pytest.raises(InputError, match=r"2 burrows.*parse_all"):
        amphipod.parse(EXAMPLE * 2)


def test_what_is_rendered_can_be_parsed():
    solution = amphipod.solve(EXAMPLE, engine=None)
    assert amphipod.render(solution.burrow) == EXAMPLE.rstrip()
    assert amphipod.parse_all(amphipod.render(solution)) == list(solution.positions())
    with pytest.raises(InputError, match="not str"):
        amphipod.render(EXAMPLE)


@pytest.mark.parametrize("engine", amphipod.ENGINES)
def test_an_engine_stops_when_its_time_is_up(engine):
    with pytest.raises(LimitExceeded, match="max_seconds=0"):
        amphipod.solve(HARD, engine=engine, max_seconds=0)


def test_progress_counts_states_or_burrows(monkeypatch):
    monkeypatch.setattr("unriddle.amphipod.astar._WORK_A_SLICE", 50)
    reports = []
    assert amphipod.solve(EXAMPLE, unfold=True, progress=reports.append).energy == 44169
    assert 0 < reports[-1].done <= 303
    amphipod.solve_all(EXAMPLE * 3, unfold=True, progress=reports.append)
    assert (reports[-1].done, reports[-1].total) == (3, 3)


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]
)
def test_public_objects_can_be_copied(copied):
    solution = amphipod.solve(EXAMPLE)
    for thing in (solution, solution.burrow, solution.moves[0], solution.moves[0].source):
        assert copied(thing) == thing and type(copied(thing)) is type(thing)
    assert list(copied(solution).positions()) == list(solution.positions())
    assert amphipod.solve(copied(solution.burrow)) == solution
    for source, kind in (
        ("BCBDADCB", InputError),
        (UNSOLVABLE, NoSolution),
        ("ABCD" * 9, LimitExceeded),
    ):
        with pytest.raises(kind) as caught:
            amphipod.solve(source)
        assert (type(copied(caught.value)), str(copied(caught.value))) == (kind, str(caught.value))
