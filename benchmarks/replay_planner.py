"""Replay the noise of ../shared/data/paper/runs-by-solver.csv through `recheck`'s planner.

    python benchmarks/replay_planner.py [REPLAYS]

A scenario's recorded repeats stand for its true distribution, and each simulated run is drawn from them. Uniform
repeats are judged in two ways: by their mean alone, and by the same interval as the planner's runs.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from tilecurate.lift.plan import next_arms
from tilecurate.lift.series import measure
from tilecurate.lift.suites import gather
from tilecurate.model.runs import ARMS
from tilecurate.model.settings import Settings
from tilecurate.workflows.inputs import Request, load

RECORDED = Path(__file__).resolve().parents[2] / "shared/data/paper/runs-by-solver.csv"


def by_the_planner(series):
    return next_arms(series, Settings())


def uniformly(repeats):
    return lambda series: ARMS if series.pairs < repeats else []


def replay(suite, ask, rng):
    """Pairs of a recorded series and a simulated one, which starts with one pair and gets the runs that `ask` wants."""
    runs, asked = {series.scenario: [] for series in suite}, dict.fromkeys(suite, ARMS)
    while any(asked.values()):
        for series, arms in asked.items():
            runs[series.scenario] += [replace(rng.choice(series.scored(arm))) for arm in arms]
        measured = measure(runs)
        # A scenario that is settled stays so, as it does within one `recheck`.
        asked = {series: ask(measured[series.scenario][0]) for series, arms in asked.items() if arms}
    return [(series, measured[series.scenario][0]) for series in suite]


def print_row(name, outcomes, is_near_zero):
    real, none = (
        fmean(is_near_zero(simulated.lift) for recorded, simulated in outcomes if recorded.lift.band in bands)
        for bands in (("weak", "healthy"), ("none",))
    )
    print(f"| {name} | {fmean(simulated.pairs for _, simulated in outcomes):.2f} | {real:.1%} | {none:.1%} |")


def main(replays):
    inputs, rng = load(Request(str(RECORDED.parent), (str(RECORDED),)), tile_optional=True), random.Random(0)
    suites = [[each for each in suite.series if each.pairs > 1] for suite in gather(inputs.measured, inputs.scenarios)]
    print(f"{sum(map(len, suites))} scenarios, {replays} replays\n")
    print("| Plan | Runs an arm | Real lifts judged near zero | Near-zero lifts judged so |\n|---|--:|--:|--:|")
    plans = {"The planner": by_the_planner} | {f"Uniform {repeats}": uniformly(repeats) for repeats in range(1, 7)}
    for name, ask in plans.items():
        outcomes = [pair for suite in suites * replays if suite for pair in replay(suite, ask, rng)]
        if name[-1] not in "12":  # the interval never settles on fewer than three
            print_row(name, outcomes, lambda lift: lift.state == "near-zero")
        if ask is not by_the_planner:
            print_row(f"{name}, by the mean alone", outcomes, lambda lift: lift.band == "none")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
