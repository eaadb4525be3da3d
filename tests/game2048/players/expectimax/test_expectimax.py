import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest

from tests.game2048.support import NEARLY_DEAD, PAST_32768, random_boards, varied_boards
from unriddle import InputError, LimitExceeded, NoSolution, game2048
from unriddle.game2048 import DIRECTIONS, Board, Game
from unriddle.game2048.board import Position
from unriddle.game2048.players import make_player
from unriddle.game2048.players.expectimax import heuristic, reference, table
from unriddle.game2048.players.expectimax import lookahead as players
from unriddle.game2048.players.expectimax.stack import OPENED, new_stack
from unriddle.game2048.ranks import cells_of

MIDGAME = Board([[1024, 512, 64, 4], [8, 32, 16, 2], [4, 2, 0, 0], [2, 0, 0, 0]])


def ranks_of(rows):
    return [tuple((tile >> 1).bit_length() for tile in row) for row in rows]


@cache
def evaluate(rows):
    ranks = ranks_of(rows)
    return sum(int(heuristic.line_value(line)) for line in (*ranks, *zip(*ranks, strict=True)))


def evaluate_lost(rows):
    return evaluate(rows) - heuristic.loss(max(map(max, ranks_of(rows))))


def expected_values(board, plies, cutoff):
    evaluator, allowance = (
        reference.Evaluator(evaluate, evaluate_lost),
        reference.allowance_for(cutoff),
    )
    values = zip(
        DIRECTIONS, reference.move_values(board.rows, plies, allowance, evaluator), strict=True
    )
    return {move: value + heuristic.LEAST_LOSS for move, value in values if value is not None}


def hint(board, **options):
    return game2048.hint(board, player="expectimax", **options)


@pytest.mark.parametrize(
    ("line", "mergeable", "disorder"),
    [
        ((1, 2, 3, 4), 0, 0),
        ((2, 0, 2, 1), 2, 16),
        ((1, 1, 1, 0), 3, 0),
        ((1, 1, 2, 2), 4, 0),
        ((3, 1, 2, 1), 0, 15),
        ((0, 0, 0, 0), 0, 0),
    ],
)
def test_the_terms_of_a_line(line, mergeable, disorder):
    assert (heuristic.mergeable(line), heuristic.disorder(line)) == (mergeable, disorder)


@pytest.mark.parametrize(("plies", "cutoff"), [(1, 0), (2, 0), (3, 0), (4, 0.03), (6, 0.2), (3, 1)])
def test_values_are_the_references(plies, cutoff):
    player = make_player(4, "expectimax", plies=plies, cutoff=cutoff)  # One table for all.
    for board in varied_boards():
        assert player.values(Position(board, 0, 0), 0, 1) == expected_values(board, plies, cutoff)


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("gaps", [5, 10, 14, 15])
def test_open_boards(gaps):
    for board in random_boards(3, gaps, range(1, 4)):
        assert hint(board, plies=2).values == expected_values(board, 2, 0.0001)


@pytest.mark.parametrize("cutoff", [0.0001, 0.01])
def test_threads_and_the_table_change_no_value(cutoff, monkeypatch):
    alone = hint(MIDGAME, plies=6, cutoff=cutoff, threads=1)
    for threads in (2, 3, 7):
        assert hint(MIDGAME, plies=6, cutoff=cutoff, threads=threads) == alone
    monkeypatch.setattr(players, "MOST_ENTRIES", 256)  # So that threads fight over every entry.
    assert hint(MIDGAME, plies=6, cutoff=cutoff, threads=4) == alone


def test_callers_can_share_a_player():
    player = make_player(4, "expectimax", plies=4)
    positions = [Position(board, 0, 0) for board in random_boards(16, 3, range(1, 7))]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda position: player.hint(position, 0, 1), positions))
    assert together == [hint(position.board, plies=4) for position in positions]
    assert len(pickle.dumps(player)) < 1000


def nodes_opened(player, board, plies):
    (search, model), stack, calls = player.evaluator(), new_stack(plies, player.allowance), 1
    with player._table() as entries:
        while not search.solve(stack, entries, model, cells_of(board.rows), 100):
            calls += 1
    assert calls >= stack.counters[OPENED] // 101
    return int(stack.counters[OPENED])


def test_the_table_is_kept_between_moves():
    after = Board(game2048.reference.spawn(MIDGAME.move("left").board.rows, 2**27 + 2**25))
    fresh, used = (make_player(4, "expectimax", plies=6, cutoff=0) for _ in range(2))
    used.values(Position(MIDGAME, 0, 0), 0, 1)
    assert nodes_opened(used, after, 5) * 3 < nodes_opened(fresh, after, 5)


def test_the_work_of_a_search():
    cut, whole = (make_player(4, "expectimax", plies=6, cutoff=p) for p in (0.0001, 0))
    assert (nodes_opened(cut, MIDGAME, 6), nodes_opened(whole, MIDGAME, 6)) == (30_553, 92_808)


