"""Layouts as people save them, and as they mistype them."""

import gzip
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.seats.examples import SMALL, random_grid
from unriddle import InputError, InputWarning, UnriddleError, seats
from unriddle.seats.parser import read_layout

ROWS = SMALL.split()
GRID = np.array([[".L#".index(cell) for cell in row] for row in ROWS])


@pytest.mark.parametrize(
    "source",
    [
        SMALL,
        SMALL.strip(),
        "\ufeff" + SMALL,
        SMALL.replace("\n", "\r\n").encode("utf-8-sig"),
        SMALL.replace("\n", "\r"),
        SMALL.replace("\n", "\r\n", 3),
        SMALL.replace("\n", " \t\n"),
        SMALL.replace("\n", "\n\n"),
        "\n\n" + SMALL + "\n" * 100,
        SMALL.encode("utf-16"),
        gzip.compress(SMALL.encode(), mtime=0),
        f"Here it is:\n```text\n{SMALL}```\nThanks!",
        f"Day 11\n{SMALL}",
        f"# Day 11: Seating\n\n{SMALL}",
        f"### Day 11 ###\n{SMALL}",
        f"Puzzle input\n{SMALL}",
        "".join(f"    {row}\n" for row in ROWS),
        io.BytesIO(SMALL.encode()),
        ROWS,
        GRID,
        GRID.tolist(),
        GRID.astype(np.uint8),
        np.asfortranarray(GRID.astype(np.int8)),
        GRID.astype(float),
        np.asfortranarray(GRID),
        np.array([list(row) for row in ROWS]),
    ],
    ids=lambda _: "",
)
def test_ordinary_forms(source):
    assert np.array_equal(seats.parse(source), GRID)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("LLLL\nLLL\nLLLL\n", "line 2, column 4: this row has 3 cells, but the first has 4"),
        ("LLLL\nLLLL\nLLLLL", "line 3, column 5: this row has 5 cells"),
        ("LL\nLLLLL\n", "line 2, column 3"),
        ("LLLL\nLLxL\nLLL\n", "line 2, column 3: 'x' is not a cell"),
        ("LLLxxx\nLLLLLL\n", "line 1, column 4: 'x'"),
        ("LLXL\nLLLL\n", "line 1, column 3: 'X'"),
        ("LLL.LLx\nLLL.LL\n", "line 1, column 7: 'x'"),
        ("LL L.LL\nLLL.LL\n", "line 1, column 3: ' '"),
        ("Title\n\nL,LL\nLLLL\n", "line 3, column 2: ','"),
        ("x\nL\nL\n", "line 1, column 1"),
        ("ll.l\nLLLL\n", "line 1, column 1"),
        ("LL\nLé\n", "line 2, column 2: 'é'"),
        ("  LL\n LL\n", "line 2, column 2: this row is not indented"),
        ("LL\nLL\nThe end\n", "line 3, column 1: 'T'"),
        (" \n", "empty"),
        ("input.txt", r"Path\('input.txt'\)"),
        (np.array([[1, 3]]), r"grid\[0, 1\] is 3"),
        (np.array([[1, -1]], np.int8), r"grid\[0, 1\] is -1"),
        (np.ones(4), "shape"),
        ([[1, 1], [1]], "one length"),
        (7, "not int"),
    ],
)
def test_faults_are_located(text, message):
    with pytest.raises(InputError, match=message):
        seats.parse(text)


@pytest.mark.parametrize("title", ["input.txt", "Example"])
def test_a_title_as_wide_as_the_grid(title):
    assert seats.parse(f"{title}\n{'L' * len(title)}").shape == (1, len(title))


def test_threads_share_a_large_layout():
    grid = random_grid(0, (2100, 2001), 0.7, 0.5)
    text = seats.render(grid)
    assert np.array_equal(seats.settle(text, steps=0, threads=3).grid, grid)
    with pytest.raises(InputError, match="line 2100, column 2001"):
        seats.settle(text[:-1] + "x", threads=3)


@pytest.fixture(scope="module")
def large():
    """A grid whose file is read a block at a time, and its text."""
    grid = random_grid(2, (2101, 2047), 0.7, 0.3)
    return grid, seats.render(grid).encode()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b"\r\n\r\n",
        lambda text: b"The waiting room\n" + text + b"\n",
    ],
)
def test_a_large_file(tmp_path, large, saved):
    (path := tmp_path / "hall.txt").write_bytes(saved(large[1]))
    for threads in (1, 3, 9):
        assert np.array_equal(seats.settle(path, steps=0, threads=threads).grid, large[0])


def test_a_large_clean_file_is_never_held_whole(tmp_path, large):
    (path := tmp_path / "hall.txt").write_bytes(large[1])
    assert read_layout(path, memory=len(large[1]) // 3).height == 2101


@pytest.mark.parametrize(("line", "column"), [(512, 2048), (513, 1), (2101, 2047)])
def test_a_fault_at_the_edge_of_a_block(tmp_path, large, line, column):
    text = bytearray(large[1])
    text[2048 * (line - 1) + column - 1] = ord("x")
    (path := tmp_path / "hall.txt").write_bytes(text)
    with pytest.raises(InputError, match=f"line {line}, column {column}: 'x' is not a cell"):
        seats.parse(path)


def test_a_blank_line_inside_the_grid_is_mentioned():
    with pytest.warns(InputWarning, match="line 3 is blank"):
        assert seats.parse("LL\nLL\n\nLL\nLL").shape == (4, 2)


@given(st.integers(1, 4), st.integers(1, 200), st.sampled_from(["\n", "\r\n", " \n"]))
def test_rendering_and_parsing_are_inverse(height, width, end):
    grid = random_grid(width, (height, width), 0.7, 0.5)
    assert np.array_equal(seats.parse(seats.render(grid).replace("\n", end)), grid)


@pytest.mark.filterwarnings("ignore::unriddle.InputWarning")
@given(st.binary() | st.text(".L#\n\r x", max_size=200).map(str.encode))
def test_any_bytes_give_a_grid_or_our_error(data):
    try:
        grid = seats.parse(data)
    except UnriddleError:
        return
    assert grid.size
    assert b"\0" in data or all(row.encode() in data for row in seats.render(grid).split())
