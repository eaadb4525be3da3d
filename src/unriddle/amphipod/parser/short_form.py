"""Short forms: the letters of four rooms on one line, perhaps among a label and a remark.

    mine:   BA, CD, BC, DA   from the example   # a comment
    label   letters          remark             comment

A line is cut at its comment, and into *fields* at the marks that end a label. A field is a short
form if it is all letters from A to D. Otherwise a *run* of such words in it may be one.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from unriddle._errors import InputError, warn
from unriddle.amphipod.burrow import EMPTY, KINDS, Burrow
from unriddle.amphipod.parser.tokens import Line, check_counts, check_depth, token_at

USUAL_HALLWAY, USUAL_DOORS = EMPTY * 11, (2, 4, 6, 8)
INSERTED_ROWS = ("DCBA", "DBAC")

_ROOMS = KINDS[:4]
_PAST_PROSE = 7  # letters from A to D: more than a phrase such as "a bad day" has
_COMMENT = re.compile(r"(?<!\b\w)#(?!\d| \d+:)|(?<!\S)//")  # but not in labels: #2, # 2:, C#
_FOUR_IN_A_ROW = re.compile(r"[A-Da-d](?:[\W_]*+[A-Da-d]){3}").search
_FIELD = re.compile(r"[^:=>.]{4,}")
_NOT_LETTERS = re.compile(r"[^\w:=>.]+|_")  # a mark among the letters is a mistake
_WORD = r"(?<![^\W_])(?:[A-D]++|(?=[^\W_]{4})[A-D]*+[^\W_][A-D]*+)(?![^\W_])"  # up to one typo
_RUN = rf"{_WORD}(?:[\W_]++{_WORD})*+"
_IN_TITLES = (_ROOMS, *INSERTED_ROWS, "".join(INSERTED_ROWS))


def short_forms(line: Line, beside_diagram: bool) -> Iterator[tuple[Burrow, bool]]:
    """Each burrow that a line spells, and whether it has a label. A mistyped one is an error."""
    text = _COMMENT.split(line.text, maxsplit=1)[0]
    whole, spans = _letters(text), []
    if whole.strip(_ROOMS) and _FOUR_IN_A_ROW(text):
        spans = [span for field in _FIELD.finditer(text) for span in _forms_in(field)]
    if not spans and _is_mostly_kinds(whole, len(_ROOMS)):
        spans = [(0, len(text))]
    for start, end in spans:
        form = text[start:end]
        is_labelled = _letters(form) != whole
        names_rooms = re.findall(r"\w+", form.upper()) == list(KINDS[: len(_letters(form))])
        mentions_rows = beside_diagram and is_labelled and _letters(form) in _IN_TITLES
        if not (mentions_rows or (names_rooms and (beside_diagram or is_labelled))):
            yield _read(line, start, end), is_labelled


def _forms_in(field: re.Match[str]) -> list[tuple[int, int]]:
    """Where the short forms in a field start and end."""
    if not _FOUR_IN_A_ROW(field[0]):
        return []
    if not (letters := _letters(field[0])).strip(_ROOMS):
        return [field.span()]
    for case in (re.NOFLAG, re.IGNORECASE):  # capitals first, since prose is seldom in them
        runs = re.compile(_RUN, case).finditer(field.string, *field.span())
        spelled = {run.span(): _letters(run[0]) for run in runs if len(run[0]) > 1}
        whole = [run for run in spelled.values() if len(run) > 7 or set(run) == set(_ROOMS)]
        if not set(whole).issubset(_IN_TITLES):
            # Letters that are left over mean that a typo has cut the burrow in two.
            return list(spelled) if len(whole) == len(spelled) else [field.span()]
    least = len(_ROOMS) if field[0].isupper() else _PAST_PROSE
    return [field.span()] if _is_mostly_kinds(letters, least) else []


def _read(line: Line, start: int, end: int) -> Burrow:
    """The burrow that this part of the line spells."""
    letters = _letters(line.text[start:end])
    depth = len(letters) // 4
    check_depth(depth, line)
    places = [x for x in range(start, end) if _letters(line.text[x])]
    if sorted(letters) != sorted(_ROOMS * depth):
        tokens = [token_at(line, x, "a letter from A to D") for x in places]
        if len(tokens) % 4:
            cause = f"a short form has four letters a row, but this has {len(tokens)} in all"
            raise InputError(cause, line.number, places[-1] + 2)
        try:
            check_counts([], tokens, _ROOMS, depth=len(tokens) // 4)
        except InputError as error:
            error.cause += "; the rows of one burrow go on one line" * (depth == 1)
            raise
    is_by_rooms = _is_by_rooms(letters, _group_sizes(line, places))
    rooms = _pieces(letters, depth) if is_by_rooms else _columns(letters)
    if is_by_rooms is None:
        warn(
            f"line {line.number}: the groups of letters do not tell rows from rooms, so they are "
            f"read row by row, which puts {rooms[0]} in the first room; "
            "to be sure, write the rows with nothing between them, or draw the burrow"
        )
    return Burrow(USUAL_HALLWAY, rooms, USUAL_DOORS)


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


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).upper()


def _is_mostly_kinds(letters: str, least: int) -> bool:
    """Whether over two thirds of the letters, and at least `least`, are from A to D."""
    kinds = sum(map(letters.count, _ROOMS))
    return kinds >= least and 3 * kinds > 2 * len(letters)
