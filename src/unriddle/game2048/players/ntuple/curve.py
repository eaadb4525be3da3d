"""The learning curve: how the games of each stretch of a training went, and that as CSV."""

from collections.abc import Iterable
from contextlib import suppress
from math import isfinite
from pathlib import Path
from typing import NamedTuple

from unriddle._errors import UnriddleError
from unriddle._files import replacing
from unriddle._text import read_lines

TILES = (2048, 4096, 8192, 16384, 32768)
COLUMNS = ("seconds", "games", "moves", "sample", "mean_score", "moves_per_second")
HEADING = ",".join((*COLUMNS, *(f"reached_{tile}" for tile in TILES)))


class Report(NamedTuple):
    """A training so far, and the `sample` of games that have ended since the report before."""

    seconds: float
    games: int
    moves: int
    sample: int
    mean: float
    moves_per_second: float
    reached: dict[int, float]


def write_curve(path: Path, reports: Iterable[Report]) -> None:
    with replacing(path) as file:
        file.write("".join(f"{line}\n" for line in (HEADING, *map(_line, reports))).encode())


def read_curve(path: Path, games: int) -> list[Report]:
    """The reports that `write_curve` left for a training's first games, if the file has any."""
    with suppress(UnriddleError, OSError, ValueError):
        heading, *lines = filter(None, read_lines(path, encoding="utf-8") if path.is_file() else [])
        if heading == HEADING:
            return [report for report in map(_report, lines) if report.games <= games]
    return []


def _line(report: Report) -> str:
    counts = f"{report.seconds:.1f},{report.games},{report.moves},{report.sample}"
    shares = ",".join(f"{report.reached[tile]:.4f}" for tile in TILES)
    return f"{counts},{report.mean:.1f},{report.moves_per_second:.0f},{shares}"


def _report(line: str) -> Report:
    numbers = [float(field) for field in line.split(",", HEADING.count(","))]
    if not all(map(isfinite, numbers)):
        raise ValueError(line)
    seconds, games, moves, sample, mean, speed, *shares = numbers
    reached = dict(zip(TILES, shares, strict=True))
    return Report(seconds, int(games), int(moves), int(sample), mean, speed, reached)
