"""A call as it is written: its arguments, with their stars."""

from __future__ import annotations

import ast
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from unriddle.translate.language import calls, unpacking
from unriddle.translate.library import objects
from unriddle.translate.library.table import STARRED
from unriddle.translate.prelude import builtins as prelude
from unriddle.translate.values import KeywordArguments, Known, Method, Untranslatable, Value

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator


def call(t: Translator, callee: Value, node: ast.Call) -> Value:
    function = callee.value if isinstance(callee, Known) else None
    match node:
        case ast.Call(_, [ast.ListComp() as row], []) if function is sum or function is len:
            total: Any = sum if function is sum else prelude.number_of  # so that no list is made
            return t.call(t.known(total), t.evaluate(_as_generator(row)))
    items, keywords = unpacking.spread(t, node.args), _keywords(t, node.keywords)
    arguments = [item for item in items if isinstance(item, Value)]
    if len(arguments) == len(items):
        return calls.call(t, callee, arguments, keywords)
    rows = unpacking.collect(t, items)
    if function in (min, max) or function in STARRED:
        return t.call(t.known(STARRED.get(function, function)), rows, **keywords)
    if isinstance(callee, Method) and callee.parts and callee.parts[0] in STARRED:
        return t.call(t.known(STARRED[callee.parts[0]]), rows, callee.parts[1], **keywords)
    count = calls.positional_count(callee) - len(keywords)
    return calls.call(t, callee, unpacking.items_of(t, rows, count, is_guess=True), keywords)


def _keywords(t: Translator, nodes: list[ast.keyword]) -> dict[str, Value]:
    keywords: dict[str, Value] = {}
    for node in nodes:
        given = {node.arg: t.evaluate(node.value)} if node.arg else _starred(t, node.value)
        if given.keys() & keywords.keys():
            raise t.throw(TypeError)
        keywords |= given
    return keywords


def _starred(t: Translator, node: ast.expr) -> dict[str, Value]:
    """`**mapping`, where the names are constants."""
    match node:
        case ast.Dict(keys, values) if None not in keys:
            pairs = zip(filter(None, keys), values, strict=True)
            return {objects.name_in(t.evaluate(key)): t.evaluate(value) for key, value in pairs}
        case ast.DictComp(_, _, [ast.comprehension(_, names, [])]):
            if not unpacking.may_change_things([names]) and isinstance(t.evaluate(names), Known):
                return _unrolled(t, node)
        case _ if isinstance(passed_on := t.evaluate(node), KeywordArguments):
            return dict(passed_on.values)
    raise Untranslatable("it passes a dict as keywords")


def _unrolled(t: Translator, node: ast.DictComp) -> dict[str, Value]:
    found: dict[str, Value] = {}
    outside = t.innermost_loop

    def note(pair: Value) -> None:
        name, value = unpacking.items_of(t, pair, 2)
        found[objects.name_in(name)] = value  # which has the loop unrolled, to get a constant
        if t.innermost_loop is not outside:
            raise Untranslatable("it passes a dict as keywords")

    t.each(t.evaluate(_as_generator(node)), note)
    return found


@lru_cache(1024)
def _as_generator(node: ast.ListComp | ast.DictComp) -> ast.expr:
    item: ast.expr
    if isinstance(node, ast.ListComp):
        item = node.elt
    else:
        item = ast.copy_location(ast.Tuple([node.key, node.value], ast.Load()), node)
    return ast.copy_location(ast.GeneratorExp(item, node.generators), node)
