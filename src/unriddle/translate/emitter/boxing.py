"""Moving values between registers and the heap, and from one type to a wider one."""

from __future__ import annotations

import enum
from collections.abc import Iterator

from unriddle.translate import classes
from unriddle.translate.backend.code import Register, float_literal
from unriddle.translate.emitter.writer import VM, Writer
from unriddle.translate.runtime import numbers, objects, sequences
from unriddle.translate.runtime.machine import MISFIT, OVERFLOW
from unriddle.translate.runtime.objects import LIMB_BITS, Number
from unriddle.translate.types import (
    CHARACTER,
    COMPLEX,
    FLOAT,
    NEVER,
    NONE,
    SMALL,
    STATIC,
    UNBOUND,
    UNKNOWN,
    WORD,
    Float,
    Instance,
    Int,
    Record,
    Type,
    Union,
    is_numpy,
)
from unriddle.translate.values import Known, NeedsConstant, Static, Value, record


class Boxing(Writer):
    def lower(self, value: Value) -> Value:
        """The same value in registers, if it was only known. A record's fields stay known."""
        if not isinstance(value, Known):
            return value
        kind, thing = value.type, value.value
        if isinstance(kind, Record):
            fields = (self.known(field, value.varies) for field in classes.dismantle(thing))
            result = record(*fields, cls=kind.cls)
            result.origin = value
            return result
        if kind == STATIC:
            raise NeedsConstant(f"it stores {describe(value)}, or chooses one as it runs")
        if kind == NONE:
            return Value(NONE)
        if isinstance(kind, Int) and (kind.is_bool or not value.varies):
            literal = ("false", "true")[bool(thing)] if kind.is_bool else str(int(thing))
            return Value(kind if kind.is_bool else Int(kind.cls, int(thing), int(thing)), literal)
        if not value.varies:
            if isinstance(kind, Float):
                return Value(kind, float_literal(thing))
            if kind == COMPLEX:
                return complex_of(float_literal(thing.real), float_literal(thing.imag))
            if kind == CHARACTER:
                return Value(kind, str(ord(thing)))
        word = self.constant(thing)
        if isinstance(kind, Int) and kind.is_within(SMALL):
            return Value(kind, self.untag(word))
        return Value(kind, word) if is_boxed(kind) else self.unbox(word, kind, is_checked=True)

    def kind_of(self, cls: type) -> int:
        return self.facts.classes.kind_of(cls)

    # Ints

    def resize(self, number: Value, bits: int) -> Register:
        """An int's register at another width, at which it must fit."""
        number = self.lower(number)
        assert isinstance(number.type, Int)
        own, register = number.type.bits, number.register
        if register in ("true", "false"):
            return register if bits == 1 else str(int(register == "true"))
        if not register.startswith("%"):
            return str((int(register) + (1 << (bits - 1))) % (1 << bits) - (1 << (bits - 1)))
        if own == bits:
            return register
        how = "trunc" if bits < own else "zext" if number.type.low >= 0 else "sext"
        return self.emit(f"{how} i{own} {register} to i{bits}")

    def is_between(self, register: Register, low: int, high: int, bits: int = 64) -> Register:
        above = self.emit(f"sub i{bits} {register}, {low}") if low else register
        return self.compare("ule", above, high - low, bits)

    def narrow(self, number: Value, bounds: Int, reason: int = OVERFLOW) -> Value:
        """An int, guarded to lie within the bounds."""
        number = self.lower(number)
        own = number.type
        assert isinstance(own, Int)
        kind = Int(
            int if own.is_bool else own.cls, max(own.low, bounds.low), min(own.high, bounds.high)
        )
        if kind.low > kind.high:
            raise self.fail(reason)
        if not own.is_within(bounds):
            bits = max(own.bits, 64)
            self.guard(
                self.is_between(self.resize(number, bits), kind.low, kind.high, bits), reason
            )
        return Value(kind, self.resize(number, kind.bits))

    def word(self, number: Value) -> Register:
        """An int as 64 bits."""
        return self.narrow(number, WORD).register

    def _is_always_small(self, kind: Int) -> bool:
        """Until an int has overflowed, one of 64 bits is expected to fit the 63 of a box."""
        return kind.is_within(SMALL) or kind.bits == self.facts.int_bits == 64

    # Boxing

    def box(self, value: Value) -> Register:
        if isinstance(value, Static):
            raise NeedsConstant(f"it stores {value.description}, or chooses one as it runs")
        if isinstance(value.origin, Known):
            value = value.origin
        is_small = isinstance(value.type, Int) and value.type.is_within(SMALL)
        if isinstance(value, Known) and value.type not in (NONE, STATIC) and not is_small:
            return self.constant(value.value)
        value = self.lower(value)
        kind = value.type
        if value.box or is_boxed(kind):
            return value.box or value.register
        if isinstance(kind, Int):
            return self._box_int(value, kind)
        if isinstance(kind, Record):
            return self.new_sequence(kind.cls, [self.box(field) for field in value.fields])
        if isinstance(kind, Float):
            return self.runtime(numbers.new_number, objects.FLOAT, value.register, "0.0")
        if kind == COMPLEX:
            parts = (field.register for field in value.fields)
            return self.runtime(numbers.new_number, objects.COMPLEX, *parts)
        if kind == CHARACTER:
            return self.runtime(sequences.character, value.register)
        return str(objects.NONE) if kind == NONE else "0"

    def _box_int(self, number: Value, kind: Int) -> Register:
        if kind.is_bool:
            return self.select(number.register, objects.TRUE, objects.FALSE)
        if self._is_always_small(kind):
            return self.tag(self.narrow(number, SMALL).register)
        limbs = self.code.stack_slot(f"i{kind.bits}")
        self.code.do(f"store i{kind.bits} {number.register}, ptr {limbs}")
        address = self.emit(f"ptrtoint ptr {limbs} to i64")
        return self.runtime(numbers.box_wide, address, kind.bits // LIMB_BITS)

    def tag(self, word: Register) -> Register:
        if not word.startswith("%"):
            return str(2 * int(word) + 1)
        return self.emit(f"or disjoint i64 {self.emit(f'shl nsw i64 {word}, 1')}, 1")

    def untag(self, word: Register) -> Register:
        return self.emit(f"ashr i64 {word}, 1")

    def new_sequence(self, cls: type, words: list[Register]) -> Register:
        kind = self.kind_of(cls)
        if len(words) <= 4:
            return self.runtime(
                sequences.new_short, kind, len(words), *words, *["0"] * (4 - len(words))
            )
        result = self.runtime(sequences.new_sequence, kind, len(words))
        for k, word in enumerate(words):
            self.code.store(word, result, objects.VALUE_WORDS + k)
        return result

    # Unboxing

    def length_of(self, word: Register) -> Register:
        return self.get(objects.Box, word, "length")

    def item_at(self, word: Register, index: Register | int) -> Register:
        return self.code.load(self.get(objects.Box, word, "items"), index)

    def has_family_of(self, word: Register, kind: Type) -> Register:
        """Whether a boxed value belongs to this member of a union. It reads nothing else."""
        if isinstance(kind, Int):
            if kind.is_bool:
                return self.compare("eq", self.emit(f"and i64 {word}, 7"), objects.BOOL)
            is_small = self.emit(f"trunc i64 {word} to i1")
            if self._is_always_small(kind):
                return is_small
            return self.any_of(is_small, self._has_kind(word, objects.BIG_INT))
        if kind in (NONE, UNBOUND):
            return self.compare("eq", word, objects.NONE if kind == NONE else 0)
        if kind == UNKNOWN:
            return "false"
        return self._has_kind(word, self.kind_of(float if isinstance(kind, Float) else kind.cls))

    def _has_kind(self, word: Register, kind: int) -> Register:
        """For a word that is no address, this looks at the machine's first field instead."""
        is_address = self.compare("eq", self.emit(f"and i64 {word}, 7"), 0)
        return self.compare("eq", self.code.load(self.select(is_address, word, VM)), kind)

    def unbox(self, word: Register, kind: Type, is_checked: bool = False) -> Value:
        """A boxed value as this type. Its family is guarded, unless it `is_checked` already."""
        if kind == NEVER:
            raise self.fail(MISFIT)
        if kind == UNKNOWN:
            raise NeedsConstant(self.facts.observer.complaint())
        if isinstance(kind, Union):
            if not is_checked:
                self.guard(
                    self.any_of(*(self.has_family_of(word, m) for m in kind.members)), MISFIT
                )
            return Value(kind, word)
        if isinstance(kind, Int) and not kind.is_bool:
            return self._unbox_int(word, kind)
        if not is_checked:
            self.guard(self.has_family_of(word, kind), MISFIT)
        value = self._unbox_family(word, kind)
        value.box = word
        return value

    def _unbox_family(self, word: Register, kind: Type) -> Value:
        if isinstance(kind, Int):
            return Value(kind, self.compare("eq", word, objects.TRUE))
        if isinstance(kind, Float):
            return Value(kind, self.get(Number, word, "x"))
        if kind == COMPLEX:
            return complex_of(self.get(Number, word, "x"), self.get(Number, word, "y"))
        if kind == CHARACTER:
            self.guard(self.compare("eq", self.length_of(word), 1), MISFIT)
            return Value(kind, self.untag(self.item_at(word, 0)))
        if isinstance(kind, Record):
            self.guard(self.compare("eq", self.length_of(word), len(kind.fields)), MISFIT)
            items = self.get(objects.Box, word, "items")
            fields = (
                self._unbox_field(self.code.load(items, k), f) for k, f in enumerate(kind.fields)
            )
            return Value(kind, fields=tuple(fields))
        return Value(kind, word)

    def _unbox_field(self, word: Register, kind: Type) -> Value:
        return Value(kind, word) if kind == UNKNOWN else self.unbox(word, kind)

    def _unbox_int(self, word: Register, kind: Int) -> Value:
        if not self._is_always_small(kind):
            limbs = self.code.stack_slot(f"i{kind.bits}")
            address = self.emit(f"ptrtoint ptr {limbs} to i64")
            self.runtime(numbers.unbox_wide, word, address, kind.bits // LIMB_BITS)
            anything = Int(kind.cls, -(1 << (kind.bits - 1)), (1 << (kind.bits - 1)) - 1)
            wide = Value(anything, self.emit(f"load i{kind.bits}, ptr {limbs}"))
            return self.narrow(wide, kind, MISFIT)
        # One mask tests both the tag and the range. From -8 to 7, `raised` is 0…0xxxx0.
        magnitude = min(kind.magnitude, SMALL.magnitude)
        low = -(1 << magnitude) if kind.low < 0 else 0
        raised = self.emit(f"sub i64 {word}, {2 * low + 1}")
        stray_bits = self.emit(f"and i64 {raised}, {~(2 * ((1 << magnitude) - 1 - low)) % 2**64}")
        self.guard(self.compare("eq", stray_bits, 0), MISFIT if kind.is_within(SMALL) else OVERFLOW)
        value = Value(Int(kind.cls, low, (1 << magnitude) - 1), self.untag(word))
        value.box = word
        return value

    def equivalent(self, value: Value) -> Value:
        """The int or str that a member of an IntEnum or a StrEnum equals. Any other is itself."""
        cls = value.type.cls
        if not isinstance(value.type, Instance) or not issubclass(cls, int | str):
            return value
        if isinstance(value, Known):
            return self.known(value.value.value, value.varies)
        kind = self.facts.observer.type_of([member.value for member in cls])
        word = self.get(objects.InstanceBox, value.register, "equivalent")
        return self.unbox(word, WORD if issubclass(cls, enum.Flag) else kind)

    # Conversion

    def convert(self, value: Value, kind: Type) -> Value:
        """The value in the registers of a type that includes it, but for the range of its ints."""
        if is_boxed(kind):
            return Value(kind, self.box(value))
        value = self.lower(value)
        if isinstance(value.type, Union):
            return self.convert(self.unbox(value.register, kind), kind)
        if isinstance(kind, Record):
            return Value(kind, fields=tuple(map(self.convert, value.fields, kind.fields)))
        if isinstance(kind, Int) and not kind.is_bool:
            return Value(kind, self.resize(self.narrow(value, kind, MISFIT), kind.bits))
        return Value(kind, value.register, value.fields)


def is_boxed(kind: Type) -> bool:
    """Whether a value of this type is boxed even in a register."""
    is_unboxed = isinstance(kind, Int | Float | Record) or kind in (
        NONE,
        COMPLEX,
        CHARACTER,
        UNBOUND,
    )
    return not is_unboxed


def complex_of(real: Register, imag: Register) -> Value:
    return Value(COMPLEX, fields=(Value(FLOAT, real), Value(FLOAT, imag)))


def llvm_types(kind: Type) -> list[str]:
    """The registers that hold a value of this type."""
    if isinstance(kind, Record):
        return [part for field in kind.fields for part in llvm_types(field)]
    if kind in (NONE, UNBOUND):
        return []
    if kind == COMPLEX:
        return ["double", "double"]
    return [
        f"i{kind.bits}" if isinstance(kind, Int) else "double" if isinstance(kind, Float) else "i64"
    ]


def registers_of(value: Value) -> list[Register]:
    """Those of a value that `convert` has given."""
    if isinstance(value.type, Record) or value.type == COMPLEX:
        return [register for field in value.fields for register in registers_of(field)]
    return [value.register] * len(llvm_types(value.type))


def from_registers(kind: Type, registers: Iterator[Register]) -> Value:
    if isinstance(kind, Record):
        return Value(kind, fields=tuple(from_registers(field, registers) for field in kind.fields))
    if kind == COMPLEX:
        return complex_of(next(registers), next(registers))
    return Value(kind, next(registers) if llvm_types(kind) else "")


def describe(value: Value) -> str:
    """A value's type, for a message."""
    if isinstance(value, Static):
        return value.description
    if isinstance(value, Known) and callable(value.value) and hasattr(value.value, "__name__"):
        return f"`{value.value.__name__}`"
    cls = type(value.value) if isinstance(value, Known) else value.type.cls
    name = getattr(cls, "__name__", "object of an unknown type")
    name = "NumPy " * is_numpy(value.type) + name
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"
