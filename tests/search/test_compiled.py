"""What is peculiar to the compiled engine: the states that it holds, and what it hands back."""

import cmath
import gc
import math
import signal
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache, lru_cache, partial
from hashlib import md5

import numpy as np
import pytest

from tests.translate.harness import define, exactly
from tests.translate.samples import GLOBALS
from unriddle import LimitExceeded, search
from unriddle.search.problem import never
from unriddle.translate.backend import jit
from unriddle.translate.memory import Blocks

compiled_path = partial(search.shortest_path, engine="compiled")


def both(start, successors, within=6, **options):
    """The compiled engine's statistics, once its result is found to be the plain one's."""
    run = partial(search.distances, start, successors, within=within, **options)
    plain, compiled = run(engine="plain"), run(engine="compiled")
    assert exactly(dict(compiled.items())) == exactly(dict(plain.items()))
    assert compiled.stats[:4] == plain.stats[:4]
    assert all(compiled.path_to(state) == plain.path_to(state) for state in list(plain)[-20:])
    return compiled.stats


@pytest.mark.parametrize(
    ("start", "moves"),
    [
        ("2020", "s * 101741582076661 % 119315717514047"),
        ("1", "s * 3**9, -s"),
        ("3**37", "3 * s % 2**64, s ^ 1 << 63"),
        ("2**62", "s + 2**61, s - 2**62"),
        ("1", "s << 40 | 1, s >> 30"),
        ("0.5", "s * 3, s / 7, -s, s * 1e300"),
        ("0", "s + 1, s + 1j, s * 1j"),
        ("(0, 0)", "(s[0] + 1, s[1]), (s[0] / 2, s[1] > 0), (float(s[1]), s[0])"),
        ("(0j, 1)", "(s[0] + s[1], s[1]), (s[0], s[1] * 1j)"),
        ("None", "(s, 1)[s is None], 'a' if s == 1 else None, b'a' * (s == 'a')"),
        ("''", "s + 'a', '€' + s, s[1:]"),
        ("b''", "s + b'\\\\xff', s[::-1] + b'a'"),
        ("()", "(*s, len(s) * 100 - 150), s[1:]"),
        ("((), ())", "(s[0] + (None,), s[1]), (s[1], s[0] + ('ab',))"),
        ("frozenset()", "s | {len(s)}, s ^ {-5, 10**12}"),
        ("frozenset({1j})", "s | {len(s) + 0j}, s - {1j}"),
        ("(frozenset(), frozenset('ab'))", "(s[1], s[0] | {'cd'}), (s[0] - {'a'}, s[1])"),
        ("frozenset([Point(0, 0)])", "s | {Point(len(s), 1)}, s - {(0, 0)}"),
        ("Point(0, 0)", "Point(*s) + (1, 0), (s[1], s[0])"),
        ("Robot(Point(0, 0))", "s.refuel(1), Robot(s.at + (0, 1), 0, s.keys | {s.fuel})"),
        ("(Way.EAST, Tool.NONE)", "(s[0].opposite(), s[1]), (s[0], Tool((s[1] + 1) % 3))"),
        ("(Tool.ROPE, True)", "(s[0] - 1, not s[1]), (Tool.TORCH, s[1])"),
        ("Door(0)", "s | Door.RED, s ^ Door.BLUE"),
        ("TOWNS[3]", "*s.roads,"),
    ],
)
@pytest.mark.filterwarnings("ignore:this is called in Python")
def test_everyday_states(start, moves):
    names = define(f"start = {start}\ndef successors(s):\n    return [{moves}]", **GLOBALS)
    assert both(names["start"], names["successors"], cost=1).engine == "compiled"


def test_a_state_is_found_by_any_value_that_equals_it():
    found = search.distances(
        (0, 1.0), lambda s: [(s[0] + 1, 1.0)], cost=1, within=3, engine="compiled"
    )
    assert [found.get(key) for key in [(2, 1), (2.0, True), (2.5, 1), (2,), None]] == [
        2,
        2,
        *[None] * 3,
    ]
    with pytest.raises(TypeError):
        found[[]]


