"""Finding results: what the user names, else the settings and the usual places, and always the store."""

import os
import sys
from functools import cache
from typing import NamedTuple

from tilecurate import limits
from tilecurate.errors import InputError, LimitError
from tilecurate.model.runs import Run
from tilecurate.model.tile import Project
from tilecurate.readers.files import Folder, read_stream, real, within
from tilecurate.readers.results import grading, parse_results, table_runs
from tilecurate.readers.results.context import Context
from tilecurate.readers.results.table import Table
from tilecurate.readers.results.workspace import Workspace
from tilecurate.readers.roots import ITERATION
from tilecurate.text.display import count

_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".txt", ".out", ".log")
_SIDE_FILES = {"eval_metadata.json", "timing.json", "metrics.json", "evals.json", "criteria.json"}
_FORMATS = "Give `tessl eval view --json` output, a results CSV, a skill-creator workspace or aggregate-result.json."


_STDIN = "standard input"


@cache
def _standard_input() -> str:
    """Kept, because `recheck` reads its inputs again after each round."""
    return read_stream(sys.stdin.buffer, limits.RESULTS_BYTES, _STDIN)


def _row(run: Run) -> tuple[object, ...]:
    return run.subject.label, run.arm, run.repeat, run.setup, run.total, run.cost, *run.decisions


class Origin(NamedTuple):
    path: str
    format: str
    runs: int


