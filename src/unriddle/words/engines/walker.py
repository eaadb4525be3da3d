"""Driving the compiled walk from Python: a search, its branches, and one walk down a branch."""

from collections.abc import Iterator
from functools import cached_property, reduce
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from unriddle.compute.team import team_for
from unriddle.compute.threads import stop_if_cancelled
from unriddle.native.bits import bit_length, ceil_div, low_bits, popcount
from unriddle.words.engines import walk
from unriddle.words.engines.capacity import build_capacity
from unriddle.words.engines.memo import Memo
from unriddle.words.engines.plan import DEAD, DONE, LENGTHS, START, Plan
from unriddle.words.engines.sweep import sweep
from unriddle.words.engines.walk import SearchTables, SolutionBatch, Stack
from unriddle.words.index import Index, skip_of

SLICE_STEPS = 1 << 18  # steps to a slice: a few milliseconds
TRIAL_SLICES = 4  # a search that takes no more is not worth sharing out

# The letters that the capacity table covers. Each doubles its size and the time to build it.
CAPACITY_LETTERS = 16
LONG_RUN_CAPACITY_LETTERS = 20

_GROUPS_PER_MICROSECOND = 30  # in building the tables and sweeping, roughly
_GROUPS_EACH = 1_000  # the fewest that are worth a member of the team
_NO_ROWS = walk.empty_batch(0, 0)


class State(NamedTuple):
    """The free letters, by rank, and the stage of the plan."""

    free: int
    stage: int


class Branch(NamedTuple):
    """The solutions that begin with the pieces of `path`, and go on with one of `choices`."""

    path: tuple[int, ...]
    choices: tuple[int, ...]


class Search:
    """One question to one index, with the tables that every walk of it shares."""

    def __init__(
        self,
        index: Index,
        plan: Plan,
        engine: str,
        threads: int,
        memory: int | None,
        start: State | None = None,
    ) -> None:
        self.index, self.plan, self.engine, self.memory = index, plan, engine, memory
        self.start = start or State(low_bits(index.letters), START)
        threads = min(threads, 1 + index.size // _GROUPS_EACH)
        self._team = team_for(threads, index.size / _GROUPS_PER_MICROSECOND)
        self.tables = SearchTables(index.pieces, plan, build_capacity(index, CAPACITY_LETTERS))
        self.whole = Branch((), (index.size,))  # the piece NOTHING leads to the start itself

    @cached_property
    def walk(self) -> Any:
        """The engine's kernel."""
        return import_module(f"{__package__}.{self.engine}").walk

    @cached_property
    def table(self) -> Any:
        """The engine's own table, which a sweep does not need."""
        module = import_module(f"{__package__}.{self.engine}")
        return module.build(self.index, self._team, self.memory)

    def swept(self, width: int) -> SolutionBatch | None:
        """Every solution, in rows `width` wide, if the search is small enough for a sweep."""
        stop_if_cancelled()
        if self.engine != "simd":
            return None
        return sweep(self._team, self.index, self.tables, *self.start, width, self.memory)

    def prepare_for_long_run(self) -> None:
        """Spend a few milliseconds on a capacity table that prunes more."""
        capacity = build_capacity(self.index, LONG_RUN_CAPACITY_LETTERS)
        self.tables = self.tables._replace(capacity=capacity)

    def after(self, state: State, piece: int) -> State:
        """The state that `piece` leads to."""
        pieces = self.index.pieces
        stage = self.plan.after[state.stage * LENGTHS + int(pieces.lengths[piece])]
        return State(state.free ^ int(pieces.sets[piece]), int(stage))

    def state_at(self, path: tuple[int, ...]) -> State:
        """The state that `path` leads to from the start."""
        return reduce(self.after, path, self.start)

    def branch_at(self, path: tuple[int, ...]) -> Branch:
        """All the solutions that begin with `path`."""
        state, pieces = self.state_at(path), self.index.pieces
        bucket = bit_length(state.free)
        words = np.arange(pieces.buckets[bucket], pieces.buckets[bucket + 1])[::-1]
        wanted = self.plan.after[state.stage * LENGTHS :][pieces.lengths[words]] != DEAD
        choices = words[wanted & (pieces.sets[words] & ~state.free == 0)].tolist()
        if popcount(state.free) > self.plan.letters[state.stage]:
            choices.append(int(skip_of(pieces, state.free)))
        return Branch(path, tuple(choices))

    def stack_for(self, branch: Branch) -> Stack:
        """The stack of a walk that is about to start on `branch`."""
        floor = len(branch.path)
        frames = np.zeros((walk.MAX_DEPTH + 1, len(walk.FIELDS)), np.int64)
        frames[:floor, walk.PIECE] = branch.path
        frames[floor, walk.FREE : walk.STAGE + 1] = self.state_at(branch.path)
        pending = np.empty(self.index.size + walk.MAX_DEPTH + walk.SLACK, np.int32)
        pending[: len(branch.choices)] = branch.choices[::-1]
        return Stack(frames, pending, np.array([floor, len(branch.choices), floor], np.int64))

    def cut(self, branch: Branch, about: int, whole_skips: bool = False) -> Iterator[Branch]:
        """A branch in `about` so many parts, in order.

        Skipping a letter leaves as much to do as all its words together, so a skip gets as many
        parts again, unless `whole_skips` keeps that from compounding at every depth.
        """
        path, choices = branch
        skips = not whole_skips and bool(choices) and choices[-1] >= self.index.size
        words = choices[:-1] if skips else choices
        share, step = about // (len(words) + 1), max(1, ceil_div(len(words), about))
        for i in range(0, len(words), step):
            if share < 2 or self.state_at((*path, words[i])).stage == DONE:
                yield Branch(path, words[i : i + step])
            else:
                yield from self.cut(self.branch_at((*path, words[i])), share, whole_skips=True)
        if skips:
            yield from self.cut(self.branch_at((*path, choices[-1])), about)


class Walker:
    """One walk down one branch, a slice at a time."""

    def __init__(self, search: Search, memo: Memo, branch: Branch) -> None:
        self._search, self._memo, self._floor = search, memo, len(branch.path)
        self._branch_is_part = branch is not search.whole
        self._stack = search.stack_for(branch)

    @property
    def finished(self) -> bool:
        """Whether the whole branch has been walked."""
        return bool(self._stack.place[walk.DEPTH] == walk.FINISHED)

    def advance(self, out: SolutionBatch = _NO_ROWS) -> SolutionBatch:
        """Walk for a slice. Returns the solutions found, if `out` has rows to list them in."""
        search = self._search
        listed, stored = search.walk(
            search.table, search.tables, self._memo.slots, self._stack, out, SLICE_STEPS
        )
        if self._branch_is_part or not self.finished:  # else nothing is left to need a larger memo
            self._memo.note_stored(stored)
        return SolutionBatch(out.rows[:listed], out.unused[:listed])

    def counts(self) -> tuple[int, int]:
        """The finished branch's counts, not yet multiplied by the anagrams on its path."""
        frame = self._stack.frames[self._floor]
        return int(frame[walk.SETS]), int(frame[walk.ANAGRAMS])

    def remainder(self) -> Iterator[Branch]:
        """What is still to be walked, in order: what is pending in each frame, deepest first."""
        frames, pending, place = self._stack
        top = place[walk.TOP]
        for depth in range(place[walk.DEPTH], self._floor - 1, -1):
            choices = pending[frames[depth, walk.BASE] : top][::-1]
            yield Branch(tuple(frames[:depth, walk.PIECE].tolist()), tuple(choices.tolist()))
            top = frames[depth, walk.BASE]
