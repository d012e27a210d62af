"""`claude plugin eval`'s aggregate-result.json."""

from typing import Any

from tilecurate.model.runs import Decision, Run, Setup, Subject
from tilecurate.model.tile import Criterion
from tilecurate.readers import values
from tilecurate.readers.results.context import ARMS_REMEDY, Context, verdict_share

NAME = "claude plugin eval"


def matches(document: dict[str, Any]) -> bool:
    return any("arms" in case for case in values.mappings(document.get("cases")))


def read(document: dict[str, Any], origin: str, context: Context) -> list[Run]:
    suite = values.mapping(document.get("suite"))
    versions = [values.text(plugin, "version") for plugin in values.mappings(suite.get("plugins"))]
    started = values.text(document, "startedAt") or origin
    runs = []
    for case in values.mappings(document.get("cases")):
        name, path = values.text(case, "name"), values.text(case, "dir")
        subject = Subject(path or name or "case", origin, path, values.text(case, "promptMarkdown"), name)
        subject.criteria = _criteria(case) or None
        setup = Setup(
            solver=context.solver_named(values.text(suite, "modelOverride") or values.text(case, "model")),
            judge=context.model(values.text(suite, "judgeModel")),
            harness="claude-plugin-eval",
            version="+".join(filter(None, versions)) or None,
        )
        for label, repeats in values.mapping(case.get("arms")).items():
            if not (arm := context.arm(label)):
                context.files.note(f"the arm '{label}' was left out", ARMS_REMEDY, origin)
                continue
            for position, repeat in enumerate(values.mappings(repeats), 1):
                run = Run(subject, arm, setup, f"{started}/{position}", batch=origin, started=started)
                run.id = f"{run.repeat}/{subject.label}/{arm}"
                run.unfinished = document.get("partial") is True
                runs.append(_filled(run, repeat))
    return runs


def _criteria(case: dict[str, Any]) -> list[Criterion]:
    """The graders as they were then. Their wording is what shows that a rubric has changed since."""
    found = []
    for grader in values.mappings(case.get("graders")):
        wording = values.text(values.mapping(grader.get("config")), "criteria", "pattern")
        if wording:
            found.append(Criterion(str(grader.get("name")), wording))
    return found


def _filled(run: Run, repeat: dict[str, Any]) -> Run:
    for grader in values.mappings(repeat.get("graders")):
        why = values.text(grader, "explanation") or ""
        if grader.get("scored") is not False:
            weight = values.number(grader.get("weight", 1))
            run.decisions.append(Decision(str(grader.get("name")), verdict_share(grader.get("passed")), weight, why))
            run.answer = values.text(grader, "evidence") or run.answer
        elif why.startswith("Skill called"):
            run.activated = run.activated or not why.startswith("Skill called 0x")
    if repeat.get("error"):
        run.failure = str(repeat["error"])
    elif repeat.get("skippedPaidGraders"):
        run.failure = "its judged graders were skipped"
    if run.failure and (score := values.number(repeat.get("score"))) is not None:
        run.total = 100 * score
    run.cost, run.seconds = values.number(repeat.get("costUsd")), values.number(repeat.get("durationSeconds"))
    return run
