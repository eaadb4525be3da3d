"""Burrows for the tests, drawn without the help of the code under test."""

from itertools import permutations

from tests.amphipod.checker import check
from unriddle import NoSolution, amphipod

EXAMPLE = """\
#############
#...........#
###B#C#B#D###
  #A#D#C#A#
  #########
"""

LAYOUTS = sorted({"".join(letters) for letters in permutations("AABBCCDD")})


def draw(letters, hallway="." * 11, doors=(2, 4, 6, 8)):
    """The diagram whose rooms have these letters, row by row, with its walls filled in."""
    wall = "#" * (len(hallway) + 2)
    cells = iter(letters)
    rows = [
        "".join(next(cells) if x - 1 in doors else "#" for x in range(len(wall)))
        for _ in range(len(letters) // len(doors))
    ]
    return "\n".join([wall, f"#{hallway}#", *rows, wall])


def unfolded(letters):
    return letters[:4] + "DCBADBAC" + letters[4:]


def random_diagram(random, rooms, depth, waiting=0, slack=2):
    """A burrow of any shape, with up to `waiting` amphipods in the hallway."""
    doors = [random.randint(0, slack)]
    for _ in range(rooms - 1):
        doors.append(doors[-1] + random.choice([2, 2, 2, 3]))
    hallway = ["."] * (doors[-1] + 1 + random.randint(0, slack))
    amphipods = random.sample("ABCDEFGHIJ"[:rooms] * depth, rooms * depth)
    columns = [amphipods[number::rooms] for number in range(rooms)]
    stops = [x for x in range(len(hallway)) if x not in doors]
    for x in random.sample(stops, min(waiting, len(stops), rooms * depth)):
        hallway[x] = random.choice([column for column in columns if column]).pop(0)
    rows = zip(*("".join(column).rjust(depth, ".") for column in columns), strict=True)
    return draw("".join(map("".join, rows)), "".join(hallway), doors)


def energy(diagram, costs=None, engine="astar"):
    """The least energy, once the checker has replayed its moves, or None if there is none."""
    try:
        solution = amphipod.solve(diagram, costs=costs, engine=engine)
    except NoSolution:
        return None
    check(diagram, solution, costs)
    return solution.energy
