"""One self-contained HTML page, for `audit` and for `triage`."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable
from math import ceil
from typing import Any

from tilecurate.lift.mean import PRIOR_SQUARES
from tilecurate.lift.student import t_975
from tilecurate.lift.suites import gather
from tilecurate.model.lift import Series
from tilecurate.reports import audit_shapes, audit_view, shapes
from tilecurate.reports.advice import runs_needed
from tilecurate.reports.audit_data import audit_report, lead_of
from tilecurate.reports.views import what_was_read
from tilecurate.templating import environment, render, source
from tilecurate.text.display import inert, interval, number
from tilecurate.workflows.inputs import Inputs

_CONTEXT = 160
_LONGEST_REASONING = 1500


def render_page(inputs: Inputs, triage: shapes.TriageReport | None = None) -> str:
    suites = gather(inputs.measured, inputs.scenarios)
    audit = audit_report(inputs, suites)
    shown = [(suite, row) for suite, row in zip(suites, audit["suites"], strict=True) if row["size"]]
    panels, lead = [_panel(row) for _, row in shown], lead_of(audit["suites"], inputs)
    script = source("page.js")
    data = {
        "prior": PRIOR_SQUARES,
        "t": [round(t_975(degrees), 6) for degrees in range(1, max((row["size"] for _, row in shown), default=0))],
        "suites": [
            [_grid(series, each["unit"]) for series, each in zip(suite.series, row["scenarios"], strict=True)]
            for suite, row in shown
        ],
    }
    environment().globals.update(number=number, span=interval)
    page = render(
        "page.html.j2",
        audit=audit,
        triage=triage,
        suites=panels,
        lead=next((panel for panel, (_, row) in zip(panels, shown, strict=True) if row is lead), None),
        reach=_reach(end for _, row in shown for end in (row["lift"], row["low"], row["high"])),
        read=what_was_read(audit["read"]),
        actions={each["name"]: each["action"] for each in triage["scenarios"]} if triage else {},
        surroundings=_surroundings(triage["scenarios"] if triage else [], inputs),
        runs_needed=runs_needed,
        judges=audit_view.judge_points(audit),
        solvers=audit_view.solver_points(audit),
        warnings=audit_view.warning_points(audit) + [str(problem) for problem in inputs.problems[:100]],
        data=data,
        style=source("page.css"),
        script=script,
        script_hash="sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return inert(page)


def _reach(values: Iterable[float | None]) -> int:
    """Half the width of an axis that holds these and is centred on zero."""
    return min(100, 5 * ceil(max([1.0, *(abs(value) for value in values if value is not None)]) / 5))


def _panel(suite: audit_shapes.SuiteData) -> dict[str, Any]:
    ends = [end for row in suite["leave_one_out"][:10] for end in (row["mean_without"], row["low"], row["high"])]
    costs = [usage["cost_usd"] for usage in suite["usage"].values()]
    return {
        **suite,
        "reach": _reach([suite["lift"], suite["low"], suite["high"], *ends]),
        "domain_reach": _reach(row["lift"] for row in suite["domains"]),
        "points": audit_view.suite_points(suite),
        "hinge_points": audit_view.hinge_points(suite),
        "trace_points": audit_view.trace_points(suite),
        "cost": "$" + " / $".join(number(cost, ".3f") for cost in costs) if any(costs) else "not recorded",
    }


def _grid(series: Series, unit: str) -> dict[str, Any]:
    """The page builds one scenario's grid at a time: 500 of them at once would stall a phone."""
    criteria = list(dict.fromkeys(decision.criterion for run in series.runs for decision in run.decisions))
    seen, runs = Counter[str](), []
    for run in sorted(series.runs, key=lambda run: run.arm):
        seen[run.arm] += 1
        cells = {each.criterion: [each.share, each.reasoning[:_LONGEST_REASONING]] for each in run.decisions}
        total = None if run.score is None else round(run.score / 100, 6)
        label = f"{run.arm} {run.repeat if len(run.repeat) < 4 else seen[run.arm]}"
        runs.append(
            {"label": label, "total": total, "failure": run.failure, "cells": [cells.get(name) for name in criteria]}
        )
    lift = series.lift.points if series.lift else None
    return {"name": series.scenario.name, "unit": unit, "lift": lift, "criteria": criteria, "runs": runs}


def _surroundings(verdicts: list[shapes.ScenarioData], inputs: Inputs) -> dict[str, list[tuple[str, str]]]:
    """The rest of the line before and after each quote, to show it in its place."""
    scenarios, found = {scenario.name: scenario for scenario in inputs.scenarios}, {}
    of_tiles = {each.source.path: each.source.text for tile in inputs.project.tiles for each in tile.documents}
    for verdict in verdicts:
        scenario = scenarios[verdict["name"]]
        own = {source.path: source.text for source in scenario.fixture_texts}
        own |= {scenario.task.source.path: scenario.task.text} if scenario.task else {}
        found[verdict["name"]] = [
            _around(cited["text"], own.get(cited["path"]) or of_tiles.get(cited["path"], ""))
            for cited in verdict["evidence"]
        ]
    return found


def _around(quote: str, text: str) -> tuple[str, str]:
    before, found, after = text.partition(quote)
    before, after = (before.rpartition("\n")[2], after.partition("\n")[0]) if found else ("", "")
    return "…" * (len(before) > _CONTEXT) + before[-_CONTEXT:], after[:_CONTEXT] + "…" * (len(after) > _CONTEXT)
