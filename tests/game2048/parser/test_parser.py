import gzip
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.game2048.support import ROWS
from unriddle import InputError, LimitExceeded, UnriddleError
from unriddle.game2048 import Board, parse, parse_all

BOARD = Board(ROWS)
FLAT = [tile for row in ROWS for tile in row]


def typed(between=" ", rows="\n", empty="0", frame="{}"):
    return rows.join(frame.format(between.join(str(t or empty) for t in row)) for row in ROWS)


def web_state():
    cells = [[(tile and {"value": tile}) or None for tile in c] for c in zip(*ROWS, strict=True)]
    return json.dumps({"grid": {"size": 4, "cells": cells}, "score": 0})


@pytest.mark.parametrize("between", [" ", ",", ", ", "\t", "|", " | "])
@pytest.mark.parametrize("rows", ["\n", "\r\n", "\n\n", "/", " / ", ";", "; ", ";\n"])
@pytest.mark.parametrize("empty", ["0", ".", "-", "_"])
def test_separators_and_empty_cells(between, rows, empty):
    assert parse(typed(between, rows, empty)) == BOARD


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        json.dumps(FLAT),
        json.dumps({"board": FLAT}),
        json.dumps({"rows": [[tile or None for tile in row] for row in ROWS]}),
        "My board\n" + json.dumps(ROWS),
        web_state(),
        json.dumps({"bestScore": "4", "gameState": web_state()}),
        str(np.array(ROWS)),
        str(np.array(ROWS, float).tolist()),
        str(BOARD),
        str(BOARD.rows),
        typed(",", frame="[{}]"),
        typed(",", ",\n", frame="[{}]"),
        typed(rows=" "),
        typed(";"),
        "My board,,,\n,,,\n" + typed(",") + "\n,,,",
        typed(";", empty=""),
        typed(",", empty=""),
        typed(",", "/", empty=""),
        typed("\t", empty=""),
        typed("\t", frame="{}\t"),
        typed("\t") + "\t\n\t",
        typed("\t").replace("\n", "\t\n", 1),
        typed(rows="/") + "\t",
        typed("\t", "\t") + "\t",
        typed(",", frame="{},"),
        typed(",", ",\n"),
        typed(",", ",/"),
        typed('","', frame='"{}"'),
        typed("|", empty=" ", frame="|{}|"),
        typed(" | ", "\n+---+---+\n", frame="| {} |"),
        typed("│", "\n├──┼──┤\n", frame="│{}│"),
        "| a | b | c | d |\n|---|---|---|---|\n" + typed("|", empty="-", frame="|{}|"),
        "Score: 20480\n\n" + typed(frame="  {}  # a row") + "\n\nWhat now?",
        f"Here:\n```\n{typed()}\n```",
        typed().encode("utf-16"),
        gzip.compress(typed().encode(), mtime=0),
    ],
    ids=lambda text: ascii(text[:24]) if isinstance(text, str) else "bytes",
)
def test_other_forms(text):
    assert parse(text) == BOARD


@pytest.mark.parametrize(("between", "rows"), [("\t", "\n"), (",", "\n"), (",", "/")])
def test_a_blank_last_row_and_column_are_kept(between, rows):
    text = "2,4,2,/4,2,4,/2,4,2,/,,,".replace(",", between).replace("/", rows)
    assert parse(text) == Board([[2, 4, 2, 0], [4, 2, 4, 0], [2, 4, 2, 0], [0, 0, 0, 0]])


def test_a_named_encoding():
    text = f"Моя доска\n{typed()}"
    assert parse(text.encode("cp500", "ignore"), encoding="cp500") == BOARD
    with pytest.raises(InputError, match="not utf-8"):
        parse(text.encode("cp1251"), encoding="utf-8")


def test_the_web_games_own_file_lists_columns(shared_data):
    assert parse(shared_data / "game2048/game-state.json").rows[0] == (0, 0, 2, 2)
    assert len(parse_all(shared_data / "game2048/moves.jsonl")) == 1500


