import os

from tilecurate.cli import options as o
from tilecurate.cli.output import as_json, check_writable, warn, write


def lock(
    tile: o.Tile = None, runner: o.Runner = None, form: o.PlainFormat = o.Format.text, output: o.Output = None
) -> None:
    """Pin the six things that must not move between runs, in tilecurate.lock."""
    from dataclasses import asdict

    from tilecurate.cli.spending import show
    from tilecurate.errors import InputError
    from tilecurate.model.lock import LOCK_FILE
    from tilecurate.readers.project import read_project
    from tilecurate.reports.runs import lock_summary
    from tilecurate.workflows.locking import make_lock

    check_writable(output)
    project = read_project(tile)
    warn(project.problems)
    pinned, path = make_lock(project, runner), f"{project.root}/{LOCK_FILE}"
    if not pinned.prompts:
        raise InputError("there are no scenarios to lock", "Name the tile's folder.", tile or project.root)
    if os.path.islink(path):
        raise InputError("is a link", "Remove it, so that nothing outside the tile is overwritten.", LOCK_FILE)
    write(as_json(asdict(pinned)), path)
    show(lock_summary(pinned), form, output)
