"""Every engine against the reference, and the reference against the rules."""

import json
import os
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from unriddle import InputError, LimitExceeded, game2048
from unriddle.game2048 import DIRECTIONS, ENGINES, Board, reference
from unriddle.game2048.chance import FRACTION, cell_and_four, draw_at
from unriddle.game2048.engines import ANY_SIZE
from unriddle.native.random import split

OTHERS = ENGINES[1:]


def random_board(rng, size=4):
    """Few distinct tiles, so that many merge."""
    base = rng.choice([1, 1, 5, 14, 29])
    tiles = [0] * rng.randint(0, 3) + [2 ** (base + step) for step in range(rng.randint(1, 4))]
    return Board([[rng.choice(tiles) for _ in range(size)] for _ in range(size)])


def as_lists(results):
    return [column.tolist() for column in results[:3]]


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


@pytest.mark.parametrize("depth", [None, 9, 10, 11])
def test_lanes_agree_where_starts_and_rounds_end(depth):
    """A spawn may still be waiting when a playout ends, and one round serves several starts."""
    rng = random.Random(3)
    for board in (random_board(rng) for _ in range(40)):
        if board.legal_moves:
            options = {"branches": rng.randint(1, 70), "depth": depth}
            assert game2048.hint(board, **options) == game2048.hint(
                board, **options, engine="array"
            )


def test_the_compiled_engines_agree_on_many_games():
    first, *others = (as_lists(game2048.playouts(5000, seed=3, engine=e)) for e in ENGINES[2:])
    assert all(other == first for other in others)


def test_results_depend_only_on_the_seed_and_the_index():
    many = as_lists(game2048.playouts(100_000, seed=5, threads=1))
    assert as_lists(game2048.playouts(100_000, seed=5, threads=3)) == many
    assert as_lists(game2048.playouts(7, seed=5)) == [column[:7] for column in many]
    assert as_lists(game2048.playouts(7, seed=6)) != [column[:7] for column in many]


@pytest.mark.parametrize("width", [16, 64])
def test_results_do_not_depend_on_the_vector_width(python, width):
    code = "from unriddle import game2048; print(game2048.playouts(300, seed=8).scores.tolist())"
    scores = game2048.playouts(300, seed=8, engine="array").scores.tolist()
    assert python("-c", code, UNRIDDLE_VECTOR_BYTES=width).out == f"{scores}\n"


def test_concurrent_callers_get_their_own_results():
    def total(seed):
        return game2048.playouts(40_000, seed=seed, threads=2).scores.sum()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(total, range(4))) == list(map(total, range(4)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
def test_a_forked_child_gets_the_same_results(python):
    code = """if True:
        import os
        from unriddle import game2048
        total = lambda: game2048.playouts(80_000, seed=1, threads=2).scores.sum()
        before = total()
        if not os.fork():
            os._exit(7 if total() == before else 1)
        print(os.waitstatus_to_exitcode(os.wait()[1]))"""
    assert python("-c", code).out == "7\n"


def test_random_play_has_the_known_figures():
    """They come from a million games. Each bound is four standard errors of the difference."""
    games = game2048.playouts(1_000_000, seed=1)
    errors = 4 * np.sqrt(2 / 1_000_000)
    for sample, mean, deviation in ((games.scores, 1095.8, 535.3), (games.lengths, 118.45, 37.80)):
        assert sample.mean() == pytest.approx(mean, abs=errors * deviation)
        assert sample.std() == pytest.approx(deviation, abs=errors * deviation)
    for tile, share in {32: 0.0676, 64: 0.3740, 128: 0.4771, 256: 0.0784}.items():
        bound = errors * np.sqrt(share * (1 - share))
        assert (games.top_tiles == tile).mean() == pytest.approx(share, abs=bound)


@pytest.mark.parametrize("empties", [1, 3, 7, 15, 64])
def test_spawns_are_uniform_and_one_in_ten_is_a_four(empties):
    evenly_spread = np.arange(0, FRACTION + 1, 257)
    cells, fours = cell_and_four(evenly_spread, empties)
    counts = np.bincount(2 * cells + fours)
    assert np.abs(counts - len(cells) / empties * np.tile([0.9, 0.1], empties)).max() < 2


def test_neighbouring_draws_and_streams_are_independent():
    pairs = Counter()
    for game in range(4000):
        one, other = split(0, game), split(0, game + 1)
        for turn in range(4):
            draw = draw_at(one, turn)
            pairs[
                draw >> 30, draw >> 26 & 3, draw_at(one, turn + 1) >> 30, draw_at(other, turn) >> 30
            ] += 1
    expected = pairs.total() / 256
    assert len(pairs) == 256
    assert sum((n - expected) ** 2 / expected for n in pairs.values()) < 330  # chi-squared, 99.9%


def test_a_stream_is_fixed_for_good():
    """Recorded games replay only while these hold."""
    assert reference.playout(reference.empty(4), split(1, 0), 2, 1000) == (944, 117, 64)
    assert game2048.Game(seed=1).board == Board(
        [[0, 0, 0, 0], [0, 0, 2, 0], [0, 0, 2, 0], [0, 0, 0, 0]]
    )


def test_no_games_and_no_seed():
    assert as_lists(game2048.playouts(0)) == [[], [], []]
    fresh = game2048.playouts(20)
    assert as_lists(game2048.playouts(20, seed=fresh.seed)) == as_lists(fresh)
    assert game2048.playouts(20).seed != fresh.seed


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"games": -1}, InputError, "games must be"),
        ({"seed": -1}, InputError, "seed must be"),
        ({"size": 9}, InputError, "size must be from 3 to 8"),
        ({"depth": 0}, InputError, "depth must be"),
        ({"engine": "gpu"}, InputError, "engine must be one of"),
        ({"engine": "lanes", "size": 5}, InputError, "only 4x4"),
        ({"size": 8}, LimitExceeded, "give a depth"),
        ({"games": 10**12}, LimitExceeded, "needs 21.8 TiB"),
        ({"games": 1000, "memory": "1K"}, LimitExceeded, "is allowed"),
    ],
)
def test_bad_arguments_are_refused(options, error, cause):
    with pytest.raises(error, match=cause):
        game2048.playouts(**{"games": 1} | options)
