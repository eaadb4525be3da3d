"""Which names a piece of code binds, and how."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_COMMUTING: dict[type, str] = {
    **{ast.Add: "sum", ast.Sub: "sum", ast.Mult: "product"},
    **{ast.BitOr: "union", ast.BitAnd: "intersection", ast.BitXor: "parity"},
}


def own_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """The nodes under `root`, apart from those inside other functions."""
    for node in ast.iter_child_nodes(root):
        yield node
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            yield from own_nodes(node)


def name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name) | ast.FunctionDef(name):
            return name
        case ast.MatchAs(name=capture) | ast.MatchStar(capture) | ast.ExceptHandler(name=capture):
            return capture
        case ast.alias(name, renamed):
            return renamed or name
    return None


@lru_cache(4096)
def local_names(scope: ast.AST) -> frozenset[str]:
    """The variables of a function or of a comprehension."""
    if isinstance(scope, _COMPREHENSIONS):
        targets = (node for clause in scope.generators for node in ast.walk(clause.target))
        return frozenset(filter(None, map(name_bound_by, targets)))
    nodes = list(own_nodes(scope))
    clauses = [node.target for node in nodes if isinstance(node, ast.comprehension)]
    inner = {part for target in clauses for part in ast.walk(target)}
    outer = {n for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for n in node.names}
    bound = (name_bound_by(node) for node in nodes if node not in inner)
    return frozenset(filter(None, bound)) - outer


@lru_cache(4096)
def yields(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Yield | ast.YieldFrom) for part in own_nodes(node))


@lru_cache(4096)
def calls_itself(function: ast.AST) -> bool:
    callees = (node.func for node in ast.walk(function) if isinstance(node, ast.Call))
    name = getattr(function, "name", None)
    return any(name == getattr(callee, "id", getattr(callee, "attr", "")) for callee in callees)


@lru_cache(4096)
def assigned_in(loop: ast.AST) -> Mapping[str, bool]:
    """The names that a loop assigns, and whether each is an *accumulator*.

    An accumulator, such as `total` in `total += x`, `best = max(best, x)` or `found = True`, is
    always updated in one way and is not otherwise read. So the order of the turns can't affect it.
    """
    ways: dict[str, set[str | None]] = {}
    updates: Counter[str] = Counter()
    for node in (loop, *own_nodes(loop)):
        if update := _update(node):
            name, way, mentions = update
            ways.setdefault(name, set()).add(way)
            updates[name] += mentions
        elif bound := name_bound_by(node):
            ways.setdefault(bound, set())
    uses = Counter(node.id for node in ast.walk(loop) if isinstance(node, ast.Name))
    return {
        name: len(found) == 1 and None not in found and uses[name] == updates[name]
        for name, found in ways.items()
    }


def _update(node: ast.AST) -> tuple[str, str | None, int] | None:
    """The name that a statement updates, in what way, and how many times it says the name."""
    match node:
        case ast.AugAssign(ast.Name(name), operator):
            return name, _COMMUTING.get(type(operator)), 1
        case ast.Assign([ast.Name(name)], ast.Constant(value)):
            return name, repr(value), 1
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), operator)) if same == name:
            return name, _COMMUTING.get(type(operator)), 2
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name("min" | "max" as way), [a, b], [])):
            if name in (getattr(a, "id", None), getattr(b, "id", None)):
                return name, way, 2
    return None
