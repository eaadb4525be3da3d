"""The stepper for a function, or for cells that the bit planes can't hold."""

import math
import string
from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np

from unriddle._errors import InputError, argument, one_of, whole_number
from unriddle.automata.cycles import Cycle
from unriddle.automata.engines import ENGINES, EngineSettings
from unriddle.automata.functions import forms, neighbourhoods, planes
from unriddle.automata.functions.cells import Place, Placed, States, as_place, cut_out, sides
from unriddle.automata.functions.fixed import with_fixed
from unriddle.automata.functions.forms import Legend, TextForm
from unriddle.automata.functions.grid import StateGrid
from unriddle.automata.functions.neighbourhoods import Neighbourhood
from unriddle.automata.functions.rule import Function, FunctionRule
from unriddle.automata.rules import LIFE, AnyRule
from unriddle.automata.rules.spellings import parse_rule
from unriddle.automata.rules.topology import EDGES
from unriddle.automata.stepper import Stepper
from unriddle.compute.gpu import wants_gpu
from unriddle.compute.memory import Memory, budget, out_of_memory_is_a_limit, require
from unriddle.compute.progress import Meter, Reporter, supervised
from unriddle.compute.threads import choose_threads

_FARTHEST = 1 << 60
_SYMBOLS = "." + string.digits[1:] + string.ascii_letters


