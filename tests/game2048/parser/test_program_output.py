import json
from pprint import pformat

import numpy as np
import pytest

from tests.game2048.support import ROWS
from unriddle import InputError
from unriddle.game2048 import Board, parse, parse_all

BOARD, ARRAY = Board(ROWS), np.array(ROWS)
TURNED = Board(ARRAY.T)


@pytest.mark.parametrize(
    "text",
    [
        repr(ARRAY),
        repr(ARRAY.astype(np.uint16)),
        repr(ARRAY.astype(np.float32)),
        repr(ARRAY.ravel()),
        repr(ARRAY[None]),
        repr(list(ARRAY)),
        repr([list(row) for row in ARRAY]),
        repr(BOARD),
        f"board = {ROWS}",
        f"board={ROWS}  # my game",
        f"board = {BOARD.rows}",
        f"board = {ARRAY.ravel().tolist()}",
        f"board = {json.dumps(ROWS, indent=2)}",
        "board = [\n" + "".join(f"    {row},\n" for row in ROWS) + "]",
        f"self.board: list[list[int]] = {pformat(ROWS, width=30)}",
        f"import numpy as np\nboard = np.array({ROWS}, dtype=np.int64)\nscore = 12",
        f"const grid = {json.dumps([[tile or None for tile in row] for row in ROWS])};",
        f"Board: {ARRAY}",
        f"Board:\n{ARRAY}",
        f">>> board\n{ARRAY!r}",
        f">>> board = {ROWS}",
        f"In [3]: board\nOut[3]: {ARRAY!r}",
        f"tensor({ROWS},\n       device='cuda:0', dtype=torch.int32)",
        f"tf.Tensor(\n{ARRAY}, shape=(4, 4), dtype=int32)",
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_forms(text):
    assert parse(text) == BOARD


@pytest.mark.parametrize(
    "text",
    [
        repr([ARRAY, ARRAY.T]),
        repr(np.array([ARRAY, ARRAY.T])),
        f"{ARRAY}\n{ARRAY.T}",
        f"before = {ARRAY.astype(float)!r}\nafter = {ARRAY.T!r}",
        f"boards = {[ROWS, ARRAY.T.tolist()]}",
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_many_boards(text):
    assert parse_all(text) == [BOARD, TURNED]


@pytest.mark.parametrize("title", ["Score: [20]", "time = (3 s)", "seed: 123456789012345"])
def test_other_labels_are_still_titles(title):
    assert parse(f"{title}\n{BOARD}") == BOARD


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("b = array([[2., 0, 0],\n [0, 0, 0], [0, 3, 0]])", "line 2, column 17: 3 is not a tile"),
        ("b = array([[2., 5, 0], [0, 0, 0], [0, 0, 0]])", "line 1, column 17: 5 is not a tile"),
        ("board = [[2, 0, 0], [0, 0, 0], [0, 0", "not valid JSON"),
        ("array([[1, 0, 0], [0, 0, 0], [0, 0, 2]], dtype=uint8)", "exponents"),
    ],
)
def test_errors_point_into_the_text_as_it_was(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)
