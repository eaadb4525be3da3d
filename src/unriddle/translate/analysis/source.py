"""From a function to its syntax tree. Bytecode would not do: it changes with each release."""

import ast
import dis
import inspect
import linecache
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from types import CodeType, FunctionType
from typing import Any, TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.Lambda

# These steps depend on what else the module imports, and say nothing of what the code means.
_INCIDENTAL = ("PUSH_NULL", "EXTENDED_ARG", "NOP", "NOT_TAKEN")


def definition_of(function: FunctionType) -> Definition | None:
    """The function's `def` or `lambda`, if its source is at hand and has not been edited since."""
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)
    if lines and is_prelude(function):
        return _in_prelude(code)
    if not lines:
        with suppress(OSError):  # Python 3.13 and later keep what was typed at the prompt
            lines = inspect.findsource(code)[0]
    if not lines and code.co_filename == "<string>" and sys.argv[:1] == ["-c"]:
        lines = [sys.orig_argv[-len(sys.argv)]]  # the program of `python -c`
    return _find("".join(lines), code, code.co_filename)


def is_prelude(function: object) -> bool:
    return (getattr(function, "__module__", None) or "").startswith("unriddle.translate.prelude")


@cache
def _in_prelude(code: CodeType) -> Any:
    """Our own source needs no check, and so no look at the rest of its file."""
    above = code.co_firstlineno - 1
    lines = inspect.getblock(linecache.getlines(code.co_filename)[above:])
    return ast.parse("\n" * above + "".join(lines)).body[0]


@lru_cache(512)
def _find(text: str, code: CodeType, file: str) -> Definition | None:
    definitions, compiled = _parse(text)
    place = code.co_name, code.co_firstlineno
    found = [node for node in definitions.get(place, ()) if _spans(node, code)]
    if not found:
        return None
    node = max(found, key=lambda node: node.col_offset)
    has_asserts = any(isinstance(part, ast.Assert) for part in ast.walk(node))
    was_rewritten = has_asserts and "@pytest_ar" in code.co_names
    twins = compiled.get(place, ())
    is_current = code in twins or any(_steps(twin) == _steps(code) for twin in twins)
    return node if is_current or was_rewritten else None


@lru_cache(32)
def _parse(text: str) -> tuple[dict[Any, list[Definition]], dict[Any, list[CodeType]]]:
    """A module's definitions, and their code, by name and first line."""
    definitions: dict[Any, list[Definition]] = {}
    compiled: dict[Any, list[CodeType]] = {}
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
        for code in codes_in(compile(text, "", "exec", dont_inherit=True)):
            compiled.setdefault((code.co_name, code.co_firstlineno), []).append(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef):
                first_line = min([node.lineno, *(part.lineno for part in node.decorator_list)])
                definitions.setdefault((node.name, first_line), []).append(node)
            elif isinstance(node, ast.Lambda):
                definitions.setdefault(("<lambda>", node.lineno), []).append(node)
    return definitions, compiled


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def _spans(node: Definition, code: CodeType) -> bool:
    """A line may have several lambdas: whether this one's body has the code's instructions."""
    if isinstance(node, ast.FunctionDef):
        return True
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    spans = [
        ((line, column), (last_line, last_column))
        for line, last_line, column, last_column in code.co_positions()
        if line and last_line and column is not None and last_column
    ]
    return any(start <= first and last <= end for first, last in spans) and (
        max(last for _, last in spans) <= end
    )


def _steps(code: CodeType) -> list[Any]:
    steps: list[Any] = []
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            steps.append(_steps(step.argval))
        elif step.opname not in _INCIDENTAL:
            operand = None if step.opcode in dis.hasjrel else step.argval
            steps.append((step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), type(operand), operand))
    return steps
