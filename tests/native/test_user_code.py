"""The Python that people write, compiled, must give the moves that it gives uncompiled."""

import functools
import itertools
import math
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numba
import numpy as np
import pytest

from unriddle import InputError
from unriddle.native.user import Program, compile_loop, tabulate, unpacker
from unriddle.search.shape import Shape


def compile_moves(successors, state, context=None):
    """`successors`, compiled for states like this one. It gives the next states as words."""
    shape = Shape(state)
    expand = Program(shape.zero).expander(successors, context is not None)
    moves = np.zeros(40, [("state", "i8", (shape.width,)), ("cost", "f8")])
    records = moves[:1].copy()
    packed = tabulate(context, shape.width)
    unpack, arguments = unpacker(packed.kind), (records, moves, packed.words)
    loop = compile_loop(lambda rs, moves, c: expand(rs[0], moves, unpack(c)), *arguments)

    def run(state):
        records["state"] = shape.words(state)
        count = loop(records, moves, packed.words)
        return list(zip(moves["state"][:count].tolist(), moves["cost"].tolist(), strict=False))

    return run


def compiled_moves(successors, state, context=None):
    return compile_moves(successors, state, context)(state)


class Point(NamedTuple):
    row: int
    column: int


@dataclass
class World:
    rows: list
    walls: set
    roads: dict
    size: int


TOP = 0xFEDC_BA98_7654_3210
STEPS = [(0, 1), (1, 0), (0, -1)]
NEIGHBOURS = ((1,), (0, 2), (1, 3, 4), (2,), (2,))
NAMES = {3: 30, 4: 40}
SQUARES = [n * n for n in range(100)]
BYTES = np.array([3, 200], np.uint8)


def around(point, reach=1):
    for dr, dc in STEPS:
        yield Point(point.row + dr * reach, point.column + dc * reach)


def apply(function, n):
    return function(n)


@functools.cache
def double(n):
    return 2 * n


@numba.njit
def triple(n):
    return 3 * n


def wide_integers(n):
    yield n ^ 15 << 60, n == TOP
    yield n >> 60 & 15, n == TOP + 1
    yield (n + (1 << 62)) & 0xFFFF_FFFF_FFFF_FFFF, n.bit_count()
    shift = (n & 255) * 5
    yield (1 << shift) & 0xFFFF, (n & 255) >> shift


def global_tables(n):
    for other in NEIGHBOURS[n]:
        yield NAMES.get(other, 0) + SQUARES[other], other in {1, 4}
    yield int(BYTES[0]) - int(BYTES[1]), math.sqrt(n)
    yield double(n) + triple(n), apply(lambda k: k - 1, n)


def helper_generator(point):
    def is_inside(p):
        return p.column >= point.column

    for neighbour in around(point):
        if is_inside(neighbour):
            yield neighbour, 1
    for neighbour in around(point, reach=2):
        yield (neighbour.row, neighbour.column), 2.5


def new_tuples(tiles):
    hole = tiles.index(0)
    swapped = list(tiles)
    swapped[hole], swapped[0] = swapped[0], 0
    yield tuple(swapped), sum(tiles[:hole])
    kept = list(tiles)
    for k in range(2):
        fresh = list(tiles)
        fresh[k] = 9
        yield tuple(kept), 1
        kept = fresh
    yield tiles[:hole] + (7,) + tiles[hole + 1 :], 1  # noqa: RUF005
    yield (*tiles[:hole], 8, *tiles[hole + 1 :]), 1
    yield tiles[hole::-1] + tiles[hole + 1 :], 1
    head, tail = tiles[:hole], tiles[hole:]
    yield tail[::-1][1:] + head[::-1] + (5,), 1
    yield tiles[1:] + tiles[:1], len(tiles[hole:])
    yield tuple(tile + hole for tile in tiles), 1


def generator_expressions(tiles):
    limit = tiles[0]
    doubles = (2 * tile for tile in tiles)
    yield tiles, sum(doubles)
    yield tiles, sum(abs(a - b) for a, b in zip(tiles, (0, 1, 2, 3)))  # noqa: B905
    yield tiles, max(tile * k for k, tile in enumerate(tiles) if tile != limit)
    yield tiles, any(tiles[k] == 0 for k in range(99))  # stops before the index is too large
    yield tiles, all(any(a > b for b in tiles) for a in tiles)
    yield tiles, all([tile < 9 for tile in tiles])  # noqa: C419


def appended_list(n, *, first=9):
    if n < 0:
        return []
    moves = [(0, first)]
    for k in reversed(range(1, 2 * n, 2)):
        moves.append((k, 0.5))
    return moves


