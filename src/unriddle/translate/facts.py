"""What translation has found out, which outlives a pass and also a run of the code.

Translation is a walk over the source that emits code as it goes. Where it meets something that
contradicts what it assumed earlier, such as a float appended to a list of ints that has been read,
it notes that here, and the walk is made again.
"""

import sys
from collections import deque
from collections.abc import Callable, Hashable
from types import FunctionType
from typing import Any, NamedTuple

from unriddle.translate.analysis.purity import is_pure
from unriddle.translate.analysis.source import Definition, definition_of
from unriddle.translate.classes import Classes
from unriddle.translate.observe import Observer, numpy_classes
from unriddle.translate.types import SMALL, Home, Type, join, parts

Site = int
"""A place in the source, as reached by one chain of calls."""

WIDEST_INT = 1024
TOO_WIDE = "its ints grow past 1,000 bits"

_RESULTS_KEPT = 32
_PLAIN = frozenset((int, bool, float, str))


class Remark(NamedTuple):
    """Something that stays in Python: why, and the file and line."""

    cause: str
    line: tuple[str, int]


class PythonCall:
    """What a function that compiled code calls in Python gives, or is guessed to.

    A helper is inlined at each use, so several calls may have one `origin` in the source.
    """

    def __init__(self, result: Type, is_guess: bool, origin: object) -> None:
        self.result, self.is_guess, self.origin = result, is_guess, origin
        self.results: deque[Any] = deque(maxlen=_RESULTS_KEPT)

    def learn(self, seen: Type) -> bool:
        """Take in the type of some results. Returns whether that changes anything."""
        before = self.result
        if self.is_guess and seen.cls is not before.cls:
            self.result = join(seen, SMALL) if seen.cls is int else seen
        else:
            self.result = join(before, seen)
        return self.result != before

    def calling(self, function: Any, fixed: list[tuple[int, Any]]) -> Callable[..., Any]:
        """What compiled code calls. It passes all the arguments but those in these places."""
        note, has_numpy = self.results.append, "numpy" in sys.modules
        expected = {part.cls for part in parts(self.result)}

        def call(*arguments: Any) -> Any:
            for place, value in fixed:
                arguments = (*arguments[:place], value, *arguments[place:])
            try:
                note(result := function(*arguments))
            except Exception:  # the work is handed back, and then raises with its own traceback
                return NotImplemented
            # Boxed, NumPy's numbers look like Python's, so a surprise has to be caught here.
            if has_numpy and type(result) not in _PLAIN and not numpy_classes(result) <= expected:
                return NotImplemented
            return result

        return call


class Facts:
    def __init__(self, is_straight: bool = False) -> None:
        self.is_straight = is_straight  # loops are unrolled and tables written in, for `lanes`
        self.int_bits = 64  # arithmetic that needs more fails
        self.shares_displays = True  # see `language.expressions`
        self.asks_for_default_keys = False  # see `library.containers.dicts`
        self.shows_signs = False  # whether anything may tell -0.0 from 0.0
        self.reads_signs = False  # whether compiled code, or a call from it, may
        self.observer = Observer()
        self.classes = Classes()
        self.are_new = False  # whether this pass has assumed something that proved false

        self.types: dict[Hashable, Type] = {}  # of loop variables, and of cached functions
        self.homes: dict[Site, Home] = {}
        self.unrolled: set[Site] = set()
        self.in_python: dict[Site, Remark] = {}
        self.python_calls: dict[Hashable, PythonCall] = {}
        self.caches: dict[Hashable, tuple[dict[Any, Any], object]] = {}  # see `language.python`
        self.grids: dict[int, tuple[Any, Any]] = {}  # see `library.containers.grids`
        self.observed: dict[int, tuple[Any, Type]] = {}  # by the id of the object
        self._definitions: dict[FunctionType, Definition | None] = {}
        self._purity: dict[int, tuple[Any, bool]] = {}
        self._sites: dict[Hashable, Site] = {}

    def site(self, *place: Hashable) -> Site:
        return self._sites.setdefault(place, len(self._sites))

    def is_pure(self, function: Any) -> bool:
        if id(function) not in self._purity:
            self._purity[id(function)] = function, is_pure(function)
        return self._purity[id(function)][1]

    def definition_of(self, function: FunctionType) -> Definition | None:
        if function not in self._definitions:
            self._definitions[function] = definition_of(function)
        return self._definitions[function]

    def begin_pass(self) -> None:
        self.are_new = False
        for home in self.homes.values():
            home.was_read = False

    def note_signs_shown(self) -> None:
        self.are_new |= not self.shows_signs
        self.shows_signs = True

    def note_signs_read(self) -> None:
        self.are_new |= not self.reads_signs
        self.shows_signs = self.reads_signs = True

    def stop_sharing_displays(self) -> None:
        self.shares_displays, self.are_new = False, True
        self.types.clear()
        self.homes.clear()

    def widen_ints(self) -> bool:
        """Answer an overflow. False if ints are as wide as they get."""
        self.int_bits *= 2
        return self.int_bits <= WIDEST_INT

    def learn_results(self) -> bool:
        """Answer a misfit by looking at what Python has returned. False if that adds nothing."""
        has_learned = False
        calls = self.python_calls.values()
        for call in (call for call in calls if call.results):
            seen = self.observer.type_of(list(call.results))
            has_learned |= call.learn(seen)
            call.is_guess = False
            for twin in calls:  # that has yet to run, and would need a translation of its own
                if twin.origin is call.origin and twin.is_guess and not twin.results:
                    has_learned |= twin.learn(seen)
        if has_learned:  # a wrong guess may have sent more to Python than need be
            self.in_python.clear()
        return has_learned

    def look_closer(self) -> bool:
        """Answer frequent misfits by looking at whole tables. False if that has been done."""
        was_sampling = self.observer.sample < 1 << 30
        self.observer.sample = 1 << 30
        self.observed.clear()
        return was_sampling
