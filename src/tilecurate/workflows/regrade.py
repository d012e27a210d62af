"""Scoring stored outputs again with another judge, for `audit` to compare."""

from tilecurate.lift.floor import same_model
from tilecurate.model.runs import Run
from tilecurate.model.tile import Scenario
from tilecurate.readers.outputs import read_outputs
from tilecurate.workflows.inputs import Inputs
from tilecurate.workflows.session import Session


def to_regrade(inputs: Inputs, judge: str) -> list[tuple[Scenario, Run]]:
    """Each solver run once, however many judges have seen it, unless this judge has."""
    found = []
    for scenario in inputs.scenarios:
        runs = (
            [run for run in inputs.runs.get(scenario, []) if not run.stale]
            if scenario.task and scenario.criteria
            else []
        )
        done = {run.identity for run in runs if same_model(run.setup.judge, judge) and run.score is not None}
        waiting = {
            run.identity: run for run in reversed(runs) if run.identity not in done and read_outputs(run, inputs.files)
        }
        found += [(scenario, run) for run in reversed(waiting.values())]
    return found


def regrade(runs: list[tuple[Scenario, Run]], session: Session) -> int:
    """Returns how many were scored."""
    named = {
        f"{scenario.name}, {run.arm}, output {number}": (scenario, run)
        for number, (scenario, run) in enumerate(runs, 1)
    }
    unfinished = session.each(lambda job: session.lab.grade(session.trial(job[0], job[1].setup.solver), job[1]), named)
    return len(named) - len(unfinished)
