"""Limits, refusals and statistics, which are the same in both engines."""

import copy
import pickle
import random
import signal
import threading
from contextlib import suppress
from fractions import Fraction
from math import comb, inf, nan

import numpy as np
import pytest

from tests.search.graphs import Graph, cost_of, heuristic, is_goal, random_graph, successors
from unriddle import InputError, LimitExceeded, NoSolution, search
from unriddle.search.problem import never

both_engines = pytest.mark.parametrize("engine", ["plain", "compiled"])
every_algorithm = pytest.mark.parametrize("algorithm", search.ALGORITHMS)


def solve(edges, goal, estimates=None, **options):
    goals = [state == goal for state in range(len(edges))]
    graph = Graph(edges, goals, [float(e) for e in estimates or [0] * len(edges)])
    is_informed = options.get("algorithm", "astar") in ("astar", "ida")
    return search.shortest_path(
        0, successors, is_goal, heuristic if is_informed else None, context=graph, **options
    )


def line(length, cost=1):
    return [[(k + 1, cost)] for k in range(length)] + [[]]


def onwards(n):
    yield n + 1, 1


@both_engines
@every_algorithm
def test_limits_are_exact_and_distinct_from_no_solution(engine, algorithm):
    options = {"engine": engine, "algorithm": algorithm}
    needed = solve(line(9), 9, **options).stats.expanded
    assert solve(line(9), 9, max_states=needed, max_cost=9, **options).cost == 9
    with pytest.raises(LimitExceeded, match="max_states"):
        solve(line(9), 9, max_states=needed - 1, **options)
    with pytest.raises(LimitExceeded, match="max_cost"):
        solve(line(9), 9, max_cost=8.5, **options)
    with pytest.raises(NoSolution):
        solve(line(9), None, max_cost=9, max_states=999, **options)
    assert solve(line(9), 0, max_states=0, max_cost=0, **options)[:2] == (0, [0])


@both_engines
@pytest.mark.parametrize("limit", [{"max_seconds": 0.02}, {"memory": "2M"}, {"max_memory": "2M"}])
def test_an_endless_search_stops_at_a_limit(engine, limit):
    with pytest.raises(LimitExceeded, match=next(iter(limit))):
        search.shortest_path(0, onwards, never, engine=engine, **limit)


@both_engines
def test_an_endless_search_stops_before_memory_is_gone(engine, monkeypatch):
    monkeypatch.setattr("unriddle.compute.memory.free_memory", lambda: 1 << 20)
    with pytest.raises(LimitExceeded, match="is free"):
        search.shortest_path(0, onwards, never, engine=engine)


@both_engines
def test_ctrl_c(engine):
    with pytest.raises(LimitExceeded):
        search.shortest_path(0, onwards, never, engine=engine, max_states=1)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        search.shortest_path(0, onwards, never, engine=engine, max_seconds=30)


@both_engines
@every_algorithm
def test_a_negative_cost_is_refused(engine, algorithm):
    with pytest.raises(InputError, match="a move from 1 costs -1"):
        solve([[(1, 1)], [(2, -1)], []], 2, engine=engine, algorithm=algorithm)


@both_engines
@pytest.mark.parametrize("algorithm", ["astar", "ida"])
def test_nan_is_refused(engine, algorithm):
    with pytest.raises(InputError, match="a move from 0 costs nan"):
        solve(line(2, nan), 2, engine=engine, algorithm=algorithm)
    with pytest.raises(InputError, match="heuristic gives nan for 1"):
        solve(line(2), 2, [0, nan, 0], engine=engine, algorithm=algorithm)


@both_engines
def test_breadth_first_search_refuses_unequal_costs(engine):
    with pytest.raises(InputError, match="from 1 costs 2 and an earlier one 1"):
        solve([[(1, 1)], [(2, 2)], []], 2, engine=engine, algorithm="bfs")


@both_engines
@pytest.mark.parametrize("algorithm", ["astar", "ida"])
def test_an_inconsistent_heuristic_still_gives_the_optimum(engine, algorithm):
    edges = [[(1, 1), (2, 3)], [(2, 1)], [(3, 5)], []]  # 2 is first expanded the dear way
    found = solve(edges, 3, [0, 6, 0, 0], engine=engine, algorithm=algorithm)
    assert (found.cost, found.path) == (7, [0, 1, 2, 3])


