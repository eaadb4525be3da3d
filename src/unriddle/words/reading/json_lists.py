"""The words in JSON, or in the same kinds of value from source code.

A `word` field or a `words` array decides, at any depth. Without one, the shape does:

    ["apple", "berry"]                         an array
    {"apple": 1, "berry": "a small fruit"}     an object whose keys are the words
    {"title": "Fruit", "list": ["apple"]}      arrays inside an object
    [{"name": "apple", "count": 7}]            records with one field of words
    [["apple", 7], ["berry", 3]]               rows, which are read as any table is

Values that stand in the same place, such as one field of all the records, are judged together.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from unriddle._errors import InputError, argument
from unriddle._json import json_values
from unriddle.words.reading import tables
from unriddle.words.reading.entries import Hints, is_wordlike, listed, warn
from unriddle.words.reading.titles import LIKE_WORD, NOT_WORD, WORD

MOST_BRACKETS = 5_000_000
_MOST_FIELDS = 64  # an object with more keys is a dictionary
_SAMPLE = 400  # values that detection looks at

_Fields = dict[str, list[Any]]
"""Some objects' keys, each with its values in all of them."""


def decode(text: str) -> object:
    """The value in `text`, or a list of them if it has several."""
    values = [value for _, value in json_values(text, MOST_BRACKETS, parse_int=float)]
    return values[0] if len(values) == 1 else values


def entries(value: object, hints: Hints) -> list[str]:
    """The strings that stand where words should."""
    try:
        values = [value]
        if hints.column and not _is_rows(value):
            values = _named(values, {name.strip() for name in hints.column.lower().split(",")})
            if not values:
                keys = listed(_fields(_items([value]))) or "no names"
                raise InputError(f"nothing is named {hints.column!r}; the top level has {keys}")
            hints = hints._replace(column=None)
        return list(map(str.strip, _entries(values, hints)))
    except RecursionError:
        raise InputError("the list is nested too deeply") from None


def _entries(values: list[Any], hints: Hints) -> list[str]:
    if len(values) == 1 and _is_rows(values[0]):
        return _from_rows(values[0], hints)
    items = _items(values)
    found = [item for item in items if isinstance(item, str)]
    if len(found) == len(items) or not (fields := _fields(items)):
        return found
    are_records = any(len(field) > 1 for field in fields.values()) or (
        isinstance(values[0], list) and len(items) == 1 < len(fields)
    )
    if (
        not are_records
        and 2 * sum(map(is_wordlike, fields)) < len(fields)
        and WORD.isdisjoint(fields)
    ):
        keys = list(fields)  # numbers or ids
    elif not are_records and len(fields) > _MOST_FIELDS:
        keys = []
    else:
        keys = _titled_keys(fields, are_records) or _likely_keys(fields, are_records)
    return found + (_entries(_values(fields, keys), hints) if keys else list(fields))


def _titled_keys(fields: _Fields, are_records: bool) -> list[str]:
    """The keys `word` and `words`, or else those that have one somewhere below them."""
    keys = [key for key in fields if key.lower() in WORD and _has_text(fields[key], are_records)]
    keys = keys or [key for key in fields if _named(fields[key], WORD)]
    if keys and not are_records:
        arrays = _arrays(fields)
        keys = [key for key in keys if key in arrays] or keys  # beside a list, a "word" is a remark
        if len(arrays) > 1:
            _warn_of_guess(f"{listed(keys)}, among the arrays {listed(arrays)}")
    return keys


