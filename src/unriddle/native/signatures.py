"""The annotations that tell the launcher how to pass a kernel's arguments.

int, bool, float, U64       scalars; an int is 64 bits and signed
Array[np.uint32]            a writable, C-contiguous array of one dimension
Array2D[…], Array3D[…]      of two and three
Const[Array[…]]             the kernel only reads it, so it may be read-only
Text                        bytes, a memory map or an array of uint8, only read
a NamedTuple of the above   nested at will
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar, get_args, get_origin

import numpy as np

_Element = TypeVar("_Element", bound=np.generic)
_T = TypeVar("_T")

U64: TypeAlias = Annotated[int, "unsigned"]
Array: TypeAlias = Annotated[np.ndarray[Any, np.dtype[_Element]], 1]
Array2D: TypeAlias = Annotated[np.ndarray[Any, np.dtype[_Element]], 2]
Array3D: TypeAlias = Annotated[np.ndarray[Any, np.dtype[_Element]], 3]
Const: TypeAlias = Annotated[_T, "const"]
Text: TypeAlias = Annotated[Any, "text"]


class Scalar(NamedTuple):
    name: str
    dtype: str


class Buffer(NamedTuple):
    name: str
    dtype: str
    dimensions: int
    writable: bool


class Group(NamedTuple):
    name: str
    kind: Any
    members: tuple["Parameter", ...]


Parameter: TypeAlias = Scalar | Buffer | Group

_SCALARS = {int: "int64", bool: "bool", float: "float64", U64: "uint64"}


def parameters(function: Callable[..., Any]) -> tuple[Parameter, ...]:
    """The function's parameters, as its annotations describe them."""
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    return tuple(_parameter(name, function.__annotations__.get(name)) for name in names)


def _parameter(name: str, hint: Any) -> Parameter:
    if hint in _SCALARS:
        return Scalar(name, _SCALARS[hint])
    if hasattr(hint, "_fields"):
        hints = hint.__annotations__
        return Group(name, hint, tuple(_parameter(f"{name}.{f}", hints[f]) for f in hint._fields))
    if get_origin(hint) is Annotated:
        array, *marks = get_args(hint)
        if "text" in marks:
            return Buffer(name, "uint8", 1, writable=False)
        if get_origin(array) is np.ndarray:
            (element,) = get_args(get_args(array)[1])
            return Buffer(name, np.dtype(element).name, marks[0], writable="const" not in marks)
    raise TypeError(f"a kernel cannot take {name}: {hint!r}; see {__name__}")
