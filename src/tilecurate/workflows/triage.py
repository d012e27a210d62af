"""From what was read to a verdict for each scenario."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from tilecurate.diagnosis import Facts, Verdict, decide
from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.index import Indexes
from tilecurate.evidence.reading import SALVAGEABLE, Reading, read
from tilecurate.evidence.salvage import Outputs
from tilecurate.evidence.task import Task
from tilecurate.model.lift import Series
from tilecurate.model.patch import Patch
from tilecurate.model.runs import ARMS
from tilecurate.model.tile import Scenario, Tile
from tilecurate.readers.outputs import read_outputs
from tilecurate.templating import say
from tilecurate.text.display import count, listed
from tilecurate.text.source import Span
from tilecurate.text.terms import words
from tilecurate.workflows.inputs import Inputs

if TYPE_CHECKING:
    from tilecurate.patches.skill import Placements


class Evidence(NamedTuple):
    role: Literal["leak", "prescription", "criterion"]
    span: Span


@dataclass
class Delivery:
    """What became of a scenario's patch."""

    patch: Patch | None = None
    diff: str = ""
    unwritten: str | None = None
    """What a person has to write, where there is no patch."""
    branch: str | None = None
    status: str | None = None
    skipped: str | None = None


@dataclass(eq=False)
class Item:
    facts: Facts
    verdict: Verdict
    author: str = "rules"
    """Whose diagnosis it is: the rules', an experiment's, or a second opinion's."""
    remarks: list[str] = field(default_factory=list)
    reword: Callable[[Placements], Patch | None] | None = None
    """Gives a second opinion's own patch, if it has one that passes the checks."""
    delivery: Delivery = field(default_factory=Delivery)

    @property
    def scenario(self) -> Scenario:
        return self.facts.scenario

    @property
    def skill(self) -> str | None:
        return self.facts.reading.case.skill if self.facts.reading else self.scenario.skill

    @property
    def confidence(self) -> float | None:
        reading = self.facts.reading
        return reading.confidence(self.verdict.cause) if reading and self.verdict.cause else None

    @cached_property
    def evidence(self) -> list[Evidence]:
        """The strongest first. Not to be read before the verdict is final."""
        reading, verdict = self.facts.reading, self.verdict
        if not reading:
            return []
        found: list[Evidence] = []
        if verdict.rule == "not_activated":
            skills = [skill for skill in self.scenario.tile.skills if skill.name == reading.case.skill]
            return [Evidence("prescription", skill.description.whole()) for skill in skills[:1] if skill.description]
        for fix in [fix for fix in reading.fixes if verdict.owner and fix.owner == verdict.owner][:3]:
            quoted = fix.demand.passages[:1] if fix.why not in ("not-prescribed", "unseen") else []
            found += _criteria([fix.demand]) + [Evidence("prescription", passage.span) for passage in quoted]
        if verdict.cause == "task-leak":
            found += [Evidence("leak", suspect.statement.span) for suspect in reading.leaks[:5]]
            found += _criteria([supply.demand for suspect in reading.leaks[:2] for supply in suspect.gives[:1]])
        elif verdict.cause == "generic-criteria" or verdict.rule == "open":
            near = [each.passage for each in reading.prescriptions[:4]]
            near = near if verdict.cause else [each for each in near if reading.case.is_about(each.document)]
            found += [Evidence("prescription", passage.span) for passage in near]
            found += _criteria(sorted(reading.passed, key=lambda demand: (not demand.vague, demand.specificity))[:2])
        elif verdict.cause == "universal-competence":
            found += [Evidence("prescription", passage.span) for passage in reading.tile_says[:3]]
            found += _criteria([each for each in reading.passed if set(reading.tile_says[:1]) & set(each.passages)][:2])
        elif verdict.rule == "universal_refusal":
            found += _criteria(sorted(reading.passed, key=lambda demand: -demand.criterion.weight)[:2])
        # Causes can overlap, and a leak hides the other two: show what the runner-up rests on.
        if verdict.cause == "task-leak" and reading.generic_score >= SALVAGEABLE:
            found += [Evidence("prescription", each.passage.span) for each in reading.prescriptions[:3]]
        elif verdict.cause and verdict.cause != "task-leak" and reading.has_doubtful_statements:
            found += [Evidence("leak", suspect.statement.span) for suspect in reading.leaks[:3]]
        return list(dict.fromkeys(found))

    @property
    def notes(self) -> list[str]:
        lead, reading, notes = self.facts.lead, self.facts.reading, list(self.remarks)
        if self.verdict.rule in ("task_leak", "generic_criteria") and (self.confidence or 1) < 0.5:
            notes.append(say("verdict.note_close_call"))
        if not lead:
            return notes
        if self.verdict.action == "retire":
            version = lead.setup.version
            notes.append(say("verdict.note_version", version=version) if version else say("verdict.note_unversioned"))
        elif lead.outdated and self.verdict.rule != "tile_changed":
            notes.append(say("verdict.note_outdated"))
        if lead.lift and (unscored := sum(run.score is None for run in lead.runs)):
            notes.append(say("verdict.note_unscored", runs=count(unscored, "run")))
        if lead.lift and lead.gain_over_previous is not None:
            notes.append(say("verdict.note_previous", gain=lead.gain_over_previous))
        if (
            reading
            and self.verdict.cause == "generic-criteria"
            and (shown := reading.prescriptions[:1])
            and shown[0].measured
        ):
            notes.append(say("verdict.note_measured", literals=listed(sorted(term[1:] for term in shown[0].measured))))
        return notes


def _criteria(demands: list[Demand]) -> list[Evidence]:
    return [Evidence("criterion", span) for demand in demands if (span := demand.span)]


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
