"""The hallway as two stacks: the packed state, and the moves on it.

Walking straight home costs the same in every solution, so only *detours* are counted. Three facts
then leave little to choose.

1. An amphipod that can walk home does so at once: it is only ever in the way.
2. None need wait on its direct way home. It cuts the burrow into two independent parts, so it could
   as well stay in its room until the far part is ready. So it waits to the left of both its room
   and its home, or to the right of both.
3. Whatever happens behind a waiting amphipod's back can be put off until it has gone. So those on
   the left come and go as a stack, and so do those on the right.

Nor is there a choice of *stop* (a hallway cell that is no doorway). An amphipod takes the nearest.
When that turns out to be in the way, it is *shoved* towards the wall: we decide, after the fact,
that it had walked further, and pay the difference. Nothing has happened behind it, so it could.

A stack is a word with a nibble for each stop, counted from its own wall. The nibble is 0 for an
empty stop, and else the kind plus 1. One that was in the hallway from the start is PINNED, and is
never shoved. `rooms` has a nibble for each room: how many must still leave it.

    #############       left   0x220    B on stops 1 and 2
    #.B.B.....C.#       right  0x30     C on stop 1
    ###A#.#.#D###       rooms  0x2002   two must leave the first room, and two the last
      #D#.#C#A#
      #########
"""

from typing import NamedTuple

import numpy as np

from unriddle.native import Array, Const, helper
from unriddle.native.bits import bit_length, has_bit, trailing_zeros, without_lowest_bit

MOST_ROOMS = 7
MOST_REACH = 15
"""The most stops between a wall and a door."""

PINNED = 8
NEVER = 1 << 60
"""The cost of what cannot be done. A few of these can be added without overflow."""

# An amphipod goes from a room's number, LEFT or RIGHT to LEFT, RIGHT or HOME.
LEFT, RIGHT, HOME = 8, 9, 10
NOWHERE = -1


class State(NamedTuple):
    left: int
    right: int
    rooms: int


class Side(NamedTuple):
    """The hallway as it is seen from one wall."""

    reach: int  # a nibble for each room: the stops before its door
    doorways: int  # a nibble for each stop: the doorways before it


class Setup(NamedTuple):
    """What stays the same throughout a search."""

    left: Side
    right: Side
    stops: int
    costs: Const[Array[np.int64]]
    leavers: Array[np.int64]  # for each room, a byte for each leaver from the bottom: 1 << kind


@helper
def nibble(word: int, index: int) -> int:
    return (word >> (4 * index)) & 15


@helper
def in_nibble(value: int, index: int) -> int:
    return value << (4 * index)


@helper
def from_nibble(word: int, index: int) -> int:
    """The nibbles from `index` up, moved down to the bottom."""
    return word >> (4 * index)


@helper
def height(stack: int) -> int:
    """The number of stops from the wall up to the stack's top."""
    return (bit_length(stack) + 3) >> 2


@helper
def top(stack: int) -> int:
    """The nibble on top of a stack that is not empty."""
    return from_nibble(stack, height(stack) - 1)


@helper
def without_top(stack: int) -> int:
    return stack ^ in_nibble(top(stack), height(stack) - 1)


@helper
def kind_of(waiter: int) -> int:
    return (waiter & ~PINNED) - 1


@helper
def from_wall(side: Side, stop: int) -> int:
    """The number of hallway cells between the wall and a stop."""
    return stop + nibble(side.doorways, stop)


@helper
def door_of(setup: Setup, room: int) -> int:
    """The number of hallway cells between the left wall and a room's door."""
    return nibble(setup.left.reach, room) + room


@helper
def is_open(state: State, room: int) -> bool:
    """Whether no stranger is left in the room."""
    return nibble(state.rooms, room) == 0


@helper
def is_sorted(state: State) -> bool:
    return (state.left | state.right | state.rooms) == 0


@helper
def next_to_leave(setup: Setup, rooms: int, room: int) -> int:
    """The kind on top in a room that is not open."""
    return trailing_zeros(setup.leavers[room] >> (8 * (nibble(rooms, room) - 1)))