def test_costs_keep_their_types():
    assert both(0, lambda n: [(n + 1, 1), (n + 10, 2.5), (n + 100, True)]).engine == "compiled"


def test_a_rare_case_is_handed_back_and_the_search_goes_on():
    rows = ["ab", "cd", "éf"]
    stats = both(0, lambda n: [(n + 1, 1 + rows[min(n % 90, 2) if n < 3 else 0].isalpha())], 900)
    assert (stats.engine, stats.reason) == (
        "compiled",
        "as asked; states handed back to Python: 1",
    )


def test_an_error_comes_from_the_users_own_line():
    def successors(n, table):
        yield n + 1, table[n]

    with pytest.raises(IndexError) as caught:
        compiled_path(0, successors, never, context=[1, 2, 3])
    assert str(caught.traceback[-1].statement).strip() == "yield n + 1, table[n]"


@pytest.mark.parametrize("algorithm", ["astar", "ida"])
def test_an_error_that_python_would_not_meet_is_not_raised(algorithm):
    """The compiled engine looks ahead, at states that the plain one never expands or estimates."""
    roads, estimates = {0: [(2, 1), (3, 1), (1, 1)], 1: [(4, 1)]}, {0: 2, 1: 1, 2: 1, 3: 1, 4: 0}
    if algorithm == "ida":
        roads[0] = [(1, 1), (9, 1)]
    found = compiled_path(
        0, lambda n: roads[n], lambda n: n == 4, lambda n: estimates[n], algorithm=algorithm
    )
    assert (found.path, found.stats.engine) == ([0, 1, 4], "compiled")


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("CALLS.append(n)\n    yield n + 1, 1", 2, "changes a list from outside"),
        (
            "yield n + 1, 1\n    if n > 3:\n        CALLS.append(n)",
            4,
            "changes a list from outside",
        ),
        ("yield n + next(iter({n + 1, 1})), 1", 2, "order of a set"),
        ("yield n + 1, Fraction(1, 2)", 2, "Fraction|type that compiled code does not have"),
        ("yield n + 1, 1\n    yield n + 2, 2**60", 0, r"below 2\*\*52"),
        ("yield n + 1, {1e18: 1, NAN: 2}.get(n, 1)", 0, "a table has a key"),
        (
            "try: yield n + 1, int('1x'[n])\n    except ValueError: CALLS.append(n)",
            3,
            "changes a list from outside",
        ),
        (
            "try: yield n + 1, int([1.0, 1e999][n])\n    except OverflowError: CALLS.append(n)",
            2,
            "only Python handles|except",
        ),
        ("yield n + 2**2000, 1", 0, "past 1,000 bits"),
    ],
)
def test_what_stays_in_python_is_named_and_runs_just_as_in_python(body, line, cause):
    names = define(f"def successors(n):\n    {body}", CALLS=[], NAN=float("nan"), Fraction=Fraction)
    run = partial(search.distances, 0, names["successors"], within=20)
    expected, calls = dict(run(engine="plain")), names["CALLS"][:]
    with pytest.warns(
        RuntimeWarning, match=f"the search stays in Python, since .*({cause})"
    ) as caught:
        found = run(engine="compiled")
    assert (found, found.stats.engine, caught[0].lineno) == (expected, "plain", line)
    assert names["CALLS"] == 2 * calls


def test_a_function_with_no_source_or_with_edited_source_stays_in_python(tmp_path):
    file, names = tmp_path / "puzzle.py", {"__name__": "puzzle"}
    exec(compile("def successors(n):\n    yield n + 1, 1\n", str(file), "exec"), names)
    for _ in range(2):
        with pytest.warns(RuntimeWarning, match="not at hand, or has been edited"):
            assert compiled_path(0, names["successors"], lambda n: n == 5).cost == 5
        file.write_text("def successors(n):\n    yield n + 5, 1\n")


def test_lambdas_on_one_line_are_told_apart():
    found = compiled_path(0, lambda n: [(n + 1, 2)], lambda n: n > 3, lambda n: (lambda n: 0)(n))
    assert (found.cost, found.stats.engine) == (8, "compiled")


