"""Small jobs that between them call every usual kernel. As a program, this runs the one named."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

_GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"
_BOARD = [[2, 4, 8, 16], [0, 0, 2, 2], [0, 0, 0, 0], [0, 0, 0, 4]]


def _five_words() -> None:
    from unriddle import words

    with TemporaryDirectory() as folder:
        (file := Path(folder, "words.txt")).write_text("\n".join(words.generate(seed=1).words))
        list(words.find(file))
        command = [sys.executable, "-P", "-m", "unriddle", "words", str(file)]
        subprocess.run(command, check=True)  # it writes lines, by kernels of their own


def _last_of_five_words() -> None:
    """From the end of a listing's path back, to meet a process that compiles from its start."""
    from unriddle.words.engines import capacity, simd, sweep, viable
    from unriddle.words.output import lines

    sweep.run_sweep.load()
    lines.write_rows.load()
    simd.fill_sieve.load()
    viable.select_viable.load()
    capacity.fill_capacity.load()


def _other_words() -> None:
    from unriddle import words
    from unriddle.compute import team

    team.serve.load()  # only a process that has solved several lists starts its team
    listed = words.generate(3000, seed=1).words
    for text in ("\n".join(listed), "\n".join(listed).replace("q", "é")):
        puzzle = words.Puzzle(text, count=3)
        puzzle.best(1)
        words.count(text, count=3)


def _seats() -> None:
    from unriddle import seats

    for side in (95, 1200):
        for rule in seats.RULES:
            seats.settle(seats.render(seats.generate(side, seed=1)), rule)


def _amphipod() -> None:
    from unriddle import amphipod

    amphipod.solve("BCBDADCA")


def _full_boards() -> None:
    from unriddle import kings

    for n in (8, 13, 16):
        kings.count(n)


def _other_boards() -> None:
    from unriddle import kings

    for side in (16, 26):
        kings.count(board=(side, side), kings="any")
    kings.count(12, distinct=True)
    kings.count(40, edges="cylinder")
    list(kings.table([(12, n) for n in range(1, 40)], kings="any"))


def _monte_carlo() -> None:
    from unriddle import game2048

    game2048.hint(_BOARD)
    game2048.auto(seed=1, max_moves=10)
    game2048.playouts(4000, seed=1)


def _expectimax_and_batches() -> None:
    from unriddle import game2048

    game2048.hint(_BOARD, player="expectimax", plies=2)
    game2048.auto(seed=1, player="expectimax", plies=2, max_moves=10)
    batch = game2048.Batch(4, seed=1)
    batch.step(np.zeros(4, np.int64))
    batch.afterstates()


def _bit_planes() -> None:
    from unriddle import automata

    for rule in ("B3/S23", "B2-a/S12"):
        for edges in automata.EDGES:
            automata.evolve(automata.soup(64), rule, generations=40, edges=edges)
    automata.evolve(automata.soup(64), "345/2/4", generations=4)
    automata.render(automata.parse(_GLIDER).step(4), "rle")


def _hashlife() -> None:
    from unriddle import automata
    from unriddle.automata.hashlife.nodes import collect_garbage

    collect_garbage.load()
    automata.parse(_GLIDER, engine="hashlife").step(1 << 20).window((0, 0), (8, 8))


def _own_functions() -> None:
    from unriddle import automata, search

    search.shortest_path(0, lambda n: [(n + 1, 1)], lambda n: n == 9, engine="compiled")
    automata.evolve(np.full((500, 500), 9), lambda _, neighbours: sorted(neighbours)[4])


def _of_the_demo(puzzle: str) -> None:
    from unriddle.bench import demo

    demo.MAKERS[puzzle]().solve()


# The slowest come first, so that the cores finish together.
DEMO = {
    f"the demo's {name}": partial(_of_the_demo, name)
    for name in ("words", "amphipod", "2048", "seats", "kings")
}
USUAL: dict[str, Callable[[], object]] = {
    "five words": _five_words,
    "seats": _seats,
    "Life": _bit_planes,
    "2048 by playouts": _monte_carlo,
    "2048 by expectimax, and batches": _expectimax_and_batches,
    "kings on full boards": _full_boards,
    "kings on other boards": _other_boards,
    "HashLife": _hashlife,
    "amphipod": _amphipod,
    "your own functions": _own_functions,
    "other words": _other_words,
}
BESIDE = {"words": _last_of_five_words}


if __name__ == "__main__":
    (USUAL | DEMO | BESIDE)[sys.argv[1]]()
