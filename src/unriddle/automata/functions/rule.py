"""A function as a rule, and the choice of the way to run it. The first that applies decides:

    the work is too little to pay for compiling       Python
    it is arithmetic, once its loops are unrolled     a vector of cells at a time
    it is pure, and has few states                    the same, from a table of its results
    it is arithmetic for each state of the cell       the same, written out for each
    it can be translated                              one cell at a time
    otherwise                                         Python, with a warning

What was chosen is kept for later calls, while the function and all that it reads stay the same.
"""

import operator
import warnings
from collections.abc import Callable, Hashable
from functools import lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from unriddle._errors import InputError
from unriddle.automata.functions.cells import HIGHEST_STATE, States
from unriddle.automata.functions.padded import Kernel
from unriddle.compute.progress import phase
from unriddle.translate.analysis.snapshot import snapshot

if TYPE_CHECKING:
    from unriddle.translate.facts import Remark

Function: TypeAlias = Callable[[int, tuple[int, ...]], Any]

SECONDS_TO_PAY = 0.1  # in Python, before compiling is worth its wait

_SECONDS_OF_A_CALL, _SECONDS_OF_A_NEIGHBOUR = 300e-9, 50e-9


class Way(NamedTuple):
    """A kernel, or None for Python; the highest state that it takes or gives; its rough speed."""

    kernel: Kernel | None
    highest: int
    seconds_a_cell: float


class _Learned:
    """What outlives a call."""

    def __init__(self) -> None:
        self.way: Way | None = None
        self.cells = 0  # that have been computed


@lru_cache(32)
def _learned_of(key: Hashable) -> _Learned:
    return _Learned()


class FunctionRule:
    """It serves one public call: before the next, the user may change what the function reads."""

    def __init__(self, function: Function, neighbours: int, is_plain: bool = False) -> None:
        self.function, self.neighbours, self.is_plain = function, neighbours, is_plain
        self._snapshot = snapshot(function)
        self._learned = (
            _learned_of((self._snapshot.key, neighbours)) if self._snapshot else _Learned()
        )
        self._python = Way(
            None, HIGHEST_STATE, _SECONDS_OF_A_CALL + neighbours * _SECONDS_OF_A_NEIGHBOUR
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return FunctionRule, (self.function, self.neighbours, self.is_plain)

    @property
    def is_pure(self) -> bool:
        """Whether it surely gives one result for one neighbourhood, and does nothing else."""
        from unriddle.translate.analysis.purity import is_pure

        return bool(self._snapshot and self._snapshot.is_pure) or is_pure(self.function)

    def is_worth_compiling(self, cells: int) -> bool:
        """Whether so many cells to compute, with those done before, would pay for that."""
        worth = SECONDS_TO_PAY / self._python.seconds_a_cell
        return not self.is_plain and (
            bool(self._learned.way) or self._learned.cells + cells > worth
        )

    def run(self, leap: Callable[[Way, int], int], states: States, generations: int) -> int:
        """`leap(way, generations)`, which is begun again if its kernel proves to be no good."""
        learned = self._learned
        if self.is_worth_compiling(states.size * generations):
            done = self._run_compiled(leap, int(states.max(initial=0)), generations)
        else:
            done = leap(self._python, generations)
        learned.cells += states.size * done
        return done

    def _run_compiled(self, leap: Callable[[Way, int], int], highest: int, generations: int) -> int:
        from unriddle.automata.functions import kernels
        from unriddle.translate.program import Refused, refusing_on_faults

        learned = self._learned
        try:
            if not learned.way or learned.way.highest < highest:
                with phase("compile the rule"), refusing_on_faults():
                    learned.way = kernels.best_way(self, highest)
            return leap(learned.way, generations)
        except Refused as refusal:
            learned.way = self._python
            self.warn("the rule runs in Python", refusal.remark)
        return leap(self._python, generations)

    def warn(self, what: str, remark: "Remark") -> None:
        file, line = remark.line
        message = f"{what}, which is slow, since {remark.cause}"
        warnings.warn_explicit(message, RuntimeWarning, file or __file__, line)

    def in_python(self, cells: States, neighbours: States) -> States:
        """The next states of these cells. `neighbours` has a row for each offset."""
        rows = zip(*neighbours.tolist(), strict=True) if len(neighbours) else repeat(())
        results = [self.function(*given) for given in zip(cells.tolist(), rows, strict=False)]
        try:
            return np.frombuffer(bytes(results), np.uint8)
        except (TypeError, ValueError):
            return np.array(list(map(_as_state, results, cells, neighbours.T)), np.uint8)


def _as_state(result: Any, cell: int, neighbours: States) -> int:
    if isinstance(result, np.bool_):
        return int(result)
    if hasattr(result, "__index__") and 0 <= operator.index(result) <= HIGHEST_STATE:
        return operator.index(result)
    hint = "; a legend's symbols reach the rule as numbers" if isinstance(result, str) else ""
    raise InputError(
        f"the rule gave {result!r} for the cell {cell} with the neighbours "
        f"{tuple(neighbours.tolist())}; a state is a whole number from 0 to {HIGHEST_STATE}{hint}"
    )
