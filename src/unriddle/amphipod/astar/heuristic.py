"""The heuristic for A*: whether a state is a certain deadlock, and a lower bound on its detours.

Nearly every state of a deep burrow is doomed long before its hallway is full, so knowing which
decides the time. Two relaxations tell. In one, only the left stack is real: everybody else who
waits is just counted, takes space on the right, and vanishes as soon as their room is open. The
other is its mirror image. A state that is lost in either is lost.

They are solved backwards, for all their states at once. A *stage* says how many must still leave
each room, as a number with one digit a room. For each stage, `alive` has a bit for each stack (see
`stack_index`) from which the relaxation can be won. A move leads to a lower stage, so one sweep
upwards fills the table, with a shift and a mask for 64 stacks at a time.

The same sweep finds the fewest detours from each stage if nobody were ever shoved, through live
stages only. That is the estimate for A*, and it is consistent.
"""

from typing import NamedTuple

import numpy as np

from unriddle.amphipod.astar.stack_index import (
    ELSEWHERE,
    ELSEWHERE_OR_HOME,
    NO_WORD,
    ON_TOP,
    StackIndex,
)
from unriddle.amphipod.astar.stacks import (
    NEVER,
    PINNED,
    Setup,
    State,
    from_nibble,
    in_nibble,
    kind_of,
    next_to_leave,
    nibble,
)
from unriddle.native import Array, Array2D, helper, subroutine
from unriddle.native.bits import has_bit, low_bits, popcount, trailing_zeros, without_lowest_bit


class Heuristic(NamedTuple):
    """The tables of one burrow."""

    stacks: StackIndex
    first_rooms: int  # `rooms` at the start, which is the highest stage
    strides: Array[np.int64]  # [room]: the value of its digit
    alive: Array2D[np.int64]  # [stage, word]
    detours: Array[np.int64]  # [stage]


@helper
def estimate(heuristic: Heuristic, state: State) -> int:
    """A lower bound on the detours still to come, or NEVER."""
    stage = stage_of(heuristic, state.rooms)
    if not heuristic.alive.shape[1]:
        return heuristic.detours[stage]
    if _is_alive(heuristic, stage, 0, state.left) and _is_alive(heuristic, stage, 1, state.right):
        return heuristic.detours[stage]
    return NEVER


@helper
def estimate_via(setup: Setup, heuristic: Heuristic, rooms: int, stage: int, room: int) -> int:
    """A lower bound on the detours to come if the next to move leaves `room`, or NEVER or more."""
    kind = next_to_leave(setup, rooms, room)
    step_aside = 2 * setup.costs[kind] if nibble(rooms, kind) else 0
    return step_aside + heuristic.detours[stage - heuristic.strides[room]]


@helper
def stage_of(heuristic: Heuristic, rooms: int) -> int:
    stage = 0
    for room in range(len(heuristic.strides)):
        stage += nibble(rooms, room) * heuristic.strides[room]
    return stage


@helper
def fill_strides(heuristic: Heuristic) -> int:
    """Gives the number of stages."""
    stride = 1
    for room in range(len(heuristic.strides)):
        heuristic.strides[room], stride = stride, stride * _digits(heuristic, room)
    return stride


@subroutine
def fill_stages(setup: Setup, heuristic: Heuristic, first: int, last: int) -> None:
    """Fill in these stages, given all those before."""
    rooms = _rooms_at(heuristic, first)
    for stage in range(first, last):
        if heuristic.alive.shape[1]:
            heuristic.detours[stage] = _fill_stage(setup, heuristic, stage, rooms)
        else:
            heuristic.detours[stage] = _least_detours(setup, heuristic, stage, rooms)
        rooms = _next_stage(heuristic, rooms)


@helper
def _least_detours(setup: Setup, heuristic: Heuristic, stage: int, rooms: int) -> int:
    """Without the tables of stacks, which a shallow burrow has no need of."""
    least = NEVER if stage else 0
    for room in range(len(heuristic.strides)):
        if nibble(rooms, room):
            least = min(least, estimate_via(setup, heuristic, rooms, stage, room))
    return least


@helper
def _fill_stage(setup: Setup, heuristic: Heuristic, stage: int, rooms: int) -> int:
    """Fill in the stage's row of `alive`, and give its detours."""
    for word in range(heuristic.alive.shape[1]):
        heuristic.alive[stage, word] = 0
    open_rooms, waiters = _open_and_waiting(setup, rooms)
    ways_on = _live_exits(heuristic, stage) & ~open_rooms
    least = NEVER
    if stage == 0:
        least, heuristic.alive[0, 0], heuristic.alive[0, 1] = 0, 1, 1
    elif waiters > setup.stops or not ways_on:
        return NEVER
    while ways_on:
        room, ways_on = trailing_zeros(ways_on), without_lowest_bit(ways_on)
        least = min(least, estimate_via(setup, heuristic, rooms, stage, room))
        _add_leaving(heuristic, stage, room, next_to_leave(setup, rooms, room), open_rooms, waiters)
    _add_going_home(heuristic, stage, open_rooms, waiters)
    return least if _is_stage_alive(heuristic, stage) else NEVER


