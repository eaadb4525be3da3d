"""LLVM IR, written as text. Registers, labels and types are all strings."""

import struct
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

Register = str
"""An operand: a name such as `%7`, or a literal."""

DRAFT, FINAL = 0, 2
"""LLVM's levels of effort. A draft is made ten times as quickly, and runs about a third slower."""


class Block:
    """A basic block. Until it has an `ending`, instructions can be added."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.phis: list[Callable[[], str]] = []  # written last: their predecessors may yet change
        self.lines: list[str] = []
        self.ending: str | None = None

    def __str__(self) -> str:
        phis = (phi() for phi in self.phis)
        return "\n  ".join([f"{self.label[1:]}:", *phis, *self.lines, self.ending or "unreachable"])


class Module:
    """The functions of one object file, and the outside ones that they call."""

    def __init__(self) -> None:
        self.functions: dict[str, Function] = {}
        self.declarations: dict[str, str] = {}

    def __str__(self) -> str:
        outside = [text for name, text in self.declarations.items() if name not in self.functions]
        return "\n".join([*outside, *map(str, self.functions.values())])


class Function:
    """A function being written. Instructions go to the end of `block`."""

    def __init__(
        self, module: Module, name: str, returns: str, parameters: Sequence[str], linkage: str = ""
    ) -> None:
        self.module, self.name, self.returns = module, name, returns
        self.arguments = [f"%a{k}" for k in range(len(parameters))]
        listed = ", ".join(map(" ".join, zip(parameters, self.arguments, strict=True)))
        self.heading = f"define {linkage} {returns} @{name}({listed}) nounwind"
        self.blocks: list[Block] = []
        self._numbers = count()
        self.entry = self.block = self.new_block()
        module.functions[name] = self

    def __str__(self) -> str:
        return "\n".join([f"{self.heading} {{", *map(str, self.blocks), "}"])

    def new_block(self) -> Block:
        self.blocks.append(Block(f"%b{len(self.blocks)}"))
        return self.blocks[-1]

    def new_register(self) -> Register:
        return f"%v{next(self._numbers)}"

    def emit(self, instruction: str) -> Register:
        """Add an instruction that has a result."""
        result = self.new_register()
        self.block.lines.append(f"{result} = {instruction}")
        return result

    def do(self, instruction: str) -> None:
        """Add one that has none."""
        self.block.lines.append(instruction)

    def jump(self, target: Block) -> None:
        self.block.ending = f"br label {target.label}"

    def branch(self, condition: Register, yes: Block, no: Block) -> None:
        self.block.ending = f"br i1 {condition}, label {yes.label}, label {no.label}"

    def stack_slot(self, kind: str = "i64") -> Register:
        """A pointer to room in the function's frame."""
        result = self.new_register()
        self.entry.lines.insert(0, f"{result} = alloca {kind}")
        return result

    def pointer(self, address: Register, index: Register | int = 0, kind: str = "i64") -> Register:
        """A pointer to an element of the array at `address`, which is an integer."""
        base = self.emit(f"inttoptr i64 {address} to ptr")
        return self.emit(f"getelementptr {kind}, ptr {base}, i64 {index}") if index else base

    def load(self, address: Register, index: Register | int = 0, kind: str = "i64") -> Register:
        return self.emit(f"load {kind}, ptr {self.pointer(address, index, kind)}, align 1")

    def store(
        self, value: Register | int, address: Register, index: Register | int = 0, kind: str = "i64"
    ) -> None:
        self.do(f"store {kind} {value}, ptr {self.pointer(address, index, kind)}, align 1")

    def call(
        self, returns: str, name: str, *arguments: tuple[str, Any], attributes: str = ""
    ) -> Register:
        """Call a function by name, with pairs of a type and an operand."""
        if name not in self.module.declarations:
            kinds = ", ".join(kind for kind, _ in arguments)
            self.module.declarations[name] = f"declare {returns} @{name}({kinds}) {attributes}"
        listed = ", ".join(f"{kind} {operand}" for kind, operand in arguments)
        if returns != "void":
            return self.emit(f"call {returns} @{name}({listed})")
        self.do(f"call void @{name}({listed})")
        return "0"


def float_literal(number: float) -> Register:
    return f"0x{struct.pack('>d', number).hex()}"
