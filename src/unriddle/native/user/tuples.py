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
from numba.core.imputils import impl_ret_borrowed
from numba.cpython import slicing
from numba.extending import intrinsic

from unriddle.native.compiler.types import make_span
from unriddle.native.user.operations import require, standard, unchanged
from unriddle.native.user.strings import CHARACTERS
from unriddle.native.user.words import I64, WHOLE, assemble, leaf_values, leaves

_WORDS = types.Array(types.int64, 1, "C")


def _is_uniform(kind: Any) -> bool:
    return isinstance(kind, types.UniTuple | types.NamedUniTuple)


def _is_flat_tuple(kind: Any) -> bool:
    return _is_uniform(kind) and kind.dtype == types.int64


def is_even_tuple(kind: Any) -> bool:
    """Whether this is a tuple of integers, or of like tuples of integers."""
    return _is_uniform(kind) and all(leaf == types.int64 for leaf in leaves(kind))


def _has_form(kind: Any, form: Any) -> bool:
    if isinstance(form, types.BaseTuple):
        is_as_long = isinstance(kind, types.BaseTuple) and len(kind) == len(form)
        return is_as_long and all(map(_has_form, kind, form))
    return isinstance(kind, (*WHOLE, types.IntEnumMember))


def part_with_members(state: Any, member: Any) -> Any:
    """The longest tuple in the state that has such members: the one that a move must be making."""

    def parts(kind: Any) -> list[Any]:
        is_tuple = isinstance(kind, types.BaseTuple)
        return [kind, *(part for inner in kind for part in parts(inner))] if is_tuple else []

    like = [part for part in parts(state) if _is_uniform(part) and _has_form(member, part.dtype)]
    if not like:
        raise TypingError(f"<<a new tuple must be like one in the state, not of {member}>>")
    longest = max(like, key=len)
    return types.UniTuple(longest.dtype, len(longest))


def _convert(context: Any, builder: Any, value: Any, kind: Any, form: Any) -> Any:
    parts = leaf_values(builder, kind, value)
    words = (context.cast(builder, part, leaf, types.int64) for leaf, part in parts)
    return assemble(context, builder, form, words)


@intrinsic
def as_member(typing: Any, value: Any, like: Any) -> Any:
    """`value` with the very type of the members of the tuple `like`."""
    return like.dtype(value, like), lambda c, b, _, args: _convert(c, b, args[0], value, like.dtype)


@cache
def replacer(field: str) -> Any:
    """The operation `whole._replace(field=value)`."""

    @intrinsic
    def replace(typing: Any, whole: Any, value: Any) -> Any:
        if field not in getattr(whole, "fields", ()):
            raise TypingError(f"<<{whole} has no field `{field}`>>")
        place = whole.fields.index(field)
        kinds = [value if k == place else kind for k, kind in enumerate(whole)]
        result = types.BaseTuple.from_types(kinds, whole.instance_class)

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            members = cgutils.unpack_tuple(builder, args[0])
            members[place] = args[1]
            new = context.make_tuple(builder, result, members)
            return impl_ret_borrowed(context, builder, result, new)

        return result(whole, value), generate

    return replace


@intrinsic
def spill(typing: Any, whole: Any, index: Any, constant: Any) -> Any:
    """What to read `whole[index]` from.

    For a tuple that is `constant`, its copy as a table, if it has one. Otherwise a tuple of
    integers is copied to the stack.
    """
    arguments = whole, index, constant
    if isinstance(index, WHOLE):
        if constant != types.none:
            return constant(*arguments), lambda context, builder, _, args: args[2]
        if _is_flat_tuple(whole):
            return _WORDS(*arguments), _copy_to_stack
        if whole == types.unicode_type:
            return CHARACTERS(*arguments), unchanged(whole)[1]
    return whole(*arguments), unchanged(whole)[1]


@intrinsic
def stack_list(typing: Any, whole: Any) -> Any:
    """`list(whole)`, for a list that keeps its length and stays in its function."""
    if not _is_flat_tuple(whole):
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
    if not (is_even_tuple(whole) or is_second_cut):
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
def splicer(state: Any) -> Any:
    """The operation that turns a sum with deferred slices into a tuple like one in `state`."""

    @intrinsic
    def splice(typing: Any, terms: Any) -> Any:
        if not isinstance(terms, types.BaseTuple) or not any(map(_is_deferred, terms)):
            return unchanged(terms)
        members = [term[0].dtype if _is_deferred(term) else term for term in terms]
        result = part_with_members(state, members[0])
        if not all(_has_form(member, result.dtype) for member in members):
            raise TypingError("<<slices can be joined only into a tuple of like members>>")
        return result(terms), _splice

    return splice


def _splice(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    [terms], result = signature.args, signature.return_type
    room = max(len(result), sum(len(term[0]) if _is_deferred(term) else 1 for term in terms))
    buffer, length = (
        cgutils.alloca_once(builder, context.get_value_type(result.dtype), room),
        I64(0),
    )
    for kind, term in zip(terms, cgutils.unpack_tuple(builder, args[0]), strict=True):
        end = builder.gep(buffer, [length])
        length = builder.add(length, _write_term(context, builder, kind, term, result.dtype, end))
    wrong_length = f"a tuple that is made of slices must have the state's length, {len(result)}"
    require(context, builder, builder.icmp_signed("==", length, I64(len(result))), wrong_length)
    return builder.load(builder.bitcast(buffer, context.get_value_type(result).as_pointer()))


def _is_deferred(kind: Any) -> bool:
    return isinstance(kind, types.Tuple) and len(kind) > 1 and isinstance(kind[1], types.SliceType)


def _write_term(context: Any, builder: Any, kind: Any, term: Any, form: Any, to: Any) -> Any:
    """Write a member or a deferred slice at `to`. Returns how many members that is."""
    if not _is_deferred(kind):
        builder.store(_convert(context, builder, term, kind, form), to)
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
        builder.store(builder.load(builder.gep(source, [I64(0), index])), builder.gep(to, [k]))
    return length
