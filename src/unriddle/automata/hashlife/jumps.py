"""A node's result, from thirteen results of the level below.

    0 1 2        9 10        Nine overlapping squares, of half the node's side, go half the way.
    3 4 5       11 12        Their results make four squares, which go the other half. Those four
    6 7 8                    results are the children of the node's own.

A *jump* is 2^step generations. In a node whose result would go further, the nine go all the way,
and the four are only cut down to their centres.

A kernel cannot recurse, so there is a *frame* for each level, with the node, its thirteen *parts*,
and a cursor: the parts before it have been replaced by their results. The kernel can therefore
stop at any time, for Ctrl-C or for garbage to be collected, and go on later.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from unriddle.automata.hashlife.leaves import leaf_stepper
from unriddle.automata.hashlife.nodes import (
    CREDIT,
    EMPTY,
    LEAF_LEVEL,
    NE,
    NW,
    RECORD_WORDS,
    RESULT,
    SE,
    SLOW_RESULT,
    SLOW_STEP,
    SW,
    UNKNOWN,
    NodeTable,
    Quad,
    children,
    expect,
    field,
    join,
    leaf_rows,
    leaf_with,
)
from unriddle.automata.rules.logic import Gates
from unriddle.native import Array, Const, Kernel, helper, kernel, subroutine
from unriddle.native.bits import i64

FRAME_WORDS, NODE = 16, 13
"""A frame's parts come first, and then its node."""
NOT_BEGUN, _DONE = -1, -2
"""The cursor of a frame with only its node, and of one in which the result has taken its place."""
ROOM = 64
"""The kernel stops when fewer records than this are free."""

_FIRST_HALF, _PARTS = 9, 13
_CREDIT_FOR_REUSE = 2


class Jump(NamedTuple):
    """A jump of the node in frame `top`, whose result takes its place."""

    frames: Array[np.uint32]
    cursors: Array[np.int64]
    top: int
    step: int
    rule_table: Const[Array[np.uint8]]


@cache
def jump_kernel(gates: Gates) -> Kernel[[NodeTable, Jump, int, int], int]:
    """The kernel for one rule, which must not give birth from nothing."""
    step_leaves = leaf_stepper(gates)

    @subroutine
    def middle_leaf(table: NodeTable, leaves: Quad, generations: int, rule_table: Any) -> int:
        nw, ne = leaf_rows(table, leaves[NW]), leaf_rows(table, leaves[NE])
        sw, se = leaf_rows(table, leaves[SW]), leaf_rows(table, leaves[SE])
        return leaf_with(table, step_leaves(nw, ne, sw, se, generations, rule_table))

    @helper
    def known_result(table: NodeTable, jump: Jump, node: int, level: int) -> int:
        """The result, if it is stored or takes only leaves to find."""
        result = _stored_result(table, node, level, jump.step)
        if result != UNKNOWN and node != EMPTY:
            table.records[RECORD_WORDS * node + CREDIT] = _credit(level) + _CREDIT_FOR_REUSE
        elif result == UNKNOWN and level == LEAF_LEVEL + 1:
            generations = 1 << min(jump.step, level - 2)
            result = middle_leaf(table, children(table, node), generations, jump.rule_table)
            _store_result(table, node, level, jump.step, result)
        return result

    @helper
    def cut_to_centres(table: NodeTable, jump: Jump, parts: Any, level: int) -> None:
        for i in range(4):
            quad = _quarter(parts, i)
            if level == LEAF_LEVEL + 2:
                parts[_FIRST_HALF + i] = middle_leaf(table, quad, 0, jump.rule_table)
            else:
                parts[_FIRST_HALF + i] = join(table, centre_of(table, quad))

    @kernel
    def work_on(table: NodeTable, jump: Jump, level: int, turns: int) -> int:
        """Go on from the frame of this level. Gives the level reached, or `top` + 1 at the end."""
        while turns and level <= jump.top and table.used[0] + ROOM <= len(table.is_leaf):
            turns -= 1
            parts, cursor = jump.frames[FRAME_WORDS * level :], jump.cursors[level]
            if cursor == NOT_BEGUN:
                _split(table, parts)
                cursor = 0
            while cursor < _PARTS:
                if jump.cursors[level - 1] == _DONE:
                    result = i64(jump.frames[FRAME_WORDS * (level - 1) + NODE])
                    jump.cursors[level - 1] = NOT_BEGUN
                else:
                    result = known_result(table, jump, i64(parts[cursor]), level - 1)
                if result == UNKNOWN:
                    break
                parts[cursor] = result
                cursor += 1
                if cursor == _FIRST_HALF and jump.step >= level - 2:
                    _regroup(table, parts)
                elif cursor == _FIRST_HALF:
                    cut_to_centres(table, jump, parts, level)
                    cursor = _PARTS
            if cursor < _PARTS:
                jump.frames[FRAME_WORDS * (level - 1) + NODE] = parts[cursor]
                jump.cursors[level] = cursor
                level -= 1
            else:
                result = join(
                    table, (i64(parts[9]), i64(parts[10]), i64(parts[11]), i64(parts[12]))
                )
                _store_result(table, i64(parts[NODE]), level, jump.step, result)
                parts[NODE], jump.cursors[level] = result, _DONE
                level += 1
        return level

    return work_on


