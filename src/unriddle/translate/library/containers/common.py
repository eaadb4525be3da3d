"""What lists, sets and dicts share: making one, noting what goes into it, and the ids of keys."""

from __future__ import annotations

from typing import TYPE_CHECKING

from unriddle.translate.emitter.boxing import describe
from unriddle.translate.library.numbers import floats
from unriddle.translate.runtime import keys
from unriddle.translate.types import (
    CHARACTER,
    COMPLEX,
    NEVER,
    SMALL,
    Frozen,
    Home,
    Instance,
    Int,
    Mutable,
    Record,
    Type,
    is_set,
    is_shuffled,
    join,
    parts,
    rounded,
)
from unriddle.translate.values import CLOCK, DeadEnd, Untranslatable, Value

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.language.translator import Translator


def new_type(t: Translator, cls: type, item: Type = NEVER, is_shuffled: bool = False) -> Mutable:
    """The type of a container that is made here."""
    home = t.facts.homes.setdefault(t.new_site(), Home())
    home.depth, home.born = len(t.order.loops), next(CLOCK)
    _widen(t, home, item, NEVER, is_shuffled or cls is set)
    return Mutable(cls, None, frozenset([home]))


def note_change(
    t: Translator,
    container: Value,
    way: str | None = None,
    item: Type = NEVER,
    value: Type = NEVER,
    shuffles: bool = False,
) -> bool:
    """A container is about to change. Returns whether that is inside a loop over a set."""
    kind = container.type
    if not isinstance(kind, Mutable):
        raise t.throw(TypeError)
    if kind.table and t.has_shared_a_display:  # see `_as_table`: the table may be that display
        t.facts.stop_sharing_displays()
        raise DeadEnd
    if kind.table:
        raise Untranslatable(
            f"it changes {describe(container)} from outside, which is a side effect"
        )
    is_reordered = False
    for home in kind.homes:
        is_reordered |= t.order.note_change(home, way)
        _widen(t, home, item, value, shuffles or is_reordered)
    return is_reordered


def _widen(t: Translator, home: Home, item: Type, value: Type, is_shuffled: bool) -> None:
    before = home.item, home.value, home.is_shuffled
    for least in (0, SMALL.magnitude):  # what has been read is widened in one step, not in several
        home.item = join(home.item, rounded(item, least))
        home.value = join(home.value, rounded(value, least))
        home.is_shuffled |= is_shuffled
        if not home.was_read or (home.item, home.value, home.is_shuffled) == before:
            return
    t.facts.are_new = True


def require_definite(*values: Value) -> None:
    """The values are about to be compared, hashed or stored, so their order must be Python's."""
    for value in values:
        if any(is_shuffled(part) and not is_set(part) for part in parts(value.type)):
            raise Untranslatable("it depends on the order of a set; `sorted` would fix the order")


def key_id(t: Translator, key: Value, is_added: bool | Register) -> Register:
    """See `runtime.keys`."""
    require_definite(key)
    kind = key.type
    if kind == CHARACTER:
        return t.emit(f"add i64 {t.lower(key).register}, {keys.CHARACTER_IDS}")
    if isinstance(kind, Int) and -keys.INT_REACH <= kind.low <= kind.high < keys.INT_REACH:
        return t.emit(f"add i64 {t.word(key)}, {keys.INT_IDS}")
    if isinstance(kind, Int) and kind.bits == 64:
        return t.runtime(keys.int_id, t.word(key), is_added)
    if kind == COMPLEX:
        return t.runtime(keys.complex_id, *floats.real_and_imag(t, key), is_added)
    fields = kind.fields if isinstance(kind, Record) and issubclass(kind.cls, tuple) else ()
    if len(fields) == 2 and all(isinstance(field, Int) and field.bits <= 64 for field in fields):
        return t.runtime(keys.pair_id, *map(t.word, t.lower(key).fields), is_added)
    if isinstance(kind, Instance) and issubclass(kind.cls, int):
        return key_id(t, t.equivalent(key), is_added)
    is_noted = isinstance(kind, Frozen | Instance) or (isinstance(kind, Record) and key.box)
    return t.runtime(keys.noted_id if is_noted else keys.id_of, t.box(key), is_added)
