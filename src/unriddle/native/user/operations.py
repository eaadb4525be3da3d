"""The operations that the rewrites put into a user's code, in LLVM."""

import operator
import threading
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic, overload_method

from unriddle.native import bits
from unriddle.native.user.states import width_of
from unriddle.native.user.words import I64, WHOLE, leaf_values, leaves, word_at

TURNS_PER_PULSE = 1 << 18

heartbeat = threading.local()
"""Its attribute `check`, if this thread has set it, is called during long loops, and may raise."""


class FloatCosts(Exception):
    """A move costs a float, in code that was being compiled for integer costs."""


@intrinsic
def emit(typing: Any, moves: Any, count: Any, move: Any) -> Any:
    """Write a pair (state, cost) as `moves[count]` if there is room. Returns `count + 1`."""
    record, move = moves.dtype, _never_none(move)
    width, cost_type = width_of(record), record.typeof("cost")
    _check_move(move, width, cost_type)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array, index = context.make_array(moves)(context, builder, args[0]), args[1]
        state, cost = cgutils.unpack_tuple(builder, args[2])
        with builder.if_then(builder.icmp_unsigned("<", index, array.nitems), likely=True):
            memory = builder.gep(array.data, [index])
            for k, (kind, leaf) in enumerate(leaf_values(builder, move[0], state)):
                word = context.cast(builder, leaf, kind, types.int64)
                builder.store(word, word_at(builder, memory, k))
            cost = context.cast(builder, cost, move[1], cost_type)
            place = word_at(builder, memory, width)
            builder.store(cost, builder.bitcast(place, cost.type.as_pointer()))
        return builder.add(index, I64(1))

    return types.int64(moves, types.int64, move), generate


def _never_none(kind: Any) -> Any:
    """What `table.get(key)` gives keeps a type that may be None, even past a test for that."""
    if isinstance(kind, types.Optional):
        return _never_none(kind.type)
    if isinstance(kind, types.Tuple | types.UniTuple):
        return types.BaseTuple.from_types([_never_none(member) for member in kind])
    return kind


def _check_move(move: Any, width: int, cost_type: Any) -> None:
    if not isinstance(move, types.BaseTuple) or len(move) != 2:
        raise TypingError(f"<<a move must be a pair (next_state, cost), not {move}>>")
    words = leaves(move[0])
    if len(words) != width or not all(isinstance(w, (*WHOLE, types.IntEnumMember)) for w in words):
        wanted = "an integer" if width == 1 else f"a tuple of {width} integers"
        raise TypingError(f"<<the next state must be {wanted}, like the start, not {move[0]}>>")
    if not isinstance(move[1], (*WHOLE, types.Float)):
        raise TypingError(f"<<a cost must be a number, not {move[1]}>>")
    if isinstance(move[1], types.Float) and not isinstance(cost_type, types.Float):
        raise FloatCosts


def unchanged(kind: Any) -> Any:
    return kind(kind), lambda c, b, _, args: impl_ret_borrowed(c, b, kind, args[0])


def standard(typing: Any, function: Any, *kinds: Any) -> Any:
    """An operation that is Numba's own `function`."""
    typed = typing.resolve_value_type(function)
    try:
        signature = typing.resolve_function_type(typed, kinds, {})
    except TypingError as error:
        if "<<" in str(error):
            raise
        signature = None
    if signature is None:
        call = f"{function.__name__}({', '.join(map(str, kinds))})"
        raise TypingError(f"<<{call} is not supported in compiled code>>")
    return signature, lambda c, b, _, args: c.get_function(typed, signature)(b, args)


@intrinsic
def widen(typing: Any, value: Any) -> Any:
    """An integer as an int64, and anything else as it is."""
    if isinstance(value, types.NumpyFlatType):
        raise TypingError("<<an index into `.flat` cannot be checked; use `.ravel()`>>")
    if not isinstance(value, types.Integer):
        return unchanged(value)
    return types.int64(value), lambda c, b, _, args: c.cast(b, args[0], value, types.int64)


def _shift(function: Callable[[int, int], int]) -> Any:
    @intrinsic
    def shift(typing: Any, value: Any, by: Any) -> Any:
        if not (isinstance(value, WHOLE) and isinstance(by, WHOLE)):
            return standard(typing, function, value, by)

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            word, count = args
            require(context, builder, builder.icmp_signed(">=", count, I64(0)), "negative shift")
            fits = builder.icmp_unsigned("<", count, I64(64))
            count = builder.select(fits, count, I64(63))
            if function is operator.rshift:
                return builder.ashr(word, count)
            return builder.select(fits, builder.shl(word, count), I64(0))

        return types.int64(types.int64, types.int64), generate

    return shift


shift_left, shift_right = _shift(operator.lshift), _shift(operator.rshift)


@intrinsic
def check_power(typing: Any, base: Any, exponent: Any) -> Any:
    """Python makes a float of an integer to a negative power, and Numba 0."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(base, WHOLE) and isinstance(exponent, types.Integer) and exponent.signed:
            is_whole = builder.icmp_signed(">=", args[1], args[1].type(0))
            require(context, builder, is_whole, "a negative power needs a float base, as in 2.0")
        return context.get_dummy_value()

    return types.none(base, exponent), generate


def require(context: Any, builder: Any, condition: Any, otherwise: str) -> None:
    with cgutils.if_unlikely(builder, builder.not_(condition)):
        context.call_conv.return_user_exc(builder, ValueError, (otherwise,))


def checked_index(context: Any, builder: Any, index: Any, length: Any) -> Any:
    """An index counted from the start, given one that may count from the end."""
    place = cgutils.alloca_once_value(builder, index)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
        wrapped = builder.add(index, length)
        with builder.if_then(builder.icmp_unsigned(">=", wrapped, length)):
            context.call_conv.return_user_exc(builder, IndexError, ("index out of range",))
        builder.store(wrapped, place)
    return builder.load(place)


def _pulse() -> None:
    """Entering any Python function also lets a pending Ctrl-C be raised."""
    if check := getattr(heartbeat, "check", None):
        check()


@intrinsic
def tick(typing: Any, turns: Any) -> Any:
    """`turns + 1`. Once in a long while it takes the GIL, and calls the heartbeat."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        count = builder.add(args[0], I64(1))
        is_due = builder.icmp_unsigned("==", builder.urem(count, I64(TURNS_PER_PULSE)), I64(0))
        with cgutils.if_unlikely(builder, is_due):
            python = context.get_python_api(builder)
            gil = python.gil_ensure()
            pulse = builder.inttoptr(I64(id(_pulse)), python.pyobj)
            outcome = python.call_function_objargs(pulse, ())
            python.decref(outcome)
            python.gil_release(gil)
            with builder.if_then(cgutils.is_null(builder, outcome)):
                context.call_conv.return_exc(builder)
        return count

    return types.int64(types.int64), generate


def _teach_integers(name: str, operation: Callable[[int], int]) -> None:
    overload_method(types.Integer, name)(lambda value: lambda value: operation(value))


_teach_integers("bit_count", bits.popcount)
_teach_integers("bit_length", bits.bit_length)
