"""Life-like rules, and their spellings.

`topology` reads the grid that may follow a rule. `adders` counts neighbours on bit planes, and
`circuits` turns a rule into gates on those counts.
"""

import re
from typing import NamedTuple

from unriddle._errors import InputError

LIFE = "B3/S23"
MOORE = 8
VON_NEUMANN = 4

_LONGEST_SPELLING = 1000
_NAMED = {"life": LIFE, "conway": LIFE, "highlife": "B36/S23"}
_BIRTHS, _SURVIVALS = "(?P<births>[0-9]*)", "(?P<survivals>[0-9]*)"
_SPELLINGS = (  # as in Golly, one of the letters B and S is enough
    f"b(?=.){_BIRTHS}(?:[/_-]?s|/)?{_SURVIVALS}",
    f"s(?=.){_SURVIVALS}(?:[/_-]?b|/)?{_BIRTHS}",
    f"{_SURVIVALS}/b?{_BIRTHS}",
    f"{_BIRTHS}/s{_SURVIVALS}",
)
_HENSEL_COUNTS = r"(?:[0-8]-?[aceijknqrtwyz]*)*"
_OTHER_FAMILIES = (
    (r"[bs]?\d*/[bs]?\d*/[cg]?\d+[vh]?|g\d+b\d*s\d*|b\d*s\d*[cg]\d+", "a Generations rule"),
    (r"[bs]?\d*[/_]?[bs]?\d*(?<=.)h", "a rule on the hexagonal neighbourhood"),
    (r"[bs]?\d*[/_]?[bs]?\d*(?<=.)l[ev]?", "a rule on a triangular neighbourhood"),
    (rf"[bs]{_HENSEL_COUNTS}[/_]?[bs]{_HENSEL_COUNTS}", "a non-totalistic rule in Hensel letters"),
    (r"r\d+,c\d+,.*", "a Larger than Life rule"),
    (r"map[a-z0-9+/=]{6,}", "a MAP rule"),
    (r"w\d+", "a one-dimensional Wolfram rule"),
    (r".*(history|super)", "a multi-state History or Super rule"),
    (r"(?![bs][0-9/])[a-z][\w-]*", "the name of a rule table"),
)


class Rule(NamedTuple):
    """The counts of live neighbours at which a dead cell is born, and a live one survives."""

    births: tuple[int, ...]
    survivals: tuple[int, ...]
    neighbours: int = MOORE

    def __str__(self) -> str:
        births, survivals = ("".join(map(str, counts)) for counts in self[:2])
        return f"B{births}/S{survivals}{'V' if self.neighbours == VON_NEUMANN else ''}"


def parse_rule(text: str) -> Rule:
    """The rule spelled `B3/S23`, `b3s23`, `B3/23` or `23/3`, with a last `V` for von Neumann."""
    if not isinstance(text, str):
        raise InputError(f"a rule is a string such as 'B3/S23', not {type(text).__name__}")
    if len(text) > _LONGEST_SPELLING:
        raise InputError(f"the rule is over {_LONGEST_SPELLING} characters long")
    plain = "".join(text.split()).lower()
    plain = _NAMED.get(plain, plain).lower()
    for spelling in _SPELLINGS:
        if match := re.fullmatch(spelling + "(?P<shape>[mv]?)", plain):
            neighbours = VON_NEUMANN if match["shape"] == "v" else MOORE
            births, survivals = (_counts(match[part]) for part in ("births", "survivals"))
            if (most := max((0, *births, *survivals))) > neighbours:
                raise InputError(
                    f"rule {text[:80]!r} counts {most} neighbours, but a cell has only {neighbours}"
                )
            return Rule(births, survivals, neighbours)
    raise InputError(f"rule {text[:80]!r} {_reason_for_refusal(plain[:80])}")


def _counts(digits: str) -> tuple[int, ...]:
    return tuple(sorted(set(map(int, digits))))


def _reason_for_refusal(plain: str) -> str:
    """Why a spelling that is not B/S can't be run."""
    if ":" in plain:
        return "ends in a topology: give the rule alone, and choose the edges apart"
    for pattern, family in _OTHER_FAMILIES:
        if re.fullmatch(pattern, plain):
            return f"is {family}; only two-state B/S rules such as B3/S23 are supported"
    return "is not a B/S rule such as B3/S23, b3s23 or 23/3"
