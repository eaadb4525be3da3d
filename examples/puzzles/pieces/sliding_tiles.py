"""The eleven puzzle, 3x4, as a tuple of rows with None for the gap."""

import random

GOAL = ((1, 2, 3, 4), (5, 6, 7, 8), (9, 10, 11, None))
HOME = {tile: (i, j) for i, row in enumerate(GOAL) for j, tile in enumerate(row)}


def find_gap(board):
    for i, row in enumerate(board):
        if None in row:
            return i, row.index(None)
    raise ValueError("the board has no gap")


def successors(board):
    i, j = find_gap(board)
    children = []
    for ni, nj in [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]:
        if 0 <= ni < len(board) and 0 <= nj < len(board[0]):
            grid = [list(row) for row in board]
            grid[i][j], grid[ni][nj] = grid[ni][nj], grid[i][j]
            children.append((tuple(map(tuple, grid)), 1))
    return children


def is_goal(board):
    return board == GOAL


def heuristic(board):
    total = 0
    for i, row in enumerate(board):
        for j, tile in enumerate(row):
            if tile is not None:
                hi, hj = HOME[tile]
                total += abs(i - hi) + abs(j - hj)
    return total


rnd = random.Random(11)
start = GOAL
for _ in range(1000):
    start, _cost = rnd.choice(successors(start))
COST = 36
