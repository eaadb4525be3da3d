"""Climb a map of letters, one letter up at a time. After Advent of Code 2022/12."""

import random
from string import ascii_lowercase

rnd = random.Random(12)
ROWS, COLS = 400, 1040
rows = [
    "".join("".join(rnd.choices(ch + "a", [6, 1], k=COLS // 26)) for ch in ascii_lowercase)
    for _ in range(ROWS)
]
rows[0] = "S" + rows[0][1:]
rows[-1] = rows[-1][:-1] + "E"
start = next((r, row.index("S")) for r, row in enumerate(rows) if "S" in row)


def elevation(ch):
    return ord({"S": "a", "E": "z"}.get(ch, ch)) - ord("a")


def successors(pos):
    r, c = pos
    here = elevation(rows[r][c])
    result = []
    for nr, nc in [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]:
        if nr < 0 or nc < 0:
            continue
        try:
            there = elevation(rows[nr][nc])
        except IndexError:
            continue
        if there - here <= 1:
            result.append(((nr, nc), 1))
    return result


def is_goal(pos):
    return rows[pos[0]][pos[1]] == "E"


heuristic = None
COST = 1438
