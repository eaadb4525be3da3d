"""A rule's text, in the ways that Golly and Catagolue write it."""

import re

from unriddle._errors import InputError
from unriddle.automata.rules import (
    HEXAGONAL,
    LIFE,
    MOORE,
    VON_NEUMANN,
    AnyRule,
    Rule,
    TableRule,
)

_LONGEST_SPELLING = 1000
_MOST_STATES = 256
_NAMED = {"life": LIFE, "conway": LIFE, "highlife": "B36/S23"}
_SHAPES = {"": MOORE, "m": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}

_COUNTS = r"(?:[0-9](?:-?[aceijknqrtwyz]+|-?[omp]+(?=.*h))?)*"
_BIRTHS, _SURVIVALS = f"(?P<births>{_COUNTS})", f"(?P<survivals>{_COUNTS})"
_SHAPE = "(?P<shape>[mhv]?)"
_TWO_STATES = (  # as in Golly, one of the letters B and S is enough
    f"b(?=.){_BIRTHS}(?:(?:[/_-]?s|/){_SURVIVALS})?",
    f"s(?=.){_SURVIVALS}(?:(?:[/_-]?b|/){_BIRTHS})?",
    f"{_SURVIVALS}/b?{_BIRTHS}",
    f"{_BIRTHS}/s{_SURVIVALS}",
)
_SPELLINGS = (
    *(f"{halves}{_SHAPE}" for halves in _TWO_STATES),
    *(f"{halves}(?:/[cg]?|g)(?P<states>[0-9]+){_SHAPE}" for halves in _TWO_STATES),
    *(f"{halves}{_SHAPE}/[cg]?(?P<states>[0-9]+)" for halves in _TWO_STATES),
    f"g(?P<states>[0-9]+)/?{_TWO_STATES[0]}{_SHAPE}",
)
# Base 64 has a slash of its own, so the length decides where the number of states starts.
_MAP = r"(?i:map)(?:([\w+/]{86}|[\w+/]{22}|[\w+/]{6})=*(?:/([0-9]{1,3}))?|([\w+/]{3,})=*)"
_OTHER_FAMILIES = (
    (r"[bs]?\d*[/_]?[bs]?\d*(?<=.)l[ev]?", "a rule on a triangular neighbourhood"),
    (r"r\d+,c\d+,.*", "a Larger than Life rule"),
    (r"w\d+", "a one-dimensional Wolfram rule"),
    (r".*(super|investigator)", "a multi-state Super or Investigator rule"),
    (r"(?![bs][0-9/])[a-z][\w.-]*", "the name of a rule table"),
)


def parse_rule(text: str | AnyRule) -> AnyRule:
    """The rule with this spelling. A History rule is the one whose history it records."""
    if isinstance(text, AnyRule):
        return text
    if not isinstance(text, str):
        raise InputError(f"a rule is a string such as 'B3/S23', not {type(text).__name__}")
    if len(text) > _LONGEST_SPELLING:
        raise InputError(f"the rule is over {_LONGEST_SPELLING} characters long")
    try:
        return _parsed(re.sub("(?i)history$", "", "".join(text.split())))
    except InputError as error:
        raise InputError(f"rule {text[:80]!r} {error}") from None


def records_history(text: str) -> bool:
    """Whether this is a rule such as LifeHistory, under which the odd states are the live ones."""
    return text.partition(":")[0].strip().lower().endswith("history")


def _parsed(text: str) -> AnyRule:
    if "_" not in text and (found := re.fullmatch(_MAP, text, re.ASCII)):
        from unriddle.automata.rules.tables import as_counts, from_map

        return as_counts(_with_states(from_map(found[1] or found[3]), int(found[2] or 2)))
    plain = _NAMED.get(text.lower(), text).lower()
    for spelling in _SPELLINGS:
        if found := re.fullmatch(spelling, plain):
            parts = found.groupdict("")
            states = int(parts.get("states", 2))
            return _of_halves(parts["births"], parts["survivals"], _SHAPES[parts["shape"]], states)
    raise InputError(_reason_for_refusal(plain[:80]))


def _of_halves(births: str, survivals: str, neighbours: int, states: int) -> AnyRule:
    if (most := max(map(int, re.findall("[0-9]", f"0{births}{survivals}")))) > neighbours:
        raise InputError(f"counts {most} neighbours, but a cell has only {neighbours}")
    if f"0{births}{survivals}".isdigit() and neighbours != HEXAGONAL and states == 2:
        born, surviving = (tuple(sorted(set(map(int, half)))) for half in (births, survivals))
        return Rule(born, surviving, neighbours)
    from unriddle.automata.rules.tables import as_counts, from_letters

    return as_counts(_with_states(from_letters(births, survivals, neighbours), states))


def _with_states(rule: TableRule, states: int) -> TableRule:
    """The Generations rule, spelled as Golly needs it: survivals, births, states."""
    if not 2 <= states <= _MOST_STATES:
        raise InputError(f"has {states} as its number of states, which must be 2 to {_MOST_STATES}")
    if states == 2:
        return rule
    halves = re.fullmatch("B(.*)/S(.*?)([HV]?)", rule.name)
    name = f"{halves[2]}/{halves[1]}/{states}{halves[3]}" if halves else f"{rule.name}/{states}"
    return TableRule(name, rule.table, states)


def _reason_for_refusal(plain: str) -> str:
    if ":" in plain:
        return "ends in a topology: give the rule alone, and choose the edges apart"
    for pattern, family in _OTHER_FAMILIES:
        if re.fullmatch(pattern, plain):
            return f"is {family}; only B/S, Hensel, MAP and Generations rules are supported"
    return "is not a B/S rule such as B3/S23, 23/3 or B2-a/S12, or a Generations rule like 345/2/4"
