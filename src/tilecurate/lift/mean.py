"""The mean lift of a suite, and how far it can be trusted."""

import random
from math import sqrt
from typing import NamedTuple

from tilecurate.lift.student import t_975

# A few scenarios that happen to agree would give a needle-thin interval. Adding one deviation of
# 25 points keeps the coverage near 95% for 5 to 16 scenarios, where the bootstrap's falls to 63%.
PRIOR_SQUARES = 25.0**2
RESAMPLES = 10_000
_SEED = 0
_DRAW_ONE_BY_ONE = 64


class Mean(NamedTuple):
    """Enough to give the interval, and to change one lift without going over the rest."""

    size: int
    total: float
    total_of_squares: float

    @classmethod
    def of(cls, lifts: list[float]) -> "Mean":
        return cls(len(lifts), sum(lifts), sum(lift * lift for lift in lifts))

    @property
    def value(self) -> float:
        return self.total / self.size

    @property
    def interval(self) -> tuple[float, float] | None:
        """95%. One scenario has none."""
        if self.size < 2:
            return None
        squares = max(self.total_of_squares - self.total**2 / self.size, 0)
        reach = t_975(self.size - 1) * sqrt(squares + PRIOR_SQUARES) / self.size
        return self.value - reach, self.value + reach

    @property
    def sign(self) -> int:
        """1 or -1 when the interval is wholly on that side of zero, else 0."""
        low, high = self.interval or (0, 0)
        return (low > 0) - (high < 0)

    def without(self, lift: float) -> "Mean":
        return Mean(self.size - 1, self.total - lift, self.total_of_squares - lift * lift)

    def changed(self, old: float, new: float) -> "Mean":
        return Mean(self.size, self.total - old + new, self.total_of_squares - old * old + new * new)


def smallest_visible_lift(size: int) -> float | None:
    """The least mean lift whose interval could exclude zero, were every scenario to gain the same."""
    interval = Mean(size, 0, 0).interval
    return interval and interval[1]


def bootstrap(lifts: list[float]) -> tuple[float, float] | None:
    """The seeded 95% percentile interval of the mean, which papers quote."""
    if len(lifts) < 2:
        return None
    totals = sorted(_resampled_totals(sorted(lifts), len(lifts), random.Random(_SEED)))
    return totals[RESAMPLES // 40] / len(lifts), totals[-RESAMPLES // 40 - 1] / len(lifts)


def _resampled_totals(lifts: list[float], draws: int, rng: random.Random) -> list[float]:
    """Totals of `draws` lifts. A large total is the sum of two smaller ones, picked from their own resamples.

    Centring each half keeps its sampling error from being doubled at every level.
    """
    if draws <= _DRAW_ONE_BY_ONE:
        # Balanced (Davison, Hinkley and Schechtman, 1986): each draw takes every lift equally often over
        # the resamples, so that the seed moves the ends less.
        column = lifts * (RESAMPLES // len(lifts)) + rng.sample(lifts, RESAMPLES % len(lifts))
        columns = [sorted(column, key=lambda _: rng.random()) for _ in range(draws)]
        return list(map(sum, zip(*columns, strict=True)))
    halves = _resampled_totals(lifts, draws // 2, rng)
    drift = sum(halves) / RESAMPLES - draws // 2 * sum(lifts) / len(lifts)
    odd = rng.choices(lifts, k=RESAMPLES) if draws % 2 else [0.0] * RESAMPLES
    others = rng.sample(halves, RESAMPLES)
    return [one + other + extra - 2 * drift for one, other, extra in zip(halves, others, odd, strict=True)]
