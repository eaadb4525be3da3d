"""Each way of running a function, against the plain loop."""

import enum
import math
import random
import subprocess
import sys
import traceback
from collections import Counter
from functools import cache, partial

import numpy as np
import pytest

from tests.automata.functions.plain import MOORE, bounded
from tests.translate.harness import define
from unriddle import InputError, automata
from unriddle.automata.functions import kernels
from unriddle.automata.functions.kernels.scalar import ScalarKernel
from unriddle.automata.functions.kernels.vector import VectorKernel
from unriddle.automata.functions.rule import FunctionRule

pytestmark = pytest.mark.usefixtures("at_once")

NEXT = [3, 0, 7, 1, 1, 6, 2, 5]
YOUNG = {0: 4, 1: 2}
BORN, WEIGHTS = {2, 3, 7}, (1, -2, 3, 0, 5, 1, -1, 2)


class Acre(enum.IntEnum):
    OPEN, TREES, YARD = range(3)


def lumber(cell, neighbours):
    if cell == Acre.OPEN:
        return Acre.TREES if neighbours.count(Acre.TREES) >= 3 else cell
    if cell == Acre.TREES:
        return 2 if sum(1 for n in neighbours if n == 2) >= 3 else 1
    return 2 * (1 in neighbours and any(n == 2 for n in neighbours))


def cyclic(cell, neighbours, states):
    return (cell + 1) % states if (cell + 1) % states in neighbours else cell


def from_tables(cell, neighbours):
    try:
        return NEXT[cell + neighbours[0]]
    except IndexError:
        return YOUNG.get(cell, 7) if neighbours.count(1) in BORN else cell


