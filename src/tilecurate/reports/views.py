"""What the text and Markdown templates of `triage` and `review` are given."""

from collections import Counter
from typing import Any

from tilecurate.reports import advice, shapes
from tilecurate.templating import say
from tilecurate.text.display import count, interval, listed, number


def what_was_read(read: shapes.Inventory) -> str:
    parts = [count(read["tiles"], "tile")] if read["tiles"] > 1 else []
    parts += (
        [count(read["skills"], "skill"), count(read["scenarios"], "scenario")]
        if read["scenarios"] or read["skills"]
        else []
    )
    if read["results"]:
        places = listed([f"{each['path']} ({each['format']})" for each in read["results"]])
        parts.append(f"{count(sum(each['runs'] for each in read['results']), 'run')} from {places}")
    parts += [count(read["corrections"], "correction")] if read["corrections"] else []
    return say("report.read", parts=", ".join(parts) or "nothing")


def triage_view(report: shapes.TriageReport, command: advice.Command, shown: bool, written: bool) -> dict[str, Any]:
    leads = Counter(each["lift"]["solver"] for each in report["scenarios"] if each["lift"])
    usual = leads.most_common(1)[0][0] if leads else None
    return {
        "report": report,
        "read": what_was_read(report["read"]),
        "basis": _basis(report, leads),
        "rows": [row for each in report["scenarios"] for row in lift_rows(each, usual)],
        "groups": advice.groups(report),
        "tally": advice.tally(report),
        "clean": all(each["action"] == "keep" for each in report["scenarios"]),
        "steps": advice.next_steps(report, command, shown, written),
        "show_diff": shown,
    }


def _basis(report: shapes.TriageReport, leads: Counter[str | None]) -> str:
    """Whose lift the table shows, and why theirs."""
    floor, solvers = report["floor"], listed([solver or "an unnamed solver" for solver in leads])
    if not leads:
        return say("report.no_lift")
    if floor and any((solver or "").casefold() == floor.casefold() for solver in leads):
        return say("report.on_floor", floor=floor)
    compared = any(other["solver"] not in leads for each in report["scenarios"] for other in each["other_lifts"])
    whose = say("report.weakest", solvers=solvers) if compared else solvers
    return say("report.floor_not_run" if floor else "report.no_floor", floor=floor, whose=whose)


def lift_rows(scenario: shapes.ScenarioData, usual: str | None) -> list[list[str]]:
    lead = scenario["lift"]
    name = scenario["name"] + (f" (on {lead['solver'] or 'unnamed'})" if lead and lead["solver"] != usual else "")
    rows = [[name + _caveat(lead), *_figures(lead), scenario["action"]]]
    for other in scenario["other_lifts"]:
        if not other["superseded"]:
            differing = [
                f"{prefix}{value or ('another harness' if prefix == 'run by ' else 'unnamed')}"
                for prefix, value, leads in (
                    ("on ", other["solver"], lead and lead["solver"]),
                    ("in ", other["study"], lead and lead["study"]),
                    ("run by ", other["harness"], lead and lead["harness"]),
                    ("judged by ", other["judge"], lead and lead["judge"]),
                )
                if value != leads
            ]
            rows.append(["  " + ("".join(differing[:1]) or "other runs") + _caveat(other), *_figures(other), ""])
    return rows


def _caveat(lift: shapes.LiftData | None) -> str:
    return "" if not lift else " (void)" if lift["void"] else " (stale)" if lift["stale"] else ""


def _figures(lift: shapes.LiftData | None) -> list[str]:
    if not lift:
        return ["-"] * 4
    scores = [number(lift["baseline"], ".0f"), number(lift["with_context"], ".0f")]
    return [*scores, number(lift["points"], "+.1f"), interval(lift["low"], lift["high"])]


def review_view(report: shapes.ReviewReport, command: advice.Command, shown: bool, written: bool) -> dict[str, Any]:
    found = Counter(each["severity"] for each in report["findings"])
    scope = count(len(report["scenarios"]), "scenario") + (f" changed since {report['base']}" if report["base"] else "")
    tally = ", ".join(count(number, severity) for severity, number in found.items())
    return {
        "report": report,
        "read": what_was_read(report["read"]),
        "outcome": say("report.reviewed", scope=scope, findings=tally or "no findings"),
        "steps": advice.patch_steps(report, command, shown, written),
        "show_diff": shown,
    }
