"""One walk of a folder, and from it every tile, scenario and place where results are kept."""

import os
from collections import defaultdict

from tilecurate import limits
from tilecurate.errors import InputError, LimitError, Problem
from tilecurate.model.tile import Project, Scenario, Tile
from tilecurate.readers import values
from tilecurate.readers.configuration import Configuration
from tilecurate.readers.files import Files, Folder, real, within
from tilecurate.readers.names import name_scenarios
from tilecurate.readers.roots import EVALS_FOLDER, ITERATION, MANIFESTS, ancestors, find_root, repository_of
from tilecurate.readers.scenarios import LAYOUTS, Layout
from tilecurate.readers.tile_text import TextReader

_RESULTS_FOLDERS = ("eval-runs", "eval-results")
_RESULTS_FILES = ("results.csv", "results.json", "eval-results.json")


def read_project(folder: str | None, search: bool = True) -> Project:
    """The tile that holds `folder` (the current one by default), or else, with `search`, every tile below it."""
    start = real(folder or ".")
    if not os.path.isdir(start):
        raise InputError("there is no such folder", "Name the tile's folder.", folder)
    found = find_root(start)
    root = found or start
    problems: list[Problem] = []
    files = Files(root, repository_of(root) or root, problems)
    survey = _Survey(files)
    project = Project(root, files.boundary, survey.tile_at(root), problems=problems)
    if not found and not search:
        return project
    survey.walk()
    project.scenarios = survey.scenarios()
    project.tiles = survey.filled_tiles(project.scenarios)
    project.result_places = survey.result_places
    name_scenarios(project.scenarios)
    project.problems += [scenario.problem for scenario in project.scenarios if scenario.problem]
    if folder and any(within(f"{root}/{scenario.path}", start) for scenario in project.scenarios):
        project.focus = files.name(start)
    return project


