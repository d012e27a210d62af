from typing import Annotated

import typer

from tilecurate.cli import options as o
from tilecurate.cli.output import check_writable, protect, warn


def regrade(
    judge: Annotated[str, typer.Option(metavar="MODEL", help="The judge to score them with.")],
    tile: o.Tile = None,
    results: o.Results = None,
    solver: o.Solver = None,
    arms: o.Arms = None,
    runner: o.Runner = None,
    dry_run: o.DryRun = False,
    yes: o.Yes = False,
    max_cost: o.MaxCost = None,
    jobs: o.Jobs = 2,
    form: o.PlainFormat = o.Format.text,
    output: o.Output = None,
) -> None:
    """Score stored outputs again with another judge, for audit to compare."""
    from tilecurate.cli import spending as ui
    from tilecurate.reports import runs as reports
    from tilecurate.workflows import regrade as workflow
    from tilecurate.workflows.inputs import Request, load, require_scenarios
    from tilecurate.workflows.session import Session
    from tilecurate.workflows.spending import Spending, open_lab

    check_writable(output)
    inputs = load(Request(tile, tuple(results or ()), None, solver, arms))
    protect(inputs.was_read, output)
    require_scenarios(inputs)
    warn(inputs.problems)
    waiting = workflow.to_regrade(inputs, judge)
    planned = reports.regrade_plan(len(waiting), judge)
    if dry_run or not waiting:
        ui.show(planned, form, output)
        return
    session = Session(inputs, open_lab(inputs, Spending(runner, judge, None, max_cost, jobs)), jobs)
    with ui.spending(planned, yes, session, len(waiting)):
        scored = workflow.regrade(waiting, session)
    ui.show(reports.regrade_outcome(scored, judge, session), form, output)
    raise typer.Exit(bool(session.failures))
