import json

import numpy as np
import pytest

from unriddle import InputError, InputWarning, game2048
from unriddle.game2048.runs import tournament

GAMES = {"seed": 3, "branches": 4, "max_moves": 30}


def endings(results):
    return np.stack(results[:3]).tolist()


@pytest.fixture
def played(monkeypatch):
    """The numbers of the games that were played here."""
    seen, play = [], tournament.play_in_slices
    monkeypatch.setattr(
        tournament,
        "play_in_slices",
        lambda player, match, game, threads: (
            seen.append(game) or play(player, match, game, threads)
        ),
    )
    return seen


def test_only_the_missing_games_are_played(tmp_path, played, monkeypatch):
    expected = endings(game2048.auto(14, **GAMES))
    monkeypatch.setattr(tournament, "MOST_BATCHES", 4)
    game2048.auto(11, **GAMES, checkpoint=tmp_path)
    next(tmp_path.glob("*-3.checkpoint")).write_text("damaged")
    played.clear()
    with pytest.warns(InputWarning, match="done again"):
        assert endings(game2048.auto(14, **GAMES, checkpoint=tmp_path, engine="array")) == expected
    assert sorted(played) == [3, 4, 5, 11, 12, 13]
    played.clear()
    fewer = endings(game2048.auto(4, **GAMES, checkpoint=tmp_path))
    assert (fewer, played) == ([column[:4] for column in expected], [])


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 4},
        {"branches": 5},
        {"max_moves": 20},
        {"until_tile": 16},
        {"size": 5},
        {"board": "1100000000000003"},
    ],
)
def test_other_games_take_nothing(tmp_path, change):
    game2048.auto(3, **GAMES, checkpoint=tmp_path)
    with pytest.warns(InputWarning, match="another job"):
        results = game2048.auto(3, **GAMES | change, checkpoint=tmp_path)
    assert endings(results) == endings(game2048.auto(3, **GAMES | change))


def test_the_command_takes_up_a_clusters_checkpoints(cli, client, tmp_path, played):
    results = game2048.auto(5, seed=3, player="random", checkpoint=tmp_path, client=client)
    played.clear()
    arguments = ("2048", "auto", "--seed", "3", "--player", "random", "--checkpoint", str(tmp_path))
    assert (
        json.loads(cli(*arguments, "--games", "5", "--json").out)["scores"] == endings(results)[0]
    )
    assert played == []
    assert "do not go together" in cli(*arguments, "--watch").err


def test_games_that_cannot_be_named_are_refused(tmp_path):
    with pytest.raises(InputError, match="needs seed"):
        game2048.auto(2, checkpoint=tmp_path)
    with pytest.raises(InputError, match="named player"):
        game2048.auto(2, seed=1, player=lambda batch: batch.action_masks(), checkpoint=tmp_path)