class _Survey:
    def __init__(self, files: Files):
        self.files = files
        self.configuration = Configuration(files)
        self.folders: dict[str, Folder] = {}
        self.suites: list[tuple[Folder, Layout]] = []
        self.manifest_folders: set[str] = set()
        self.result_places: list[str] = []
        self.tiles: dict[str, Tile] = {}

    def walk(self) -> None:
        root = self.files.root
        excluded = {*self.configuration.at(root).settings.exclude, f"{root}/.claude/worktrees"}
        for folder in self.files.walk(root):
            name = self.files.name(folder.path)
            under_evals = any(map(EVALS_FOLDER.match, name.split("/")))
            layout = next((layout for layout in LAYOUTS if layout.matches(folder, under_evals)), None)
            if layout and layout.OWNS_FOLDER and name:
                self._add_suite(folder._replace(folders=list(folder.folders)), layout)
                folder.folders.clear()
                continue
            if layout and not layout.OWNS_FOLDER:
                self._add_suite(folder, layout)
            self.folders[folder.path] = folder
            if not under_evals and any(self._has_manifest(folder, manifest) for manifest in MANIFESTS):
                self.manifest_folders.add(folder.path)
            folder.folders[:] = [inner for inner in folder.folders if f"{folder.path}/{inner}" not in excluded]
            self._note_results(folder, under_evals)
        # skill-creator keeps a skill's results beside its folder.
        if os.path.isdir(beside := f"{root}-workspace") and not os.path.islink(beside):
            self.result_places.append(beside)

    def _add_suite(self, folder: Folder, layout: Layout) -> None:
        self.suites.append((folder, layout))
        if len(self.suites) > limits.SCENARIOS:
            message = f"more than the limit of {limits.SCENARIOS:,} scenarios"
            raise LimitError(message, "Name one tile's folder.", self.files.name(folder.path))

    def _has_manifest(self, folder: Folder, manifest: str) -> bool:
        first = manifest.split("/")[0]
        return first in folder.files or (first in folder.folders and os.path.isfile(f"{folder.path}/{manifest}"))

    def _note_results(self, folder: Folder, under_evals: bool) -> None:
        """Set aside the usual places of results, which can be large, for the results reader."""
        iterations = [name for name in folder.folders if ITERATION.match(name)]
        named = [name for name in folder.folders if name in _RESULTS_FOLDERS or (under_evals and name == "results")]
        if folder.path.endswith("-workspace") and not folder.file("skill.md") and folder.path != self.files.root:
            iterations = list(folder.folders)
        if iterations or any(arm in folder.folders for arm in ("with_skill", "without_skill")):
            self.result_places.append(folder.path)
            iterations += [name for name in folder.folders if name.endswith("_skill")]
        self.result_places += [f"{folder.path}/{name}" for name in named]
        folder.folders[:] = [name for name in folder.folders if name not in iterations and name not in named]
        is_tile = folder.path == self.files.root or folder.path in self.manifest_folders
        if is_tile or os.path.basename(folder.path) == "evals":
            self.result_places += filter(None, map(folder.file, _RESULTS_FILES))

    def scenarios(self) -> list[Scenario]:
        return [
            scenario
            for folder, layout in self.suites
            for scenario in layout.read(folder, self.tile_at(self._tile_folder(folder.path)), self.files)
        ]

    def tile_at(self, folder: str) -> Tile:
        if folder not in self.tiles:
            settings, (lock, lock_folder) = self.configuration.at(folder), self.configuration.lock_at(folder)
            self.tiles[folder] = Tile(self.files.name(folder), self.files.root, settings, lock, lock_folder)
        return self.tiles[folder]

    def _chain(self, folder: str) -> list[str]:
        return [path for path in ancestors(folder) if within(path, self.files.root)]

    def _tile_folder(self, suite: str) -> str:
        """The nearest manifest; without one, the nearest skill, or the folder that holds evals/."""
        chain = self._chain(suite)
        for path in chain:
            if path in self.manifest_folders:
                return path
        evals = [path for path in chain[:-1] if EVALS_FOLDER.match(os.path.basename(path))]
        holders = [path for path in chain if self._skill_file(path)] or [os.path.dirname(p) for p in evals[-1:]]
        return holders[0] if holders else self.files.root

    def _skill_file(self, folder: str) -> str | None:
        return self.folders[folder].file("skill.md") if folder in self.folders else None

    def filled_tiles(self, scenarios: list[Scenario]) -> list[Tile]:
        by_tile: dict[Tile, list[Scenario]] = defaultdict(list)
        for scenario in scenarios:
            by_tile[scenario.tile].append(scenario)
        for folder in sorted(self.manifest_folders) if by_tile else [self.files.root]:
            by_tile.setdefault(self.tile_at(folder), [])
        folders = {tile: folder for folder, tile in self.tiles.items()}
        reader = TextReader(self.files, self.folders, {folders[tile] for tile in by_tile})
        for tile, members in by_tile.items():
            above = {
                path
                for suite in {os.path.dirname(f"{self.files.root}/{scenario.path}") for scenario in members}
                for path in self._chain(suite)
                if within(path, folders[tile])
            }
            reader.fill(tile, folders[tile], set(filter(None, map(self._skill_file, above))))
            for path in sorted(above & self.folders.keys()):
                self._read_notes(tile, self.folders[path])
            for scenario in members:
                scenario.skill = _home_skill(scenario)
        return list(by_tile)

    def _read_notes(self, tile: Tile, folder: Folder) -> None:
        """What Tessl's scenario generator leaves beside the scenarios."""
        try:
            if (path := folder.file("summary.json")) and "total_scenarios" in self.files.text(path):
                tile.counts.append(self.files.source(path))
            if path := folder.file("instructions.json"):
                for item in values.mappings(values.mapping(self.files.json(path).value).get("instructions")):
                    if item.get("why_given") == "reminder":
                        tile.reminders += values.strings(item.get("original_snippets"))
        except InputError as error:
            self.files.problems.append(error.problem)


def _home_skill(scenario: Scenario) -> str | None:
    """The skill that the scenario's author says it tests, by name or by where it lives."""
    skills = scenario.tile.skills
    holders = [skill for skill in skills if not skill.folder or within(scenario.path, skill.folder)]
    named = [skill for skill in skills if scenario.skill in (skill.name, os.path.basename(skill.folder))]
    found = named or sorted(holders, key=lambda skill: -len(skill.folder))
    return found[0].name if found and (named or found[0].folder or len(skills) == 1) else None
