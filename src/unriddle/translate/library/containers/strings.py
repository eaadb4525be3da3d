"""What only strings do. Most of their methods are in `prelude.strings`."""

from __future__ import annotations

import enum
import re
from typing import TYPE_CHECKING

from unriddle.translate.emitter.boxing import describe
from unriddle.translate.library.containers import sequences
from unriddle.translate.library.numbers import floats
from unriddle.translate.library.table import emits
from unriddle.translate.prelude import strings
from unriddle.translate.runtime import sequences as routines
from unriddle.translate.runtime.machine import UNUSUAL
from unriddle.translate.types import CHARACTER, SMALL, STR, Int
from unriddle.translate.values import Known, Untranslatable, Value

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator

_CODE = Int(int, 0, 0x10FFFF)
_BASES = {"": 10, "d": 10, "b": 2, "o": 8, "x": 16}


@emits(ord)
def _ord(t: Translator, text: Value) -> Value:
    if text.type.cls is not str:
        raise Untranslatable(f"it takes `ord` of {describe(text)}")
    character = t.lower(text) if text.type == CHARACTER else t.unbox(t.box(text), CHARACTER)
    return Value(_CODE, character.register)


@emits(chr)
def _chr(t: Translator, code: Value) -> Value:
    return Value(CHARACTER, t.narrow(sequences.as_index(t, code), _CODE, UNUSUAL).register)


@emits(str)
def to_str(t: Translator, value: Value) -> Value:
    if value.type.cls is str:
        return value
    if not isinstance(value.type, Int) or value.type.is_bool:
        raise Untranslatable(f"it turns {describe(value)} into a string")
    return Value(STR, t.runtime(routines.decimal, t.narrow(value, SMALL, UNUSUAL).register))


@emits(format)
def formatted(t: Translator, value: Value, spec: Value) -> Value:
    text = spec.value if isinstance(spec, Known) else None
    parts = isinstance(text, str) and re.fullmatch("(0?)([0-9]{0,3})([dbox]?)", text)
    if not parts or value.type.cls is not int:
        raise Untranslatable(f"it formats {describe(value)} in this way")
    zero, width, letter = parts.groups()
    options = map(t.known, (_BASES[letter], int(width or 0), bool(zero)))
    return t.call(t.known(strings.format_int), t.narrow(value, SMALL, UNUSUAL), *options)


@emits(int)
def _int(t: Translator, value: Value, base: Value | None = None) -> Value:
    if base:
        if value.type.cls is not str or base.type.cls is not int:
            raise Untranslatable("it calls `int` with these arguments")
        return t.call(t.known(strings.parse_digits), value, base)
    if value.type.cls is str:
        return t.call(t.known(strings.parse_int), value)
    if isinstance(value.type.cls, enum.EnumType) and not issubclass(value.type.cls, int):
        raise Untranslatable(f"it takes `int` of {describe(value)}")
    return floats.whole(t, value, "trunc")


@emits(str.rfind)
def _rfind(t: Translator, text: Value, part: Value) -> Value:
    if part.type != CHARACTER:
        return t.call(t.known(strings.find_last), text, part)
    code = t.tag(t.lower(part).register)
    return Value(sequences.INDEX, t.runtime(routines.find_last_word, t.box(text), code))


@emits(str.join, bytes.join)
def _join(t: Translator, separator: Value, parts: Value) -> Value:
    items = (
        t.call(t.known(list), parts) if parts.type.cls is str else sequences.as_sequence(t, parts)
    )
    word = t.runtime(routines.join, t.box(separator), sequences.boxed(t, items))
    return sequences.made(t, separator.type.cls, CHARACTER, word)
