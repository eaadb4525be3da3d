"""Many counts from one job, such as every term of a table, modulo several primes at a time."""

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias, runtime_checkable
from zlib import crc32

import numpy as np

from unriddle.compute.memory import format_size
from unriddle.compute.progress import note
from unriddle.compute.threads import stop_if_cancelled
from unriddle.kings.modular.jobs import Needs, Workspace
from unriddle.kings.modular.primes import primes_for, rebuild
from unriddle.native import Array, Array2D

if TYPE_CHECKING:
    from unriddle.compute.checkpoints import Checkpoints

Primes: TypeAlias = tuple[int, ...]  # those of one task, each between 2^30 and 2^31

_REBUILT_AT_ONCE = 200


class Reading(NamedTuple):
    """One count of a series: that for a board of this length, and so many kings or any number."""

    length: int
    kings: int | None = None


def name_of(last: str, readings: Sequence[object]) -> str:
    """A series' name: what its `last` count is, and a digest of the readings if there are more."""
    if len(readings) == 1:
        return last
    return f"{last}, with {len(readings) - 1} more ({crc32(repr(readings).encode()):08x})"


@runtime_checkable
class Series(Protocol):
    """A list of counts that are worked out together. Like a `Job`, it is small and picklable."""

    def name(self) -> str:
        """What is counted. Checkpoints are filed under it, so it never changes."""

    def bound(self, first: int = 0, stop: int | None = None) -> int:
        """A proved upper bound on this slice of the counts."""

    def primes_a_task(self) -> int:
        """How many primes it takes at once."""

    def needs(self) -> Needs:
        """What one task takes."""

    def residue(self, primes: Primes, workspace: Workspace) -> Array2D[np.uint32]:
        """For each prime, every count modulo that prime."""


def tasks_for(series: Series, primes: Sequence[int]) -> list[Primes]:
    size = series.primes_a_task()
    return [tuple(primes[first : first + size]) for first in range(0, len(primes), size)]


class SeriesResidues:
    """A series' primes, and the residues that are known so far."""

    def __init__(self, job: Series, saved: "Checkpoints | None") -> None:
        self.job, self.needs, self._saved, self._name = job, job.needs(), saved, job.name()
        self._primes = primes_for(job.bound())
        self._known: dict[int, Array[np.uint32]] = {}
        for prime in self._primes:
            if saved and (loaded := saved.load(self._name, str(prime))) is not None:
                self._known[prime] = np.array(loaded, np.uint32, ndmin=1)
        note(
            f"{self._name}: {len(self._primes)} residues ({len(self._known)} from checkpoints), "
            f"{job.primes_a_task()} at a time in {format_size(self.needs.memory)}"
        )

    def waiting(self) -> list[Primes]:
        return tasks_for(self.job, [prime for prime in self._primes if prime not in self._known])

    def record(self, primes: Primes, residues: Array2D[np.uint32]) -> None:
        for prime, row in zip(primes, residues, strict=True):
            self._known[prime] = row
            if self._saved:  # a lone count is stored as a number, like a job's
                self._saved.save(self._name, str(prime), row.squeeze().tolist())

    def count(self) -> list[int]:
        """All the counts. Small ones are rebuilt from only as many primes as they need."""
        counts: list[int] = []
        for first in range(0, len(self._known[self._primes[0]]), _REBUILT_AT_ONCE):
            stop_if_cancelled()
            stop = first + _REBUILT_AT_ONCE
            primes = primes_for(self.job.bound(first, stop))
            counts += rebuild_all(primes, np.array([self._known[p][first:stop] for p in primes]))
        return counts


def rebuild_all(primes: Sequence[int], residues: Array2D[np.uint32]) -> list[int]:
    """`rebuild` for each column. Parts are joined in pairs, so that few of them are long."""
    *used, spare = primes
    product = prod(used)
    parts = [
        ((row * np.int64(pow(product // prime % prime, -1, prime)) % prime).astype(object), prime)
        for prime, row in zip(used, residues, strict=False)
    ]
    while len(parts) > 1:
        pairs = zip(parts[::2], parts[1::2], strict=False)
        odd_one = parts[len(parts) // 2 * 2 :]
        parts = [(x * n + y * m, m * n) for (x, m), (y, n) in pairs] + odd_one
    counts = (parts[0][0] % product).tolist()
    return [
        rebuild((product, spare), pair) for pair in zip(counts, residues[-1].tolist(), strict=True)
    ]
