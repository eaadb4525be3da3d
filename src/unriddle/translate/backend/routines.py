"""The compiler of `runtime.dialect`: one pass over the source, with a stack slot for each name."""

import ast
import ctypes
import inspect
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, NoReturn

from unriddle.translate.backend.code import Block, Function, Module, Register, float_literal
from unriddle.translate.runtime import dialect
from unriddle.translate.runtime.dialect import BLOCK, EXTERNAL, INLINED, OUT_OF_LINE, CInt, Words

_OPERATIONS = {
    **{ast.Add: ("add", "fadd"), ast.Sub: ("sub", "fsub"), ast.Mult: ("mul", "fmul")},
    **{ast.Div: ("", "fdiv"), ast.FloorDiv: ("udiv", ""), ast.Mod: ("urem", "")},
    **{ast.BitAnd: ("and", ""), ast.BitOr: ("or", ""), ast.BitXor: ("xor", "")},
    **{ast.LShift: ("shl", ""), ast.RShift: ("ashr", "")},
}
COMPARISONS: dict[type, tuple[str, str]] = {
    **{ast.Eq: ("eq", "oeq"), ast.NotEq: ("ne", "une"), ast.Lt: ("slt", "olt")},
    **{ast.LtE: ("sle", "ole"), ast.Gt: ("sgt", "ogt"), ast.GtE: ("sge", "oge")},
}
_INTRINSICS: dict[object, tuple[str, ...]] = {
    min: ("llvm.smin.i64",),
    max: ("llvm.smax.i64",),
    dialect.popcount: ("llvm.ctpop.i64",),
    dialect.trailing_zeros: ("llvm.cttz.i64", "false"),
    dialect.leading_zeros: ("llvm.ctlz.i64", "false"),
}


class _Operand(NamedTuple):
    register: Register
    kind: Any = int  # or float, or a Struct or an Array


def symbol(function: Callable[..., Any]) -> str:
    """A routine's name in the object file."""
    if function in EXTERNAL:
        return function.__name__
    return f"{function.__module__.rpartition('.')[2]}.{function.__name__}"


def routines_of(module: ModuleType) -> list[FunctionType]:
    """The functions that a module in the dialect defines or declares."""
    functions = (f for f in vars(module).values() if isinstance(f, FunctionType))
    return [f for f in functions if f.__module__ == module.__name__]


def compile_module(source: ModuleType) -> str:
    """The LLVM IR of a module in the dialect."""
    module = Module()
    for routine in routines_of(source):
        if routine not in EXTERNAL and routine not in INLINED:
            _Routine(module, routine, symbol(routine), "")
    return str(module)


def compile_inlined(sources: Iterable[ModuleType]) -> str:
    """The IR of a copy of each routine that is to be inlined, for translated code to take."""
    module = Module()
    for routine in (routine for source in sources for routine in routines_of(source)):
        is_public = not routine.__name__.startswith("_")
        if routine in INLINED and is_public and callee(routine) not in module.functions:
            _Routine(module, routine, callee(routine), "")
    return str(module).replace("define internal", "define")


def callee(routine: Callable[..., Any]) -> str:
    """The name by which code calls a routine."""
    return symbol(routine) + ".inlined" * (routine in INLINED)


@cache
def signature(routine: Callable[..., Any]) -> tuple[dict[str, Any], Any]:
    """The kinds of a routine's parameters, by name, and of its result."""
    kinds = inspect.get_annotations(routine, eval_str=True)
    return kinds, kinds.pop("return")


def llvm_type(kind: Any) -> str:
    return {float: "double", None: "void", NoReturn: "void", CInt: "i32"}.get(kind, "i64")


def attributes(routine: Callable[..., Any]) -> str:
    if routine.__name__ == "_setjmp":
        return "returns_twice"
    if signature(routine)[1] is NoReturn:
        return "noreturn cold nounwind"
    return "cold nounwind" if routine in OUT_OF_LINE else "nounwind"


@cache
def _definitions(file: str) -> dict[str, ast.FunctionDef]:
    tree = ast.parse(Path(file).read_bytes())
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


