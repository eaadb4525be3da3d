"""Word lists saved as tables: which column holds the words, and how many rows stand above them.

A header that has `word` decides. Without one, "apple,berry" is two words, but "apple,1042" and
"apple<TAB>a round fruit" are rows, because a column is plainly not words.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from unriddle._errors import InputError, argument, warn
from unriddle.words.reading.entries import (
    Columns,
    Entries,
    Hints,
    is_wordlike,
    listed,
    mostly,
    table_form,
)
from unriddle.words.reading.titles import FOOTERS, LIKE_WORD, NOT_WORD, NUMBERS, WORD, are_titles

Row = list[str]

_SPACES = " "  # as a delimiter: any run of white space
_NUMBER = re.compile(r"[-+$#(]?[\d.,][-+\d.,:/' \u00a0\u202feE%)]*").fullmatch
_REMARK = re.compile(r"[ \t]# .*")
_COMMENT = re.compile(r" #(?!\d).*")  # not "#1", which may be a cell
_OUTER_BAR = re.compile(r"(?m)^\|(?=.*\|$)")  # as in Markdown
_CELL_OF_SEVERAL_LINES = re.compile(
    r'(?m)(?:^"(?:[^"\t|\n]|"")++\n(?:[^"\t|]|"")*+'  # in the first column
    r'|[\t|]"(?![\t|])(?:[^"\n]|"")++\n(?:[^"]|"")*+)"(?:[\t|]|$)'
)
_HEADER_DEPTH = 10  # a header may stand under this many lines of titles
_FORCED, _FORCED_AND_WIDE, _BESIDE_OTHERS, BY_TITLE = range(4)  # ever stronger evidence


class WordColumn(NamedTuple):
    """Where the words of a table are."""

    delimiter: str
    column: int
    top: int  # the rows above the first word, blank ones and comments aside
    evidence: int
    is_guess: bool
    untitled: int = 0  # columns before the first title

    def read(self, rows: Callable[[], Iterable[Row]]) -> Entries:
        """The column's cells in all the rows that `rows` gives."""
        form = table_form(self.column, bool(self.top))
        if self.is_guess:
            advice = f"{argument('column')}, or {argument('input_format', 'words')} for every word"
            warn(f"the list is read as {form}; if that is wrong, use {advice}")
        cells = (row[self.column] for row in self._parts(rows())[1] if len(row) > self.column)
        entries = list(filter(None, map(str.strip, cells)))
        if entries and entries[-1].lower() in FOOTERS:
            warn(f"the last row's {entries[-1]!r} is read as a word; delete it if it is a footer")
        return Entries(entries, form, lambda: self._other_columns(rows()))

    def _parts(self, rows: Iterable[Row]) -> tuple[Row, Iterator[Row]]:
        """The header, and the rows below it. Files that were joined repeat their header."""
        rest = iter(rows)
        *_, header = [[], *islice(rest, self.top)]
        return header, filter(header.__ne__, rest) if len(header) > 1 else rest

    def _other_columns(self, rows: Iterable[Row]) -> Columns:
        header, rest = self._parts(rows)
        titles = dict(enumerate(header, self.untitled))
        body = [row for row in rest if "".join(row[self.column :][:1]).strip()]
        return {
            titles.get(i, "").strip().lower() or f"column {i + 1}": list(map(str.strip, cells))
            for i, cells in enumerate(zip_longest(*body, fillvalue=""))
            if i != self.column
        }


def sample_rows(lines: list[str]) -> dict[str, list[Row]]:
    """The rows of a list's first `lines`, as each delimiter that they have would cut them."""
    text = _REMARK.sub("", "\n".join(lines))
    delimiters = [each for each in "\t,;|" if each in text] or [","]
    return {
        each: [list(map(str.strip, row)) for row in all_rows(text, each, strict=False)]
        for each in (*delimiters, _SPACES)
    }


def all_rows(text: str, delimiter: str, strict: bool = True) -> Iterator[Row]:
    """The rows that are neither blank nor comments."""
    lines = io.StringIO(_OUTER_BAR.sub("", text) if delimiter == "|" else text)
    rows: Iterable[Row]
    if delimiter == _SPACES:
        rows = map(str.split, _COMMENT.sub("", text).split("\n"))
        rows = (list(map(_unquoted, row)) for row in rows) if '"' in text else rows
    elif delimiter in "\t|" and not ('"' in text and _CELL_OF_SEVERAL_LINES.search(text)):
        # Here a quote is as often an entry, or a quotation, as the start of a quoted cell.
        rows = (line.split(delimiter) for line in lines)
        rows = (list(map(_unquoted, row)) for row in rows) if '"' in text else rows
    else:
        rows = reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        yield from _uncommented(rows, is_noted=strict and delimiter != _SPACES)
    except csv.Error as error:
        raise InputError(f"not valid CSV: {error}", reader.line_num) from None


def _uncommented(rows: Iterable[Row], is_noted: bool) -> Iterator[Row]:
    """A comment that has only titles is the header. One that may be data can be noted."""
    above: Row = []
    for row in filter(lambda row: "".join(row).strip(), rows):
        if not ("#" in row[0] and _is_comment(row)):
            yield (above := row)
        elif not above and are_titles(titles := [cell.strip("# \n").lower() for cell in row]):
            yield (above := titles)
        elif is_noted and len(row) == len(above) > 1 and not is_wordlike(row[0].strip("# ")):
            warn(f"rows that start with '#', such as {listed(row[:1])}, are skipped as comments")
            is_noted = False


