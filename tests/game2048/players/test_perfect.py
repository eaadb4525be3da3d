"""The perfect player, on 2x2, whose table takes no time, and what 3x3 refuses before building."""

import copy
import pickle

import pytest

from tests.game2048.layers.test_layers import points, spawns
from unriddle import InputError, game2048
from unriddle.game2048 import DIRECTIONS, reference
from unriddle.game2048.board import Position, next_position, trusted_board
from unriddle.game2048.players import best_at_hand
from unriddle.game2048.players.perfect import Perfect
from unriddle.game2048.players.settings import Settings


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture
def player(folder, monkeypatch):
    monkeypatch.setenv("UNRIDDLE_TABLES_DIR", str(folder))
    return Perfect(2, Settings(), None)


@pytest.mark.parametrize("rows", [((2, 0), (0, 2)), ((8, 4), (2, 2)), ((16, 8), (4, 0))])
def test_values_are_the_expected_points(player, rows):
    slides = {move: reference.slide(rows, number) for number, move in enumerate(DIRECTIONS)}
    expected = {
        move: gain + sum(p * points(spawned) for spawned, p in spawns(after))
        for move, (after, gain) in slides.items()
        if after != rows
    }
    values = player.values(Position(trusted_board(rows), 0, 0), 0, 1)
    assert values == pytest.approx(expected, abs=1e-4)


def test_playing_on_follows_its_values(player):
    start = position = Position(trusted_board(((2, 0), (0, 2))), 0, 0)
    end, directions = player.play_on(start, 5, 100, 1)
    for direction in directions:
        values = player.values(position, 5, 1)
        assert DIRECTIONS[direction] == max(values, key=values.get)
        position = next_position(position, direction, 5)
    assert position == end
    assert reference.is_over(end.board.rows)


def test_a_copy_plays_alike(player):
    for twin in (pickle.loads(pickle.dumps(player)), copy.copy(player), copy.deepcopy(player)):
        assert twin.rank_values([3, 2, 1, 1], 1) == player.rank_values([3, 2, 1, 1], 1)


@pytest.mark.parametrize("board", ["2048 0 0/0 0 0/0 0 2", "1024 1024 0/0 0 0/0 0 2"])
def test_a_board_that_no_game_reaches_is_refused(board):
    with pytest.raises(InputError, match="no 3x3 game has room"):
        game2048.hint(board, player="perfect")


def test_it_plays_only_3x3_and_is_not_at_hand_without_its_table():
    with pytest.raises(InputError, match="plays only 3x3"):
        game2048.auto(player="perfect")
    assert best_at_hand(3, Settings()) == "monte-carlo"
