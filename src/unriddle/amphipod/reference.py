"""The rules, and Dijkstra's algorithm over every position that they allow.

1. An amphipod never stops in a doorway, the hallway cell outside a room.
2. It enters no room but its own, and only while no other kind is in there.
3. Once it has stopped in the hallway, its next move is into its room.

It walks as deep into its room as it can, and it leaves only to let another kind out.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import pairwise

from unriddle._errors import LimitExceeded
from unriddle.amphipod.burrow import EMPTY, KINDS, Burrow, Costs, Move, move_between
from unriddle.compute.progress import Meter

_BYTES_A_POSITION = 1000


def solve(start: Burrow, costs: Costs, memory: int) -> tuple[Move, ...] | None:
    """The cheapest moves that sort the burrow, if any do."""
    goal = tuple(kind * start.depth for kind in KINDS[: len(start.rooms)])
    paths: dict[Burrow, tuple[Burrow, ...]] = {start: (start,)}
    least = {start: 0}
    queue = [(0, start)]
    with Meter("searching") as bar:
        while queue:
            energy, burrow = heappop(queue)
            if burrow.rooms == goal:
                return tuple(move_between(*pair, costs) for pair in pairwise(paths[burrow]))
            if energy > least[burrow]:
                continue
            if len(least) * _BYTES_A_POSITION > memory:
                raise LimitExceeded(f"the memory allowed is full after {len(least):,} positions")
            bar.advance()
            for after, kind, steps in _moves(burrow):
                total = energy + steps * costs[KINDS.index(kind)]
                if after not in least or total < least[after]:
                    least[after], paths[after] = total, (*paths[burrow], after)
                    heappush(queue, (total, after))
    return None


def _moves(burrow: Burrow) -> Iterator[tuple[Burrow, str, int]]:
    """Each legal move: the position after it, the kind that moves, and its steps."""
    hallway, rooms, doors = burrow
    for x, kind in enumerate(hallway):
        if kind != EMPTY:
            yield from _way_home(Burrow(_put(hallway, x, EMPTY), rooms, doors), kind, x, 0)
    for number, (door, room) in enumerate(zip(doors, rooms, strict=True)):
        if _has_strangers(room, KINDS[number]):
            y = room.count(EMPTY)
            kind, left = room[y], _with_room(rooms, number, _put(room, y, EMPTY))
            yield from _way_home(Burrow(hallway, left, doors), kind, door, y + 1)
            for x in range(len(hallway)):
                if x not in doors and _is_clear(hallway, door, x):
                    yield Burrow(_put(hallway, x, kind), left, doors), kind, y + 1 + abs(x - door)


def _way_home(others: Burrow, kind: str, x: int, steps: int) -> Iterator[tuple[Burrow, str, int]]:
    """The move, if it is legal, of an amphipod that has come to `x` in the hallway by `steps`."""
    hallway, rooms, doors = others
    number = KINDS.index(kind)
    door, room = doors[number], rooms[number]
    if not _has_strangers(room, kind) and _is_clear(hallway, x, door):
        y = room.count(EMPTY) - 1
        entered = _with_room(rooms, number, _put(room, y, kind))
        yield Burrow(hallway, entered, doors), kind, steps + abs(x - door) + y + 1


def _has_strangers(room: str, owner: str) -> bool:
    return room.strip(EMPTY + owner) != ""


def _is_clear(hallway: str, one: int, other: int) -> bool:
    return hallway[min(one, other) : max(one, other) + 1].strip(EMPTY) == ""


def _put(cells: str, index: int, content: str) -> str:
    return cells[:index] + content + cells[index + 1 :]


def _with_room(rooms: tuple[str, ...], number: int, room: str) -> tuple[str, ...]:
    return (*rooms[:number], room, *rooms[number + 1 :])
