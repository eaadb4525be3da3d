"""From a function's bytecode to Numba's untyped IR."""

from types import FunctionType
from typing import Any

from numba.core import bytecode, ir
from numba.core.interpreter import Interpreter

from unriddle.native.user import editing


def translate(function: FunctionType) -> Any:
    identity = bytecode.FunctionIdentity.from_function(function)
    interpreter = _Interpreter(identity)
    code = interpreter.interpret(bytecode.ByteCode(func_id=identity))
    read = {variable.name for s in editing.statements(code) for variable in s.list_vars()}

    def restore(statement: Any, write: editing.Writer) -> None:
        temporary = interpreter.first_targets.get(id(statement), (None, None))[1]
        if temporary and temporary.name in read and temporary.name != statement.target.name:
            write.statements.append(statement)
            write.let(statement.target, temporary)

    editing.edit(code, restore)
    return code


class _Interpreter(Interpreter):
    """Numba shortens `$1 = f(); a = $1` to `a = f()`, even where `:=` goes on to read `$1`."""

    def __init__(self, identity: Any) -> None:
        super().__init__(identity)
        self.first_targets: dict[int, tuple[Any, Any]] = {}

    def _remove_unused_temporaries(self) -> None:
        for statement in self.current_block.body:
            if isinstance(statement, ir.Assign) and statement.target.is_temp:
                self.first_targets[id(statement)] = statement, statement.target
        super()._remove_unused_temporaries()
