"""What lies ahead of a state: a certain deadlock, or at least so much in detours.

Nearly every state of a deep burrow is doomed long before its hallway is full, so knowing which
decides the time. Two easier puzzles tell. In one, only the left stack is real: everybody else who
waits is just counted, takes space on the right, and vanishes as soon as their room is open. The
other is its mirror image. A state that is lost in either is lost.

They are solved backwards, for all their states at once. A *stage* says how many must still leave
each room, as a number with one digit a room. For each stage, `alive` has a bit for each stack (see
`lanes`) from which the easier puzzle can be won. A move leads to a lower stage, so one sweep
upwards fills the table, with a shift and a mask for 64 stacks at a time.

The same sweep finds the fewest detours from each stage if nobody were ever shoved, by way of living
stages only. That is the estimate for A*, and it is consistent.
"""

from typing import NamedTuple

import numpy as np

from unriddle.amphipod.lanes import ELSEWHERE, ELSEWHERE_OR_HOME, NO_WORD, ON_TOP, Lanes
from unriddle.amphipod.stacks import (
    NEVER,
    PINNED,
    Game,
    State,
    in_nibble,
    kind_of,
    next_to_leave,
    nibble,
)
from unriddle.native import Array, Array2D, helper, subroutine
from unriddle.native.bits import has_bit, low_bits, popcount, trailing_zeros, without_lowest_bit

_EVERY_BYTE = 0x0101010101010101


class Outlook(NamedTuple):
    lanes: Lanes
    first_rooms: int  # `rooms` at the start, which is the highest stage
    strides: Array[np.int64]  # [room]: the value of its digit
    alive: Array2D[np.int64]  # [stage, word]
    detours: Array[np.int64]  # [stage]


@helper
def estimate(game: Game, outlook: Outlook, state: State) -> int:
    """A lower bound on the detours still to come, or NEVER."""
    stage = stage_of(game, outlook, state.rooms)
    if _is_alive(outlook, stage, 0, state.left) and _is_alive(outlook, stage, 1, state.right):
        return outlook.detours[stage]
    return NEVER


@helper
def estimate_by_way_of(game: Game, outlook: Outlook, rooms: int, stage: int, room: int) -> int:
    """A lower bound on the detours to come if the next to move leaves `room`, or NEVER or more."""
    kind = next_to_leave(game, rooms, room)
    step_aside = 2 * game.costs[kind] if nibble(rooms, kind) else 0
    return step_aside + outlook.detours[stage - outlook.strides[room]]


@helper
def stage_of(game: Game, outlook: Outlook, rooms: int) -> int:
    stage = 0
    for room in range(len(game.leavers)):
        stage += nibble(rooms, room) * outlook.strides[room]
    return stage


@helper
def fill_strides(game: Game, outlook: Outlook) -> None:
    stride = 1
    for room in range(len(game.leavers)):
        outlook.strides[room], stride = stride, stride * _digits(outlook, room)


@subroutine
def survey(game: Game, outlook: Outlook, done: int, more: int) -> int:
    """Fill in up to `more` stages above those `done`. The number that are done then."""
    rooms, last = _rooms_at(game, outlook, done), min(done + more, len(outlook.detours))
    for stage in range(done, last):
        outlook.detours[stage] = _surveyed(game, outlook, stage, rooms)
        rooms = _next_stage(game, outlook, rooms)
    return last


@helper
def _surveyed(game: Game, outlook: Outlook, stage: int, rooms: int) -> int:
    """Fill in the stage's row of `alive`, which must be zero, and give its detours."""
    open_rooms, waiters = _census(game, rooms)
    ways_on = _living_exits(game, outlook, stage) & ~open_rooms
    least = NEVER
    if stage == 0:
        least, outlook.alive[0, 0], outlook.alive[0, 1] = 0, 1, 1
    elif waiters > game.stops or not ways_on:
        return NEVER
    while ways_on:
        room, ways_on = trailing_zeros(ways_on), without_lowest_bit(ways_on)
        kind, after = next_to_leave(game, rooms, room), stage - outlook.strides[room]
        least = min(least, estimate_by_way_of(game, outlook, rooms, stage, room))
        _add_leaving(game, outlook, stage, after, room, kind, open_rooms, waiters)
    _add_going_home(outlook, stage, open_rooms, waiters)
    return least if _has_life(outlook, stage) else NEVER


