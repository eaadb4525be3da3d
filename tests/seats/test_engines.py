"""Every engine against the reference."""

import copy
import csv
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

import unriddle
from tests.seats.examples import BLINKER, SMALL, fate, random_grid
from unriddle import seats

both_rules = pytest.mark.parametrize("rule", seats.RULES)
every_engine = pytest.mark.parametrize("engine", seats.ENGINES)

SHAPES = [(1, 1), (1, 70), (70, 1), (2, 2), (9, 11), (5, 63), (4, 64), (5, 65), (3, 127), (6, 128)]
SHAPES += [(5, 129), (3, 256), (4, 257), (66, 9), (131, 5), (513, 3)]


def test_the_reference_on_rounds_worked_by_eye():
    def texts(text, rule):
        return [seats.render(g) for g in seats.rounds(text, rule, engine="reference")]

    assert texts("LLL\nLLL\nLLL", "adjacent") == ["###\n###\n###", "#L#\nLLL\n#L#"]
    assert texts("#..L", "adjacent") == ["#..#"]
    assert texts("#..L", "sight") == []
    assert texts("#.L.L", "sight") == ["#.L.#"]


@every_engine
def test_real_inputs(engine, shared_data):
    with (shared_data / "seats" / "answers.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
        for row in rows[:1] if engine == "reference" else rows:  # it takes a second for each
            for rule in seats.RULES:
                seating = seats.settle(shared_data / "seats" / row["file"], rule, engine=engine)
                assert seating.occupied == int(row[rule])
                assert seating.rounds == int(row[f"{rule}_rounds"])


@both_rules
@pytest.mark.parametrize("occupied", [0, 0.4])
@pytest.mark.shipped
def test_random_layouts_of_awkward_shapes(rule, occupied):
    table = seats.Table.build(rule)
    for seed, shape in enumerate(SHAPES):
        grid = random_grid(seed, shape, [0.3, 0.7, 0.9][seed % 3], occupied)
        for steps in (None, seed % 5):
            expected = fate(grid, rule, engine="reference", steps=steps)
            assert fate(grid, rule, steps=steps) == expected
            assert fate(grid, rule, steps=steps, engine="table3") == expected
            assert fate(grid, rule, steps=steps, table=table, threads=3) == expected


@both_rules
@pytest.mark.parametrize(
    "shape", [(90, 128), pytest.param((150, 700), marks=pytest.mark.shipped), (700, 150)]
)
def test_long_gaps_in_every_direction(rule, shape):
    grid = random_grid(1, shape, 0.02)
    grid[:3, :3] = grid[-3:, -3:] = seats.EMPTY
    assert fate(grid, rule, threads=2) == fate(grid, rule, engine="reference")


@pytest.mark.parametrize("tolerance", range(10))
def test_every_tolerance(tolerance):
    grid = random_grid(tolerance, (12, 20), 0.85, 0.3)
    for rule in seats.RULES:
        expected = fate(grid, rule, tolerance=tolerance, engine="reference")
        assert fate(grid, rule, tolerance=tolerance, engine="table3") == expected
        if rule == "sight" and tolerance in (0, 3, 5):  # each is a kernel; steps skips the peeler
            reference = fate(grid, rule, tolerance=tolerance, steps=99, engine="reference")
            assert fate(grid, rule, tolerance=tolerance, steps=99) == reference


@pytest.mark.parametrize(("rule", "tolerance"), [("adjacent", 6), ("sight", 3)])
def test_other_tolerances_when_peeling(rule, tolerance):
    for shape in ((15, 30), (6, 140)):
        grid = random_grid(7, shape, 0.8)
        expected = fate(grid, rule, tolerance=tolerance, engine="reference")
        assert fate(grid, rule, tolerance=tolerance) == expected
        assert fate(grid, rule, tolerance=tolerance, engine="table4") == expected


@both_rules
def test_threads_change_nothing(rule):
    grid = random_grid(3, (600, 300), 0.7, 0.2)
    expected = fate(grid, rule, engine="table3", threads=2)
    assert all(fate(grid, rule, threads=threads) == expected for threads in (1, 2, 5))


def test_callers_on_many_threads():
    jobs = [
        (random_grid(n, (40, 100 + n), 0.7), rule) for n in range(24, 34) for rule in seats.RULES
    ]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda job: fate(*job), jobs)) == [fate(*job) for job in jobs]


@every_engine
def test_a_layout_that_never_settles(engine):
    with pytest.raises(
        unriddle.NoSolution, match=r"12 seats blink with period 2.*\(1, 2\)"
    ) as raised:
        seats.settle(BLINKER, engine=engine)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.blinking == (seats.parse(BLINKER) == seats.EMPTY)).all()
    assert seats.settle(BLINKER, steps=10**40 + 1, engine=engine).occupied == 12
    assert seats.settle(BLINKER, steps=10**40, engine=engine).occupied == 0


@every_engine
def test_the_iterator_gives_each_round(engine):
    grids = list(seats.rounds(SMALL, "sight", engine=engine))
    assert len(grids) == seats.settle(SMALL, "sight").rounds
    for number, grid in enumerate(grids, 1):
        assert (grid == seats.settle(SMALL, "sight", steps=number).grid).all()
    assert len(list(seats.rounds(BLINKER, steps=7, engine=engine))) == 7
    with pytest.raises(seats.NeverSettles):
        list(islice(seats.rounds(BLINKER, engine=engine), 3))


@every_engine
def test_all_floor(engine):
    assert fate("...\n...", engine=engine)[:3] == (0, 0, True)


@pytest.mark.parametrize(
    "settings",
    [
        {"rule": "near"},
        {"tolerance": -1},
        {"steps": 1.5},
        {"engine": "gpu"},
        {"threads": 0},
        {"table": 1},
    ],
)
def test_bad_arguments_are_named(settings):
    with pytest.raises(unriddle.InputError, match=next(iter(settings))):
        seats.settle(SMALL, **settings)


def test_memory_is_checked_first():
    with pytest.raises(unriddle.LimitExceeded, match="needs"):
        seats.generate(10**8)
    with pytest.raises(unriddle.LimitExceeded, match="is allowed"):
        seats.settle(random_grid(0, (300, 300)), memory="50K")


@every_engine
def test_progress_counts_rounds(engine):
    grid, reports = random_grid(0, (20, 130)), []
    seats.settle(grid, "sight", steps=20, engine=engine, progress=reports.append)
    assert reports[-1].description == "seating"
    assert 0 < reports[-1].done <= 20
    grids = list(seats.rounds(SMALL, engine=engine, progress=reports.append))
    assert reports[-1] == ("seating", len(grids), None)


@every_engine
def test_a_limit_of_time(engine):
    grid = random_grid(0, (20, 130))
    with pytest.raises(unriddle.LimitExceeded, match="max_seconds=0"):
        seats.settle(grid, engine=engine, max_seconds=0)
    with pytest.raises(unriddle.LimitExceeded, match="max_seconds=0"):
        next(seats.rounds(grid, engine=engine, max_seconds=0))


def test_a_seating_renders_as_its_grid():
    assert seats.render(seats.settle("LLL\nLLL\nLLL")) == "#L#\nLLL\n#L#"


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x, 0))]
)
def test_results_can_be_copied(duplicate):
    seating = seats.settle(SMALL)
    assert (repr(duplicate(seating)), seats.render(duplicate(seating))) == (
        repr(seating),
        seats.render(seating),
    )
    with pytest.raises(seats.NeverSettles) as raised:
        seats.settle(BLINKER)
    assert str(duplicate(raised.value)) == str(raised.value)
