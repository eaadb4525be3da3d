"""The eight puzzle, from as far away as it gets."""

from collections.abc import Iterator

Tiles = tuple[int, ...]

start, SORTED = (8, 6, 7, 2, 5, 4, 3, 0, 1), (1, 2, 3, 4, 5, 6, 7, 8, 0)
BESIDE = [[1, 3], [0, 2, 4], [1, 5], [0, 4, 6], [1, 3, 5, 7], [2, 4, 8], [3, 7], [4, 6, 8], [5, 7]]


def successors(tiles: Tiles) -> Iterator[tuple[Tiles, int]]:
    blank = tiles.index(0)
    for place in BESIDE[blank]:
        moved = list(tiles)
        moved[blank], moved[place] = moved[place], 0
        yield tuple(moved), 1


def is_goal(tiles: Tiles) -> bool:
    return tiles == SORTED
