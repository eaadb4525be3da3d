"""Every engine against the plainer ones, and against published terms."""

from itertools import combinations, product
from pathlib import Path

import pytest

from unriddle import kings
from unriddle.kings.problem import Problem, capacity, upper_bound

SMALL_BOARDS = list(product(range(7), repeat=2))


def terms(shared_data, name):
    lines = (shared_data / "kings" / f"{name}.tsv").read_text().splitlines()[1:]
    return [tuple(map(int, line.split())) for line in lines]


@pytest.mark.parametrize("engine", kings.ENGINES)
def test_first_terms(engine):
    assert list(kings.table(range(4), engine=engine)) == [1, 4, 79, 3600]


@pytest.mark.parametrize("number", range(6))
def test_naive_lists_what_trying_every_choice_of_squares_finds(number):
    peaceful = [
        chosen
        for chosen in combinations(product(range(3), range(5)), number)
        if all(max(abs(a - c), abs(b - d)) > 1 for (a, b), (c, d) in combinations(chosen, 2))
    ]
    assert list(kings.placements(board=(3, 5), kings=number)) == peaceful


@pytest.mark.parametrize("distinct", [False, True])
def test_engines_agree_on_full_boards(distinct):
    for board in SMALL_BOARDS:
        counts = {kings.count(board=board, distinct=distinct, engine=e) for e in kings.ENGINES}
        assert len(counts) == 1, board


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("number", ["any", 0, 1, 2, 3, 5, 7])
def test_engines_agree_on_other_numbers_of_kings(number, distinct):
    for board in [(0, 3), (1, 1), (1, 7), (2, 2), (6, 2), (3, 3), (3, 6), (4, 4), (5, 4)]:
        what = {"board": board, "kings": number, "distinct": distinct}
        assert len({kings.count(engine=engine, **what) for engine in kings.ENGINES}) == 1, board


def test_listing_an_odd_board_meets_no_dead_ends():
    assert [len(placement) for placement in kings.placements(board=(41, 41))] == [21 * 21]
    assert len(list(kings.placements(board=(7, 6)))) == kings.count(board=(7, 6), engine="naive")


def test_bounds_hold():
    for board in SMALL_BOARDS:
        for number in (None, *range(capacity(*board) + 1)):
            count = kings.count(
                board=board, kings="any" if number is None else number, engine="reference"
            )
            assert count <= upper_bound(Problem(*board, number))


PUBLISHED = {
    "A018807": lambda n: kings.count(n) if n <= 17 else None,
    "A061593": lambda n: kings.count(board=(4, 2 * n)),
    "A173782": lambda n: kings.count(board=(8, 2 * n)),
    "A193580": lambda n, k: kings.count(board=(n, n), kings=k),
    "A245013": lambda m, n: kings.count(board=(max(m - 1, 0), max(n - 1, 0)), kings="any"),
    "A319096": lambda n: kings.count(n, distinct=True),
    "A350818": lambda m, n: kings.count(board=(m, n)),
    "A350819": lambda m, n: kings.count(board=(2 * m, 2 * n)),
}


@pytest.mark.parametrize("sequence", PUBLISHED)
def test_published_terms(shared_data, sequence):
    found = [(PUBLISHED[sequence](*index), value) for *index, value in terms(shared_data, sequence)]
    checked = [(count, value) for count, value in found if count is not None]
    assert len(checked) >= 10
    assert [count for count, _ in checked] == [value for _, value in checked]


@pytest.mark.parametrize(
    ("sequence", "line"),
    [("A319096", "--table 1..14 --distinct"), ("A063443", "--table 1..25 --board n-1 --any")],
)
def test_the_b_files_of_our_terms_start_as_the_command_writes_them(cli, sequence, line):
    lines = (Path(__file__).parents[2] / f"results/{sequence}.txt").read_text().splitlines()
    indices = [int(line.split()[0]) for line in lines]
    assert indices == list(range(indices[0], indices[0] + len(lines)))
    written = cli("kings", *line.split()).out.splitlines()
    assert written == lines[indices.index(1) :][: len(written)] != []
