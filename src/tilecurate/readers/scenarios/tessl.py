"""Tessl scenarios: a folder with task.md and criteria.json."""

from tilecurate.errors import InputError, LimitError
from tilecurate.model.tile import Criterion, Scenario, Tile
from tilecurate.readers import values
from tilecurate.readers.files import Files, Folder
from tilecurate.readers.scenarios.checklist import read_checklist
from tilecurate.readers.scenarios.fixtures import add_fixtures
from tilecurate.text.fields import PlainField
from tilecurate.text.json_source import JsonSource

OWNS_FOLDER = True
_CRITERIA_FILES = ("criteria.json", "rubric.json")


def matches(folder: Folder, under_evals: bool) -> bool:
    has_criteria = folder.file(*_CRITERIA_FILES) is not None
    if "task.md" in folder.files:
        return under_evals or has_criteria
    return under_evals and "criteria.json" in folder.files and not folder.folders


def read(folder: Folder, tile: Tile, files: Files) -> list[Scenario]:
    scenario = Scenario(files.name(folder.path), tile)
    task, criteria = folder.file("task.md"), folder.file(*_CRITERIA_FILES)
    scenario.file = files.name(task or criteria or folder.path)
    try:
        if not task:
            raise InputError("there is no task.md beside these criteria", "Add one.", scenario.file)
        scenario.task = PlainField(files.source(task))
        if not scenario.task.text.strip():
            raise InputError("the task is empty", "Write the request that the solver gets.", scenario.file)
        if not criteria:
            raise InputError("there is no criteria.json beside this task", "Add one.", scenario.file)
        scenario.criteria = _criteria(files.json(criteria))
        _read_extras(scenario, folder, files)
    except LimitError:
        raise
    except InputError as error:
        scenario.problem = error.problem
    return [scenario]


def _criteria(source: JsonSource) -> list[Criterion]:
    remedy = 'Write {"checklist": [{"name": "...", "description": "...", "max_score": 10}]}.'
    document = values.mapping(source.value)
    key = next((key for key in ("checklist", "criteria", "dimensions") if key in document), None)
    if not key:
        raise source.error((), "there is no 'checklist'", remedy)
    criteria = read_checklist(source, (key,), document[key])
    if not any(criterion.weight for criterion in criteria):
        raise source.error((key,), f"'{key}' holds nothing that can score", remedy)
    return criteria


def _read_extras(scenario: Scenario, folder: Folder, files: Files) -> None:
    if title := folder.file("capability.txt"):
        scenario.title = files.text(title).strip()
    scripts = [folder.file("setup.sh")]
    if path := folder.file("scenario.json"):
        declared, name = values.mapping(files.json(path).value), files.name(path)
        scenario.title = scenario.title or values.text(declared, "description") or ""
        for written in values.strings(declared.get("include")):
            add_fixtures(scenario, files.follow(folder.path, written, name), written, files)
        scripts += [files.follow(folder.path, written, name) for written in values.strings(declared.get("setup"))]
        for fixture in values.mappings(list(values.mapping(declared.get("fixtures")).values())):
            if place := values.text(fixture, "path"):
                install_at = values.text(fixture, "installPath") or "."
                add_fixtures(scenario, files.follow(folder.path, place, name), install_at, files)
            scenario.missing_inputs |= fixture.get("type") == "commit"
    for name in ("resources", "inputs"):
        if name in folder.folders:
            add_fixtures(scenario, f"{folder.path}/{name}", name, files)
    for name in sorted(folder.files.keys() & {"claude.md", "agents.md"}):
        add_fixtures(scenario, folder.file(name), folder.files[name], files)
    scenario.setup_scripts = [files.name(script) for script in dict.fromkeys(scripts) if script]
