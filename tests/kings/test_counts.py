"""Every engine against the plainer ones, and against published terms."""

import pickle
from itertools import combinations, product
from math import comb

import pytest

from unriddle import kings
from unriddle.kings import orbits, reference
from unriddle.kings.few import smaller_problems
from unriddle.kings.folded import DiagonalBoards, QuarterTurnBoards
from unriddle.kings.paths import FullBoards, HalfTurnBoards
from unriddle.kings.plans import Plain, plan
from unriddle.kings.problem import (
    DIAGONAL,
    HALF_TURN,
    QUARTER_TURN,
    Problem,
    capacity,
    symmetry_classes,
    upper_bound,
)
from unriddle.kings.residues import Crew
from unriddle.kings.transfer import Transfer

PRIME = 2**31 - 1
SMALL_BOARDS = list(product(range(7), repeat=2))


def full(rows, columns):
    return Problem(rows, columns, capacity(rows, columns))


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


@pytest.mark.parametrize("width", range(1, 9))
def test_paths_match_the_reference_at_odd_and_even_lengths(width):
    for length in (1, 2, 3, 4, 9, 10):
        expected = reference.count_paths(width, length) % PRIME
        assert FullBoards(width, length).residue(PRIME, Crew()) == expected


@pytest.mark.parametrize("width", [11, 12, 13, 16])
def test_paths_across_the_long_side_match_those_along_it(width):
    for length in (5, 6):
        expected = reference.count_paths(length, width) % PRIME
        assert FullBoards(width, length).residue(PRIME, Crew(threads=3)) == expected


@pytest.mark.parametrize("board", [(2, 400), (4, 202), (6, 100), (90, 10)])
def test_long_boards_match_the_reference(board):
    assert kings.count(board=board) == kings.count(board=board, engine="reference")


def test_a_very_long_board_matches_its_formula():
    assert kings.count(board=(2, 6000)) == 3001 << 3000


@pytest.mark.parametrize("board", [(9, 9), (10, 13), (3, 120)])
def test_transfer_matches_the_reference(board):
    for number in ("any", 2, 11, capacity(*board) - 1):
        expected = kings.count(board=board, kings=number, engine="reference")
        assert kings.count(board=board, kings=number) == expected


def test_every_number_of_kings_adds_up_to_any():
    by_number = [kings.count(board=(12, 14), kings=number) for number in range(44)]
    assert sum(by_number) == kings.count(board=(12, 14), kings="any")
    assert by_number[43] == 0


def test_transfer_agrees_with_paths_on_a_full_board():
    assert Transfer(16, 16, 64).residue(PRIME, Crew()) == kings.count(8) % PRIME


@pytest.mark.parametrize("number", [None, 3])
def test_threads_sharing_a_wide_transfer_match_the_narrow_one(number):
    width = 30 if number is None else 27
    assert Transfer(width, 3, number).needs().shareable
    expected = kings.count(board=(3, width), kings=number or "any", engine="reference")
    assert Transfer(width, 3, number).residue(PRIME, Crew(threads=2)) == expected % PRIME


@pytest.mark.parametrize(
    ("board", "number"), [((25, 26), 1), ((25, 27), 3), ((7, 90), 5), ((1, 50), 4), ((70, 2), 5)]
)
def test_few_kings_by_interpolation_match_the_transfer(board, number):
    assert smaller_problems(Problem(*board, number))
    expected = Transfer(*sorted(board), number).residue(PRIME, Crew())
    assert kings.count(board=board, kings=number) % PRIME == expected


def test_two_kings_on_a_huge_board():
    side = 10**9
    touching = 2 * side * (side - 1) + 2 * (side - 1) ** 2
    assert kings.count(board=(side, side), kings=2) == comb(side * side, 2) - touching


def test_listing_an_odd_board_meets_no_dead_ends():
    assert [len(placement) for placement in kings.placements(board=(41, 41))] == [21 * 21]
    assert len(list(kings.placements(board=(7, 6)))) == kings.count(board=(7, 6), engine="naive")


def test_a_line_holds_a_binomial_number():
    assert kings.count(board=(1, 300), kings=40) == comb(261, 40)


def fixed_by_each_symmetry(problem):
    """The default engine's count for each kind of symmetry, modulo the prime."""
    for symmetry, (method, _) in zip(
        symmetry_classes(problem), plan(problem, True, "simd", None), strict=True
    ):
        assert not isinstance(method, Plain)
        yield symmetry, method % PRIME if isinstance(method, int) else method.residue(PRIME, Crew())


@pytest.mark.parametrize(
    "board", [(2, 2), (4, 4), (6, 6), (5, 5), (4, 2), (6, 4), (8, 4), (8, 6), (7, 4), (8, 5)]
)
def test_each_symmetry_against_enumeration(board):
    problem = full(*board)
    everything = list(kings.placements(board=board))
    for symmetry, found in fixed_by_each_symmetry(problem):
        fixed = (all(symmetry.image(king, problem) in p for king in p) for p in everything)
        assert found == sum(fixed), symmetry


@pytest.mark.parametrize(
    "board", [(8, 8), (10, 10), (12, 12), (14, 14), (14, 12), (12, 10), (50, 4), (11, 8), (12, 9)]
)
def test_each_symmetry_against_the_transfer_over_orbits(board):
    for symmetry, found in fixed_by_each_symmetry(full(*board)):
        assert found == orbits.count_fixed(full(*board), symmetry) % PRIME, symmetry


def test_bounds_hold():
    for board in SMALL_BOARDS:
        for number in (None, *range(capacity(*board) + 1)):
            count = kings.count(
                board=board, kings="any" if number is None else number, engine="reference"
            )
            assert count <= upper_bound(Problem(*board, number))
    jobs = {
        HALF_TURN: HalfTurnBoards(4, 4),
        DIAGONAL: DiagonalBoards(4),
        QUARTER_TURN: QuarterTurnBoards(2),
    }
    for symmetry, job in jobs.items():
        assert orbits.count_fixed(full(8, 8), symmetry) <= job.bound()


def test_a_residue_needs_only_a_pickled_job_and_a_prime():
    job = pickle.loads(pickle.dumps(FullBoards(5, 5)))
    assert job.residue(2147483629, Crew()) == 32572756


@pytest.mark.parametrize("vector_bytes", [16, 64])
def test_other_vector_widths(python, vector_bytes):
    program = "from unriddle import kings; print(*kings.table([3, 7, 13]))"
    found = python("-c", program, UNRIDDLE_VECTOR_BYTES=vector_bytes)
    assert found.out.split() == [str(kings.count(n)) for n in (3, 7, 13)], found.err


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
