"""As many kings as fit on a cylinder of R by C blocks, in time R * C^3.

Around the cylinder, a row's kings are all on the left of their blocks or all on the right. So a
placement is a side for each row, and a closed walk of the C columns' splits over the heights 0 to
R. Where two rows differ, the walk may not jump over the height between them in one direction.
Like Matsuo's method for A137432, this one adds a height at a time.

For given sides, the closed walks number C times the coefficient of x^C in -sum log(1 - t(h)). The
t(h) are the pivots of the walk's matrix: t(0) = x, and the next is t / (1 - t), or x / (1 - t) if
the rows differ. Let m[k] be the sum of t^k over all choices of sides so far, a series in x.
Dividing by 1 - t is a sum over the m[j] from j = k on. If that is done k times over, giving s,

    the next m[k] = s[k] + x^k * s[0]
"""

from typing import NamedTuple

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.kings.modular.arithmetic import add_mod
from unriddle.kings.modular.jobs import Needs, Workspace
from unriddle.kings.modular.series import Primes, name_of
from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.native.bits import i64

_ADD_SECONDS, _TERM_SECONDS = 0.15e-9, 6e-9  # on a desktop core


class Cylinders(NamedTuple):
    """The counts of full placements on cylinders of these sizes: (rows, columns) of blocks."""

    sizes: tuple[tuple[int, int], ...]

    def name(self) -> str:
        rows, columns = self.sizes[-1]
        return name_of(f"full placements on {2 * columns}x{2 * rows}, sides joined", self.sizes)

    def bound(self, first: int = 0, stop: int | None = None) -> int:
        rows, columns = Cylinders(self.sizes[first:stop])._largest()
        return int((rows + 1) ** columns) << rows

    def primes_a_task(self) -> int:
        return 1

    def needs(self) -> Needs:
        rows, columns = self._largest()
        height = columns**3 / 4 * _ADD_SECONDS + columns**2 * _TERM_SECONDS
        return Needs(4 * (columns + 1) * (2 * columns + rows + 3), rows * height, shareable=False)

    def residue(self, primes: Primes, workspace: Workspace) -> Array2D[np.uint32]:
        (prime,), (rows, columns) = primes, self._largest()
        powers, sums = allocate((2, columns + 1, columns + 1), np.uint32)
        np.fill_diagonal(powers, 1)
        counts = np.ones((rows + 1, columns + 1), np.uint32)
        inverses = np.array([k and pow(k, -1, prime) for k in range(columns + 1)], np.int64)
        walks = Walks(powers, sums, counts, inverses, prime)
        workspace.run(lambda *span: add_rows(walks, *span), rows, self.needs().seconds, False)
        return counts[*np.transpose(self.sizes)][None]

    def _largest(self) -> tuple[int, int]:
        return max(rows for rows, _ in self.sizes), max(columns for _, columns in self.sizes)


class Walks(NamedTuple):
    """Series by [k, power of x]. The one for t^k has no power below k."""

    powers: Array2D[np.uint32]  # m
    sums: Array2D[np.uint32]  # s
    counts: Array2D[np.uint32]  # by [rows, columns]
    inverses: Const[Array[np.int64]]
    prime: int


@helper
def _add_series(target: Array[np.uint32], source: Array[np.uint32], prime: int) -> None:
    for power in range(len(target)):
        target[power] = add_mod(target[power], source[power], prime)


@helper
def _next_height(walks: Walks) -> None:
    powers, sums, size = walks.powers, walks.sums, len(walks.powers)
    for k in range(size):
        for power in range(size):
            sums[k, power], powers[k, power] = powers[k, power], 0
    for k in range(size):
        for j in range(size - 2 if k else -1, -1, -1):
            stop = size if j >= k else size - k  # those below k only go on to serve s[0]
            _add_series(sums[j, j + 1 : stop], sums[j + 1, j + 1 : stop], walks.prime)
        _add_series(powers[k, k:], sums[k, k:], walks.prime)
        _add_series(powers[k, k:], sums[0], walks.prime)


@kernel
def add_rows(walks: Walks, first: int, stop: int) -> None:
    """Go on from the cylinders of `first` rows to those of `stop` rows."""
    counts, prime = walks.counts, walks.prime
    for rows in range(first, stop):
        _next_height(walks)
        for columns in range(1, len(walks.powers)):
            logarithm = 0
            for k in range(1, columns + 1):
                logarithm += i64(walks.powers[k, columns]) * walks.inverses[k] % prime
            earlier = 2 * i64(counts[rows, columns])  # for either side of the new row
            counts[rows + 1, columns] = (earlier + logarithm % prime * columns) % prime
