"""Testing a suggested patch by experiment. The outcome is stored, and the next triage goes by it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from tilecurate.errors import InputError
from tilecurate.lift import experiments
from tilecurate.lift.interval import Sample, estimate
from tilecurate.model.lift import Series
from tilecurate.model.patch import Patch
from tilecurate.model.runs import ARMS, Arm, Run, total_of
from tilecurate.model.stored import Outcome, StoredExperiment
from tilecurate.readers.names import suffixes
from tilecurate.readers.outputs import read_outputs
from tilecurate.readers.results.stored import read_runs
from tilecurate.runners.backend import RunFailed
from tilecurate.runners.lab import Trial
from tilecurate.runners.store import key_of, now
from tilecurate.templating import say
from tilecurate.text.display import listed
from tilecurate.workflows.inputs import Inputs
from tilecurate.workflows.patching import make_patches
from tilecurate.workflows.session import Session, Spending, cannot_run
from tilecurate.workflows.triage import Item

_HYPOTHESES = {"task_leak": "task-leak", "generic_criteria": "generic-criteria"}


@dataclass
class Experiment:
    item: Item
    patch: Patch
    hypothesis: str
    solver: str | None
    stored: list[Run]
    """Runs whose outputs can be judged again, for new criteria."""
    outcome: Outcome | None = None
    summary: str = ""

    @property
    def needs_solver(self) -> bool:
        return not self.stored

    @property
    def most_runs(self) -> int:
        """With the pair that measures the scenario as it is, under the same harness."""
        each_arm = self.item.scenario.tile.settings.retire.min_runs
        return {"task-leak": 2 + 2 * each_arm, "skill": 2 + each_arm}.get(self.hypothesis, 2 * self.needs_solver)


def design(
    items: list[Item], names: list[str], inputs: Inputs, spending: Spending
) -> tuple[list[Experiment], dict[str, str]]:
    """The experiments to run, and why each other patch cannot be tested."""
    make_patches(items, inputs)
    chosen = (
        _named(items, names)
        if names
        else [item for item in items if item.verdict.action.startswith(("fix", "rewrite"))]
    )
    found, skipped = [], {}
    for item in chosen:
        lead, patch = item.facts.lead, item.delivery.patch
        hypothesis = "skill" if item.verdict.owner == "skill" else _HYPOTHESES.get(item.verdict.rule)
        stored = _with_outputs(lead, inputs) if hypothesis == "generic-criteria" else []
        runner = spending.runner or item.scenario.tile.settings.runner
        if not hypothesis or not patch or not lead:
            why = item.delivery.unwritten or say("runs.nothing_to_test", action=item.verdict.action)
        elif hypothesis == "generic-criteria" and not stored and runner == "tessl":
            why = say("runs.no_outputs")
        elif not stored and not (item.facts.floor or lead.setup.solver):
            why = say("runs.no_solver")
        elif not (why := "" if stored else cannot_run(item.scenario, runner, spending.allow_setup) or ""):
            found.append(Experiment(item, patch, hypothesis, item.facts.floor or lead.setup.solver, stored))
            continue
        skipped[item.scenario.name] = why
    return found, skipped


def _named(items: list[Item], names: list[str]) -> list[Item]:
    found = []
    for name in names:
        matches = [item for item in items if name.strip("/") in (item.scenario.name, *suffixes(item.scenario.path))]
        if len(matches) != 1:
            remedy = (
                f"Use a name from `tilecurate triage`: {listed([item.scenario.name for item in matches or items], 6)}."
            )
            raise InputError(f"'{name}' names {len(matches) or 'no'} scenarios", remedy)
        found += matches
    return list(dict.fromkeys(found))


def _with_outputs(series: Series | None, inputs: Inputs) -> list[Run]:
    arms = [[run for run in series.scored(arm) if read_outputs(run, inputs.files)] for arm in ARMS] if series else [[]]
    return [run for runs in arms for run in runs] if all(arms) else []


def conduct(planned: list[Experiment], session: Session) -> None:
    live = [each for each in planned if each.needs_solver]
    if not all(session.canaries_hold(solver) for solver in {each.solver for each in live}):
        return

    def own(each: Experiment) -> Series | None:
        return session.own_series(session.current(each.item.scenario), each.solver)

    # A score from another harness is no fair "before", so the scenario is first run as it is.
    controls = {each.item.scenario.name: each for each in live if not ((series := own(each)) and series.lift)}
    failed = session.each(
        lambda each: session.lab.run(session.trial(session.current(each.item.scenario), each.solver), list(ARMS)),
        controls,
    )
    session.refresh()
    ready = {each.item.scenario.name: each for each in planned if each.item.scenario.name not in failed}
    session.each(lambda each: _Bench(each, session, own(each)).run(), ready)


class _Bench:
    """One experiment's runs. They live under its own folder, so they never count as the scenario's."""

    def __init__(self, experiment: Experiment, session: Session, before: Series | None):
        self.experiment, self.lab, self.inputs, self.before = experiment, session.lab, session.inputs, before
        scenario, patch = experiment.item.scenario, experiment.patch
        key = key_of(
            scenario.lasting_path,
            scenario.fingerprint,
            scenario.tile.version,
            patch.texts(),
            experiment.solver,
            self.lab.judge,
            self.lab.runner.name,
        )
        self.folder = self.lab.store.path / "experiments" / key
        plain = session.trial(session.current(scenario), experiment.solver)
        self.trial: Trial = replace(
            plain,
            place=self.folder / "runs",
            task=patch.task or plain.task,
            criteria=patch.criteria or plain.criteria,
            patched=patch.texts(),
        )
        self.enough = scenario.tile.settings.retire.min_runs

    def run(self) -> None:
        tests = {"task-leak": self._leak, "generic-criteria": self._criteria, "skill": self._skill}
        experiment, scenario = self.experiment, self.experiment.item.scenario
        experiment.outcome, experiment.summary = tests[experiment.hypothesis]()
        record = StoredExperiment(
            1, scenario.lasting_path, scenario.fingerprint, scenario.tile.version, experiment.hypothesis,
            experiment.outcome, experiment.summary, experiment.solver, now(),
        )  # fmt: skip
        self.lab.store.write(self.folder / "outcome.json", record)

    def _runs(self) -> list[Run]:
        return read_runs(str(self.trial.place), self.inputs.files) if Path(self.trial.place).exists() else []

    def _scores(self, arm: Arm, only: set[str] | None = None) -> list[float]:
        runs = (run for run in self._runs() if run.arm == arm and not run.failure)
        totals = (total_of([each for each in run.decisions if not only or each.criterion in only]) for run in runs)
        return [total for total in totals if total is not None]

    def _until_settled(self, arms: tuple[Arm, ...], read: Callable[[], tuple[Outcome, str]]) -> tuple[Outcome, str]:
        for run in self._runs():  # left unjudged by an earlier call
            if run.failure and run.outputs:
                self.lab.grade(self.trial, run)
        for number in range(1, self.enough + 1):
            if behind := [arm for arm in arms if len(self._scores(arm)) < number]:
                self.lab.run(self.trial, behind)
            if not all(map(self._scores, arms)):
                raise RunFailed("its runs have no score")
            if (result := read())[0] != "undecided":
                break
        return result

    def _leak(self) -> tuple[Outcome, str]:
        series = self.before
        assert series and series.lift
        before = series.lift

        def read() -> tuple[Outcome, str]:
            baseline, with_context = (Sample.of(self._scores(arm)) for arm in ARMS)
            after = estimate(baseline, with_context, series.dispersion, series.scenario.tile.settings)
            return experiments.of_a_leak_fix(before, after), say(
                "runs.leak_result", before=before, after=after, runs=baseline.runs
            )

        return self._until_settled(ARMS, read)

    def _criteria(self) -> tuple[Outcome, str]:
        done = {run.identity for run in self._runs() if not run.failure}
        for run in self.experiment.stored or _with_outputs(self.before, self.inputs):
            if run.identity not in done:
                self.lab.grade(self.trial, run)
        baseline, with_context = (self._scores(arm) for arm in ARMS)
        if not baseline or not with_context:
            return "undecided", say("runs.no_outputs")
        summary = say(
            "runs.criteria_result",
            baseline=fmean(baseline),
            with_context=fmean(with_context),
            outputs=len(baseline + with_context),
        )
        return experiments.of_new_criteria(baseline, with_context), summary

    def _skill(self) -> tuple[Outcome, str]:
        reading, series = self.experiment.item.facts.reading, self.before
        assert reading and series
        targets = {fix.demand.criterion.name for fix in reading.fixes if fix.owner == "skill"}
        earlier = [
            total_of([each for each in run.decisions if not targets or each.criterion in targets])
            for run in series.scored("with-context")
        ]
        before = fmean([total for total in earlier if total is not None] or [series.mean("with-context") or 0])

        def read() -> tuple[Outcome, str]:
            after = self._scores("with-context", targets)
            return experiments.of_a_skill_fix(before, after, self.enough), say(
                "runs.skill_result", before=before, after=fmean(after or [before]), runs=len(after)
            )

        return self._until_settled(("with-context",), read)
