"""From what was read to a verdict for each scenario."""

from __future__ import annotations

from collections.abc import Iterator

from tilecurate.diagnosis import Facts, decide
from tilecurate.evidence.demands import Case
from tilecurate.evidence.index import Indexes
from tilecurate.evidence.reading import Reading, read
from tilecurate.evidence.salvage import Outputs
from tilecurate.evidence.task import Task
from tilecurate.model.lift import Series
from tilecurate.model.runs import ARMS
from tilecurate.model.tile import Scenario, Tile
from tilecurate.readers.outputs import read_outputs
from tilecurate.templating import say
from tilecurate.text.terms import words
from tilecurate.workflows.inputs import Inputs
from tilecurate.workflows.items import Item


def case_of(scenario: Scenario, indexes: Indexes) -> Case | None:
    if not scenario.task or not scenario.criteria or scenario.problem:
        return None
    return Case(scenario, Task(scenario, scenario.task), indexes.of(scenario.tile, scenario.skill))


def examine(inputs: Inputs, indexes: Indexes | None = None, scenarios: list[Scenario] | None = None) -> list[Item]:
    """A verdict for each scenario, in the suite's order."""
    return list(each_examined(inputs, inputs.scenarios if scenarios is None else scenarios, indexes))


def each_examined(inputs: Inputs, scenarios: list[Scenario], indexes: Indexes | None = None) -> Iterator[Item]:
    """One at a time, so that a caller that keeps only the conclusions does not hold every reading."""
    indexes = indexes or Indexes()
    for scenario in scenarios:
        lead = inputs.floor.lead(scenario)
        others = [series for series in inputs.measured.get(scenario, []) if series is not lead]
        facts = Facts(scenario, inputs.floor.of(scenario), lead, others)
        if case := case_of(scenario, indexes):
            facts.reading = read(case, lead)
            facts.reading.outputs = (
                _outputs(lead, inputs) if facts.reading.measured and not facts.reading.strict else None
            )
        remarks = _apply_experiments(facts.reading, inputs) if facts.reading else []
        author = "experiment" if facts.reading and (facts.reading.ruled_in or facts.reading.ruled_out) else "rules"
        yield Item(facts, decide(facts), author, remarks)


def _outputs(lead: Series | None, inputs: Inputs) -> Outputs | None:
    if not lead:
        return None
    baseline, with_context = (
        [
            words(" ".join(read_outputs(run, inputs.files).values()))
            for run in lead.scored(arm)
            if run.outputs or run.answer
        ]
        for arm in ARMS
    )
    return Outputs(baseline, with_context) if any(baseline) and any(with_context) else None


def _apply_experiments(reading: Reading, inputs: Inputs) -> list[str]:
    """The latest outcome for each hypothesis, while the scenario and the tile are as they were tested."""
    scenario, remarks = reading.case.scenario, []
    latest = {
        experiment.hypothesis: experiment
        for experiment in inputs.experiments.get(scenario.lasting_path, [])
        if (experiment.fingerprint, experiment.tile_hash) == (scenario.fingerprint, scenario.tile.version)
    }
    for hypothesis, experiment in latest.items():
        remarks.append(
            say(
                "verdict.note_experiment", hypothesis=hypothesis, outcome=experiment.outcome, summary=experiment.summary
            )
        )
        if experiment.outcome == "refuted":
            reading.ruled_out.add(hypothesis)
        elif experiment.outcome == "confirmed" and hypothesis in ("task-leak", "generic-criteria"):
            reading.ruled_in = "task-leak" if hypothesis == "task-leak" else "generic-criteria"
    return remarks


def last_of_their_skill(skills: dict[str, str | None], retiring: set[str], inputs: Inputs) -> dict[str, str]:
    """A note for each retirement that, with the others, leaves a skill untested. Scenarios go by name."""
    indexes, tested = Indexes(), set[tuple[Tile, str | None]]()
    for scenario in inputs.project.scenarios if retiring else []:
        if scenario.name not in skills:  # outside the folder that was asked about
            tested.add((scenario.tile, case.skill if (case := case_of(scenario, indexes)) else scenario.skill))
        elif scenario.name not in retiring:
            tested.add((scenario.tile, skills[scenario.name]))
    return {
        each.name: say("verdict.note_last_scenario", skill=skills[each.name])
        for each in inputs.project.scenarios
        if each.name in retiring and skills[each.name] and (each.tile, skills[each.name]) not in tested
    }