def test_a_table_that_changes_between_searches_is_read_again():
    strides = [2]

    def cost(goal):
        return compiled_path(0, lambda n: [(n + s, 1) for s in strides], lambda n: n == goal).cost

    assert cost(12) == 6
    compilations = jit.load_program.cache_info().misses
    strides.append(4)
    assert (cost(12), cost(16), jit.load_program.cache_info().misses) == (3, 4, compilations)


def test_numpy_wraps_in_a_search_as_it_does_in_python():
    weights = np.array([200, 100], np.uint8)
    with warnings.catch_warnings(action="ignore"):
        both(0, lambda n: [(n + 1, weights[n % 2] + weights[0])], within=2000)
        both(0, lambda n: [((n + weights[n % 2]) % 251, 1)], within=50)


def spin(n):
    while n:
        n = n * 3 % 7 + 1
    yield n, 1


def test_an_endless_loop_in_the_users_code_can_be_stopped():
    with pytest.raises(LimitExceeded, match="max_seconds"):
        compiled_path(1, spin, never, max_seconds=0.02)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        compiled_path(1, spin, never, max_seconds=30)


def test_threads_search_at_once():
    def cost(goal):
        return compiled_path(
            0, lambda n: [(n + 1, len(f"{n:x}") * 0 + 2)], lambda n: n == goal
        ).cost

    with ThreadPoolExecutor(4) as pool, warnings.catch_warnings(action="ignore"):
        assert list(pool.map(cost, range(8000, 8008))) == list(range(16000, 16016, 2))


def scattered(state, costs):
    """A random graph on 2**17 states, with a frontier as large as it can be."""
    n = state & (1 << 17) - 1
    for k in range(3):
        child = (n * (2 * k + 5) + k + 1) % (1 << 17)
        yield 1 << 63 | child, costs[(n + k) % len(costs)]


@pytest.mark.parametrize(
    ("algorithm", "costs"),
    [
        ("bfs", [1]),
        ("dijkstra", [0, 1, 5, 70, 2, 9000, 3]),
        ("dijkstra", [0.1, 2.7, 1e-3, 40.0, 0.0]),
    ],
)
def test_a_search_large_enough_to_batch_and_grow(algorithm, costs):
    run = partial(search.distances, 1 << 63, scattered, context=costs, algorithm=algorithm)
    found = run(engine="compiled")
    assert list(found.items()) == list(run(engine="plain").items())
    assert len(found) > 100_000
    assert found.stats.memory < 64 * len(found)
    assert 1 << 63 in found
    assert -(1 << 63) not in found
    assert found.arrays()[0].min() == 1 << 63


