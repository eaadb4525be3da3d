"""Whether code is *pure*: it changes nothing that outlives it, and reads nothing that changes.

Pure code can be called out of turn, twice, or not at all, so compiled code may hand it to Python.
A function may change only containers that it made itself, and may call only what is known to be
pure, or is found so in turn. It may not test identity, since it may be given copies.
"""

import ast
import builtins
import functools
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any

from unriddle.translate.analysis.names import name_bound_by
from unriddle.translate.analysis.source import definition_of
from unriddle.translate.classes import is_compared_by_identity, is_users, is_written_by_hand


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


PURE_MODULES = _names("""
    math cmath itertools functools operator string re bisect heapq collections copy dataclasses
    enum fractions decimal statistics struct typing json base64 binascii zlib unicodedata textwrap
    hashlib md5 sha1 sha2 sha256
""")
_IMPURE = _names("""
    print input open exec eval compile setattr delattr globals locals vars breakpoint exit quit help
    __import__ id is_ is_not
""")
CHANGE_THEIR_FIRST = _names("""
    next heappush heappop heapify heappushpop heapreplace insort_left insort_right setitem delitem
    iadd isub imul iand ior ixor iconcat
""")
_CHANGING_METHODS = _names("""
    append appendleft extend extendleft insert remove pop popleft popitem clear sort reverse rotate
    add discard update subtract setdefault difference_update intersection_update
    symmetric_difference_update
""")
PURE_METHODS = _names("""
    get keys values items fromkeys most_common elements total _replace _asdict _make hexdigest
    digest match fullmatch search findall finditer sub group groups span start end sum any all min
    max item tolist tobytes astype reshape nonzero
""").union(*map(dir, (str, bytes, int, float, complex, tuple, frozenset))) - _names("""
    __setattr__ __delattr__ __init__
""")
_NUMPY_READERS = _names("""
    array asarray frombuffer zeros ones full arange sum prod min max amin amax argmin argmax any all
    mean dot norm count_nonzero array_equal argwhere nonzero roll rot90 flip fliplr flipud transpose
    sort argsort unique diff cumsum concatenate round
""")
_NUMPY_INPUTS = 2  # after so many arguments, one of these may take its `out`
_LEVELS_MADE = {
    **dict.fromkeys(_names("list set dict sorted deque Counter bytearray iter"), 1),
    "defaultdict": 2,
    "deepcopy": 99,
}
_DISPLAYS = (ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_NEW_AND_IMMUTABLE = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.Compare, ast.Tuple, ast.JoinedStr)
_FORBIDDEN = (ast.Import, ast.ImportFrom, ast.With, ast.ClassDef, ast.Await)
_TABLES = (dict, list, tuple)
_MAKING = ("__new__", "__init__", "__post_init__")

_LOCAL = object()


def is_pure(function: Any) -> bool:
    return _Judge().allows(function)


def is_pure_expression(node: ast.expr, names: Mapping[str, Any], classes: list[type]) -> bool:
    """The same for an expression, whose variables may be instances of these classes."""
    judge = _Judge()
    judge.classes += classes
    return _Body(judge, node, names).is_pure()


def outer_names(function: FunctionType) -> dict[str, Any]:
    """What the names that a function does not bind stand for."""
    names = {**vars(builtins), **function.__globals__}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it is not assigned yet
            names[name] = cell.cell_contents
    return names