@both_engines
def test_with_an_overestimate_the_cost_is_still_that_of_the_path(engine):
    for seed in range(100):
        graph, rng = random_graph(seed, range(1, 9), 30), random.Random(seed)
        graph = graph._replace(estimates=[float(rng.randrange(30)) for _ in graph.edges])
        with suppress(NoSolution):
            found = search.shortest_path(
                0, successors, is_goal, heuristic, context=graph, engine=engine
            )
            assert found.cost == cost_of(graph, found.path)


@both_engines
def test_a_heuristic_is_never_rounded_up(engine):
    far = 2**40 - 1
    edges = [[(1, 0), (2, far + 1)], [(2, far)], []]
    assert solve(edges, 2, [0, far, 0], engine=engine).cost == far


@both_engines
def test_thresholds_grow_geometrically(engine):
    found = solve(line(3000), 3000, engine=engine, algorithm="ida")
    assert found.cost == 3000
    assert found.stats.passes < 30  # the textbook takes 3001
    assert found.stats.expanded < 5 * 3000


@both_engines
def test_the_table_is_bounded_and_spares_work(engine):
    diamonds = [[(k + 1, 1), (k + 1, 1)] for k in range(10)] + [[]]
    work = {
        size: solve(diamonds, 10, engine=engine, algorithm="ida", table_size=size).stats
        for size in (0, 4, 99)
    }
    assert [stats.stored for stats in work.values()] == [0, 4, 10]
    assert work[0].expanded > work[4].expanded > work[99].expanded


@both_engines
def test_statistics_and_many_moves(engine):
    stats = solve([[(k, k) for k in range(1, 500)], *[[]] * 499], 3, engine=engine).stats
    assert (stats.expanded, stats.generated, stats.stored, stats.passes) == (3, 499, 500, 1)


def test_states_need_no_order_and_may_be_none():
    a, b = object(), object()
    moves = {None: [(a, 1), (b, 1)], a: [("end", 2)], b: [("end", 1)]}
    for algorithm in ("dijkstra", "astar", "iddfs", "ida"):
        estimate = (lambda s: 0) if algorithm in ("astar", "ida") else None
        found = search.shortest_path(
            None, moves.get, lambda s: s == "end", estimate, algorithm=algorithm
        )
        assert (found.cost, found.path) == (2, [None, b, "end"])


@every_algorithm
@pytest.mark.parametrize("step", [np.uint8(200), Fraction(1, 3), 10**30])
@pytest.mark.filterwarnings("ignore:the search stays in Python")
@both_engines
def test_costs_are_exact(engine, algorithm, step):
    exact = step.item() if isinstance(step, np.generic) else step
    assert solve(line(3, step), 3, algorithm=algorithm, engine=engine).cost == 3 * exact


def test_paths_are_counted_without_being_listed():
    def steps(cell):
        return [(c, 1) for c in ((cell[0] + 1, cell[1]), (cell[0], cell[1] + 1)) if max(c) <= 40]

    found = search.all_shortest_paths((0, 0), steps, lambda cell: cell == (40, 40))
    assert (found.cost, found.count, len(found.states)) == (80, comb(80, 40), 41 * 41)
    assert len(next(iter(found))) == 81


@both_engines
def test_distances_within_a_radius_and_as_arrays(engine):
    states, costs = search.distances(5, onwards, within=2, max_cost=2, engine=engine).arrays()
    assert (states.tolist(), costs.tolist()) == ([5, 6, 7], [0, 1, 2])
    with pytest.raises(LimitExceeded):
        search.distances(5, onwards, within=3, max_cost=2, engine=engine)


