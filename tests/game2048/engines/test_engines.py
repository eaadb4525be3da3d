"""Every engine against the reference, and the reference against the rules."""

import json
import random

import numpy as np
import pytest

from tests.game2048.support import as_lists, random_board
from unriddle import game2048
from unriddle.game2048 import DIRECTIONS, ENGINES, Board
from unriddle.game2048.engines import ANY_SIZE

OTHERS = ENGINES[1:]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("row", "after", "gain"),
    [
        ((2, 2, 2, 2), (4, 4, 0, 0), 8),
        ((4, 2, 2, 2), (4, 4, 2, 0), 4),
        ((2, 2, 4, 8), (4, 4, 8, 0), 4),
        ((0, 2, 0, 2), (4, 0, 0, 0), 4),
        ((2, 4, 2, 4), (2, 4, 2, 4), 0),
        ((32768, 32768, 65536, 65536), (65536, 131072, 0, 0), 196608),
    ],
)
def test_a_row_merges_from_the_wall_and_once(engine, row, after, gain):
    rest = [(0,) * 4] * 3
    move = Board([row, *rest]).move("left", engine=engine)
    assert move == (Board([after, *rest]), gain, after != row)


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("engine", OTHERS)
def test_moves_match_the_reference(engine):
    rng = random.Random(1)
    for _ in range(300):
        board = random_board(rng, rng.randint(3, 8) if engine in ANY_SIZE else 4)
        for direction in DIRECTIONS:
            assert board.move(direction, engine=engine) == board.move(direction)


@pytest.mark.parametrize("engine", ENGINES)
def test_moves_match_the_web_game(engine, shared_data):
    lines = (shared_data / "game2048/moves.jsonl").read_text().splitlines()
    assert len(lines) == 1500
    for case in map(json.loads, lines):
        board = Board(np.reshape(case["board"], (4, 4)))
        for direction, known in zip(DIRECTIONS, case["moves"], strict=True):
            after, gain, moved = board.move(direction, engine=engine)
            assert {"after": list(sum(after.rows, ())), "gain": gain, "moved": moved} == known


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("depth", [None, 1, 10, 37])
def test_playouts_match_the_reference(depth):
    expected = as_lists(game2048.playouts(70, seed=2**64 - 1, depth=depth, engine="functional"))
    for engine in OTHERS:
        assert (
            as_lists(game2048.playouts(70, seed=2**64 - 1, depth=depth, engine=engine)) == expected
        )


@pytest.mark.parametrize("size", [3, 5, 8])
def test_playouts_of_other_sizes_match_the_reference(size):
    first, *others = (
        as_lists(game2048.playouts(3, seed=4, size=size, depth=600, engine=e)) for e in ANY_SIZE
    )
    assert others == [first, first]


def test_values_match_the_reference_from_any_board():
    rng = random.Random(2)
    boards = [board for _ in range(12) if (board := random_board(rng)).legal_moves]
    for board in boards:
        expected = game2048.hint(board, branches=3, depth=20, engine="functional")
        for engine in OTHERS:
            assert game2048.hint(board, branches=3, depth=20, engine=engine) == expected


def test_the_compiled_engines_agree_on_many_games():
    first, *others = (as_lists(game2048.playouts(5000, seed=3, engine=e)) for e in ENGINES[2:])
    assert all(other == first for other in others)
