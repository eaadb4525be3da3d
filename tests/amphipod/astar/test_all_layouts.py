"""The default engine against Dijkstra's algorithm with no pruning, on the 2520 usual layouts.

A seeded sample is run, or all of them with `UNRIDDLE_ALL_LAYOUTS=1`, which takes some minutes. The
rules are written once more here, on integers, so that `unriddle.search` can compile them.
"""

import os
from random import Random

import pytest

from tests.amphipod.burrows import LAYOUTS, draw, energy, unfolded
from unriddle import NoSolution, search

# A state is (hallway, rooms), with three bits a cell: 0 for empty, and 1 to 4 for A to D.
# The rooms' cells are numbered row by row from the top.


def at(cells, index):
    return cells >> 3 * index & 7


def successors(state, depth):
    hallway, rooms = state
    for room in range(4):
        door, empty, has_stranger = 2 * room + 2, 0, False
        for row in range(depth):
            kind = at(rooms, 4 * row + room)
            empty += kind == 0
            has_stranger |= kind != 0 and kind != room + 1
        for onward in (-1, 1):
            x = door + onward
            while 0 <= x < 11 and at(hallway, x) == 0:
                if has_stranger and (x % 2 == 1 or x == 0 or x == 10):
                    kind = at(rooms, 4 * empty + room)
                    after = hallway ^ kind << 3 * x, rooms ^ kind << 3 * (4 * empty + room)
                    yield after, (empty + 1 + abs(x - door)) * 10 ** (kind - 1)
                x += onward
            if 0 <= x < 11 and at(hallway, x) == room + 1 and not has_stranger:
                kind = room + 1
                after = hallway ^ kind << 3 * x, rooms ^ kind << 3 * (4 * (empty - 1) + room)
                yield after, (empty + abs(x - door)) * 10**room


def is_sorted(state, depth):
    return state[1] == 0o4321432143214321 >> 12 * (4 - depth)


def unpruned(letters):
    rooms = sum(".ABCD".index(letter) << 3 * index for index, letter in enumerate(letters))
    try:
        return search.shortest_path(
            (0, rooms), successors, is_sorted, context=len(letters) // 4, engine="compiled"
        ).cost
    except NoSolution:
        return None


@pytest.mark.parametrize("part", range(10))
def test_the_default_agrees_with_unpruned_dijkstra(part):
    layouts = LAYOUTS[part::10]
    if not os.environ.get("UNRIDDLE_ALL_LAYOUTS"):
        layouts = Random(part).sample(layouts, 6)
    for layout in layouts:
        for letters in (layout, unfolded(layout)):
            assert energy(draw(letters)) == unpruned(letters), letters


def test_how_many_layouts_are_unsolvable():
    assert len(LAYOUTS) == 2520
    assert [energy(draw(layout)) for layout in LAYOUTS].count(None) == 0
    assert [energy(draw(unfolded(layout))) for layout in LAYOUTS].count(None) == 307
