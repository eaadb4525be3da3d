"""Each job that has a GPU form, on all the CPU's threads and on the card."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from unriddle import automata, game2048, kings, seats
from unriddle.bench.runner import Case
from unriddle.compute.gpu import DEVICES

SEED = 1


class Sizes(NamedTuple):
    """Enough to fill a large card, yet each only seconds of work for two cores."""

    kings: int = 24
    playouts: int = 20_000_000
    games: int = 1024
    moves: int = 20
    life: tuple[tuple[int, int], ...] = ((1024, 50_000), (16_384, 2000))  # side, generations
    seats: int = 4096


SIZES = Sizes()


def cases(puzzle: str) -> Iterator[Case]:
    if puzzle == "seats":
        text = seats.render(seats.generate(SIZES.seats, seed=SEED)).encode()
        for rule in seats.RULES:
            title = f"Settling {SIZES.seats}² seats, {rule}"
            yield _on_both(
                title, partial(seats.settle, text, rule), lambda s: (s.occupied, s.rounds)
            )
    elif puzzle == "kings":
        yield _on_both(f"Kings, n = {SIZES.kings}", partial(kings.count, SIZES.kings))
    elif puzzle == "2048":
        random = partial(game2048.playouts, SIZES.playouts, seed=SEED)
        yield _on_both(f"2048, {SIZES.playouts:,} random games", random, _endings)
        played = partial(game2048.auto, SIZES.games, seed=SEED, max_moves=SIZES.moves)
        title = f"2048, {SIZES.moves} moves of {SIZES.games:,} Monte Carlo games"
        yield _on_both(title, played, _endings)
    elif puzzle == "life":
        for side, generations in SIZES.life:
            run = partial(_evolve, automata.soup(side, seed=SEED).view(bool), generations)
            yield _on_both(f"Life, {generations:,} generations of a {side}² torus", run)


def _on_both(
    title: str, run: Callable[..., Any], answer: Callable[[Any], Any] | None = None
) -> Case:
    return Case(title, {device: partial(run, device=device) for device in DEVICES}, answer)


def _endings(results: game2048.Results) -> tuple[int, int]:
    return int(results.scores.sum()), int(results.lengths.sum())


def _evolve(cells: Any, generations: int, device: str) -> int:
    return automata.Stepper(cells, edges="wrap", device=device).step(generations).population
