"""What Numba compiles without a word, but to mean something else than it does in Python."""

import operator
from typing import Any

from numba.core import errors, ir, types

from unriddle.native.user.editing import operation

_NUMBERS = (types.Boolean, types.Integer, types.Float)  # each holds what those before it do


def audit(typed: Any) -> None:
    """Refuse a function, given Numba's annotation of its types, if it would change its meaning."""

    def kind(variable: Any) -> Any:
        return types.unliteral(typed.typemap[variable.name])

    for block in typed.blocks.values():
        for statement in block.body:
            if cause := _objection(statement, kind):
                raise errors.TypingError(f"<<{cause}>>", statement.loc)


def _objection(statement: Any, kind: Any) -> str | None:
    if isinstance(statement, ir.SetItem | ir.StaticSetItem):
        whole, value = kind(statement.target), kind(statement.value)
        place = getattr(whole, "value_type", getattr(whole, "dtype", None))
        if 0 <= _rank(place) < _rank(value):  # Numba would cut it to fit
            return f"a list or dict of {place} cannot take {value}; begin it with that type"
    elif operation(statement) == "unary":
        if statement.value.fn is operator.invert and kind(statement.value.value) == types.boolean:
            return "`~` on a bool gives -1 or -2 in Python; write `not`, or `~int(...)`"
    elif operation(statement) == "binop" and statement.value.fn in (operator.is_, operator.is_not):
        sides = kind(statement.value.lhs), kind(statement.value.rhs)
        if types.none not in sides and not (sides[0] == sides[1] and _is_unique(sides[0])):
            return "compare with `==`, not `is`: a state's bools and Enums are integers here"
    elif operation(statement) == "call" and "key" in dict(statement.value.kws):
        callee = kind(statement.value.func)
        if isinstance(callee, types.BoundFunction) and isinstance(callee.this, types.List):
            return "`.sort(key=...)` would not keep ties in order; use `sorted`"
    return None


def _rank(kind: Any) -> int:
    return next((k for k, number in enumerate(_NUMBERS) if isinstance(kind, number)), -1)


def _is_unique(kind: Any) -> bool:
    """Whether equal values of this type are one object."""
    return isinstance(kind, types.Boolean | types.EnumMember)