@pytest.mark.parametrize(
    "text",
    [
        f"{typed()}\n\n2 0 0\n0 0 0\n0 0 4\n",
        f"Board 1\n{typed()}\nBoard 2\n2 0 0\n0 0 0\n0 0 4",
        f"{typed(rows='/')}\n2 0 0;0 0 0;0 0 4",
        f"{typed(rows=' ')}\n2 0 0/0 0 0/0 0 4",
        f"{ROWS}\n[[2,0,0],[0,0,0],[0,0,4]]",
        f"{ROWS}\n[2,0,0];[0,0,0];[0,0,4]",
        f"{ROWS}\n2nd board\n[[2,0,0],[0,0,0],[0,0,4]]",
        f"[{ROWS}, [[2,0,0],[0,0,0],[0,0,4]]]",
        f"[{FLAT}, [[2,0,0],[0,0,0],[0,0,4]]]",
        f'{web_state()}\n{{"board": [[2,0,0],[0,0,0],[0,0,4]]}}',
    ],
)
def test_many_boards(text):
    assert parse_all(text) == [BOARD, Board([[2, 0, 0], [0, 0, 0], [0, 0, 4]])]
    with pytest.raises(InputError, match="2 boards"):
        parse(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 0 0\n0 12 0\n0 0 0", "line 2, column 3: 12 is not a tile: it is not a power of two"),
        ("2 0 0/0 1 0/0 0 0", "line 1, column 9: 1 is not a tile.*exponents"),
        ("2,0,0\n0,0,x\n0,0,0", "line 2, column 5: 'x' is not a tile"),
        ("2 x x\nx x 4\nx 2 x", "line 1, column 3: 'x' is not a tile"),
        (f"{typed()}\n\n2 x x/x x 4/x 2 x", "line 6, column 3: 'x' is not a tile"),
        ("2 0 0\n0 -2 0\n0 0 0", "line 2, column 3: '-2' is not a tile"),
        ("2 0 0\n0 0\n0 0 0", "line 2: the board is not square: row 2 has 2 cells"),
        ("2 0 0 0/0 0 0 0/0 0 0 0", "not square: it has 3 rows of 4 cells"),
        (f"{typed()}\n{typed()}", "not square: it has 8 rows of 4 cells"),
        ("2,0,0\n0,0,#REF!\n0,0,0", "line 2, column 5: '#REF!' is not a tile"),
        ("2 0 0\n" * 50_000, "line 1: the board has over 64 rows"),
        ("2 2\n2 2", "2x2, but sizes go from 3 to 8"),
        ("2 0 0 0 0 0 0 0 0\n" * 9, "9x9, but sizes go from 3 to 8"),
        (f"2 0 0/0 0 0/0 0 {2**33}", "at most 4294967296"),
        ("[[2,0,0],[0,6,0],[0,0,0]]", "line 1: row 2, column 2: 6 is not a tile"),
        ("[[2,0,0],[0,2.5,0],[0,0,0]]", "2.5 is not a whole number"),
        ('[[2,0,0],[0,"2",0],[0,0,0]]', "'2' is text, not a whole number"),
        ("[[2,0,0],[0,0,0],[0,0,2", "line 1, column 24: this is not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ('{"grid": {"cells": 3}}', "grid.cells"),
        ('{"score": 3}', 'no "board"'),
        ("2 " * 10_000, "longer than"),
        ("", "no board"),
        ("board.txt", r"pass Path\('board.txt'\)"),
    ],
    ids=lambda text: text[:24],
)
def test_errors_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_numbers_as_numpy_and_other_keyboards_write_them(tmp_path):
    np.savetxt(tmp_path / "board", ROWS)
    assert parse(tmp_path / "board") == BOARD
    assert parse("\uff12 0 0/0 1.024E3 0/0 0 0") == parse("2 0 0/0 1024 0/0 0 0")
    with pytest.raises(InputError, match=r"'1\.024' is not a tile"):
        parse("2 0 0/0 1.024 0/0 0 0")


@pytest.mark.parametrize(
    ("piece", "cause"), [("a\n", "500,000 lines"), ("[]", "1,000,000 lists"), ("[", "1,000,000")]
)
def test_floods_are_refused(piece, cause):
    with pytest.raises(LimitExceeded, match=cause):
        parse_all(piece * 1_000_001)


PIECES = [*'024.-_ ,;/|\t\n[]{}():"x#', "16", "null", '"grid"', '"cells"', '"board"', "2 2 2\n"]
PIECES += ["array(", "b =", "0x", "1a0f", ", dtype=int8)"]


@given(st.binary(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
@pytest.mark.filterwarnings("ignore::unriddle.InputWarning")
def test_any_input_gives_boards_or_our_error(source):
    try:
        boards = parse_all(source)
    except UnriddleError as error:
        assert str(error)
    else:
        assert [parse(str(board)) for board in boards] == boards
