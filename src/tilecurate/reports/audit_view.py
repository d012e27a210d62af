"""The audit laid out as sections of tables and points, which text and Markdown both print."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tilecurate.reports import audit_shapes as shapes
from tilecurate.reports.views import what_was_read
from tilecurate.templating import say
from tilecurate.text.display import count, interval, listed, number, one_line

_SHOWN = 5
_VERDICTS = {1.0: "pass", 0.5: "partial", 0.0: "fail"}


class Section(NamedTuple):
    title: str
    points: Sequence[str] = ()
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()


def audit_view(report: shapes.AuditReport, lead: shapes.SuiteData | None) -> dict[str, Any]:
    suites = [suite for suite in report["suites"] if suite["size"] or suite["failed"]["runs"]]
    sections = [_overview(suites)]
    sections += [Section(suite["label"], suite_points(suite)) for suite in suites]
    if lead:
        sections += _in_depth(lead)
    sections += [
        Section(say("audit.title_judges"), judge_points(report)),
        Section(say("audit.title_solvers"), solver_points(report)),
        Section(say("audit.title_warnings"), warning_points(report)),
    ]
    shown = [section for section in sections if section.points or section.rows]
    return {"command": "audit", "report": report, "sections": shown, "read": what_was_read(report["read"]), "steps": []}


def _overview(suites: list[shapes.SuiteData]) -> Section:
    rows = [
        [
            suite["label"] + (" (void)" if suite["void"] else ""),
            *(number(value, ".2f") for value in (suite["baseline"], suite["with_context"])),
            number(suite["lift"], "+.2f"),
            interval(suite["low"], suite["high"], "+.2f"),
            number(suite["repeat_sd"]),
            "/".join(number(usage["cost_usd"], ".3f") for usage in suite["usage"].values()),
        ]
        for suite in suites
    ]
    columns = ["Suite", ">Base", ">With", ">Lift", ">95% interval", ">SD", ">$ a run"]
    return Section(say("audit.title_suites"), [say("audit.columns")] if rows else [], columns, rows)


def suite_points(suite: shapes.SuiteData) -> list[str]:
    points, top, failed, before = [], suite["top"], suite["failed"], suite["as_recorded"]
    if suite["size"]:
        points.append(
            say(
                "audit.ceiling",
                ceiling=suite["ceiling"],
                scenarios=count(suite["size"], "scenario"),
                headroom=suite["headroom"],
            )
        )
    if suite["bootstrap"]:
        points.append(say("audit.bootstrap", span=interval(suite["bootstrap"][0], suite["bootstrap"][1], "+.2f")))
    if top and top["mean_without"] is not None:
        points.append(say("audit.top", **top))
    if before:
        points.append(
            say(
                "audit.as_recorded",
                lift=number(before["lift"], "+.2f"),
                span=interval(before["low"], before["high"], "+.2f"),
            )
        )
    if failed["runs"]:
        statuses = listed([f"{runs} {one_line(status, 40)}" for status, runs in failed["statuses"].items()])
        points.append(
            say(
                "audit.failed",
                runs=count(failed["runs"], "failed run"),
                statuses=statuses,
                lift=number(failed["lift_as_scored"], "+.2f"),
            )
        )
    old, new = suite["usage"]["baseline"], suite["usage"]["with-context"]
    if old["tokens"] or new["tokens"]:
        points.append(say("audit.tokens", old=number(old["tokens"], ",.0f"), new=number(new["tokens"], ",.0f")))
    if old["seconds"] or new["seconds"]:
        points.append(
            say(
                "audit.seconds",
                old=number(old["seconds"]),
                new=number(new["seconds"]),
                clock=suite["clock"] or "unstated",
            )
        )
    return points


def _in_depth(suite: shapes.SuiteData) -> list[Section]:
    left_out = [
        [
            row["scenario"],
            number(row["lift"], "+.2f"),
            number(row["mean_without"], "+.2f"),
            interval(row["low"], row["high"], "+.2f"),
        ]
        for row in suite["leave_one_out"][:_SHOWN]
    ]
    domains = [
        [
            row["domain"],
            str(row["scenarios"]),
            number(row["baseline"]),
            number(row["with_context"]),
            number(row["lift"], "+.1f"),
        ]
        for row in suite["domains"]
    ]
    return [
        Section(
            say("audit.title_left_out", label=suite["label"]),
            (),
            ["Without", ">Its lift", ">Mean", ">95% interval"],
            left_out,
        ),
        Section(say("audit.title_domains"), (), ["Domain", ">Scenarios", ">Base", ">With", ">Lift"], domains),
        Section(say("audit.title_hinges", number=suite["hinge_count"]), hinge_points(suite)[:_SHOWN]),
        Section(say("audit.title_trace"), trace_points(suite)[:_SHOWN]),
    ]


def _verdict(share: float | None) -> str:
    return "no verdict" if share is None else _VERDICTS.get(share, f"{share:.0%}")


def _named(decision: shapes.DecisionData) -> str:
    return (
        f"{decision['scenario']}, {decision['arm']} run {decision['repeat']}, '{one_line(decision['criterion'], 60)}'"
    )


def hinge_points(suite: shapes.SuiteData) -> list[str]:
    return [
        say(
            f"audit.hinge_{each['effect']}",
            decision=_named(each),
            old=_verdict(each["share"]),
            new=_verdict(each["changed_to"]),
            mean=each["mean_then"],
            lift=each["lift_then"],
            band=each["band_then"],
        )
        for each in suite["hinges"]
    ]


def trace_points(suite: shapes.SuiteData) -> list[str]:
    return [
        f"{_named(each)}: {_verdict(each['share'])}. {one_line(each['reasoning'], 120)}".strip()
        for each in suite["trace"]
    ]


def judge_points(report: shapes.AuditReport) -> list[str]:
    points = []
    for pair in report["agreement"]:
        judges = " and ".join(judge or "an unnamed judge" for judge in pair["judges"])
        changes = listed([f"{each['scenario']} ({' to '.join(each['bands'])})" for each in pair["band_changes"]])
        agreed = (
            say(
                "audit.agree",
                exact=pair["exact"],
                decisions=pair["decisions"],
                kappa=number(pair["kappa"], ".2f"),
                lenient=pair["pass_everything"],
            )
            if pair["decisions"]
            else say("audit.totals_only")
        )
        points.append(f"{judges}: {agreed} " + say("audit.band_changes", changes=changes or "none"))
    return points


def solver_points(report: shapes.AuditReport) -> list[str]:
    """Pairs that cannot be ranked are summed up once, and their inversions listed by scenario."""
    points, inverted = [], dict[str, dict[str, float]]()
    for pair in report["solvers"]:
        for each in pair["inversions"]:
            inverted.setdefault(each["scenario"], {}).update(zip(pair["suites"], each["lifts"], strict=True))
        if pair["comparable"]:
            ranking = (
                say("audit.gains_more", label=pair["gains_more"]) if pair["gains_more"] else say("audit.inside_noise")
            )
            gap = say(
                "audit.gap",
                pair=" minus ".join(pair["suites"]),
                gap=pair["difference"],
                span=interval(pair["low"], pair["high"], "+.2f"),
            )
            points.append(" ".join([gap, ranking, *([say("audit.order_inverts")] if pair["order_inverts"] else [])]))
    if apart := sum(not pair["comparable"] for pair in report["solvers"]):
        points.append(say("audit.not_comparable", pairs=count(apart, "pair")))
    for scenario, lifts in list(inverted.items())[: 2 * _SHOWN]:
        best, worst = max(lifts, key=lifts.__getitem__), min(lifts, key=lifts.__getitem__)
        points.append(
            say("audit.inversion", scenario=scenario, high=lifts[best], best=best, low=lifts[worst], worst=worst)
        )
    return points


def warning_points(report: shapes.AuditReport) -> list[str]:
    canaries = [
        say("audit.canary_tripped" if each["tripped"] else "audit.canary_held", **each)
        for each in report["canaries"]
        if each["score"] is not None
    ]
    families = [say("audit.family", names=listed(names, 5)) for names in report["likely_families"][:_SHOWN]]
    return list(dict.fromkeys(canaries)) + report["warnings"] + families
