"""The table of nodes within a budget: it doubles while it can, and then collects its garbage."""

import numpy as np

from unriddle._errors import LimitExceeded
from unriddle.automata.hashlife import nodes
from unriddle.automata.hashlife.nodes import RECORD_WORDS, NodeTable
from unriddle.automata.hashlife.quadtree import Quadtree
from unriddle.compute.memory import NEGLIGIBLE, Memory, allocate, budget, format_size, require
from unriddle.compute.progress import note

_NODE_BYTES = 4 * RECORD_WORDS + 1 + 2 * 4  # a record, its flag and two slots
_MOST_CREDIT = 7
_FIRST_CAPACITY, _LARGEST_CAPACITY = 1 << 16, (1 << 30) - 1


class NodeStore:
    """A table, and the `roots`, which are the numbers that survive a collection, changed."""

    def __init__(self, tree: Quadtree, memory: Memory, memory_in_other_use: int) -> None:
        """The one root is at first the tree's."""
        self._memory, self.memory_in_other_use = memory, memory_in_other_use
        self.roots = np.zeros(0, np.uint32)
        empty = np.zeros(RECORD_WORDS, np.uint32)
        self.table = NodeTable(empty, np.zeros(1, bool), empty[:0], np.ones(1, np.int64), 0)
        self.make_room(tree.node_count)
        numbers = np.empty(len(tree.leaves), np.uint32)
        nodes.add_all(self.table, tree.leaves.view(np.uint32).ravel(), True, numbers)
        for level in tree.levels:
            quads, numbers = numbers[level], np.empty(len(level), np.uint32)
            nodes.add_all(self.table, quads.ravel(), False, numbers)
        self.roots = numbers[-1:]

    def size_in_bytes(self) -> int:
        return _NODE_BYTES * len(self.table.is_leaf)

    def tree(self, root: int, level: int, centre: tuple[int, int]) -> Quadtree:
        """What a node reaches."""
        records = self.table.records.reshape(-1, RECORD_WORDS)
        numbers, levels = np.array([nodes.EMPTY, root]), []
        for _ in range(level - nodes.LEAF_LEVEL):
            numbers, places = np.unique(records[numbers, :4], return_inverse=True)
            levels.append(places.reshape(-1, 4).astype(np.int32))
        return Quadtree(records[numbers].view(np.uint16), levels[::-1], centre)

    def make_room(self, records: int) -> None:
        """See that so many more records fit. This may renumber the nodes."""
        count, capacity = int(self.table.used[0]), len(self.table.is_leaf)
        if count + records <= capacity:
            return
        if (larger := self._next_capacity(count + records)) > capacity:
            self._grow(larger)
            if count + records <= larger:
                return
        if not self._collect(records):
            needed = self.memory_in_other_use + 2 * _NODE_BYTES * (
                int(self.table.used[0]) + records
            )
            require(needed, "HashLife on this pattern", self._memory)
            raise LimitExceeded(f"HashLife on this pattern needs {format_size(needed)} of memory")

    def _next_capacity(self, needed: int) -> int:
        """The budget, halved until it is just enough: growing holds the old records and a copy."""
        wanted = max(needed, _FIRST_CAPACITY)
        if self._memory is None and 2 * _NODE_BYTES * wanted <= NEGLIGIBLE:
            return 2 * wanted
        held = self.size_in_bytes()
        if self._memory is None:  # leave half of the machine to others
            allowed = (budget(None) + held) // 2
        else:
            allowed = budget(self._memory) - self.memory_in_other_use
        capacity = min(allowed // _NODE_BYTES, _LARGEST_CAPACITY)
        while capacity >= 3 * wanted:
            capacity //= 2
        return capacity if capacity * _NODE_BYTES >= held * 5 // 4 else 0

    def _grow(self, capacity: int) -> None:
        old = self.table
        records = allocate(RECORD_WORDS * capacity, np.uint32, zeroed=False)
        index, is_leaf = allocate(2 * capacity, np.uint32), np.zeros(capacity, bool)
        count = int(old.used[0])
        records[: RECORD_WORDS * count] = old.records[: RECORD_WORDS * count]
        is_leaf[:count] = old.is_leaf[:count]
        self.table = NodeTable(records, is_leaf, index, old.used, (1 << capacity.bit_length()) - 1)
        del old
        nodes.reindex(self.table, 1, count)

    def _collect(self, records: int) -> bool:
        """Free the nodes with the least credit, and all results if need be. Was that enough?"""
        table, capacity = self.table, len(self.table.is_leaf)
        if not len(table.slots):
            return False
        before = int(table.used[0])
        for keep_results in [True] * _MOST_CREDIT + [False]:
            nodes.collect_garbage(table, self.roots, keep_results)
            if table.used[0] + records <= capacity * 3 // 4:
                break
        table.slots[:] = 0
        nodes.reindex(table, 1, kept := int(table.used[0]))
        note(f"HashLife collected garbage, and kept {kept:,} of {before:,} nodes")
        return kept + records <= capacity * 7 // 8
