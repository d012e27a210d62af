"""Running what triage marks `recheck`, a pair at a time, until the rule settles it."""

from typing import NamedTuple

from tilecurate.errors import InputError
from tilecurate.lift.plan import Need, next_arms, runs_to_settle
from tilecurate.model.tile import Scenario
from tilecurate.templating import say
from tilecurate.workflows.inputs import Inputs
from tilecurate.workflows.items import Item
from tilecurate.workflows.session import Session, continues
from tilecurate.workflows.spending import Spending, cannot_run, typical_cost
from tilecurate.workflows.triage import each_examined, examine


class Step(NamedTuple):
    scenario: Scenario
    need: Need
    cost: float | None
    why: str


class Plan(NamedTuple):
    steps: list[Step]
    skipped: dict[str, str]

    @property
    def runs(self) -> int:
        return sum(step.need.runs for step in self.steps)

    @property
    def cost(self) -> float | None:
        """Unknown unless every step's is known."""
        costs = [step.cost for step in self.steps]
        return None if None in costs else sum(filter(None, costs))


def make_plan(inputs: Inputs, spending: Spending) -> Plan:
    settings, plan = inputs.project.tile.settings, Plan([], {})
    runner, judge = spending.runner or settings.runner, spending.judge or settings.judge
    runner = runner and runner.lower()
    for item in each_examined(inputs, inputs.scenarios):
        scenario, floor = item.scenario, item.facts.floor
        if item.verdict.action != "recheck":
            continue
        if not floor:
            raise InputError("no floor is named", "Pass --floor MODEL, or set `floor:` in tilecurate.yaml.")
        if why := cannot_run(scenario, runner, spending.allow_setup) or (
            None if item.verdict.needs else item.verdict.reason
        ):
            plan.skipped[scenario.name] = why
            continue
        usable = [each for each in inputs.measured.get(scenario, []) if continues(each, runner, floor, judge)]
        own = max(usable, key=lambda series: series.pairs, default=None)
        needs = runs_to_settle(own, floor, scenario.tile.settings) if runner else item.verdict.needs
        if runner and not next_arms(own, scenario.tile.settings):
            plan.skipped[scenario.name] = say(
                "runs.already_settled",
                reason=say("runs.single_turn") if own and own.single_turn else item.verdict.reason,
            )
            continue
        each_run = typical_cost(inputs, scenario, floor)
        plan.steps.extend(
            Step(scenario, need, each_run and each_run * need.runs, item.verdict.reason) for need in needs
        )
    canaries = [each for each in inputs.project.scenarios if each.settings.canary and each.defined]
    plan.steps[:0] = [
        Step(canary, Need(solver, "with-context", 1), typical_cost(inputs, canary, solver), say("runs.canary_first"))
        for solver in dict.fromkeys(step.need.solver for step in plan.steps)
        for canary in canaries
    ]
    return plan


def run_plan(plan: Plan, session: Session) -> list[Item]:
    """Each round gives every open scenario one more pair, so a budget is spread over all of them."""
    planned = {step.scenario: step.need.solver for step in plan.steps if not step.scenario.settings.canary}
    open_ones = dict(planned)
    for solver in set(planned.values()):
        if not session.canaries_hold(solver):
            open_ones = {}

    def advance(scenario: Scenario) -> None:
        solver, scenario = planned[scenario], session.current(scenario)
        trial = session.trial(scenario, solver)
        if waiting := session.unjudged(scenario, solver):
            for run in waiting:
                session.lab.grade(trial, run)
        else:
            session.lab.run(trial, next_arms(session.own_series(scenario, solver), scenario.tile.settings))

    # The bound matters only if stored runs fail to be read back, which would otherwise spend for ever.
    for _ in range(2 + max((each.tile.settings.retire.max_runs for each in planned), default=0)):
        if not open_ones:
            break
        unfinished = session.each(advance, {each.name: each for each in open_ones})
        session.refresh()
        verdicts = {
            item.scenario.path: item.verdict
            for item in examine(session.inputs, scenarios=list(map(session.current, open_ones)))
        }
        open_ones = {
            scenario: solver
            for scenario, solver in open_ones.items()
            if scenario.name not in unfinished
            and verdicts[scenario.path].action == "recheck"
            and next_arms(session.own_series(session.current(scenario), solver), scenario.tile.settings)
        }
    return examine(session.inputs, scenarios=list(map(session.current, planned)))
