"""Tiles written with their thousands apart: `1,024`, `16 384` or `65'536`.

No group of three digits in a tile is itself a tile. So `16,384` is never two cells, even in a row
whose cells are parted by commas. A point is always a decimal point.
"""

import re

from unriddle.game2048.board import LARGEST_TILE

_MARK = "[,'’_ \u00a0\u2009\u202f]"  # The last three are the spaces that locales put in numbers.
_GROUPED = [f"{1 << rank:,}" for rank in reversed(range(10, LARGEST_TILE.bit_length()))]
_GROUP_OF_NO_TILE = re.compile(r"\d\D(?!128|256|512)\d{3}\b")


def ungrouped(text: str) -> str:
    """The text with such tiles as plain digits, and every other cell still in its column."""
    if not _GROUP_OF_NO_TILE.search(text):  # A plain board does not wait for the long pattern.
        return text
    numbers = "|".join([*_GROUPED, r"1,0\d\d"])  # A slip such as 1,000 is named whole in its error.
    pattern = rf"(?<![\w.-])(?:{numbers.replace(',', _MARK)})(?!\w)"
    return re.sub(pattern, lambda tile: re.sub(_MARK, "", tile[0]).rjust(len(tile[0])), text)