@both_engines
def test_no_array_holds_negative_and_unsigned_words(engine):
    def stay(state):
        yield state, 1

    with pytest.raises(InputError, match="both negative"):
        search.distances((-1, 1 << 63), stay, engine=engine).arrays()
    with pytest.raises(InputError, match="both negative"):
        search.distances(search.AnyOf([-1, 1 << 63]), stay).arrays()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"start": [1, 2]}, "must be hashable"),
        ({"start": search.AnyOf([])}, "no state"),
        ({"is_goal": 5}, "is_goal must be a function"),
        ({"successors": lambda n, table: []}, "no context="),
        ({"successors": lambda n: [n + 1]}, r"\(next_state, cost\) pairs"),
        ({"successors": lambda n: [([n], 1)]}, "unhashable"),
        ({"successors": lambda n: None}, r"\(next_state, cost\) pairs"),
        ({"heuristic": lambda n: None}, "must be numbers"),
        ({"heuristic": abs, "algorithm": "bfs"}, "uses no heuristic"),
        ({"algorithm": "best"}, "one of bfs, dijkstra"),
        ({"engine": "fast"}, "one of plain, compiled"),
        ({"max_cost": nan}, "max_cost"),
        ({"max_states": -1}, "max_states"),
        ({"max_memory": "lots"}, "a size such as"),
        ({"table_size": inf}, "table_size"),
        ({"memory": "1G", "max_memory": "1G"}, "give only one"),
        ({"cost": -1}, "cost must be a number"),
        ({"cost": 1, "successors": lambda n: [[n]]}, "must give states"),
        ({"successors": lambda n: [n + 1]}, "pass cost=1"),
        ({"start": (5, 5), "successors": lambda p: [(p[0] + 1, p[1])]}, "bare states"),
        ({"start": (0, 0), "successors": lambda p: [(p[0], p[1] - 1)]}, "bare states"),
        ({"start": ((0, 0), 1), "successors": lambda s: [((s[0][0] + 1, 0), 1)]}, "bare states"),
    ],
)
def test_bad_arguments_are_named(changes, cause):
    arguments = {"start": 0, "successors": onwards, "is_goal": never, "max_states": 9, **changes}
    with pytest.raises(InputError, match=cause):
        search.shortest_path(**arguments)


def test_the_users_own_errors_pass_through():
    with pytest.raises(ValueError, match="invalid literal") as caught:
        search.shortest_path(0, lambda n: [(int("x"), 1)], never)
    assert not isinstance(caught.value, InputError)


@both_engines
@every_algorithm
def test_bare_states(engine, algorithm):
    found = search.shortest_path(
        1, lambda n: (n + 1, 2 * n), lambda n: n == 10, cost=1, engine=engine, algorithm=algorithm
    )
    assert (found.cost, found.path, found.stats.engine) == (4, [1, 2, 4, 5, 10], engine)


def test_a_forgotten_cost_is_suspected_when_there_is_no_solution():
    roads = {(0, 0): [(0, 1)]}
    with pytest.raises(NoSolution, match="pass cost=1"):
        search.shortest_path((0, 0), lambda town: roads.get(town, []), never)


def around(cell):
    return [(c, 1) for c in ((cell[0] + 1, cell[1]), (cell[0], cell[1] + 1)) if max(c) <= 3]


@both_engines
@pytest.mark.parametrize(
    "duplicate", [lambda x: x, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_results_survive_pickling(engine, duplicate):
    near = duplicate(search.distances((0, 0), around, within=3, engine=engine))
    assert (len(near), near[1, 2], near.stats.engine) == (10, 3, engine)
    assert near.path_to((1, 2)) == [(0, 0), (1, 0), (1, 1), (1, 2)]
    assert near.path_to((0, 0)) == [(0, 0)]
    for absent in (3, 1), (9, 9), "nowhere":
        with pytest.raises(KeyError):
            near.path_to(absent)
    arguments = (0, 0), around, lambda cell: cell == (3, 3)
    found = search.shortest_path(*arguments, engine=engine)
    assert (duplicate(found), duplicate(found).stats.reason) == (found, "as asked")
    assert duplicate(search.all_shortest_paths(*arguments, engine=engine)).count == 20


@both_engines
def test_progress_counts_expansions(engine):
    reports = []
    search.shortest_path(0, onwards, lambda n: n == 500, engine=engine, progress=reports.append)
    assert reports[-1] == ("states expanded", 500, None)