class _Judge:
    def __init__(self) -> None:
        self.classes: list[type] = []
        self._assumed: list[Any] = []  # so that recursion ends

    def allows(self, thing: Any, owner: Any = _LOCAL) -> bool:
        """Whether it is pure to call `thing`. If it is a method, `owner` is its `self`."""
        if any(thing is other for other in self._assumed):
            return True
        self._assumed.append(thing)
        if isinstance(thing, functools.partial):
            given = filter(callable, (*thing.args, *thing.keywords.values()))
            return all(map(self.allows, (thing.func, *given)))
        if isinstance(thing, MethodType):
            return self.allows(thing.__func__, thing.__self__)
        if isinstance(thing, BuiltinMethodType) and not isinstance(
            thing.__self__, ModuleType | None
        ):
            return thing.__name__ in PURE_METHODS
        if isinstance(thing, type) and is_users(thing):
            makers = (name for name in _MAKING if is_written_by_hand(thing, name))
            return all(self.allows(getattr(thing, name)) for name in makers)
        if isinstance(thing, FunctionType) and is_users(thing):
            return self._allows_function(thing, owner)
        if hasattr(thing, "__wrapped__") and not isinstance(thing, FunctionType):
            return self.allows(thing.__wrapped__, owner)  # a cache, or Numba
        return is_pure_in_the_library(thing)

    def allows_table(self, thing: Any, depth: int = 3) -> bool:
        """Whether it is pure to call anything that this container holds."""
        if type(thing) in _TABLES and depth:
            items = [*thing, *thing.values()] if isinstance(thing, dict) else thing
            return all(self.allows_table(item, depth - 1) for item in items)
        if callable(thing):
            return getattr(thing, "__name__", "") not in CHANGE_THEIR_FIRST and self.allows(thing)
        return isinstance(thing, int | float | str | None)

    def _allows_function(self, function: FunctionType, owner: Any) -> bool:
        node, names = definition_of(function), outer_names(function)
        if node is None:
            return False
        self.classes += [cls for cls in names.values() if isinstance(cls, type) and is_users(cls)]
        body = _Body(self, node, names)
        first = next(iter((*node.args.posonlyargs, *node.args.args)), None)
        if first and function.__name__ in ("__init__", "__post_init__"):
            body.bindings[first.arg] = [ast.List([])]  # `self` is new
        elif first and owner is not _LOCAL:
            names[first.arg] = owner
            del body.bindings[first.arg]
        return body.is_pure()

    def attributes(self, name: str) -> list[Any]:
        """The methods and properties of this name, in the classes that have been met."""
        found = (getattr(cls, name, None) for cls in dict.fromkeys(self.classes))
        functions = (getattr(f, "fget", None) or getattr(f, "func", f) for f in found)
        return [function for function in functions if callable(function) and is_users(function)]


def is_pure_in_the_library(thing: Any) -> bool:
    name = getattr(thing, "__name__", "")
    if hasattr(thing, "__objclass__"):  # such as str.lower
        return name in PURE_METHODS
    if thing is str.maketrans:
        return True
    module = (getattr(thing, "__module__", None) or "").lstrip("_").partition(".")[0]
    return name not in _IMPURE and (module == "builtins" or module in PURE_MODULES)


def numpy_inputs(function: Any) -> int:
    """How many arguments one of NumPy's functions takes without changing any; 0 if not known."""
    name, module = getattr(function, "__name__", ""), getattr(function, "__module__", None) or ""
    if type(function).__name__ == "ufunc":  # unless it was made from a function of the user's
        return function.nin if name in vars(sys.modules["numpy"]) else 0
    return _NUMPY_INPUTS if module.partition(".")[0] == "numpy" and name in _NUMPY_READERS else 0


def _is_numpys(thing: Any) -> bool:
    owner = thing.__name__ if isinstance(thing, ModuleType) else type(thing).__module__
    return owner.partition(".")[0] == "numpy"


def _only_reads_arrays(function: Any, call: ast.Call) -> bool:
    """Whether this is a call of NumPy's that has no `out`, by name or by its place."""
    is_starred = any(isinstance(argument, ast.Starred) for argument in call.args)
    has_out = any(keyword.arg in ("out", None) for keyword in call.keywords)
    return 0 < len(call.args) <= numpy_inputs(function) and not (is_starred or has_out)


