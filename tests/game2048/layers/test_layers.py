"""The layered solver and its files, against expectimax on the plain rules."""

import random
from functools import cache
from itertools import product
from types import SimpleNamespace

import pytest

from unriddle import InputError, LimitExceeded
from unriddle.game2048 import reference
from unriddle.game2048.layers.small_boards import count_positions, value_of_new_game, whole_game
from unriddle.game2048.layers.subgame import Subgame
from unriddle.game2048.layers.tables import UNPLAYABLE, SolvedTable
from unriddle.game2048.players.strongest.formations import has_any_tiles

SPAWNS = ((2, 0.9), (4, 0.1))


def spawns(rows):
    empties = [(y, x) for y, row in enumerate(rows) for x, tile in enumerate(row) if not tile]
    for (y, x), (tile, chance) in product(empties, SPAWNS):
        row = (*rows[y][:x], tile, *rows[y][x + 1 :])
        yield (*rows[:y], row, *rows[y + 1 :]), chance / len(empties)


def moves(rows):
    slides = (reference.slide(rows, direction) for direction in range(4))
    return [(after, gain) for after, gain in slides if after != rows]


def openings(size):
    return [(b, p * q) for a, p in spawns(reference.empty(size)) for b, q in spawns(a)]


@cache
def points(rows):
    values = (gain + sum(p * points(r) for r, p in spawns(after)) for after, gain in moves(rows))
    return max(values, default=0)


@cache
def chance(rows, tile):
    def after_move(after):
        return (
            1
            if max(map(max, after)) == tile
            else sum(p * chance(r, tile) for r, p in spawns(after))
        )

    return max((after_move(after) for after, _ in moves(rows)), default=0)


@pytest.mark.parametrize("threads", [1, 2])
def test_the_expected_score_of_2x2(threads):
    expected = sum(p * points(rows) for rows, p in openings(2))
    assert value_of_new_game(whole_game(2), threads) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("rank", [4, 5])
def test_the_chance_of_a_tile_on_2x2(rank):
    expected = sum(p * chance(rows, 1 << rank) for rows, p in openings(2))
    assert value_of_new_game(whole_game(2, rank), 1) == pytest.approx(expected, abs=1e-12)


def test_the_number_of_2x2_positions():
    def least_image(rows):
        flips = [rows, rows[::-1], reference.mirror(rows), reference.mirror(rows)[::-1]]
        return min(flips + [reference.transpose(flip) for flip in flips])

    seen, frontier = set(), {least_image(rows) for rows, _ in openings(2)}
    while frontier:
        seen |= frontier
        frontier = {
            least_image(r) for rows in frontier for a, _ in moves(rows) for r, _ in spawns(a)
        }
        frontier -= seen
    assert count_positions(2) == len(seen)


def test_the_published_chance_of_256_on_3x3():
    assert value_of_new_game(whole_game(3, 8), 2) == pytest.approx(0.995709643199, abs=1e-12)


FREE = (7, 10, 11, 13, 14, 15)
WALLED = Subgame(
    "walled",
    4,
    dict.fromkeys(FREE, 4),
    FREE[:3],
    (tuple(range(16)),),
    has_any_tiles,
    40,
    4,
    (7, 10),
)


def walled_rows(ranks):
    tiles = [64 << cell for cell in range(16)]
    for cell, rank in zip(FREE, ranks, strict=True):
        tiles[cell] = rank and 1 << rank
    return tuple(tuple(tiles[start : start + 4]) for start in range(0, 16, 4))


@cache
def walled_chance(rows, direction):
    after = reference.slide(rows, direction)[0]
    tiles = sum(after, ())
    limits = [tile <= 16 if cell in FREE else tile == 64 << cell for cell, tile in enumerate(tiles)]
    if after == rows or not all(limits):
        return UNPLAYABLE
    if 16 in (tiles[7], tiles[10]):
        return 1
    bests = ((max(walled_chance(r, d) for d in range(4)), p) for r, p in spawns(after))
    return sum(p * max(best, 0) for best, p in bests)


@pytest.fixture
def table(tmp_path):
    table = SolvedTable(WALLED, tmp_path)
    table.build(1, None, lambda _: None)
    return table


def test_a_formation_gives_each_move_its_chance(table, monkeypatch):
    monkeypatch.setattr("unriddle.game2048.layers.tables.LEAST_CHANCE", 0)
    table.build(2, None, lambda _: None)
    rng, uncertain = random.Random(1), 0
    for _ in range(200):
        ranks = [rng.randrange(4) for _ in FREE]
        expected = [walled_chance(walled_rows(ranks), direction) for direction in range(4)]
        assert table.move_values(ranks, 1, None) == pytest.approx(expected, abs=1e-4)
        uncertain += any(0.01 < value < 0.99 for value in expected)
    assert uncertain > 50


DAMAGES = {
    "flipped": lambda whole: bytes(byte ^ 1 for byte in whole),
    "cut": lambda whole: whole[:50],
    "empty": lambda whole: b"",
    "deleted": None,
}


@pytest.mark.parametrize("which", ["path", "index_path"])
@pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)
def test_a_damaged_file_is_rebuilt(table, tmp_path, which, damage):
    ranks, path = [1, 2, 1, 2, 2, 1], getattr(table, which)
    whole, expected = path.read_bytes(), table.move_values(ranks, 1, None)
    path.unlink()
    if damage:
        path.write_bytes(damage(whole))
    reopened = SolvedTable(WALLED, tmp_path)
    assert not reopened.is_whole()
    assert reopened.move_values(ranks, 1, None) == expected
    assert path.read_bytes() == whole


def test_one_wrong_bit_or_the_files_of_another_table_are_noticed(table, tmp_path):
    other = SolvedTable(WALLED._replace(name="other"), tmp_path)
    other.path.write_bytes(table.path.read_bytes())
    other.index_path.write_bytes(table.index_path.read_bytes())
    assert table.is_whole()
    assert not other.is_whole()
    contents = bytearray(table.path.read_bytes())
    contents[len(contents) // 2] ^= 1
    table.path.write_bytes(contents)
    assert not table.is_whole()


def test_a_build_is_refused_without_room(tmp_path, monkeypatch):
    table = SolvedTable(WALLED, tmp_path)
    with pytest.raises(LimitExceeded, match="of memory"):
        table.build(1, 1000, print)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=100))
    with pytest.raises(LimitExceeded, match="of disk, and 100 bytes is free"):
        table.build(1, None, print)
    assert not list(table.folder.iterdir())


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"cannot write .*UNRIDDLE_TABLES_DIR"):
        SolvedTable(WALLED, tmp_path / "file").build(1, None, print)
