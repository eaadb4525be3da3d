"""A board in the same colours as an image, for Gymnasium's video recorders."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from unriddle.game2048.board import Board
from unriddle.game2048.console.tiles import FRAME, HUGE, TILE_COLOURS, ink_on, label
from unriddle.native import Array3D

CELL_PIXELS, MARGIN_PIXELS, FONT_PIXELS = 96, 4, 24
MOST_DIGITS = 6


def picture(board: Board) -> Array3D[np.uint8]:
    """Red, green and blue, of shape (height, width, 3)."""
    return np.vstack([np.hstack([_cell(tile) for tile in row]) for row in board.rows])


@cache
def _cell(tile: int) -> Array3D[np.uint8]:
    image = Image.new("RGB", (CELL_PIXELS, CELL_PIXELS), FRAME)
    draw, near, far = ImageDraw.Draw(image), MARGIN_PIXELS, CELL_PIXELS - MARGIN_PIXELS - 1
    draw.rectangle((near, near, far, far), TILE_COLOURS.get(tile, HUGE))
    if tile:
        middle, font = (CELL_PIXELS / 2, CELL_PIXELS / 2), ImageFont.load_default(FONT_PIXELS)
        draw.text(middle, label(tile, MOST_DIGITS), ink_on(tile), font, anchor="mm")
    return np.asarray(image)
