"""Runs and experiments that tilecurate itself stored under .tilecurate/."""

import os
from typing import TypeVar

from tilecurate.errors import InputError
from tilecurate.model.runs import Decision, Run, Setup, Subject
from tilecurate.model.stored import STORE, StoredExperiment, StoredGrading, StoredRun
from tilecurate.readers.files import Files
from tilecurate.readers.records import parse_record

NAME = "tilecurate"
T = TypeVar("T")


def read_runs(place: str, files: Files) -> list[Run]:
    """One run for each judge of each stored run; one without a score where no judge has answered."""
    runs: list[Run] = []
    subjects: dict[tuple[str, str], Subject] = {}
    for folder in _folders(place, files):
        if not (record := _record(StoredRun, folder, "run.json", files)):
            continue
        if (path := _scenario_path(place, record.scenario, files)).startswith("../"):  # another tile's
            continue
        subject = Subject(path, files.name(place), path, fingerprint=record.fingerprint)
        subject = subjects.setdefault((record.scenario, record.fingerprint), subject)
        graded = files.existing(folder, "gradings")
        names = sorted(files.listing(graded)[0].files.values()) if graded else []
        gradings = [_record(StoredGrading, graded or "", name, files) for name in names if name.endswith(".json")]
        outputs = files.existing(folder, "outputs")
        in_order = sorted(filter(None, gradings), key=lambda grading: grading.finished)
        for grading in in_order or [StoredGrading(1, None, None, "", [], "not judged yet")]:
            runs.append(_run(record, grading, subject, folder, outputs))
    return runs


def read_experiments(store: str, files: Files) -> list[tuple[str, StoredExperiment]]:
    """Oldest first, each with its scenario's path."""
    folders = _folders(files.existing(store, "experiments"), files)
    found = filter(None, (_record(StoredExperiment, folder, "outcome.json", files) for folder in folders))
    in_order = sorted(found, key=lambda experiment: experiment.finished)
    return [(_scenario_path(store, each.scenario, files), each) for each in in_order]


def _scenario_path(place: str, recorded: str, files: Files) -> str:
    """A record's path is relative to the folder that holds the store."""
    return files.name(os.path.normpath(place.rpartition(STORE)[0] + recorded))


def _folders(place: str | None, files: Files) -> list[str]:
    """A name that starts with a dot is a write that was cut short."""
    names = files.listing(place)[0].folders if place else []
    return [f"{place}/{name}" for name in names if not name.startswith(".")]


def _record(shape: type[T], folder: str, name: str, files: Files) -> T | None:
    try:
        path = files.existing(folder, name)
        return parse_record(shape, files.json(path), "Restore or delete this record.") if path else None
    except InputError as error:
        files.problems.append(error.problem)
        return None


def _run(record: StoredRun, grading: StoredGrading, subject: Subject, folder: str, outputs: str | None) -> Run:
    conditions = dict(record.conditions)
    prompt = conditions.pop("prompt", None)
    if grading.grader_prompt:
        conditions["grader_prompt"] = grading.grader_prompt
    costs = [cost for cost in (record.cost_usd, grading.cost_usd) if cost is not None]
    stated = tuple(sorted(conditions.items()))
    return Run(
        subject,
        record.arm,
        Setup(record.solver, grading.judge, record.study, record.harness, record.version, stated),
        record.repeat,
        [Decision(item.criterion, item.share, item.weight, item.reasoning) for item in grading.decisions],
        failure=record.failure or grading.failure,
        id=record.harness_id or os.path.basename(folder),
        batch=record.batch,
        started=record.started,
        prompt=prompt,
        activated=record.activated,
        cost=sum(costs) if costs else None,
        tokens=record.tokens,
        seconds=record.seconds,
        clock=record.clock,
        outputs=outputs,
        stored_at=folder,
        tile_hash=record.tile_hash,
    )
