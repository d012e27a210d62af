"""One suite's figures as plain data."""

from collections import Counter
from statistics import fmean

from tilecurate.lift import decisions
from tilecurate.lift.mean import bootstrap, smallest_visible_lift
from tilecurate.lift.suites import Suite
from tilecurate.lift.validity import unstated
from tilecurate.model.runs import ARMS, Run
from tilecurate.reports import audit_shapes as shapes
from tilecurate.reports.data import figure, lift_data, rounded

_MOST_HINGES = 50


def suite_data(suite: Suite, label: str, recorded: Suite | None) -> shapes.SuiteData:
    """`recorded` is the same suite before corrections, if there are any."""
    setup, runs, figures = suite.setup, suite.runs, _figures(suite)
    headroom = None if figures["baseline"] is None else rounded(100 - figures["baseline"])
    needed = smallest_visible_lift(len(suite.units))
    failed = Counter(run.failure[:60] for run in runs if run.failure)
    hinges = _hinges(suite)
    unit_of = {series: unit.name for unit in suite.units for series in unit.members}
    changed = recorded and recorded.by_scenario != suite.by_scenario
    return {
        "label": label,
        "study": setup.study,
        "solver": setup.solver,
        "judge": setup.judge,
        **figures,
        "harness": setup.harness,
        "version": setup.version,
        "conditions": dict(setup.conditions),
        "unstated": unstated(runs[0]),
        "void": suite.void,
        "size": len(suite.units),
        "runs": len(runs),
        "headroom": headroom,
        "too_small": headroom is not None and not suite.mean.sign and (needed is None or needed >= headroom),
        "repeat_sd": figure(suite.spread()),
        "usage": {arm: _usage([run for run in runs if run.arm == arm]) for arm in ARMS},
        "clock": next((run.clock for run in runs if run.clock), None),
        "failed": {
            "runs": failed.total(),
            "statuses": dict(failed),
            "lift_as_scored": figure(suite.lift_with_failures()) if failed else None,
        },
        "as_recorded": _figures(recorded) if recorded and changed else None,
        "leave_one_out": _leave_one_out(suite),
        "hinge_count": len(hinges),
        "hinges": [_hinge(hinge) for hinge in hinges[:_MOST_HINGES]],
        "trace": [_decision(cited) for cited in decisions.sample_to_trace(suite.series)],
        "domains": [
            {
                "domain": name,
                "scenarios": size,
                "baseline": rounded(old),
                "with_context": rounded(new),
                "lift": rounded(new - old),
            }
            for name, (size, old, new) in suite.domains().items()
        ],
        "scenarios": [
            {
                "name": series.scenario.name,
                "unit": unit_of.get(series, series.scenario.name),
                "difficulty": series.scenario.settings.difficulty,
                "hidden": series.scenario.settings.hidden,
                "lift": lift_data(series),
            }
            for series in suite.series
        ],
    }


def _figures(suite: Suite) -> shapes.Figures:
    units, mean = suite.units, suite.mean
    low, high = mean.interval or (None, None)
    resampled = bootstrap([unit.lift for unit in units])
    top = max(units, key=lambda unit: unit.lift if mean.total >= 0 else -unit.lift, default=None)
    return {
        "baseline": rounded(fmean(unit.baseline for unit in units)) if units else None,
        "with_context": rounded(fmean(unit.with_context for unit in units)) if units else None,
        "lift": rounded(mean.value) if units else None,
        "low": figure(low),
        "high": figure(high),
        "bootstrap": [rounded(end) for end in resampled] if resampled else None,
        "ceiling": sum(min(unit.baseline, unit.with_context) >= 100 - 1e-6 for unit in units),
        "top": None
        if top is None
        else {
            "scenario": top.name,
            "lift": rounded(top.lift),
            "mean_without": rounded(mean.without(top.lift).value) if len(units) > 1 else None,
        },
    }


def _leave_one_out(suite: Suite) -> list[shapes.LeftOut]:
    """The scenarios that move the mean most come first."""
    rows: list[shapes.LeftOut] = []
    for unit in (
        sorted(suite.units, key=lambda unit: -abs(unit.lift - suite.mean.value)) if len(suite.units) > 1 else []
    ):
        rest = suite.mean.without(unit.lift)
        low, high = rest.interval or (None, None)
        rows.append(
            {
                "scenario": unit.name,
                "lift": rounded(unit.lift),
                "mean_without": rounded(rest.value),
                "low": figure(low),
                "high": figure(high),
            }
        )
    return rows


def _usage(runs: list[Run]) -> shapes.Usage:
    def mean(values: list[float | None]) -> float | None:
        known = [value for value in values if value is not None]
        return round(fmean(known), 6) if known else None

    return {
        "cost_usd": mean([run.cost for run in runs]),
        "tokens": mean([run.tokens for run in runs]),
        "seconds": mean([run.seconds for run in runs]),
    }


def _hinges(suite: Suite) -> list[decisions.Hinge]:
    graded_in_parts = any(0 < (each.share or 0) < 1 for run in suite.runs for each in run.decisions)
    steps = (0.0, 0.5, 1.0) if graded_in_parts else (0.0, 1.0)
    found = [
        hinge
        for unit in suite.units
        for series in unit.members
        for hinge in decisions.hinges(series, suite.mean, unit.lift, len(unit.members), steps)
    ]
    return sorted(
        found,
        key=lambda hinge: (
            not hinge.crosses_zero,
            abs(hinge.share - (hinge.cited.decision.share or 0)),
            -abs(hinge.mean - suite.mean.value),
        ),
    )


def _decision(cited: decisions.Cited) -> shapes.DecisionData:
    series, run, decision = cited
    return {
        "scenario": series.scenario.name,
        "arm": run.arm,
        "repeat": run.repeat,
        "criterion": decision.criterion,
        "share": figure(decision.share),
        "reasoning": decision.reasoning[:600],
    }


def _hinge(hinge: decisions.Hinge) -> shapes.HingeData:
    return {
        **_decision(hinge.cited),
        "changed_to": hinge.share,
        "band_then": hinge.lift.band,
        "lift_then": rounded(hinge.lift.points),
        "mean_then": rounded(hinge.mean),
        "effect": "interval" if hinge.crosses_zero else "verdict",
    }
