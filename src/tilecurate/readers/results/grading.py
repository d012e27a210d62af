"""skill-creator's grading.json, and benchmark.json, which repeats the gradings of an iteration."""

import re
from typing import Any

from tilecurate.model.runs import Decision, Run, Setup, Subject, total_of
from tilecurate.readers import values
from tilecurate.readers.results.context import ARMS_REMEDY, Context, verdict_share
from tilecurate.readers.roots import ITERATION

NAME = "skill-creator"
HARNESS = "skill-creator"
_LISTS = ("expectations", "assertion_results", "assertions", "results")


def fill_run(run: Run, grading: Any, origin: str, context: Context) -> None:
    """Scores come from the verdicts. A summary is used only when there are none: some are wrong."""
    document = values.mapping(grading)
    items = next((document[key] for key in _LISTS if isinstance(document.get(key), list)), grading)
    run.decisions = [
        Decision(
            values.text(item, "text", "expectation", "assertion", "description", "name")
            or values.identifier(item.get("id"))
            or "",
            verdict_share(item["passed"] if "passed" in item else item.get("verdict", item.get("pass"))),
            None,
            values.text(item, "evidence", "justification", "reasoning") or "",
        )
        for item in values.mappings(items)
    ]
    if isinstance(document.get("skill_loaded"), bool) and run.arm == "with-context":
        run.activated = document["skill_loaded"]
    stated, counted = _stated_total(document), total_of(run.decisions)
    if not run.decisions:
        run.total = stated
    if counted is None and run.total is None:
        context.files.note("holds no verdicts, so this run has no score", "Grade it again.", origin)
    elif stated is not None and counted is not None and abs(stated - counted) > 1:
        message = f"the summary says {stated:.0f} but the verdicts make {counted:.0f}; the verdicts are used"
        context.files.note(message, "", origin)


def _stated_total(document: dict[str, Any]) -> float | None:
    if len(document) == 1 and "expectations" in document:
        return None
    summary = values.mapping(document.get("summary") or document.get("result")) or document
    passed, total = values.number(summary.get("passed")), values.number(summary.get("total"))
    if fraction := re.match(r"(\d{1,4})/(\d{1,4})", str(summary.get("score"))):
        passed, total = float(fraction[1]), float(fraction[2])
    if passed is not None and total and 0 <= passed <= total:
        return 100 * passed / total
    rate = values.number(summary.get("pass_rate"))
    return None if rate is None or not 0 <= rate <= 100 else rate if rate > 1 else 100 * rate


def fill_timing(run: Run, timing: dict[str, Any]) -> None:
    run.cost = values.first_number(timing, "total_cost_usd", "cost_usd")
    parts = [values.number(timing.get(key)) for key in ("input_tokens", "output_tokens")]
    # The aggregator writes 0 where it found no figure.
    run.tokens = values.first_number(timing, "total_tokens", "tokens") or sum(filter(None, parts)) or None
    seconds = values.first_number(timing, "total_duration_seconds", "duration_seconds", "elapsed_seconds")
    milliseconds = values.first_number(timing, "duration_ms", "elapsed_ms") or 0
    run.seconds = seconds or values.number(timing.get("time_seconds")) or milliseconds / 1000 or None


def setup_of(benchmark: dict[str, Any], version: str | None, context: Context) -> Setup:
    metadata = values.mapping(benchmark.get("metadata"))
    solver = context.solver_named(values.text(metadata, "executor_model"))
    return Setup(solver, context.model(values.text(metadata, "grader_model")), None, HARNESS, version)


def matches(document: dict[str, Any]) -> bool:
    return any("configuration" in run for run in values.mappings(document.get("runs")))


def read(document: dict[str, Any], origin: str, context: Context) -> list[Run]:
    iteration = ITERATION.search(origin)
    setup, runs = setup_of(document, iteration and iteration[0], context), []
    skill = values.text(values.mapping(document.get("metadata")), "skill_name")
    subjects: dict[str, Subject] = {}
    for item in values.mappings(document.get("runs")):
        if not (arm := context.arm(str(item.get("configuration")))):
            context.files.note(f"the configuration '{item.get('configuration')}' was left out", ARMS_REMEDY, origin)
            continue
        number, name = values.identifier(item.get("eval_id")), values.text(item, "eval_name")
        label = name or f"eval-{number}"
        subject = subjects.setdefault(label, Subject(label, origin, title=name, id=number, skill=skill))
        run = Run(subject, arm, setup, values.identifier(item.get("run_number")) or "1", batch=origin)
        fill_run(run, item, origin, context)
        fill_timing(run, values.mapping(item.get("result")))
        runs.append(run)
    return runs
