"""Tuples of integers, indexed and sliced at places known only at run time, with no allocation.

A slice that is about to be added to something is *deferred*: it stays a note of what to cut.

    state[:i] + (x,) + state[j:][::-1]    ->    ((state, :i), x, (state, j:, ::-1))

Adding such terms is Numba's own joining of tuples. `splice` then copies them into the result.
"""

import operator
from functools import cache
from typing import Any

from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.cpython import slicing
from numba.extending import intrinsic

from unriddle.native.compiler.types import make_span
from unriddle.native.user.operations import (
    I64,
    WHOLE,
    load_state,
    require,
    standard,
    unchanged,
    word_at,
)

_WORDS = types.Array(types.int64, 1, "C")


def is_flat_tuple(kind: Any) -> bool:
    return isinstance(kind, types.UniTuple | types.NamedUniTuple) and kind.dtype == types.int64


@intrinsic
def spill(typing: Any, whole: Any, index: Any, constant: Any) -> Any:
    """What to read `whole[index]` from.

    For a tuple of integers that is an array: `constant` if there is one, or a copy on the stack.
    """
    if not (is_flat_tuple(whole) and isinstance(index, types.Integer)):
        return whole(whole, index, constant), unchanged(whole)[1]
    if constant != types.none:
        return constant(whole, index, constant), lambda context, builder, _, args: args[2]
    return _WORDS(whole, index, constant), _copy_to_stack


@intrinsic
def stack_list(typing: Any, whole: Any) -> Any:
    """`list(whole)`, for a list that keeps its length and stays in its function."""
    if not is_flat_tuple(whole):
        return standard(typing, list, whole)
    return _WORDS(whole), _copy_to_stack


def _copy_to_stack(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    memory = cgutils.alloca_once_value(builder, args[0])
    return make_span(context, builder, _WORDS, memory, [I64(len(signature.args[0]))])


@intrinsic
def defer_slice(typing: Any, whole: Any, part: Any) -> Any:
    """For a tuple of integers, `((whole, part),)`: a term that can be added to other tuples."""
    is_second_cut = (
        isinstance(whole, types.BaseTuple) and len(whole) == 1 and _is_deferred(whole[0])
    )
    if not (is_flat_tuple(whole) or is_second_cut):
        return standard(typing, operator.getitem, whole, part)
    note = types.Tuple([*(whole[0] if is_second_cut else [whole]), part])
    term = types.UniTuple(note, 1)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first, last = args
        earlier = (
            cgutils.unpack_tuple(builder, builder.extract_value(first, 0))
            if is_second_cut
            else [first]
        )
        return context.make_tuple(
            builder, term, [context.make_tuple(builder, note, [*earlier, last])]
        )

    return term(whole, part), generate


@cache
def splicer(width: int) -> Any:
    """The operation that turns a sum with deferred slices into a tuple of `width` integers."""
    result = types.UniTuple(types.int64, width)
    wrong_length = f"a tuple that is made of slices must have the state's length, {width}"

    @intrinsic
    def splice(typing: Any, terms: Any) -> Any:
        if not isinstance(terms, types.BaseTuple) or not any(map(_is_deferred, terms)):
            return unchanged(terms)
        if not all(_is_deferred(term) or isinstance(term, WHOLE) for term in terms):
            raise TypingError("<<slices can be joined only into a flat tuple of integers>>")

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            room = sum(len(term[0]) if _is_deferred(term) else 1 for term in terms)
            buffer, length = cgutils.alloca_once(builder, I64, max(room, width)), I64(0)
            for kind, term in zip(terms, cgutils.unpack_tuple(builder, args[0]), strict=True):
                end = builder.gep(buffer, [length])
                length = builder.add(length, _write_term(context, builder, kind, term, end))
            require(context, builder, builder.icmp_signed("==", length, I64(width)), wrong_length)
            return load_state(context, builder, result, buffer)

        return result(terms), generate

    return splice


def _is_deferred(kind: Any) -> bool:
    return isinstance(kind, types.Tuple) and len(kind) > 1 and isinstance(kind[1], types.SliceType)


def _write_term(context: Any, builder: Any, kind: Any, term: Any, to: Any) -> Any:
    """Write an integer or a deferred slice at `to`. Returns how many words that is."""
    if not _is_deferred(kind):
        builder.store(context.cast(builder, term, kind, types.int64), to)
        return I64(1)
    whole, *parts = cgutils.unpack_tuple(builder, term)
    source = cgutils.alloca_once_value(builder, whole)
    start, step, length = I64(0), I64(1), I64(len(kind[0]))
    for part_type, value in zip(kind.types[1:], parts, strict=True):
        part = context.make_helper(builder, part_type, value)
        slicing.guard_invalid_slice(context, builder, part_type, part)
        slicing.fix_slice(builder, part, length)
        start, step = (
            builder.add(start, builder.mul(part.start, step)),
            builder.mul(step, part.step),
        )
        length = slicing.get_slice_length(builder, part)
    for k in map(I64, range(len(kind[0]))):  # all of them, to spare a loop of unknown length
        index = builder.add(start, builder.mul(k, step))
        index = builder.select(builder.icmp_signed("<", k, length), index, I64(0))
        builder.store(builder.load(word_at(builder, source, index)), builder.gep(to, [k]))
    return length
