"""A board as coloured tiles for a terminal, in the colours of Gabriele Cirulli's web game."""

from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from unriddle.game2048.board import Board
from unriddle.game2048.reference import Row

FRAME, EMPTY, HUGE = "#8f7a66", "#bbada0", "#3c3a32"
DARK_INK, LIGHT_INK = "#3c3a32", "#ffffff"
TILE_COLOURS = {
    0: EMPTY,
    2: "#eee4da",
    4: "#ede0a8",
    8: "#f2b179",
    16: "#f59563",
    32: "#f67c5f",
    64: "#f65e3b",
    128: "#edcf72",
    256: "#edc850",
    512: "#e5b32e",
    1024: "#d99e14",
    2048: "#c98700",
    4096: "#8e5bb5",
    8192: "#5f4bb6",
    16384: "#2f6db5",
    32768: "#1f8a70",
}


class TileShape(NamedTuple):
    """A tile's width in columns, and the lines around its number. Half blocks make the gaps."""

    width: int
    gap: int
    above: str
    below: str

    def fits(self, size: int, columns: int, lines: int) -> bool:
        tall = size * (len(self.above) + 1 + len(self.below))
        return size * (self.width + self.gap) + self.gap <= columns and tall <= lines


SHAPES = (
    TileShape(10, 2, "▄█", "█▀"),
    TileShape(8, 1, "▄", "▀"),
    TileShape(6, 1, "▄", "▀"),
    TileShape(6, 1, "", "▀"),
    TileShape(4, 1, "", ""),
)


def tiles(board: Board, columns: int, lines: int, colour: bool = True) -> Text:
    """The board in the largest tiles that fit, or as plain numbers where there is no colour."""
    shape = next((s for s in SHAPES if s.fits(board.size, columns, lines)), SHAPES[-1])
    strips = [(row, fill) for row in board.rows for fill in f"{shape.above} {shape.below}"]
    strip = _coloured_strip if colour else _plain_strip
    return Text("\n", no_wrap=True).join(strip(row, fill, shape) for row, fill in strips)


def ansi(text: Text) -> str:
    """The text with its colours as escape codes."""
    console = Console(force_terminal=True, color_system="truecolor", legacy_windows=False)
    with console.capture() as capture:
        console.print(text, end="", soft_wrap=True)
    return capture.get()


def label(tile: int, width: int) -> str:
    """The tile's value, or its power of two where that is too wide."""
    return str(tile) if len(str(tile)) <= width else f"2^{tile.bit_length() - 1}"


def ink_on(tile: int) -> str:
    return DARK_INK if tile in (2, 4, 8, 128, 256, 512) else LIGHT_INK


def _coloured_strip(row: Row, fill: str, shape: TileShape) -> Text:
    """One line through a row of tiles: their numbers if `fill` is a space, else that block."""
    strip = Text(" " * shape.gap, style=f"on {FRAME}")
    for tile in row:
        colour = TILE_COLOURS.get(tile, HUGE)
        if fill in " █":
            text = label(tile, shape.width) if tile and fill == " " else ""
            strip.append(text.center(shape.width), f"bold {ink_on(tile)} on {colour}")
        else:
            strip.append(fill * shape.width, colour)
        strip.append(" " * shape.gap)
    return strip


def _plain_strip(row: Row, fill: str, shape: TileShape) -> Text:
    texts = (("" if fill != " " else label(tile, shape.width) if tile else ".") for tile in row)
    return Text("".join(text.center(shape.width + shape.gap) for text in texts))
