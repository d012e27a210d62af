"""The single decisions that a conclusion hangs on, and a sample of the rest to trace by hand."""

import random
from typing import NamedTuple

from tilecurate.lift.interval import Sample, estimate
from tilecurate.lift.mean import Mean
from tilecurate.model.lift import Lift, Series
from tilecurate.model.runs import ARMS, Decision, Run

_SAMPLE = 10


class Cited(NamedTuple):
    series: Series
    run: Run
    decision: Decision


class Hinge(NamedTuple):
    cited: Cited
    share: float
    """What the decision would have to be."""
    lift: Lift
    """The scenario's lift then."""
    mean: float
    crosses_zero: bool


def hinges(series: Series, mean: Mean, unit_lift: float, members: int, steps: tuple[float, ...]) -> list[Hinge]:
    """`unit_lift` is what the scenario's family, of `members` scenarios, adds to the mean."""
    now, found = series.lift, []
    assert now
    samples = {arm: Sample.of(series.scores(arm)) for arm in ARMS}
    outcomes: dict[tuple[str, float, float], tuple[Lift, Mean] | None] = {}

    def outcome(run: Run, old: float, new: float) -> tuple[Lift, Mean] | None:
        changed = samples | {run.arm: samples[run.arm].replacing(old, new)}
        then = estimate(changed["baseline"], changed["with-context"], series.dispersion, series.scenario.tile.settings)
        moved = mean.changed(unit_lift, unit_lift + (then.points - now.points) / members)
        alters_verdict = then.band != now.band or (then.state == "near-zero") != (now.state == "near-zero")
        return (then, moved) if alters_verdict or moved.sign != mean.sign else None

    for run in series.scored("baseline") + series.scored("with-context"):
        total, possible = (run.total or 0, sum(each.weight or 0 for each in run.decisions if each.share is not None))
        for decision in run.decisions:
            if (share := decision.share) is None or not decision.weight:
                continue
            for other in steps if share < 0.5 else reversed(steps):  # the nearest change first
                key = (run.arm, total, total + 100 * (other - share) * decision.weight / possible)
                if key not in outcomes:
                    outcomes[key] = outcome(run, *key[1:])
                if other != share and (result := outcomes[key]):
                    found.append(
                        Hinge(
                            Cited(series, run, decision), other, result[0], result[1].value, result[1].sign != mean.sign
                        )
                    )
                    break
    return found


def sample_to_trace(suite: list[Series]) -> list[Cited]:
    """Seeded, so that two people trace the same ones."""
    runs = [(series, run) for series in suite for arm in ARMS for run in series.scored(arm) if run.decisions]
    rng = random.Random(0)
    picked = [runs[at] for at in sorted(rng.sample(range(len(runs)), min(_SAMPLE, len(runs))))]
    return [Cited(series, run, rng.choice(run.decisions)) for series, run in picked]
