"""A whole translation: passes until the facts settle, and then LLVM, on a thread of its own."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NamedTuple

from unriddle.translate.backend.code import FINAL
from unriddle.translate.facts import TOO_WIDE, Facts, Remark
from unriddle.translate.language.translator import Translator
from unriddle.translate.runtime.machine import MISFIT, OVERFLOW, REASON_BITS, SIDE_EFFECT, TOO_LARGE
from unriddle.translate.session import RUNTIME
from unriddle.translate.types import is_too_deep
from unriddle.translate.values import Untranslatable

_MOST_WORK, _WORK_OF_A_PASS = 40_000, 500  # in basic blocks: about a second in all
_CAUSES = {
    SIDE_EFFECT: "it changes a cached result",
    TOO_LARGE: "one call makes too many lists and strings, or reads an endless generator ahead",
    OVERFLOW: TOO_WIDE,
    MISFIT: "its values keep having other types than before",
}


class Refused(Exception):
    """The code as a whole has to stay in Python."""

    def __init__(self, remark: Remark) -> None:
        self.remark = remark


def refusal(cause: str) -> Refused:
    """One that no line of the user's is to blame for."""
    return Refused(Remark(cause, ("", 0)))


@contextmanager
def refusing_on_faults() -> Iterator[None]:
    """Python can run any code, so not even a fault in the translator need stop the work."""
    try:
        yield
    except Refused:
        raise
    except Untranslatable as error:
        raise refusal(str(error)) from None
    except Exception as error:
        raise refusal(f"translating it failed, with {error!r}") from error


class Program(NamedTuple):
    ir: str
    entries: tuple[str, ...]  # the names of its functions
    constants: list[Any]
    lines: list[tuple[str, int]]  # by the number in a failure's reason
    gaps: list[Remark]
    python_calls: list[Remark]
    unseen: list[Remark]  # other places where Python may do what compiled code knows nothing of

    @property
    def untranslated(self) -> list[Remark]:
        return self.gaps + self.unseen

    def remark_on(self, failure: int) -> Remark:
        """Why the code has failed, given the machine's `reason`."""
        place, reason = divmod(failure, 1 << REASON_BITS)
        line = self.lines[place]
        here = [remark for remark in self.untranslated if remark.line == line]
        cause = _CAUSES.get(reason, "it keeps meeting a case that only Python handles")
        return (*here, *self.gaps, Remark(cause, line))[0]


def translate(facts: Facts, define: Callable[[Translator], None]) -> Program:
    """`define` emits the program's functions. It is called once in each pass."""
    work = 0
    while work < _MOST_WORK:
        facts.begin_pass()
        t = Translator(facts)
        define(t)
        if any(
            map(is_too_deep, (*facts.types.values(), *(home.item for home in facts.homes.values())))
        ):
            raise refusal("its values are nested ever deeper")
        if facts.observer.has_met_no_end:
            raise refusal("a table contains itself, or is nested too deeply")
        work += _WORK_OF_A_PASS + sum(
            len(function.blocks) for function in t.module.functions.values()
        )
        if facts.are_new:
            continue
        if t.order.refusal:
            raise Refused(Remark(*t.order.refusal))
        functions = t.module.functions.items()
        entries = tuple(name for name, function in functions if "internal" not in function.heading)
        return Program(
            str(t.module), entries, t.constants, list(t.lines), t.gaps, t.python_calls, t.unseen
        )
    raise refusal("it would take too long to translate")


class Compilation:
    """LLVM at work on a program, while the caller goes on. `routines` are the caller's own.

    It makes code at each of the `efforts` in turn, and is done after the first.
    """

    routines: Mapping[str, int]  # their addresses; empty while they are being built

    def __init__(
        self, program: Program, routines: Sequence[ModuleType], efforts: Sequence[int] = (FINAL,)
    ) -> None:
        from unriddle.translate.backend import jit

        self.is_wanted, self._names = True, program.entries
        self._libraries: list[Mapping[str, int]] = []  # which keep their code loaded
        self._error: BaseException | None = None
        self._done = threading.Event()
        modules = (*RUNTIME, *routines)
        # Whatever is quick is done here: the other thread waits for the GIL after each small step.
        cached = jit.load_routines(modules, lambda: False)
        self.routines = cached.addresses if cached else {}

        def compile_all() -> None:
            try:
                loaded = jit.load_routines(modules, lambda: self.is_wanted)
                for effort in efforts:
                    if loaded and self.is_wanted:
                        self.routines = loaded.addresses
                        library = jit.load_program(program.ir, program.entries, modules, effort)
                        self._libraries.append(library)
                        self._done.set()
            except BaseException as error:
                self._error = error
            self._done.set()

        threading.Thread(target=compile_all, name="unriddle-compiler").start()

    @property
    def entries(self) -> Mapping[str, int]:
        """The address of each of the program's functions, in the best code so far."""
        return {name: self._libraries[-1][name] for name in self._names}

    def is_done(self, patience: float) -> bool:
        if self._done.wait(patience) and self._error:
            raise self._error
        return self._done.is_set()
