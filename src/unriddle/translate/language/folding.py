"""Constant folding: a pure function of objects that are at hand is called now, by Python."""

from __future__ import annotations

import enum
import operator
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any

from unriddle.translate.analysis.purity import CHANGE_THEIR_FIRST
from unriddle.translate.classes import is_written_by_hand
from unriddle.translate.library import operators
from unriddle.translate.types import parts
from unriddle.translate.values import Known, Value

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator

GETTERS = operator.itemgetter, operator.attrgetter
_IMMUTABLE = int, float, complex, str, bytes, range, type, enum.Enum, NoneType, UnionType, GETTERS
_LONGEST_FOLDED = 1024  # items of an iterator over constants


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
    if len(known) < len(given) or not (is_operator or t.facts.is_pure(function)):
        return None
    if getattr(function, "__name__", "") in CHANGE_THEIR_FIRST or function is super:
        return None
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