def reversed_list(n):
    moves = [(k * 7 % n, k) for k in range(n)]
    moves.reverse()
    return moves


def containers(place, world):
    (row, column), fuel = place
    for dr, dc in STEPS:
        target = row + dr, column + dc
        if world.rows[target[0]][target[1]] != "#" and target not in world.walls:
            yield (target, fuel - 1), world.size
    for town, toll in world.roads[fuel]:
        yield ((town, town), False), toll
    yield place, len(world.roads[0])


WORLD = World(["...", "..#", "..."], {(1, 0)}, {0: [], 2: [(5, 1), (6, 2.5)]}, 3)


class Tool(IntEnum):
    TORCH = 1


ROADS = defaultdict(list, {1: [(4, 2)]})
SEEN = Counter("abb")
GATES = {(3, 4): (0, 0)}


def lookups(point, nowhere):
    if (target := GATES.get(point)) is not None:
        yield target, SEEN["b"] + SEEN["z"]
    for n in (1, 2):
        for road in ROADS[n]:
            yield road, len(ROADS.get(n + 1, []))
    yield point._replace(column=Tool.TORCH), point in nowhere


def nested_tuples(robots):
    for k, m in itertools.combinations(range(len(robots)), 2):
        yield (*robots[:k], (m, m), *robots[k + 1 :]), robots.count((0, 1))
    yield tuple(sorted(robots, key=lambda robot: robot[0] % 2, reverse=True)), 1
    yield robots, min((r for r, c in robots if r > 9), default=7)


@pytest.mark.parametrize(
    ("successors", "state", "context"),
    [
        (wide_integers, TOP, None),
        (global_tables, 2, None),
        (helper_generator, Point(3, 4), None),
        (new_tuples, (3, 1, 0, 2), None),
        (generator_expressions, (3, 1, 0, 2), None),
        (appended_list, 3, None),
        (reversed_list, 5, None),
        (lambda n: [(n + 1, 1), (n * 2, 0.5)], 5, None),
        (lambda n, rows: [(n + k, rows[k][1]) for k in range(3) if k != 1], 5, [[1, 2]] * 3),
        (lambda n: ((n + k, k) for k in range(3)), 5, None),
        (lookups, Point(3, 4), set()),
        (nested_tuples, ((0, 1), (3, 2), (2, 0)), None),
        (containers, ((1, 1), 2), WORLD),
    ],
)
def test_compiled_code_agrees_with_python(successors, state, context):
    plain = successors(state) if context is None else successors(state, context)
    expected = [(Shape(state).words(child), cost) for child, cost in plain]
    assert compiled_moves(successors, state, context) == expected


def test_arithmetic_is_signed_and_wraps():
    def successors(n, table):
        yield n + 1, n + 1 < n
        yield table[0] - table[1], 0

    assert compiled_moves(successors, 2**63 - 1, BYTES) == [([-(2**63)], 1), ([-197], 0)]


def test_slices_are_cut_as_python_cuts_them():
    def successors(s):
        yield s[s[0] : s[1] : s[2]][s[3] :: -1] + s[s[4] :], 1

    run, rng, joined = compile_moves(successors, (0,) * 5), random.Random(1), 0
    for _ in range(3000):
        state = tuple(rng.choice([-7, -3, -2, -1, 1, 2, 3, 4, 7]) for _ in range(5))
        [(expected, _)] = successors(state)
        if len(expected) == len(state):
            joined += 1
            assert run(state) == [(list(expected), 1)]
        else:
            with pytest.raises(ValueError, match="the state's length"):
                run(state)
    assert joined > 100


def test_strings_and_dicts_are_read_as_python_reads_them():
    def successors(state, tables):
        (r, c), (rows, prices, cells) = state, tables
        text = rows[r]
        yield (len(text), text in prices), prices.get(text, 0)
        yield (state in cells, text == rows[0]), rows[1] in text
        if -len(text) <= c < len(text):
            yield (ord(text[c]), text[c] in "é7"), prices.get(text[c], 0)
            yield (text[c] != "€", text[c] in ("7", "𝄞")), int(text[c]) if text[c] == "7" else 0

    rng = random.Random(1)
    rows = ["".join(rng.choices("a7é€𝄞", k=rng.randrange(4))) for _ in range(200)]
    cells = {(rng.randrange(200), rng.randrange(-4, 4)) for _ in range(500)}
    tables = rows, {row: rng.randrange(99) for row in rows[::2]}, cells
    run = compile_moves(successors, (0, 0), tables)
    for state in itertools.product(range(200), range(-4, 4)):
        assert run(state) == [(list(child), cost) for child, cost in successors(state, tables)]


