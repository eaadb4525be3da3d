"""Word lists saved as JSON, in the shapes that people publish.

["apple", "berry"]                         an array
{"apple": 1, "berry": "a small fruit"}     an object whose keys are the words
{"title": "Fruit", "words": ["apple"]}     arrays inside an object
[{"word": "apple", "count": 7}]            records, in an array or one to a line
[["apple", 7], ["berry", 3]]               rows
"""

import re
import warnings
from collections.abc import Iterable

from unriddle._errors import InputError, InputWarning
from unriddle._json import json_values
from unriddle.words.reading.tables import WORD_TITLE

MAX_DEPTH = 32
MOST_BRACKETS = 5_000_000
_MOST_SECTIONS = 64  # an object with more keys is a dictionary, not a wrapper around arrays
_NOT_QUITE_JSON = re.compile(r"(?m)^[ \t]*+//.*|,(?=\s*+[\]}])")  # comment lines, last commas


def entries(text: str) -> list[str]:
    """The strings that stand where words should, in one JSON value or several."""
    text = _NOT_QUITE_JSON.sub(" ", text)
    values = [value for _, value in json_values(text, MOST_BRACKETS, parse_int=float)]
    try:
        found = _strings(values[0] if len(values) == 1 else values, MAX_DEPTH, False)
    except RecursionError:
        raise InputError(f"the JSON is nested more than {MAX_DEPTH} deep") from None
    return list(map(str.strip, found))


def _strings(value: object, depth: int, in_array: bool) -> list[str]:
    if depth < 0:
        raise RecursionError
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        parts = _parts_with_words(value, in_array)
        return [entry for part in parts for entry in _strings(part, depth - 1, False)]
    if not isinstance(value, list):
        return []
    texts = [item for item in value if isinstance(item, str)]
    if len(texts) == len(value):
        return texts
    if in_array and texts and any(isinstance(item, float) for item in value):
        return texts[:1]  # a row: a word with its figures and notes
    items = (item for item in value if not isinstance(item, float))
    return [entry for item in items for entry in _strings(item, depth - 1, True)]


def _parts_with_words(fields: dict[str, object], in_array: bool) -> Iterable[object]:
    """An object's keys, or those of its values that are or hold the words."""
    if all(key.isdigit() for key in fields):
        return fields.values()
    if len(fields) > _MOST_SECTIONS:
        return fields
    named = [value for key, value in fields.items() if WORD_TITLE.fullmatch(key)]
    if any(_is_word(value) or isinstance(value, dict) for value in named):
        return named[:1]
    if sections := [value for value in fields.values() if _holds_words(value)]:
        if len(sections) > 1 and not named and max(map(len, fields)) > 1:
            warnings.warn("the JSON's arrays are read as the words, not its keys", InputWarning, 2)
        return sections
    texts = list(filter(_is_word, fields.values()))
    if not (in_array and texts and len(fields) > 1):
        return fields
    if len(texts) > 1:
        raise InputError('several fields of a JSON record could be its word; name that one "word"')
    return texts


def _is_word(value: object) -> bool:
    return isinstance(value, str) and len(value.split()) <= 1


def _holds_words(value: object) -> bool:
    """Whether `value` is an array of words or of records, or wraps one. Definitions are not."""
    if isinstance(value, dict):
        return any(WORD_TITLE.fullmatch(key) and isinstance(value[key], list) for key in value)
    if not isinstance(value, list) or not value:
        return False
    return 2 * sum(_is_word(item) or isinstance(item, dict | list) for item in value) > len(value)