@helper
def _live_exits(heuristic: Heuristic, stage: int) -> int:
    """A bit for each room whose next leaver leads to a live stage; for an open one, any bit."""
    rooms = 0
    for room in range(len(heuristic.strides)):
        rooms |= (heuristic.detours[max(0, stage - heuristic.strides[room])] < NEVER) << room
    return rooms


@helper
def _add_leaving(
    heuristic: Heuristic, stage: int, room: int, kind: int, open_rooms: int, waiters: int
) -> None:
    """Mark the stacks that are alive because `kind` can leave `room`."""
    stacks, alive = heuristic.stacks, heuristic.alive
    move, after = room * len(heuristic.strides) + kind, stage - heuristic.strides[room]
    way = ELSEWHERE_OR_HOME if has_bit(open_rooms, kind) else ELSEWHERE
    for word in range(alive.shape[1]):
        passes = _holding(stacks, open_rooms, word, waiters - stacks.spare[move, way, word])
        lands = _holding(stacks, open_rooms, word, waiters - stacks.spare[move, ON_TOP, word])
        topped = alive[after, stacks.above[word, kind, 0]] >> stacks.above[word, kind, 1]
        alive[stage, word] |= (passes & alive[after, word]) | (lands & topped)


@helper
def _add_going_home(heuristic: Heuristic, stage: int, open_rooms: int, waiters: int) -> None:
    """Mark the stacks that are alive because their top can go home. Lower words come first."""
    stacks, alive = heuristic.stacks, heuristic.alive
    for word in range(alive.shape[1]):
        kinds = open_rooms & stacks.pushable[word]
        while kinds:
            kind, kinds = trailing_zeros(kinds), without_lowest_bit(kinds)
            passes = _holding(stacks, open_rooms, word, waiters - stacks.across[word, kind])
            topped = (passes & alive[stage, word]) << stacks.above[word, kind, 1]
            alive[stage, stacks.above[word, kind, 0]] |= topped


@helper
def _holding(stacks: StackIndex, open_rooms: int, word: int, waiters: int) -> int:
    """The word's stacks that hold at least so many of those whose room is not open."""
    return stacks.waiting[open_rooms, word, max(0, min(waiters, stacks.waiting.shape[2] - 1))]


@helper
def _is_stage_alive(heuristic: Heuristic, stage: int) -> bool:
    """Whether both sides have a stack that is alive."""
    sides = 0
    for word in range(heuristic.alive.shape[1]):
        sides |= (heuristic.alive[stage, word] != 0) << heuristic.stacks.sides[word]
    return sides == 0b11


@helper
def _open_and_waiting(setup: Setup, rooms: int) -> tuple[int, int]:
    """A bit for each open room, and how many have left a room while their own is not open."""
    open_rooms = waiters = 0
    for room in range(len(setup.leavers)):
        open_rooms |= (nibble(rooms, room) == 0) << room
    for room in range(len(setup.leavers)):
        gone = setup.leavers[room] & ~low_bits(8 * nibble(rooms, room))
        waiters += popcount(gone & ~_in_every_byte(open_rooms))
    return open_rooms, waiters


@helper
def _in_every_byte(byte: int) -> int:
    return byte * 0x0101010101010101


@helper
def _is_alive(heuristic: Heuristic, stage: int, word: int, stack: int) -> bool:
    """Look up as much of the stack as is numbered. Leaving out the pinned only makes it easier."""
    bit = 0
    while stack:
        waiter, stack = nibble(stack, 0), from_nibble(stack, 1)
        if 0 < waiter < PINNED:
            above = heuristic.stacks.above
            if above[word, kind_of(waiter), 0] == NO_WORD:
                break
            word, bit = above[word, kind_of(waiter), 0], bit + above[word, kind_of(waiter), 1]
    return has_bit(heuristic.alive[stage, word], bit)


@helper
def _digits(heuristic: Heuristic, room: int) -> int:
    return nibble(heuristic.first_rooms, room) + 1


@helper
def _rooms_at(heuristic: Heuristic, stage: int) -> int:
    rooms = 0
    for room in range(len(heuristic.strides)):
        rooms |= in_nibble(stage % _digits(heuristic, room), room)
        stage //= _digits(heuristic, room)
    return rooms


@helper
def _next_stage(heuristic: Heuristic, rooms: int) -> int:
    """Count up by one, like an odometer."""
    for room in range(len(heuristic.strides)):
        if nibble(rooms, room) < nibble(heuristic.first_rooms, room):
            return rooms + in_nibble(1, room)
        rooms &= ~in_nibble(15, room)
    return rooms
