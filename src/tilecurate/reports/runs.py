"""The plans and outcomes of the commands that run models, and of `lock`."""

from dataclasses import asdict
from typing import Any, NamedTuple

from tilecurate.model.lock import LOCK_FILE, Lock
from tilecurate.reports.audit_view import Section
from tilecurate.reports.data import scenario_data
from tilecurate.reports.views import lift_rows
from tilecurate.templating import say
from tilecurate.text.display import count, number
from tilecurate.workflows.experiments import Experiment
from tilecurate.workflows.inputs import Inputs
from tilecurate.workflows.items import Item
from tilecurate.workflows.recheck import Plan
from tilecurate.workflows.session import Session
from tilecurate.workflows.spending import Spending, typical_cost


class Report(NamedTuple):
    command: str
    summary: str
    sections: list[Section]
    data: dict[str, Any]

    def view(self) -> dict[str, Any]:
        shown = [section for section in self.sections if section.rows or section.points]
        header = {"alerts": [], "summary": [self.summary], "problems": []}
        return {"command": self.command, "report": header, "sections": shown, "read": "", "steps": []}


def _estimate(cost: float | None) -> str:
    return say("runs.cost_unknown") if cost is None else say("runs.cost", cost=cost)


def _left_out(skipped: dict[str, str]) -> tuple[Section, list[dict[str, str]]]:
    section = Section("Left out", [f"{name}: {why}" for name, why in skipped.items()])
    return section, [{"scenario": name, "reason": why} for name, why in skipped.items()]


def _spent(session: Session) -> tuple[str, dict[str, Any]]:
    budget = session.lab.budget
    cost = "cost not reported" if budget.cost is None else f"${budget.cost:.4f} spent"
    sentences = [say("runs.spent", runs=count(budget.runs, "solver run"), cost=cost)]
    sentences += [say("runs.stopped", limit=session.stopped_by)] if session.stopped_by else []
    sentences += [say("runs.failed", failures=count(len(session.failures), "failure"))] if session.failures else []
    return " ".join(sentences), {
        "runs": budget.runs,
        "cost_usd": budget.cost,
        "stopped_by": session.stopped_by,
        "failures": session.failures,
    }


def recheck_plan(plan: Plan, inputs: Inputs, spending: Spending) -> Report:
    settings, (left_out, skipped) = inputs.project.tile.settings, _left_out(plan.skipped)
    runner = spending.runner or settings.runner
    summary = say(
        "runs.recheck_plan",
        runs=count(plan.runs, "solver run"),
        cost=_estimate(plan.cost),
        most=settings.retire.max_runs,
    )
    rows = [
        [step.scenario.name, step.need.solver or "", step.need.arm, str(step.need.runs), number(step.cost, ".2f")]
        for step in plan.steps
    ]
    points = [say("runs.runner", runner=runner) if runner else say("runs.no_runner")]
    points += (
        [say("runs.tools", tools=", ".join(settings.conditions.tools))]
        if runner == "claude" and settings.conditions.tools
        else []
    )
    points += [say("runs.single_turn")] if runner == "api" != settings.runner else []
    steps = [
        {"scenario": step.scenario.name, **step.need._asdict(), "cost_usd": step.cost, "reason": step.why}
        for step in plan.steps
    ]
    table = Section("Plan", points if rows else [], ["Scenario", "Solver", "Arm", ">Runs", ">$"], rows)
    data = {"plan": steps, "estimated_cost_usd": plan.cost, "skipped": skipped}
    return Report("recheck", summary if plan.steps else say("runs.nothing_to_recheck"), [table, left_out], data)


def recheck_outcome(planned: Report, items: list[Item], session: Session) -> Report:
    (spent, fields), scenarios = _spent(session), [scenario_data(item) for item in items]
    rows = [row for each in scenarios for row in lift_rows(each, each["lift"]["solver"] if each["lift"] else None)]
    table = Section(
        "Now", [say("runs.then_triage")], ["Scenario", ">Base", ">With", ">Lift", ">Interval", "Action"], rows
    )
    return Report("recheck", spent, [table, *planned.sections[1:]], planned.data | fields | {"scenarios": scenarios})


def verify_plan(experiments: list[Experiment], skipped: dict[str, str], inputs: Inputs) -> Report:
    left_out, listed = _left_out(skipped)
    prices = [(each.most_runs, typical_cost(inputs, each.item.scenario, each.solver)) for each in experiments]
    cost = sum(runs * (price or 0) for runs, price in prices) if all(price and runs for runs, price in prices) else None
    summary = say(
        "runs.verify_plan",
        experiments=count(len(experiments), "experiment"),
        runs=count(sum(each.most_runs for each in experiments), "solver run"),
        outputs=count(sum(len(each.stored) for each in experiments), "stored output"),
        cost=_estimate(cost),
    )
    plan = [
        {
            "scenario": each.item.scenario.name,
            "hypothesis": each.hypothesis,
            "most_runs": each.most_runs,
            "stored_outputs": len(each.stored),
        }
        for each in experiments
    ]
    table = Section(
        "Plan", (), ["Scenario", "Tests", ">Runs at most", ">Outputs"], [list(map(str, row.values())) for row in plan]
    )
    return Report(
        "verify",
        summary if experiments else say("runs.nothing_to_verify"),
        [table, left_out],
        {"plan": plan, "skipped": listed},
    )


def verify_outcome(experiments: list[Experiment], skipped: dict[str, str], session: Session) -> Report:
    (spent, fields), (left_out, listed) = _spent(session), _left_out(skipped)
    rows = [
        {
            "scenario": each.item.scenario.name,
            "hypothesis": each.hypothesis,
            "outcome": each.outcome,
            "summary": each.summary,
        }
        for each in experiments
    ]
    points = [
        f"{row['scenario']}: {row['hypothesis']} {row['outcome'] or 'not tested'}. {row['summary']}" for row in rows
    ]
    sections = [Section("Outcomes", [*points, say("runs.then_triage")]), left_out]
    return Report("verify", spent, sections, {"experiments": rows, "skipped": listed} | fields)


def regrade_plan(outputs: int, judge: str) -> Report:
    summary = say(
        "runs.regrade_plan" if outputs else "runs.nothing_to_regrade",
        outputs=count(outputs, "stored output"),
        judge=judge,
    )
    return Report("regrade", summary, [], {"judge": judge, "outputs": outputs})


def regrade_outcome(scored: int, judge: str, session: Session) -> Report:
    spent, fields = _spent(session)
    summary = say("runs.regraded", outputs=count(scored, "stored output"), judge=judge)
    return Report("regrade", f"{summary} {spent}", [], {"judge": judge, "outputs": scored} | fields)


def lock_summary(lock: Lock) -> Report:
    rows = [["prompt", f"the digest of each task ({len(lock.prompts)})"], *map(list, lock.conditions.items())]
    table = Section("Pinned", [say("runs.lock_columns")], ["Field", "Value"], rows)
    return Report("lock", say("runs.locked", path=LOCK_FILE), [table], asdict(lock))
