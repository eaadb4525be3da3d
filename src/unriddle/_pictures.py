"""Grids of small numbers as PNG files, animated GIFs and terminal frames."""

import os
import shutil
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from unriddle._files import replacing
from unriddle.native.bits import ceil_div

if TYPE_CHECKING:
    from PIL.Image import Image

Cells: TypeAlias = np.ndarray[Any, np.dtype[np.uint8]]
Palette: TypeAlias = Sequence[tuple[int, int, int]]
"""A colour for each number, from 0 up."""

DARK, SLATE, AMBER, RED = (30, 33, 43), (72, 101, 129), (226, 170, 76), (224, 82, 99)

PNG_SIDE, GIF_SIDE = 8192, 1024
"""The most pixels on a side. A larger grid is shrunk."""
GIF_FRAMES, GIF_SECONDS = 500, 0.1

_COMFORTABLE_SIDE, _LARGEST_CELL = 800, 16
_LAST_FRAME_MS = 1500


def cells_per_pixel(height: int, width: int, side: int) -> int:
    """The least factor that shrinks a grid to `side` pixels."""
    return max(1, ceil_div(max(height, width), side))


def write_png(path: os.PathLike[str], cells: Cells, palette: Palette) -> None:
    """Draw the grid."""
    with replacing(path) as file:
        _image(cells, palette, PNG_SIDE).save(file, "PNG")


def write_gif(
    path: os.PathLike[str],
    frames: Iterable[Cells],
    palette: Palette,
    seconds: float = GIF_SECONDS,
    pause_at_end: bool = True,
) -> None:
    """Draw one or more grids of one shape as a loop, holding only two of them at a time."""
    from PIL import GifImagePlugin as gif

    images = (_image(cells, palette, GIF_SIDE) for cells in frames)
    duration = 10 * round(100 * seconds)  # milliseconds, of which a GIF counts tens
    with replacing(path) as file:
        image = next(images)
        file.writelines(gif.getheader(image.copy(), info={"loop": 0, "optimize": False})[0])
        for following in images:
            file.writelines(gif.getdata(image, duration=duration))
            image = following
        last = max(duration, _LAST_FRAME_MS * pause_at_end)
        file.writelines([*gif.getdata(image, duration=last), b";"])


def _image(cells: Cells, palette: Palette, side: int) -> "Image":
    from PIL import Image

    factor = cells_per_pixel(len(cells), cells.shape[1], side)
    cells = np.ascontiguousarray(cells[::factor, ::factor])
    image = Image.frombytes("P", cells.shape[::-1], cells.tobytes())
    image.putpalette([level for colour in palette for level in colour])
    zoom = max(1, min(_LARGEST_CELL, _COMFORTABLE_SIDE // max(cells.shape)))
    return image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)


def terminal_room() -> tuple[int, int]:
    """The lines and columns that a frame may take, above its caption."""
    columns, lines = shutil.get_terminal_size()
    return max(1, lines - 2), columns


def plain_half_blocks(cells: Cells) -> str:
    """A grid of 0 and 1 without colours, at two cells a character."""
    return "\n".join(_in_pairs(cells, " ▄▀█", 2))


def half_blocks(cells: Cells, palette: Palette) -> str:
    """The grid in a terminal's colours, at two cells a character."""
    colours = [";".join(map(str, colour)) for colour in palette]
    blocks = [f"\x1b[38;2;{top};48;2;{low}m▀" for top in colours for low in colours]
    return "\n".join(line + "\x1b[0m" for line in _in_pairs(cells, blocks, len(palette)))


def _in_pairs(cells: Cells, blocks: Sequence[str], states: int) -> list[str]:
    """A line for each two rows, with the block whose index is the two cells as digits."""
    even = np.pad(cells, ((0, len(cells) % 2), (0, 0)))
    pairs = (even[::2] * states + even[1::2]).tolist()
    return ["".join(blocks[pair] for pair in row) for row in pairs]
