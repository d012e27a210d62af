"""Asking before spending, and showing progress while it happens."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tilecurate.cli.output import as_json, tell, write, write_view
from tilecurate.errors import InputError
from tilecurate.reports import terminal
from tilecurate.reports.runs import Report
from tilecurate.text.display import one_line
from tilecurate.workflows.session import Session


def show(report: Report, form: str, output: str | None) -> None:
    if form == "json":
        write(as_json({"schema_version": 1, **report.data}), output)
    else:
        write_view("sections", form, output, report.view())


@contextmanager
def spending(plan: Report, yes: bool, session: Session, steps: int) -> Iterator[None]:
    terminal.show(terminal.render_text("sections.txt.j2", **plan.view()), sys.stderr)
    if not yes:
        print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise InputError("nothing was run", "Answer y, or pass --yes.")
    try:
        with _progress_bar(session, steps):
            yield
    except KeyboardInterrupt:
        tell("Interrupted. Every finished run is stored; run this again to go on.")
        raise
    for failure in session.failures:
        tell(f"error: {failure}")


@contextmanager
def _progress_bar(session: Session, steps: int) -> Iterator[None]:
    """A bar on a terminal; a line for each finished step anywhere else."""
    if not sys.stderr.isatty():
        session.progress = lambda name: tell(f"done: {name}")
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=steps)

        def advance(name: str) -> None:
            total = max(steps, bar.tasks[0].completed + 1)  # the rule can ask for more than was planned
            bar.update(task, advance=1, total=total, description=one_line(name, 40))

        session.progress = advance
        yield
