"""The public names, arguments and flags of the unriddle that is importable, as data.

At a release, record them: `python tests/interface/surface.py > tests/interface/X.Y.Z/surface.json`.
"""

import dis
import inspect
import json
from importlib import import_module
from types import GenericAlias

import click

PUZZLES = ("seats", "amphipod", "kings", "words", "game2048", "search", "automata")
MODULES = ("unriddle", *(f"unriddle.{name}" for name in PUZZLES), "unriddle.game2048.gym")
PLAIN = (bool, int, float, str, type(None))


def surface():
    """A description under each name, such as "unriddle.kings.count" or "unriddle kings --any"."""
    found = {}
    for module in map(import_module, MODULES):
        for name in sorted(set(module.__all__) - {"__version__"}):
            found |= described(f"{module.__name__}.{name}", getattr(module, name))
    for path, command in commands():
        found |= {
            " ".join(["unriddle", *path, flag]): description for flag, description in flags(command)
        }
    return found


def described(name, thing):
    if isinstance(thing, type):
        return dict(members(name, thing))
    if isinstance(thing, PLAIN):
        return {name: {"value": thing}}
    if isinstance(thing, GenericAlias):
        return {name: {}}
    return {name: signature(thing) if callable(thing) else {"choices": list(thing)}}


def members(name, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("unriddle")]
    own_constructor = any({"__init__", "__new__"} & vars(base).keys() for base in ours)
    yield name, signature(kind) if own_constructor else {}
    for base in ours:
        for member in (*vars(base), *vars(base).get("__annotations__", ()), *assigned_in(base)):
            if not member.startswith("_"):
                method = getattr(kind, member, None)
                yield f"{name}.{member}", signature(method) if callable(method) else {}


def assigned_in(kind):
    """The attributes that the class's methods set."""
    for method in filter(inspect.isfunction, vars(kind).values()):
        instructions = dis.get_instructions(inspect.unwrap(method))
        yield from (i.argval for i in instructions if i.opname == "STORE_ATTR")


def signature(function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return {
        "positional": [p.name for p in named if p.kind != p.KEYWORD_ONLY],
        "keywords": [p.name for p in named if p.kind != p.POSITIONAL_ONLY],
        "required": [p.name for p in named if p.default is p.empty],
        "defaults": {p.name: p.default for p in named if isinstance(p.default, PLAIN)},
    }


def commands(command=None, path=()):
    """Every command and group, with the words that lead to it."""
    command = command or import_module("unriddle.cli._app").commands
    yield path, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*path, name))


def flags(command):
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            choices = list(getattr(option.type, "choices", ()))
            for flag in (*option.opts, *option.secondary_opts):
                yield flag, {"takes_value": not option.is_flag, "choices": choices}


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(about)}" for name, about in surface().items())
    print("{\n" + ",\n".join(lines) + "\n}")