class _Routine(Function):
    def __init__(self, module: Module, routine: FunctionType, name: str, linkage: str) -> None:
        parameters, returns = signature(routine)
        kinds = list(map(llvm_type, parameters.values()))
        super().__init__(module, name, llvm_type(returns), kinds, linkage)
        if returns is NoReturn:
            self.heading += " noreturn cold"
        elif routine in INLINED:
            self.heading += " alwaysinline"
        elif routine in OUT_OF_LINE:
            self.heading += " noinline cold"
        self._globals = routine.__globals__
        self._slots: dict[str, _Operand] = {}
        self._loops: list[tuple[Block, Block]] = []  # where `continue` and `break` lead
        for (parameter, kind), argument in zip(parameters.items(), self.arguments, strict=True):
            self._assign(ast.Name(parameter), _Operand(argument, kind))
        self._run(_definitions(routine.__code__.co_filename)[routine.__name__].body)
        if returns is None:
            self.block.ending = "ret void"

    # Statements

    def _run(self, statements: list[ast.stmt], then: Block | None = None) -> None:
        for statement in statements:
            self._statement(statement)
        if then:
            self.jump(then)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self._value(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, operand in zip(targets, list(map(self._value, values)), strict=True):
                    self._assign(target, operand)
            case ast.Assign([target], value):
                self._assign(target, self._value(value))
            case ast.AugAssign(target, operator, value):
                self._assign(target, self._value(ast.BinOp(target, operator, value)))
            case ast.If(test, body, otherwise):
                yes, no, after = self.new_block(), self.new_block(), self.new_block()
                self._test(test, yes, no)
                for self.block, statements in ((yes, body), (no, otherwise)):
                    self._run(statements, after)
                self.block = after
            case ast.While(test, body):
                self._loop(test, body, [])
            case ast.For(target, ast.Call(ast.Name("range"), bounds), body):
                self._count(target, bounds, body)
            case ast.Return(value):
                result = f"{self.returns} {self._value(value).register}" if value else "void"
                self._leave(f"ret {result}")
            case ast.Continue() | ast.Break():
                self._leave(f"br label {self._loops[-1][isinstance(node, ast.Break)].label}")
            case _:
                raise SyntaxError(f"not in the dialect: {ast.unparse(node)}")

    def _leave(self, ending: str) -> None:
        self.block.ending = ending
        self.block = self.new_block()

    def _loop(self, test: ast.expr, body: list[ast.stmt], step: list[ast.stmt]) -> None:
        top, inside, onward, after = (self.new_block() for _ in range(4))
        self.jump(top)
        self.block = top
        self._test(test, inside, after)
        self._loops.append((onward, after))
        self.block = inside
        self._run(body, onward)
        self.block = onward
        self._run(step, top)
        self._loops.pop()
        self.block = after

    def _count(self, counter: ast.expr, bounds: list[ast.expr], body: list[ast.stmt]) -> None:
        start, stop, *step = bounds if len(bounds) > 1 else (ast.Constant(0), *bounds)
        stride = eval(ast.unparse(step[0]), self._globals) if step else 1
        end = ast.Name(self.new_register())
        self._assign(end, self._value(stop))
        self._assign(counter, self._value(start))
        test = ast.Compare(counter, [ast.Lt() if stride > 0 else ast.Gt()], [end])
        self._loop(test, body, [ast.AugAssign(counter, ast.Add(), ast.Constant(stride))])  # type: ignore[arg-type]

    def _assign(self, target: ast.expr, value: _Operand) -> None:
        if isinstance(target, ast.Name) and target.id not in self._slots:
            self._slots[target.id] = _Operand(self.stack_slot(), value.kind)
        pointer, _, stored = self._place(target)
        is_narrow = stored == "i32"
        word = self.emit(f"trunc i64 {value.register} to {stored}") if is_narrow else value.register
        self.do(f"store {stored} {word}, ptr {pointer}, align 1")

    def _place(self, node: ast.expr) -> tuple[Register, Any, str]:
        """A pointer to a variable, field or element; its kind; and its type in memory."""
        if isinstance(node, ast.Name):
            pointer, kind = self._slots[node.id]
            return pointer, kind, llvm_type(kind)
        assert isinstance(node, ast.Attribute | ast.Subscript)
        address, owner = self._value(node.value)
        if isinstance(node, ast.Attribute):
            index, annotation, module = dialect.fields(owner)[node.attr]
            kind = eval(annotation, vars(sys.modules[module]))
            return self.pointer(address, index), kind, llvm_type(kind)
        stored = f"i{8 * ctypes.sizeof(owner.C_TYPE)}"
        return self.pointer(address, self._value(node.slice)[0], stored), owner.ELEMENT, stored

    # Expressions

    def _test(self, node: ast.expr, yes: Block, no: Block) -> None:
        match node:
            case ast.BoolOp(operator, [*firsts, last]):
                for operand in firsts:
                    onward = self.new_block()
                    is_and = isinstance(operator, ast.And)
                    self._test(operand, *((onward, no) if is_and else (yes, onward)))
                    self.block = onward
                self._test(last, yes, no)
            case ast.UnaryOp(ast.Not(), operand):
                self._test(operand, no, yes)
            case ast.Compare(left, [first, *others], [middle, *rest]) if others:
                links = [ast.Compare(left, [first], [middle]), ast.Compare(middle, others, rest)]
                self._test(ast.BoolOp(ast.And(), [*links]), yes, no)
            case _:
                self.branch(self.emit(f"icmp ne i64 {self._value(node).register}, 0"), yes, no)

    def _global(self, node: ast.expr) -> Any:
        """What a dotted name that is not a local one stands for, or else None."""
        if isinstance(node, ast.Name) and node.id not in self._slots:
            return eval(node.id, self._globals)
        if isinstance(node, ast.Attribute) and isinstance(
            m := self._global(node.value), ModuleType
        ):
            return getattr(m, node.attr)
        return None

    def _value(self, node: ast.expr) -> _Operand:
        match node.value if isinstance(node, ast.Constant) else self._global(node):
            case float(number):
                return _Operand(float_literal(number), float)
            case int(number):
                return _Operand(str(ctypes.c_int64(number).value), type(number))
            case FunctionType() as routine:
                return _Operand(self.emit(f"ptrtoint ptr @{symbol(routine)} to i64"))
        match node:
            case ast.Name() | ast.Attribute() | ast.Subscript():
                pointer, kind, stored = self._place(node)
                word = self.emit(f"load {stored}, ptr {pointer}, align 1")
                return _Operand(self._widened(word, stored, "zext"), kind)
            case ast.BinOp(left, operator, right):
                (a, kind), (b, _) = self._value(left), self._value(right)
                operation = _OPERATIONS[type(operator)][kind is float]
                word = self.emit(f"{operation} {llvm_type(kind)} {a}, {b}")
                return _Operand(word, float if kind is float else int)
            case ast.UnaryOp(ast.USub() | ast.Invert() as operator, operand):
                a, kind = self._value(operand)
                if kind is float:
                    return _Operand(self.emit(f"fneg double {a}"), float)
                return _Operand(self.emit(f"sub i64 {-isinstance(operator, ast.Invert)}, {a}"))
            case ast.Compare(left, [ast.In()], [ast.Tuple(choices)]):
                tests = [ast.Compare(left, [ast.Eq()], [choice]) for choice in choices]
                return self._value(ast.BoolOp(ast.Or(), [*tests]))
            case ast.Compare(left, [comparison], [right]):
                (a, kind), (b, _) = self._value(left), self._value(right)
                predicate = COMPARISONS[type(comparison)][kind is float]
                bit = self.emit(f"{'if'[kind is float]}cmp {predicate} {llvm_type(kind)} {a}, {b}")
                return _Operand(self._widened(bit, "i1", "zext"))
            case ast.BoolOp() | ast.UnaryOp() | ast.Compare():
                return self._value(ast.IfExp(node, ast.Constant(1), ast.Constant(0)))
            case ast.IfExp(test, yes, no):
                result = ast.Name(self.new_register())
                self._statement(
                    ast.If(test, [ast.Assign([result], yes)], [ast.Assign([result], no)])
                )
                return self._value(result)
            case ast.Call(ast.Attribute(array, "at"), [index]):
                pointer, _, _ = self._place(ast.Subscript(array, index))
                return _Operand(self.emit(f"ptrtoint ptr {pointer} to i64"), self._value(array)[1])
            case ast.Call(function, arguments):
                return self._call(self._global(function), list(map(self._value, arguments)))
        raise SyntaxError(f"not in the dialect: {ast.unparse(node)}")

    def _widened(self, word: Register, stored: str, how: str) -> Register:
        return self.emit(f"{how} {stored} {word} to i64") if stored in ("i1", "i8", "i32") else word

    def _call(self, function: Any, operands: list[_Operand]) -> _Operand:
        words = [("i64", operand.register) for operand in operands]
        first = operands[0].register if operands else ""
        if isinstance(function, type | type(CInt)):
            return self._cast(operands[0], function)
        if function in _INTRINSICS:
            name, *flags = _INTRINSICS[function]
            return _Operand(self.call("i64", name, *words, *(("i1", flag) for flag in flags)))
        match function:
            case dialect.stack:
                room = self.stack_slot(f"[{first} x i64], align 16")
                return _Operand(self.emit(f"ptrtoint ptr {room} to i64"), Words)
            case dialect.call:
                listed = ", ".join(map(" ".join, words[1:]))
                return _Operand(self.emit(f"call i64 {self.pointer(first)}({listed})"))
            case dialect.shift_down:
                return _Operand(self.emit(f"lshr i64 {first}, {operands[1].register}"))
            case dialect.prefetch:
                to_read_data = [("ptr", self.pointer(first)), ("i32", 0), ("i32", 3), ("i32", 1)]
                return _Operand(self.call("void", "llvm.prefetch.p0", *to_read_data))
            case dialect.bits_of:
                return _Operand(self.emit(f"bitcast double {first} to i64"))
            case dialect.float_of:
                return _Operand(self.emit(f"bitcast i64 {first} to double"), float)
            case dialect.copy_block | dialect.matches | dialect.low_bytes | dialect.spread_bytes:
                return _Operand(self._on_block(function, *(o.register for o in operands)))
        return self._call_routine(function, operands)

    def _on_block(self, function: Any, row: Register, *words: Register) -> Register:
        block, narrow = f"<{BLOCK} x i64>", f"<{BLOCK} x i8>"

        def each(word: Register) -> Register:
            first = self.emit(f"insertelement {block} poison, i64 {word}, i32 0")
            zeros = f"<{BLOCK} x i32> zeroinitializer"
            return self.emit(f"shufflevector {block} {first}, {block} poison, {zeros}")

        match function:
            case dialect.copy_block:
                self.store(self.load(words[0], kind=block), row, kind=block)
            case dialect.spread_bytes:
                parts = self.emit(f"bitcast i64 {words[0]} to {narrow}")
                self.store(self.emit(f"zext {narrow} {parts} to {block}"), row, kind=block)
            case dialect.low_bytes:
                parts = self.emit(f"trunc {block} {self.load(row, kind=block)} to {narrow}")
                return self.emit(f"bitcast {narrow} {parts} to i64")
            case dialect.matches:
                masked = self.emit(f"and {block} {self.load(row, kind=block)}, {each(words[0])}")
                bits = self.emit(f"icmp eq {block} {masked}, {each(words[1])}")
                return self._widened(
                    self.emit(f"bitcast <{BLOCK} x i1> {bits} to i8"), "i8", "zext"
                )
        return "0"

    def _cast(self, operand: _Operand, kind: Any) -> _Operand:
        word = operand.register
        if kind is float and operand.kind is not float:
            word = self.emit(f"sitofp i64 {word} to double")
        elif kind is not float and operand.kind is float:
            word = self.emit(f"freeze i64 {self.emit(f'fptosi double {word} to i64')}")
        elif kind is CInt:
            word = self.emit(f"trunc i64 {word} to i32")
        return _Operand(word, kind)

    def _call_routine(self, routine: FunctionType, operands: list[_Operand]) -> _Operand:
        parameters, returns = signature(routine)
        name = callee(routine)
        if routine in INLINED and name not in self.module.functions:
            _Routine(self.module, routine, name, "internal")
        pairs = zip(
            map(llvm_type, parameters.values()), (o.register for o in operands), strict=True
        )
        word = self.call(llvm_type(returns), name, *pairs, attributes=attributes(routine))
        return _Operand(self._widened(word, llvm_type(returns), "sext"), returns)
