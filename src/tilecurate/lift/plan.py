"""How many more runs a scenario needs. The rule stops as soon as the state is settled."""

from typing import NamedTuple

from tilecurate.lift.interval import Sample, estimate
from tilecurate.model.lift import Series
from tilecurate.model.runs import ARMS, Arm
from tilecurate.model.settings import Settings


class Need(NamedTuple):
    solver: str | None
    arm: Arm
    runs: int


def next_arms(series: Series | None, settings: Settings) -> list[Arm]:
    """The next step: a pair, the arm that is behind, or nothing once the rule has settled it."""
    if not series:
        return list(ARMS)
    lift = series.lift
    if series.pairs >= settings.retire.max_runs:
        return []
    # One bad run can be a fluke, however bad it is.
    confirmed = lift and (lift.state != "harmful" or series.pairs > 1)
    if lift and lift.state != "undecided" and confirmed and (lift.state != "near-zero" or series.fully_judged):
        return []
    return [arm for arm in ARMS if len(series.scored(arm)) == series.pairs]


def runs_to_settle(series: Series | None, solver: str | None, settings: Settings) -> tuple[Need, ...]:
    """The runs that would settle it if they came out like those so far."""
    if series and (not series.current or series.outdated):
        series = None
    have = {arm: len(series.scored(arm)) if series else 0 for arm in ARMS}
    target = max(have.values()) or settings.retire.min_runs
    if series and series.lift:
        samples = [Sample.of(series.scores(arm)) for arm in ARMS]
        for target in range(series.pairs + 1, settings.retire.max_runs + 1):
            baseline, with_context = (_grown(sample, target) for sample in samples)
            if estimate(baseline, with_context, series.dispersion, settings).state != "undecided":
                break
    return tuple(Need(solver, arm, target - runs) for arm, runs in have.items() if runs < target)


def _grown(sample: Sample, runs: int) -> Sample:
    runs = max(runs, sample.runs)
    return Sample(runs, sample.mean, sample.squares * runs / sample.runs)