@helper
def _stored_result(table: NodeTable, node: int, level: int, step: int) -> int:
    if step >= level - 2:
        return field(table, node, RESULT)
    if node == EMPTY or field(table, node, SLOW_STEP) == step:
        return field(table, node, SLOW_RESULT)
    return UNKNOWN


@helper
def _store_result(table: NodeTable, node: int, level: int, step: int, result: int) -> None:
    record = RECORD_WORDS * node
    table.records[record + CREDIT] = _credit(level)
    if step >= level - 2:
        table.records[record + RESULT] = result
    else:
        table.records[record + SLOW_RESULT], table.records[record + SLOW_STEP] = result, step


@helper
def _credit(level: int) -> int:
    """Some levels are kept longer, since work multiplies for each level in a row that is lost."""
    return 1 + 2 * (level & 1 == 0) + 2 * (level & 3 == 0)


@helper
def _split(table: NodeTable, parts: Any) -> None:
    """Fill in a frame's first nine parts."""
    corners = children(table, i64(parts[NODE]))
    nw, ne = children(table, corners[NW]), children(table, corners[NE])
    sw, se = children(table, corners[SW]), children(table, corners[SE])
    north, south = (nw[NE], ne[NW], nw[SE], ne[SW]), (sw[NE], se[NW], sw[SE], se[SW])
    west, east = (nw[SW], nw[SE], sw[NW], sw[NE]), (ne[SW], ne[SE], se[NW], se[NE])
    middle = nw[SE], ne[SW], sw[NE], se[NW]
    for quad in (north, west, middle, east, south):
        expect(table, quad)
    parts[0], parts[1], parts[2] = corners[NW], join(table, north), corners[NE]
    parts[3], parts[4], parts[5] = join(table, west), join(table, middle), join(table, east)
    parts[6], parts[7], parts[8] = corners[SW], join(table, south), corners[SE]


@helper
def _quarter(parts: Any, i: int) -> Quad:
    """The four of the nine parts that lie in one corner."""
    first = i + (i >> 1)
    return i64(parts[first]), i64(parts[first + 1]), i64(parts[first + 3]), i64(parts[first + 4])


@helper
def _regroup(table: NodeTable, parts: Any) -> None:
    """Fill in the last four parts, from the results of the nine."""
    for i in range(4):
        expect(table, _quarter(parts, i))
    for i in range(4):
        parts[_FIRST_HALF + i] = join(table, _quarter(parts, i))


@helper
def centre_of(table: NodeTable, quad: Quad) -> Quad:
    """The children of these four nodes that meet in the middle."""
    return (
        field(table, quad[NW], SE),
        field(table, quad[NE], SW),
        field(table, quad[SW], NE),
        field(table, quad[SE], NW),
    )


@kernel
def with_margin(table: NodeTable, root: int, level: int, step: int) -> tuple[int, int]:
    """The smallest node about the same centre whose result holds all of the root after a jump.

    Gives it and its level. This takes up to five records for each level that it passes.
    """
    quad = children(table, root)
    while level > LEAF_LEVEL + 1 and level > step + 1 and _only_in_centre(table, quad):
        quad, level = centre_of(table, quad), level - 1
    wanted = max(level + 2, step + 3)
    for _ in range(wanted - level):
        quad = (
            join(table, (EMPTY, EMPTY, EMPTY, quad[NW])),
            join(table, (EMPTY, EMPTY, quad[NE], EMPTY)),
            join(table, (EMPTY, quad[SW], EMPTY, EMPTY)),
            join(table, (quad[SE], EMPTY, EMPTY, EMPTY)),
        )
    return join(table, quad), wanted


@helper
def _only_in_centre(table: NodeTable, quad: Quad) -> bool:
    for corner in range(4):
        for which in range(4):
            if which != SE - corner and field(table, quad[corner], which):
                return False
    return True
