from math import inf

import numpy as np
import pytest

from tests.game2048.support import DEAD, LATE, SMALL, varied_boards
from unriddle import InputError, LimitExceeded, game2048
from unriddle.game2048 import DIRECTIONS, Board


@pytest.mark.parametrize(
    "options",
    [
        {"branches": 7, "seed": 5},
        {"branches": 2, "engine": "functional", "depth": 3},
        {"player": "expectimax", "plies": 1},
        {"player": "expectimax", "plies": 5, "threads": 3},
        {"player": "ntuple", "plies": 2},
        {"player": "random"},
    ],
)
def test_hints_are_those_of_each_board_alone(options, tmp_path):
    if options.get("player") == "ntuple":
        game2048.train(tmp_path / "weights", games=20, **SMALL)
        options = options | {"weights": tmp_path / "weights"}
    boards = list(varied_boards())
    moves, values = game2048.hints([Board(DEAD), *boards], **options)
    alone = [game2048.hint(board, **options) for board in boards]
    assert (moves[0], values[0].tolist()) == (0, [-inf] * 4)
    assert [DIRECTIONS[move] for move in moves[1:]] == [hint.move for hint in alone]
    assert values[1:].tolist() == [[hint.values.get(d, -inf) for d in DIRECTIONS] for hint in alone]


def test_hints_step_a_batch_of_any_size():
    batch = game2048.Batch(50, size=5, seed=1)
    hints = game2048.hints(batch.ranks, branches=2, depth=5)
    assert np.array_equal(hints.values, game2048.hints(batch.tiles, branches=2, depth=5).values)
    assert np.array_equal(np.isfinite(hints.values), batch.legal)
    batch.step(hints.moves)
    assert batch.lengths.all()
    assert game2048.hints(batch.ranks[:0]).values.shape == (0, 4)


def test_what_has_no_hints_is_refused():
    with pytest.raises(InputError, match="board 1 has no tiles"):
        game2048.hints([LATE, [[0] * 4] * 4])
    with pytest.raises(LimitExceeded, match="up to 131072"):
        game2048.hints([[2**18, 0, 0, 0]] * 4, player="expectimax", plies=1)
    with pytest.raises(InputError, match=r"game2048\.hints"):
        game2048.hint(np.array([LATE] * 4))
