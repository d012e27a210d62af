"""Whether the environment held still: canaries and the lock."""

from collections import defaultdict
from typing import NamedTuple

from tilecurate.errors import InputError
from tilecurate.model.lock import LOCK_FILE, LOCKED_FIELDS
from tilecurate.model.runs import ARMS, Run, Setup
from tilecurate.model.tile import Scenario
from tilecurate.templating import say

MUST_PASS = 90
MUST_FAIL = 10


class Canary(NamedTuple):
    scenario: Scenario
    setup: Setup
    batch: str
    score: float | None
    """None when it was run but not scored."""

    @property
    def tripped(self) -> bool:
        if self.score is None:
            return False
        return self.score < MUST_PASS if self.scenario.settings.canary == "pass" else self.score > MUST_FAIL


def read_canaries(runs: dict[Scenario, list[Run]]) -> list[Canary]:
    found = []
    for scenario, its_runs in runs.items():
        batches: dict[tuple[Setup, str], list[Run]] = defaultdict(list)
        for run in its_runs if scenario.settings.canary else []:
            batches[run.setup, run.batch].append(run)
        for (setup, batch), members in batches.items():
            arms = ARMS if scenario.settings.canary == "fail" else ARMS[1:]
            scores = [[run.score for run in members if run.arm == arm and run.score is not None] for arm in arms]
            means = [round(sum(each) / len(each), 9) for each in scores if each]
            found.append(Canary(scenario, setup, batch, max(means, default=None)))
    return found


def void_runs(runs: dict[Scenario, list[Run]]) -> list[Canary]:
    """Mark the runs that support no verdict, and return every canary reading."""
    canaries = read_canaries(runs)
    tripped = {
        (canary.setup.solver, canary.setup.judge, canary.setup.study, canary.batch): canary
        for canary in canaries
        if canary.tripped
    }
    for scenario, its_runs in runs.items():
        for run in its_runs if tripped or scenario.tile.lock else []:
            run.void = _breaks_lock(scenario, run)
            if canary := tripped.get((run.setup.solver, run.setup.judge, run.setup.study, run.batch)):
                expected = canary.scenario.settings.canary
                run.void = say("verdict.canary_tripped", name=canary.scenario.name, must=expected, score=canary.score)
    return canaries


def unstated(run: Run) -> list[str]:
    stated = {name for name, _ in run.setup.conditions} | ({"prompt"} if run.prompt else set())
    return [name for name in LOCKED_FIELDS if name not in stated]


def _breaks_lock(scenario: Scenario, run: Run) -> str | None:
    lock = scenario.tile.lock
    if not lock or (run.total is None and not run.decisions):
        return None
    missing = unstated(run)
    if missing and not run.stored_at:
        remedy = (
            f"With a {LOCK_FILE}, runs must state all six fields. Add them, move the file away, or delete the lock."
        )
        raise InputError(f"does not state {', '.join(missing)}", remedy, run.subject.origin, run.line)
    pinned = {"prompt": lock.prompts.get(scenario.lock_key), **lock.conditions}
    stated = {"prompt": run.prompt, **dict(run.setup.conditions)}
    moved = [name for name in LOCKED_FIELDS if pinned.get(name) not in (None, stated.get(name))]
    return say("verdict.lock_broken", fields=", ".join(moved)) if moved else None
