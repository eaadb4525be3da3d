"""Reduce a molecule to one electron by undoing replacements. After Advent of Code 2015/19."""

import random
import re

ATOMS = ["Al", "B", "Ca", "F", "H", "Mg", "O", "Si"]
rnd = random.Random(19)
RULES = [(atom, "".join(rnd.choices(ATOMS, k=rnd.choice([2, 2, 3])))) for atom in ["e", *ATOMS] * 3]


def grow(steps):
    molecule = "e"
    for _ in range(steps):
        m = rnd.choice(list(re.finditer(r"e|[A-Z][a-z]?", molecule)))
        new = rnd.choice([rhs for lhs, rhs in RULES if lhs == m.group()])
        molecule = molecule[: m.start()] + new + molecule[m.end() :]
    return molecule


start = grow(16)


def successors(molecule):
    for lhs, rhs in RULES:
        if lhs == "e" and molecule != rhs:
            continue
        for m in re.finditer(f"(?={rhs})", molecule):
            i = m.start()
            yield molecule[:i] + molecule[i:].replace(rhs, lhs, 1), 1


def is_goal(molecule):
    return molecule == "e"


heuristic = None
COST = 15
