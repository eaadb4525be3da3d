"""Boards, games and comparisons that several test files use."""

import random

import numpy as np

from unriddle.game2048 import Board, Game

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


def random_board(rng, size=4):
    """Few distinct tiles, so that many merge."""
    base = rng.choice([1, 1, 5, 14, 29])
    tiles = [0] * rng.randint(0, 3) + [2 ** (base + step) for step in range(rng.randint(1, 4))]
    return Board([[rng.choice(tiles) for _ in range(size)] for _ in range(size)])


def as_lists(results):
    return [column.tolist() for column in results[:3]]


def played(moves, **options):
    game = Game(**options)
    while game.position.moves < moves and not game.over:
        game.move(game.board.legal_moves[0])
    return game


def same(solve, *arguments, elsewhere, **options):
    here, there = solve(*arguments, **options), solve(*arguments, **options, **elsewhere)
    return all(np.array_equal(a, b) for a, b in zip(here, there, strict=True))


ROWS = [[0, 2, 0, 0], [0, 0, 0, 0], [4, 0, 16, 0], [2048, 8, 0, 2]]
SMALL = {"network": "4x4", "threads": 1, "seed": 7}
LATE = [[1024, 512, 64, 4], [8, 32, 16, 2], [4, 2, 0, 0], [2, 0, 0, 0]]
DEAD = [[2, 4, 2, 4], [4, 2, 4, 2]] * 2
