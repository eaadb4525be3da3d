import asyncio
import json

import pytest

from unriddle import game2048
from unriddle.game2048 import Game
from unriddle.game2048.players import make_player


def test_training_and_search_both_make_it_stronger(trained, pupils):
    def mean(path, **options):
        return game2048.auto(20, seed=1, player="ntuple", weights=path, **options).mean

    assert 4 * mean(pupils[0]) < mean(trained) < mean(trained, plies=2) / 1.3


def test_whole_games_follow_the_hints(trained):
    game, player = Game(seed=3), make_player(4, "ntuple", weights=trained)
    while not game.over:
        game.move(player.hint(game.position, 0, 1).move)
    assert game2048.auto(seed=3, player="ntuple", weights=trained).scores[0] == game.score


@pytest.mark.parametrize("command", ["auto", "play"])
def test_a_recording_never_replaces_the_weights(cli, copy, trained, command):
    done = cli("2048", command, "--player", "ntuple", "--weights", copy, "--record", copy)
    assert done.status == 2 and "is also the input" in done.err
    assert copy.read_bytes() == trained.read_bytes()


def test_the_commands(cli, tmp_path):
    path = tmp_path / "my weights"
    for options in ((), ("--weights", path)):
        refused = cli("2048", "auto", "--player", "ntuple", *options)
        assert refused.status == 2 and "unriddle 2048 train --minutes 10 -o " in refused.err
    first = cli("2048", "train", "-o", path, "--games", 30, "--network", "4x4", "--seed", 5)
    assert "mean score" in first.err and "32768" in first.err and "30 games" in first.out
    second = json.loads(cli("2048", "train", "-o", path, "--games", 5, "--json").out)
    assert (second["games"], second["seed"], second["reports"][-1]["sample"]) == (35, 5, 5)
    played = cli("2048", "auto", "--player", "ntuple", "--weights", path, "--games", 3, "--json")
    assert len(json.loads(played.out)["scores"]) == 3


@pytest.mark.parametrize("name", ["expectimax", "ntuple"])
def test_the_console_hints_with_either_player(name, trained, tmp_path):
    from unriddle.game2048.console.screen import Console2048
    from unriddle.game2048.console.session import resume

    settings = {"weights": trained} if name == "ntuple" else {}
    session = resume(tmp_path / "game", None, 4, 1, False)
    expected = game2048.hint(session.game.board, player=name, **settings)

    async def run():
        console = Console2048(session, make_player(4, name, **settings))
        async with console.run_test() as pilot, asyncio.timeout(120):
            await pilot.press("question_mark")
            while not console.hint:
                await pilot.pause(0.02)
            assert console.hint == expected

    asyncio.run(run())
