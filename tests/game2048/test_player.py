import io
import json
import zlib

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from unriddle import InputError, NoSolution, game2048
from unriddle import _confidence as confidence
from unriddle._files import write_record
from unriddle.game2048 import ENGINES, Board, Game, Results
from unriddle.game2048.players import make_player
from unriddle.game2048.runs.tournament import make_match, play_in_slices


def as_lists(results):
    return [column.tolist() for column in results[:3]]


def played(moves, **options):
    game = Game(**options)
    while game.position.moves < moves and not game.over:
        game.move(game.board.legal_moves[0])
    return game


def test_every_engine_plays_the_same_games():
    first, *others = (
        as_lists(game2048.auto(2, seed=9, branches=2, depth=6, max_moves=40, engine=engine))
        for engine in ENGINES
    )
    assert first[1] == [40, 40]
    assert all(other == first for other in others)


@pytest.mark.parametrize("size", [3, 4])
def test_the_kernel_follows_the_hints_to_the_end(size):
    match = make_match(make_player(size, "monte-carlo", branches=3), size, 11, None)
    *_, (last, _) = slices = list(play_in_slices(match, 2, 1))
    game = Game(size=size, seed=11, index=2)
    for direction in b"".join(directions for _, directions in slices):
        advice = match.player.hint(game.position, game._stream, 1)
        assert advice.move == game2048.DIRECTIONS[direction]
        game.move(direction)
    assert game.over
    assert game.position == last


def test_games_do_not_depend_on_threads_or_on_each_other():
    five = as_lists(game2048.auto(5, seed=1, branches=5, threads=1))
    assert as_lists(game2048.auto(5, seed=1, branches=5, threads=3)) == five
    assert as_lists(game2048.auto(2, seed=1, branches=5)) == [column[:2] for column in five]


def test_the_player_usually_wins():
    assert game2048.auto(10, seed=1).reached.get(2048, 1) >= 0.7
    assert game2048.auto(1, seed=1).top_tiles.tolist() == [2048]


def test_a_hint_values_the_legal_moves_only():
    board = Board([[1024, 1024, 8, 2], [4, 8, 16, 32], [8, 16, 32, 64], [16, 32, 64, 128]])
    advice = game2048.hint(board, branches=40_000, threads=1)
    assert list(advice.values) == ["right", "left"]
    assert advice.values[advice.move] == max(advice.values.values()) > 2048
    assert game2048.hint(str(board), branches=40_000, threads=3) == advice
    assert game2048.hint(board.rows, branches=40_000, seed=1) != advice


def test_a_value_is_the_gain_when_nothing_can_follow():
    board = Board([[2**32, 2**32, 8], [16, 32, 64], [128, 256, 512]])
    assert game2048.hint(board).values == {"right": 2**33, "left": 2**33}


def test_dead_and_empty_boards_have_no_hint():
    with pytest.raises(NoSolution, match="the game is over"):
        game2048.hint("2 4 2/4 2 4/2 4 2")
    with pytest.raises(InputError, match="no tiles"):
        game2048.hint([[0] * 4] * 4)


def test_large_boards_get_a_depth():
    board = Game(size=8, seed=1).board
    assert game2048.hint(board, branches=2) == game2048.hint(board, branches=2, depth=100)


def test_the_report():
    results = Results(np.array([10, 20, 60]), np.ones(3), np.array([256, 1024, 1024]), 0)
    assert results.mean == 30
    assert results.interval == pytest.approx((30 - 65.72, 30 + 65.72), abs=0.01)
    assert results.reached == {256: 1, 512: 2 / 3, 1024: 2 / 3}


@pytest.mark.parametrize(
    ("level", "degrees", "t"), [(0.95, 1, 12.706), (0.95, 199, 1.972), (0.999, 14, 4.140)]
)
def test_students_t_matches_the_tables(level, degrees, t):
    assert confidence.critical_t(level, degrees) == pytest.approx(t, abs=0.001)


def test_the_report_of_no_games():
    results = game2048.playouts(0)
    assert np.isnan(results.mean)
    assert (results.interval, results.reached) == (None, {})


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


def test_damaged_and_foreign_games_are_refused(tmp_path):
    path = tmp_path / "game"
    played(50, seed=1).save(path)
    whole = path.read_bytes()
    path.write_bytes(whole[:-5])
    with pytest.raises(InputError, match="checksum"):
        Game.load(path)
    for payload in (b"[]", b"\xff", whole.partition(b"\n")[2].replace(b'"seed": 1', b'"seed": 2')):
        write_record(path, "2048-game", 1, payload)
        with pytest.raises(InputError, match="do not replay"):
            Game.load(path)


FIELDS = {"size": 4, "seed": 1, "index": 0, "score": 0, "moves": ""}
VALUES = st.none() | st.integers() | st.floats() | st.text("urdlx") | st.lists(st.text("ul"))


@given(st.dictionaries(st.sampled_from(list(FIELDS)), VALUES, max_size=2))
@example({"seed": None})
@example({"moves": [""]})
def test_any_fields_give_one_game_or_our_error(changes):
    fields = FIELDS | changes
    payload = json.dumps(fields).encode()
    record = b"unriddle 2048-game 1 %d %08x\n%s" % (len(payload), zlib.crc32(payload), payload)
    try:
        game = Game.load(io.BytesIO(record))
    except InputError as error:
        assert "the input is damaged" in str(error)
    else:
        assert game.seed == fields["seed"]
        assert "".join(move[0] for move in game.moves) == fields["moves"]