def weighted(cell, neighbours):
    total = sum(weight * n for weight, n in zip(WEIGHTS, neighbours))  # noqa: B905
    return abs(total // 7 - cell) % 256


def spread(cell, neighbours):
    north, south = neighbours[1::5]
    return (max(neighbours) - min(neighbours)) ^ (north & south) ^ (cell >> 1)


def commonest(cell, neighbours):
    counts = Counter(neighbours)
    return max(range(3), key=lambda state: (counts[state], state == cell))


def first_other(cell, neighbours):
    return [*(n for n in neighbours[:4] if n != cell), cell][0]


def wireworld(cell, neighbours):
    heads = [n for n in neighbours if n == 1]
    return [0, 2, 3, 1 if len(heads) in (1, 2) else 3][cell]


def median(cell, neighbours):
    return sorted([cell, *neighbours])[4]


def blurred(cell, neighbours):
    return round(math.sqrt(cell * sum(neighbours) / 8))


def huge(cell, neighbours):
    return (math.prod(n + 2**20 for n in neighbours) >> 70) % 251


@cache
def digits(number):
    return f"{number:b}".count("1")


def by_text(cell, neighbours):
    return digits(sum(neighbours)) + cell % 9


def kernel_of(rule, states, neighbours=8):
    return kernels.best_way(FunctionRule(rule, neighbours), states - 1).kernel


@pytest.mark.shipped
@pytest.mark.parametrize(
    ("rule", "states", "kernel"),
    [
        (lumber, 3, VectorKernel),
        (partial(cyclic, states=14), 14, VectorKernel),
        (from_tables, 8, VectorKernel),
        (weighted, 256, VectorKernel),
        (spread, 256, VectorKernel),
        (commonest, 3, VectorKernel),
        (first_other, 3, VectorKernel),
        (wireworld, 4, VectorKernel),
        (median, 256, ScalarKernel),
        (blurred, 256, ScalarKernel),
        (huge, 256, ScalarKernel),
        (by_text, 30, ScalarKernel),
    ],
)
def test_everyday_rules(rule, states, kernel):
    cells = np.random.default_rng(states).integers(0, states, (5, 70))
    later = automata.evolve(cells, rule, generations=3, edges="wrap")
    assert (later == bounded(cells, rule, MOORE, 3, wraps=True)).all()
    assert type(FunctionRule(rule, 8)._learned.way.kernel) is kernel


STAYS = {0: {3}, 1: {2, 3}, 2: ()}


@pytest.mark.shipped
@pytest.mark.parametrize(
    "rule",
    [
        lambda cell, row: sum(row) == 3 or (cell and sum(row) == 2),
        lambda cell, row: sum(row) in ((2, 3) if cell else (3,)),
        lambda cell, row: sum(row) in ({2, 3} if cell else {3}),
        lambda cell, row: 1 if row.count(1) in STAYS[cell] else 2 * (cell == 1),
        lambda cell, row: len([k for k in row if k]) + sum([k > cell for k in row]) in (3, 6),
    ],
)
def test_life_in_three_dimensions_runs_on_vectors_however_it_is_written(rule):
    cells = np.random.default_rng(3).random((3, 4, 70)) < 0.1
    run = partial(automata.evolve, cells.astype(np.uint8), rule, generations=3, edges="wrap")
    assert (run() == run(engine="reference")).all()
    kernel = kernel_of(rule, 2, neighbours=26)
    assert type(kernel) is VectorKernel
    assert kernel.highest <= 3


def random_number(rng, depth):
    if not depth:
        return rng.choice(
            ["cell", "cell", "a", "b", "row[-1]", "sum(row)", "row.count(1)", "max(row)"]
            + [str(rng.choice([0, 1, 2, 7, 127, 128, 255, 256, -1, -128, -129, 40_000, 2**31]))] * 3
        )
    x, y, z = (random_number(rng, rng.randrange(depth)) for _ in range(3))
    return rng.choice(
        [
            f"({x} {sign} {y})"
            for sign in ("+", "-", "*", "&", "|", "^", "<", "==", ">=", "and", "or")
        ]
        + [f"({x} {sign} {rng.choice([1, 3, 8, 200, 1000])})" for sign in ("//", "%")]
        + [f"({x} {sign} {y} if {y} > 0 else {z})" for sign in ("//", "%")]
        + [f"({x} {sign} ({y} & {rng.choice([3, 15])}))" for sign in ("<<", ">>")]
        + [f"({x} if {y} {sign} {z} else {y})" for sign in ("<", "!=", "<=")]
        + [f"min({x}, {y})", f"max({x}, {y})", f"abs({x})", f"(-{x})", f"(not {x})"]
        + [f"row[{x} % 3]", f"(5, 0, 9)[{x} % 3]", f"({x} in (1, 200, -1))", f"({x} in row)"]
    )


@pytest.mark.shipped
def test_random_arithmetic(programs=60):
    in_vectors = 0
    for seed in range(programs):
        rng = random.Random(seed)
        ending = rng.choice(["% 256", "& 255", "> 1", "// 256 % 256"])
        rule = define(f"""
            def rule(cell, row):
                a, b = row[:2]
                if {random_number(rng, 2)}:
                    a, b = {random_number(rng, 2)}, a
                return {random_number(rng, 3)} {ending}
        """)["rule"]
        states = rng.choice([[0, 1, 2], range(16), range(256), [0, 1, 127, 128, 255]])
        cells, offsets = np.array(rng.choices(states, k=600)), [(-1,), (1,), (2,)]
        later = automata.evolve(cells, rule, neighbourhood=offsets)
        assert (later == bounded(cells, rule, offsets, 1)).all(), seed
        in_vectors += type(FunctionRule(rule, 3)._learned.way.kernel) is VectorKernel
    assert in_vectors > programs * 0.7


@pytest.mark.parametrize("body", ["200 // (cell - 7) % 9", "sorted(row)[8 * (cell == 7)]"])
def test_an_error_comes_with_its_own_traceback_and_only_from_a_real_cell(body):
    rule = define(f"def rule(cell, row):\n return {body}")["rule"]
    cells = np.full((3, 70), 9)
    assert (automata.evolve(cells, rule) == bounded(cells, rule, MOORE, 1)).all()
    cells[2, 69] = 7
    with pytest.raises((ZeroDivisionError, IndexError)) as caught:
        automata.evolve(cells, rule)
    assert traceback.extract_tb(caught.tb)[-1].name == "rule"


def test_the_margins_are_not_cells():
    assert automata.evolve([[5, 5, 5]], lambda cell, _: 20 // cell).tolist() == [[4, 4, 4]]


@pytest.mark.parametrize("result", ["None", "256", "-1", "1.0", "'#'"])
def test_a_result_that_is_no_state(result):
    rule = define(f"def rule(cell, row):\n return {result} if cell == 2 else cell")["rule"]
    with pytest.raises(
        InputError, match=rf"gave {result} for the cell 2 with the neighbours \(0, 0"
    ):
        automata.evolve([[1, 2]], rule)


def test_a_change_to_what_the_function_reads_is_seen():
    names = define("STEP, TABLE = 1, [0, 0]\ndef rule(cell, row):\n return cell + STEP + TABLE[1]")
    stepper = automata.Stepper([0], names["rule"])
    assert stepper.step().cells == [1]
    names["STEP"] = 10
    assert stepper.step().cells == [11]
    names["TABLE"][1] = 100
    assert stepper.step().cells == [121]


def test_side_effects_happen_once_for_each_cell_and_in_reading_order():
    def burning(cell, neighbours):
        return rng.random() < 0.1 + 0.1 * sum(neighbours)

    cells = np.zeros((9, 4), int)
    rng = random.Random(1)
    with pytest.warns(RuntimeWarning, match="runs in Python") as warned:
        later = automata.evolve(cells, burning, generations=40, threads=2)
    rng = random.Random(1)
    assert (later == bounded(cells, burning, MOORE, 40)).all()
    assert warned[0].filename == __file__


def test_a_function_with_no_source_is_compiled_from_its_table():
    rule = eval("lambda cell, row: (cell + row.count(2)) % 3")
    assert type(kernel_of(rule, 3, neighbours=4)) is VectorKernel
    cells = np.random.default_rng(0).integers(0, 3, (4, 9))
    expected = bounded(cells, rule, [(-1, 0), (0, -1), (0, 1), (1, 0)], 1)
    assert (automata.evolve(cells, rule, neighbourhood="von-neumann") == expected).all()
    with pytest.warns(RuntimeWarning, match="runs in Python, .* source"):
        automata.evolve(cells + 200, rule)


def test_the_source_of_python_dash_c_is_found():
    program = """
from unriddle.translate.analysis.source import definition_of
def rule(cell, row): return cell
print(definition_of(rule).name)"""
    assert subprocess.check_output([sys.executable, "-c", program, "more"]).strip() == b"rule"
