"""Expanding several nodes before filing any of their moves.

Once the index outgrows the cache, the first look at each new state waits for memory, and that wait
is most of a search's time. A batch asks for all its slots first, so that the waits overlap. Its
size depends on nothing but the search so far, so that a search always finds the same path.
"""

from unriddle.native import helper
from unriddle.native.hints import prefetch
from unriddle.native.user import bits_of, same_state
from unriddle.native.vectors import minimum
from unriddle.search.compiled import store
from unriddle.search.compiled.work import Node, Puzzle, Work, expand, extend

NODES = 32
CACHED_SLOTS = 1 << 15  # up to here there is no wait to hide
DISTANT_SLOTS = 1 << 21  # past here the nodes that moves lead back to are worth asking for too


@helper
def size(work: Work) -> int:
    """How many nodes the next batch may have. It is at least 1, unless a pause is due."""
    at = work.cursor
    return minimum(NODES if len(work.index) > CACHED_SLOTS else 1, at.max_states - at.expanded)


@helper
def include(work: Work, puzzle: Puzzle, node: Node) -> bool:
    """Add the moves from `node` to those pending, priced from the start. False if they overflow."""
    at, record = work.cursor, work.nodes[node]
    first, cheapest, cost, largest = at.pending, at.cheapest, record.cost, at.largest
    if not expand(work, puzzle, record):
        return False
    for k in range(first, at.pending):
        move = work.moves[k]
        move.code = store.hash_of(move)
        store.expect(work.index, move.code)
        total = extend(cost, move.cost, largest)
        move.parent, move.total, cheapest = node, total, total if total < cheapest else cheapest
    at.cheapest = cheapest
    return True


@helper
def close(work: Work) -> int:
    """End the batch. Returns how many of its moves may be news; `survivor` gives each.

    Most moves lead to a known state for no less, but which do is a coin's toss to the branch
    predictor. So they are sifted out with no branch, which lets their nodes load together too.
    """
    at, nodes, index, moves = work.cursor, work.nodes, work.index, work.moves
    count, at.pending, kept = at.pending, 0, 0
    slack = len(work.ties) > 0  # a move that only equals the best is news too, if ties are wanted
    if len(index) > DISTANT_SLOTS:
        for k in range(count):
            prefetch(nodes, store.guess(index, moves[k].code))
    for k in range(count):
        move = moves[k]
        known = nodes[store.guess(index, move.code)]
        is_cheaper = bits_of(move.total) - slack < bits_of(known.cost)
        is_news = is_cheaper | (not same_state(known, move))
        moves[kept].survivor = k
        kept += is_news
    return kept
