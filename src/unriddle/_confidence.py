"""The confidence interval of a mean, by Student's t."""

from collections.abc import Sequence
from math import cos, pi, sin, sqrt, tan

MOST_DEGREES = 2000  # Past this, t changes only in its fourth digit.


def margin(sample: Sequence[float], confidence: float) -> float:
    """Half the width of the confidence interval around the mean of two or more values."""
    from statistics import stdev  # only here, since it would slow every start of `2048`

    t = critical_t(confidence, min(len(sample) - 1, MOST_DEGREES))
    return t * stdev(sample) / sqrt(len(sample))


def critical_t(confidence: float, degrees: int) -> float:
    """The t such that Student's distribution has `confidence` between -t and t."""
    low, high = 0.0, pi / 2
    for _ in range(40):
        angle = (low + high) / 2
        low, high = (angle, high) if _share_within(angle, degrees) < confidence else (low, angle)
    return sqrt(degrees) * tan(low)


def _share_within(angle: float, degrees: int) -> float:
    """P(|T| < sqrt(degrees) * tan(angle)), which is a finite series for whole degrees."""
    odd = degrees % 2
    total, term = 0.0, cos(angle) if odd else 1.0
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + sin(angle) * total) * 2 / pi if odd else sin(angle) * total
