"""Translating one function, and holding it to Python on a list of arguments."""

import copy
import itertools
import linecache
import textwrap
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from unriddle.translate import classes
from unriddle.translate.backend.code import FINAL
from unriddle.translate.emitter.writer import Address
from unriddle.translate.facts import Facts
from unriddle.translate.language import calls
from unriddle.translate.library.containers.common import require_definite
from unriddle.translate.memory import Blocks
from unriddle.translate.observe import restored
from unriddle.translate.program import Compilation, translate
from unriddle.translate.runtime import bridge
from unriddle.translate.runtime.dialect import Words
from unriddle.translate.runtime.machine import MISFIT, OVERFLOW, REASON_BITS, Machine
from unriddle.translate.session import Failed, Session
from unriddle.translate.types import NEVER, join
from unriddle.translate.values import Stream, record

HANDED_BACK = "handed back"

_files = itertools.count()


def define(source, **names):
    """Run source as a module whose text can be found, and give its names."""
    source, file = textwrap.dedent(source), f"<test {next(_files)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    names["__name__"] = "puzzle"
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        exec(compile(source, file, "exec"), names)
    return names


class Outcome(NamedTuple):
    results: list
    program: object

    @property
    def is_native(self):
        return not self.program.gaps and not self.program.python_calls


def run_compiled(function, cases, int_bits=64, effort=FINAL):
    """The result for each tuple of arguments. As in a search, a misfit or overflow may widen."""
    facts = Facts()
    facts.int_bits = int_bits
    while True:
        outcome, reasons = _run_once(function, cases, facts, effort)
        has_learned = reasons & {MISFIT, OVERFLOW} and facts.learn_results()
        if not (
            has_learned or (OVERFLOW in reasons and facts.int_bits < 256 and facts.widen_ints())
        ):
            return outcome


def _run_once(function, cases, facts, effort):
    results, result_type = [], NEVER
    collect = results.append

    def entry(t):
        nonlocal result_type
        with t.function("run") as (word,):
            arguments = t.unbox(word, facts.observer.type_of(cases)).fields
            result = calls.call(t, t.known(function), arguments, {}, natively=True)
            result = t.call(t.known(list), result) if isinstance(result, Stream) else result
            require_definite(result)
            result_type = join(result_type, result.type)
            target = t.constant(Address(id(collect), collect))
            t.runtime(bridge.call_python, target, t.box(record(result)))
            t.give("0")

    program = translate(facts, entry)
    compilation = Compilation(program, (), [effort])
    assert compilation.is_done(patience=100)
    session = Session(
        compilation.routines, Machine, facts.classes, Blocks(lambda *_: None), lambda: None
    )
    session.load([*program.constants, *cases])
    reasons = set()
    for place in range(len(cases)):
        word = session.vm.constants + 8 * (len(program.constants) + place)
        try:
            session.run(compilation.entries["run"], Words(word)[0])
            results[-1] = restored(results[-1], result_type)
        except Failed:
            results.append(HANDED_BACK)
            reasons.add(session.vm.reason % (1 << REASON_BITS))
    return Outcome(results, program), reasons


def in_python(function, arguments):
    try:
        result = function(*copy.deepcopy(arguments))
        return list(result) if isinstance(result, Iterator) else result
    except Exception:
        return HANDED_BACK


def exactly(value):
    """A form in which 1, 1.0 and True differ. The members of a set are only equal."""
    if type(value).__module__ == "numpy":
        return exactly(value.item())
    if isinstance(value, dict):
        return dict, [(exactly(key), exactly(item)) for key, item in value.items()]
    if isinstance(value, list | tuple) or type(value).__name__ == "deque":
        return type(value), [*map(exactly, value)]
    if classes.field_names(type(value)):
        return type(value), [*map(exactly, classes.dismantle(value))]
    return type(value), value if value == value else "NaN"


def check(function, cases, **options):
    """Each result must be Python's or be handed back. Returns the outcome, and the share of those
    that Python answers which compiled code answered too."""
    outcome = run_compiled(function, cases, **options)
    answered = possible = 0
    for arguments, result in zip(cases, outcome.results, strict=True):
        expected = in_python(function, arguments)
        possible += expected is not HANDED_BACK
        if result is not HANDED_BACK:
            assert exactly(result) == exactly(expected), f"for {arguments}: {result} != {expected}"
            answered += 1
    return outcome, answered / possible if possible else None
