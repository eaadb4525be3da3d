import asyncio

import pytest

from unriddle.game2048 import Game
from unriddle.game2048.board import empty_board
from unriddle.game2048.console.screen import Console2048
from unriddle.game2048.console.session import Session, resume
from unriddle.game2048.players import make_player
from unriddle.game2048.runs.tournament import make_match, play_in_slices


def drive(session, script, size=(80, 24)):
    async def run():
        player = make_player(session.game.board.size, "monte-carlo", branches=10)
        async with Console2048(session, player).run_test(size=size) as pilot:
            await script(pilot)

    asyncio.run(run())


def shown(pilot, part="#panel"):
    return str(pilot.app.query_one(part).content)


async def until(pilot, condition):
    async with asyncio.timeout(120):
        while not condition():
            await pilot.pause(0.02)


def nearly(finished, size):
    """A game of the player's, and the move that makes it `finished`."""
    game = Game(size=size, seed=1)
    player = make_player(size, "monte-carlo", branches=100)
    match = make_match(empty_board(size), 1)
    for _, directions in play_in_slices(player, match, 0, 1):
        for direction in directions:
            game.move(direction)
            if finished(game):
                last = game.moves[-1]
                game.undo()
                return game, last
    raise AssertionError("the game never got there")


def test_keys_move_and_undo_and_every_change_is_saved(save):
    session = resume(save, None, None, 1, False)
    expected = Game(seed=1)
    for direction in ["up", "left", "down", "right"] * 3:
        expected.move(direction)

    async def script(pilot):
        await pilot.press("up", "left", "down", "right", *"wasd", *"khjl")
        assert Game.load(save).position == session.game.position == expected.position
        best = expected.score
        await pilot.press(*"uuuuuu")
        assert session.game.position.moves == expected.position.moves - 6
        assert session.game.score < best
        assert shown(pilot).split()[:4] == ["Score", str(session.game.score), "Best", str(best)]
        resumed = resume(save, None, None, None, False)
        assert (resumed.game.position, resumed.best) == (session.game.position, best)

    drive(session, script)


def test_hint_and_autoplay(save):
    session = resume(save, save.with_name("recording"), None, 1, False)

    async def script(pilot):
        await pilot.press("?")
        await until(pilot, lambda: "Hint: " in shown(pilot))
        hinted = shown(pilot).partition("Hint: ")[2].split()[0]
        assert session.game.moves == []
        await pilot.press("space")
        await until(pilot, lambda: session.game.position.moves >= 3)
        await pilot.press("space")
        stopped = session.game.moves
        await pilot.pause(0.2)
        assert session.game.moves == stopped == Game.load(save.with_name("recording")).moves
        assert stopped[0] == hinted

    drive(session, script)


def test_a_win_waits_to_keep_going(save):
    game, winning = nearly(lambda game: game.won, 4)

    async def script(pilot):
        await pilot.press(winning)
        won = game.position
        await pilot.press("up", "left")
        assert "You win!" in shown(pilot)
        assert "2048" in shown(pilot, "#board")
        assert game.position == won
        await pilot.press("c", "up", "left")
        assert "You win!" not in shown(pilot)
        assert game.position != won
        assert not resume(save, None, None, None, False).celebrating

    drive(Session(game, save), script)


def test_game_over_and_a_new_game(save):
    game, losing = nearly(lambda game: game.over, 3)
    session = Session(game, save)

    async def script(pilot):
        await pilot.press("n")
        assert "Give up" in shown(pilot)
        await pilot.press(losing, "?", "space")
        assert "Game over!" in shown(pilot)
        await pilot.press("n")
        assert (session.game.score, session.best, session.game.board.size) == (0, game.score, 3)

    drive(session, script)


@pytest.mark.parametrize("size", range(3, 9))
def test_every_size_fits_80_by_24(save, size):
    async def script(pilot):
        await pilot.pause()
        for part in ("#board", "#panel"):
            assert pilot.app.screen.region.contains_region(pilot.app.query_one(part).region)
        assert len(shown(pilot, "#board").splitlines()) >= 2 * size

    drive(resume(save, None, size, 1, False), script)


def test_a_failed_save_is_shown_and_play_goes_on(tmp_path):
    (tmp_path / "file").touch()
    session = Session(Game(seed=1), tmp_path / "file" / "saved.game")

    async def script(pilot):
        await pilot.press("up", "left")
        assert "Not saved" in shown(pilot)
        assert session.game.moves

    drive(session, script)