def test_a_list_stays_a_list():
    def successors(n, rows):
        yield len(rows[0] + rows[1]), rows[0] == rows[2]
        yield sum(rows[1][n:]), bool(rows[3])
        yield rows[-3].index(255), rows[1].count(7)

    rows = [[1, 2], [7] * 70_000 + [255], [1, 2], []]
    assert compiled_moves(successors, 5, rows) == [([n], c) for n, c in successors(5, rows)]


def test_a_negative_power_is_never_cut_to_zero():
    with pytest.raises(ValueError, match="negative power"):
        compiled_moves(lambda n: [(n, 2**n)], -1)


def test_code_with_no_source_compiles():
    namespace = {}
    exec("def successors(n):\n    yield sum(k for k in range(n)), 1", namespace)
    assert compiled_moves(namespace["successors"], 5) == [([10], 1)]


def unknown_method(n):
    yield n + 1, 1
    yield n.to_bytes(), 1


def bad_helper(n):
    return open(n)  # noqa: PTH123


def calls_bad_helper(n):
    yield bad_helper(n), 1


def forgets_the_cost(n):
    yield n + 1


def changes_shape(n):
    yield (n, n), 1


def delegates(n):
    yield from appended_list(n)


def factorial(n):
    return 1 if n < 2 else n * factorial(n - 1)


def writes_a_global(n):
    SQUARES[n] = 0
    yield n, 1


def uses_an_object(n):
    yield n, OBJECT.size


OBJECT = object()


def would_run_twice(n):
    halves = (k // 2 for k in range(n))
    yield sum(halves), sum(halves)


def would_truncate(n):
    costs = [0, 0]
    costs[0] = 0.5
    yield n, costs[0]


@pytest.mark.parametrize(
    ("successors", "source", "cause"),
    [
        (unknown_method, "yield n.to_bytes(), 1", "`.to_bytes` is not supported on int64"),
        (calls_bad_helper, "return open(n)", "`open` is not supported"),
        (forgets_the_cost, "yield n + 1", "must be a pair (next_state, cost)"),
        (changes_shape, "yield (n, n), 1", "must be an integer, like the start"),
        (delegates, "yield from appended_list(n)", "for move in moves: yield move"),
        (lambda n: [(factorial(n), 1)], "return 1 if n < 2", "recursion"),
        (writes_a_global, "SQUARES[n] = 0", "cannot be changed"),
        (uses_an_object, "yield n, OBJECT.size", "OBJECT: compiled code cannot use"),
        (would_run_twice, "halves = (k", "make it a list"),
        (would_truncate, "costs[0] = 0.5", "cannot take float64"),
        (lambda n: [(n, n is Tool.TORCH)], "(lambda n: [(n, n is", "compare with `==`"),
        (lambda n: [(~(n > 0), 1)], "(lambda n: [(~", "`~` on a bool"),
        (lambda n: [(n, n in GATES)], "(lambda n: [(n, n in", "the keys of this table are"),
        (lambda n: itertools.product(STEPS, repeat=3), "(lambda n: itertools", "only pairs"),
        (lambda n: [(n ^ 1 << 70, 1)], "(lambda n: [(n ^ 1", "does not fit in 64"),
    ],
)
def test_what_cannot_be_compiled_is_named_by_its_line(successors, source, cause):
    with pytest.raises(InputError) as caught:
        compiled_moves(successors, 3)
    summary, quoted = str(caught.value).splitlines()
    with open(__file__) as file:  # noqa: PTH123
        assert file.readlines()[caught.value.line - 1].strip() == quoted.strip()
    assert quoted.strip().startswith(source)
    assert cause in summary
    assert "test_user_code.py" in summary


def test_no_index_can_leave_its_table():
    def successors(state, tables):
        which, k = state
        grid, rows, text, data = tables
        if which == 0:
            yield state, grid[1, k]
        elif which == 1:
            yield state, grid[k][1]
        elif which == 2:
            yield state, rows[1][k]
        elif which == 3:
            yield state, state[k]
        elif which == 4:
            yield state, [1, which][k]
        elif which == 5:
            yield state, ord(text[k])
        elif which == 6:
            yield state, data[k]
        elif which == 7:
            grid[0, k] = 1
        elif which == 8:
            yield state, grid.ravel()[k]
        else:
            yield state, grid[0][np.array([k])][0]

    tables = np.ones((2, 2), np.int32), [[1], [1, 2]], "ab", b"ab"
    run = compile_moves(successors, (0, 0), tables)
    for which in range(10):
        assert len(run((which, -1))) == (which != 7)
        for k in (4, -5, 1 << 40):
            with pytest.raises(IndexError):
                run((which, k))
