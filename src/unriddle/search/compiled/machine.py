"""The Python side of a compiled search: its memory, its limits, and what it does about an error."""

from functools import partial
from math import floor, inf
from types import ModuleType
from typing import Any

import numpy as np

from unriddle._errors import InputError, LimitExceeded, UnriddleError
from unriddle.native import user
from unriddle.search.bfs import first_cost
from unriddle.search.compiled import build, ida, queue, replay
from unriddle.search.compiled.block import Block
from unriddle.search.compiled.work import COSTS, COUNTS, FULL, LARGEST, PAUSED, Node, Work
from unriddle.search.problem import Cost, Problem, State, checked_cost, checked_estimate, show
from unriddle.search.shape import Shape
from unriddle.search.watch import Watch

LOAD = 0.7  # the most of the index that may be in use
MOST_NODES = int(LOAD * 2**32)

_GROWING = ("nodes", "index", "moves", "ties", "stack")


class Machine:
    """One search by the loop in `algorithm`, which is `bfs`, `astar` or `ida`."""

    def __init__(self, problem: Problem, algorithm: ModuleType, watch: Watch) -> None:
        self.problem, self.algorithm, self.watch = problem.bound(), algorithm, watch
        self.shape = Shape(problem.starts[0])
        self._starts = [self._start_words(start) for start in problem.starts]
        try:
            with watch.compiling():
                self._context = user.tabulate(problem.context, self.shape.width)
        except user.Unfit as error:
            raise InputError(f"cannot compile with this context: {error}") from None
        empty_work = partial(_empty_work, algorithm, self.shape.width)
        with watch.compiling():
            self._loop = build.compile_loop(
                problem, self.shape, self._context, algorithm.run, empty_work
            )
        self.work = empty_work(self._loop.cost_type)
        self._blocks = {name: Block(getattr(self.work, name).dtype) for name in _GROWING}
        self.at = self.work.cursor
        self.at["largest"] = inf if self._loop.cost_type is np.float64 else LARGEST
        self.set_cost("never", inf)
        self.at["unit"], self.at["max_states"] = -1, min(watch.max_states, LARGEST)

    def _start_words(self, start: State) -> list[int]:
        words = self.shape.words(start)
        if words is None:
            first = show(self.problem.starts[0])
            raise InputError(f"the starts must have one form, unlike {first} and {show(start)}")
        self.shape.learn_signs(start)
        return words

    def start(self, ties: bool = False) -> None:
        """Make the starts the pending moves of the dummy node."""
        count = len(self._starts)
        self.at["node"], self.at["pending"], self.at["wanted"] = 0, count, count
        self._make_room(ties)
        self.work.moves[:count] = 0
        self.work.nodes["cost"][0] = self.at["largest"]
        self.work.moves["state"][:count] = self._starts

    def set_cost(self, field: str, cost: Cost) -> None:
        """Set a cost in the cursor. For integer costs, infinity is above any cost plus estimate."""
        is_float = self._loop.cost_type is np.float64
        self.at[field] = cost if is_float else floor(min(cost, 2 * LARGEST))

    def get_cost(self, field: str) -> Cost:
        cost = self.at[field].item()
        return inf if isinstance(cost, int) and cost == 2 * LARGEST else cost

    def run(self) -> int:
        """Run the loop until it has news: `GOAL`, `EXHAUSTED` or `CEILING`."""
        at, watch = self.at, self.watch
        while True:
            status = self._run_slice()
            watch.record(int(at["expanded"]), int(at["generated"]), int(at["stored"]))
            if status == PAUSED:
                at["due"] = watch.allowance(watch.expanded, watch.stored)
            elif status == FULL:
                self._make_room(ties=len(self.work.ties) > 0)
            else:
                return status

    def _run_slice(self) -> int:
        user.heartbeat.check = self.watch.check_time
        try:
            return self._loop.run(self.work, self._context.words)
        except (UnriddleError, MemoryError):
            raise
        except Exception as error:
            failure = f"{type(error).__name__}: {error}"
        finally:
            user.heartbeat.check = None
        state = self._repeat_uncompiled()
        raise InputError(f"near {show(state)}, the code fails only when compiled, with {failure}")

    def _repeat_uncompiled(self) -> State:
        """Do what the loop was doing in plain Python, so that the error comes with its line."""
        problem = self.problem
        children = problem.starts
        state = children[0]
        if self.at["node"]:
            state = replay.walk(problem, self.shape, self.path_to(self.at["node"]))[1][-1]
            problem.is_goal(state)
            moves = list(problem.successors(state))
            children = tuple(child for child, _ in moves)
            unit = self.at["unit"].item()
            for _, step in moves:
                if checked_cost(state, step) not in (unit, inf) and unit >= 0:
                    first_cost(state, step, unit)
        if problem.heuristic:
            for child in children:
                checked_estimate(child, problem.heuristic(child))
        return state

    def stored_cost(self, state: State) -> Cost:
        """The cost in the node of `state`, or infinity. After this, the search cannot go on."""
        words = self.shape.words(state)
        if words is None or not self.shape.has_the_signs_of(state):
            return inf
        self.at["is_over"], probe = True, np.zeros(1, self.work.moves.dtype)
        probe["state"] = words
        node = self._loop.run(self.work._replace(moves=probe), self._context.words)
        return self.work.nodes["cost"].item(node) if node else inf

    def path_to(self, node: Node) -> Any:
        """The words of the states from a start to `node`, which for `ida` is a stack entry."""
        records = self.work.stack if self.algorithm is ida else self.work.nodes
        parents, path = records["parent"], []
        while node:
            path.append(node)
            node = parents.item(node)
        return records["state"][path[::-1]]

    def _make_room(self, ties: bool) -> None:
        """Grow whatever is too small for the pending moves."""
        at, spare = self.at, int(self.at["pending"]) + 1
        self.work = self.work._replace(**dict.fromkeys(_GROWING))  # let go of the blocks
        self._grow("moves", int(at["wanted"]))
        self._grow("nodes", int(at["stored"]) + spare)
        if ties:
            self._grow("ties", int(at["ties"]) + spare)
        if self.algorithm is ida:
            self._grow("stack", int(at["top"]) + spare)
        self._grow_index()
        self.work = self.work._replace(**{name: b.array() for name, b in self._blocks.items()})

    def _grow(self, name: str, needed: int) -> None:
        block = self._blocks[name]
        if needed > block.length:
            length = needed + max(needed // 16, min(needed, 4096), 64)
            self._reserve((length - block.length) * block.dtype.itemsize)
            block.grow(length)

    def _grow_index(self) -> None:
        nodes, slots = self._blocks["nodes"].length, self._blocks["index"].length
        if nodes > MOST_NODES:
            raise LimitExceeded(f"the compiled engine can store only {MOST_NODES:,} states")
        if nodes > LOAD * slots:
            larger = 1 << int(nodes / LOAD).bit_length()
            self._reserve(4 * (larger - slots))
            self._blocks["index"].grow(larger)
            self._blocks["index"].array()[:slots] = 0  # `store.catch_up` fills it from the nodes
            self.at["indexed"] = 0

    def _reserve(self, more: int) -> None:
        self.watch.reserve(sum(block.nbytes for block in self._blocks.values()), more)


def _empty_work(algorithm: ModuleType, width: int, cost_type: Any) -> Work:
    record = [("state", "i8", (width,)), ("cost", cost_type)]
    move = [*record, ("total", cost_type), ("code", "i8"), ("parent", "u4"), ("survivor", "u4")]
    move += ida.ENTRY_FIELDS if algorithm is ida else []
    cursor = [(name, "i8") for name in COUNTS] + [(name, cost_type) for name in COSTS]
    return Work(
        cursor=np.zeros(1, cursor)[0],
        nodes=np.zeros(0, record + algorithm.FIELDS),
        index=np.zeros(0, np.uint32),
        moves=np.zeros(0, move),
        ties=np.zeros(0, [("cost", cost_type), ("node", "u4"), ("parent", "u4")]),
        stack=np.zeros(0, move),
        heads=np.zeros(max(queue.BUCKETS, 1 << ida.CHAIN_BITS), np.uint32),
        occupied=np.zeros(queue.BUCKETS // 64, np.int64),
    )
