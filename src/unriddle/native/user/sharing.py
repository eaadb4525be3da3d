"""How a loop takes its arguments: the user's context as words, and its own arrays as one pointer.

Numba passes a tuple of eight arrays as 56 arguments, and counts references to each. LLVM would
remove most of that, but writing it out for each of a loop's many helpers is slow.
"""

from functools import cache
from typing import Any

from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, lower_getattr_generic, models, register_model

from unriddle.native.compiler.types import Span
from unriddle.native.user.words import assemble, words_from


class _Shared(types.Type):
    def __init__(self, members: Any) -> None:
        self.members = members
        super().__init__(f"shared {members}")

    @property
    def key(self) -> Any:
        return self.members

    @property
    def mangling_args(self) -> Any:
        return f"shared{self._code}", ()


@register_model(_Shared)
class _SharedModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Shared) -> None:
        super().__init__(manager, kind, manager.lookup(kind.members).get_value_type().as_pointer())


@infer_getattr
class _SharedAttributes(AttributeTemplate):
    key = _Shared

    def generic_resolve(self, kind: _Shared, name: str) -> Any:
        return dict(zip(kind.members.fields, kind.members, strict=True)).get(name)


@lower_getattr_generic(_Shared)
def _member(context: Any, builder: Any, kind: _Shared, pointer: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, pointer, 0, kind.members.fields.index(name)))


@intrinsic
def share(typing: Any, members: Any) -> Any:
    """`members`, on the caller's stack. Its arrays become a kernel's, with no negative indices.

    They lose their reference counts, so the caller must keep them alive.
    """
    kinds = [Span(m.dtype, m.ndim) if isinstance(m, types.Array) else m for m in members]
    shared = _Shared(types.BaseTuple.from_types(kinds, members.instance_class))

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = cgutils.unpack_tuple(builder, args[0])
        for k, kind in enumerate(members):
            if isinstance(kind, types.Array):
                array = context.make_array(kind)(context, builder, values[k])
                array.meminfo = cgutils.get_null_value(array.meminfo.type)
                values[k] = array._getvalue()
        whole = context.make_tuple(builder, shared.members, values)
        return cgutils.alloca_once_value(builder, whole)

    return shared(members), generate


@cache
def unpacker(kind: Any) -> Any:
    """The operation that gives the value of type `kind` in an array of words."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, args[0])
        return assemble(context, builder, kind, words_from(builder, array.data))

    return intrinsic(lambda typing, words: (kind(words), generate))
