"""The operations that the rewrites put into a user's code, in LLVM.

A search stores a state as *words*: its integers in order, 64 bits each, at the start of a record.

    ((3, 4), True)   <->   | 3 | 4 | 1 | the record's other fields ...
"""

import operator
import threading
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic, overload_method

from unriddle.native import bits

I64 = ir.IntType(64)
WHOLE = (types.Integer, types.Boolean)
TURNS_PER_PULSE = 1 << 18

heartbeat = threading.local()
"""Its attribute `check`, if this thread has set it, is called during long loops, and may raise."""


class FloatCosts(Exception):
    """A move costs a float, in code that was being compiled for integer costs."""


def _leaves(kind: Any) -> list[Any]:
    """The types within nested tuples, in order."""
    if isinstance(kind, types.BaseTuple):
        return [leaf for member in kind for leaf in _leaves(member)]
    return [kind]


def _words(context: Any, builder: Any, kind: Any, value: Any) -> Iterator[Any]:
    if isinstance(kind, types.BaseTuple):
        for k, member in enumerate(kind):
            yield from _words(context, builder, member, builder.extract_value(value, k))
    else:
        yield context.cast(builder, value, kind, types.int64)


def _assemble(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        members = [_assemble(context, builder, member, words) for member in kind]
        return context.make_tuple(builder, kind, members)
    return context.cast(builder, next(words), types.int64, kind)


def word_at(builder: Any, memory: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(memory, I64.as_pointer()), [index])


def load_state(context: Any, builder: Any, kind: Any, memory: Any) -> Any:
    places = (word_at(builder, memory, I64(k)) for k in range(len(_leaves(kind))))
    return _assemble(context, builder, kind, (builder.load(place, align=4) for place in places))


@cache
def state_reader(kind: Any) -> Any:
    """The operation that gives the state in a record, as a value of type `kind`."""

    @intrinsic
    def read_state(typing: Any, record: Any) -> Any:
        return kind(record), lambda c, b, _, args: load_state(c, b, kind, args[0])

    return read_state


@intrinsic
def emit(typing: Any, moves: Any, count: Any, move: Any) -> Any:
    """Write a pair (state, cost) as `moves[count]` if there is room. Returns `count + 1`."""
    record = moves.dtype
    width, cost_type = record.typeof("state").nitems, record.typeof("cost")
    _check_move(move, width, cost_type)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array, index = context.make_array(moves)(context, builder, args[0]), args[1]
        state, cost = cgutils.unpack_tuple(builder, args[2])
        with builder.if_then(builder.icmp_unsigned("<", index, array.nitems), likely=True):
            memory = builder.gep(array.data, [index])
            for k, word in enumerate(_words(context, builder, move[0], state)):
                builder.store(word, word_at(builder, memory, I64(k)))
            cost = context.cast(builder, cost, move[1], cost_type)
            place = word_at(builder, memory, I64(width))
            builder.store(cost, builder.bitcast(place, cost.type.as_pointer()))
        return builder.add(index, I64(1))

    return types.int64(moves, types.int64, move), generate


def _check_move(move: Any, width: int, cost_type: Any) -> None:
    if not isinstance(move, types.BaseTuple) or len(move) != 2:
        raise TypingError(f"<<a move must be a pair (next_state, cost), not {move}>>")
    leaves = _leaves(move[0])
    if len(leaves) != width or not all(isinstance(leaf, WHOLE) for leaf in leaves):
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
    signature = typing.resolve_function_type(typed, kinds, {})
    return signature, lambda c, b, _, args: c.get_function(typed, signature)(b, args)


@intrinsic
def widen(typing: Any, value: Any) -> Any:
    """An integer as an int64, and anything else as it is."""
    if isinstance(value, types.NumpyFlatType):
        raise TypingError("<<an index into `.flat` cannot be checked; use `.ravel()`>>")
    if not isinstance(value, types.Integer):
        return unchanged(value)
    return types.int64(value), lambda c, b, _, args: c.cast(b, args[0], value, types.int64)


@intrinsic
def bits_of(typing: Any, number: Any) -> Any:
    """The bits of a float64 or an int64, as an int64."""
    return types.int64(number), lambda c, builder, _, args: builder.bitcast(args[0], I64)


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


def require(context: Any, builder: Any, condition: Any, otherwise: str) -> None:
    with cgutils.if_unlikely(builder, builder.not_(condition)):
        context.call_conv.return_user_exc(builder, ValueError, (otherwise,))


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
