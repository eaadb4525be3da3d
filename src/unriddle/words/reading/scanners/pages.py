"""Clearing a chunk's doubt of the characters that are parts of words wherever they stand.

A *page* is 128 characters, which differ only in their last byte and the bit before it. A script has
one or two, and one pass of vector look-ups finds all the letters of a page in a strip of text.
Marks, such as the vowel signs of Indic scripts, are cleared too, but not at the start of an entry
or where two stack.
"""

import numpy as np

from unriddle.native import Array, Text, helper, subroutine
from unriddle.native.bits import bit_length, shift_down, trailing_zeros, without_lowest_bit
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType, bitmask, load, lookup, minimum
from unriddle.words.reading.scanners.bitmaps import Bitmaps, ones_before
from unriddle.words.reading.scanners.characters import (
    LETTERS,
    MARKS,
    PAGE,
    STACKING,
    Characters,
    decode,
)
from unriddle.words.reading.scanners.chunks import BITMAP, BLOCK

_STRIP = 64  # blocks
_MOST_TRIES = 12  # at finding a page, in one strip
_NIBBLE_TABLE = VectorType(np.uint8, 16)
# A character's bit in a page's table, by its last byte's high nibble and by its half of the page.
_BITS_BY_HIGH_NIBBLE = np.array([0] * 8 + [0x11, 0x22, 0x44, 0x88] + [0] * 4, np.uint8)
_BITS_BY_HALF = np.array([0x0F, 0xF0] + [0] * 14, np.uint8)
_TURKISH_PAGE = ord("ı") >> PAGE


@helper
def clear_pages(text: Text, blocks: int, characters: Characters, maps: Bitmaps) -> tuple[int, bool]:
    """Clear the doubt, page by page as they turn up.

    Returns a character that has to be learnt first, or 0, and whether the text may have ı or İ.
    """
    may_be_turkish = False
    doubt, no_mark, no_stack, has_marks = maps.doubt, scratch(BITMAP), scratch(BITMAP), False
    for first in range(0, blocks, _STRIP):
        tries, stop = _MOST_TRIES, min(first + _STRIP, blocks)
        for i in range(first, stop):
            leads = doubt[i + 1] & ~maps.within[i + 1] & (no_mark[i + 1] if has_marks else -1)
            leads &= bitmask(load(BLOCK, text, 64 * i)) if leads else 0
            while leads and tries:
                place, tries = 64 * i + trailing_zeros(leads), tries - 1
                character, size = decode(text, place)
                if not characters.traits[character]:
                    return character, False
                page = characters.pages[character >> PAGE]
                may_be_turkish |= (character >> PAGE == _TURKISH_PAGE) | (tries == 0)
                if size > 1 and _is_on(page[LETTERS], character):
                    _clear(text, i, stop, place, size, page[LETTERS], doubt)
                elif _is_on(page[MARKS], character):
                    if not has_marks:
                        no_mark[:], no_stack[:], has_marks = -1, -1, True
                    _clear(text, i, stop, place, size, page[MARKS], no_mark)
                    _clear(text, i, stop, place, size, page[STACKING], no_stack)
                leads = without_lowest_bit(leads) & doubt[i + 1]
                leads &= no_mark[i + 1] if has_marks else -1
    for i in range(1, blocks + 1 if has_marks else 0):
        doubt[i] &= no_mark[i] | ~ones_before(maps.entry, i)
        doubt[i] |= ~(no_stack[i] | ones_before(no_stack, i) | maps.within[i])
    return 0, may_be_turkish


@helper
def _is_on(page: Array[np.uint8], character: int) -> bool:
    return (page[character & 15] >> ((character >> 4) & 7)) & 1 != 0


@subroutine
def _clear(
    text: Text,
    first: int,
    stop: int,
    place: int,
    size: int,
    page: Array[np.uint8],
    bitmap: Array[np.int64],
) -> None:
    """Clear the bytes of the characters in `page`, which is that of the one at `place`."""
    if size == 2:  # each size gets a loop of its own
        _clear_of_size(text, first, stop, place, 2, page, bitmap)
    elif size == 3:
        _clear_of_size(text, first, stop, place, 3, page, bitmap)
    else:
        _clear_of_size(text, first, stop, place, 4, page, bitmap)


@helper
def _clear_of_size(
    text: Text,
    first: int,
    stop: int,
    place: int,
    size: int,
    page: Array[np.uint8],
    bitmap: Array[np.int64],
) -> None:
    by_low, by_high = load(_NIBBLE_TABLE, page, 0), load(_NIBBLE_TABLE, _BITS_BY_HIGH_NIBBLE, 0)
    by_half, lower_half = load(_NIBBLE_TABLE, _BITS_BY_HALF, 0), text[place + size - 2] & ~1
    lead, second, beyond = text[place], text[place + 1], 0
    for i in range(first, stop):
        half, last = load(BLOCK, text, 64 * i + size - 2), load(BLOCK, text, 64 * i + size - 1)
        chosen = lookup(by_low, last & 15) & lookup(by_high, last >> 4)
        chosen &= lookup(by_half, minimum(half - lower_half, 2))
        if size > 2:
            chosen &= load(BLOCK, text, 64 * i) == lead
        if size > 3:
            chosen &= load(BLOCK, text, 64 * i + 1) == second
        found = ~bitmask(chosen == 0)
        # Characters never overlap, so to multiply by 2**size - 1 spreads each bit over its bytes.
        bitmap[i + 1] &= ~(((found << size) - found) | beyond)
        beyond = (1 << bit_length(shift_down(found, 65 - size))) - 1
    bitmap[stop + 1] &= ~beyond
