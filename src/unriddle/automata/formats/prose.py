"""The lines of a file that are not cells: titles, comments, the rule and the place."""

import re
from collections.abc import Iterable

from unriddle._errors import InputError, LimitExceeded, argument, warn
from unriddle.automata.formats.pattern import Lines
from unriddle.automata.rules import LIFE
from unriddle.automata.rules.spellings import parse_rule

LONGEST_LINE = 1000
"""For a header or a #CXRLE line."""

_COUNT = r"(?:[0-8](?:-?[aceijknqrtwyz]+)?)"  # with any of Hensel's letters
_LETTERED = (
    rf"\b(?:B{_COUNT}+[/_]?S{_COUNT}*(?:/[CG]?\d+)?|B[0-8]*/S?[0-8]+|S{_COUNT}*/B{_COUNT}+)"
    r"[HV]?(?::[PT]\d+(?:,\d+)?)?\b"
)
_VALUE = r"(?:([^\s/]*/\S*?)[,;]?\s.*|(\S+?)[,;]?)"  # a remark may follow a rule that has a slash
MENTIONED_RULE = re.compile(
    rf"{_LETTERED}|(?:^|(?<=rule )|(?<=rule: ))[0-8]*/[0-8]+$|(?<=rule: )\w+$", re.IGNORECASE
)
"""Finds what is probably a rule in any text. Digits alone could as well be a date or a speed."""
_BARE_RULE = re.compile(rf"rule\s*[:=]\s*{_VALUE}|(?:rule\s+)?({_LETTERED})", re.IGNORECASE)
# In RLE, #R with numbers is a place.
_COMMENTED_RULE = re.compile(rf"(?:#[rR](?![-\d\s,]+$|[^\s\d/])|!\s*(?i:rule)\s*[:=])\s*{_VALUE}")
_DIRECTIVE = re.compile(r"#Life 1\.0|#CXRLE|#N$|#[PR][-+\d\s,]*$")
_COMMENT_MARK = re.compile(r"^(?:#[CcD](?: |$)|[#!] ?)")
_LABELS = {"#N": "Name: ", "#O": "Author: ", "#C": ""}


def is_bare_rule(line: str) -> bool:
    """Whether a line is a rule with no comment's mark, such as `rule = B36/S23`."""
    return bool(_BARE_RULE.fullmatch(line.strip()))


def stated_rule(line: str) -> str | None:
    """The rule that a line gives, if that is what the line is for."""
    found = _BARE_RULE.fullmatch(line.strip()) or _COMMENTED_RULE.fullmatch(line.strip())
    return found and found[found.lastindex or 0]


def rule_in(prose: Lines, in_header: str | None, quiet: bool) -> str:
    """The header's rule, or else the last one stated, or else Life.

    Unless `quiet`, this warns of a line that suggests another.
    """
    stated = {number: rule for number, line in prose.items() if (rule := stated_rule(line))}
    rule = in_header or next(reversed(stated.values()), LIFE)
    if not in_header and not stated:
        stated = {
            n: found[0] for n, line in prose.items() if (found := MENTIONED_RULE.search(line))
        }
    for number, other in () if quiet else stated.items():
        if _normalised(other) != _normalised(rule):
            cause = f"line {number} has the rule {other[:80]}, but the pattern is run as"
            warn(f"{cause} {rule[:80]}; to choose, give {argument('rule')}")
            break
    return rule


def _normalised(rule: str) -> str:
    try:
        return str(parse_rule(rule.partition(":")[0]))
    except InputError:
        return rule


def position_and_generation(prose: Lines) -> tuple[tuple[int, int] | None, int]:
    """What Golly's #CXRLE lines say."""
    position, generation = None, 0
    for line in (line for line in prose.values() if line.lstrip().startswith("#CXRLE")):
        if len(line) > LONGEST_LINE:
            raise LimitExceeded(f"the #CXRLE line is over {LONGEST_LINE} characters long")
        if found := re.search(r"\bPos\s*=\s*(-?\d+)\s*,\s*(-?\d+)", line):
            position = int(found[2]), int(found[1])
        if found := re.search(r"\bGen\s*=\s*(\d+)", line):
            generation = int(found[1])
    return position, generation


def comments_in(prose: Lines, afterword: Iterable[str]) -> tuple[str, ...]:
    """The lines that are meant for people, as RLE's comments."""
    lines = (line.strip() for line in prose.values())
    kept = [line for line in lines if not _DIRECTIVE.match(line) and not stated_rule(line)]
    return tuple(map(_as_comment, filter(None, [*kept, *map(str.strip, afterword)])))


def _as_comment(line: str) -> str:
    if line.startswith(("#N ", "#O ")):
        return line
    text = _COMMENT_MARK.sub("", line)
    tag = next(tag for tag, label in _LABELS.items() if text.startswith(label))
    return f"{tag} {text.removeprefix(_LABELS[tag])}".rstrip()


def labelled(comment: str) -> str:
    """A comment's text for a format that has no tags: `#N Glider` is `Name: Glider`."""
    return _LABELS[comment[:2]] + comment[3:]
