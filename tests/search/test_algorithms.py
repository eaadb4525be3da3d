"""Every algorithm of both engines, on the same random graphs, against brute force."""

from math import inf

import pytest

from tests.search import graphs
from tests.search.graphs import heuristic, is_goal, random_graph, successors
from unriddle import NoSolution, search

pytestmark = pytest.mark.parametrize("engine", ["plain", "compiled"])

INTEGERS = (0, 1, 1, 2, 3, 7, 100, 5000)
FLOATS = (0.0, 0.125, 1.0, 1.5, 2.75, 1e6, inf)


def cases(algorithm, costs=INTEGERS, count=50, most=12):
    for seed in range(count):
        graph = random_graph(seed, (3,) if algorithm == "bfs" else costs, most)
        yield graph, [0] if seed % 3 else [0, 1]


def check_shortest_paths(engine, algorithm, problems, **options):
    estimate = heuristic if algorithm in ("astar", "ida") else None
    outcomes = set()
    for graph, starts in problems:
        arguments = search.AnyOf(starts), successors, is_goal, estimate
        options.update(algorithm=algorithm, engine=engine, context=graph)
        least = graphs.optimum(graph, starts)
        outcomes.add(least == inf)
        if least == inf:
            with pytest.raises(NoSolution):
                search.shortest_path(*arguments, **options)
            continue
        found = search.shortest_path(*arguments, **options)
        assert found.cost == least == graphs.cost_of(graph, found.path)
        assert found.path[0] in starts
        assert graph.goals[found.path[-1]]
    assert outcomes == {True, False}


@pytest.mark.parametrize("algorithm", search.ALGORITHMS)
def test_shortest_path(engine, algorithm):
    check_shortest_paths(engine, algorithm, cases(algorithm))
    check_shortest_paths(engine, algorithm, cases(algorithm, count=12, most=200))


@pytest.mark.parametrize("algorithm", ["astar", "ida"])
def test_float_costs(engine, algorithm):
    check_shortest_paths(engine, algorithm, cases(algorithm, FLOATS))


@pytest.mark.parametrize("table_size", [0, 1, 3])
def test_deepening_is_exact_and_ends_with_any_table(engine, table_size):
    check_shortest_paths(engine, "ida", cases("ida"), table_size=table_size)


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra"])
@pytest.mark.parametrize("within", [None, 0, 6])
def test_distances(engine, algorithm, within):
    for graph, starts in cases(algorithm, count=12, most=200):
        everything = graphs.bellman_ford(graph.edges, starts)
        expected = {s: cost for s, cost in everything.items() if within is None or cost <= within}
        options = {"algorithm": algorithm, "engine": engine, "context": graph}
        found = search.distances(search.AnyOf(starts), successors, within=within, **options)
        assert found == expected
        assert len(found) == len(expected)
        assert [found.get(s) for s in range(-1, 200)] == [expected.get(s) for s in range(-1, 200)]


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra", "astar"])
def test_all_shortest_paths(engine, algorithm):
    estimate = heuristic if algorithm == "astar" else None
    counts = set()
    for graph, starts in cases(algorithm, costs=(0, 1, 1, 2), count=300):
        arguments = search.AnyOf(starts), successors, is_goal, estimate
        options = {"algorithm": algorithm, "engine": engine, "context": graph}
        expected = graphs.best_paths(graph, starts)
        counts.add(len(expected))
        if not expected:
            with pytest.raises(NoSolution):
                search.all_shortest_paths(*arguments, **options)
            continue
        found = search.all_shortest_paths(*arguments, **options)
        assert found.cost == graphs.optimum(graph, starts)
        assert sorted(found) == expected
        assert found.count == len(expected)
        assert found.states == {state for path in expected for state in path}
    assert len(counts) > 3
