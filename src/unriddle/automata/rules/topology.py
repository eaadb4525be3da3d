"""The grid that a rule's ending asks for, as in Golly."""

import re
from typing import NamedTuple

from unriddle._errors import InputError

EDGES = ("dead", "wrap", "unbounded")

_TWISTED = {"K": "a Klein bottle", "C": "a cross-surface", "S": "a sphere"}


class Topology(NamedTuple):
    """One of `EDGES`, and the size of a bounded grid."""

    edges: str
    height: int = 0
    width: int = 0

    @property
    def bounded(self) -> bool:
        return self.edges != "unbounded"

    @property
    def corner(self) -> tuple[int, int]:
        """The place of a bounded grid's first cell. Its middle is (0, 0)."""
        return -(self.height // 2), -(self.width // 2)

    def suffix(self) -> str:
        letter = {"dead": "P", "wrap": "T"}.get(self.edges)
        return f":{letter}{self.width},{self.height}" if letter else ""


def split_topology(text: str) -> tuple[str, Topology]:
    """A rule such as `B3/S23:T30,20`, as the rule alone and its grid."""
    rule, _, suffix = text.partition(":")
    suffix = "".join(suffix.split()).upper()
    if not suffix:
        return rule, Topology("unbounded")
    found = re.fullmatch(r"([PT])(\d{1,30})(?:,(\d{1,30}))?", suffix)
    if not found:
        shifted = "a shifted torus" if re.match(r"T.*[+-]", suffix) else "not a known topology"
        raise _unsupported(suffix, _TWISTED.get(suffix[0], shifted))
    width, height = int(found[2]), int(found[3] or found[2])
    if not width and not height:
        return rule, Topology("unbounded")
    if not width or not height:
        raise _unsupported(suffix, "an infinite " + ("tube" if found[1] == "T" else "strip"))
    return rule, Topology("wrap" if found[1] == "T" else "dead", height, width)


def overridden(own: str, chosen: str | None) -> str:
    """The `chosen` rule if there is one, on the grid of the file's `own` unless it names a grid."""
    if chosen is None:
        return own
    return chosen if ":" in str(chosen) else f"{chosen}:{own.partition(':')[2]}"


def _unsupported(suffix: str, name: str) -> InputError:
    return InputError(
        f"the grid :{suffix[:40]} is {name}; only a plane such as :P30,20, a torus such as "
        ":T30,20 and the unbounded grid are supported"
    )
