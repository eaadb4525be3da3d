"""The words in JSON.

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
from itertools import islice
from typing import Any

from unriddle._errors import InputError, argument, warn
from unriddle.words.reading.entries import SAMPLE, Columns, Hints, is_wordlike, listed, mostly
from unriddle.words.reading.forms import tables
from unriddle.words.reading.titles import LIKE_WORD, NOT_WORD, WORD

_MOST_FIELDS = 64  # an object with more keys is a dictionary

_Fields = dict[str, list[Any]]
"""Some objects' keys, each with its values in all of them."""


def entries(value: object, hints: Hints) -> list[str]:
    """The strings that stand where words should."""
    try:
        if not hints.column or _is_rows(value):
            found = _entries([value], hints)
        elif named := _named([value], hints.names):
            found = _entries(named, hints._replace(column=None))
        else:
            keys = listed(_fields(_items([value]))) or "no names"
            raise InputError(f"nothing is named {hints.column!r}; the top level has {keys}")
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    return list(map(str.strip, found))


def numbers_beside(value: object, found: list[str]) -> Columns:
    """The numbers that the entries are keys to, or share a record or a row with."""
    columns: dict[str, dict[str, str]] = defaultdict(dict)
    waiting = [("", value)]
    for key, item in waiting:
        if isinstance(item, float):
            columns["value"].setdefault(key.strip(), _digits(item))
        elif isinstance(item, list | dict):
            fields = item if isinstance(item, dict) else dict(enumerate(item, 1))
            names = [key, *(each for each in fields.values() if isinstance(each, str))]
            for name, field in fields.items():
                if isinstance(field, float) and len(fields) <= _MOST_FIELDS:
                    title = name.lower() if isinstance(name, str) else f"column {name}"
                    columns[title].update(dict.fromkeys(map(str.strip, names), _digits(field)))
                if not isinstance(field, str):
                    waiting.append((name if isinstance(name, str) else "", field))
    filled = {t: cells for t, cells in columns.items() if mostly(cells.get, found[:SAMPLE])}
    return {title: [cells.get(entry, "") for entry in found] for title, cells in filled.items()}


def _digits(number: float) -> str:
    """A number in a form that no one could take for thousands."""
    return f"{number:.17e}"


def _entries(values: list[Any], hints: Hints) -> list[str]:
    if len(values) == 1 and _is_rows(values[0]):
        cells = [[cell if isinstance(cell, str) else "0" for cell in row] for row in values[0]]
        if table := tables.find_column({",": cells[:SAMPLE]}, hints):
            return table.read(lambda: cells).entries
        if len(cells) > 1 and len(set(map(len, cells))) == 1 < len(cells[0]):
            warn(f"every cell of the rows is read; to choose one, use {argument('column')}")
    items = _items(values)
    found = [item for item in items if isinstance(item, str)]
    objects = [] if len(found) == len(items) else [i for i in items if isinstance(i, dict)]
    if len(objects) == 1 and _is_dictionary(objects[0]):
        return found + list(objects[0])
    if not (fields := _fields(objects)):
        return found
    is_lone_record = isinstance(values[0], list) and len(items) == 1 < len(fields)
    are_records = is_lone_record or _share_a_key(fields)
    keys = _keys_above_words(fields, are_records)
    others = [each for each in objects if each.keys().isdisjoint(keys)] if are_records else []
    if keys and (lost := sum(map(_may_hold_a_word, others))):
        warn(f"{lost:,} of the {len(objects):,} records have no {listed(keys)}, and are skipped")
    return found + (_entries(_values(fields, keys), hints) if keys else list(fields))


def _may_hold_a_word(record: dict[str, Any]) -> bool:
    return any(is_wordlike(value) and key.lower() not in NOT_WORD for key, value in record.items())


def _is_dictionary(keys: Collection[str]) -> bool:
    return len(keys) > _MOST_FIELDS and mostly(is_wordlike, list(islice(keys, SAMPLE)))


