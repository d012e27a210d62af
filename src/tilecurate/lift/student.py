"""Student's t, for whole degrees of freedom, without the half second that importing scipy takes."""

from functools import cache
from math import atan, cos, pi, sin, sqrt
from statistics import NormalDist

_EXACT_UP_TO = 200


@cache
def t_975(degrees: int) -> float:
    """The point with 2.5% of the distribution above it."""
    if degrees > _EXACT_UP_TO:  # Fisher's expansion in 1/degrees, good to 1e-8 from here on
        z = NormalDist().inv_cdf(0.975)
        terms = ((z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
        return z + sum(term / degrees**power for power, term in enumerate(terms, 1))
    low, high = 1.9, 13.0
    while high - low > 1e-10:
        middle = (low + high) / 2
        low, high = (middle, high) if _central(middle, degrees) < 0.95 else (low, middle)
    return low


def _central(t: float, degrees: int) -> float:
    """P(|T| < t), by the finite series in the cosine of atan(t / sqrt(degrees))."""
    angle, odd = atan(t / sqrt(degrees)), degrees % 2
    total, term = 0.0, cos(angle) ** odd
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / pi * (angle + sin(angle) * total) if odd else sin(angle) * total
