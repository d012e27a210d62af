"""Distributions against scipy, and what the intervals promise, by seeded simulation."""

import random

import numpy as np
import pytest
from scipy import stats

from tilecurate.lift.interval import Sample, estimate, suite_dispersion
from tilecurate.lift.judges import agreement
from tilecurate.lift.mean import Mean, bootstrap
from tilecurate.lift.student import t_975
from tilecurate.model.settings import Settings


@pytest.mark.parametrize("degrees", [*range(1, 32), 99, 200, 201, 10_000])
def test_students_t(degrees):
    assert t_975(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), abs=1e-7)


@pytest.mark.parametrize("size", [5, 16, 64, 65, 501])
def test_the_bootstrap(size):
    rng = np.random.default_rng(size)
    lifts = rng.exponential(20, size)
    theirs = stats.bootstrap((lifts,), np.mean, method="percentile", n_resamples=20_000, rng=rng)
    assert bootstrap(list(lifts)) == pytest.approx(list(theirs.confidence_interval), abs=0.25 * theirs.standard_error)


def test_coin_tosses_give_newcombes_interval():
    baseline, with_context = [0] * 300 + [100] * 100, [0] * 100 + [100] * 300
    ours = estimate(Sample.of(baseline), Sample.of(with_context), 1, Settings())
    old, new = (stats.binomtest(k, 400).proportion_ci(0.9, "wilson") for k in (100, 300))
    assert ours.low == pytest.approx(50 - 100 * np.hypot(0.75 - new.low, old.high - 0.25), abs=1e-4)


def test_kappa_against_its_contingency_table():
    rng = random.Random(0)
    pairs = [(one, rng.choice([one, one, 0, 0.5, 1])) for one in rng.choices([0, 0.5, 1], k=200)]
    table = stats.contingency.crosstab(*zip(*pairs, strict=True)).count
    weights = abs(np.subtract.outer(range(3), range(3)))
    expected = 1 - (weights * table).sum() / (weights * stats.contingency.expected_freq(table)).sum()
    assert agreement(pairs).kappa == pytest.approx(expected)


def test_a_scenarios_interval_is_symmetric_in_its_arms_and_holds_its_lift():
    rng = random.Random(0)
    for _ in range(500):
        one, other = ([rng.choice([0, 100, rng.uniform(0, 100)]) for _ in range(rng.randint(1, 6))] for _ in "ab")
        samples, dispersion = (Sample.of(one), Sample.of(other)), rng.random()
        lift, swapped = (estimate(*arms, dispersion, Settings()) for arms in (samples, samples[::-1]))
        assert -100.001 <= lift.low <= lift.points <= lift.high <= 100.001
        assert lift.low < lift.high
        assert (swapped.low, swapped.high) == pytest.approx((-lift.high, -lift.low))
        assert samples[0].replacing(one[0], 37) == pytest.approx(Sample.of([37, *one[1:]]), abs=1e-9)


@pytest.mark.parametrize("runs", [1, 2, 3, 6])
def test_a_scenarios_interval_covers_the_true_lift(runs):
    """Each run passes each of eight criteria with its arm's own chance."""
    rng, covered = np.random.default_rng(runs), []
    for _ in range(150):
        chances = rng.beta(2, 0.7, (12, 2))
        suite = [[Sample.of(list(rng.binomial(8, chance, runs) * 12.5)) for chance in arms] for arms in chances]
        dispersion = suite_dispersion(sample for arms in suite for sample in arms)
        for (old, new), arms in zip(chances, suite, strict=True):
            lift = estimate(*arms, dispersion, Settings())
            covered.append(lift.low <= 100 * (new - old) <= lift.high)
    assert 0.89 <= np.mean(covered) <= 0.995


@pytest.mark.parametrize("size", [5, 8, 16])
@pytest.mark.parametrize(
    ("draw", "mean"),
    [(lambda rng: rng.gauss(15, 20), 15), (lambda rng: rng.uniform(0, 40) * (rng.random() < 0.4), 8)],
    ids=["bell-shaped", "mostly at the ceiling"],
)
def test_a_suites_interval_covers_the_true_mean(size, draw, mean):
    rng = random.Random(size)
    intervals = [Mean.of([draw(rng) for _ in range(size)]).interval for _ in range(3000)]
    assert np.mean([low <= mean <= high for low, high in intervals]) >= 0.93
