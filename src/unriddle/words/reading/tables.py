"""Word lists saved as tables: which column holds the words, and whether a header stands above.

"apple,berry" is two words, but "apple,1042" and "apple<TAB>a round fruit" are rows. Lines are a
table when they split into the same number of cells, and either a header names the words' column or
another column is plainly not words.
"""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from unriddle._errors import InputError, InputWarning

Row = list[str]

WORD_TITLE = re.compile(
    "words?|lemmas?|headword|term|token|entry|spelling|wordform|answers?|solutions?|guess(es)?|"
    "wort|wörter|mots?|palabra|palavra|parola|woord|ord|слово",
    re.IGNORECASE,
)
_OTHER_TITLE = re.compile(
    "counts?|freq(uency)?|occurrences|rank|score|weight|id|index|length|date|pos|tag|type|class|"
    "category|definition|meaning|translation|lang(uage)?|source|notes?|level",
    re.IGNORECASE,
)
_SPACES = " "  # as a delimiter: any run of white space
_DELIMITERS = ("\t", ",", ";", "|", _SPACES)
_NUMBER = re.compile(r"[-+$#]?[\d.,][-+\d.,:/' \u00a0\u202feE%]*")
_HEADER_DEPTH = 10  # a header may stand under this many lines of titles


class WordColumn(NamedTuple):
    """Where the words of a table are."""

    delimiter: str
    column: int
    top: int  # rows above the first word, blank ones aside
    guessed: bool = False  # whether another column could as well be the words

    def describe(self) -> str:
        """The layout in words, for the user."""
        return f"column {self.column + 1} of a table{' with a header' if self.top else ''}"


def find_layout(
    lines: list[str], header: bool | None, forced: bool, named: bool
) -> WordColumn | None:
    """The layout of a table that starts with `lines`, or None if they are just words.

    `header` overrules the detection of one. `forced` says that this is a table whatever it looks
    like; `named`, that it is so named, which makes a lone "word" on its first line a header.
    """
    fallback = None
    for delimiter in _DELIMITERS:
        rows = list(_rows(lines, delimiter))
        width = _usual_width(rows)
        if width > 1:
            layout, sure = _lay_out(rows, width, delimiter, header, named)
            if sure:
                return layout
            fallback = fallback or layout
    if forced and fallback and fallback.delimiter != _SPACES:
        return fallback
    if named and lines and not fallback:
        titled = bool(WORD_TITLE.fullmatch(lines[0].strip(' \t",;')))
        if forced or titled:
            return WordColumn(",", 0, int(titled if header is None else header))
    return None


def entries(text: str, layout: WordColumn) -> list[str]:
    """The cells of the words' column."""
    if layout.guessed:
        warnings.warn(
            f"several columns hold words, and only column {layout.column + 1} is read; "
            "title the right one 'word', or read them all with --input-format words",
            InputWarning,
            stacklevel=2,
        )
    rows = _rows(io.StringIO(text), layout.delimiter)
    for _ in range(layout.top):
        next(rows, None)
    cells = (row[layout.column].strip() for row in rows if len(row) > layout.column)
    return [cell for cell in cells if cell]


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """The rows that are not blank."""
    if delimiter == _SPACES:
        yield from filter(None, (line.partition(" #")[0].split() for line in lines))
    elif delimiter in "\t|":  # here a quote is as often an entry as the start of a quoted cell
        cells = ([_unquote(cell) for cell in line.split(delimiter)] for line in lines)
        yield from filter(any, cells)
    else:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            yield from (row for row in reader if "".join(row).strip())
        except csv.Error as error:
            if isinstance(lines, list):  # only a sample: this is not its delimiter
                return
            raise InputError(f"not valid CSV: {error}", reader.line_num) from None


def _unquote(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _usual_width(rows: list[Row]) -> int:
    """The number of cells in most rows, or 0 if they don't agree."""
    widths = Counter(map(len, rows[-len(rows) * 3 // 4 :]))  # titles may stand at the top
    for width, times in widths.most_common(1):
        if 3 * times >= 2 * widths.total():
            return width
    return 0


def _lay_out(
    rows: list[Row], width: int, delimiter: str, header: bool | None, is_named: bool
) -> tuple[WordColumn, bool]:
    """The likeliest layout of `rows`, and whether they are surely a table."""
    body = [row for row in rows if len(row) == width]
    columns = [[cell.strip() for cell in column] for column in zip(*body[1:] or body, strict=True)]
    numbers = [i for i, cells in enumerate(columns) if _mostly(cells, _NUMBER.fullmatch)]
    prose = any(_mostly(cells, lambda cell: " " in cell) for cells in columns)
    words = [i for i, cells in enumerate(columns) if _mostly(cells, _is_wordlike)]
    sure = bool(words) and (bool(numbers) or prose) and (len(body) > 1 or len(words) == 1)
    column, guessed = words[0] if words else 0, sure and len(words) > 1
    if header is False:
        return WordColumn(delimiter, column, 0, guessed), sure

    for top, row in enumerate(rows[:_HEADER_DEPTH], 1):
        titles = [cell.strip() for cell in row]
        if len(row) != width:
            continue
        if any(_NUMBER.fullmatch(titles[i]) for i in numbers):
            break
        named = [i for i, title in enumerate(titles) if WORD_TITLE.fullmatch(title)]
        if named and (sure or header or is_named or any(map(_OTHER_TITLE.fullmatch, titles))):
            return WordColumn(delimiter, named[0], top), True
        if any(titles[i] for i in numbers) and all(titles[i] for i in words):
            return WordColumn(delimiter, column, top, guessed), sure
        if all(titles):  # a full row that is no header: the body has begun
            break
    return WordColumn(delimiter, column, int(bool(header)), guessed), sure


def _mostly(cells: list[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(1 for cell in cells if test(cell)) > len(cells)


def _is_wordlike(cell: str) -> bool:
    return cell[:1].isalpha() and " " not in cell and not any(map(str.isdigit, cell))
