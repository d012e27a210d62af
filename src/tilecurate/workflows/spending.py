"""Before anything is spent: which runner and judge, what cannot be run, and what a run costs."""

from collections.abc import Collection
from statistics import fmean
from typing import NamedTuple

from tilecurate.errors import InputError
from tilecurate.model.tile import Scenario
from tilecurate.runners import open_backend, open_runner
from tilecurate.runners.budget import Budget
from tilecurate.runners.lab import Lab
from tilecurate.runners.store import Store
from tilecurate.runners.tessl import Tessl
from tilecurate.templating import say
from tilecurate.text.source import digest
from tilecurate.workflows.inputs import Inputs


class Spending(NamedTuple):
    """The options that say how to run."""

    runner: str | None = None
    judge: str | None = None
    max_runs: int | None = None
    max_cost: float | None = None
    jobs: int = 1
    allow_setup: bool = False


def open_lab(inputs: Inputs, spending: Spending, solvers: Collection[str | None] = ()) -> Lab:
    """With no solvers, only a judge is needed."""
    settings, judging_only = inputs.project.tile.settings, not solvers
    name, judge = spending.runner or settings.runner, spending.judge or settings.judge
    runner = (
        open_backend(spending.runner or settings.judge_runner or name, settings)
        if judging_only
        else open_runner(name, settings)
    )
    judging = (
        None
        if isinstance(runner, Tessl)
        else runner
        if judging_only
        else open_backend(settings.judge_runner or name, settings)
    )
    if judging and not judge:
        raise InputError("no judge is named", "Pass --judge MODEL, or set `judge:` in tilecurate.yaml.")
    priced = [(runner, solver) for solver in solvers] + ([(judging, judge)] if judging else [])
    for backend, model in priced if spending.max_cost is not None else []:
        if not backend.knows_cost(model or ""):
            remedy = "Use --max-runs" + (
                "." if isinstance(backend, Tessl) else f", or give {model} under `prices:` in the settings."
            )
            raise InputError(f"--max-cost cannot be kept: the {backend.name} runner reports no cost", remedy)
    budget, store = Budget(spending.max_runs, spending.max_cost), Store(inputs.project.root)
    return Lab(
        inputs.files,
        store,
        budget,
        runner,
        judging,
        judge,
        settings.judge_sees_reasoning,
        spending.allow_setup,
        not judging_only,
    )


def cannot_run(scenario: Scenario, runner: str | None, allow_setup: bool) -> str | None:
    """Why this scenario must be left out, if it must."""
    lock, local = scenario.tile.lock, runner not in (None, "tessl")
    if not scenario.task or not scenario.criteria or scenario.problem:
        return say("runs.no_definition")
    if scenario.settings.hidden and not lock:
        return say("runs.hidden")
    if lock and lock.prompts.get(scenario.lock_key) not in (None, digest(scenario.task.text)):
        return say("runs.prompt_moved")
    if local and scenario.setup_scripts and not allow_setup:
        return say("runs.needs_setup")
    if local and scenario.missing_inputs:
        return say("runs.missing_inputs")
    return None


def typical_cost(inputs: Inputs, scenario: Scenario, solver: str | None) -> float | None:
    """The mean recorded cost of a run: this scenario's on this solver, else the solver's on any."""
    for runs in (inputs.runs.get(scenario, []), inputs.priced_runs):
        if costs := [run.cost for run in runs if run.cost and run.setup.solver == solver]:
            return fmean(costs)
    return None
