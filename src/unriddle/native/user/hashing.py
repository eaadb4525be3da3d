"""The hash of a dict's key, twice: over a column in NumPy, and for one key in compiled code.

    integer      itself
    str          the sum of (character k) * GOLDEN ** (k + 1)
    tuple        for each member in turn, stir(the hash so far) + the member's hash

A key's first slot is `stir(stir(hash))`, and it lives in the first free one from there.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

from unriddle.native.user.strings import point_at
from unriddle.native.user.words import I64

GOLDEN = 0x9E3779B97F4A7C15


def _stir(codes: Any) -> Any:
    product = codes * np.uint64(GOLDEN)
    return product ^ product >> np.uint64(32)


def of_texts(points: Any, lengths: Any) -> Any:
    """The hashes of strings of these lengths, whose characters stand end to end in `points`."""
    ends = np.cumsum(lengths)
    places = np.arange(len(points)) - np.repeat(ends - lengths, lengths)
    powers = np.cumprod(np.full(lengths.max(), GOLDEN, np.uint64))
    sums = np.append(np.uint64(0), np.cumsum(points * powers[places]))
    return sums[ends] - sums[ends - lengths]


def of_tuples(members: Sequence[Any]) -> Any:
    codes = np.zeros_like(members[0])
    for member in members:
        codes = _stir(codes) + member
    return codes


def fill(codes: Any, lengths: Any) -> tuple[Any, Any]:
    """The slots of several tables end to end, and how many each has: at least twice its keys."""
    sizes = np.int64(2) << np.frexp(lengths)[1]
    slots = np.zeros(sizes.sum(), np.int64)
    bases, masks = np.repeat(np.cumsum(sizes) - sizes, lengths), np.repeat(sizes - 1, lengths)
    entries = np.arange(len(codes)) - np.repeat(np.cumsum(lengths) - lengths - 1, lengths)
    places = _stir(_stir(np.asarray(codes, np.uint64))).view(np.int64)
    while len(entries):
        wanted = bases + (places & masks)
        tenants = slots[wanted]
        slots[wanted] = np.where(tenants, tenants, entries)
        lost = np.flatnonzero(slots[wanted] != entries)
        bases, masks, entries, places = bases[lost], masks[lost], entries[lost], places[lost] + 1
    return slots, sizes


@intrinsic
def first_slot(typing: Any, key: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _emit_stir(builder, _emit_stir(builder, _emit_hash(context, builder, key, args[0])))

    return types.int64(key), generate


def _emit_stir(builder: Any, code: Any) -> Any:
    product = builder.mul(code, I64(GOLDEN))
    return builder.xor(product, builder.lshr(product, I64(32)))


def _emit_hash(context: Any, builder: Any, kind: Any, key: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        code = I64(0)
        for member, value in zip(kind, cgutils.unpack_tuple(builder, key), strict=True):
            own = _emit_hash(context, builder, member, value)
            code = builder.add(_emit_stir(builder, code), own)
        return code
    if isinstance(kind, types.EnumMember):
        return key
    if not isinstance(kind, types.UnicodeType):
        return context.cast(builder, key, kind, types.int64)
    text, total = (
        context.make_helper(builder, kind, key),
        cgutils.alloca_once_value(builder, I64(0)),
    )
    with cgutils.for_range(builder, text.length) as loop:  # Horner's rule, from the last character
        point = point_at(builder, text, builder.sub(builder.sub(text.length, I64(1)), loop.index))
        builder.store(builder.mul(builder.add(builder.load(total), point), I64(GOLDEN)), total)
    return builder.load(total)
