"""Constant folding: a pure function of objects that are at hand is called now, by Python."""

from __future__ import annotations

import enum
import operator
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby, islice
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any

from unriddle.translate.analysis.purity import CHANGE_THEIR_FIRST
from unriddle.translate.classes import is_written_by_hand
from unriddle.translate.library import operators
from unriddle.translate.library.numbers.decisions import decide
from unriddle.translate.types import Int, parts
from unriddle.translate.values import Known, Value, boolean

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator

GETTERS = operator.itemgetter, operator.attrgetter
_IMMUTABLE = int, float, complex, str, bytes, range, type, enum.Enum, NoneType, UnionType, GETTERS
_LONGEST_FOLDED = 1024  # items of an iterator over constants
_MOST_KEYS, _MOST_RUNS = 1024, 32  # of a table that becomes comparisons


def fold(
    t: Translator,
    function: Any,
    arguments: Sequence[Value],
    keywords: Mapping[str, Value],
    is_part: bool = False,
) -> Value | None:
    """The result of a pure function of constants, unless it is new and could then be changed."""
    given = [*arguments, *keywords.values()]
    known = [value for value in given if isinstance(value, Known) and _is_inert(value)]
    is_operator = getattr(function, "__module__", "") in ("_operator", operators.__name__)
    is_look_up = t.facts.is_straight and not keywords and _is_look_up(given, known)
    if not (is_look_up or len(known) == len(given)):
        return None
    if not (is_operator or t.facts.is_pure(function)):
        return None
    if getattr(function, "__name__", "") in CHANGE_THEIR_FIRST or function is super:
        return None
    if is_look_up:
        return _fold_for_each_key(t, function, arguments)
    values, varies = [value.value for value in known], any(value.varies for value in known)
    try:
        result = function(
            *values[: len(arguments)], **dict(zip(keywords, values[len(arguments) :], strict=True))
        )
        if isinstance(result, Iterator):
            return _fold_iterator(t, result, varies)
    except Exception as error:
        raise t.throw(type(error)) from None
    return t.known(result, varies) if is_part or is_immutable(result) else None


def _is_look_up(given: Sequence[Value], known: Sequence[Known]) -> bool:
    """Whether all are constants, one of them a container, but for one int with few values."""
    match [value.type for value in given if value not in known]:
        case [Int(cls, low, high)] if cls is int and high - low < _MOST_KEYS:
            return any(isinstance(constant.value, Collection) for constant in known)
    return False


def _fold_for_each_key(t: Translator, function: Any, arguments: Sequence[Value]) -> Value | None:
    """`TABLE[key]`, `key in TABLE` and the like, as comparisons of the key."""
    key = next((value for value in arguments if not isinstance(value, Known)), None)
    if key is None or not isinstance(key.type, Int):
        return None
    results: list[int | None] = []
    errors: set[type[Exception]] = set()
    for number in range(key.type.low, key.type.high + 1):
        try:
            result = function(*(getattr(value, "value", number) for value in arguments))
        except LookupError as error:
            errors.add(type(error))
            result = None
        except Exception:
            return None
        else:
            if type(result) not in (int, bool) or abs(result) >> 32:
                return None
        results.append(result)
    classes = {type(result) for result in results} - {NoneType}
    if len(classes) != 1 or len(errors) > 1 or len(list(groupby(results))) > _MOST_RUNS:
        return None
    for error_class in errors:
        is_there = decide(t, [key], tuple(int(result is not None) for result in results))
        t.require(t.truth(is_there), error_class)
    found = decide(t, [key], tuple(results))
    return boolean(t.truth(found)) if bool in classes else found


def _is_inert(constant: Known) -> bool:
    """Whether it is plain data: not a function, an iterator, or a container that computes."""
    value = constant.value
    if isinstance(value, Iterator) or (callable(value) and not isinstance(value, type)):
        return False
    special = ("__len__", "__iter__", "__getitem__", "__contains__", "__missing__")
    is_special = any(is_written_by_hand(type(value), name) for name in special)
    return not is_special and all(part.cls is not defaultdict for part in parts(constant.type))


def is_immutable(result: Any) -> bool:
    if isinstance(result, tuple | frozenset):
        return all(map(is_immutable, result))
    return isinstance(result, _IMMUTABLE) or (
        type(result).__module__ == "numpy" and result.ndim == 0
    )


def _fold_iterator(t: Translator, iterator: Iterator[Any], varies: bool) -> Value | None:
    items = tuple(islice(iterator, _LONGEST_FOLDED + 1))
    if len(items) > _LONGEST_FOLDED or not is_immutable(items):
        return None
    return t.stream(partial(t.each, t.known(items, varies)))
