"""A training run: threads that learn, with pauses to report and to save."""

import os
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from itertools import chain, count
from math import inf
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import numpy as np

from unriddle._errors import InputError, argument, one_of, whole_number
from unriddle._files import refuse_unwritable
from unriddle.compute.interrupts import unwinding_on_termination
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit, require
from unriddle.compute.progress import Meter, Reporter, phase, supervised
from unriddle.compute.threads import choose_threads, run_all, stop_if_cancelled
from unriddle.game2048.chance import choose_seed
from unriddle.game2048.players.ntuple import learning, weights
from unriddle.game2048.players.ntuple.curve import TILES, Report, read_curve, write_curve
from unriddle.game2048.players.ntuple.learning import ENDED, PLAYED, SCORED, WORDS, ThreadGames
from unriddle.game2048.players.ntuple.network import size_of
from unriddle.game2048.players.ntuple.reference import NETWORKS
from unriddle.game2048.players.ntuple.weights import History
from unriddle.game2048.players.settings import bounded_number
from unriddle.native.random import split

FilePath = str | os.PathLike[str]

USUAL_NETWORK, USUAL_MINUTES = "4x6", 10
MOST_MINUTES, MOST_GAMES = 10**6, 10**12
SAVE_SECONDS = 60
ROUNDS = 10_000  # In one call of the kernel: about 10 ms.
TRAINING_GAMES = 2**64 - 1  # They are split from this index, which no game of `auto` has.


class Training(NamedTuple):
    """What a file of weights has been through, in all its runs, and the reports of the last."""

    network: str
    seed: int
    games: int
    moves: int
    reports: list[Report]


@out_of_memory_is_a_limit
def train(
    weights: FilePath,
    *,
    minutes: float | None = None,
    games: int | None = None,
    network: str | None = None,
    seed: int | None = None,
    curve: FilePath | None = None,
    on_report: Callable[[Report], object] | None = None,
    threads: int | None = None,
    memory: Memory = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Training:
    """Train the n-tuple player by self-play for some `minutes` (10 by default) or `games`.

    If the file `weights` exists, its training goes on. It is saved every minute, and however the
    run ends. With one thread, a seed and `games`, the file is the same every time.
    """
    if games is None:
        minutes = USUAL_MINUTES if minutes is None else minutes
        seconds = 60 * bounded_number("minutes", minutes, 0.001, MOST_MINUTES)
    elif minutes is None:
        seconds, games = inf, whole_number("games", games, 1, MOST_GAMES)
    else:
        raise InputError(f"give {argument('minutes')} or {argument('games')}, not both")
    path, curve_path = Path(weights), None if curve is None else Path(curve)
    _check_outputs(path, curve_path)
    with supervised(progress, max_seconds), unwinding_on_termination():
        run = _Run(path, curve_path, network, seed, choose_threads(threads), memory)
        run.go(seconds, games, on_report or (lambda report: None))
    history = run.history
    return Training(history.network, history.seed, history.games, history.moves, run.reports)


def report_times() -> Iterable[float]:
    """Seconds into a run: often at first, while the score climbs fast."""
    return chain(range(2, 20, 2), range(20, 120, 10), count(120, 30))


def _check_outputs(path: Path, curve: Path | None) -> None:
    """Refuse now what would otherwise fail at the first save."""
    if curve and os.path.realpath(curve) == os.path.realpath(path):
        raise InputError(f"{path} cannot hold both the weights and the curve")
    for output in filter(None, (path, curve)):
        refuse_unwritable(output)


def _history(path: Path, saved: History | None, network: str | None, seed: int | None) -> History:
    """Where a run starts: from the file's history if it has one, with the user's choices."""
    if network is not None:
        one_of("network", network, NETWORKS)
    if saved is None:
        return History(network or USUAL_NETWORK, choose_seed(seed), 0, 0, 0)
    if network not in (None, saved.network):
        raise InputError(f"{path} holds a {saved.network} network; train {network} in another file")
    return saved if seed is None else saved._replace(seed=choose_seed(seed))


class _Run:
    def __init__(
        self,
        path: Path,
        curve: Path | None,
        network: str | None,
        seed: int | None,
        threads: int,
        memory: Memory,
    ) -> None:
        self.path, self.curve = path, curve
        with phase("load"), weights.opened(path) if path.exists() else nullcontext() as saved:
            self.history = _history(path, saved.history if saved else None, network, seed)
            name = self.history.network
            require(4 * WORDS * size_of(name), f"training a {name} network", memory)
            self.learner = learning.new_learner(name)
            self.learner.begun[0] = self.history.begun
            self.entries = self.learner.weights.reshape(-1, WORDS)
            if saved:
                weights.restore(saved, self.entries)
        learning.learn.load()
        self.thread_games = [learning.new_games() for _ in range(threads)]
        self.earlier = read_curve(curve, self.history.games) if curve else []
        self.reports: list[Report] = []
        self.started = self.reported = self.saved = monotonic()

    def go(self, seconds: float, games: int | None, on_report: Callable[[Report], object]) -> None:
        end, finish = self.history.begun + (games or MOST_GAMES), self.started + seconds

        def show_progress() -> None:
            elapsed = min(monotonic() - self.started, seconds)
            bar.done = self._begun - end + games if games else elapsed

        try:
            with Meter("training", games or seconds) as bar:
                for pause in report_times():
                    busy = self._learn(min(self.started + pause, finish), end, show_progress)
                    show_progress()
                    if report := self._report():
                        on_report(report)
                    if not busy or monotonic() >= finish:
                        break
                    if monotonic() >= self.saved + SAVE_SECONDS:
                        self._save()
            self._save()
        except BaseException:  # No kernel is running, so the model is whole.
            self._report()
            self._save()
            raise

    @property
    def _begun(self) -> int:
        return int(self.learner.begun[0])

    def _learn(self, until: float, end: int, between_slices: Callable[[], None]) -> bool:
        """Learn on every thread until a time. Gives whether any game is left."""
        seed = split(self.history.seed, TRAINING_GAMES)

        def work(games: ThreadGames) -> bool:
            while learning.learn(self.learner, games, seed, end, ROUNDS):
                between_slices()
                if monotonic() >= until:
                    return True
                stop_if_cancelled()
            return False

        return any(run_all(work, self.thread_games, len(self.thread_games)))

    def _report(self) -> Report | None:
        """Count the games that have ended since the last report, if any have."""
        tally = np.sum([games.tally for games in self.thread_games], axis=0).tolist()
        by_rank, now = tally[ENDED:], monotonic()
        if not (sample := sum(by_rank)):
            return None
        for games in self.thread_games:
            games.tally[:] = 0
        games, moves = self.history.games + sample, self.history.moves + tally[PLAYED]
        self.history = self.history._replace(games=games, moves=moves)
        seconds = now - self.started + (self.earlier[-1].seconds if self.earlier else 0)
        speed, self.reported = tally[PLAYED] / max(now - self.reported, 1e-3), now
        reached = {tile: sum(by_rank[tile.bit_length() - 1 :]) / sample for tile in TILES}
        report = Report(seconds, games, moves, sample, tally[SCORED] / sample, speed, reached)
        self.reports.append(report)
        return report

    def _save(self) -> None:
        self.saved = monotonic() - 1  # The next pause may come a moment early.
        with phase("save"):
            weights.save(self.path, self.history._replace(begun=self._begun), self.entries)
            if self.curve:
                write_curve(self.curve, self.earlier + self.reports)
