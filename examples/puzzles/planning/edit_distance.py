"""Weighted edit distance between two DNA strings, where opening a gap costs extra."""

import random

rnd = random.Random(42)
A = "".join(rnd.choices("ACGT", k=800))
B = "".join(
    c if rnd.random() < 0.6 else "".join(rnd.choices("ACGT", k=rnd.randrange(3))) for c in A
)
TRANSITIONS = [{"A", "G"}, {"C", "T"}]
GAP_OPEN, GAP_EXTEND = 3, 1
start = (0, 0, None)


def substitution(a, b):
    if a == b:
        return 0
    return 1 if {a, b} in TRANSITIONS else 2


def successors(state):
    i, j, gap = state
    edits = []
    if i < len(A) and j < len(B):
        edits.append(((i + 1, j + 1, None), substitution(A[i], B[j])))
    if i < len(A):
        edits.append(((i + 1, j, "delete"), GAP_EXTEND if gap == "delete" else GAP_OPEN))
    if j < len(B):
        edits.append(((i, j + 1, "insert"), GAP_EXTEND if gap == "insert" else GAP_OPEN))
    return edits


def is_goal(state):
    i, j, _ = state
    return i == len(A) and j == len(B)


def heuristic(state):
    i, j, _ = state
    return abs((len(A) - i) - (len(B) - j)) * GAP_EXTEND


COST = 558
