import io
import json
import zlib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.game2048.support import LATE, played
from unriddle import InputError
from unriddle._files import write_record
from unriddle.game2048 import Board, Game, parse


def test_an_illegal_move_changes_nothing():
    game = played(10_000, seed=3, size=3)
    before = game.position
    assert game.over
    assert not game.move("up")
    assert game.position == before


def test_undo_retraces_a_long_game_and_spawns_repeat():
    game = played(260, seed=3, size=6)
    positions, moves = list(game.replay()), game.moves
    for position in reversed(positions[120:-1]):
        assert game.undo()
        assert game.position == position
    assert all(game.move(direction) for direction in moves[120:])
    assert game.position == positions[-1]
    assert not Game().undo()


def test_a_saved_game_loads(tmp_path):
    game = played(50, seed=2**64 - 1, index=3, size=5)
    game.save(tmp_path / "game")
    assert list(Game.load(tmp_path / "game").replay()) == list(game.replay())


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"  \n\n"),
        bytes.rstrip,
    ],
)
def test_a_game_survives_an_editor(tmp_path, resave):
    game = played(50, seed=1)
    game.save(tmp_path / "game")
    assert Game.load(io.BytesIO(resave((tmp_path / "game").read_bytes()))).moves == game.moves


def test_damaged_and_foreign_games_are_refused(tmp_path):
    path = tmp_path / "game"
    played(50, seed=1).save(path)
    whole = path.read_bytes()
    path.write_bytes(whole[:-5])
    with pytest.raises(InputError, match="checksum"):
        Game.load(path)
    for payload in (b"[]", b"\xff", whole.partition(b"\n")[2].replace(b'"seed": 1', b'"seed": 2')):
        write_record(path, "2048-game", 1, payload.strip() + b"\n")
        with pytest.raises(InputError, match="do not replay"):
            Game.load(path)


FIELDS = {"size": 4, "seed": 1, "index": 0, "score": 0, "moves": ""}
VALUES = st.none() | st.integers() | st.floats() | st.text("urdlx") | st.lists(st.text("ul"))


@given(st.dictionaries(st.sampled_from(list(FIELDS)), VALUES, max_size=2))
@example({"seed": None})
@example({"moves": [""]})
def test_any_fields_give_one_game_or_our_error(changes):
    fields = FIELDS | changes
    payload = json.dumps(fields).encode() + b"\n"
    record = b"unriddle 2048-game 1 %d %08x\n%s" % (len(payload), zlib.crc32(payload), payload)
    try:
        game = Game.load(io.BytesIO(record))
    except InputError as error:
        assert "the input is damaged" in str(error)
    else:
        assert game.seed == fields["seed"]
        assert "".join(move[0] for move in game.moves) == fields["moves"]


@pytest.mark.parametrize("rows", [LATE, [[2**32, 0] * 4] * 8])
def test_a_game_from_a_board_saves_and_replays(tmp_path, rows):
    game, path = played(30, seed=1, board=rows), tmp_path / "game"
    game.save(path)
    loaded = Game.load(path)
    assert path.read_bytes().startswith(b"unriddle 2048-game 2 ")
    assert list(loaded.replay()) == list(game.replay())
    assert parse(path) == parse(path.read_text().rstrip()) == game.board
    while loaded.undo():
        pass
    assert loaded.position == (Board(rows), 0, 0)
    assert loaded.start == Board(rows)


def test_a_game_from_an_empty_board_is_an_ordinary_one(tmp_path):
    played(9, seed=1, board=[[0] * 5] * 5).save(tmp_path / "given")
    played(9, seed=1, size=5).save(tmp_path / "plain")
    assert (tmp_path / "given").read_bytes() == (tmp_path / "plain").read_bytes()
    assert (tmp_path / "plain").read_bytes().startswith(b"unriddle 2048-game 1 ")
