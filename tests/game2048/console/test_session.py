import pytest

from tests.game2048.support import LATE, played
from unriddle import InputError
from unriddle.game2048 import Board, Game
from unriddle.game2048.console.session import resume


def test_a_game_in_progress_is_not_given_up_unasked(save):
    session = resume(save, None, 5, 1, False)
    for direction in ["up", "left"] * 9:
        session.move(direction)
    for size, seed, cause in ((None, 2, "new=True gives it up"), (4, None, "size 5, not 4")):
        with pytest.raises(InputError, match=cause):
            resume(save, None, size, seed, False)
    fresh = resume(save, None, None, 2, True)
    assert (fresh.game.seed, fresh.game.moves, fresh.best) == (2, [], session.game.score)


def test_resuming_writes_nothing(save):
    resume(save, None, None, 1, False).store()
    before = save.read_bytes()
    resume(save, None, None, 2, True)
    assert save.read_bytes() == before


def test_the_recording_is_of_the_first_game_played(save):
    def play(session):
        for direction in ["up", "left", "down"]:
            session.move(direction)
        return session.game

    play(resume(save, None, None, 1, False))
    session = resume(save, record := save.with_name("recording"), None, None, False)
    session.restart()
    played = play(session)
    session.restart()
    assert Game.load(record).position == played.position


def test_size_0_is_refused(save):
    with pytest.raises(InputError, match="size"):
        resume(save, None, 0, None, False)


def test_a_foreign_file_is_never_overwritten(tmp_path):
    (path := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="move it away"):
        resume(path, None, None, None, True)
    assert path.read_text() == "mine"


def test_a_game_from_a_board_resumes_and_sets_no_record(save):
    board = Board([[2048, 2048, 0], [0, 0, 0], [0, 0, 0]])
    session = resume(save, None, None, 1, False, board)
    session.move("left")  # Though the board has a winning tile.
    for again in (board, None):
        resumed = resume(save, None, None, None, False, again)
        assert (resumed.game.score, resumed.best) == (4096, 0)
    session.restart()
    assert session.game.board == board


def test_a_board_does_not_replace_an_unfinished_game_unasked(save):
    played(5, seed=1).save(save := save.parent.with_name("game"))
    with pytest.raises(InputError, match="from another board; new=True"):
        resume(save, None, None, None, False, Board(LATE))
    assert resume(save, None, None, None, True, Board(LATE)).game.board == Board(LATE)