class FunctionStepper(Stepper):
    """What `Stepper(…)` gives for these. Its places have as many numbers as it has dimensions."""

    @out_of_memory_is_a_limit
    def __init__(
        self,
        cells: Any,
        rule: str | Function = LIFE,
        *,
        edges: str = "dead",
        mask: Any = None,
        neighbourhood: Neighbourhood | None = None,
        legend: Legend | None = None,
        fixed: Any = None,
        engine: str | None = None,
        device: str = "cpu",
        threads: int | None = None,
        memory: Memory = None,
    ) -> None:
        self._settings = _checked(EngineSettings(engine, device, threads, memory))
        named = "moore" if neighbourhood is None else neighbourhood
        own = neighbourhoods.listed(named)
        dimensions = len(own[0]) if own else None
        placed, self._form = forms.read(
            cells, legend, one_of("edges", edges, EDGES), dimensions, memory
        )
        offsets = neighbourhoods.offsets_in(placed.states.ndim, str(named) if own is None else own)
        if callable(rule):
            self._rule: str | Function = rule
        else:
            parsed = parse_rule(rule)
            self._rule, rule = str(parsed), planes.as_function(parsed, placed.states, neighbourhood)
        placed, held = with_fixed(placed, fixed, mask, edges, memory)
        self._states = StateGrid(
            placed, FunctionRule(rule, len(offsets)), offsets, edges, held, threads, memory
        )
        self._generation = 0

    @property
    def rule(self) -> Any:
        """The function, or the rule's name."""
        return self._rule

    @property
    def edges(self) -> str:
        return self._states.edges

    @property
    def population(self) -> int:
        """The number of cells that are not 0."""
        return self._states.population()

    @property
    def origin(self) -> Any:
        return self._states.origin

    @property
    def shape(self) -> Any:
        return self._states.states.shape

    @property
    @out_of_memory_is_a_limit
    def cells(self) -> Any:
        """The cells, in the form in which they were given."""
        return self._form.write(Placed(self._states.states, self.origin))

    @out_of_memory_is_a_limit
    def window(self, origin: Place, shape: Place, scale: int = 1) -> States:
        """A new array of any box. With a `scale`, each element is the highest state in a cube."""
        if not len(origin) == len(shape) == len(self.shape):
            raise InputError(f"origin and shape must each be {len(self.shape)} numbers")
        shape = tuple(whole_number("shape", side, 0, _FARTHEST) for side in shape)
        scale = whole_number("scale", scale, 1, _FARTHEST)
        require(math.prod(shape), f"an array of {sides(shape)} cells", self._settings.memory)
        cells = cut_out(Placed(self._states.states, self.origin), as_place("origin", origin), shape)
        for axis in range(cells.ndim if scale > 1 else 0):
            cells = np.maximum.reduceat(cells, np.arange(0, shape[axis], scale), axis)
        return cells

    @out_of_memory_is_a_limit
    def step(
        self, generations: int = 1, *, progress: Reporter = None, max_seconds: float | None = None
    ) -> "Stepper":
        generations = whole_number("generations", generations)
        self._begin_a_call(generations)
        if rule := self._rule_for_planes(generations):
            on_planes = self._on_planes(rule)
            try:
                on_planes.step(generations, progress=progress, max_seconds=max_seconds)
            finally:
                self._take_from(on_planes)
            return self
        with (
            supervised(progress, max_seconds),
            Meter("generations", min(generations, _FARTHEST)) as meter,
        ):
            for done in _skipping_periods(self._states, generations):
                self._generation += done
                meter.advance(min(done, _FARTHEST))
        return self

    @out_of_memory_is_a_limit
    def run_until_repeat(
        self, limit: int = 100_000, *, progress: Reporter = None, max_seconds: float | None = None
    ) -> Cycle:
        self._begin_a_call(1)
        if rule := self._rule_for_planes(1):
            on_planes = self._on_planes(rule)
            cycle = on_planes.run_until_repeat(limit, progress=progress, max_seconds=max_seconds)
            cycle = cycle._replace(start=self._generation + cycle.start)
            self._take_from(on_planes)
            return cycle
        self._states, cycle = self._to_first_repeat(self._states, limit, progress, max_seconds)
        return cycle

    def _begin_a_call(self, generations: int) -> None:
        """Look at the function afresh: what it reads may have changed."""
        grid, is_plain = self._states, self._settings.engine == "reference"
        grid.rule = rule = FunctionRule(grid.rule.function, len(grid.offsets), is_plain)
        if generations and grid.edges == "unbounded":
            empty = np.zeros((1 + len(grid.offsets), 1), np.uint8)
            if state := rule.in_python(empty[0], empty[1:])[0]:
                raise InputError(
                    f"the rule turns a 0 among zeros into {state}, which would fill an unbounded "
                    "grid at once; it needs edges that are 'dead' or 'wrap'"
                )

    def _rule_for_planes(self, generations: int) -> AnyRule | None:
        grid, settings = self._states, self._settings
        cells = grid.states.size * generations
        on_gpu = wants_gpu(settings.device)
        is_asked = on_gpu or settings.engine not in (None, "reference")
        if not (is_asked or grid.rule.is_worth_compiling(cells)):
            return None
        rule = planes.two_state_rule(grid, _FARTHEST if on_gpu else cells)
        if is_asked and not rule:
            asked = (
                argument("device", settings.device)
                if on_gpu
                else argument("engine", settings.engine)
            )
            raise InputError(
                f"{asked} needs a pure function of two states on 3 × 3 cells, and no fixed cells"
            )
        return rule

    def _on_planes(self, rule: Any) -> Stepper:
        return Stepper(self._states.states, rule, edges=self.edges, **self._settings._asdict())

    def _take_from(self, on_planes: Stepper) -> None:
        origin = tuple(map(sum, zip(self.origin, on_planes.origin, strict=True)))
        self._states.place(Placed(on_planes.cells, origin))
        self._generation += on_planes.generation

    def _drawn(self) -> str:
        cells = Placed(self._states.states, self.origin)
        if cells.states.ndim > 2:
            raise InputError(f"cells of {cells.states.ndim} dimensions can't be shown as text")
        usual = dict(enumerate(_SYMBOLS if cells.states.max(initial=0) > 1 else ".O"))
        return str(TextForm(getattr(self._form, "symbols", usual)).write(cells))

    def _pattern(self) -> NoReturn:
        raise InputError(
            "a pattern file can hold only an array under a named rule; "
            "with no format, render gives the cells as text"
        )

    def copy(self) -> "Stepper":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _states=self._states.copy())
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    def __repr__(self) -> str:
        name = getattr(self.rule, "__name__", self.rule)
        return f"<Stepper {name}, {self.edges}, at generation {self.generation}>"


def _checked(settings: EngineSettings) -> EngineSettings:
    one_of("engine", settings.engine or "reference", ENGINES)
    choose_threads(settings.threads, worthwhile=False)
    if settings.memory is not None:
        budget(settings.memory)
    return settings


def _skipping_periods(grid: StateGrid, generations: int) -> Iterator[int]:
    """Like `grid.leaps`. Each leap's end is compared with an earlier one, by Brent's method."""
    mark, since = grid.copy(), 0
    for count, done in enumerate(grid.leaps(generations), 1):
        generations, since = generations - done, since + done
        yield done
        if generations >= since and grid.looks_like(mark) and grid.rule.is_pure:
            periods = generations // since
            moves = zip(grid.origin, mark.origin, strict=True)
            grid.origin = tuple(now + periods * (now - before) for now, before in moves)
            yield periods * since
            yield from grid.leaps(generations % since)
            return
        if count.bit_count() == 1:
            mark, since = grid.copy(), 0