def test_a_search_frees_its_memory_without_the_garbage_collector():
    def blocks():
        return sum(isinstance(thing, Blocks) for thing in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = blocks()  # an automaton's rule keeps some for later calls
        compiled_path(0, lambda n: [(n + 1, 1)], lambda n: n == 9)
        assert blocks() == before
    finally:
        gc.enable()


@pytest.mark.filterwarnings("ignore:this is called in Python")
@pytest.mark.parametrize("turn", [lambda x: math.atan2(x, -1), lambda x: math.copysign(2, x)])
def test_a_zero_keeps_its_sign_where_that_shows(turn):
    assert both(-0.0, lambda x: [turn(x), -0.0 * x], cost=1, within=3).engine == "compiled"


def solved_by_each_engine(source, goal):
    """The cost under each, with the program run afresh."""
    costs = []
    for engine in ("plain", "compiled"):
        names = define(source, cache=cache, cmath=cmath)
        with warnings.catch_warnings(action="ignore"):
            found = search.shortest_path(
                names["start"], names["moves"], eval(goal, names), engine=engine
            )
        costs.append(found.cost)
    return costs


def test_objects_from_a_cache_keep_their_identity():
    source = """
        class Node:
            def __init__(self, n): self.n = n
        @cache
        def node(n): return Node(n)
        start, end = node(0), node(30)
        def moves(s):
            if s.n < 40: yield node(s.n + 1), 1
        def is_end(s): return s is end
    """
    assert solved_by_each_engine(source, "is_end") == [30, 30]


def test_a_cache_takes_equal_arguments_for_the_same():
    source = """
        @cache
        def width(a, b): return len(str(a))
        start = 0
        def moves(n): yield n + 1, width(1, 2) + width(1.0, 2)
    """
    assert solved_by_each_engine(source, "(30).__eq__") == [60, 60]


@pytest.mark.parametrize(
    ("dear", "cheap", "toll"),
    [
        ("1", "1.0", "type(x) is int"),
        ("True", "1", "x is True"),
        ("complex(-1, 0)", "-complex(1, 0)", "cmath.phase(x) > 0"),
    ],
)
@pytest.mark.parametrize("rounds", [1, 30])
def test_of_equal_states_the_cheapest_is_expanded(dear, cheap, toll, rounds):
    source = f"""
        start = 0, {dear}
        def moves(state):
            n, x = state
            if n % 2:
                yield (n + 1, x), 100 if {toll} else 1
            else:
                yield (n + 1, {dear}), 5
                yield (n + 1, {cheap}), 1
        def is_end(state): return state[0] == {2 * rounds}
    """
    assert solved_by_each_engine(source, "is_end") == [2 * rounds] * 2


@pytest.mark.parametrize("caching", ["cache", "lru_cache(20)", "lru_cache(typed=True)"])
@pytest.mark.parametrize("call", ["price(n % 10)", "price(k=n % 10)"])
def test_a_cache_that_was_filled_before_a_global_changed_is_believed(caching, call):
    source = f"""
        from functools import lru_cache
        PRICE, start = 1, 0
        @{caching}
        def price(k): return PRICE
        for n in range(5): {call}
        PRICE = 5
        def moves(n): yield n + 1, {call}
    """
    assert solved_by_each_engine(source, "(30).__eq__") == [90, 90]


@pytest.mark.parametrize("caching", [cache, lru_cache(20), lru_cache(typed=True)])
def test_a_cache_does_not_send_a_search_to_python(caching):
    price = caching(lambda k, more: k + more)
    assert both(0, lambda n: [(n + 1, price(n % 3, 1))], within=30).reason == "as asked"


def test_a_zero_in_a_set_keeps_its_sign_where_that_shows():
    source = """
        from math import atan2
        start = 0
        def moves(n):
            for d in {-complex(1, n - n)}: yield n + 1, 4 + round(atan2(d.imag, d.real))
    """
    assert solved_by_each_engine(source, "(10).__eq__") == [10, 10]


@pytest.mark.filterwarnings("ignore:this is called in Python")
def test_a_hash_at_many_places_is_called_in_python():
    labels = ", ".join(f"(n + 4, len(label(n + {k})))" for k in range(14))
    source = f"""
        def digit(n): return int(md5(f"salt{{n}}".encode()).hexdigest()[0], 16)
        def label(n): return "ab".center(n % 5)
        def moves(n): return [(n + 1, digit(n)), (n + 2, digit(-n)), {labels}]
    """
    assert both(0, define(source, md5=md5)["moves"], within=40).engine == "compiled"


def test_records_in_a_table_share_their_keys():
    roads = [{"length": n % 7, "": 1, "to": n + 1, "é": {"to": 2}} for n in range(99)]

    def moves(n):
        yield roads[n]["to"], roads[n]["length"] + sum(map(len, roads[n])) + roads[n]["é"]["to"]

    assert both(0, moves, within=500).reason == "as asked"


def test_states_of_several_classes_have_their_own_methods():
    source = """
        @dataclasses.dataclass(frozen=True)
        class Walking:
            place: int
            def toll(self): return 3
            def moves(self):
                yield Walking(self.place + 1), self.toll()
                yield Riding(self.place), 2
        @dataclasses.dataclass(frozen=True)
        class Riding(Walking):
            def toll(self): return super().toll() - 2
            def moves(self):
                yield Riding(self.place + 2), self.toll()
                yield Walking(self.place), 0
        def successors(state): return ((new, cost + new.toll()) for new, cost in state.moves())
    """
    names = define(source, **GLOBALS)
    assert both(names["Walking"](0), names["successors"], within=40).reason == "as asked"
