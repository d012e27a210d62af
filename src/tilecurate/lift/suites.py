"""Series gathered into suites: one for each study, solver, judge, harness, version and set of conditions."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from tilecurate.lift.interval import Sample
from tilecurate.lift.mean import Mean
from tilecurate.lift.series import Measured
from tilecurate.model.lift import Lift, Series
from tilecurate.model.runs import ARMS, Run, Setup
from tilecurate.model.tile import Scenario


class Unit(NamedTuple):
    """What counts once in the mean: a scenario, or a family of restatements."""

    name: str
    members: list[Series]
    baseline: float
    with_context: float

    @property
    def lift(self) -> float:
        return self.with_context - self.baseline


@dataclass(eq=False)
class Suite:
    setup: Setup
    series: list[Series]

    @cached_property
    def lifts(self) -> dict[Series, Lift]:
        return {series: series.lift for series in self.series if series.lift}

    @cached_property
    def by_scenario(self) -> dict[Scenario, Lift]:
        return {series.scenario: lift for series, lift in self.lifts.items()}

    @cached_property
    def units(self) -> list[Unit]:
        return _units({series: (lift.baseline, lift.with_context) for series, lift in self.lifts.items()})

    @cached_property
    def mean(self) -> Mean:
        return Mean.of([unit.lift for unit in self.units])

    @property
    def runs(self) -> list[Run]:
        return [run for series in self.series for run in series.runs]

    @property
    def void(self) -> str | None:
        return next((series.void for series in self.series if series.void), None)

    def lift_with_failures(self) -> float | None:
        """The mean if failed runs counted at whatever score they were given."""
        means = {}
        for series in self.series:
            arms = [[run.total for run in series.runs if run.arm == arm and run.total is not None] for arm in ARMS]
            if all(arms):
                means[series] = (fmean(arms[0]), fmean(arms[1]))
        return fmean(unit.lift for unit in _units(means)) if means else None

    def spread(self) -> float | None:
        """The pooled standard deviation between repeats of one arm. Single runs have none."""
        samples = [Sample.of(scores) for series in self.series for arm in ARMS if len(scores := series.scores(arm)) > 1]
        return (
            100 * sqrt(sum(each.squares for each in samples) / sum(each.runs - 1 for each in samples))
            if samples
            else None
        )

    def domains(self) -> dict[str, tuple[int, float, float]]:
        """For each domain: its scenarios, and the mean of their scores on its criteria in each arm."""
        scores: dict[str, list[list[float]]] = defaultdict(list)
        for series in self.lifts:
            points: dict[str, list[list[float]]] = defaultdict(lambda: [[0, 0], [0, 0]])
            for side, arm in enumerate(ARMS):
                for run in series.scored(arm):
                    for decision in run.decisions:
                        if decision.domain and decision.share is not None and decision.weight:
                            points[decision.domain][side][0] += decision.share * decision.weight
                            points[decision.domain][side][1] += decision.weight
            for domain, arms in points.items():
                if all(possible for _, possible in arms):
                    scores[domain].append([100 * earned / possible for earned, possible in arms])
        return {
            domain: (len(rows), fmean(row[0] for row in rows), fmean(row[1] for row in rows))
            for domain, rows in sorted(scores.items())
        }


def _units(means: dict[Series, tuple[float, float]]) -> list[Unit]:
    families: dict[tuple[str, str], list[Series]] = defaultdict(list)
    for series in means:
        scenario = series.scenario
        families[scenario.tile.path, scenario.settings.family or scenario.name].append(series)
    return [
        Unit(name, members, fmean(means[each][0] for each in members), fmean(means[each][1] for each in members))
        for (_, name), members in families.items()
    ]


def gather(measured: Measured, scenarios: list[Scenario]) -> list[Suite]:
    """Canaries count in no mean. Where a scenario has several series under one setup, the soundest stands for it."""
    members: dict[Setup, dict[Scenario, Series]] = defaultdict(dict)
    for scenario in scenarios:
        for series in measured.get(scenario, []) if not scenario.settings.canary else []:
            rival = members[series.setup].setdefault(scenario, series)
            members[series.setup][scenario] = max(rival, series, key=_soundness)
    return [Suite(setup, list(chosen.values())) for setup, chosen in members.items()]


def _soundness(series: Series) -> tuple[object, ...]:
    return series.lift is not None, not series.void, not series.stale, not series.outdated, series.pairs
