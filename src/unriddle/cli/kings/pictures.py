"""`--png` and `--svg` of `unriddle kings`: a chessboard, with a crown for each king."""

from pathlib import Path

import numpy as np

from unriddle import _pictures as pictures
from unriddle._errors import InputError, LimitExceeded
from unriddle._files import replacing
from unriddle.cli.shared.drawing import check_outputs
from unriddle.kings import Placement

_PALETTE = _LIGHT, _DARK, _KING = (240, 226, 196), (190, 156, 112), pictures.DARK
# In a square of 16 by 16, from its top left corner.
_CROWN = ((4, 13), (2, 5), (6, 8), (8, 3), (10, 8), (14, 5), (12, 13))
_UNIT, _LARGEST_SQUARE, _SMALLEST_CROWN, _COMFORTABLE_SIDE = 16, 64, 6, 800


def check(board: tuple[int, int], png: Path | None, svg: Path | None) -> None:
    """Refuse what could not be written, before the count."""
    if not min(board):
        raise InputError("a board with no squares has no picture")
    if png and max(board) > pictures.PNG_SIDE:
        raise LimitExceeded(f"a PNG has at most {pictures.PNG_SIDE:,} squares a side; use --svg")
    check_outputs((png, svg), ())


def write_png(path: Path, placement: Placement, board: tuple[int, int]) -> None:
    from PIL import Image, ImageDraw

    side = min(_pixels_a_square(board), pictures.PNG_SIDE // max(board))
    crown = Image.new("1", (side, side), side < _SMALLEST_CROWN)
    corners = [(x * (side - 1) / _UNIT, y * (side - 1) / _UNIT) for x, y in _CROWN]
    ImageDraw.Draw(crown).polygon(corners, fill=1)
    shades = (np.indices(board).sum(0) % 2).astype(np.uint8)
    pixels = shades.repeat(side, 0).repeat(side, 1)
    is_crown = np.asarray(crown)
    for row, column in placement:
        pixels[row * side :, column * side :][:side, :side][is_crown] = _PALETTE.index(_KING)
    pictures.write_png(path, pixels, _PALETTE)


def write_svg(path: Path, placement: Placement, board: tuple[int, int]) -> None:
    (rows, columns), side = board, _pixels_a_square(board)
    light, dark, king = (f"#{bytes(colour).hex()}" for colour in _PALETTE)
    crown = " ".join(f"{x / _UNIT},{y / _UNIT}" for x, y in _CROWN)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {columns} {rows}" '
        f'width="{columns * side}" height="{rows * side}">',
        f'<rect width="{columns}" height="{rows}" fill="{light}"/>',
        f'<g stroke="{dark}" stroke-dasharray="1">',  # a row's dark squares are its dashes
        *(f'<path d="M{1 - row % 2},{row + 0.5}H{columns}"/>' for row in range(rows)),
        f'</g>\n<g fill="{king}">',
        *(f'<polygon transform="translate({c} {r})" points="{crown}"/>' for r, c in placement),
        "</g>\n</svg>\n",
    ]
    with replacing(path) as file:
        file.write("\n".join(lines).encode())


def _pixels_a_square(board: tuple[int, int]) -> int:
    return min(max(_COMFORTABLE_SIDE // max(board), _UNIT), _LARGEST_SQUARE)
