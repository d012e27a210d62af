"""skill-creator's workspaces: iteration-N/<eval>/<arm>/[run-N/][outputs/]grading.json."""

import os
import re
from typing import Any, NamedTuple

from tilecurate import limits
from tilecurate.errors import InputError
from tilecurate.model.runs import Arm, Run, Setup, Subject
from tilecurate.readers import values
from tilecurate.readers.files import Folder
from tilecurate.readers.results import grading
from tilecurate.readers.results.context import ARMS_REMEDY, Context
from tilecurate.readers.results.documents import json_documents
from tilecurate.readers.roots import ITERATION
from tilecurate.readers.scenarios.skill_creator import assertions

_REPEAT = re.compile(r"(?:run|trial)[-_ ]?(\d+)$", re.I)
_NUMBERED = re.compile(r"eval[-_ ]?0*(\d+)", re.I)


class _Place(NamedTuple):
    eval_folder: str
    arm_folder: str
    arm: Arm
    repeat: str | None


class Workspace:
    """Turns the gradings that one walk found into runs."""

    def __init__(self, folders: dict[str, Folder], context: Context):
        self.folders, self.context, self.files = folders, context, context.files
        self.iterations: dict[str, Setup] = {}
        self._subjects: dict[str, Subject] = {}

    def runs(self, gradings: list[str]) -> list[Run]:
        placed: dict[_Place, str] = {}
        for path in gradings:
            if not (place := self._place(path)):
                self._skip(path, "it is under no folder named for an arm", ARMS_REMEDY)
            elif place in placed:
                self._skip(path, f"it repeats {self.files.name(placed[place])}")
            else:
                placed[place] = path
        repeated = {place[:2] for place in placed if place.repeat}
        runs = []
        for place, path in placed.items():
            if not place.repeat and place[:2] in repeated:
                self._skip(path, "the run folders beside it hold the repeats")
            else:
                runs.append(self._run(place, path))
        return runs

    def _skip(self, path: str, reason: str, remedy: str = "") -> None:
        self.files.note(f"not counted: {reason}", remedy, self.files.name(path))

    def _place(self, path: str) -> _Place | None:
        folder = path.rpartition("/")[0].removesuffix("/outputs")
        above, _, name = folder.rpartition("/")
        if repeat := _REPEAT.match(name):
            folder = above
            above, _, name = folder.rpartition("/")
        if arm := self.context.arm(name):
            return _Place(above, folder, arm, repeat and repeat[1])
        iteration, _, outer = above.rpartition("/")
        if arm := self.context.arm(outer):  # <arm>/<eval>/ instead of <eval>/<arm>/
            return _Place(f"{iteration}/{name}", folder, arm, repeat and repeat[1])
        return None

    def _run(self, place: _Place, path: str) -> Run:
        iteration, name = place.eval_folder.rpartition("/")[0], self.files.name(path)
        if iteration not in self.iterations:
            version = ITERATION.match(os.path.basename(iteration))
            benchmark = self._optional(f"{iteration}/benchmark.json")
            self.iterations[iteration] = grading.setup_of(benchmark, version and version[0], self.context)
        subject = self._subject(place, iteration)
        setup = self.iterations[iteration]
        run = Run(subject, place.arm, setup, place.repeat or "1", id=path, batch=subject.origin)
        if version := ITERATION.match(setup.version or ""):
            run.started = version[1].zfill(9)
        try:
            document = next(json_documents(self.files.text(path), name), None)
            grading.fill_run(run, document, name, self.context)
        except InputError as error:
            self.files.problems.append(error.problem)
            run.failure = "its grading.json cannot be read"
        folder = path.rpartition("/")[0].removesuffix("/outputs")
        if folder in self.folders and "outputs" in self.folders[folder].folders:
            run.outputs = f"{folder}/outputs"
        if self.context.timings:
            timing = self._optional(f"{folder}/timing.json") or self._optional(f"{folder}/outputs/timing.json")
            grading.fill_timing(run, timing)
        return run

    def _subject(self, place: _Place, iteration: str) -> Subject:
        if place.eval_folder in self._subjects:
            return self._subjects[place.eval_folder]
        name = os.path.basename(place.eval_folder)
        numbered = _NUMBERED.match(name)
        workspace = next((part for part in iteration.split("/")[:-3:-1] if part.endswith("-workspace")), "")
        subject = Subject(name, self.files.name(iteration) or ".", title=name, id=numbered and numbered[1])
        subject.skill = workspace.removesuffix("-workspace") or None
        for folder in (place.eval_folder, place.arm_folder):
            if path := self._existing(f"{folder}/eval_metadata.json"):
                self._read_metadata(subject, path)
                break
        self._subjects[place.eval_folder] = subject
        return subject

    def _read_metadata(self, subject: Subject, path: str) -> None:
        try:
            source = self.files.json(path)
            metadata = values.mapping(source.value)
            subject.id = values.identifier(metadata.get("eval_id")) or subject.id
            subject.task = values.text(metadata, "prompt")
            subject.title = values.text(metadata, "eval_name") or subject.title
            subject.criteria = assertions(source, (), metadata) or None
        except InputError as error:
            self.files.problems.append(error.problem)

    def _existing(self, path: str) -> str | None:
        folder, _, name = path.rpartition("/")
        if folder in self.folders:
            return self.folders[folder].file(name)
        # The user named a folder below this one.
        return path if os.path.isfile(path) and not os.path.islink(path) else None

    def _optional(self, path: str) -> dict[str, Any]:
        try:
            found = self._existing(path)
            text = self.files.text(found, limits.RESULTS_BYTES) if found else ""
            return values.mapping(next(json_documents(text, self.files.name(path)), None))
        except InputError as error:
            self.files.problems.append(error.problem)
            return {}
