import pytest

from tests.game2048.support import LATE, SMALL, played
from unriddle import InputError, game2048

SHALLOW = {"player": "expectimax", "plies": 2}


def test_a_review_lists_the_moves_that_fall_furthest_below_the_hint(tmp_path):
    game, expected = played(140, seed=1), []
    for (board, _, made), move in zip(game.replay(), game.moves, strict=False):
        better, values = game2048.hint(board, **SHALLOW)
        if len(values) > 1:
            expected.append((made + 1, board, move, better, values[better] - values[move]))
    wrong = sorted((each for each in expected if each[-1]), key=lambda each: -each[-1])
    review = game2048.review(game, 1000, **SHALLOW)
    assert review.mistakes == wrong != []
    assert review[2:5] == (len(game.moves), len(expected), len(expected) - len(wrong))
    game.save(tmp_path / "game")
    assert game2048.review(tmp_path / "game", **SHALLOW).mistakes == wrong[:5]


def test_the_one_blunder_in_a_game_is_found():
    game = game2048.Game(seed=1, board=LATE)
    for number in range(1, 41):
        best, values = game2048.hint(game, **SHALLOW)
        game.move(min(values, key=values.get) if number == 20 else best)
    review = game2048.review(game, **SHALLOW)
    (mistake,) = review.mistakes
    assert mistake.number == 20
    assert f"move 20: {mistake.played} cost" in game2048.render(review)
    assert game2048.parse(game2048.render(review)) == mistake.board


def test_the_judge_is_the_best_that_takes_the_size_and_the_settings(tmp_path):
    game, weights = played(3, seed=1), tmp_path / "weights"
    game2048.train(weights, games=2, **SMALL)
    assert game2048.review(game, plies=2).player == "expectimax"
    assert game2048.review(game, weights=weights)[:2] == ("ntuple", "points")
    assert game2048.review(game, branches=2).player == "monte-carlo"
    assert game2048.review(played(3, size=5)).player == "monte-carlo"


def test_a_game_with_no_moves_has_no_mistakes():
    assert "no choice" in game2048.render(game2048.review(game2048.Game(), **SHALLOW))


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        (LATE, {}, "takes a Game"),
        (played(1), {"worst": 0}, "worst must be"),
        (played(1), {"player": "random"}, "no opinion"),
        (played(1), {"branches": 2, "plies": 2}, "plies is a setting"),
    ],
)
def test_errors(game, options, cause):
    with pytest.raises(InputError, match=cause):
        game2048.review(game, **options)


def test_a_game_that_the_perfect_player_cannot_value_gets_another_judge(monkeypatch):
    monkeypatch.setattr("unriddle.game2048.runs.reviewing.best_at_hand", lambda *_: "perfect")
    game = game2048.Game(seed=1, board="1024 1024 0/0 0 0/0 0 2")
    game.move("down")
    assert game2048.review(game).player == "monte-carlo"
