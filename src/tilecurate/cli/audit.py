import typer

from tilecurate.cli import options as o
from tilecurate.cli.output import as_json, check_writable, protect, warn, write, write_view
from tilecurate.errors import InputError


def audit(
    tile: o.Tile = None,
    results: o.Results = None,
    corrections: o.Corrections = None,
    floor: o.Floor = None,
    solver: o.Solver = None,
    arms: o.Arms = None,
    form: o.PagedFormat = o.PageFormat.text,
    output: o.Output = None,
) -> None:
    """Say whether a lift can be trusted. Exits 1 if a run is void."""
    from tilecurate.lift.suites import gather
    from tilecurate.reports.audit_data import audit_report, lead_of
    from tilecurate.workflows.inputs import Request, load

    check_writable(output)
    inputs = load(
        Request(tile, tuple(results or ()), floor, solver, arms, corrections), timings=True, tile_optional=not tile
    )
    protect(inputs.was_read, output)
    warn(inputs.problems)
    if not inputs.runs:
        raise InputError("there are no results to audit", "Name a file or a folder with --results.")
    suites = gather(inputs.measured, inputs.scenarios)
    if form == "html":
        from tilecurate.reports.page import render_page

        write(render_page(inputs), output)
    elif form == "json":
        write(as_json(audit_report(inputs, suites)), output)
    else:
        from tilecurate.reports.audit_view import audit_view

        report = audit_report(inputs, suites)
        write_view("sections", form, output, audit_view(report, lead_of(report["suites"], inputs)))
    raise typer.Exit(any(suite.void for suite in suites))
