"""Replays a solution on the diagram's text, cell by cell. It shares no code with the solvers."""

from collections import deque


def check(diagram, solution, costs=None):
    """Assert that the moves are legal, sort the burrow, and cost what the solution says."""
    grid = {
        (y, x): cell
        for y, line in enumerate(diagram.splitlines())
        for x, cell in enumerate(line)
        if cell not in "# "
    }
    owners = {x: chr(ord("A") + n) for n, x in enumerate(sorted(x for y, x in grid if y == 2))}
    price = {kind: costs[n] if costs else 10**n for n, kind in enumerate(owners.values())}
    spent = 0
    for kind, source, target, energy in solution.moves:
        assert grid[source] == kind != "."
        assert grid[target] == "."
        (from_y, _), (to_y, to_x) = source, target
        if to_y == 1:
            assert from_y != 1, "walks from hallway to hallway"
            assert to_x not in owners, "stops in a doorway"
        else:
            assert owners[to_x] == kind, "enters another kind's room"
            roommates = {cell for (y, x), cell in grid.items() if y > 1 and x == to_x}
            assert roommates <= {".", kind}, "joins a stranger"
        assert energy == _steps(grid, source, target) * price[kind], "has the wrong energy"
        grid[source], grid[target] = ".", kind
        spent += energy
    assert all(cell == (owners[x] if y > 1 else ".") for (y, x), cell in grid.items()), "unsorted"
    assert spent == solution.energy, "has the wrong sum"


def _steps(grid, source, target):
    steps, queue = {source: 0}, deque([source])
    while queue:
        y, x = here = queue.popleft()
        for there in (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1):
            if grid.get(there) == "." and there not in steps:
                steps[there] = steps[here] + 1
                queue.append(there)
    assert target in steps, "is blocked"
    return steps[target]
