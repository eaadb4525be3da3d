"""Rush Hour on a 7x7 board kept as one string; X must reach the right edge."""

import random

N = 7
EXIT_ROW = 3


def make_board(seed, cars):
    rnd = random.Random(seed)
    board = ["."] * (N * N)
    board[EXIT_ROW * N : EXIT_ROW * N + 2] = "XX"
    for name in cars:
        for _ in range(200):
            length, across = rnd.choice([2, 2, 3]), rnd.random() < 0.5
            lane, offset = rnd.randrange(N), rnd.randrange(N - length + 1)
            spots = [
                lane * N + k if across else k * N + lane for k in range(offset, offset + length)
            ]
            if not (across and lane == EXIT_ROW) and all(board[i] == "." for i in spots):
                for i in spots:
                    board[i] = name
                break
    return "".join(board)


start = make_board(2, "ABCDEFGHIJKLMN")


def swap(board, i, j):
    cells = list(board)
    cells[i], cells[j] = cells[j], cells[i]
    return "".join(cells)


def successors(board):
    for car in sorted(set(board) - {"."}):
        head, tail = board.index(car), board.rindex(car)
        if tail - head < N:
            if head % N > 0 and board[head - 1] == ".":
                yield swap(board, head - 1, tail), 1
            if tail % N < N - 1 and board[tail + 1] == ".":
                yield swap(board, head, tail + 1), 1
        else:
            if head >= N and board[head - N] == ".":
                yield swap(board, head - N, tail), 1
            if tail + N < len(board) and board[tail + N] == ".":
                yield swap(board, head, tail + N), 1


def is_goal(board):
    return board[(EXIT_ROW + 1) * N - 1] == "X"


heuristic = None
COST = 43
