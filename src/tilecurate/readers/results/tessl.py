"""`tessl eval view --json`. The shape is reconstructed from programs that read it: see docs/formats.md."""

from typing import Any

from tilecurate.errors import InputError
from tilecurate.model.runs import Decision, Run, Setup, Subject
from tilecurate.readers import values
from tilecurate.readers.results.context import ARMS_REMEDY, Context

NAME = "Tessl"
HARNESS = "tessl"
_UNFINISHED = ("pending", "in_progress", "queued", "running")


def matches(document: dict[str, Any]) -> bool:
    attributes = _attributes(document)
    return "scenarios" in attributes or "status" in attributes or "message" in values.mapping(document.get("error"))


def is_finished(document: dict[str, Any]) -> bool:
    return _attributes(document).get("status") not in _UNFINISHED


def _attributes(document: dict[str, Any]) -> dict[str, Any]:
    return values.mapping(values.mapping(document.get("data", document)).get("attributes"))


def read(document: dict[str, Any], origin: str, context: Context) -> list[Run]:
    attributes = _attributes(document)
    if not attributes:
        message = f"holds a Tessl error instead of results: {document['error']['message']}"
        raise InputError(message.rstrip("."), "Run `tessl eval view ID --json` again.", origin)
    finished, status = is_finished(document), attributes.get("status")
    if status == "failed":
        context.files.note("the run is marked failed; the scores that it holds are used", "", origin)
    batch = values.identifier(values.mapping(document.get("data", document)).get("id")) or origin
    models = {str(arm.get("label")): values.text(arm, "model") for arm in values.mappings(attributes.get("arms"))}
    started, unknown = values.text(attributes, "createdAt") or "", set[str]()
    shared = Setup(
        judge=context.model(values.text(attributes, "scorerModel")),
        harness=HARNESS,
        version=values.text(values.mapping(attributes.get("metadata")), "commitHash"),
    )
    setups = {
        variant: shared._replace(solver=context.solver_named(model or values.text(attributes, "model")))
        for variant, model in (models | {"": None}).items()
    }
    if len({setup.solver for variant, setup in setups.items() if context.arm(variant)}) > 1:
        context.files.note("its arms ran on different solvers, so their difference is not lift", "", origin)
    runs: list[Run] = []
    scenarios = values.mappings(attributes.get("scenarios"))
    for position, scenario in enumerate(scenarios or ([] if finished else [{}]), 1):
        path, title = values.text(scenario, "path"), values.text(scenario, "shortDescription")
        label = path or title or values.identifier(scenario.get("id")) or f"scenario {position}"
        subject = Subject(label, origin, path, values.text(scenario, "task"), title)
        found: list[Run] = []
        for solution in values.mappings(scenario.get("solutions")):
            variant = str(solution.get("variant"))
            if not (arm := context.arm(variant)):
                unknown.add(variant)
                continue
            for key, repeat in _repeats(solution):
                run = Run(subject, arm, setups.get(variant, setups[""]), key or f"{batch}/{len(found)}", id=key)
                _fill(run, repeat, solution, context)
                found.append(run)
        runs += found or [Run(subject, "baseline", setups[""], failure="no solution was recorded")]
    # An agent that does not track activation also reports empty lists, so one counts only
    # where the same run shows that tracking works.
    tracked = any(run.activated for run in runs)
    for run in runs:
        run.batch, run.started, run.unfinished = batch, started, run.unfinished or not finished
        run.activated = run.activated if tracked else None
    if unknown:
        message = f"the variants {', '.join(sorted(unknown))} are neither baseline nor with-context"
        if not context.arms and not any(run.arm == "with-context" for run in runs):
            raise InputError(message, ARMS_REMEDY, origin)
        context.files.note(f"{message}, and were left out", ARMS_REMEDY, origin)
    return runs


def _repeats(solution: dict[str, Any]) -> list[tuple[str | None, dict[str, Any]]]:
    """A solution's `runs` if any was assessed, else the solution itself; never both."""
    key, repeats = values.identifier(solution.get("id")), values.mappings(solution.get("runs"))
    if not repeats:
        return [(key and f"{key}/0", solution)]
    if any(repeat.get("assessmentResults") for repeat in repeats):
        return [(key and f"{key}/{i}", repeat) for i, repeat in enumerate(repeats)]
    statuses = {values.text(repeat, "status") for repeat in repeats}
    only_status = {"status": statuses.pop()} if len(statuses) == 1 else {}
    return [(key and f"{key}/0", only_status | solution)]


def _fill(run: Run, repeat: dict[str, Any], solution: dict[str, Any], context: Context) -> None:
    run.decisions = [_decision(item, run, context) for item in values.mappings(repeat.get("assessmentResults"))]
    status = repeat.get("status")
    run.unfinished = status in _UNFINISHED
    if run.unfinished or status in ("failed", "error", "errored", "timeout", "cancelled"):
        run.failure = status
    skills = values.mapping(repeat.get("activation") or solution.get("activation")).get("activatedSkills")
    if run.arm == "with-context" and isinstance(skills, list):
        run.activated = bool(skills)


def _decision(item: dict[str, Any], run: Run, context: Context) -> Decision:
    score, weight = values.number(item.get("score")), values.number(item.get("max_score"))
    why = item.get("reasoning")
    name = str(item.get("name") or item.get("criterion") or "")
    return context.scored(name, score, weight, why if isinstance(why, str) else "", run.subject.origin)