def _likely_keys(fields: _Fields, are_records: bool) -> list[str]:
    """The untitled fields that hold the words. None do, if the keys themselves are the words."""
    arrays, texts = _arrays(fields), [key for key in fields if _mostly_words(fields[key])]
    titled = [key for key in texts if key.lower() in LIKE_WORD]
    texts = titled or [key for key in texts if key.lower() not in NOT_WORD] or texts
    if are_records and texts and (titled or not arrays):
        if len(texts) > 1:
            cause = f"several fields could be a record's word: {listed(texts)}"
            raise InputError(f"{cause}; choose one with {argument('column')}")
        return texts

    objects = [key for key in fields if isinstance(fields[key][0], dict)]
    shared = [field for field in _fields(_values(fields, objects)).values() if len(field) > 1]
    if len(objects) == len(fields) and shared and not are_records:  # a record for each word
        keys, is_sure = [], not arrays
    elif arrays:
        by_letter = max(map(len, arrays)) == 1
        keys, is_sure = arrays, by_letter or (len(arrays) == 1 and not (are_records and texts))
    elif len(objects) == 1 and (are_records or len(fields[objects[0]][0]) > len(fields)):
        keys, is_sure = objects, False
    else:
        keys = titled
        is_sure = not (objects or are_records) and LIKE_WORD.isdisjoint(map(str.lower, fields))
    if not is_sure:
        _warn_of_guess(f"{listed(keys)} in an object, not its keys" if keys else "an object's keys")
    return keys


def _warn_of_guess(source: str) -> None:
    warn(f"the words are taken from {source}; if that is wrong, use {argument('column')}")


def _from_rows(rows: list[list[Any]], hints: Hints) -> list[str]:
    cells = [[cell if isinstance(cell, str) else "0" for cell in row] for row in rows]
    if table := tables.find_column({",": cells[:_SAMPLE]}, hints):
        return table.read(cells).entries
    if len(rows) > 1 and len({len(row) for row in rows}) == 1 < len(rows[0]):
        _warn_of_guess("every cell of the rows")
    return [item for item in _items(rows) if isinstance(item, str)]


def _items(values: list[Any]) -> list[Any]:
    """`values`, with each array among them replaced by its items, to any depth."""
    items = []
    for value in values:
        if isinstance(value, list):
            items += _items(value)
        else:
            items.append(value)
    return items


def _fields(items: list[Any]) -> _Fields:
    fields = defaultdict(list)
    for item in items:
        if isinstance(item, dict):
            for key, value in item.items():
                fields[key].append(value)
    return fields


def _values(fields: _Fields, keys: Collection[str]) -> list[Any]:
    return [value for key in keys for value in fields[key]]


def _named(values: list[Any], names: Collection[str]) -> list[Any]:
    """The values, other than numbers, under the outermost keys that have one of these names."""
    fields = _fields(_items(values))
    keys = [key for key in fields if key.lower() in names and _has_text(fields[key], True)]
    return _values(fields, keys) or (_named(_values(fields, fields), names) if fields else [])


def _has_text(values: list[Any], phrases_too: bool) -> bool:
    """Whether a field holds words or might, as a count or a dictionary's definition does not."""
    if isinstance(values[0], list | dict) or phrases_too:
        return not any(isinstance(value, float) for value in values) or _mostly_words(values)
    return is_wordlike(values[0])


def _mostly_words(values: list[Any]) -> bool:
    sample = [value for value in values[:_SAMPLE] if value is not None]
    return 2 * sum(map(is_wordlike, sample)) > len(sample)


def _has_array(values: list[Any]) -> bool:
    """Whether `values` are or hold an array of words, of rows or of records."""
    items = _items([value[:_SAMPLE] for value in values[:_SAMPLE] if isinstance(value, list)])
    if _mostly_words(items) or any(isinstance(item, dict) for item in items):
        return True
    inner = _fields([value for value in values[:_SAMPLE] if isinstance(value, dict)])
    return _is_rows(values[0]) or (
        len(inner) <= _MOST_FIELDS and any(map(_has_array, inner.values()))
    )


def _arrays(fields: _Fields) -> list[str]:
    return [key for key in fields if key.lower() not in NOT_WORD and _has_array(fields[key])]


def _is_rows(value: Any) -> bool:
    if not (isinstance(value, list) and value and all(isinstance(row, list) for row in value)):
        return False
    return any(isinstance(cell, str) for cell in value[0])
