"""Short forms: the letters of four rooms on one line, perhaps among a label and a remark.

    mine:   BA, CD, BC, DA   from the example   # a comment
    label   letters          remark             comment

A line is cut at its comment, and into *fields* at the marks that end a label. A field is a short
form if it is all letters from A to D. Otherwise a *run* of such words in it may be one.
"""

import re
import warnings
from collections.abc import Callable, Iterable
from itertools import groupby, pairwise
from typing import TypeAlias

from unriddle._errors import InputError, InputWarning
from unriddle.amphipod.burrow import EMPTY, KINDS, Burrow
from unriddle.amphipod.parser.tokens import Line, check_counts, check_depth, token_at

USUAL_HALLWAY, USUAL_DOORS = EMPTY * 11, (2, 4, 6, 8)
INSERTED_ROWS = ("DCBA", "DBAC")

Words: TypeAlias = list[re.Match[str]]

_ROOMS = KINDS[:4]
_PAST_PROSE = 7  # letters from A to D: more than a phrase such as "a bad day" has
_MARKS = ":=>."
_COMMENT = re.compile(r"#(?!\d)|(?<!\S)//")  # but #2 is a label
_WORD = re.compile(rf"[^\W_]+|[{_MARKS}]")
_FOUR_KINDS = re.compile(r"(?:[^A-Da-d]*+[A-Da-d]){4}").match
_IN_TITLES = (_ROOMS, *INSERTED_ROWS, "".join(INSERTED_ROWS))


def words_of(line: Line) -> Words:
    """The words and marks before any comment, or none if too few of their letters are kinds."""
    text = _COMMENT.split(line.text, maxsplit=1)[0]
    return list(_WORD.finditer(text)) if _FOUR_KINDS(text) else []


def find_short_forms(words: Words) -> list[Words]:
    """The short forms among a line's words. Mistyped ones count, so that they get an error."""
    letters = _joined(words)
    if _is_all_kinds(letters):
        return [words]
    fields = _runs(words, lambda word: word not in _MARKS)
    found = [form for field in fields for form in _in_field(field)]
    return found or ([words] if _is_mostly_kinds(letters, len(_ROOMS)) else [])


def names_rooms(words: Words) -> bool:
    """Whether the words are `A B C D`, or go on through the alphabet."""
    return [word[0].upper() for word in words] == list(KINDS[: len(words)])


def suits_a_title(words: Words) -> bool:
    """Whether the letters are the rooms' names or the rows of part two, which titles mention."""
    return _joined(words) in _IN_TITLES


def read_short_form(line: Line, words: Words) -> Burrow:
    """The burrow that these words of the line spell."""
    letters = _joined(words)
    depth = len(letters) // 4
    check_depth(depth, line)
    places = [x for word in words for x in range(*word.span())]
    if sorted(letters) != sorted(_ROOMS * depth):
        _raise_mistake(line, places)
    is_by_rooms = _is_by_rooms(letters, _group_sizes(line, places))
    rooms = _pieces(letters, depth) if is_by_rooms else _columns(letters)
    if is_by_rooms is None:
        warnings.warn(
            f"line {line.number}: the groups of letters do not tell rows from rooms, so they are "
            f"read row by row, which puts {rooms[0]} in the first room; "
            "to be sure, write the rows with nothing between them, or draw the burrow",
            InputWarning,
            stacklevel=2,
        )
    return Burrow(USUAL_HALLWAY, rooms, USUAL_DOORS)


def _raise_mistake(line: Line, places: list[int]) -> None:
    """Point at what is wrong with letters that are not equally many of each kind."""
    tokens = [token_at(line, x, "a letter from A to D") for x in places]
    if len(tokens) % 4:
        cause = f"a short form has four letters a row, but this has {len(tokens)} in all"
        raise InputError(cause, line.number, places[-1] + 2)
    check_counts([], tokens, _ROOMS, depth=len(tokens) // 4)


def _in_field(field: Words) -> list[Words]:
    letters = _joined(field)
    if len(letters) < len(_ROOMS):
        return []
    if _is_all_kinds(letters):
        return [field]
    for is_wanted in (_is_capital_kinds, _is_mostly_kinds):  # prose is seldom in capitals
        runs = [run for run in _runs(field, is_wanted) if len(_joined(run)) > 1]
        if any(_is_like_a_burrow(run) and not suits_a_title(run) for run in runs):
            # Letters that are left over mean that a typo has cut the burrow in two.
            return runs if all(map(_is_like_a_burrow, runs)) else [field]
    is_in_capitals = all(word[0].isupper() for word in field)
    return (
        [field] if _is_mostly_kinds(letters, len(_ROOMS) if is_in_capitals else _PAST_PROSE) else []
    )


def _is_like_a_burrow(run: Words) -> bool:
    letters = _joined(run)
    return len(letters) >= 2 * len(_ROOMS) or set(letters) == set(_ROOMS)


def _group_sizes(line: Line, places: list[int]) -> list[int]:
    """The letters in each group. What is between the first two letters does not end a group."""
    gaps = [line.text[one + 1 : other] for one, other in pairwise(places)]
    ends = [end for end, gap in enumerate(gaps, 1) if gap != gaps[0]]
    return [end - start for start, end in pairwise([0, *ends, len(places)])]


def _is_by_rooms(letters: str, sizes: list[int]) -> bool | None:
    """Whether groups of these sizes are rooms rather than rows, or None if that cannot be told."""
    depth = len(letters) // 4
    if len(sizes) == 1 or depth == 1:
        return False
    may_be_rows, may_be_rooms = sizes == [4] * depth, sizes == [depth] * 4
    if may_be_rows and may_be_rooms:  # four deep, where the rows of part two may decide it
        groups, transposed = _pieces(letters, 4), _columns(letters)
        if groups == transposed:
            return False
        may_be_rows, may_be_rooms = groups[1:3] == INSERTED_ROWS, transposed[1:3] == INSERTED_ROWS
    return None if may_be_rows == may_be_rooms else may_be_rooms


def _pieces(letters: str, size: int) -> tuple[str, ...]:
    return tuple(letters[first : first + size] for first in range(0, len(letters), size))


def _columns(letters: str) -> tuple[str, ...]:
    return tuple(letters[first::4] for first in range(4))


def _runs(words: Words, is_wanted: Callable[[str], bool]) -> Iterable[Words]:
    return (list(run) for wanted, run in groupby(words, lambda w: is_wanted(w[0])) if wanted)


def _joined(words: Words) -> str:
    return "".join([word[0] for word in words]).upper()


def _is_all_kinds(letters: str) -> bool:
    return len(letters) >= len(_ROOMS) and not letters.strip(_ROOMS)


def _is_mostly_kinds(text: str, least: int = 1) -> bool:
    """Whether over two thirds of the text, and at least `least` letters, are from A to D."""
    kinds = sum(map(text.upper().count, _ROOMS))
    return kinds >= least and 3 * kinds > 2 * len(text)


def _is_capital_kinds(word: str) -> bool:
    return word.isupper() and _is_mostly_kinds(word)
