"""The burrow as a graph for `unriddle.search`, in plain Python: the engines `dijkstra` and `ida`.

No table of all states is ever laid out. They are discovered as the search comes to them, and of
the 5^27 ways to fill an unfolded burrow's cells it meets some 10^5.

`dijkstra` tries every legal move. Iterative deepening would revisit those for hours, so `ida` tries
only the useful ones (`astar.stacks` says why the others can go), and its heuristic is the energy
needed if amphipods could pass through each other.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, pairwise
from math import inf
from typing import TypeAlias

from unriddle import search
from unriddle._errors import NoSolution
from unriddle.amphipod.burrow import EMPTY, KINDS, Burrow, Costs, Move, move_between
from unriddle.compute.memory import Memory
from unriddle.compute.progress import note

Position: TypeAlias = tuple[str, ...]
"""Each room's amphipods from the top, without its empty cells, and last the hallway."""

Edge: TypeAlias = tuple[Position, int]


def solve(burrow: Burrow, costs: Costs, algorithm: str, memory: Memory) -> tuple[Move, ...] | None:
    """The cheapest moves that sort the burrow, if any do, by "dijkstra", "ida" or "astar"."""
    graph = _Graph(burrow, costs)
    start = (*(room.lstrip(EMPTY) for room in burrow.rooms), burrow.hallway)
    is_blind = algorithm == "dijkstra"
    successors = graph.legal_moves if is_blind else graph.useful_moves
    heuristic = None if is_blind else graph.estimate
    try:
        found = search.shortest_path(
            start,
            successors,
            graph.is_goal,
            heuristic,
            algorithm=algorithm,
            engine="plain",
            memory=memory,
        )
    except NoSolution:
        return None
    note(f"stored {found.stats.stored} states")
    return tuple(move_between(*pair, costs) for pair in pairwise(map(graph.burrow, found.path)))


class _Graph:
    def __init__(self, burrow: Burrow, costs: Costs) -> None:
        self.doors, self.depth = burrow.doors, burrow.depth
        self.kinds = KINDS[: len(burrow.rooms)]
        self.cost = dict(zip(self.kinds, costs, strict=True))
        self.door = dict(zip(self.kinds, burrow.doors, strict=True))
        self.goal = (*(kind * self.depth for kind in self.kinds), EMPTY * len(burrow.hallway))
        self.room_estimate = cache(self._room_estimate)
        self.hallway_estimate = cache(self._hallway_estimate)

    def is_goal(self, position: Position) -> bool:
        return position == self.goal

    def burrow(self, position: Position) -> Burrow:
        rooms = tuple(room.rjust(self.depth, EMPTY) for room in position[:-1])
        return Burrow(position[-1], rooms, self.doors)

    def legal_moves(self, position: Position) -> Iterator[Edge]:
        yield from self._moves_home(position)
        yield from self._moves_out(position, on_the_way=True)

    def useful_moves(self, position: Position) -> list[Edge]:
        """One move home if there is any, or else the moves out that lead aside, cheapest first."""
        for edge in self._moves_home(position):
            return [edge]
        return sorted(self._moves_out(position, on_the_way=False), key=lambda edge: edge[1])

    def estimate(self, position: Position) -> float:
        """The energy still needed, if nobody were in anybody's way."""
        in_rooms = sum(map(self.room_estimate, self.kinds, position))
        return in_rooms + self.hallway_estimate(position[-1])

    def _moves_home(self, position: Position) -> Iterator[Edge]:
        hallway = position[-1]
        for number, owner in enumerate(self.kinds):
            room, door = position[number], self.doors[number]
            if room.strip(owner) or len(room) == self.depth:
                continue
            entered, down = _with(position, number, owner + room), self.depth - len(room)
            first, last = _free_around(hallway, door)
            for x in (first - 1, last + 1):
                if 0 <= x < len(hallway) and hallway[x] == owner:
                    after = (*entered[:-1], hallway[:x] + EMPTY + hallway[x + 1 :])
                    yield after, (abs(x - door) + down) * self.cost[owner]
            for source, x in enumerate(self.doors):
                if first <= x <= last and source != number and position[source][:1] == owner:
                    steps = self.depth - len(position[source]) + 1 + abs(x - door) + down
                    yield _with(entered, source, position[source][1:]), steps * self.cost[owner]

    def _moves_out(self, position: Position, on_the_way: bool) -> Iterator[Edge]:
        """The moves into the hallway, with or without those that stop on the direct way home."""
        hallway = position[-1]
        for number, owner in enumerate(self.kinds):
            room, door = position[number], self.doors[number]
            if not room.strip(owner):
                continue
            kind, up = room[0], self.depth - len(room) + 1
            rooms, home = _with(position, number, room[1:])[:-1], self.door[kind]
            first, last = _free_around(hallway, door)
            for x in range(first, last + 1):
                if x not in self.doors and (on_the_way or (x - door) * (x - home) > 0):
                    after = (*rooms, hallway[:x] + kind + hallway[x + 1 :])
                    yield after, (up + abs(x - door)) * self.cost[kind]

    def _room_estimate(self, owner: str, room: str) -> int:
        """The energy to bring the room's leavers to their doors, and to fill it from its own."""
        leavers = room.rstrip(owner)
        spaces = self.depth - len(room) + len(leavers)
        energy = spaces * (spaces + 1) // 2 * self.cost[owner]
        for up, kind in enumerate(leavers, self.depth - len(room) + 1):
            energy += (up + max(2, abs(self.door[kind] - self.door[owner]))) * self.cost[kind]
        return energy

    def _hallway_estimate(self, hallway: str) -> float:
        """The energy to bring those who wait to their doors, unless two must pass each other."""
        walks = [(x, self.door[kind], kind) for x, kind in enumerate(hallway) if kind != EMPTY]
        for (x, home, _), (other_x, other_home, _) in combinations(walks, 2):
            if other_home < x and other_x < home:
                return inf
        return sum(abs(home - x) * self.cost[kind] for x, home, kind in walks)


def _free_around(hallway: str, door: int) -> tuple[int, int]:
    """The first and the last cell that can be reached from a door."""
    return len(hallway[:door].rstrip(EMPTY)), len(hallway) - len(hallway[door:].lstrip(EMPTY)) - 1


def _with(position: Position, index: int, cells: str) -> Position:
    return (*position[:index], cells, *position[index + 1 :])
