"""The default engine: the moment at which it changes to compiled code has no effect on a result."""

import subprocess
import sys
import threading
from functools import partial

import pytest

from tests.search.graphs import heuristic, is_goal, random_graph, successors
from unriddle import LimitExceeded, NoSolution, search
from unriddle.search import switch
from unriddle.search.compiled import engine
from unriddle.search.compiled.takeover import Takeover
from unriddle.translate.backend import jit
from unriddle.translate.backend.code import DRAFT


@pytest.fixture
def switching_after(monkeypatch):
    """Make the change come after just so many expansions, whatever the clock says."""

    def arrange(count):
        monkeypatch.setattr(switch, "SECONDS_TO_PAY", float("inf"))
        monkeypatch.setattr(switch, "_FIRST_LOOK", count)
        monkeypatch.setattr(switch, "_milestone", lambda *_: count)
        monkeypatch.setattr(
            Takeover, "is_ready", lambda self, patience: self.compilation.is_done(99)
        )

    return arrange


def outcome(solve, *arguments, **options):
    """All that a user can see of a search, but for the engine and the time."""
    try:
        found = solve(*arguments, **options)
    except (NoSolution, LimitExceeded) as error:
        return str(error), None
    if solve is search.distances:
        seen = [(state, cost, found.path_to(state)) for state, cost in found.items()]
    else:
        seen = found[:2] if solve is search.shortest_path else (found.cost, list(found))
    return (seen, found.stats[:4]), found.stats.engine


@pytest.mark.parametrize(
    ("solve", "algorithm"),
    [
        *((search.shortest_path, algorithm) for algorithm in search.ALGORITHMS),
        *((search.all_shortest_paths, algorithm) for algorithm in ("bfs", "dijkstra", "astar")),
        *((search.distances, algorithm) for algorithm in ("bfs", "dijkstra")),
    ],
)
def test_the_work_is_taken_over_exactly(solve, algorithm, switching_after):
    engines = set()
    for seed in range(40):
        graph = random_graph(seed, (3,) if algorithm == "bfs" else (0, 1, 1, 2, 2.5), most=80)
        functions = successors, is_goal, heuristic if algorithm in ("astar", "ida") else None
        functions = functions[:1] if solve is search.distances else functions
        limits = [{}, {}, {"max_cost": 7}, {"max_states": 25}][seed % 4]
        run = partial(
            outcome,
            solve,
            search.AnyOf([0, 1]),
            *functions,
            algorithm=algorithm,
            context=graph,
            **limits,
        )
        switching_after(1 + seed % 9)
        seen, engine = run()
        assert seen == run(engine="plain")[0]
        engines.add(engine)
    assert "compiled" in engines


def in_any_order(bag):
    for k in frozenset(range(-6, 6)) - bag:
        yield bag | {k}, 1


@pytest.mark.parametrize("seconds", [0, 0.002, float("inf")])
def test_moves_in_the_order_of_a_set_change_engines_at_a_fixed_count(seconds, monkeypatch):
    monkeypatch.setattr(switch, "SECONDS_TO_PAY", seconds)
    monkeypatch.setattr(switch, "_milestone", lambda *_: 1000)
    stats = search.shortest_path(frozenset(), in_any_order, lambda bag: len(bag) == 12).stats
    assert (stats.engine, stats.reason, stats.expanded) == (
        "compiled",
        "after 1,000 expansions",
        4095,
    )


def test_a_small_search_imports_neither_numpy_nor_llvm():
    program = """if True:
        import sys
        from unriddle import search
        search.switch.SECONDS_TO_PAY = 99
        found = search.shortest_path(1, lambda n: [n + 1, 2 * n], lambda n: n == 999, cost=1)
        print(found.stats.engine, *{"numpy", "llvmlite", "unriddle.translate"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "plain\n"


def test_a_fault_in_the_translator_does_not_stop_a_search(switching_after, monkeypatch):
    switching_after(1)
    monkeypatch.setattr("unriddle.translate.language.expressions._evaluate", None)
    found = search.shortest_path(0, lambda n: [(n + 1, 1)], lambda n: n == 9)
    assert (found.cost, found.stats.engine) == (9, "plain")
    assert "translating it failed, with TypeError" in found.stats.reason


def test_a_side_effect_cannot_come_between_translating_and_running(monkeypatch):
    tolls = [1]

    def successors(n):
        if n == 300:
            tolls[0] = 2
        yield n + 1, tolls[0]

    monkeypatch.setattr(switch, "SECONDS_TO_PAY", 0)
    monkeypatch.setattr(Takeover, "is_ready", lambda self, patience: tolls == [2])
    assert search.shortest_path(0, successors, lambda n: n == 3000).cost == 300 + 2 * 2700


def along(n, tolls):
    yield n + 1, tolls[n]


def test_tables_that_are_too_large_to_copy_stay_in_python(switching_after):
    switching_after(1)
    found = search.shortest_path(0, along, lambda n: n == 9, context=[1] * 10**6, memory="10M")
    assert (found.cost, found.stats.engine) == (9, "plain")
    assert found.stats.reason.endswith("half of the memory")


@pytest.mark.parametrize("order", [tuple, frozenset])
def test_a_short_search_does_not_wait_for_a_large_table_to_be_copied(order, switching_after):
    switching_after(5)

    def moves(n, roads):
        return [(there, 1) for there in order(roads[n % 50]["to"]) if there == n + 1]

    roads = [{"to": [n + 1, n + 2]} for n in range(50)]
    run = partial(search.shortest_path, 0, moves, lambda n: n == 50)
    assert run(context=roads).stats.engine == "compiled"
    assert run(context=roads * 200_000).stats.engine == "plain"


def test_a_search_waits_longer_if_compiling_it_was_slow_before(monkeypatch):
    monkeypatch.setattr(switch, "SECONDS_TO_PAY", 0)
    monkeypatch.setattr(switch, "_last_setups", {})
    monkeypatch.setattr(Takeover, "is_ready", lambda self, patience: True)
    run = partial(search.shortest_path, 0, along, lambda n: n == 9, context=[1] * 9)
    assert run().stats.engine == "compiled"
    switch._last_setups[along.__code__] += 1000
    assert run().stats.engine == "plain"


def test_a_draft_gives_way_to_the_final_code_in_the_midst_of_a_search(switching_after, monkeypatch):
    may_finish, load_program, used = threading.Event(), jit.load_program, set()

    def load_when_told(*arguments):
        assert arguments[-1] == DRAFT or may_finish.wait(60)
        return load_program(*arguments)

    def use_best_code(vm, code):
        if vm.expanded > 300:
            may_finish.set()
            for thread in threading.enumerate():
                if thread.name == "unriddle-compiler":
                    thread.join()
        original(vm, code)
        used.add(vm.expand)

    original = engine._use_best_code
    monkeypatch.setattr(jit, "load_program", load_when_told)
    monkeypatch.setattr(engine, "_use_best_code", use_best_code)
    switching_after(5)
    run = partial(outcome, search.shortest_path, 1, lambda n: [n + 1, 3 * n], (40_000).__eq__)
    assert run(cost=1) == (run(cost=1, engine="plain")[0], "compiled")
    assert len(used) == 2
