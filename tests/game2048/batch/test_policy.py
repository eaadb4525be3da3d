import numpy as np
import pytest

from tests.game2048.support import DEAD, LATE, as_lists
from unriddle import InputError, LimitExceeded, game2048
from unriddle.game2048.runs import tournament


def first_legal(batch):
    assert not batch.over.any()
    return batch.legal.argmax(axis=1)


@pytest.mark.parametrize(
    "options",
    [{}, {"board": LATE}, {"board": DEAD}, {"until_tile": 64}, {"max_moves": 90}, {"max_moves": 0}],
)
def test_a_function_plays_the_same_games_as_a_named_player(options, monkeypatch):
    def searching(batch):
        return game2048.hints(batch.ranks, player="expectimax", plies=1).moves

    monkeypatch.setattr(tournament, "MOST_GAMES_A_POLICY", 3)
    named = game2048.auto(5, seed=1, player="expectimax", plies=1, **options)
    assert as_lists(game2048.auto(5, seed=1, player=searching, **options)) == as_lists(named)


@pytest.mark.parametrize("value", [0, -np.inf, np.float32(3), True])
def test_of_values_the_best_legal_one_is_played(value):
    valued = game2048.auto(9, seed=1, size=3, player=lambda batch: np.full((len(batch), 4), value))
    assert as_lists(valued) == as_lists(game2048.auto(9, seed=1, size=3, player=first_legal))


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (lambda batch: [3] * len(batch), r"chose left, which moves no tile on Board\(\[\["),
        (lambda batch: [4] * len(batch), "from 0 to 3"),
        (lambda batch: 0, "must give 2 directions"),
        (lambda batch: None, "must give 2 directions"),
        (lambda batch: np.full((2, 4), np.nan), "NaN"),
        (lambda batch: batch.step(first_legal(batch)), "stepped or reset"),
    ],
)
def test_a_wrong_answer_is_named(policy, cause):
    with pytest.raises(InputError, match=cause):
        game2048.auto(2, seed=1, player=policy)


def test_a_function_takes_limits_and_no_settings():
    with pytest.raises(LimitExceeded):
        game2048.auto(player=first_legal, size=8, max_seconds=0)
    with pytest.raises(InputError, match="not of a function"):
        game2048.auto(player=first_legal, plies=2)


def test_hints_will_do_as_a_policys_answer():
    def hints(batch):
        return game2048.hints(batch.ranks, player="expectimax", plies=1)

    whole, moves = (game2048.auto(3, seed=1, player=p) for p in (hints, lambda b: hints(b).moves))
    assert whole.scores.tolist() == moves.scores.tolist()


def test_one_board_of_uint8_is_not_taken_for_tiles_in_silence():
    with pytest.warns(UserWarning, match="read as tile values"):
        game2048.hint(np.full((4, 4), 2, np.uint8))