@helper
def _living_exits(game: Game, outlook: Outlook, stage: int) -> int:
    """A bit for each room whose next leaver leads to a living stage; for an open one, any bit."""
    rooms = 0
    for room in range(len(game.leavers)):
        rooms |= (outlook.detours[max(0, stage - outlook.strides[room])] < NEVER) << room
    return rooms


@helper
def _add_leaving(
    game: Game,
    outlook: Outlook,
    stage: int,
    after: int,
    room: int,
    kind: int,
    open_rooms: int,
    waiters: int,
) -> None:
    """Mark the stacks that are alive because `kind` can leave `room`, into the stage `after`."""
    lanes, alive = outlook.lanes, outlook.alive
    move = room * len(game.leavers) + kind
    way = ELSEWHERE_OR_HOME if has_bit(open_rooms, kind) else ELSEWHERE
    for word in range(alive.shape[1]):
        passes = _holding(lanes, open_rooms, word, waiters - lanes.spare[move, way, word])
        lands = _holding(lanes, open_rooms, word, waiters - lanes.spare[move, ON_TOP, word])
        topped = alive[after, lanes.above[word, kind, 0]] >> lanes.above[word, kind, 1]
        alive[stage, word] |= passes & alive[after, word] | lands & topped


@helper
def _add_going_home(outlook: Outlook, stage: int, open_rooms: int, waiters: int) -> None:
    """Mark the stacks that are alive because their top can go home. Lower words come first."""
    lanes, alive = outlook.lanes, outlook.alive
    for word in range(alive.shape[1]):
        kinds = open_rooms & lanes.toppings[word]
        while kinds:
            kind, kinds = trailing_zeros(kinds), without_lowest_bit(kinds)
            passes = _holding(lanes, open_rooms, word, waiters - lanes.across[word, kind])
            topped = (passes & alive[stage, word]) << lanes.above[word, kind, 1]
            alive[stage, lanes.above[word, kind, 0]] |= topped


@helper
def _holding(lanes: Lanes, open_rooms: int, word: int, waiters: int) -> int:
    """The word's stacks that hold at least so many of those whose room is not open."""
    return lanes.waiting[open_rooms, word, max(0, min(waiters, lanes.waiting.shape[2] - 1))]


@helper
def _has_life(outlook: Outlook, stage: int) -> bool:
    """Whether both sides have a stack that is alive."""
    sides = 0
    for word in range(outlook.alive.shape[1]):
        sides |= (outlook.alive[stage, word] != 0) << outlook.lanes.sides[word]
    return sides == 0b11


@helper
def _census(game: Game, rooms: int) -> tuple[int, int]:
    """A bit for each open room, and how many have left a room while their own is not open."""
    open_rooms = waiters = 0
    for room in range(len(game.leavers)):
        open_rooms |= (nibble(rooms, room) == 0) << room
    for room in range(len(game.leavers)):
        gone = game.leavers[room] & ~low_bits(8 * nibble(rooms, room))
        waiters += popcount(gone & ~(open_rooms * _EVERY_BYTE))
    return open_rooms, waiters


@helper
def _is_alive(outlook: Outlook, stage: int, word: int, stack: int) -> bool:
    """Look up as much of the stack as is numbered. Leaving out the pinned only makes it easier."""
    bit = 0
    while stack:
        waiter, stack = stack & 15, stack >> 4
        if 0 < waiter < PINNED:
            above = outlook.lanes.above
            if above[word, kind_of(waiter), 0] == NO_WORD:
                break
            word, bit = above[word, kind_of(waiter), 0], bit + above[word, kind_of(waiter), 1]
    return has_bit(outlook.alive[stage, word], bit)


@helper
def _digits(outlook: Outlook, room: int) -> int:
    return nibble(outlook.first_rooms, room) + 1


@helper
def _rooms_at(game: Game, outlook: Outlook, stage: int) -> int:
    rooms = 0
    for room in range(len(game.leavers)):
        rooms |= in_nibble(stage % _digits(outlook, room), room)
        stage //= _digits(outlook, room)
    return rooms


@helper
def _next_stage(game: Game, outlook: Outlook, rooms: int) -> int:
    """Count up by one, like an odometer."""
    for room in range(len(game.leavers)):
        if nibble(rooms, room) < nibble(outlook.first_rooms, room):
            return rooms + in_nibble(1, room)
        rooms &= ~in_nibble(15, room)
    return rooms
