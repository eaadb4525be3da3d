"""The programs in examples/ run, and are right."""

import random

import pytest

from examples import fifteen, maze
from unriddle import search


def test_maze_engines_agree(capsys):
    world = maze.random_maze(24, 1)
    least = search.distances((0, 0), maze.successors, context=world)[23, 23]
    for engine in search.ENGINES:
        maze.main(["--engine", engine])
        *drawing, summary, _ = capsys.readouterr().out.splitlines()
        trodden = [(r, c) for r in range(24) for c in range(24) if drawing[r][c] == "."]
        assert sum(world.prices[r][c] for r, c in trodden[1:]) == least
        assert summary == f"cost {least}, in {len(trodden) - 1} steps"


@pytest.fixture(scope="module")
def databases():
    return fifteen.Databases(fifteen.database(fifteen.TOP), fifteen.database(fifteen.LEFT))


def slide(board, tile):
    blank, cell = board.index(0), board.index(tile)
    assert abs(blank // 4 - cell // 4) + abs(blank % 4 - cell % 4) == 1
    return tuple({0: tile, tile: 0}.get(t, t) for t in board)


def solved_length(board, databases):
    slid, _ = fifteen.solve(board, databases)
    for tile in slid:
        board = slide(board, tile)
    assert board == tuple(range(16))
    return len(slid)


def test_fifteen_matches_breadth_first_search(databases):
    def moves(board):
        return [(slide(board, board[cell]), 1) for cell in fifteen.neighbours(board.index(0))]

    near = search.distances(tuple(range(16)), moves, within=12, algorithm="bfs")
    for board in random.Random(1).sample(list(near), 50):
        assert fifteen.is_solvable(board)
        assert solved_length(board, databases) == near[board]


def test_fifteen_solves_korfs_hundred(databases, shared_data):
    for line in (shared_data / "amphipod/korf100.tsv").read_text().splitlines()[1:]:
        assert solved_length(fifteen.parse(line), databases) == int(line.split("\t")[-1])


def test_fifteen_command(databases, monkeypatch, capsys):
    monkeypatch.setattr(
        fifteen, "database", dict(zip([fifteen.TOP, fifteen.LEFT], databases, strict=True)).get
    )
    rest = " ".join(map(str, range(3, 16)))
    fifteen.main([f"1 2 0 {rest}", f"0 2 1 {rest}"])
    assert capsys.readouterr().out == "2 moves: 2 1\nunsolvable\n"
    with pytest.raises(SystemExit):
        fifteen.main(["1 2 3"])
    assert "each of the tiles" in capsys.readouterr().err
