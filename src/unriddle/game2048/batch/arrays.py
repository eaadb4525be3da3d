"""Boards that a user gives in bulk, as one array of ranks.

An array of `uint8` holds ranks, as `Batch.ranks` and Gymnasium's observations do. Anything else
holds tile values, as a `Board` does.
"""

from os import PathLike
from typing import Any

import numpy as np

from unriddle._errors import InputError
from unriddle.game2048.board import LARGEST_TILE, as_board, shape_fault
from unriddle.native import Array3D

LARGEST_RANK = LARGEST_TILE.bit_length() - 1


def ranks_of(boards: Any) -> Array3D[np.uint8]:
    """One board or many, as an array of shape (boards, size, size)."""
    array = _stacked(boards)
    if fault := shape_fault([array.shape[2]] * array.shape[1]):
        raise InputError(fault)
    if array.dtype == np.uint8:
        ranks, wrong = array, array > LARGEST_RANK
    else:
        ranks = np.clip(np.frexp(array)[1] - 1, 0, LARGEST_RANK).astype(np.uint8)
        wrong = tiles_of(ranks) != array
    if wrong.any():
        board, y, x = np.argwhere(wrong)[0].tolist()
        place = f"board {board}, " * (len(array) > 1) + f"row {y + 1}, column {x + 1}"
        raise InputError(f"{place}: {_cell_fault(array[board, y, x])}")
    return np.ascontiguousarray(ranks)


def tiles_of(ranks: Array3D[np.uint8]) -> Array3D[np.int64]:
    return (1 << ranks.astype(np.int64)) & ~1


def _stacked(boards: Any) -> Array3D[Any]:
    """The boards' numbers as they are, in three dimensions."""
    if isinstance(boards, str | bytes | PathLike) or hasattr(boards, "read"):
        from unriddle.game2048.parser import parse_all

        boards = parse_all(boards)
    try:
        array = np.asarray(boards)
        if array.dtype.kind not in "iuf":  # Boards, games or texts; or rows with None in them.
            each = boards if array.ndim in (1, 3) else [boards]
            array = np.array([as_board(board).rows for board in each])
    except InputError:
        raise
    except ValueError:
        raise InputError("the boards must be square, and all of one size") from None
    if array.ndim not in (2, 3):
        raise InputError(f"boards have the shape (boards, size, size), not {array.shape}")
    return array if array.ndim == 3 else array[None]


def _cell_fault(cell: Any) -> str:
    if cell.dtype == np.uint8:
        return f"an array of uint8 holds ranks, which go up to {LARGEST_RANK}, not {cell}"
    if cell > LARGEST_TILE:
        return f"a tile can be at most {LARGEST_TILE}"
    return f"{cell} is not a tile; give values such as 2 and 4, or ranks in an array of uint8"
