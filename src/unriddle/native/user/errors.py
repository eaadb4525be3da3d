"""Numba's pages of diagnosis, cut down to the user's line and one sentence."""

import linecache
import re
from pathlib import Path
from types import CodeType
from typing import Any

from unriddle._errors import InputError

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_READ_ONLY = "a tuple, a global, or a list, dict or set in the context cannot be changed"

# The first pattern that occurs in Numba's message gives ours. Our own causes come as <<cause>>.
_CAUSES = [
    (r"<<(.*)>>", r"\1"),
    (r"YIELD_FROM|opcode \(SEND\)", "write `yield from moves` as `for move in moves: yield move`"),
    (r"yield in a closure", "an inner function cannot be or hold a generator; move it outside"),
    (r"opcode \(IMPORT_NAME\)", "an import must stand outside the function"),
    (r"opcode \((?:STORE|DELETE)_GLOBAL\)", "a global cannot be assigned to"),
    (r"exception_match", "`except` cannot name an exception; test for the case instead"),
    (r"Untyped global name '(\w+)'", r"`\1` is not supported in compiled code"),
    (r"Unknown attribute '(\w+)' of type Module\(<module '(.*?)'", r"`\2.\1` is not supported"),
    (
        r"attribute '(?:add|append|extend|pop|remove|update)' of type (?:list|set|dict) of",
        _READ_ONLY,
    ),
    (r"Unknown attribute '(\w+)' of type (.*)", r"`.\1` is not supported on \2"),
    (r"Cannot unify (.*) and (.*) for '\$", r"a value cannot be both \1 and \2"),
    (r"Cannot unify (.*) and (.*) for '(\w+)", r"`\3` cannot be both \1 and \2"),
    (r"Can't unify return type", "it must return values of one type"),
    (r"cannot be determined, operation: unknown operation", "an inner function cannot use `:=`"),
    (r"use of cell variable", "an inner function or generator expression cannot assign outside it"),
    (r"Cannot infer the type of variable", "the type of an empty list or dict is unknown"),
    (r">>> (?:set|del)item\((?:readonly|list of|dict of|\w*Tuple)", _READ_ONLY),
    (r">>> (?:static_)?getitem\((Tuple.*), \w+\)", r"only a constant can index the mixed \1"),
    (r">>> (.*)", r"\1 is not supported in compiled code"),
    (r"Invalid use of getiter with parameters \((.*)\)", r"cannot loop over \1"),
    (r"(?m)^(?!Failed in )(\S.*?)(?:\. Raised from.*)?$", r"\1"),
]


def cannot_compile(code: CodeType, error: Exception) -> InputError:
    """The error to show when compiling `code` failed with `error`."""
    text = _COLOUR.sub("", str(error))
    found = ((re.search(pattern, text), template) for pattern, template in _CAUSES)
    cause = next((match.expand(template) for match, template in found if match), repr(error))
    cause = re.sub(r"Literal\[(\w+)\]\(.*?\)", r"\1", cause).replace("unicode_type", "str")
    cause = re.sub(r" ?<(iv=None|\d+|True|False)>", "", cause)
    line = _line(code, error, text)
    source = linecache.getline(code.co_filename, line).strip()
    name = code.co_qualname.replace(".<locals>", "")
    message = f"cannot compile {name} in {Path(code.co_filename).name}: {cause[:200]}"
    return InputError(f"{message}\n    {source}" if source else message, line)


def _line(code: CodeType, error: Exception, text: str) -> int:
    location: Any = getattr(error, "loc", None)
    lines = {line for _, _, line in code.co_lines()}
    if getattr(location, "filename", None) == code.co_filename and location.line in lines:
        return location.line
    name = re.escape(Path(code.co_filename).name)
    mentioned = re.search(rf'{name}(?: \(|", line )(\d+)', text)
    return int(mentioned[1]) if mentioned else code.co_firstlineno
