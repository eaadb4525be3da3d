"""The proof that a result does not depend on the order of a set.

Compiled sets have another order than Python's. A loop over one is still exact if its turns commute:

- Each variable that it assigns is an accumulator, or is forgotten between turns and afterwards.
  So `total += x` passes, and `n = 2 * n + x` does not.
- A container from outside is only added to or only removed from, and is not read meanwhile, as it
  is in `if x + 1 not in seen: seen.add(x)`. A list that is appended to becomes *shuffled*, and may
  then be counted, sorted or searched, but never indexed or compared.
- If it ends early, as `any` does, that is always in the same way, and it has had no other effect.
  So `return True` passes, and `return x` does not. An error that only another order would have met
  before the end is not raised.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from unriddle.translate.emitter.writer import Line
from unriddle.translate.language.scopes import Assigned, Variable
from unriddle.translate.types import Home, Int, Mutable, is_set, members
from unriddle.translate.values import Known, Static, Value

_FORGOTTEN = Static("a value that depends on the order of a set")
_DEPENDS = "its result may depend on the order of a set; `sorted` would fix the order"


class AnyOrder:
    """A loop over a set, or over something shuffled."""

    def __init__(self, assigned: Assigned, line: Line) -> None:
        self.assigned, self.line = assigned, line
        self.read: set[Home] = set()
        self.changed: dict[Home | None, set[str]] = {}  # None stands for the caller's results
        self.exits: set[Hashable] = set()

    def forget_temporaries(self, variables: dict[Hashable, Any]) -> None:
        variables.update({name: _FORGOTTEN for name, is_sum in self.assigned.items() if not is_sum})


class Order:
    def __init__(self) -> None:
        self.loops: list[AnyOrder] = []  # those that the code in hand is inside
        self.refusal: tuple[str, Line] | None = None
        self._recordings: list[set[Home | Variable]] = []

    @contextmanager
    def recording(self) -> Iterator[set[Home | Variable]]:
        """Gives the containers and the variables that this block uses."""
        self._recordings.append(set())
        try:
            yield self._recordings[-1]
        finally:
            self._recordings.pop()

    def note_use(self, used: Home | Variable) -> None:
        for recording in self._recordings:
            recording.add(used)

    def refuse(self, cause: str, line: Line) -> None:
        """Nothing of this translation may be used."""
        self.refusal = self.refusal or (cause, line)

    def is_forgotten(self, value: object) -> bool:
        return value is _FORGOTTEN

    def enter(self, assigned: Assigned, variables: dict[Hashable, Any], line: Line) -> AnyOrder:
        self.loops.append(AnyOrder(assigned, line))
        self.loops[-1].forget_temporaries(variables)
        return self.loops[-1]

    def finish(self, loop: AnyOrder) -> None:
        self.loops.pop()
        has_clash = any(len(ways) > 1 or home in loop.read for home, ways in loop.changed.items())
        ends_unevenly = len(loop.exits) > 1 or (loop.exits and loop.changed)
        if has_clash or ends_unevenly:
            self.refuse(_DEPENDS, loop.line)

    def leave(
        self, label: object, depth: int, variables: dict[Hashable, Any], value: Value | None
    ) -> None:
        """A jump ends the loops from `depth` on early."""
        for loop in self.loops[depth:]:
            known = {name: variables.get(name) for name in loop.assigned}
            kept = {
                name: v.value
                for name, v in known.items()
                if isinstance(v, Known) and loop.assigned[name]
            }
            variables.update(dict.fromkeys(loop.assigned.keys() - kept.keys(), _FORGOTTEN))
            result = value.value if isinstance(value, Known) else value
            loop.exits.add((label, id(result), *((name, id(v)) for name, v in kept.items())))
            if value is not None and not isinstance(value, Known):
                self.refuse(_DEPENDS, loop.line)

    def note_gap(self) -> None:
        """Part of a turn is untranslated, so it might do anything."""
        for loop in self.loops:
            loop.changed.setdefault(None, set())

    def note_read(self, value: Value) -> None:
        kinds = (kind for kind in members(value.type) if isinstance(kind, Mutable))
        for home in (home for kind in kinds for home in kind.homes):
            self.note_use(home)
            for loop in self.loops if home.born < value.born else ():
                loop.read.add(home)

    def note_change(self, home: Home | None, way: str | None) -> bool:
        """A container is changed in a way that commutes with itself, or else in the way None.

        Returns whether the order of the changes may differ from Python's.
        """
        if home:
            self.note_use(home)
        loops = self.loops[home.depth if home else 0 :]
        for loop in loops:
            loop.changed.setdefault(home, set()).add(way or "")
            if way is None:
                self.refuse(_DEPENDS, loop.line)
        return bool(loops)

    def note_assignment(self, name: Variable, value: Value, is_in_place: bool) -> None:
        """Sums of floats and of sequences depend on their order. `note_change` sees to `+=`."""
        for loop in self.loops:
            is_summed = loop.assigned.get(name) and not (isinstance(value, Known) or is_in_place)
            if is_summed and not all(isinstance(k, Int) or is_set(k) for k in members(value.type)):
                self.refuse(_DEPENDS, loop.line)

    def note_outer_read(self, name: Variable) -> None:
        """A nested function reads a variable."""
        for loop in self.loops:
            if loop.assigned.get(name):
                self.refuse(_DEPENDS, loop.line)
