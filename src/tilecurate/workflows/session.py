"""What `recheck`, `verify` and `regrade` share: a lab, its budget, the canaries, and jobs run side by side."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

from tilecurate.errors import InputError
from tilecurate.lift.floor import same_model
from tilecurate.model.lift import Series
from tilecurate.model.lock import LOCK_FILE
from tilecurate.model.runs import Run
from tilecurate.model.tile import Scenario
from tilecurate.runners.backend import RunFailed
from tilecurate.runners.budget import OverBudget
from tilecurate.runners.lab import Lab, Trial
from tilecurate.runners.process import interruptible
from tilecurate.templating import say
from tilecurate.workflows.inputs import Inputs, load
from tilecurate.workflows.spending import cannot_run

T = TypeVar("T")


@dataclass
class Session:
    inputs: Inputs
    lab: Lab
    jobs: int
    progress: Callable[[str], None] = field(default_factory=lambda: lambda name: None)
    failures: list[str] = field(default_factory=list)
    stopped_by: str | None = None
    _vouched: set[str | None] = field(default_factory=set)

    def __post_init__(self) -> None:
        for tile in self.inputs.project.tiles:
            pinned = tile.lock.conditions if tile.lock and self.lab.runs_solvers else {}
            if moved := [name for name, value in self.lab.conditions.items() if pinned.get(name, value) != value]:
                remedy = f"Use the locked settings, or run `tilecurate lock --runner {self.lab.runner.name}`."
                raise InputError(f"these runs would differ from the lock in {', '.join(moved)}", remedy, LOCK_FILE)

    def refresh(self) -> None:
        """Read the store again, so that every decision is made from what is on disk."""
        self.inputs = load(self.inputs.request, timings=True)

    def each(self, work: Callable[[T], None], named: dict[str, T]) -> set[str]:
        """Run the jobs side by side. Returns the names of those that did not finish."""

        def attempt(name: str) -> bool:
            try:
                work(named[name])
            except RunFailed as failure:
                self.failures.append(f"{name}: {failure}")
            except OverBudget as limit:
                self.stopped_by = str(limit)
            else:
                self.progress(name)
                return True
            return False

        with ThreadPoolExecutor(self.jobs) as pool, interruptible(pool):
            return {name for name, done in zip(named, pool.map(attempt, named), strict=True) if not done}

    def trial(self, scenario: Scenario, solver: str | None) -> Trial:
        assert scenario.task
        own = self.own_series(scenario, solver)
        version = own.setup.version if own else scenario.tile.version
        return Trial(
            scenario, solver, self.lab.store.path / "runs", scenario.task.text, scenario.criteria, version=version
        )

    def own_series(self, scenario: Scenario, solver: str | None) -> Series | None:
        """The runs that new ones would be pooled with."""
        found = [
            series
            for series in self.inputs.measured.get(scenario, [])
            if continues(series, self.lab.runner.name, solver, self.lab.judge)
            and dict(series.setup.conditions) in ({}, self.lab.conditions)
        ]
        return max(found, key=lambda series: series.pairs, default=None)

    def unjudged(self, scenario: Scenario, solver: str | None) -> list[Run]:
        """Solver runs that a kill, or a judge's bad reply, left without a score."""
        runs = [
            run
            for run in self.inputs.runs.get(scenario, [])
            if run.tile_hash == scenario.tile.version and not run.stale
        ]
        judged = {run.stored_at for run in runs if run.score is not None and run.setup.judge == self.lab.judge}
        mine = (
            run
            for run in runs
            if run.outputs and (run.setup.solver, run.setup.harness) == (solver, self.lab.runner.name)
        )
        return list({run.stored_at: run for run in mine if run.stored_at not in judged and not run.void}.values())

    def canaries_hold(self, solver: str | None) -> bool:
        """Run once for each solver in a call, before anything that they vouch for."""
        canaries = [each for each in self.inputs.project.scenarios if each.settings.canary and each.defined]
        if solver in self._vouched or not canaries:
            return True
        for canary in canaries:
            if why := cannot_run(canary, self.lab.runner.name, self.lab.allow_setup):
                self.failures.append(f"{canary.name}: {why}")
                return False
        unfinished = self.each(
            lambda each: self.lab.run(self.trial(each, solver), ["with-context"]),
            {each.name: each for each in canaries},
        )
        self.refresh()
        tripped = [each for each in self.inputs.canaries if each.batch == self.lab.batch and each.tripped]
        self.failures += [
            say("runs.canary_tripped", name=each.scenario.name, must=each.scenario.settings.canary, score=each.score)
            for each in tripped
        ]
        if not tripped and not unfinished:
            self._vouched.add(solver)
        return solver in self._vouched

    def current(self, scenario: Scenario) -> Scenario:
        """The same scenario, as last read."""
        return self.inputs.by_path[scenario.path]


def continues(series: Series, harness: str | None, solver: str | None, judge: str | None) -> bool:
    """Whether more runs under this harness would join this series. With none named, the series' own is meant."""
    setup = series.setup
    if not series.current or series.outdated or not (same_model(setup.solver, solver) or setup.solver == solver):
        return False
    if harness is None:
        return not series.single_turn
    # A commit says nothing of what is in the checkout now; a content hash, or no version at all, can be continued.
    same_tile = setup.version in (None, series.scenario.tile.version)
    return setup.harness == harness and same_tile and (setup.judge == judge or same_model(setup.judge, judge))
