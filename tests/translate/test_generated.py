"""Seeded random programs, whose whole lists of moves must be Python's."""

# ruff: noqa: E501 - a line of a table is one case

import os
import random

import pytest

from tests.translate.harness import check, define
from tests.translate.samples import GLOBALS, MAKERS
from unriddle.translate.backend.code import DRAFT, FINAL
from unriddle.translate.program import Refused

SEEDS = int(os.environ.get("UNRIDDLE_TEST_PROGRAMS", 120))

# For each kind of value, its variables and the forms of its expressions. A capital is a hole.
VARIABLES = {
    "I": "i m big",
    "F": "x",
    "B": "flag",
    "O": "maybe",
    "S": "s",
    "T": "row",
    "P": "p",
    "Z": "bag",
}
FORMS = {
    "I": """0; 1; -1; 3; -7; 2**63; 2**62 - 1; -2**63; (I + I); (I - I); (I * I); (I // I); (I % I); (I // 3)
        (I % -5); (I & I); (I | I); (I ^ I); (I << I % 70); (I >> I % 70); -I; ~I; abs(I); min(I, I); len(T)
        max(I, I, I); sum(T); T[I % 5 - 2]; P[B]; (O or I); (I if B else I); (I + B); len(Z); sum(Z); S.find(S)
        int(F); (I).bit_length(); max(T, default=I); T.count(I); sum(k * I for k in T if B); helper(I, T)
        {1: I, I: 2}.get(I, I); len(S); min(Z | {I}); divmod(I, I)[B]; round(F); [I, I, I][I % 4]""",
    "F": "0.5; -2.0; (F + I); (F * F); (F - F); (F / F); (I / I); (F // 2); (F % F); abs(F); min(F, F)",
    "B": """True; (I < I); (I == I); (I <= I < I); (not B); (B and B); (B or B); (O is None); (O == I); (F < I)
        (I in T); (I in Z); (S in S); (T < T); (T == P); (Z <= Z); any(k > I for k in T); bool(T); (S == S)
        all(k != I for k in Z); (F == I); (P in MANY); (B ^ B); (P >= P); (O in T); (Z == Z); isinstance(O, int)""",
    "O": "None; I; (I if B else None); {2: I}.get(I); next((k for k in T if k > I), None); (O and I)",
    "S": """""; "ab"; (S + S); S[I % 4 :]; S[::-1]; S[-1]; (S * (I % 3)); str(I); S.replace("a", S, 2); max(S, S)""",
    "T": """(); (I,); (T + T); T[I : I]; T[::-1]; T[O:]; (*T, I); P; tuple(sorted(T)); tuple(k + I for k in T)
        tuple(sorted(Z)); tuple([k for k in T if k != O]); tuple(range(I % 5, I % 4, -1)); (T or T)
        tuple(map(max, T, T)); tuple(walk(T, I))""",
    "P": "(I, I); P[::-1]; divmod(I, 7); (P if B else P); max(P, P); (B, I)",
    "Z": "frozenset(T); (Z | Z); (Z & Z); (Z - {I}); (Z ^ {I, I}); frozenset(k // 2 for k in Z)",
}
CHANGES = """one.append(I); one += T; two = one; two = one[:]; one, two = two, one; two[I % 3 - 1] = I; one.sort()
    m += I; m ^= I; m = max(m, I); flag = True; seen.add(I); seen.discard(I); seen |= Z; counts[I % 3] = I
    counts[i] = counts.get(i, 0) + 1; row = tuple(two); row += (I,); bag = frozenset(seen); m += len(one)"""
HELPERS = """
def helper(n, row):
    for k in row:
        if k > n:
            return k - n
    return -n

def walk(row, stop):
    for k in row:
        if k == stop:
            return
        yield k
    yield stop
"""


def expression(rng, kind, depth):
    if depth == 0 or rng.random() < 0.25:
        return rng.choice(VARIABLES[kind].split())
    return filled(rng, FORMS[kind], depth)


def filled(rng, forms, depth):
    form = rng.choice([form.strip() for form in forms.replace("\n", ";").split(";")])
    pieces = []
    for before, letter, after in zip(" " + form, form, form[1:] + " ", strict=False):
        is_hole = letter in FORMS and not before.isalpha() and not after.isalpha()
        pieces.append(f"({expression(rng, letter, depth - 1)})" if is_hole else letter)
    return "".join(pieces)


def block(rng, depth, in_loop=False):
    lines = []
    for _ in range(rng.randint(1, 3)):
        kind, choice = rng.choice("IIIFBOSTTPZ"), rng.random()
        if choice < 0.15:
            lines.append(filled(rng, CHANGES, 2))
        elif choice < 0.3:
            lines.append(f"{rng.choice(VARIABLES[kind].split())} = {expression(rng, kind, 2)}")
        elif choice < 0.6 or depth == 0:
            lines.append(f"yield {expression(rng, kind, 3)}, {expression(rng, 'I', 1)}")
        elif choice < 0.65:
            lines.append(
                f"if {expression(rng, 'B', 2)}: {rng.choice(['break', 'continue']) if in_loop else 'return'}"
            )
        else:
            lines += compound(rng, depth, in_loop)
    return lines


def compound(rng, depth, in_loop):
    def indented(in_loop=in_loop):
        return ["    " + line for line in block(rng, depth - 1, in_loop)]

    match rng.choice([0, 1, 2, 3] * 3 + [4]):
        case 0:
            return [f"for i in {expression(rng, 'T', 1)}:", *indented(True), "else:", *indented()]
        case 4:
            changes = [f"    if {expression(rng, 'B', 1)}: {filled(rng, CHANGES, 1)}" for _ in "12"]
            return [f"for k in {expression(rng, 'Z', 1)} | {{1}}:", "    i = k", *changes, "i = 2"]
        case 1:
            return ["try:", *indented(), "except (IndexError, ArithmeticError):", *indented()]
    return [f"if {expression(rng, rng.choice('BBOT'), 2)}:", *indented(), "else:", *indented()]


def program(seed):
    rng, names = random.Random(seed), " ".join(VARIABLES.values()).split()
    if seed % 2:  # without wide ints at the start, arithmetic is done at 64 bits
        names.remove("big")
    body = ["big = m"] * (seed % 2) + ["one, two, seen, counts = list(row), [0], set(), {}"]
    body += [
        *block(rng, 2),
        *block(rng, 2),
        "yield (sorted(one), two[:1], {*seen}, len(counts)), m",
    ]
    source = f"def moves({', '.join(names)}):\n" + "".join(f"    {line}\n" for line in body)
    return source, [tuple(MAKERS[name](rng) for name in names) for _ in range(60)]


@pytest.mark.parametrize("first", range(0, SEEDS, 30))
def test_generated_programs(first):
    shares = []
    for seed in range(first, first + 30):
        source, cases = program(seed)
        try:
            effort = FINAL if seed % 3 == 0 else DRAFT
            _, share = check(define(source + HELPERS, **GLOBALS)["moves"], cases, effort=effort)
        except Refused:
            share = 0
        except BaseException as error:
            error.add_note(f"seed {seed}:\n{source}")
            raise
        shares += [] if share is None else [share]
    assert sum(shares) > 0.5 * len(shares)  # so it is not by handing everything back that they pass
