"""How `unriddle kings` prints counts, recurrences and estimates."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from unriddle import kings
from unriddle.cli.shared.output import complain, format_seconds, say, say_json
from unriddle.compute.memory import format_size

_YEAR = 365.25 * 86400


def print_count(
    count: int,
    board: tuple[int, int],
    shown: Iterable[kings.Placement] | None,
    what: dict[str, Any],
    as_json: bool,
) -> None:
    if as_json:
        say_json(_fields(count, board, what) | ({"placements": list(shown)} if shown else {}))
        return
    say(kings.digits(count))
    for placement in shown or ():
        say("\n" + kings.render(placement, board))


def print_table(
    answers: Iterable[Any],
    boards: list[tuple[int, int]],
    table: range | None,
    what: dict[str, Any],
    as_json: bool,
) -> None:
    """A b-file, or an object for each board. As in the OEIS, a triangle is numbered straight on."""
    if not as_json:
        counts = chain.from_iterable(answers) if what["kings"] == "all" else answers
        for index, count in enumerate(counts, table.start if table else 0):
            say(f"{index} {kings.digits(count)}")
        return
    for number, (board, answer) in enumerate(zip(boards, answers, strict=True)):
        its_own = {"kings": what["kings"][number]} if isinstance(what["kings"], list) else {}
        say_json(({"n": table[number]} if table else {}) | _fields(answer, board, what | its_own))


def print_recurrence(found: kings.Recurrence, what: dict[str, Any], as_json: bool) -> None:
    if as_json:
        say_json(
            {
                "count": None,
                "recurrence": _decimal(found.coefficients),
                "start": found.start,
                "numerator": _decimal(found.numerator),
                "denominator": _decimal(found.denominator),
                "confirmed": found.confirmed,
                **what,
            }
        )
        return
    earlier = _sum((c, f"a(n-{back})") for back, c in enumerate(found.coefficients, 1))
    say(f"a(n) = {earlier} for n >= {found.start}.")
    say(f"G.f.: ({_polynomial(found.numerator)})/({_polynomial(found.denominator)}).")
    say(f"Order {len(found.coefficients)}, confirmed on {found.confirmed} further terms.")


def print_estimate(cost: kings.Estimate, allowed: int | None, as_json: bool) -> None:
    peak, seconds, residues = cost
    if as_json:
        fits = None if allowed is None else peak <= allowed
        say_json({"count": None, **cost._asdict(), "fits": fits})
        return
    time = f"{seconds / _YEAR:.2g} years" if seconds > _YEAR else format_seconds(seconds)
    time = f"about {time}" if seconds else "none, since a formula gives the count"
    say(f"memory: {format_size(peak)}\ntime: {time}\nresidues: {residues}")
    if allowed is not None and peak > allowed:
        complain(f"that is more than the {format_size(allowed)} of memory that it may use")


def _fields(
    answer: int | list[int], board: tuple[int, int], what: dict[str, Any]
) -> dict[str, Any]:
    if isinstance(answer, list):
        return _fields(sum(answer), board, what) | {"counts": _decimal(answer)}
    return {"count": kings.digits(answer), "rows": board[0], "columns": board[1], **what}


def _decimal(numbers: Iterable[int]) -> list[str]:
    return ["-" * (number < 0) + kings.digits(abs(number)) for number in numbers]


def _polynomial(coefficients: Sequence[int]) -> str:
    powers = ["", "x", *(f"x^{power}" for power in range(2, len(coefficients)))]
    return _sum(zip(coefficients, powers, strict=False))


def _sum(terms: Iterable[tuple[int, str]]) -> str:
    """Multiples of things, such as "3 - x + 2*x^2"."""
    text = ""
    for times, thing in terms:
        factors = [kings.digits(abs(times))] * (abs(times) != 1 or not thing) + [thing] * bool(
            thing
        )
        if times:
            text += (" - " if times < 0 else " + ") + "*".join(factors)
    return ("-" if text.startswith(" - ") else "") + text[3:] or "0"
