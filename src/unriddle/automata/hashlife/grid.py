"""HashLife as a `Grid`. A leap is a slice of work, which may or may not finish a jump."""

import copy
from typing import Any, Self

import numpy as np

from unriddle.automata.formats.pattern import Pattern
from unriddle.automata.grids import Grid
from unriddle.automata.hashlife import jumps, nodes
from unriddle.automata.hashlife.jumps import FRAME_WORDS, NODE, Jump
from unriddle.automata.hashlife.nodes import NodeTable
from unriddle.automata.hashlife.quadtree import Quadtree
from unriddle.automata.hashlife.store import NodeStore
from unriddle.automata.planes import Cells
from unriddle.automata.rules import AnyRule
from unriddle.automata.rules.logic import gates_of, table_of
from unriddle.automata.runs import Box, Runs
from unriddle.compute.memory import Memory
from unriddle.native import Kernel
from unriddle.native.bits import lowest_bit

_TURNS_A_LEAP = 1 << 15  # some milliseconds
# Jumps grow with the generations gone by. That costs next to nothing, and gives progress to show.
# Far beyond 2⁶⁴ they grow faster, since even an idle jump costs as much as the tree is deep.
_FIRST_JUMP, _JUMPS_A_DOUBLING = 64, 8


class HashLifeGrid(Grid):
    """The whole plane, which starts as `tree`."""

    hashes = True

    def __init__(self, tree: Quadtree, rule: AnyRule, memory: Memory) -> None:
        self._rule, self._memory = rule, memory
        for needed in (nodes.add_all, nodes.reindex, jumps.with_margin, self._kernel()):
            needed.load()  # compile now, while Ctrl-C is not held back and no one keeps time
        self._tree: Quadtree | None = tree  # of the present generation, once it is asked for
        self._centre, self._level = tree.centre, nodes.LEAF_LEVEL + len(tree.levels)
        self._store: NodeStore | None = None  # whose first root is the present generation
        self._jump: Jump | None = None  # under way, and at the frame `_reached`
        self._reached = self._age = 0

    def _kernel(self) -> Kernel[[NodeTable, Jump, int, int], int]:
        return jumps.jump_kernel(gates_of(self._rule))

    def leap(self, most: int) -> tuple[int, bool]:
        if self._store is None:
            self._store = NodeStore(self.quadtree(), self._memory, self.memory_in_other_use)
        store = self._store
        store.memory_in_other_use = self.memory_in_other_use
        if store.roots[0] == nodes.EMPTY:
            return 0, True
        longest = max(_FIRST_JUMP, self._age // _JUMPS_A_DOUBLING, (self._age >> 64) ** 2)
        step = min(lowest_bit(most), longest).bit_length() - 1
        if self._jump is None or self._jump.step != step:
            self._jump = self._new_jump(store, step)
        store.make_room(jumps.ROOM)
        jump = self._jump
        self._reached = self._kernel()(store.table, jump, self._reached, _TURNS_A_LEAP)
        if self._reached <= jump.top:
            return 0, False
        store.roots = jump.frames[[FRAME_WORDS * jump.top + NODE]]
        self._tree, self._jump, self._level = None, None, jump.top - 1
        self._age += 1 << step
        return 1 << step, False

    def _new_jump(self, store: NodeStore, step: int) -> Jump:
        store.make_room(5 * (step + 4))
        node, top = jumps.with_margin(store.table, int(store.roots[0]), self._level, step)
        frames = np.zeros(FRAME_WORDS * (top + 1), np.uint32)
        frames[0], frames[FRAME_WORDS * top + NODE] = store.roots[0], node  # no node has level 0
        store.roots, self._reached = frames, top
        return Jump(frames, np.full(top + 1, jumps.NOT_BEGUN), top, step, table_of(self._rule))

    def quadtree(self) -> Quadtree:
        if self._tree is None:
            assert self._store is not None
            self._tree = self._store.tree(int(self._store.roots[0]), self._level, self._centre)
        return self._tree

    def population(self) -> int:
        return self.quadtree().population()

    def box(self) -> Box:
        return self.quadtree().box()

    def window(self, box: Box) -> Cells:
        return self.overview(box, 1)

    def overview(self, box: Box, scale: int) -> Cells:
        return self.quadtree().window(box, scale)

    def pattern(self) -> Pattern:
        return Pattern.of_tree(self.quadtree(), self._memory)

    def runs(self) -> Runs:
        runs = self.quadtree().run_blocks(self._memory).listed(self._memory)
        return runs + np.array([*self.box()[:2], 0])

    def looks_like(self, other: Self) -> bool:
        if self.population() != other.population() or self.box()[2:] != other.box()[2:]:
            return False
        mine, theirs = (grid.quadtree().recentred(grid.box()[:2]) for grid in (self, other))
        return all(
            map(np.array_equal, [mine.leaves, *mine.levels], [theirs.leaves, *theirs.levels])
        )

    def size_in_bytes(self) -> int:
        return self._store.size_in_bytes() if self._store else 0

    def copy(self) -> Self:
        return copy.copy(self)

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle has the cells, and none of the results."""
        return vars(self) | {"_tree": self.quadtree(), "_store": None, "_jump": None}
