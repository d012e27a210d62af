"""skill-creator and agentskills.io suites: every scenario in one evals.json."""

import os
from typing import Any

from tilecurate import limits
from tilecurate.errors import InputError, LimitError
from tilecurate.model.tile import Criterion, Entry, Scenario, Tile
from tilecurate.readers import values
from tilecurate.readers.files import Files, Folder
from tilecurate.readers.scenarios.checklist import read_checklist
from tilecurate.readers.scenarios.fixtures import add_fixtures
from tilecurate.text.fields import JsonField
from tilecurate.text.json_source import JsonSource, Pointer

OWNS_FOLDER = False


def matches(folder: Folder, under_evals: bool) -> bool:
    return "evals.json" in folder.files


def read(folder: Folder, tile: Tile, files: Files) -> list[Scenario]:
    path = folder.file("evals.json") or ""
    try:
        source = files.json(path, limits.SUITE_BYTES)
        container: Pointer = () if isinstance(source.value, list) else ("evals",)
        items = values.mapping(source.value).get("evals") if container else source.value
        if not isinstance(items, list):
            raise source.error((), "there is no 'evals' list", 'Write {"evals": [{"id": 1, "prompt": "..."}]}.')
    except InputError as error:
        return [Scenario(files.name(path), tile, file=files.name(path), problem=error.problem)]
    if len(items) > limits.SCENARIOS:
        raise LimitError(f"more than the limit of {limits.SCENARIOS:,} scenarios", "Split it.", source.path)
    skill = values.text(values.mapping(source.value), "skill_name")
    return [
        _scenario(Entry(source, container, i), values.mapping(item), skill, folder, tile, files)
        for i, item in enumerate(items)
    ]


def assertions(source: JsonSource, pointer: Pointer, item: dict[str, Any]) -> list[Criterion]:
    key = next((key for key in ("expectations", "assertions") if item.get(key)), None)
    return read_checklist(source, (*pointer, key), item[key]) if key else []


def _scenario(
    entry: Entry, item: dict[str, Any], skill: str | None, folder: Folder, tile: Tile, files: Files
) -> Scenario:
    source, at = entry.source, (*entry.container, entry.position)
    number = values.identifier(item.get("id")) or str(entry.position + 1)
    name = values.text(item, "eval_name", "name") or (f"eval-{number}" if number.isdigit() else number)
    scenario = Scenario(
        f"{files.name(folder.path)}/{name.replace('/', '-')}".lstrip("/"),
        tile,
        file=source.path,
        title=values.text(item, "eval_name", "name") or "",
        skill=values.text(item, "skill") or skill,
        id=number,
        entry=entry,
    )
    try:
        key = values.first_key(item, "prompt", "query")
        if not key:
            raise source.error(at, f"eval {number} has no 'prompt'", "Add the request that the solver gets.")
        scenario.task = JsonField(source, (*at, key), item[key])
        scenario.criteria = assertions(source, at, item)
        for written in values.strings(item.get("files")):
            # The docs say relative to the skill; some authors mean relative to evals.json.
            base = folder.path if os.path.lexists(f"{folder.path}/{written}") else os.path.dirname(folder.path)
            add_fixtures(scenario, files.follow(base, written, source.path), written, files)
    except LimitError:
        raise
    except InputError as error:
        scenario.problem = error.problem
    return scenario
