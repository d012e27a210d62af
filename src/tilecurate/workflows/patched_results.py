"""Spotting results from before a merged patch. A CSV records no task, so nothing else shows that they are stale."""

import os
from collections import defaultdict

from tilecurate.model.runs import Run, Subject
from tilecurate.model.tile import Project, Scenario
from tilecurate.text.source import digest


def digests(runs: list[Run]) -> dict[str, list[Run]]:
    """One scenario's runs as each results file holds them. Stored runs carry their own content hashes."""
    by_subject: dict[Subject, list[Run]] = defaultdict(list)
    for run in runs:
        if not run.stored_at:
            by_subject[run.subject].append(run)
    return {
        digest(subject.label, *sorted(repr((run.arm, run.repeat, run.setup, run.total)) for run in its_runs))[
            -16:
        ]: its_runs
        for subject, its_runs in by_subject.items()
    }


def mark_stale(project: Project, recorded: dict[Scenario, list[Run]]) -> None:
    if not recorded or not os.path.exists(f"{project.boundary}/.git"):
        return
    from tilecurate.vcs.merged import merged_patches, written_after

    merged = merged_patches(project.boundary)
    for runs in recorded.values() if merged else ():
        for key, its_runs in digests(runs).items():
            path = os.path.join(project.root, its_runs[0].subject.origin)
            # Scores at the ceiling can come out the same again.
            if key in merged and not written_after(project.boundary, path, merged[key]):
                for run in its_runs:
                    run.stale = run.stale or "its patch was merged"
