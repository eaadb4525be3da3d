"""Edits to the calls in a user's function that Numba would refuse."""

import itertools
import operator
from collections.abc import Callable
from typing import Any

from numba.core import errors, ir

from unriddle.native.user import editing, stand_ins, strings, tuples
from unriddle.native.user.editing import Writer, definition, edit, operation


def replace_calls(code: Any, compiled: Callable[[Any], Any]) -> None:
    """Call stand-ins where Numba has nothing. `compiled` makes one fit to be called."""
    spent: list[Any] = []

    def rule(statement: Any, write: Writer) -> None:
        if operation(statement) != "call":
            return
        call, target = statement.value, statement.target
        function, callee = editing.named(code, call.func), definition(code, call.func)
        method = callee.attr if operation(callee) == "getattr" else None
        if function is int and len(call.args) == 1 and not call.kws:
            write.call(strings.integer, *call.args, target=target)
        elif function is pow and len(call.args) == 2:
            write.let(ir.Expr.binop(operator.pow, *call.args, write.loc), target)
        elif stand_in := _stand_in(code, function, call):
            spent.append(callee if call.func.is_temp else None)
            call.func = write.let(ir.Global("stand_in", compiled(stand_in), write.loc))
            write.let(call, target)
        elif method == "_replace" and call.vararg is None and not call.args:
            result = callee.value
            for field, value in call.kws:
                result = write.call(tuples.replacer(field), result, value)
            write.let(result, target)
            spent.append(callee)
        elif method == "get" and len(call.args) == 2 and _is_empty(code, call.args[1]):
            spent.append(definition(code, call.args[1]))  # `[]` has no type, but `()` has

    edit(code, rule)
    editing.erase(code, spent, instead=())


def _stand_in(code: Any, function: Any, call: Any) -> Any:
    """The Python to call in place of `function`, or None. It may take an argument off `call`."""
    if any(function is known for known in stand_ins.WITH_KEYWORDS):
        is_needed = len(call.args) == 1 and dict(call.kws).keys() & {"key", "default"}
        return stand_ins.WITH_KEYWORDS[function] if is_needed else None
    if getattr(function, "__module__", None) != itertools.__name__:
        return None
    arguments = [*call.args, *dict(call.kws).values()]
    if len(arguments) == 2 and editing.constant(code, arguments[1]) == 2:
        if function in stand_ins.ITERTOOLS_BY_TWO:
            call.args, call.kws = arguments[:1], []
            return stand_ins.ITERTOOLS_BY_TWO[function]
    elif function in stand_ins.ITERTOOLS and not call.kws:
        stand_in = stand_ins.ITERTOOLS[function]
        if len(call.args) == stand_in.__code__.co_argcount:
            return stand_in
    raise errors.TypingError("<<`itertools` can give only pairs here; write loops>>", call.loc)


def _is_empty(code: Any, variable: Any) -> bool:
    """Whether an argument is written as an empty list, dict or set."""
    source: Any = variable.is_temp and definition(code, variable)
    if operation(source) == "call":
        maker = editing.named(code, source.func)
        return not (source.args or source.kws) and any(maker is f for f in (list, set, dict))
    return operation(source) in ("build_list", "build_map") and not source.items
