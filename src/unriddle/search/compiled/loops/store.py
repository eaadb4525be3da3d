"""The states seen so far: their records in order of discovery, and a hash index over them.

A *node* is the place of a record, in words, and 0 is none. Keeping the records apart from the index
lets them grow in place, and keeps the recent ones, which most moves lead back to, together in the
cache. A slot of the index has bits to spare for a *tag*, so a look-up seldom reads another state:

    with 2**24 words of records     | 8 bits of the state's hash | node, 24 bits |
"""

from __future__ import annotations

from unriddle.search.compiled.loops.records import (
    PARENT_MASK,
    RECORD_WORDS,
    Search,
    StateRecord,
    hash_of,
    is_same_state,
    key_words,
    state_of,
    state_words,
)
from unriddle.translate.runtime.dialect import (
    HalfWords,
    Words,
    bits_of,
    inline,
    prefetch,
    rarely,
    shift_down,
    stack,
)
from unriddle.translate.runtime.machine import SPARE_BYTES, UNUSUAL, fail, resize

FIRST_NODE = 1
MOST_WORDS = 1 << 32
TIE_WORDS = 3  # a node, another parent of it, and the cost by that way

_FIRST_SLOTS = 1 << 12
_SMALL_INDEX = 1 << 18  # up to here it grows fourfold
_AHEAD = 16  # records whose slots are fetched together


@inline
def record_at(vm: Search, node: int) -> StateRecord:
    return StateRecord(vm.nodes.at(node))


@inline
def next_node(vm: Search, node: int) -> int:
    return node + RECORD_WORDS + state_words(record_at(vm, node))


@inline
def _home(vm: Search, code: int) -> int:
    return shift_down(code, 32) & vm.index_mask


@inline
def _tag(vm: Search, code: int) -> int:
    return code & PARENT_MASK & ~vm.node_mask


@inline
def expect(vm: Search, code: int) -> None:
    """Start fetching the slot at which a search for this hash begins."""
    prefetch(vm.index.at(_home(vm, code)))


@inline
def expect_record(vm: Search, code: int) -> None:
    """Once that slot has come, start fetching the record that it points to, if the tags agree."""
    node = vm.index[_home(vm, code)] ^ _tag(vm, code)
    prefetch(vm.nodes.at(node if node <= vm.node_mask else 0))


@inline
def find(vm: Search, record: StateRecord, code: int) -> int:
    """The node that has this record's state. Or else, negated, the slot where it belongs."""
    place, tag = _home(vm, code), _tag(vm, code)
    while vm.index[place]:
        node = vm.index[place] ^ tag
        if node <= vm.node_mask and is_same_state(record_at(vm, node), record):
            return node
        place = (place + 1) & vm.index_mask
    return -place


@inline
def add(vm: Search, record: StateRecord, code: int, absent: int) -> int:
    """A new node with a copy of this record. `absent` is what `find` gave."""
    node, words = vm.node_words, RECORD_WORDS + state_words(record)
    if node + words > vm.node_room:
        grow_records(vm, node + words)
    for k in range(words):
        vm.nodes[node + k] = Words(record)[k]
    vm.index[-absent] = _tag(vm, code) | node
    vm.node_words, vm.stored = node + words, vm.stored + 1
    if 8 * vm.stored > 5 * vm.index_mask or vm.node_words > vm.node_mask:
        grow_index(vm)
    return node


@inline
def take_exact_state(vm: Search, known: StateRecord, new: StateRecord) -> None:
    """Of equal states that differ, as 1 and 1.0 do, Python expands the one that came cheapest."""
    if state_words(new) > key_words(new):
        if state_words(new) != state_words(known):
            fail(vm, UNUSUAL)
        for k in range(key_words(new), state_words(new)):
            state_of(known)[k] = state_of(new)[k]


def start(vm: Search, _: int) -> int:
    vm.node_words = FIRST_NODE
    grow_records(vm, FIRST_NODE)
    grow_index(vm)
    return 0


@rarely
def grow_records(vm: Search, words: int) -> None:
    vm.node_room = words + max(words >> 3, min(words, 1 << 17)) + 1024
    vm.nodes = Words(resize(vm, vm.nodes, 8 * vm.node_room + SPARE_BYTES))


@rarely
def grow_index(vm: Search) -> None:
    slots = max(vm.index_mask + 1, _FIRST_SLOTS)
    if 2 * vm.stored > slots:
        slots *= 4 if slots < _SMALL_INDEX else 2
    resize(vm, vm.index, 0)
    vm.index, vm.index_mask = HalfWords(resize(vm, 0, 4 * slots)), slots - 1
    while vm.node_mask < min(max(3 * vm.node_words, 2 * slots), MOST_WORDS - 1):
        vm.node_mask = 2 * vm.node_mask + 1
    codes, node = stack(_AHEAD), FIRST_NODE
    while node < vm.node_words:
        first, count = node, 0
        while count < _AHEAD and node < vm.node_words:
            codes[count] = hash_of(record_at(vm, node))
            expect(vm, codes[count])
            node, count = next_node(vm, node), count + 1
        for k in range(count):
            place = _home(vm, codes[k])
            while vm.index[place]:
                place = (place + 1) & vm.index_mask
            vm.index[place], first = _tag(vm, codes[k]) | first, next_node(vm, first)


def note_tie(vm: Search, node: int, parent: int, cost: float) -> None:
    if vm.tie_words == vm.tie_room:
        vm.tie_room += TIE_WORDS * (1024 + vm.tie_room // 8)
        vm.ties = Words(resize(vm, vm.ties, 8 * vm.tie_room))
    tie = vm.ties.at(vm.tie_words)
    tie[0], tie[1], tie[2] = node, parent, bits_of(cost)
    vm.tie_words += TIE_WORDS
