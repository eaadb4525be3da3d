"""One instance of each puzzle, for `unriddle demo`."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import NamedTuple

from unriddle import amphipod, game2048, kings, seats, words


class Instance(NamedTuple):
    """A question, and the call that answers it in words."""

    puzzle: str
    question: str
    solve: Callable[[], str]


def instances() -> Iterator[Instance]:
    """The five, each made when it is asked for."""
    for make in MAKERS.values():
        yield make()


def timed(instance: Instance) -> tuple[str, float]:
    """The answer, and the seconds of a second solve: the first compiles or loads the kernels."""
    instance.solve()
    start = perf_counter()
    return instance.solve(), perf_counter() - start


def _seats() -> Instance:
    text = seats.render(seats.generate(95, seed=1))

    def solve() -> str:
        settled = seats.settle(text)
        return f"{settled.occupied} occupied after {settled.rounds} rounds"

    return Instance("seats", "a random 95×95 room", solve)


def _amphipod() -> Instance:
    def solve() -> str:
        solution = amphipod.solve("BCBDADCA", unfold=True)
        return f"energy {solution.energy} in {len(solution.moves)} moves"

    return Instance("amphipod", "BCBDADCA, unfolded", solve)


def _kings() -> Instance:
    return Instance("kings", "169 kings on 26×26", lambda: f"{kings.count(13)} ways")


def _words() -> Instance:
    try:
        from english_words import get_english_words_set
    except ImportError:
        listed, count, origin = words.generate(seed=1).words, 5, "made-up"
    else:  # Webster's has no five such words
        listed, count, origin = sorted(get_english_words_set(["web2"])), 4, "Webster's"
    text = "\n".join(listed)

    def solve() -> str:
        return f"{words.count(text, count=count).letter_sets} sets of {count} words"

    return Instance("words", f"{len(listed)} {origin} words", solve)


def _game2048() -> Instance:
    def solve() -> str:
        results = game2048.auto(seed=1)
        return f"score {results.scores[0]}, top tile {results.top_tiles[0]}"

    return Instance("2048", "a whole Monte Carlo game", solve)


MAKERS = {
    "seats": _seats,
    "amphipod": _amphipod,
    "kings": _kings,
    "words": _words,
    "2048": _game2048,
}