def _is_comment(row: Row) -> bool:
    return row[0].lstrip().startswith("#") and (row[0].strip() != "#" or len(row) == 1)


def find_column(samples: dict[str, list[Row]], hints: Hints) -> WordColumn | None:
    """The column with the best evidence, by any delimiter, or None if the rows are just words."""
    found = [_column_of(rows, delimiter, hints) for delimiter, rows in samples.items() if rows]
    best = max(filter(None, found), key=lambda column: column.evidence, default=None)
    if best is None or not hints.column:
        return best
    rows = samples[best.delimiter]
    if best.top and hints.column.lower() in map(str.lower, rows[best.top - 1]):
        return best
    width = max(map(len, rows))
    if not (hints.column.isdecimal() and 1 <= float(hints.column) <= width):
        choices = f"from 1 to {width} or a title, such as {listed(rows[max(0, best.top - 1)])}"
        raise InputError(f"{argument('column')} must be {choices}, not {hints.column!r}")
    return best._replace(column=int(hints.column) - 1, is_guess=False)


def _column_of(rows: list[Row], delimiter: str, hints: Hints) -> WordColumn | None:
    """The column with a title such as `word`, or else the first of words beside other things."""
    top = 0 if hints.header is False else _header_row(rows, delimiter, hints)
    header, body = [cell.lower() for cell in rows[top - 1]] if top else [], rows[top:]
    words, numbers, phrases = _kinds(body)
    untitled = int(0 in numbers and _lacks_first_title(header, body, words))
    header = [""] * untitled + header
    others = numbers + phrases + [i for i, title in enumerate(header) if title in NOT_WORD]
    for wanted in ([hints.column.lower()] if hints.column else [], WORD, LIKE_WORD):
        if titled := [i for i, title in enumerate(header) if title in wanted]:
            is_usual = hints.suggests_table and (len(header) == 1 or "word" in header)
            is_sure = others or is_usual or hints.header or hints.column
            evidence = BY_TITLE if words or hints.column else _FORCED_AND_WIDE  # it may be a title
            return WordColumn(delimiter, titled[0], top, evidence, not is_sure, untitled)

    words = [i for i in words if i not in others] or words
    is_only = len(words) == 1
    is_even = any(2 * sum(any(row[i : i + 1]) for row in body) > len(body) for i in others)
    is_ragged_table = is_only and others and delimiter != _SPACES
    if is_ragged_table or (is_even and (is_only or (words and len(rows) > 1))):
        odd_header = top and not hints.header and NOT_WORD.isdisjoint(header)
        after_phrases = words[0] and not (top or numbers)
        is_guess = bool(odd_header or after_phrases or not (is_only and is_even))
        return WordColumn(delimiter, words[0], top, _BESIDE_OTHERS, is_guess)
    is_wide = any(len(row) > 1 for row in rows) and (delimiter != _SPACES or bool(hints.column))
    evidence = _FORCED_AND_WIDE if is_wide else _FORCED
    return WordColumn(delimiter, 0, top, evidence, is_wide) if hints.is_table else None


def _lacks_first_title(header: Row, body: list[Row], words: list[int]) -> bool:
    """Whether the rows are numbered in a column that has no title, as R and pandas write them."""
    if not header or any(len(row) != len(header) + 1 for row in body):
        return False
    is_in_place = any(header[i] in LIKE_WORD for i in words if i < len(header))
    return not (is_in_place and header[0] in NUMBERS)


def _header_row(rows: list[Row], delimiter: str, hints: Hints) -> int:
    """The number of the header's row, from 1, or 0 if there is none."""
    first_rows = [[cell.lower() for cell in row if cell] for row in rows[:_HEADER_DEPTH]]
    asked = hints.column.lower() if hints.column and not hints.column.isdecimal() else None
    for top, titles in enumerate(first_rows, 1):
        if asked in titles or are_titles(titles):
            return top

    # With weaker signs than those, only the first row that has a word can be a header.
    top = next((i for i, row in enumerate(first_rows, 1) if any(map(is_wordlike, row))), 1)
    titles, body = first_rows[top - 1], rows[top:]
    _, numbers, phrases = _kinds(body)
    above_numbers = [cell for i, cell in enumerate(rows[top - 1]) if cell and i in numbers]
    if above_numbers and not any(map(_NUMBER, above_numbers)):
        return top
    if body and rows[top - 1][:1] == [""] and 0 in numbers and body[0][:1] in (["0"], ["1"]):
        return top  # the rows' numbers have no title, as from R or pandas
    if delimiter != _SPACES and body and not above_numbers:
        is_table = hints.suggests_table or (len(rows[top - 1]) > 1 and numbers + phrases)
        others = NOT_WORD.intersection(titles) - {cell.lower() for row in body for cell in row}
        if is_table and not LIKE_WORD.isdisjoint(titles):
            return top
        if len(titles) > 1 and ("word" in titles or 2 * len(others) >= len(titles)):
            return top
    return int(bool(hints.header))


def _kinds(rows: list[Row]) -> tuple[list[int], list[int], list[int]]:
    """The columns of words, of numbers and of phrases. The last two may be mostly empty."""
    words, numbers, phrases = [], [], []
    for i, column in enumerate(zip_longest(*rows, fillvalue="")):
        cells = list(filter(None, column))
        if 2 * sum(map(is_wordlike, cells)) > len(rows):
            words.append(i)
        elif mostly(_NUMBER, cells):
            numbers.append(i)
        elif cells and 2 * sum(len(cell.split()) > 1 for cell in cells) >= len(cells):
            phrases.append(i)
    return words, numbers, phrases


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