def _keys_above_words(fields: _Fields, are_records: bool) -> list[str]:
    """The keys whose values hold the words. None do, if the keys themselves are the words."""
    if not are_records and not any(map(is_wordlike, fields)):  # numbers or ids
        return list(fields)
    if not are_records and _is_dictionary(fields):
        return []
    arrays = _likeliest([key for key in fields if _has_array(fields[key])])
    titled = [key for key in fields if key.lower() in WORD and _has_text(fields[key], are_records)]
    if titled := titled or [key for key in fields if _named(fields[key], WORD)]:
        keys = [key for key in titled if key in arrays] or titled  # beside a list, one is a remark
        may_be_an_entry = isinstance(fields[keys[0]][0], str) and len(fields) > 1  # of a dictionary
        is_open = may_be_an_entry or len({*keys, *arrays}) > 1
        return titled if are_records else _guess(keys, fields, is_open)

    texts = [key for key in fields if mostly(is_wordlike, list(filter(None, fields[key][:SAMPLE])))]
    titled = [key for key in texts if key.lower() in LIKE_WORD]
    if are_records and (titled or (texts and NOT_WORD.issuperset(arrays))):
        if len(texts := titled or _likeliest(texts)) > 1:
            cause = f"several fields could be a record's word: {listed(texts)}"
            raise InputError(f"{cause}; choose one with {argument('column')}")
        return texts
    objects = [key for key in fields if isinstance(fields[key][0], dict)]
    if objects == [*fields] and not are_records and _share_a_key(_fields(_values(fields, objects))):
        return _guess([], fields, bool(arrays))  # each key has a record
    if arrays:
        are_several = len(arrays) > 1 and max(map(len, arrays)) > 1  # unless it is one to a letter
        return _guess(arrays, fields, are_several or bool(are_records and texts))
    if len(objects) == 1 and (are_records or len(fields[objects[0]][0]) > len(fields)):
        return _guess(objects, fields, True)
    return _guess(titled, fields, bool(objects or are_records or LIKE_WORD & fields.keys()))


def _likeliest(keys: list[str]) -> list[str]:
    return [key for key in keys if key.lower() not in NOT_WORD] or keys


def _share_a_key(fields: _Fields) -> bool:
    return any(len(values) > 1 for values in fields.values())


def _guess(keys: list[str], fields: _Fields, is_open: bool) -> list[str]:
    if is_open:
        source = listed(keys) or "an object's keys"
        if keys and (others := listed(key for key in fields if key not in keys)):
            source += f", and not from {others}"
        warn(f"the words are taken from {source}; if that is wrong, use {argument('column')}")
    return keys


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
    is_phrase = isinstance(values[0], str) and not is_wordlike(values[0])
    return not mostly(_is_data, values[:SAMPLE]) and (phrases_too or not is_phrase)


def _is_data(value: object) -> bool:
    """Whether a value tells of its key: a number, a flag, a row of those, or a record of facts."""
    if isinstance(value, dict):
        return len(value) <= _MOST_FIELDS and mostly(NOT_WORD.__contains__, value)
    items = value[:SAMPLE] if isinstance(value, list) else [value]
    return mostly(lambda item: isinstance(item, float | bool), items)


def _has_array(values: list[Any]) -> bool:
    """Whether `values` are or hold arrays of words, of rows or of records."""
    inner = _fields(values[:SAMPLE])
    if len(inner) <= _MOST_FIELDS and any(map(_has_array, inner.values())):
        return True
    items = [item for v in values[:SAMPLE] if isinstance(v, list) for item in v[:SAMPLE]]
    return mostly(lambda item: is_wordlike(item) or isinstance(item, dict | list), items)


def _is_rows(value: Any) -> bool:
    if not (isinstance(value, list) and value and all(isinstance(row, list) for row in value)):
        return False
    return any(isinstance(cell, str) for cell in value[0])