def test_half_written_entries_match_no_key():
    first, second = np.zeros((2, 2), np.int64).astype(object)
    key = (1234, 0x0100)
    table.insert(first, key, 5)
    table.insert(second, key, 6)
    assert table.probe(first, key) == (True, 5)
    assert not table.probe(np.array([first[0], second[1]], object), key)[0]


def test_tiles_past_32768_merge_and_are_told_apart():
    assert hint(PAST_32768, plies=2).move in ("left", "right")
    player = make_player(4, "expectimax", plies=3)
    for top in (0, 65536, 2, 131072):  # In pairs whose ranks differ only in their fifth bit.
        board = Board([[top, 512, 64, 4], [8, 32, 16, 2], [4, 2, 8, 4], [2, 4, 2, 0]])
        assert player.values(Position(board, 0, 0), 0, 1) == expected_values(board, 3, 0.0001)


@pytest.mark.parametrize("top", [1024, 32768, 65536, 131072])
def test_certain_death_is_avoided_however_large_the_tiles(top):
    rows = [[top, top // 2, top // 4, top // 8], [16, 32, 16, 8], [32, 16, 64, 32], [0, 8, 4, 16]]
    doomed = Board(rows).move("left").board.rows
    for tile in (2, 4):
        assert not Board([*doomed[:3], (*doomed[3][:3], tile)]).legal_moves
    assert hint(rows, plies=2).move == "down"


def test_a_time_budget_gives_the_values_of_some_depth():
    depths = [hint(NEARLY_DEAD, plies=plies, cutoff=0.01) for plies in range(1, 17)]
    for threads in (1, 2):
        assert hint(NEARLY_DEAD, milliseconds=1, cutoff=0.01, threads=threads) in depths
    assert hint(NEARLY_DEAD, milliseconds=600_000, cutoff=0.01) == depths[-1] != depths[0]


def test_a_search_that_runs_out_of_time_is_dropped(monkeypatch):
    ticks = iter([0] * 3)  # The start, and the end of two plies and of three.
    monkeypatch.setattr(players, "perf_counter", lambda: next(ticks, 10**6))
    assert hint(MIDGAME, milliseconds=1, threads=1) == hint(MIDGAME, plies=3)


@pytest.mark.shipped(vectors=False)
def test_whole_games_follow_the_hints():
    results = game2048.auto(2, seed=3, player="expectimax", plies=2)
    for index in range(2):
        game, player = Game(seed=3, index=index), make_player(4, "expectimax", plies=2)
        while not game.over:
            game.move(player.hint(game.position, 0, 1).move)
        assert (game.score, len(game.moves)) == (results.scores[index], results.lengths[index])


def test_a_game_is_the_same_on_any_number_of_threads():
    options = {"seed": 1, "player": "expectimax", "max_moves": 30}
    one, three = (game2048.auto(threads=threads, **options) for threads in (1, 3))
    assert (one.scores[0], one.lengths[0]) == (three.scores[0], 30)


def test_three_plies_win():
    assert game2048.auto(6, seed=1, player="expectimax", plies=3).mean > 30_000


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"plies": 0}, "plies must be from 1 to 16"),
        ({"plies": 10**30}, "plies must be from 1 to 16"),
        ({"plies": 3, "milliseconds": 5}, "not both"),
        ({"milliseconds": float("nan")}, "milliseconds must be a number"),
        ({"milliseconds": "5"}, "milliseconds must be a number"),
        ({"cutoff": 2}, "cutoff must be a number from 0 to 1"),
        ({"branches": 5}, "branches is a setting of the monte-carlo player"),
        ({"weights": "x"}, "weights is a setting of the ntuple player"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_settings(options, cause):
    with pytest.raises(InputError, match=cause):
        hint(MIDGAME, **options)


def test_boards_that_it_cannot_play():
    with pytest.raises(InputError, match="only 4x4"):
        hint("2 0 0/0 0 0/0 0 2")
    with pytest.raises(LimitExceeded, match="up to 131072"):
        hint("262144 0 0 0/0 0 0 0/0 0 0 0/0 0 0 2")
    with pytest.raises(NoSolution):
        hint("2 4 2 4/4 2 4 2/2 4 2 4/4 2 4 2")


def test_the_commands(cli, tmp_path):
    options = ("--player", "expectimax", "--plies", 2)
    advice = json.loads(cli("2048", "hint", str(MIDGAME), *options, "--json").out)
    assert advice["values"] == expected_values(MIDGAME, 2, 0.0001)
    played = cli("2048", "auto", *options, "--seed", 3, "--record", tmp_path / "game", "--json")
    assert json.loads(played.out)["scores"] == [Game.load(tmp_path / "game").score]
    refused = cli("2048", "auto", "--plies", 2)
    assert refused.status == 2 and "expectimax or ntuple" in refused.err
