"""Word lists saved as JSON, in the shapes that people publish.

["apple", "berry"]                         an array
{"apple": 1, "berry": "a small fruit"}     an object whose keys are the words
{"title": "Fruit", "words": ["apple"]}     arrays inside an object
[{"word": "apple", "count": 7}]            records, in an array or one to a line
[["apple", 7], ["berry", 3]]               rows
"""

import json
import re
from collections.abc import Iterator

from unriddle._errors import InputError
from unriddle.words.tables import WORD_TITLE

MAX_DEPTH = 32
_MOST_SECTIONS = 64  # an object with more keys is a dictionary, not a wrapper around arrays
_GAP = re.compile(r"[\s,;]*")
_NOT_QUITE_JSON = re.compile(r"(?m)^[ \t]*+//.*|,(?=\s*+[\]}])")  # comment lines, last commas


def entries(text: str) -> list[str]:
    """The strings that stand where words should, in one JSON value or several."""
    text = _NOT_QUITE_JSON.sub(" ", text)
    try:
        return [entry.strip() for value in _values(text) for entry in _strings(value, MAX_DEPTH)]
    except json.JSONDecodeError as error:
        raise InputError(
            f"not valid JSON: {error.msg}. If this is a plain list, use --input-format words",
            error.lineno,
            error.colno,
        ) from None
    except RecursionError:
        raise InputError(f"the JSON is nested more than {MAX_DEPTH} deep") from None


def _values(text: str) -> Iterator[object]:
    decoder = json.JSONDecoder(parse_int=float)  # int() refuses a very long number
    at = 0
    while (gap := _GAP.match(text, at)) and gap.end() < len(text):
        value, at = decoder.raw_decode(text, gap.end())
        yield value


def _strings(value: object, depth: int) -> list[str]:
    if depth < 0:
        raise RecursionError
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        value = _parts_with_words(value)
    if not isinstance(value, list):
        return []
    texts = [item for item in value if isinstance(item, str)]
    if len(texts) == len(value):
        return texts
    if len(value) <= _MOST_SECTIONS and depth < MAX_DEPTH and _is_row(value, len(texts)):
        return texts[:1]
    return [entry for item in value for entry in _strings(item, depth - 1)]


def _is_row(items: list[object], texts: int) -> bool:
    """Whether `items` are a word with its figures and notes, as in ["apple", "noun", 7]."""
    return texts > 0 and any(isinstance(item, float) for item in items)


def _parts_with_words(record: dict[str, object]) -> list[object]:
    if len(record) > _MOST_SECTIONS:
        numbered = all(key.isdigit() for key in record)
        return list(record.values() if numbered else record)
    if all(key.isdigit() for key in record):
        return list(record.values())
    named = [value for key, value in record.items() if WORD_TITLE.fullmatch(key)]
    if any(_is_word(value) or isinstance(value, dict) for value in named):
        return named[:1]
    sections = [value for value in record.values() if _holds_words(value)]
    return sections or list(record)


def _is_word(value: object) -> bool:
    return isinstance(value, str) and len(value.split()) <= 1


def _holds_words(value: object) -> bool:
    """Whether `value` is an array of words or of records, rather than of definitions."""
    if not isinstance(value, list) or not value:
        return False
    return 2 * sum(_is_word(item) or isinstance(item, dict | list) for item in value) > len(value)
