"""What the loops work on.

A *record* is a cost, a header, and a packed state of any number of words:

    header      | is a float 1 | words 14 | key words 14 | parent 32 |

States are equal if their key words are. Those are all the words, unless equal states can differ,
as (1, 2) and (1.0, 2) do: then the exact state follows the key. Costs are held as floats, which is
exact for ints below 2**53, and a bit remembers which Python would have.
"""

from __future__ import annotations

from unriddle.translate.runtime.capi import Object
from unriddle.translate.runtime.dialect import HalfWords, Struct, Words, inline
from unriddle.translate.runtime.keys import GOLDEN, mixed
from unriddle.translate.runtime.machine import OVERFLOW, UNUSUAL, Machine, fail
from unriddle.translate.runtime.packing import align

GOAL, EXHAUSTED, CEILING = 1, 2, 3  # why a loop returns
LARGEST_INT = 1 << 52  # of a cost or an estimate, so that their sum is exact too
INFINITY = float("inf")

IS_FLOAT = 1 << 60
PARENT_MASK = (1 << 32) - 1
_KEY_SHIFT, _SIZE_SHIFT, _SIZE_MASK = 32, 46, (1 << 14) - 1
RECORD_WORDS, MOVE_WORDS = 2, 3  # before the state


class StateRecord(Struct):
    cost: float
    header: int


class Move(Struct):
    """A word for the loop's own use, and then a record."""

    note: int
    cost: float
    header: int


class Search(Machine):
    # The user's code: see `entries`.
    expand: int
    estimate: int
    pack: int
    unpack: int

    # Python's side: see `Engine`.
    on_expand: Object
    on_estimate: Object
    on_allowance: Object
    given: Object
    results: Object

    expanded: int
    generated: int
    due: int  # the count of expansions at which to ask for another allowance
    ceiling: float  # the dearest priority to serve, or the threshold of a depth-first pass
    unit: float  # breadth-first: the cost of every move, or -1 before the first
    is_breadth_first: int
    found: int  # the node, or the move, in hand

    moves: Move
    move: Move  # the one that is being written
    key_words: int

    # See `store`.
    nodes: Words
    node_words: int
    node_room: int
    stored: int
    index: HalfWords
    index_mask: int
    node_mask: int
    ties: Words
    tie_words: int
    tie_room: int
    wants_ties: int

    # See `queue`.
    floor: int
    entry_words: int
    now: Words
    now_first: int
    now_words: int
    now_room: int
    buckets: Words
    occupied: int
    free_chunk: int

    # See `best_first`.
    batch: int
    expanded_ahead: int
    moves_end: Move

    # See `ida`.
    levels: Words
    tries: int
    depth: int
    chains: Words
    cut_off: float
    to_beat: float
    passes: int
    table_size: int


@inline
def record_of(move: Move) -> StateRecord:
    return StateRecord(move + 8)


@inline
def state_of(record: StateRecord) -> Words:
    return Words(record).at(RECORD_WORDS)


@inline
def key_words(record: StateRecord) -> int:
    return (record.header >> _KEY_SHIFT) & _SIZE_MASK


@inline
def state_words(record: StateRecord) -> int:
    return (record.header >> _SIZE_SHIFT) & _SIZE_MASK


@inline
def after(move: Move) -> Move:
    return Move(move + 8 * (MOVE_WORDS + state_words(record_of(move))))


@inline
def hash_of(record: StateRecord) -> int:
    code, state = 0, state_of(record)
    for k in range(key_words(record)):
        code = mixed(code, state[k])
    return code * GOLDEN


@inline
def is_same_state(known: StateRecord, new: StateRecord) -> int:
    """No packed state begins with another, so the lengths needn't be compared."""
    ours, theirs = state_of(known), state_of(new)
    for k in range(key_words(new)):  # noqa: SIM110
        if ours[k] != theirs[k]:
            return False
    return True


@inline
def difference(known: StateRecord, new: StateRecord) -> int:
    """Zero if `is_same_state`, with no branch on that. It may read past the end of `known`."""
    ours, theirs, bits = state_of(known), state_of(new), 0
    for k in range(key_words(new)):
        bits |= ours[k] ^ theirs[k]
    return bits


@inline
def begin_reading(vm: Search, record: StateRecord) -> None:
    skipped = key_words(record) if state_words(record) > key_words(record) else 0
    vm.reader = state_of(record).at(skipped)


@inline
def begin_move(vm: Search, move: Move) -> None:
    vm.move, vm.writer, vm.key_words = move, move + 8 * MOVE_WORDS, 0


def end_key(vm: Search) -> None:
    align(vm)
    vm.key_words = ((vm.writer - vm.move) >> 3) - MOVE_WORDS


@inline
def end_move(vm: Search, cost: float, flag: int) -> None:
    """The state has been written: make it a move, and begin the next."""
    move, keys = vm.move, vm.key_words
    align(vm)
    end = Move(vm.writer)
    words = ((end - move) >> 3) - MOVE_WORDS
    if words > _SIZE_MASK or end > vm.writer_end:
        fail(vm, UNUSUAL)
    move.cost = cost
    move.header = flag | (words << _SIZE_SHIFT) | ((keys if keys else words) << _KEY_SHIFT)
    begin_move(vm, end)


@inline
def add_cost_of(vm: Search, move: Move, cost: float, header: int) -> None:
    """Price a move from the start, given the record that it leaves."""
    move.cost, move.header = cost + move.cost, move.header | (header & IS_FLOAT)
    if move.cost >= float(LARGEST_INT) and not move.header & IS_FLOAT:
        fail(vm, OVERFLOW)
