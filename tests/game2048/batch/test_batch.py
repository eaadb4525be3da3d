import random

import numpy as np
import pytest

from tests.game2048.support import DEAD, LATE, ROWS, random_board
from unriddle import InputError, LimitExceeded
from unriddle.game2048 import DIRECTIONS, Batch, Board, Game

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_batch_plays_the_same_games_as_the_reference(size):
    rng, boards = np.random.default_rng(size), 5
    batch = Batch(boards, size=size, seed=7)
    games = [Game(size=size, seed=7, index=index) for index in range(boards)]
    for _ in range(300):
        directions, scores = rng.integers(4, size=boards), batch.scores
        gains = batch.step(directions)
        for game, direction in zip(games, directions, strict=True):
            game.move(direction)
        assert batch.tiles.tolist() == [list(map(list, game.board.rows)) for game in games]
        assert batch.scores.tolist() == (scores + gains).tolist() == [game.score for game in games]
        assert batch.lengths.tolist() == [game.position.moves for game in games]
        legal = [game.board.legal_moves for game in games]
        assert batch.legal.tolist() == [[d in moves for d in DIRECTIONS] for moves in legal]
        assert batch.over.tolist() == [not moves for moves in legal]
        batch.reset(batch.over)
        games = [Game(size=size, seed=7, index=g.index + boards) if g.over else g for g in games]
    assert size == 5 or min(game.index for game in games) >= boards


@pytest.mark.parametrize("directions", [[0, 4], [-1, 0], [0], [0.0, 1.0], [[0, 1]], [2**63, 2**63]])
def test_bad_directions_change_nothing(directions):
    batch = Batch(2, seed=1)
    with pytest.raises(InputError, match="directions"):
        batch.step(directions)
    assert (batch.ranks == Batch(2, seed=1).ranks).all()


def test_arrays_are_copies_and_memory_is_checked():
    batch = Batch(2, seed=1)
    batch.ranks[:] = 99
    assert batch.ranks.max() <= 2
    with pytest.raises(InputError, match="2 booleans"):
        batch.reset([0, 1])
    with pytest.raises(LimitExceeded):
        Batch(10_000, memory="1K")


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize(("size", "largest"), [(3, 2**32), (4, 2**26), (4, 2**32), (7, 2**32)])
def test_afterstates_and_steps_from_given_boards_follow_the_rules(size, largest):
    chance = random.Random(size)
    boards = [random_board(chance, size) for _ in range(100)]
    boards = [board for board in boards if 0 < board.top_tile <= largest]
    batch = Batch(len(boards), size=size, seed=3)
    batch.reset(boards=boards)
    ranks, gains = batch.afterstates()
    assert ranks.shape == (len(boards), 4, size, size)
    moves = [[board.move(direction) for direction in range(4)] for board in boards]
    assert gains.tolist() == [[move.gain for move in four] for four in moves]
    tiles = np.where(ranks, 2 ** ranks.astype(np.int64), 0)
    assert np.array_equal(tiles, [[move.board.rows for move in four] for four in moves])
    games = [Game(seed=3, index=len(boards) + i, board=board) for i, board in enumerate(boards)]
    for direction in range(4):
        batch.step(np.full(len(boards), direction))
        for game in games:
            game.move(direction)
    assert np.array_equal(batch.tiles, [game.board.rows for game in games])
    assert batch.scores.tolist() == [game.score for game in games]


def test_boards_can_be_given_in_any_form():
    batch, mask = Batch(3, seed=1), np.array([True, False, True])
    middle = batch.tiles[1].tolist()
    batch.reset(mask, [LATE, DEAD])
    assert batch.tiles.tolist() == [LATE, middle, DEAD]
    assert batch.over.tolist() == [False, False, True]
    text = f"{Board(LATE)}\n\n{Board(DEAD)}"
    games = [Game(board=LATE), Board(DEAD)]
    for form in (batch.ranks, batch.tiles[mask] * 1.0, [LATE, ROWS, DEAD], text, games):
        batch.reset(mask, ROWS)
        assert batch.tiles.tolist() == [ROWS, middle, ROWS]
        batch.reset(mask, form)
        assert batch.tiles.tolist() == [LATE, middle, DEAD]
    batch.reset(boards=[[tile or None for tile in row] for row in LATE])
    batch.reset(batch.over, batch.ranks[batch.over])
    assert batch.tiles.tolist() == [LATE] * 3


def test_an_empty_board_is_dealt_its_tiles():
    given, plain = Batch(2, seed=1), Batch(2, seed=1)
    given.reset(boards=[LATE, [[0] * 4] * 4])
    plain.reset()
    assert given.tiles.tolist() == [LATE, plain.tiles[1].tolist()]


@pytest.mark.parametrize(
    ("boards", "cause"),
    [
        ([LATE, LATE], "for all 3 games, not 2"),
        ([[2, 0, 0]] * 3, "is 3x3, but these games are 4x4"),
        ([[2, 0, 0]] * 4, "not square"),
        ([LATE, [[2, 0, 0]] * 3], "of one size"),
        ([LATE, LATE, [[0, 1, 0, 0]] * 4], "board 2, row 1, column 2: 1 is not a tile.*uint8"),
        *(([[bad] * 4] * 4, "is not a tile") for bad in (-2, 6, 2.5, np.nan)),
        *(([[bad] * 4] * 4, "at most") for bad in (2**33, 2**70, np.inf)),
        (np.full((4, 4), 64, np.uint8), "holds ranks"),
        ([0] * 16, "shape"),
        (7, "shape"),
        ({"board": LATE}, "list of rows"),
    ],
)
def test_bad_boards_change_nothing(boards, cause):
    batch = Batch(3, seed=1)
    with pytest.raises(InputError, match=cause):
        batch.reset(boards=boards)
    assert np.array_equal(batch.ranks, Batch(3, seed=1).ranks)


def test_a_reset_takes_a_seed_or_a_list_of_them():
    batch, mask = Batch(40, seed=1), np.arange(40) >= 20
    batch.reset(mask, seed=2)
    expected = [Game(seed=1 + (i >= 20), index=i).board.rows for i in range(40)]
    assert np.array_equal(batch.tiles, expected)
    batch.reset(seed=range(40))
    assert np.array_equal(batch.tiles, [Game(seed=seed).board.rows for seed in range(40)])


def test_the_seed_follows_a_reset_of_all_boards():
    batch = Batch(4, seed=1)
    batch.reset(seed=77)
    assert (batch.seed, batch.tiles.tolist()) == (77, Batch(4, seed=77).tiles.tolist())
