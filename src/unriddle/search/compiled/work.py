"""What the compiled loops work on, and the steps that they share.

Python owns every array. A loop runs until it has news or needs something, and returns a status.
All that it knows is in `Work`, so Python can grow an array and call it again to carry on.

Every record starts with a state's words and a cost. A *node* is the index of a stored state's
record. Node 0 is a dummy that stands for "none", and the starts are its moves.
"""

from math import inf
from typing import Any, NamedTuple, TypeAlias

from unriddle.native import helper
from unriddle.native.hints import unlikely

Record: TypeAlias = Any
Records: TypeAlias = Any
Node: TypeAlias = int

GOAL = 0  # the node in hand is a goal
EXHAUSTED = 1  # nothing is left to expand
CEILING = 2  # all that is left is dearer than the ceiling
PAUSED = 3  # the allowance of expansions is spent
FULL = 4  # some array may need to grow

DEAD_END = -1  # the estimate that stands for infinity
LARGEST = 1 << 61  # integer costs and estimates stay below this, so that their sum can't wrap

COUNTS = (
    "stored",  # the last node in use
    "indexed",  # the last node that the index knows
    "node",  # the node, or the entry of the stack, in hand
    "pending",  # moves that are in the buffer, waiting to be filed
    "wanted",  # the size of buffer that they turned out to need
    "expanded",
    "generated",
    "due",  # the count of expansions at which to pause
    "max_states",
    "ties",  # how many are in use
    "floor",  # best-first: the key of the last node served
    "summary",  # best-first: which words of `occupied` are not zero
    "top",  # depth-first: the last entry of the stack in use; breadth-first: the last node served
    "is_over",  # the loop now only looks up the state of `moves[0]`
    "passes",
    "table_size",
)
COSTS = (
    "largest",  # what no path may cost: LARGEST for integers, infinity for floats
    "never",  # above any cost plus estimate
    "ceiling",  # the dearest priority to serve, or the threshold of a depth-first pass
    "beyond",  # depth-first: the least cost plus estimate that was cut off
    "cheapest",  # best-first: the least total of a pending move
    "unit",  # breadth-first: the cost of every move, or -1 before the first
    "to_beat",  # depth-first: the cost of the best goal so far
)


class Work(NamedTuple):
    cursor: Record  # with the fields COUNTS and COSTS
    nodes: Records
    index: Any  # see `store`
    moves: Records  # `successors` writes a state and a cost; a loop adds the other fields
    ties: Records  # further ways into a node, as cheap as its best; empty unless they are wanted
    stack: Records  # see `ida`
    heads: Any  # the first member of each linked list, in `queue` or `ida`
    occupied: Any  # see `queue`


class Puzzle(NamedTuple):
    """The user's functions, compiled to take a record and the context."""

    successors: Any
    is_goal: Any
    heuristic: Any
    context: Any  # in a tuple of one: `share` would take an array for one of ours


@helper
def has_room(work: Work) -> bool:
    """Whether the pending moves can be filed, whatever they turn out to be."""
    at = work.cursor
    ties_fit = len(work.ties) == 0 or at.ties + at.pending < len(work.ties)
    return at.stored + at.pending < len(work.nodes) and ties_fit


@helper
def expand(work: Work, puzzle: Puzzle, record: Record) -> bool:
    """Add the moves from `record` to those pending. False if they overflow the buffer."""
    at = work.cursor
    count = puzzle.successors(record, work.moves[at.pending :], puzzle.context[0])
    if unlikely(at.pending + count > len(work.moves)):
        at.wanted = at.pending + count
        return False
    at.pending += count
    at.expanded += 1
    at.generated += count
    return True


@helper
def survivor(work: Work, k: int) -> Record:
    """The k-th of the moves that a sifting has kept."""
    return work.moves[work.moves[k].survivor]


@helper
def is_goal(puzzle: Puzzle, record: Record) -> bool:
    answer = puzzle.is_goal(record, puzzle.context[0])
    return answer is not None and bool(answer)


@helper
def extend(cost: float, step: float, largest: float) -> float:
    """`cost + step`. What is raised here is explained by replaying the move uncompiled."""
    if unlikely(not (step >= 0 and (step < largest - cost or step == inf))):
        raise ValueError("a cost is negative or NaN, or a path's integer cost reaches 2**61")
    return cost + step


@helper
def estimate(puzzle: Puzzle, record: Record) -> float:
    """The heuristic's value, rounded down to the type of the costs, or `DEAD_END`."""
    value, as_cost = puzzle.heuristic(record, puzzle.context[0]), type(record.cost)
    if unlikely(value != value):
        raise ValueError("the heuristic gives NaN")
    if value > 0:
        if value < LARGEST:
            return as_cost(value)
        return as_cost(DEAD_END if value == inf else LARGEST)
    return as_cost(0)


@helper
def note_tie(work: Work, node: Node, move: Record) -> None:
    """Note that `move` also leads to `node`, at the best cost so far."""
    at = work.cursor
    tie = work.ties[at.ties]
    tie.node, tie.parent, tie.cost = node, move.parent, move.total
    at.ties += 1
