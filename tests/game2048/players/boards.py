"""Boards for the players' tests."""

import random

from unriddle.game2048 import Board

PAST_32768 = [[32768, 32768, 65536, 0], [2, 4, 8, 16], [4, 8, 16, 32], [2, 0, 2, 4]]
LARGEST = [[131072] * 4] * 4
NEARLY_DEAD = [[2, 4, 2, 4], [4, 2, 4, 2], [64, 32, 16, 8], [128, 256, 512, 0]]


def random_boards(count, gaps, ranks, seed=0):
    """Boards with a move, which have so many gaps and tiles of these ranks."""
    chance = random.Random(seed)
    while count:
        tiles = [0] * gaps + [1 << chance.choice(ranks) for _ in range(16 - gaps)]
        chance.shuffle(tiles)
        board = Board([tiles[start : start + 4] for start in range(0, 16, 4)])
        if board.legal_moves:
            count -= 1
            yield board


def varied_boards():
    yield from map(Board, (PAST_32768, LARGEST, NEARLY_DEAD))
    yield from random_boards(4, 0, range(1, 8))
    yield from random_boards(4, 1, range(1, 18))
    yield from random_boards(2, 2, range(14, 18))
