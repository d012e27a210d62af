"""The 90% interval of one scenario's lift, and its band and state.

Repeats are often identical, so a t or bootstrap interval would have no width. Each arm gets Wilson
score limits instead, with one run counted as 1/phi trials, and the two are joined as in Newcombe's
method for a difference of proportions. docs/verdicts.md has the formulas.
"""

from collections.abc import Iterable
from math import hypot, sqrt
from typing import NamedTuple

from tilecurate.model.lift import Band, Lift, State
from tilecurate.model.settings import Settings

_Z = 1.6448536


class Sample(NamedTuple):
    """One arm's scores, scaled to 0..1."""

    runs: int
    mean: float
    squares: float

    @classmethod
    def of(cls, scores: list[float]) -> "Sample":
        mean = sum(scores) / len(scores)
        return cls(len(scores), mean / 100, sum([(score - mean) ** 2 for score in scores]) / 100**2)

    def replacing(self, old: float, new: float) -> "Sample":
        """With one run's score changed."""
        shift = (new - old) / 100
        mean = self.mean + shift / self.runs
        return Sample(self.runs, mean, max(self.squares + shift * ((new + old) / 100 - mean - self.mean), 0))

    @property
    def binomial(self) -> float:
        """What `squares` would be if each run were a coin toss."""
        return (self.runs - 1) * self.mean * (1 - self.mean) + self.squares / self.runs


def suite_dispersion(samples: Iterable[Sample]) -> float:
    squares, binomial = 0.125, 0.5
    for sample in samples:
        squares, binomial = squares + sample.squares, binomial + sample.binomial
    return squares / binomial


def estimate(baseline: Sample, with_context: Sample, dispersion: float, settings: Settings) -> Lift:
    squares, binomial = baseline.squares + with_context.squares, baseline.binomial + with_context.binomial
    phi = min(max((0.5 * dispersion + squares) / (0.5 + binomial), 0.15), 1)
    base_below, base_above = _wilson_margins(baseline, phi)
    with_below, with_above = _wilson_margins(with_context, phi)
    # Rounded so that a lift of exactly 10 is not 9.999999 and in the band below.
    points = round(100 * (with_context.mean - baseline.mean), 9)
    low, high = points - 100 * hypot(with_below, base_above), points + 100 * hypot(with_above, base_below)
    band = band_of(points, settings)
    state: State = "undecided"
    if band in ("healthy", "weak"):
        state = "real" if low > 0 else "provisional"
    elif band == "harmful" and high < 0:
        state = "harmful"
    elif band == "none" and high < settings.retire.max_upper:
        state = "near-zero" if min(baseline.runs, with_context.runs) >= settings.retire.min_runs else state
    return Lift(round(100 * baseline.mean, 9), round(100 * with_context.mean, 9), points, low, high, band, state)


def band_of(points: float, settings: Settings) -> Band:
    if points >= settings.bands.weak:
        return "healthy" if points >= settings.bands.healthy else "weak"
    return "none" if points > -settings.bands.weak else "harmful"


def _wilson_margins(sample: Sample, phi: float) -> tuple[float, float]:
    t, mean = _Z**2 * phi / sample.runs, sample.mean
    reach = sqrt(max(t * mean * (1 - mean), 0) + t**2 / 4)
    return mean - (mean + t / 2 - reach) / (1 + t), (mean + t / 2 + reach) / (1 + t) - mean
