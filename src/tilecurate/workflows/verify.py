"""Testing a suggested patch by experiment. The outcome is stored, and the next triage goes by it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from tilecurate.lift import experiments
from tilecurate.lift.interval import Sample, estimate
from tilecurate.model.lift import Series
from tilecurate.model.runs import ARMS, Arm, Run, total_of
from tilecurate.model.stored import Outcome, StoredExperiment
from tilecurate.readers.results.stored import read_runs
from tilecurate.runners.backend import RunFailed
from tilecurate.runners.lab import Trial
from tilecurate.runners.store import key_of, now
from tilecurate.templating import say
from tilecurate.workflows.experiments import Experiment, with_outputs
from tilecurate.workflows.session import Session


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
        for run in self.experiment.stored or with_outputs(self.before, self.inputs):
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
