"""The default engine: one bit a cell, and peeling wherever it pays.

    a small layout that starts empty    `small` peels it in one call
    any other, adjacent rule            `automata` steps it, as B0/S0123 on the mask of the seats
    any other, sight rule               `sight` steps it
    once only a thin front moves        `frontier` peels the rest
    or, if seats blink out of step      `changes` follows the front seat by seat

A seat's next state is a threshold function of its neighbours', and if one seat sees another, then
the other sees it. Such a network always ends with period 1 or 2 (Goles and Olivos, 1980). So a
layout never settles exactly if it is ever the same as two rounds before, without being still.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from unriddle._errors import LimitExceeded
from unriddle.automata.planes import in_blocks, is_narrow, population, transposed, word_count
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import Meter, note
from unriddle.compute.threads import stop_if_cancelled
from unriddle.seats.bitplanes import small
from unriddle.seats.bitplanes.small.workspace import MOST_COLUMNS, MOST_ROWS
from unriddle.seats.layout import OCCUPANTS, Grid, NeverSettles, PackedLayout, Seating, SeatingRule

if TYPE_CHECKING:
    from unriddle.automata.grids.bounded import Rectangle
    from unriddle.seats.bitplanes.sight import SightPlanes

_Planes: TypeAlias = "Rectangle | SightPlanes"

# Rough costs in picoseconds, which choose between stepping and peeling and never affect the answer.
_ROUND_COST = {False: 12, True: 100}  # for each cell, by `SeatingRule.sight`
_SETUP_COST = 2500  # of a frontier, for each cell
_SEAT_COST = 20_000  # for each seat that it decides
_CHANGE_COST = 300_000  # for each change that is followed

_LEAP = {False: 32, True: 8}
_FOR_EVER = 1 << 62


class Resources(NamedTuple):
    """What a run may use."""

    threads: int | None = None
    memory: Memory = None
    gpu: bool = False


def settle(
    layout: PackedLayout, rule: SeatingRule, steps: int | None, resources: Resources
) -> Seating:
    """Run the layout, whose occupants are overwritten, until it settles or for `steps` rounds."""
    planes, width = layout
    fits = width <= MOST_COLUMNS and planes.shape[1] <= MOST_ROWS
    if fits and steps is None and not resources.gpu:
        ending, occupied, rounds = small.peeler(*rule).load()(planes, width)
        if ending == small.SETTLED:
            return Seating(layout, occupied, rounds, True)
        if ending == small.BLINKING:
            raise NeverSettles(2, layout.planes[OCCUPANTS], layout.width)
    if is_narrow(layout.height, layout.width):
        return _settle_sideways(layout, rule, steps, resources)
    run = _Run(layout, rule, resources)
    with Meter("seating") as meter:
        run.advance(steps, meter)
    last, occupants = run.planes.plane(), planes[OCCUPANTS]
    in_blocks(lambda rows: np.copyto(occupants[rows], last[rows]), last, resources.threads)
    occupied = population(occupants, resources.threads)
    return Seating(layout, occupied, run.rounds, run.rounds != steps)


def _settle_sideways(
    layout: PackedLayout, rule: SeatingRule, steps: int | None, resources: Resources
) -> Seating:
    """Both rules treat rows and columns alike."""
    try:
        seating = settle(layout.transposed(), rule, steps, resources)
    except NeverSettles as cycle:
        changing = transposed(cycle._changing, layout.height)
        raise NeverSettles(cycle.period, changing, layout.width) from None
    layout.planes[OCCUPANTS] = transposed(seating._layout.planes[OCCUPANTS], layout.height)
    return Seating(layout, seating.occupied, seating.rounds, seating.settled)


def rounds(layout: PackedLayout, rule: SeatingRule, resources: Resources) -> Iterator[Grid]:
    """The grid after each round, without end."""
    if is_narrow(layout.height, layout.width):
        yield from (grid.T.copy() for grid in rounds(layout.transposed(), rule, resources))
    planes = _planes(layout, rule, resources)
    while True:
        planes.leap(1)
        layout.planes[OCCUPANTS] = planes.plane()
        yield layout.grid()


def _planes(layout: PackedLayout, rule: SeatingRule, resources: Resources) -> _Planes:
    (seats, occupants), width = layout
    threads, memory, gpu = resources
    plane_bytes = 8 * layout.height * (word_count(width) + 8)
    require(8 * plane_bytes, f"a {layout.height}×{width} layout", memory)
    if gpu:
        from unriddle.seats.bitplanes.cuda import planes_on_gpu

        return planes_on_gpu(layout, rule)
    if rule.sight:
        from unriddle.seats.bitplanes.sight import SightPlanes

        return SightPlanes(seats, occupants, rule.tolerance, threads)
    from unriddle.automata.grids.bounded import BoundedGrid

    return BoundedGrid(occupants, width, rule.life_like(), False, seats, threads, memory)


class _Run:
    """One run of a layout, by stepping and by peeling. `rounds` have changed it so far."""

    def __init__(self, layout: PackedLayout, rule: SeatingRule, resources: Resources) -> None:
        self._layout, self._rule, self._resources = layout, rule, resources
        self.planes = _planes(layout, rule, resources)
        self.rounds = 0
        self._samples: list[tuple[int, int]] = []  # a few recent rounds, each with its open seats

    def advance(self, steps: int | None, meter: Meter) -> None:
        """Go on until the layout settles, or until `steps` rounds have passed."""
        last, moved = _FOR_EVER if steps is None else steps, 0
        while self._leap(min(self._sampling_interval(), last - self.rounds)) and self.rounds < last:
            arrived, left = self.planes.turnover()
            if arrived + left == moved:  # true all through a cycle, and seldom otherwise
                if self._blinks():
                    self._skip_to(steps)
                    return
            elif arrived and left and not self._resources.gpu:
                self._follow_if_few(abs(arrived + left - moved), last, meter)
            elif not self._resources.gpu:
                self._peel_if_slow(arrived, left, last, meter)
            moved = arrived + left
            meter.advance(self.rounds - meter.done)

    def _sampling_interval(self) -> int:
        """The rounds between two samples: an even number, so that each follows a filling round."""
        if self._resources.gpu:  # there, a sample costs as much as a hundred rounds
            return max(_LEAP[True], 4 * self.rounds)
        return _LEAP[self._rule.sight]

    def _blinks(self) -> bool:
        """Run one more round, and say whether it undid the last."""
        earlier = self._layout.planes[OCCUPANTS]
        earlier[:] = self.planes.previous()
        return self._leap(1) and np.array_equal(self.planes.plane(), earlier)

    def _skip_to(self, steps: int | None) -> None:
        """End a run that blinks."""
        if steps is None:
            raise NeverSettles(2, self.planes.plane() ^ self.planes.previous(), self._layout.width)
        self._leap((steps - self.rounds) % 2)
        self.rounds = steps

    def _leap(self, rounds: int) -> bool:
        """Run that many rounds, and say whether all changed something."""
        while rounds:
            stop_if_cancelled()
            done, still = self.planes.leap(rounds)
            self.rounds, rounds = self.rounds + done, rounds - done
            if still:
                return False
        return True

    def _follow_if_few(self, decided: int, last: int, meter: Meter) -> None:
        """Follow the changes, if that is quicker. So many seats stopped since the last sample."""
        self._samples.clear()
        (seats, changed), width = self._layout
        most = self._layout.height * width * _ROUND_COST[self._rule.sight] // _CHANGE_COST
        if decided > most * _LEAP[self._rule.sight] // 2 or self._blinks() or self.rounds == last:
            return
        changed ^= self.planes.plane()  # `_blinks` left the round before the last there
        if population(changed) <= most:
            from unriddle.seats.bitplanes.changes import ChangeFollower

            note(f"following single seats from round {self.rounds}")
            planes = self.planes.plane(), self.planes.previous(), changed
            follower = ChangeFollower(seats, self._rule, *planes, 2 * most + 1)
            for rounds in follower.rounds(min(last - self.rounds, _FOR_EVER)):
                stop_if_cancelled()
                self.rounds += rounds
                meter.advance(rounds)
            self.planes.load(follower.occupants())

    def _peel_if_slow(self, open_seats: int, left: int, last: int, meter: Meter) -> None:
        """Peel, if a round has just filled seats and emptied none, and stepping would be slower."""
        if left and self._leap(1):
            open_seats, left = self.planes.turnover()
        if left:
            self._samples.clear()
            return
        self._samples = [*self._samples[-2:], (self.rounds, open_seats)]
        if len(self._samples) == 3 and self._peeling_pays(last) and self._frontier_fits():
            self._peel(open_seats, last, meter)

    def _peeling_pays(self, last: int) -> bool:
        """Whether peeling would cost less than stepping, if seats went on closing at this pace."""
        (_, at_first), (then, open_then), (now, open_now) = self._samples
        decided = open_then - open_now
        if 2 * decided <= at_first - open_then or not decided:  # it is dying down by itself
            return False
        rounds = min(open_now * (now - then) // decided, last - now)
        cells = self._layout.height * self._layout.width
        peeling = cells * _SETUP_COST + _SEAT_COST * rounds * decided // (now - then)
        return peeling < cells * rounds * _ROUND_COST[self._rule.sight]

    def _frontier_fits(self) -> bool:
        from unriddle.seats.bitplanes.frontier import bytes_needed

        needed = bytes_needed(self._layout.height, self._layout.width, self._resources.threads)
        try:
            require(needed + 4 * self._layout.planes.nbytes, "peeling", self._resources.memory)
        except LimitExceeded as lack:
            note(f"{lack}, so the layout is stepped instead")
            return False
        return True

    def _peel(self, open_seats: int, last: int, meter: Meter) -> None:
        """Go back to before the round that filled the open seats, and peel from there."""
        from unriddle.seats.bitplanes.frontier import FrontierPeeler

        (seats, occupants), width = self._layout
        note(f"peeling {open_seats:,} seats from round {self.rounds - 1}")
        np.bitwise_xor(self.planes.plane(), self.planes.previous(), out=occupants)
        frontier = FrontierPeeler(seats, occupants, width, self._rule, self._resources.threads)
        occupants[:] = self.planes.previous()
        self.rounds -= 1
        for rounds in frontier.peels(open_seats, last - self.rounds):
            stop_if_cancelled()
            self.rounds += rounds
            meter.advance(rounds)
        frontier.add_taken_to(occupants)
        self.planes.load(occupants)
        self._samples.clear()
