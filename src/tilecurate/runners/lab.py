"""Solving, judging and storing: each step is on disk before the next begins."""

import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from tilecurate.model.lock import DEFAULT
from tilecurate.model.runs import Arm, Run
from tilecurate.model.stored import StoredDecision, StoredGrading, StoredRun
from tilecurate.model.tile import Criterion, Scenario
from tilecurate.readers import values
from tilecurate.readers.files import Files
from tilecurate.readers.outputs import REPLY_FILE, read_output_folder, read_outputs
from tilecurate.runners.backend import Backend, Reply, RunFailed
from tilecurate.runners.budget import Budget
from tilecurate.runners.judge import grader_prompt, judge
from tilecurate.runners.secrets import redacted
from tilecurate.runners.staging import Staging
from tilecurate.runners.store import Store, key_of, new_id, now
from tilecurate.runners.tessl import Tessl
from tilecurate.text.display import one_line
from tilecurate.text.source import digest

_CLOCK = "monotonic"


@dataclass
class Trial:
    """A scenario to run or judge, as it is or under a patch, and where its runs go."""

    scenario: Scenario
    solver: str | None
    place: Path
    task: str
    criteria: list[Criterion]
    patched: dict[str, str] = field(default_factory=dict)
    version: str | None = None


@dataclass
class Lab:
    files: Files
    store: Store
    budget: Budget
    runner: Backend | Tessl
    judge_backend: Backend | None
    judge: str | None
    sees_reasoning: bool
    allow_setup: bool
    runs_solvers: bool
    batch: str = field(default_factory=new_id)

    @property
    def grader_prompt(self) -> str:
        return grader_prompt(self.sees_reasoning) if self.judge_backend else DEFAULT

    @property
    def conditions(self) -> dict[str, str]:
        return self.runner.conditions() | {"grader_prompt": self.grader_prompt}

    def run(self, trial: Trial, arms: list[Arm]) -> None:
        """One run of each arm. A failure is stored as a run without a score, then raised."""
        staging = Staging(trial.scenario, self.files, self.allow_setup, trial.task, trial.patched)
        if isinstance(self.runner, Tessl):
            with self.budget.reserve(2):
                self._run_hosted(self.runner, trial, staging)
            return
        with self.budget.reserve(len(arms)):
            for arm in arms:
                self._run_local(self.runner, trial, staging, arm)

    def grade(self, trial: Trial, run: Run) -> None:
        """Judge a run's outputs. One that is kept elsewhere is first copied into the trial's place."""
        outputs = read_outputs(run, self.files)
        folder = Path(run.stored_at or "")
        if folder.parent != trial.place:
            folder = (
                trial.place / f"copy-{key_of(trial.scenario.lasting_path, trial.scenario.fingerprint, run.identity)}"
            )
        if not folder.exists():
            setup = run.setup
            record = self._record(trial, run.arm, run.repeat)
            conditions = {name: value for name, value in setup.conditions if name != "grader_prompt"}
            record.solver, record.harness, record.version, record.study = (
                setup.solver,
                setup.harness,
                setup.version,
                setup.study,
            )
            record.conditions, record.tile_hash = (
                conditions | ({"prompt": run.prompt} if run.prompt else {}),
                run.tile_hash,
            )
            record.batch, record.started, record.activated = run.batch, run.started, run.activated
            self.store.add_run(folder, record, {name: text.encode(errors="replace") for name, text in outputs.items()})
        with self.budget.reserve(1, solver_runs=False):
            self.budget.observe(self._judge(trial, folder, outputs))

    def _record(self, trial: Trial, arm: Arm, run_id: str) -> StoredRun:
        scenario = trial.scenario
        conditions = self.runner.conditions() | {"prompt": digest(trial.task)}
        return StoredRun(
            1, scenario.lasting_path, scenario.fingerprint, arm, trial.solver, self.runner.name, trial.version,
            scenario.tile.version, self.batch, now(), run_id, conditions,
        )  # fmt: skip

    def _run_local(self, runner: Backend, trial: Trial, staging: Staging, arm: Arm) -> None:
        self.budget.require_money()
        record, began = self._record(trial, arm, new_id()), time.monotonic()
        job = staging.job(trial.solver or "", arm, self.budget.left)
        try:
            reply = runner.solve(job)
        except RunFailed as failure:
            reply, record.failure = Reply("", cost=failure.cost), _message(failure)
        self.budget.spend(reply.cost)
        record.cost_usd, record.tokens = reply.cost, reply.tokens
        record.seconds, record.clock = round(time.monotonic() - began, 3), _CLOCK
        # Rules and docs reach the solver without any skill being opened.
        if job.tile and (reply.activated or not (job.tile.rules or job.tile.docs)):
            record.activated = reply.activated
        outputs = {} if record.failure else reply.files | {REPLY_FILE: reply.text.encode(errors="replace")}
        folder = trial.place / record.repeat
        self.store.add_run(folder, record, outputs, reply.reasoning)
        if record.failure:
            self.store.add_grading(folder, StoredGrading(1, self.judge, self.grader_prompt, now(), [], record.failure))
            raise RunFailed(record.failure)
        texts = read_output_folder(str(folder / "outputs"), self.files, own=True)
        self.budget.observe((reply.cost or 0) + self._judge(trial, folder, texts))

    def _judge(self, trial: Trial, folder: Path, outputs: dict[str, str]) -> float:
        assert self.judge_backend and self.judge
        grading = StoredGrading(1, self.judge, self.grader_prompt, now(), [])
        if self.sees_reasoning and (path := self.files.existing(str(folder), "reasoning.md")):
            outputs = outputs | {"_reasoning.md": self.files.text(path)}
        try:
            grading.decisions, grading.cost_usd = judge(
                self.judge_backend, self.judge, trial.task, trial.criteria, outputs
            )
        except RunFailed as failure:
            grading.failure, grading.cost_usd = _message(failure), failure.cost
        self.budget.spend(grading.cost_usd)
        self.store.add_grading(folder, grading)
        if grading.failure:
            raise RunFailed(grading.failure)
        return grading.cost_usd or 0

    def _run_hosted(self, runner: Tessl, trial: Trial, staging: Staging) -> None:
        """The receipt is kept until the results are, so a killed call picks the run up instead of paying again."""
        scenario = trial.scenario
        key = key_of(
            scenario.lasting_path,
            scenario.fingerprint,
            scenario.tile.version,
            trial.solver,
            trial.place.parent.name,
            self.judge,
        )
        receipt = self.store.path / "pending" / f"{key}.json"
        if not receipt.exists():
            run_id = runner.submit(staging.hosted_tile(), trial.solver or "", self.judge)
            self.store.write(receipt, {"format_version": 1, "run": run_id})
        run_id = values.text(values.mapping(self.files.json(str(receipt)).value), "run") or ""
        runs = runner.collect(run_id)
        weights = {criterion.name: criterion.weight for criterion in trial.criteria}
        for position, run in enumerate(runs):
            name = f"tessl-{key_of(run_id, position)}"
            record = replace(
                self._record(trial, run.arm, name), failure=run.failure, activated=run.activated, harness_id=run.id
            )
            if not (trial.place / name).exists():
                self.store.add_run(trial.place / name, record, {})
            decisions = [
                StoredDecision(
                    each.criterion, each.weight or weights.get(each.criterion, 1), each.share, each.reasoning
                )
                for each in run.decisions
            ]
            self.store.add_grading(trial.place / name, StoredGrading(1, self.judge, DEFAULT, now(), decisions))
        receipt.unlink()
        scored = {run.arm for run in runs if not run.failure and any(each.share is not None for each in run.decisions)}
        if len(scored) < 2:
            raise RunFailed(f"the Tessl run {run_id} did not score both arms; see `tessl eval view {run_id}`")


def _message(failure: RunFailed) -> str:
    return one_line(redacted(str(failure)), 400)
