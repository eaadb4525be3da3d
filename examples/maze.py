"""The cheapest way across a grid in which each cell has a price to enter, and some are walls.

python examples/maze.py                       a small random maze, drawn with its path
python examples/maze.py --size 2000           a large one
"""

import argparse
import sys
from typing import NamedTuple

import numpy as np

from unriddle import NoSolution, search

WALL = 0
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


class Maze(NamedTuple):
    prices: list[list[int]]
    size: int


def successors(cell, maze):
    row, column = cell
    for down, right in STEPS:
        r, c = row + down, column + right
        if 0 <= r < maze.size and 0 <= c < maze.size and maze.prices[r][c] != WALL:
            yield (r, c), maze.prices[r][c]


def is_exit(cell, maze):
    return cell == (maze.size - 1, maze.size - 1)


def steps_left(cell, maze):
    """No step costs less than 1, so this never overestimates."""
    row, column = cell
    return 2 * (maze.size - 1) - row - column


def random_maze(size, seed):
    prices = np.random.default_rng(seed).integers(0, 10, (size, size))
    prices[0, 0] = prices[-1, -1] = 1
    return Maze(prices.tolist(), size)


def draw(maze, path):
    cells = [["#" if price == WALL else str(price) for price in row] for row in maze.prices]
    for row, column in path:
        cells[row][column] = "."
    return "\n".join(map("".join, cells))


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=24)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--engine", choices=search.ENGINES, default="auto")
    options = parser.parse_args(arguments)
    if options.size < 1 or options.seed < 0:
        parser.error("the size must be 1 or more, and the seed 0 or more")
    maze = random_maze(options.size, options.seed)
    try:
        found = search.shortest_path(
            (0, 0), successors, is_exit, steps_left, context=maze, engine=options.engine
        )
    except NoSolution:
        sys.exit("The walls leave no way across.")
    if maze.size <= 80:
        print(draw(maze, found.path))
    stats = found.stats
    print(f"cost {found.cost}, in {len(found.path) - 1} steps")
    print(f"{stats.expanded:,} cells expanded in {stats.seconds:.3f} s")


if __name__ == "__main__":
    main()
