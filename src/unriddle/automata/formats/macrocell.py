"""Golly's macrocell files: a line `[M2]`, and then a line for each node of a quadtree.

    $$..*$...*$.***$      8 × 8 cells, in which $ ends a row
    4 0 1 0 0             a level, and the four children by their order in the file; 0 is empty
    1 0 1 1 0             level 1 has four states instead, and comes from the many-state algorithms

The last node is the root. Its south-eastern quarter starts at row 1 and column 0.
"""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from unriddle._errors import InputError, LimitExceeded, warn
from unriddle.automata.formats.pattern import Lines, Pattern, Sections, StateReading
from unriddle.automata.hashlife.quadtree import LEAF_SIDE, Quadtree, distinct
from unriddle.compute.memory import Memory, require

_CENTRE = (1, 0)
_LEAF_LEVEL, _HIGHEST_LEVEL = 4, 14_000
_BYTES_A_LINE = 400
_NODE = re.compile(r"([0-9]{1,9})" + r"\s+([0-9]{1,18})" * 4)
_AS_DIGITS = str.maketrans(".*", "01")
_ROWS = [f"{row:08b}"[::-1].rstrip("0").translate(str.maketrans("01", ".*")) for row in range(256)]


def sections(lines: list[str], mark: int, memory: Memory) -> Sections:
    """The file whose line `[M2]` has this number."""
    require(_BYTES_A_LINE * len(lines), "reading this pattern", memory)
    body = {n: line.strip() for n, line in enumerate(lines[mark:], mark + 1) if line}
    remarks = {number: body.pop(number) for number in list(body) if body[number][0] == "#"}
    generation = 0
    for number, line in list(remarks.items()):
        if line.startswith("#FRAME"):
            raise InputError("this is a timeline of many patterns; save one of them alone", number)
        if found := re.fullmatch(r"#G\s*([0-9][0-9,]{0,3999})", line):
            generation = int(found[1].replace(",", ""))
            del remarks[number]
        elif re.match(r"#G\s*[-+0-9]", line):
            raise InputError("#G gives the generation, a whole number such as 1000", number)
    return Sections(mark, remarks, partial(_decode, body, generation, memory))


def _decode(lines: Lines, generation: int, memory: Memory, states: StateReading) -> Pattern:
    """Up to the leaves' level, a node is its cells, as an integer with 16 bits a row."""
    nodes = [(0, 0)]  # the level of each, and its cells or else its number within that level
    leaves, levels, unused = {0: 0}, list[list[list[int]]](), set[int]()
    for number, line in lines.items():
        if line[0] in ".*$":
            nodes.append((3, _drawn_cells(line, number)))
        else:
            level, quad = _level_and_children(line, number, nodes)
            if level > 1:
                unused -= set(quad)
            parts = [nodes[i][1] if level > 1 else _bit(i, number, states) for i in quad]
            if level <= _LEAF_LEVEL:
                nodes.append((level, _side_by_side(parts, 1 << (level - 1))))
            else:
                levels += ([[0] * 4] for _ in range(level - _LEAF_LEVEL - len(levels)))
                if level == _LEAF_LEVEL + 1:
                    parts = [leaves.setdefault(cells, len(leaves)) for cells in parts]
                own = levels[level - _LEAF_LEVEL - 1]
                nodes.append((level, len(own) if any(parts) else 0))
                own += [parts] if any(parts) else []
        unused.add(len(nodes) - 1)
    if not lines:
        warn("the macrocell file has no nodes, so the pattern is empty")
    elif nodes[-1][0] < max(nodes)[0]:
        raise InputError("the last node is not the largest; is the file cut short?", max(lines))
    elif len(unused) > 1:
        warn("some nodes are not part of the last one, and are left out; is the file cut short?")
    tree = _tree(list(leaves), levels, *nodes[-1])
    return Pattern.of_tree(tree, memory)._replace(generation=generation)


def _drawn_cells(line: str, number: int) -> int:
    rows = line.rstrip("$").split("$")
    if line.strip(".*$") or len(rows) > 8 or max(map(len, rows)) > 8:
        raise InputError("a leaf has up to 8 rows of 8 cells, in '.', '*' and '$'", number)
    return int("".join(row.ljust(LEAF_SIDE, ".") for row in rows).translate(_AS_DIGITS)[::-1], 2)


def _level_and_children(
    line: str, number: int, nodes: list[tuple[int, int]]
) -> tuple[int, list[int]]:
    if not (found := _NODE.fullmatch(line)) or not int(found[1]):
        raise InputError("a node is a level and four children, such as 4 0 1 0 0", number)
    level, *quad = map(int, found.groups())
    if level > _HIGHEST_LEVEL:
        raise LimitExceeded(f"line {number}: the limit on a node's level is {_HIGHEST_LEVEL:,}")
    for child in filter(None, quad) if level > 1 else ():
        if child >= len(nodes):
            raise InputError(f"node {child} is not among the {len(nodes) - 1} above", number)
        if nodes[child][0] != level - 1:
            raise InputError(f"node {child} has level {nodes[child][0]}, not {level - 1}", number)
    return level, quad


def _bit(state: int, number: int, states: StateReading) -> int:
    if (meant := states.meaning(state, number)) > 1:
        raise InputError("a macrocell file cannot give dying cells; save it as RLE", number)
    return meant


def _side_by_side(quarters: list[int], side: int) -> int:
    nw, ne, sw, se = quarters
    return nw | (ne << side) | ((sw | (se << side)) << (LEAF_SIDE * side))


def _tree(leaves: list[int], levels: list[list[list[int]]], level: int, root: int) -> Quadtree:
    centre = _CENTRE
    if level <= _LEAF_LEVEL or not root:  # it becomes the north-western quarter
        half = (1 << min(level, _LEAF_LEVEL)) // 2
        leaves, levels = [0, root], [[[0] * 4, [int(root > 0), 0, 0, 0]]]
        centre = _CENTRE[0] + LEAF_SIDE - half, _CENTRE[1] + LEAF_SIDE - half
    rows = np.frombuffer(b"".join(leaf.to_bytes(32, "little") for leaf in leaves), np.uint16)
    return Quadtree(rows.reshape(-1, LEAF_SIDE), [np.array(n, np.int32) for n in levels], centre)


def write(pattern: Pattern) -> Iterator[str]:
    """The lines of a macrocell file."""
    tree = pattern.quadtree(None).moved(*pattern.position or (0, 0)).recentred(_CENTRE)
    yield from ("[M2] (unriddle)", f"#R {pattern.rule}")
    if pattern.generation:
        yield f"#G {pattern.generation}"
    yield from pattern.comments
    quarters = tree.leaves.view(np.uint8).reshape(-1, 2, 8, 2).swapaxes(2, 3)
    squares, quads = distinct(quarters.reshape(-1, 8))
    for square in squares[1:].tolist():
        yield "$".join(_ROWS[row] for row in square).rstrip("$") + "$"
    before, below = 0, len(squares) - 1  # the lines before the level below, and those in it
    for level, nodes in enumerate([quads.reshape(-1, 4), *tree.levels], _LEAF_LEVEL):
        for nw, ne, sw, se in np.where(nodes, nodes + before, 0)[1:].tolist():
            yield f"{level} {nw} {ne} {sw} {se}"
        before, below = before + below, len(nodes) - 1