class _Body:
    """One function or expression, with the functions nested in it."""

    def __init__(self, judge: _Judge, root: ast.AST, names: Mapping[str, Any]) -> None:
        self._judge, self._names = judge, names
        bodies: list[Any] = root.body if isinstance(root, ast.FunctionDef) else [root]
        self._nodes = [node for part in bodies for node in ast.walk(part)]
        self._indexed = {node.value for node in self._nodes if isinstance(node, ast.Subscript)}
        self._stored = {name for node in self._nodes if (name := name_bound_by(node))}
        self.bindings: dict[str, list[ast.AST]] = {}  # each local name, and what it is set to
        loops = (node for node in self._nodes if isinstance(node, ast.For | ast.comprehension))
        self._looped_over = {part: loop.iter for loop in loops for part in ast.walk(loop.target)}
        sources = dict(pair for node in self._nodes for pair in _assignments(node))
        for node in ast.walk(root):
            source = sources.get(node, node)
            if (name := name_bound_by(node)) and source and node is not root:
                self.bindings.setdefault(name, []).append(source)

    @functools.cached_property
    def _may_have_arrays(self) -> bool:
        """Then a slice may be a view, and `+=` may change an array from outside."""
        return any(map(_is_numpys, self._names.values()))

    def is_pure(self) -> bool:
        calls = (node for node in self._nodes if isinstance(node, ast.Call))
        readers = [call for call in calls if _only_reads_arrays(self._resolve(call.func), call)]
        harmless = {*readers, *(call.func for call in readers)}
        return all(node in harmless or self._allows(node) for node in self._nodes)

    def _allows(self, node: ast.AST) -> bool:
        match node:
            case ast.Global(names):
                return self._stored.isdisjoint(names)
            case ast.Nonlocal(names):
                return all(name in self.bindings and name not in self._names for name in names)
            case ast.Attribute(owner, _, ast.Store() | ast.Del()):
                return self._freshness(owner) > 0
            case ast.Subscript(owner, _, ast.Store() | ast.Del()):
                return self._freshness(owner) > 0
            case ast.AugAssign(ast.Name() as target, operator, value):
                return self._freshness(target) > 0 or self._updates_a_number(
                    target, operator, value
                )
            case ast.Compare(left, operators, others) if any(
                isinstance(o, ast.Is | ast.IsNot) for o in operators
            ):
                return any(map(self._is_one_of_a_kind, (left, *others)))
            case ast.Name() | ast.Attribute() if isinstance(self._resolve(node), defaultdict):
                return node in self._indexed  # which adds a key, but nothing here can tell
            case ast.Call(callee, arguments):
                return self._allows_call(callee, arguments)
            case ast.Name() | ast.Attribute() if (thing := self._resolve(node)) is not _LOCAL:
                return (
                    self._judge.allows(thing)
                    if _is_called(thing)
                    else not isinstance(thing, Iterator)
                )
            case ast.Attribute(_, name):
                return all(map(self._judge.allows, self._judge.attributes(name)))
        return not isinstance(node, _FORBIDDEN)

    def _updates_a_number(self, target: ast.Name, operator: ast.operator, value: ast.expr) -> bool:
        """Whether `target += value` makes a new object, and does not change a list or a set."""
        sources = self.bindings.get(target.id, ())
        if all(isinstance(source, _NEW_AND_IMMUTABLE) for source in sources):
            return True
        if self._may_have_arrays:
            return False
        if isinstance(value, ast.Constant):
            return True
        is_from_outside = any(self._root(source) is not _LOCAL for source in sources)
        may_be_items = self._freshness(value) > 0 or isinstance(value, ast.Tuple)
        may_be_a_set = isinstance(operator, ast.BitOr | ast.BitAnd | ast.BitXor) and not isinstance(
            value, ast.BinOp
        )
        return not (is_from_outside or may_be_items or may_be_a_set)

    def _is_one_of_a_kind(self, node: ast.expr) -> bool:
        """Whether `is` means the same for it, although compiled code hands Python only copies."""
        if isinstance(node, ast.Call):
            return self._resolve(node.func) is type
        thing = node.value if isinstance(node, ast.Constant) else self._resolve(node)
        is_unique = isinstance(thing, bool | type | None) or is_compared_by_identity(type(thing))
        return is_unique and thing is not _LOCAL

    def _root(self, node: ast.AST) -> Any:
        """The outer object that an expression such as `TABLE[k].get(x)` takes a part of."""
        while isinstance(node, ast.Subscript | ast.Attribute | ast.Call):
            node = node.func if isinstance(node, ast.Call) else node.value
        thing = self._resolve(node)
        return _LOCAL if callable(thing) or isinstance(thing, ModuleType) else thing

    def _allows_call(self, callee: ast.expr, arguments: list[ast.expr]) -> bool:
        thing = self._resolve(callee)
        if thing is not _LOCAL:
            if getattr(thing, "__name__", "") in CHANGE_THEIR_FIRST:
                return bool(arguments) and self._freshness(arguments[0]) > 0
            return self._judge.allows(thing)
        if isinstance(callee, ast.Attribute):
            if callee.attr in _CHANGING_METHODS:
                return self._freshness(callee.value) > 0
            return callee.attr in PURE_METHODS or bool(self._judge.attributes(callee.attr))
        sources = (
            self.bindings.get(callee.id, [callee]) if isinstance(callee, ast.Name) else [callee]
        )
        return all(map(self._is_a_pure_function, sources))

    def _is_a_pure_function(self, source: ast.AST) -> bool:
        """Whether it is defined here, or is taken from an outer table that has only pure ones."""
        match self._looped_over.get(source, source):
            case ast.Lambda() | ast.FunctionDef():
                return True
            case ast.Subscript(table) | ast.Call(ast.Attribute(table, "values" | "items")) | table:
                thing = self._resolve(table)
                return type(thing) in _TABLES and self._judge.allows_table(thing)

    def _resolve(self, node: ast.AST) -> Any:
        """The object that a dotted name stands for, if it is from outside."""
        if isinstance(node, ast.Name) and node.id not in self.bindings:
            return self._names.get(node.id, _LOCAL)
        if isinstance(node, ast.Attribute) and (owner := self._resolve(node.value)) is not _LOCAL:
            if not isinstance(
                getattr(type(owner), node.attr, None), property | functools.cached_property
            ):
                return getattr(owner, node.attr, _LOCAL)
            self._judge.classes.append(type(owner))
        return _LOCAL

    def _freshness(self, node: ast.AST, seen: frozenset[str] = frozenset()) -> int:
        """How many levels of this value are containers that were made here.

        That is 0 for `TABLE[k]`, 1 for `list(rows)`, and 2 for `[list(row) for row in rows]`.
        """
        deeper: Callable[[ast.AST], int] = functools.partial(self._freshness, seen=seen)
        match node:
            case ast.Name(name, ast.Load() | ast.Store()) if name not in seen:
                sources = self.bindings.get(name, ())
                return min((self._freshness(s, seen | {name}) for s in sources), default=0)
            case ast.ListComp(item) | ast.DictComp(_, item):
                return 1 + deeper(item)
            case ast.Subscript(owner, ast.Slice()):
                is_view = self._may_have_arrays or hasattr(self._root(owner), "dtype")
                return 0 if is_view else 1
            case ast.Call(ast.Attribute(_, "copy" | "split")):
                return 1
            case ast.Subscript(owner):
                return max(deeper(owner) - 1, 0)
            case ast.BinOp(left, _, right):
                return min(max(deeper(left), deeper(right)), 1)
            case ast.Call(callee):
                name = getattr(self._resolve(callee), "__name__", "")
                return _LEVELS_MADE.get(name, 0)
        return int(isinstance(node, _DISPLAYS))


def _assignments(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST | None]]:
    """Each target of a statement, with its value. An update such as `+=` gives no new value."""
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            yield from zip(targets, values, strict=False)
        case ast.Assign([target], value) | ast.AnnAssign(target, _, value):
            yield target, value
        case ast.AugAssign(target):
            yield target, None


def _is_called(thing: Any) -> bool:
    """Whether naming it may be enough to have it called, as `map` would."""
    return callable(thing) and not (isinstance(thing, type) and issubclass(thing, BaseException))
