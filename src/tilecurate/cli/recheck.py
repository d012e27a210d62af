import typer

from tilecurate.cli import options as o
from tilecurate.cli.output import check_writable, protect, warn


def recheck(
    tile: o.Tile = None,
    results: o.Results = None,
    floor: o.Floor = None,
    solver: o.Solver = None,
    arms: o.Arms = None,
    corrections: o.Corrections = None,
    runner: o.Runner = None,
    judge: o.Judge = None,
    dry_run: o.DryRun = False,
    yes: o.Yes = False,
    max_runs: o.MaxRuns = None,
    max_cost: o.MaxCost = None,
    jobs: o.Jobs = 2,
    allow_setup: o.AllowSetup = False,
    form: o.PlainFormat = o.Format.text,
    output: o.Output = None,
) -> None:
    """Run what triage marks recheck, on the floor solver. Exits 1 if a run fails."""
    from tilecurate.cli import spending as ui
    from tilecurate.reports import runs as reports
    from tilecurate.workflows.inputs import Request, load, require_scenarios
    from tilecurate.workflows.recheck import make_plan, run_plan
    from tilecurate.workflows.session import Session
    from tilecurate.workflows.spending import Spending, open_lab

    check_writable(output)
    inputs = load(Request(tile, tuple(results or ()), floor, solver, arms, corrections), timings=True)
    protect(inputs.was_read, output)
    require_scenarios(inputs)
    warn(inputs.problems)
    spending = Spending(runner, judge, max_runs, max_cost, jobs, allow_setup)
    plan = make_plan(inputs, spending)
    planned = reports.recheck_plan(plan, inputs, spending)
    if dry_run or not plan.steps:
        ui.show(planned, form, output)
        return
    session = Session(inputs, open_lab(inputs, spending, {step.need.solver for step in plan.steps}), jobs)
    with ui.spending(planned, yes, session, (plan.runs + 1) // 2):
        items = run_plan(plan, session)
    ui.show(reports.recheck_outcome(planned, items, session), form, output)
    raise typer.Exit(bool(session.failures))
