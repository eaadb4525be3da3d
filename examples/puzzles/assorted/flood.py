"""Flood-It."""

import random
from collections import deque

random.seed(7)
N = 9
start = "\n".join("".join(random.choice("RGBYP") for _ in range(N)) for _ in range(N))


def successors(text):
    for colour in "RGBYP":
        if colour == text[0]:
            continue
        board = [list(row) for row in text.splitlines()]
        old, todo = board[0][0], deque([(0, 0)])
        board[0][0] = colour
        useful = False
        seen = {(0, 0)}
        while todo:
            y, x = todo.popleft()
            for ny, nx in ((y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)):
                if ny in range(N) and nx in range(N) and (ny, nx) not in seen:
                    if board[ny][nx] == old:
                        board[ny][nx] = colour
                        seen.add((ny, nx))
                        todo.append((ny, nx))
                    elif board[ny][nx] == colour:
                        useful = True
        if useful:
            yield "\n".join(map("".join, board)), 1


def heuristic(text):
    return len(set(text) - {"\n"}) - 1


def is_goal(text):
    return heuristic(text) == 0


COST = 13
