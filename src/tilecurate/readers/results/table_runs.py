"""The rows of a results CSV, gathered into runs."""

from collections import Counter
from functools import lru_cache

from tilecurate.errors import InputError
from tilecurate.model.lock import LOCKED_FIELDS, canonical
from tilecurate.model.runs import Arm, Decision, Run, Setup, Subject
from tilecurate.readers.results.context import ARMS_REMEDY, VERDICTS, Context
from tilecurate.readers.results.table import Row, Table

NAME = "CSV"
_FINE = {"", "ok", "not_recorded", "success", "succeeded", "completed", "complete", "done", "finished", "scored"}
_FINE |= {"graded", "pass", "passed", "partial", "valid", "0", "true"}
_UNFINISHED = {"pending", "in_progress", "running", "queued"}
_SETUP_COLUMNS = ("solver", "judge", "study", "harness", "version", *LOCKED_FIELDS)


def read(table: Table, context: Context) -> list[Run]:
    runs: dict[tuple[object, ...], Run] = {}
    subjects: dict[str, Subject] = {}
    setups: dict[tuple[str | None, ...], tuple[Setup, str | None]] = {}
    seen, left_out, models, statuses = Counter[tuple[object, ...]](), set[str](), set[str](), set[str]()
    for row in table:
        if not (arm := arm_of(row, context)):
            left_out.add(row.cells["arm"])
            continue
        if "solver" not in row.cells and "model" in row.cells and len(models := models | {row.text("model")}) > 1:
            raise row.error("the model column has several values, which would be pooled", "Rename it to 'solver'.")
        name, criterion = name_in(row, "scenario"), name_in(row, "criterion")
        if not (subject := subjects.get(name.casefold())):
            subject = subjects[name.casefold()] = Subject(name, table.origin, name, title=name, named_only=True)
        if (written := tuple(map(row.cells.get, _SETUP_COLUMNS))) not in setups:
            setups[written] = _setup(row, context)
        setup, prompt = setups[written]
        key: tuple[object, ...] = (subject, arm, setup, prompt)
        if not (repeat := repeat_of(row)):  # the second row for a criterion starts the second run
            seen[(*key, criterion.casefold())] += 1
            repeat = str(seen[(*key, criterion.casefold())])
        if not (run := runs.get((*key, repeat))):
            run = Run(subject, arm, setup, repeat, batch=table.origin, line=row.line, prompt=prompt)
            runs[(*key, repeat)] = run
        _add(run, row, criterion)
        statuses.add(row.cells.get("status", "").lower())
    if "pass" in statuses and "fail" in statuses:
        remedy = "Rename it to 'verdict', or write 'error' for a run that did not finish."
        raise InputError("the status column holds pass and fail, which may be verdicts", remedy, table.origin)
    if left_out:
        context.files.note(f"the arms {', '.join(sorted(left_out))} were left out", "", table.origin)
    _refuse_fractions(list(runs.values()), table)
    return list(runs.values())


def arm_of(row: Row, context: Context) -> Arm | None:
    arm = context.arm(row.cells.get("arm", ""))
    if not row.cells.get("arm") or not row.cells.get("scenario"):
        raise row.error("the scenario or the arm is empty", "Fill in both on every row; unmerge merged cells.")
    if not arm and not context.arms:
        raise row.error(f"the arm '{row.cells['arm'][:40]}' is neither baseline nor with-context", ARMS_REMEDY)
    return arm


def name_in(row: Row, column: str) -> str:
    name = row.cells.get(column, "")
    if "\ufffd" in name:
        raise row.error(f"the {column} is not UTF-8 text", "Save the file as 'CSV UTF-8'.")
    return name


def repeat_of(row: Row) -> str:
    return _repeat(row.text("repeat"))


@lru_cache(256)
def _repeat(cell: str) -> str:
    """`1`, `01` and a spreadsheet's `1,00` are one repeat."""
    whole, _, fraction = cell.replace(",", ".").partition(".")
    return whole.lstrip("0") or "0" if whole.isdigit() and not fraction.strip("0") else cell.casefold()


def decision_of(row: Row, criterion: str) -> Decision:
    """The row's score, which outranks its verdict. With no criterion, it is a total out of 100."""
    score, weight = row.number("score"), row.number("weight") if criterion else 100.0
    share = points = None
    if not criterion and score and score <= (row.number("weight") or 0) != 100:
        raise row.error("a run's total has a weight that is not 100", "Give totals out of 100, or name the criterion.")
    if weight is not None and weight < 0:
        raise row.error("the weight is negative", "Use 0 or more.")
    if score is None:
        verdict = row.text("verdict").lower()
        if verdict and verdict not in VERDICTS and _status(row) in _FINE:
            raise row.error(f"the verdict '{verdict[:40]}' is unknown", "Use pass, partial or fail.")
        share = VERDICTS.get(verdict)
    else:
        most = 100.0 if "%" in row.cells["score"] else weight
        if score < 0 or (most is not None and score > most + 1e-9):
            message = (
                f"the score {row.cells['score']} is not between 0 and {'its weight' if most is None else f'{most:g}'}"
            )
            raise row.error(message, "Give points out of the weight, or a run's total out of 100.")
        share, points = (None, score) if most is None else (min(score / most, 1) if most else None, None)
    return Decision(criterion, share, weight, row.cells.get("reasoning", ""), row.text("domain") or None, points)


def _status(row: Row) -> str:
    return row.text("status").lower().replace(" ", "_").replace("-", "_")


def _setup(row: Row, context: Context) -> tuple[Setup, str | None]:
    stated = {field: canonical(field, row.cells[field]) for field in LOCKED_FIELDS if row.cells.get(field)}
    prompt = stated.pop("prompt", None)
    solver, judge = context.solver_named(row.text("solver")), context.model(row.text("judge"))
    study, harness, version = (context.model(row.text(column)) for column in ("study", "harness", "version"))
    return Setup(solver, judge, study, harness, version, tuple(sorted(stated.items()))), prompt


def _add(run: Run, row: Row, criterion: str) -> None:
    decision = decision_of(row, criterion)
    if criterion:
        run.decisions.append(decision)
    elif decision.share is not None:
        if run.total is not None and abs(run.total - 100 * decision.share) > 1e-9:
            message = f"a second, different total for the run on line {run.line}"
            raise row.error(message, "Give each run its own repeat, or name its solver, judge or study.")
        run.total = 100 * decision.share
    if row.cells.get("status") and (status := _status(row)) not in _FINE:
        run.failure, run.unfinished = status, status in _UNFINISHED
    # These describe the whole run, so every row of it may repeat them.
    run.cost = row.number("cost_usd") if run.cost is None else run.cost
    if row.line == run.line:
        run.tokens, run.seconds, run.clock = (row.number("tokens"), row.number("seconds"), row.text("clock") or None)
        if (activated := row.text("activated").lower()) in VERDICTS:
            run.activated = VERDICTS[activated] == 1


def _refuse_fractions(runs: list[Run], table: Table) -> None:
    """Totals of 0.87 would make every lift look like nothing."""
    totals = [run.total for run in runs if run.total and not run.decisions]
    if totals and max(totals) <= 1 and "%" not in table.text and min(totals) < 1:
        message = "every total is 1 or less, so these look like fractions"
        raise InputError(message, "Give totals out of 100, or as percentages.", table.origin, runs[0].line)
