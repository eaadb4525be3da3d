"""Operations on records that begin with a state's words. As loops they would compile slowly."""

from typing import Any

from numba.core import types
from numba.extending import intrinsic

from unriddle.native.user.words import I64, word_at, words_from


def width_of(record: Any) -> int:
    return int(record.typeof("state").nitems)


@intrinsic
def same_state(typing: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        difference, one, other = I64(0), words_from(builder, args[0]), words_from(builder, args[1])
        for _ in range(width_of(first)):
            difference = builder.or_(difference, builder.xor(next(one), next(other)))
        return builder.icmp_unsigned("==", difference, I64(0))

    return types.boolean(first, second), generate


@intrinsic
def copy_state(typing: Any, source: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = words_from(builder, args[0])
        for k in range(width_of(source)):
            builder.store(next(words), word_at(builder, args[1], k), align=4)
        return context.get_dummy_value()

    return types.none(source, target), generate


@intrinsic
def bits_of(typing: Any, number: Any) -> Any:
    """The bits of a float64 or an int64, as an int64."""
    return types.int64(number), lambda c, builder, _, args: builder.bitcast(args[0], I64)
