"""Suites side by side: judges of the same runs, and solvers on the same scenarios."""

from itertools import combinations
from statistics import fmean

from tilecurate.lift.judges import agreement, paired_decisions
from tilecurate.lift.mean import Mean
from tilecurate.lift.suites import Suite
from tilecurate.model.runs import Setup
from tilecurate.reports import audit_shapes as shapes
from tilecurate.reports.data import figure, rounded

MOST_COMPARED = 30


def _without_the_judge(setup: Setup) -> Setup:
    return setup._replace(judge=None, conditions=())


def compare_judges(suites: list[Suite]) -> list[shapes.AgreementData]:
    found: list[shapes.AgreementData] = []
    for one, other in combinations(suites[:MOST_COMPARED], 2):
        shared = [scenario for scenario in one.by_scenario if scenario in other.by_scenario]
        same_runs = _without_the_judge(one.setup) == _without_the_judge(other.setup)
        if not same_runs or one.setup.judge == other.setup.judge or not shared:
            continue
        pairs = paired_decisions(one.series, other.series)
        agreed = agreement(pairs) if pairs else None
        bands = {
            scenario.name: [one.by_scenario[scenario].band, other.by_scenario[scenario].band] for scenario in shared
        }
        found.append(
            {
                "judges": [one.setup.judge, other.setup.judge],
                "study": one.setup.study,
                "solver": one.setup.solver,
                "decisions": len(pairs),
                "exact": figure(agreed.exact if agreed else None),
                "kappa": round(agreed.kappa, 3) if agreed and agreed.kappa is not None else None,
                "pass_everything": figure(agreed.pass_everything if agreed else None),
                "band_changes": [
                    {"scenario": name, "bands": both} for name, both in bands.items() if both[0] != both[1]
                ],
            }
        )
    return found


def compare_solvers(labels: dict[Suite, str]) -> list[shapes.SolverPair]:
    """A pair is ranked only when all else was equal and the gap is outside the noise."""
    found: list[shapes.SolverPair] = []
    for one, other in combinations(list(labels)[:MOST_COMPARED], 2):
        lifts = {
            each: (lift, other.by_scenario[each]) for each, lift in one.by_scenario.items() if each in other.by_scenario
        }
        if one.setup.solver == other.setup.solver or not lifts:
            continue
        gap = Mean.of([first.points - second.points for first, second in lifts.values()])
        low, high = gap.interval or (None, None)
        comparable = one.setup._replace(solver=None) == other.setup._replace(solver=None) and not (
            one.void or other.void
        )
        before = fmean(first.baseline - second.baseline for first, second in lifts.values())
        found.append(
            {
                "suites": [labels[one], labels[other]],
                "scenarios": len(lifts),
                "difference": rounded(gap.value),
                "low": figure(low),
                "high": figure(high),
                "comparable": comparable,
                "gains_more": labels[one if gap.sign > 0 else other] if comparable and gap.sign else None,
                "order_inverts": before * (before + gap.value) < 0,
                "inversions": [
                    {"scenario": scenario.name, "lifts": [rounded(first.points), rounded(second.points)]}
                    for scenario, (first, second) in lifts.items()
                    if first.points * second.points < 0 and "none" not in (first.band, second.band)
                ],
            }
        )
    return found
