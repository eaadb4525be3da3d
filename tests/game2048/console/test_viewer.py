import asyncio

from tests.game2048.console.test_screen import shown, until
from tests.game2048.support import played
from unriddle.game2048.console.viewer import Viewer

GAME = played(300, seed=1, size=5)
POSITIONS = list(GAME.replay())


def watch(speed, script):
    async def run():
        async with viewer.run_test() as pilot:
            await script(pilot)

    viewer = Viewer(GAME, speed)
    asyncio.run(run())
    return viewer


def test_keys_step_both_ways_and_stop_at_the_ends():
    async def script(pilot):
        steps = {"home": 0, "left": 0, "right": 1, "down": 11, "pagedown": 111, "up": 101}
        for key, moves in (steps | {"end": 300, "l": 300, "h": 299, "pageup": 199}).items():
            await pilot.press(key)
            assert pilot.app.position == POSITIONS[moves]
        assert f"{GAME.moves[199]}\nPaused" in shown(pilot)
        await pilot.press("q")

    assert watch(0.1, script).return_code == 0


def test_left_alone_it_plays_to_the_end_and_quits():
    async def script(pilot):
        async with asyncio.timeout(120):
            while pilot.app.return_code is None:
                await asyncio.sleep(0.02)

    assert watch(1000, script).position == GAME.position


def test_after_a_key_it_waits_at_the_end():
    async def script(pilot):
        await pilot.press("space")
        assert "Paused" in shown(pilot)
        pilot.app.speed = 5000
        await pilot.press("plus", "space")
        await until(pilot, lambda: "No more moves" in shown(pilot))
        await pilot.press("left")
        assert (pilot.app.position, pilot.app.speed) == (POSITIONS[-2], 10_000)
        await pilot.press("ctrl+c")

    assert watch(0.1, script).return_code == 130
