"""A 4x4 board as 16 hexadecimal exponents in reading order: `1200 0000 0000 000b`."""

import re
import warnings

from unriddle._errors import InputError, InputWarning
from unriddle.game2048.board import Board, tile_fault

_DIGIT = "[0-9a-fA-F]"
HEXADECIMAL = re.compile(
    rf"0[xX](?P<number>(?:_?{_DIGIT})++)[uUlL]*+"
    rf"|{_DIGIT}{{16}}"
    rf"|(?=.{{0,24}}\d){_DIGIT}{{4}}(?:(?: +| ?/ ?|_){_DIGIT}{{4}}){{3}}"  # In rows, but not words.
    rf"|(?=.{{0,17}}\d){_DIGIT}{{14,18}}"  # Miscounted: an error, and not a title to skip.
    rf"|(?=\w{{16}}$)(?=.*\d){_DIGIT}*+[g-zG-Z]{_DIGIT}*+"  # Mistyped: likewise.
)
_AMONG_WORDS = re.compile(rf"\b(?:0[xX])?{_DIGIT}{{16}}\b")
_AROUND = " \t\"',;"


def is_hexadecimal(text: object) -> bool:
    return isinstance(text, str) and HEXADECIMAL.fullmatch(text.strip(_AROUND)) is not None


def hexadecimal_board(text: str, line: int) -> Board | None:
    """The board that is the whole of this text, or None if the text has another form."""
    found = HEXADECIMAL.fullmatch(text.strip(_AROUND))
    if not found and _AMONG_WORDS.search(text):
        _warn("16 digits among other words are not read as a board; give them a line of their own")
    if not found or _is_row_of_tiles(found[0].split()):
        return None
    digits = re.sub("[ /_]", "", found["number"] or found[0])
    if found["number"]:
        digits = digits.zfill(16)
        _warn("a 0x number is read from the top left; some programs keep that cell last")
    elif set(digits) <= set("0248"):
        _warn("16 digits are read as exponents, so 2 is a 4; for tile values, put spaces between")
    if len(digits) != 16:
        raise InputError(f"a board of hexadecimal exponents has 16 digits, not {len(digits)}", line)
    if stray := re.search("[g-zG-Z]", digits):
        raise InputError(f"{stray[0]!r} is not a hexadecimal exponent", line)
    tiles = [2 ** int(digit, 16) if digit != "0" else 0 for digit in digits]
    return Board(tiles[start : start + 4] for start in range(0, 16, 4))


def _is_row_of_tiles(words: list[str]) -> bool:
    """Such as `1024 2048 0004 0000`."""
    return len(words) > 1 and all(word.isdigit() and not tile_fault(int(word)) for word in words)


def _warn(assumption: str) -> None:
    warnings.warn(assumption, InputWarning, stacklevel=1)
