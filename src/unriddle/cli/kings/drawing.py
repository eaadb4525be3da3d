"""Which placements `unriddle kings` shows, and which it saves as a picture."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from unriddle import NoSolution, kings
from unriddle.compute.progress import Meter

_MOST_SHOWN = 5000  # `--show` draws every placement up to this many
_MOST_SQUARES_SHOWN, _MOST_JOINED_SQUARES_SHOWN = 10_000, 144


class Drawing:
    """The placements on one board. `what` has the arguments of `kings.placements`."""

    def __init__(
        self, board: tuple[int, int], what: dict[str, Any], seed: int | None, memory: str | None
    ) -> None:
        self._board, self._what, self._seed, self._memory = board, what, seed, memory
        self._drawn: Iterator[kings.Placement] | None = None
        if "edges" in what:
            with suppress(NoSolution):
                self._random()  # which refuses too large a board now, before the count

    def save(self, png: Path | None, svg: Path | None) -> None:
        """Write pictures of the first random placement."""
        from unriddle.cli.kings import pictures

        pictures.check(self._board, png, svg)
        with Meter("Drawing a placement"):
            placement = next(self._random())
        self._drawn = chain([placement], self._random())
        if png:
            pictures.write_png(png, placement, self._board)
        if svg:
            pictures.write_svg(svg, placement, self._board)

    def shown(self, count: int, samples: int | None) -> Iterator[kings.Placement]:
        """All of a few placements, unless random ones were asked for."""
        if count == 0:
            return
        most = _MOST_JOINED_SQUARES_SHOWN if "edges" in self._what else _MOST_SQUARES_SHOWN
        is_small = count <= _MOST_SHOWN and self._board[0] * self._board[1] <= most
        if is_small and samples is None and self._seed is None:
            yield from kings.placements(board=self._board, **self._what)
            return
        with Meter("Drawing placements", samples) as bar:
            for placement in islice(self._random(), samples or 1):
                bar.advance()
                yield placement

    def _random(self) -> Iterator[kings.Placement]:
        self._drawn = self._drawn or kings.samples(
            board=self._board, seed=self._seed, memory=self._memory, **self._what
        )
        return self._drawn
