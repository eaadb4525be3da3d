"""Rules as tables: from Hensel's letters, and to and from MAP, which is a table in base 64."""

import binascii
import re
from collections.abc import Iterable
from functools import cache

from unriddle._errors import InputError
from unriddle.automata.rules import (
    BLOCKS,
    CENTRE,
    HEXAGONAL,
    LETTERS,
    MOORE,
    NEIGHBOURS,
    VON_NEUMANN,
    AnyRule,
    Rule,
    TableRule,
)

# Each neighbour's bit in a block, clockwise from the north.
_RINGS = {
    MOORE: (128, 64, 8, 1, 2, 4, 32, 256),
    HEXAGONAL: (128, 8, 1, 2, 32, 256),
    VON_NEUMANN: (128, 8, 2, 32),
}
# A letter, and the places on the ring of one arrangement that it stands for. The others are its
# turns and mirror images. Above half the ring, a letter names the dead neighbours instead.
_ARRANGEMENTS = {
    MOORE: "c1 e0 a01 c13 e02 i04 k03 n15 a012 c135 e024 i017 j016 k025 n013 q015 r014 y035 "
    "a0123 c1357 e0246 i0134 j0146 k0136 n0137 q0125 r0124 t0147 w0156 y0135 z0145",
    HEXAGONAL: "o01 m02 p03 o012 m013 p024",
    VON_NEUMANN: "",
}
_MAP_LENGTHS = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}


def rule_of_table(table: Iterable[int]) -> TableRule:
    """The rule in which the centre of each of the `BLOCKS` gets this next state."""
    entries = bytes(map(bool, table))
    packed = int("".join(map(str, entries)), 2).to_bytes(len(BLOCKS) // 8)
    return TableRule("MAP" + binascii.b2a_base64(packed).decode().rstrip("=\n"), entries)


def as_counts(rule: TableRule) -> AnyRule:
    """The same rule as a B/S rule if it is one, which runs faster once it has been compiled."""
    for neighbours in (MOORE, VON_NEUMANN) if rule.states == 2 else ():
        blocks = [sum(_RINGS[neighbours][:count]) for count in range(neighbours + 1)]
        births, survivals = (
            tuple(count for count, block in enumerate(blocks) if rule.table[block | centre])
            for centre in (0, CENTRE)
        )
        if (counted := Rule(births, survivals, neighbours)).table == rule.table:
            return counted
    return rule


def from_map(digits: str) -> TableRule:
    """The rule `MAP` + `digits`. A short one leaves out the cells that are not neighbours."""
    if (neighbours := _MAP_LENGTHS.get(len(digits))) is None:
        raise InputError(f"has {len(digits)} characters after MAP, and needs 86, 22 or 6")
    entries = "".join(f"{byte:08b}" for byte in binascii.a2b_base64(digits + "=="))
    read = NEIGHBOURS[neighbours] | CENTRE
    blocks = [block for block in BLOCKS if not block & ~read]
    if neighbours == HEXAGONAL:  # Golly takes these rows from the bottom up
        blocks.sort(key=lambda block: (block & 7, (block >> 3) & 7, block >> 6))
    listed = dict(zip(blocks, entries, strict=True))
    return TableRule("MAP" + digits, bytes(int(listed[block & read]) for block in BLOCKS))


def from_letters(births: str, survivals: str, neighbours: int) -> TableRule:
    """The rule with such halves as `2-a3ck4`, in which `-` excludes the letters after it."""
    kinds = _kinds(neighbours)
    born, surviving = (_chosen(half, neighbours) for half in (births, survivals))
    table = bytes(
        kinds[block & NEIGHBOURS[neighbours]] in (surviving if block & CENTRE else born)
        for block in BLOCKS
    )
    halves = _spelled(born, neighbours), _spelled(surviving, neighbours)
    return TableRule(f"B{halves[0]}/S{halves[1]}{LETTERS[neighbours]}", table)


@cache
def _kinds(neighbours: int) -> dict[int, tuple[int, str]]:
    """The count and the letter of each set of neighbours. Some counts have only the letter ''."""
    ring, everyone = _RINGS[neighbours], NEIGHBOURS[neighbours]
    kinds = {block: (block.bit_count(), "") for block in BLOCKS if not block & ~everyone}
    for letter, places in re.findall(r"([a-z])(\d+)", _ARRANGEMENTS[neighbours]):
        for turn in range(0, neighbours, 2 if neighbours == MOORE else 1):
            for way in (1, -1):
                block = sum(ring[(turn + way * int(place)) % neighbours] for place in places)
                kinds[block] = len(places), letter
                if 2 * len(places) < neighbours:
                    kinds[block ^ everyone] = neighbours - len(places), letter
    return kinds


def _letters(count: int, kinds: Iterable[tuple[int, str]]) -> set[str]:
    return {letter for live, letter in kinds if live == count}


def _chosen(half: str, neighbours: int) -> set[tuple[int, str]]:
    chosen: set[tuple[int, str]] = set()
    for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", half):
        known = _letters(int(digit), _kinds(neighbours).values())
        if unknown := sorted(set(letters) - known):
            choice = f"the letters {', '.join(sorted(known))}" if all(known) else "no letters"
            raise InputError(f"has {digit}{unknown[0]}, but here {digit} takes {choice}")
        named = known - set(letters) if minus else set(letters) or known
        chosen |= {(int(digit), letter) for letter in named}
    return chosen


def _spelled(chosen: set[tuple[int, str]], neighbours: int) -> str:
    """The shortest spelling, with the letters in order."""
    text = ""
    for count in sorted({count for count, _ in chosen}):
        letters = _letters(count, chosen)
        others = _letters(count, _kinds(neighbours).values()) - letters
        shortest = min("".join(sorted(letters)), "-" + "".join(sorted(others)), key=len)
        text += f"{count}{shortest if others else ''}"
    return text
