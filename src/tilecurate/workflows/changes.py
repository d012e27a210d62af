"""Which scenarios and skills a change touches."""

import json
import os

from tilecurate.evidence.demands import Case
from tilecurate.evidence.index import TileIndex
from tilecurate.model.tile import Document, Scenario, Skill, Tile
from tilecurate.readers import values
from tilecurate.readers.files import within
from tilecurate.readers.roots import EVALS_FOLDER, ancestors
from tilecurate.text.source import Source, squash


class Changes:
    def __init__(self, before: dict[str, str | None], root: str):
        self.before, self.root = before, root
        self._folders = {folder for path in before for folder in ancestors(path)}
        self._entries: dict[str, set[str]] = {}
        self._indexes: dict[TileIndex, TileIndex | None] = {}

    def touches(self, scenario: Scenario) -> bool:
        """Whether it is new, or one of its own files changed."""
        if any(fixture.path in self.before for fixture in scenario.fixtures):
            return True
        if not scenario.entry:
            return scenario.path in self._folders
        source, container, position = scenario.entry
        items = source.value["evals"] if container else source.value
        return source.path in self.before and _spelling(items[position]) not in self._old_entries(source.path)

    def _old_entries(self, path: str) -> set[str]:
        if path not in self._entries:
            try:
                old = json.loads(self.before[path] or "[]")
            except (ValueError, RecursionError):
                old = []
            self._entries[path] = set(map(_spelling, values.mappings(values.mapping(old).get("evals", old))))
        return self._entries[path]

    def regrounds(self, case: Case) -> bool:
        """Whether a passage that one of its criteria rests on was edited, added or removed."""
        if case.index not in self._indexes:
            self._indexes[case.index] = self._old_index(case.index, case.scenario.tile)
        old = self._indexes[case.index]
        if not old:
            return False
        was = Case(case.scenario, case.task, old)
        return _rests_on_missing_text(was, case.index) or _rests_on_missing_text(case, old)

    def _old_index(self, index: TileIndex, tile: Tile) -> TileIndex | None:
        documents = []
        for document in index.documents:
            if (text := self.before.get(document.source.path, document.source.text)) is not None:
                documents.append(
                    document
                    if text == document.source.text
                    else document._replace(source=Source(document.source.path, text))
                )
        for path, text in self.before.items():
            was_text = text and path.endswith(".md") and not any(map(EVALS_FOLDER.match, path.split("/")))
            if text and was_text and self._is_deleted(path) and (not tile.path or within(path, tile.path)):
                documents.append(Document(Source(path, text), "reference", None))
        return TileIndex(documents, []) if documents != index.documents else None

    def _is_deleted(self, path: str) -> bool:
        return not path.startswith("../") and not os.path.exists(f"{self.root}/{path}")

    def exposes(self, tile: Tile, skill: Skill) -> bool:
        """Whether this change could be what left the skill without a scenario."""
        removed = (
            path
            for path in self.before
            if path.endswith("evals.json")
            or (path.endswith(("task.md", "prompt.md", "case.yaml")) and self._is_deleted(path))
        )
        return skill.source.path in self.before or any(not tile.path or within(path, tile.path) for path in removed)


def _spelling(item: object) -> str:
    return json.dumps(item, sort_keys=True)


def _rests_on_missing_text(case: Case, other: TileIndex) -> bool:
    for demand in case.demands:
        for passage in demand.passages[:2] if demand.specificity >= 0.4 or demand.grounding >= 0.3 else []:
            rarest = min(passage.terms, key=lambda term: len(other.postings.get(term, ())))
            if all(squash(each.text) != squash(passage.text) for each in other.postings.get(rarest, ())):
                return True
    return False