class ResultFiles:
    def __init__(self, context: Context, project: Project):
        self.project, self.context, self.files = project, context, context.files
        self.runs: list[Run] = []
        self.origins: list[Origin] = []
        self._seen: set[str | int] = set()
        self._tables: dict[str, dict[str, list[Run]]] = {}
        """The runs of each table, by tile and then by file."""

    def read_named(self, written: str) -> None:
        """A place that the user asked for: anything wrong with it is an error."""
        if written == "-":
            self._parse(_standard_input(), _STDIN, named=True)
            return
        if not os.path.exists(written):
            raise InputError("there is no such file or folder", "Check the path given to --results.", written)
        path = real(written) if os.path.isfile(written) or os.path.isdir(written) else written
        noted = len(self.files.problems)
        if os.path.isdir(path):
            self._folder(path, strict=True)
        elif path.lower().endswith("/grading.json"):
            self._gradings([path], {})
        else:
            self._file(path, strict=True, named=True)
        if not self.origins:
            reason = self.files.problems[noted:]
            raise InputError("holds no results", str(reason[0]) if reason else _FORMATS, self.files.name(path))

    def read_usual(self, strict: bool = True) -> None:
        project = self.project
        settings = {id(tile.settings): tile.settings for tile in (project.tile, *project.tiles)}
        listed = [place for each in settings.values() for place in each.results]
        for place in listed or project.result_places:
            if os.path.isdir(place):
                self._folder(place, strict and bool(listed))
            else:
                self._file(place, strict and bool(listed))

    def read_store(self, place: str | None) -> None:
        if place and self._is_new(place):
            from tilecurate.readers.results import stored  # imports pydantic

            self._add(self.files.name(place), stored.NAME, stored.read_runs(place, self.files))

    def _is_new(self, key: str | int) -> bool:
        new = key not in self._seen
        self._seen.add(key)
        return new

    def _tile_of(self, origin: str) -> str:
        """Two tiles can have the same names and the same scores."""
        return max((tile.path for tile in self.project.tiles if within(origin, tile.path)), key=len, default="")

    def _add(self, origin: str, name: str, runs: list[Run]) -> None:
        self.runs += runs
        self.origins.append(Origin(origin, name, len(runs)))

    def _parse(self, text: str, origin: str, named: bool) -> None:
        tile = self._tile_of(origin)
        if not self._is_new(hash((text, tile))):
            self.files.note("is a copy of results already read, and is counted once", "", origin)
        elif found := parse_results(text, origin, self.context):
            if found[0] != table_runs.NAME or self._is_a_new_table(tile, origin, found[1]):
                self._add(origin, *found)
        elif named:
            raise InputError("is empty" if not text.strip() else "is not a results file", _FORMATS, origin)
        else:
            self.files.note("is not a results file, and was left out", "", origin)

    def _is_a_new_table(self, tile: str, origin: str, runs: list[Run]) -> bool:
        """A table has no ids. A later export of one sheet is known by holding all of an earlier one."""
        if not runs:
            return True
        tables = self._tables.setdefault(tile, {})
        for other, earlier in list(tables.items()):
            (dropped, fewer), (kept, more) = sorted([(origin, runs), (other, earlier)], key=lambda each: len(each[1]))
            if _row(fewer[0]) in map(_row, more) and set(map(_row, fewer)) <= set(map(_row, more)):
                remedy = "If they are other runs, give them their own repeat numbers."
                self.files.note(f"its runs are all in {kept}, and are counted once", remedy, dropped)
                if dropped == origin:
                    return False
                self.runs = [run for run in self.runs if run.subject.origin != dropped]
                self.origins = [each for each in self.origins if each.path != dropped]
                del tables[dropped]
        tables[origin] = runs
        return True

    def _file(self, path: str, strict: bool, named: bool = False) -> None:
        text = ""
        try:
            if self._is_new(path):
                self._parse(text := self.files.text(path, limits.RESULTS_BYTES), self.files.name(path), named)
        except InputError as error:
            # A file that was only found may be some other program's, but a table with our columns is meant for us.
            if strict or isinstance(error, LimitError) or Table.find(text, path):
                raise
            self.files.problems.append(error.problem)

    def _folder(self, top: str, strict: bool) -> None:
        if "/.tilecurate/" in f"{top}/":
            self.read_store(top if top.endswith("/runs") else self.files.existing(top, "runs"))
            return
        folders: dict[str, Folder] = {}
        gradings: list[str] = []
        for folder in self.files.walk(top):
            folders[folder.path] = folder
            if "grading.json" in folder.files:
                gradings.append(f"{folder.path}/{folder.files['grading.json']}")
            if folder.path.endswith("/outputs"):
                folder.folders.clear()
            elif len(folder.folders) > 1:
                self._keep_latest_iteration(folder)
        graded = tuple(f"{iteration}/" for iteration in self._gradings(gradings, folders))
        for path, folder in folders.items():
            in_workspace = path.endswith("-workspace") or ITERATION.search(path[len(os.path.dirname(top)) :])
            if not f"{path}/".startswith(graded) and not path.endswith("/outputs"):
                for lower, name in sorted(folder.files.items()):
                    wanted = lower == "benchmark.json" if in_workspace else lower.endswith(_SUFFIXES)
                    if wanted and lower not in _SIDE_FILES and lower != "grading.json":
                        self._file(f"{path}/{name}", strict and lower.endswith((".json", ".csv")))

    def _gradings(self, paths: list[str], folders: dict[str, Folder]) -> list[str]:
        """Returns the iteration folders that were read."""
        workspace = Workspace(folders, self.context)
        by_origin: dict[str, list[Run]] = {}
        for run in workspace.runs([path for path in paths if self._is_new(path)]):
            by_origin.setdefault(run.subject.origin, []).append(run)
        for origin, runs in by_origin.items():
            self._add(origin, grading.NAME, runs)
        return list(workspace.iterations)

    def _keep_latest_iteration(self, folder: Folder) -> None:
        """Iterations are versions of the skill, not repeats."""
        numbered = sorted((int(found[1]), name) for name in folder.folders if (found := ITERATION.match(name)))
        latest = None
        for _, name in reversed(numbered if len(numbered) > 1 else []):
            path = f"{folder.path}/{name}"
            held = [inner for inner in self.files.walk(path) if inner.file("grading.json", "benchmark.json")]
            if held and not latest:
                latest = name
                continue
            folder.folders.remove(name)
            gradings = count(sum("grading.json" in inner.files for inner in held), "grading.json file")
            reason = f"{gradings} not counted: {latest} is a later version" if held else "holds no gradings yet"
            self.files.note(reason, "Name it with --results to read it." if held else "", self.files.name(path))
