"""A maintainer's corrections to single decisions. The recorded results are left untouched."""

from collections import defaultdict
from dataclasses import replace

from tilecurate import limits
from tilecurate.errors import InputError
from tilecurate.model.runs import Run, total_of
from tilecurate.model.tile import Scenario
from tilecurate.readers.names import suffixes
from tilecurate.readers.results.context import Context
from tilecurate.readers.results.table import Row, Table
from tilecurate.readers.results.table_runs import arm_of, decision_of, name_in, repeat_of


def corrected(runs: dict[Scenario, list[Run]], path: str, context: Context) -> tuple[dict[Scenario, list[Run]], int]:
    """The runs with the corrections applied, and how many there were."""
    origin = context.files.name(path)
    table = Table.find(context.files.text(path, limits.RESULTS_BYTES), origin)
    if not table:
        raise InputError("is not a corrections file", "It needs the columns of the results CSV.", origin)
    named: dict[str, set[Scenario]] = defaultdict(set)
    for scenario, its_runs in runs.items():
        for name in {*suffixes(scenario.path), *(run.subject.label for run in its_runs)}:
            named[name.casefold()].add(scenario)
    changed: dict[Run, Run] = {}
    rows = list(table)
    for row in rows:
        candidates = [run for scenario in named[name_in(row, "scenario").casefold()] for run in runs[scenario]]
        run = _only_match(row, candidates, context)
        changed[run] = _apply(changed.get(run, run), row)
    return {scenario: [changed.get(run, run) for run in each] for scenario, each in runs.items()}, len(rows)


def _only_match(row: Row, candidates: list[Run], context: Context) -> Run:
    arm, criterion, repeat = arm_of(row, context), name_in(row, "criterion").casefold(), repeat_of(row)
    stated = {column: cell.casefold() for column in ("solver", "judge", "study") if (cell := row.text(column))}
    found = [
        run
        for run in candidates
        if run.arm == arm
        and repeat in ("", run.repeat.casefold())
        and all((getattr(run.setup, column) or "").casefold() == cell for column, cell in stated.items())
        and (criterion in [each.criterion.casefold() for each in run.decisions] if criterion else not run.decisions)
    ]
    if not found:
        remedy = "Check its scenario, arm, repeat, solver, judge and criterion against the results."
        raise row.error("this correction matches no decision", remedy)
    if len(found) > 1:
        repeats = ", ".join(list(dict.fromkeys(run.repeat for run in found))[:6])
        raise row.error(
            f"this correction matches {len(found)} decisions", f"Name its repeat ({repeats}), solver and judge."
        )
    return found[0]


def _apply(run: Run, row: Row) -> Run:
    criterion = name_in(row, "criterion")
    new = decision_of(row, criterion)
    if new.share is None and new.points is None:
        raise row.error("this correction has no score or verdict", "Give the one that should count.")
    if not criterion:
        return replace(run, total=100 * (new.share or 0))
    decisions = list(run.decisions)
    for position, old in enumerate(decisions):
        if old.criterion.casefold() == criterion.casefold():
            share = new.share if new.points is None else new.points / (old.weight or 1)
            if share is not None and share > 1:
                raise row.error(f"the score is above the weight, {old.weight:g}", "Give points out of that.")
            decisions[position] = old._replace(share=share, reasoning=new.reasoning or "Corrected by the maintainer.")
    return replace(run, decisions=decisions, total=total_of(decisions))
