"""The audit as plain data, opening with what the evidence supports."""

from collections import defaultdict

from tilecurate.lift.floor import same_model
from tilecurate.lift.judges import one_family
from tilecurate.lift.mean import smallest_visible_lift
from tilecurate.lift.series import measure
from tilecurate.lift.suites import Suite, gather
from tilecurate.reports import audit_shapes as shapes
from tilecurate.reports import data
from tilecurate.reports.comparisons import MOST_COMPARED, compare_judges, compare_solvers
from tilecurate.reports.suite_data import suite_data
from tilecurate.templating import say
from tilecurate.text.display import count, listed
from tilecurate.text.similarity import look_alikes
from tilecurate.text.terms import words
from tilecurate.workflows.inputs import Inputs

_SAME_PROBLEM = 0.7


def audit_report(inputs: Inputs, suites: list[Suite]) -> shapes.AuditReport:
    labels = _labels(suites)
    recorded = (
        {each.setup: each for each in gather(measure(inputs.recorded), inputs.scenarios)} if inputs.corrections else {}
    )
    rows = [suite_data(suite, label, recorded.get(suite.setup)) for suite, label in labels.items()]
    return {
        "schema_version": 1,
        "valid": not any(suite.void for suite in suites),
        "summary": _summary(rows, lead_of(rows, inputs)),
        "read": data.inventory(inputs),
        "alerts": data.alerts(inputs),
        "suites": rows,
        "agreement": compare_judges(suites),
        "solvers": compare_solvers(labels),
        "canaries": [
            {
                "scenario": each.scenario.name,
                "must": each.scenario.settings.canary or "",
                "solver": each.setup.solver,
                "score": data.figure(each.score),
                "tripped": each.tripped,
            }
            for each in inputs.canaries
        ],
        "likely_families": _likely_families(inputs),
        "warnings": _warnings(suites, rows, inputs),
        "problems": data.problems(inputs),
    }


def _labels(suites: list[Suite]) -> dict[Suite, str]:
    """The solver, and as much else as it takes to tell one suite from another."""
    labels = {suite: suite.setup.solver or "unnamed solver" for suite in suites}
    for name in ("study", "harness", "judge", "version", "conditions"):
        alike: dict[str, list[Suite]] = defaultdict(list)
        for suite, label in labels.items():
            alike[label].append(suite)
        for group in alike.values():
            if len({getattr(suite.setup, name) for suite in group}) > 1:
                labels |= {suite: labels[suite] + _detail(suite, name, group) for suite in group}
    return labels


def _detail(suite: Suite, name: str, group: list[Suite]) -> str:
    value = getattr(suite.setup, name)
    if name == "judge":
        return f" judged by {value or 'an unnamed judge'}"
    if name == "conditions":
        own = (pair for pair in value if any(pair not in other.setup.conditions for other in group))
        value = ", ".join(f"{field} {stated[:19]}" for field, stated in own)
    return f" ({value})" if value else ""


def lead_of(rows: list[shapes.SuiteData], inputs: Inputs) -> shapes.SuiteData | None:
    """The floor's suite, under the settings' judge; failing those, the first of the largest."""
    settings = inputs.project.tile.settings
    floor = inputs.request.floor or settings.floor
    return max(
        (row for row in rows if row["size"]),
        key=lambda row: (
            same_model(row["solver"], floor),
            not row["void"],
            same_model(row["judge"], settings.judge),
            row["size"],
        ),
        default=None,
    )


def _summary(rows: list[shapes.SuiteData], lead: shapes.SuiteData | None) -> list[str]:
    if not lead:
        return [say("audit.nothing")]
    if lead["void"]:
        return [say("audit.void", why=lead["void"])]
    stated = {
        "label": lead["label"],
        "lift": lead["lift"],
        "low": lead["low"],
        "high": lead["high"],
        "scenarios": count(lead["size"], "scenario"),
    }
    needed, sign, top = smallest_visible_lift(lead["size"]), _sign(lead), lead["top"]
    found = [
        say("audit.single" if needed is None else ("audit.hurts", "audit.unproven", "audit.helps")[sign + 1], **stated)
    ]
    if lead["too_small"] and needed is not None:
        found.append(say("audit.too_small", needed=needed, headroom=lead["headroom"]))
    elif top and top["mean_without"] is not None and abs(top["mean_without"]) < 0.6 * abs(lead["lift"] or 0):
        found.append(say("audit.one_scenario", **top))
    others = [row for row in rows if row is not lead and row["size"] > 1 and not row["void"]]
    if differing := [row for row in others if _sign(row) != sign]:
        key = (
            "audit.judge_matters"
            if all(row["solver"] == lead["solver"] for row in differing)
            else "audit.others_differ"
        )
        found.append(
            say(
                key,
                judges=listed([row["judge"] or "an unnamed judge" for row in differing]),
                differing=len(differing),
                others=len(others),
            )
        )
    return found


def _sign(row: shapes.SuiteData) -> int:
    return ((row["low"] or 0) > 0) - ((row["high"] or 0) < 0)


def _warnings(suites: list[Suite], rows: list[shapes.SuiteData], inputs: Inputs) -> list[str]:
    found = [
        say("audit.one_family", solver=row["solver"], judge=row["judge"])
        for row in rows
        if one_family(row["solver"], row["judge"])
    ]
    found += [say("audit.suite_too_small", label=row["label"]) for row in rows if row["too_small"] and len(rows) > 1]
    if unstated := list(dict.fromkeys(name for row in rows for name in row["unstated"])):
        found.append(say("audit.unstated", fields=", ".join(unstated)))
    every = [series for suite in suites for series in suite.series]
    groups = {
        "stale": [series.scenario for series in every if series.stale],
        "no_lift": [series.scenario for series in every if not series.lift],
        "hidden": [
            series.scenario for series in every if series.scenario.settings.hidden and not series.scenario.tile.lock
        ],
        "canary_unscored": [
            scenario
            for scenario in inputs.scenarios
            if scenario.settings.canary
            and not any(each.scenario is scenario and each.score is not None for each in inputs.canaries)
        ],
        "two_prompts": [
            scenario
            for scenario, each in inputs.measured.items()
            if len(each) > 1 and len({series.runs[0].prompt for series in each if not series.stale} - {None}) > 1
        ],
    }
    found += [
        say(f"audit.{key}", names=listed(list(dict.fromkeys(each.name for each in members))))
        for key, members in groups.items()
        if members
    ]
    if len(suites) > MOST_COMPARED:
        found.append(say("audit.many_suites", most=MOST_COMPARED))
    return list(dict.fromkeys(found))


def _likely_families(inputs: Inputs) -> list[list[str]]:
    """Scenarios whose tasks are much alike, and that the settings do not already count once."""
    tasks = {}
    for scenario in inputs.scenarios:
        recorded = next((run.subject.task for run in inputs.runs.get(scenario, [])), None)
        if (task := scenario.task.text if scenario.task else recorded) and scenario in inputs.runs:
            tasks[scenario] = words(task)
    families = {scenario: [scenario] for scenario in tasks}
    for later, earlier in look_alikes(tasks, _SAME_PROBLEM):
        declared = (later.settings.family or later.name) == (earlier.settings.family or earlier.name)
        if not declared and len(families[later]) == 1:
            families[earlier].append(later)
            families[later] = families[earlier]
    return [
        [each.name for each in family]
        for scenario, family in families.items()
        if len(family) > 1 and family[0] is scenario
    ]
