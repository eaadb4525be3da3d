"""What the readers of all forms share: the user's hints, and the result.

An *entry* is whatever stands where a word should. Whether it is one is decided later, so that
"mother-in-law" is skipped whole and never read as "mother".
"""

from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import Any, NamedTuple

SAMPLE = 400  # lines or values that detection looks at
SCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx")

_MOST_NAMED = 6  # in a message

Columns = dict[str, list[str]]
"""Columns by their titles, each with a cell for every entry."""


class Hints(NamedTuple):
    """What the user's options and the file's name say about a list."""

    input_format: str
    header: bool | None
    column: str | None
    encoding: str | None
    suffix: str

    @property
    def names(self) -> list[str]:
        """The fields or variables that `column` names."""
        return [name.strip() for name in self.column.lower().split(",")] if self.column else []

    @property
    def is_table(self) -> bool:
        """Whether the options say that it is a table, whatever it looks like."""
        return self.input_format == "csv" or self.column is not None

    @property
    def suggests_table(self) -> bool:
        """Whether the options or the name do."""
        return self.is_table or self.suffix in (".csv", ".tsv")


class Entries(NamedTuple):
    """The entries of a list, and the form that they were found in, as the user is told it."""

    entries: list[str]
    form: str
    beside: Callable[[], Columns] | None = None  # in a table or JSON, what stands beside each
    has_digits: bool = False  # anywhere in its first lines


def table_form(column: int, has_header: bool) -> str:
    """The form of a list whose words are in this column, counted from 0."""
    return f"column {column + 1} of a table{' with a header' * has_header}"


def is_wordlike(cell: object) -> bool:
    """Whether a cell or a value could be a word, rather than a number, a code or a phrase."""
    if not isinstance(cell, str):
        return False
    return cell[:1].isalpha() and len(cell.split()) == 1 and not any(map(str.isdigit, cell))


def mostly(test: Callable[[Any], object], values: Collection[Any]) -> bool:
    """Whether more than half of the values pass."""
    return 2 * sum(1 for value in values if test(value)) > len(values)


def listed(names: Iterable[str]) -> str:
    """The first few of some names from a file, for a message."""
    shown = [repr(name[:30]) for name in islice(names, _MOST_NAMED + 1)]
    return ", ".join(shown[:_MOST_NAMED] + ["…"] * (len(shown) > _MOST_NAMED))
