"""Which scenario each result is about. A tie is refused, never guessed."""

import os
from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property

from tilecurate.errors import Problem
from tilecurate.model.runs import Run, Subject
from tilecurate.model.tile import Project, Scenario
from tilecurate.readers.files import within
from tilecurate.readers.names import name_scenarios, suffixes
from tilecurate.text.display import listed
from tilecurate.text.source import squash


def match_runs(project: Project, runs: list[Run], keep_unmatched: bool = True) -> dict[Scenario, list[Run]]:
    """Results that match nothing get a scenario without a definition, so that they keep their lift."""
    by_subject: dict[Subject, list[Run]] = defaultdict(list)
    for run in runs:
        by_subject[run.subject].append(run)
    matcher = _Matcher(project)
    claims = {subject: matcher.match(subject, its_runs) for subject, its_runs in by_subject.items()}
    best: dict[tuple[str, Scenario | None], int] = defaultdict(int)
    for subject, (scenario, strength) in claims.items():
        best[subject.origin, scenario] = max(best[subject.origin, scenario], strength)
    matched: dict[Scenario, list[Run]] = defaultdict(list)
    undefined: dict[str, Scenario] = {}
    for subject, (scenario, strength) in claims.items():
        # Another tile's scenario-0 in the same file must not be pooled with this tile's.
        if scenario and strength == best[subject.origin, scenario]:
            _adopt(scenario, subject)
        else:
            path = "/".join(filter(None, (subject.skill, subject.label)))
            scenario = undefined.setdefault(path.casefold(), Scenario(path, project.tile, defined=False))
        matched[scenario] += by_subject[subject]
    if keep_unmatched:
        project.scenarios += undefined.values()
    name_scenarios(project.scenarios)
    return matched


def _adopt(scenario: Scenario, subject: Subject) -> None:
    """evals.json often leaves the name and the assertions to the workspace."""
    if not scenario.entry:
        return
    if not scenario.title and subject.id is not None:
        scenario.title = subject.title or ""
        scenario.path = f"{os.path.dirname(scenario.path)}/{subject.label.replace('/', '-')}".lstrip("/")
    if not scenario.criteria and subject.criteria:
        scenario.criteria = subject.criteria
        for criterion in scenario.criteria:
            criterion.editable = False


def _key(path: str) -> str:
    return path.replace("\\", "/").strip("/").removeprefix("./").removesuffix("/task.md").casefold()


class _Matcher:
    def __init__(self, project: Project):
        self.project = project
        self.by_suffix: dict[str, list[Scenario]] = defaultdict(list)
        self.skills: dict[Scenario, set[str | None]] = {}
        for scenario in project.scenarios:
            paths = {scenario.path, scenario.lasting_path}
            for suffix in {suffix for path in paths for suffix in suffixes(_key(f"{project.root}/{path}"))}:
                self.by_suffix[suffix].append(scenario)
            holder = os.path.basename(os.path.dirname(os.path.dirname(f"{project.root}/{scenario.path}")))
            self.skills[scenario] = {scenario.skill, holder}
        self.known_skills = set().union(*self.skills.values())

    @cached_property
    def by_content(self) -> dict[tuple[str, Hashable], list[Scenario]]:
        index: dict[tuple[str, Hashable], list[Scenario]] = defaultdict(list)
        for scenario in self.project.scenarios:
            titles = {scenario.title, os.path.basename(scenario.path), scenario.id and f"eval-{scenario.id}"}
            keys: list[tuple[str, Hashable]] = [("title", title.casefold()) for title in titles if title]
            keys += [
                ("task", squash(scenario.task.text) if scenario.task else None),
                ("criteria", frozenset(criterion.name for criterion in scenario.criteria)),
                ("id", scenario.id),
            ]
            for key in set(keys):
                index[key].append(scenario)
        return index

    def match(self, subject: Subject, runs: list[Run]) -> tuple[Scenario | None, int]:
        """The scenario, and how strong the match is."""
        if self._is_elsewhere(subject):
            return None, 0
        tied: list[Scenario] = []
        strength = 0
        candidates = list(enumerate(suffixes(_key(subject.path or "")), 1))
        if subject.fingerprint:  # our own record: its path is exact, and a retired scenario must not pass to a namesake
            candidates = [(1, _key(f"{self.project.root}/{subject.path}"))]
        for length, suffix in reversed(candidates):
            if suffix in self.by_suffix:
                tied, strength = self.by_suffix[suffix], 10 + length
                break
        if len(tied) == 1 or subject.fingerprint:
            return (tied[0], strength) if tied else (None, 0)
        for rank, key in enumerate(self._content_keys(subject, runs)):
            found = self.by_content.get(key, []) if key[1] else []
            found = self._in_scope(found, subject) if key[0] != "task" else found
            if found := [scenario for scenario in found if scenario in tied] if tied else found:
                tied, strength = found, strength or 9 - rank
            if len(tied) == 1:
                return tied[0], strength
        if len(nearest := self._nearest(tied, subject)) == 1:
            return nearest[0], strength
        if tied:
            message = f"'{subject.label}' could be any of {listed([scenario.name for scenario in tied])}"
            self.project.problems.append(Problem(message, "Give its full path in the results.", subject.origin))
        return None, 0

    def _is_elsewhere(self, subject: Subject) -> bool:
        """Its path is that of a scenario in another tile of this repository, which may have a namesake here."""
        root, boundary = self.project.root, self.project.boundary
        if root == boundary or "/" not in (subject.path or "") or subject.fingerprint:
            return False
        own, other = (os.path.normpath(f"{folder}/{subject.path}") for folder in (root, boundary))
        return os.path.isdir(other) and not within(other, root) and not os.path.isdir(own)

    def _content_keys(self, subject: Subject, runs: list[Run]) -> list[tuple[str, Hashable]]:
        names = frozenset(decision.criterion for run in runs for decision in run.decisions)
        return [
            ("task", squash(subject.task or "")),
            ("criteria", None if subject.named_only else names),
            ("title", (subject.title or "").casefold()),
            ("id", subject.label if subject.named_only else subject.id),
        ]

    def _in_scope(self, found: list[Scenario], subject: Subject) -> list[Scenario]:
        """Every skill has an eval 1, so a workspace's results belong to its own skill alone."""
        only_one = sum(len(tile.skills) for tile in self.project.tiles) <= 1
        beside = f"{self.project.root}/{subject.origin}".partition("-workspace")[0]
        if not subject.skill or (only_one and subject.skill not in self.known_skills and not os.path.isdir(beside)):
            return found
        return [scenario for scenario in found if subject.skill in self.skills[scenario]]

    def _nearest(self, tied: list[Scenario], subject: Subject) -> list[Scenario]:
        """Results kept inside one tile are about that tile."""
        return [each for each in tied if each.tile.path and subject.origin.startswith(f"{each.tile.path}/")]
