"""The strongest player and `prepare`, with one small table in place of them all."""

import copy
import json
import pickle

import numpy as np
import pytest

from tests.game2048.layers.test_layers import moves, spawns
from tests.game2048.support import random_boards, varied_boards
from unriddle import InputError, LimitExceeded, game2048
from unriddle.game2048 import DIRECTIONS, Board, Game, reference
from unriddle.game2048.layers.subgame import transposed, word_of
from unriddle.game2048.layers.tables import SolvedTable, tables_folder
from unriddle.game2048.players import best_at_hand, make_player
from unriddle.game2048.players.settings import Settings
from unriddle.game2048.players.strongest import preparation
from unriddle.game2048.players.strongest.formations import FORMATIONS
from unriddle.game2048.players.strongest.heuristic import evaluate, line_tables
from unriddle.game2048.players.strongest.lookup import advice_for
from unriddle.game2048.players.strongest.player import within_four_bits
from unriddle.game2048.players.strongest.search import ILLEGAL, Effort, new_graph, search
from unriddle.game2048.players.strongest.stakes import BUDGETS, budget_for, disorder
from unriddle.game2048.ranks import cells_of

SMALL = FORMATIONS[1]._replace(top_goal_rank=5, spare_layers=12)
IN_FORMATION = ((4096, 2048, 256, 2), (1024, 512, 32, 4), (8, 4, 2, 0), (2, 2, 4, 0))


@pytest.fixture(scope="module")
def prepared_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture
def unprepared(monkeypatch, tmp_path):
    monkeypatch.setattr(preparation, "FORMATIONS", (SMALL,))
    monkeypatch.setattr("unriddle.game2048.players.strongest.player.TABLE_MEMORY", 1 << 20)
    monkeypatch.setenv("UNRIDDLE_TABLES_DIR", str(tmp_path))


@pytest.fixture
def prepared(unprepared, monkeypatch, prepared_folder):
    monkeypatch.setenv("UNRIDDLE_TABLES_DIR", str(prepared_folder))
    if not preparation.is_prepared(tables_folder()):
        game2048.prepare()


def test_without_tables_it_says_what_to_run(unprepared, cli):
    answer = cli("2048", "auto", "--player", "strongest")
    assert (answer.status, answer.out) == (2, "")
    assert "unriddle 2048 prepare" in answer.err
    assert best_at_hand(4, Settings()) == "expectimax"


def test_prepare_is_refused_at_once_without_memory(unprepared):
    with pytest.raises(LimitExceeded, match="of memory"):
        game2048.prepare(memory="1M")
    assert not tables_folder().exists()