@helper
def mover(setup: Setup, state: State, source: int) -> int:
    """The kind that moves next from `source`, which must have one."""
    if source < LEFT:
        return next_to_leave(setup, state.rooms, source)
    return kind_of(top(state.left if source == LEFT else state.right))


@helper
def lift(setup: Setup, state: State, source: int) -> State:
    """The state without the amphipod that moves next from `source`."""
    left, right, rooms = state
    if source == LEFT:
        return State(without_top(left), right, rooms)
    if source == RIGHT:
        return regroup(setup, State(left, without_top(right), rooms))
    return State(left, right, rooms - in_nibble(1, source))


@helper
def regroup(setup: Setup, state: State) -> State:
    """Move to the left stack each amphipod that tops the right stack but whose home is rightwards.

    That happens only if the search started with amphipods in the hallway.
    """
    left, right, rooms = state
    while right and height(right) > nibble(setup.right.reach, kind_of(top(right))):
        left |= in_nibble(top(right), setup.stops - height(right))
        right = without_top(right)
    return State(left, right, rooms)


@helper
def shove(setup: Setup, side: Side, stack: int, limit: int) -> tuple[int, int]:
    """The stack pressed into the `limit` stops next to the wall, and the cost of that, or NEVER."""
    pressed = detour = 0
    while height(stack) > limit:
        if limit <= 0 or top(stack) & PINNED:
            return 0, NEVER
        limit -= 1
        further = from_wall(side, height(stack) - 1) - from_wall(side, limit)
        detour += 2 * further * setup.costs[kind_of(top(stack))]
        pressed |= in_nibble(top(stack), limit)
        stack = without_top(stack)
    return stack | pressed, detour


@helper
def make_way(
    setup: Setup, side: Side, stack: int, room: int, kind: int, joins: bool, goes_home: bool
) -> tuple[int, int]:
    """One stack after a `kind` has come out at `room`, and the detours that this adds."""
    limit = nibble(side.reach, room)
    if joins or goes_home:
        limit = min(limit, nibble(side.reach, kind))
    stack, detour = shove(setup, side, stack, limit - joins)
    if joins and detour < NEVER:
        return stack | in_nibble(kind + 1, limit - 1), detour + 2 * setup.costs[kind]
    return stack, detour


@helper
def play(setup: Setup, state: State, source: int, target: int) -> tuple[State, int]:
    """The state after a move, and its detours: at least NEVER if the way cannot be cleared."""
    kind = mover(setup, state, source)
    room = source if source < LEFT else kind
    left, right, home = state.left, state.right, target == HOME
    on_left = on_right = 0
    if source != LEFT:
        left, on_left = make_way(setup, setup.left, left, room, kind, target == LEFT, home)
    if source != RIGHT:
        right, on_right = make_way(setup, setup.right, right, room, kind, target == RIGHT, home)
    return lift(setup, State(left, right, state.rooms), source), on_left + on_right


@helper
def is_reachable(setup: Setup, state: State, room: int) -> bool:
    """Whether the room's door lies between the two stacks."""
    on_left = from_nibble(state.left, nibble(setup.left.reach, room))
    return (on_left | from_nibble(state.right, nibble(setup.right.reach, room))) == 0


@helper
def free_mover(setup: Setup, state: State) -> int:
    """The source of an amphipod that can walk home with no shoving, or NOWHERE."""
    welcoming = leaving = 0  # a bit for each room
    for room in range(len(setup.leavers)):
        reachable = is_reachable(setup, state, room)
        welcoming |= (reachable & is_open(state, room)) << room
        leaving |= (reachable & (not is_open(state, room))) << room
    if not welcoming:
        return NOWHERE
    if state.left and has_bit(welcoming, kind_of(top(state.left))):
        return LEFT
    if state.right and has_bit(welcoming, kind_of(top(state.right))):
        return RIGHT
    while leaving:
        room, leaving = trailing_zeros(leaving), without_lowest_bit(leaving)
        if has_bit(welcoming, next_to_leave(setup, state.rooms, room)):
            return room
    return NOWHERE


@helper
def settle(setup: Setup, state: State) -> State:
    """The state once everybody who can walk home has done so."""
    source = free_mover(setup, state)
    while source != NOWHERE:
        state = lift(setup, state, source)
        source = free_mover(setup, state)
    return state