def test_prepare_goes_on_after_a_stop_and_keeps_what_is_whole(unprepared, cli):
    def stop(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        game2048.prepare(progress=stop)
    assert best_at_hand(4, Settings()) == "expectimax"
    assert json.loads(cli("2048", "prepare", "--json").out) == {"folder": str(tables_folder())}
    assert best_at_hand(4, Settings()) == "strongest"
    reports = []
    game2048.prepare(progress=reports.append)
    assert not reports
    for name in ("six-32.layers", ".six-32.layers.0123.part"):  # The second is what a kill leaves.
        (tables_folder() / name).write_bytes(b"damaged")
    game2048.prepare(progress=reports.append)
    assert reports[-1].done == reports[-1].total
    assert {path.name for path in tables_folder().iterdir()} == {"six-32.index", "six-32.layers"}


def test_a_formation_is_found_in_every_view(prepared):
    tables, rows = preparation.formation_tables(tables_folder()), IN_FORMATION
    by_afterstate = []
    for turn in (reference.transpose, reference.mirror) * 4:
        rows = turn(rows)
        advice = advice_for(cells_of(rows).tolist(), tables, 1, None)
        afterstates = (sorted(cells_of(reference.slide(rows, d)[0])) for d in range(4))
        by_afterstate.append(sorted(zip(advice.chances, afterstates, strict=True)))
        assert {DIRECTIONS[d] for d in range(4) if advice.chances[d] >= 0} <= set(
            Board(rows).legal_moves
        )
    assert all(found == by_afterstate[0] for found in by_afterstate)
    assert 0.95 < by_afterstate[0][-1][0] <= 1


@pytest.mark.parametrize(
    ("board", "expected"),
    [
        ("edc1 ba92 3210 1000", ["six-512"]),
        ("edc1 ba82 3210 1000", ["six-256"]),
        ("edc1 ba32 3210 1000", ["five-256"]),  # Its tile will be the sixth wall.
        ("ed92 cb32 3210 1000", ["five-256"]),
        ("ed81 7b92 3210 1000", ["six-left-128"]),
        ("ed71 cb92 3210 1000", ["six-top-128"]),
        ("edb1 9a92 3210 1000", []),  # The search may yet bring the equal walls together.
        ("edb1 9a92 5410 1000", ["six-512"]),
        ("edb1 a992 5410 1000", []),
    ],
)
def test_which_tables_are_asked(board, expected, tmp_path, monkeypatch):
    asked = []

    def move_values(table, *_):
        asked.append(table.game.name)
        return [0.7] * 4

    monkeypatch.setattr(SolvedTable, "move_values", move_values)
    ranks = [int(digit, 16) for digit in board.replace(" ", "")]
    advice_for(ranks, preparation.formation_tables(tmp_path), 1, None)
    assert asked == expected


def test_any_board_gets_a_value_for_each_legal_move(prepared):
    for board in (*varied_boards(), *random_boards(30, 3, range(1, 18)), Board(IN_FORMATION)):
        hint = game2048.hint(board, player="strongest")
        assert tuple(hint.values) == board.legal_moves
        assert all(-1000 < value < 1000 for value in hint.values.values())


def test_it_avoids_a_certain_loss(prepared):
    board = [[65536, 32768, 2048, 128], [4096, 1024, 128, 16], [512, 256, 64, 32], [8, 16, 128, 0]]
    hint = game2048.hint(board, player="strongest")
    assert hint.move == "down"
    assert hint.values["right"] == pytest.approx(0, abs=1e-9)


def test_a_game_follows_its_hints_on_any_threads(prepared):
    game = Game(seed=3, board=IN_FORMATION)
    for _ in range(60):
        game.move(game2048.hint(game.board, player="strongest").move)
    for threads in (1, 2):
        played = game2048.auto(
            2, seed=3, board=IN_FORMATION, player="strongest", max_moves=60, threads=threads
        )
        assert played.scores[0] == game.score


def test_the_search_alone_reaches_1024(prepared):
    played = game2048.auto(2, seed=1, player="strongest", milliseconds=0.2, until_tile=1024)
    assert played.top_tiles.tolist() == [1024, 1024]


def test_a_copy_plays_alike(prepared):
    player, ranks = make_player(4, "strongest", milliseconds=2), cells_of(IN_FORMATION).tolist()
    for twin in (pickle.loads(pickle.dumps(player)), copy.copy(player), copy.deepcopy(player)):
        assert twin.rank_values(ranks, 1) == player.rank_values(ranks, 1)


def test_milliseconds_are_checked(prepared):
    with pytest.raises(InputError, match="milliseconds"):
        game2048.hint(IN_FORMATION, player="strongest", milliseconds=0)


def test_large_ranks_keep_their_order_in_four_bits():
    assert within_four_bits([17, 17, 16, 9, 8, 1, 0]) == [14, 14, 13, 9, 8, 1, 0]
    assert within_four_bits([*range(3, 18), 0]) == [*range(1, 16), 0]


@pytest.mark.parametrize(
    ("board", "misplaced", "factor"),
    [
        ("ed72 cb41 3210 1000", 2, 1),  # Only 4s and 2s occur twice.
        ("ed42 cb71 3210 1000", 7, 2),  # The 128 is below a 16.
        ("ed82 c841 7210 1000", 8, 4),  # Two 256s.
        ("ed92 cb41 3210 1000", 2, 4),  # A chain has just made the 512.
        ("ed72 cb61 5210 1000", 2, 2),  # Seven tiles from 32 up.
    ],
)
def test_the_budget_follows_the_stakes(board, misplaced, factor):
    word = word_of(range(16), [int(digit, 16) for digit in board.replace(" ", "")])
    assert disorder(word) == misplaced
    assert budget_for(word) == factor * BUDGETS[-1]


def test_a_search_of_one_layer_is_plain_expectimax():
    def word(rows):
        return word_of(range(16), cells_of(rows).tolist())

    def best(rows):
        words = [word(after) for after, _ in moves(rows)]
        return max([loss, *(evaluate(lines, w, transposed(w)) for w in words)])

    lines, values, loss = line_tables(), np.empty(4), -1e9
    effort = Effort(1, -1.0, 1.0, loss, mass_for_fours=0.0)
    for board in random_boards(20, 1, range(1, 8)):
        search(lines, new_graph(1), effort, word(board.rows), values)
        afterstates = [reference.slide(board.rows, direction)[0] for direction in range(4)]
        for after, value in zip(afterstates, values, strict=True):
            if after == board.rows:
                assert value == ILLEGAL
            else:
                assert value == pytest.approx(sum(p * best(rows) for rows, p in spawns(after)))
