"""What only shows across scenarios."""

from collections.abc import Iterator
from typing import NamedTuple

from tilecurate.checks.finding import Finding, start_of
from tilecurate.evidence.demands import Case
from tilecurate.model.tile import Scenario, Skill, Tile
from tilecurate.templating import say
from tilecurate.text.similarity import look_alikes, overlap
from tilecurate.text.source import Span

_SAME_TASK = 0.7
_SAME_CRITERIA = 0.5


class Suite(NamedTuple):
    cases: list[Case]
    """Of every scenario, reviewed or not."""
    reviewed: set[Scenario]
    skills: list[tuple[Tile, Skill]]
    """The skills in the review's scope."""


def near_duplicate(suite: Suite) -> Iterator[Finding]:
    reported: set[Scenario] = set()
    for later, earlier in look_alikes({case: case.task.terms for case in suite.cases}, _SAME_TASK):
        one, other = later.scenario, earlier.scenario
        if one not in suite.reviewed:
            one, other = other, one
        declared = (
            one.settings.family and one.settings.family in (other.settings.family, other.name)
        ) or other.settings.family == one.name
        alike = one.tile is other.tile and overlap(later.graded, earlier.graded) >= _SAME_CRITERIA
        if one in suite.reviewed and one not in reported and alike and not declared:
            reported.add(one)
            message = say(
                "review.near-duplicate", other=other.name, share=overlap(later.task.terms, earlier.task.terms)
            )
            yield Finding("near-duplicate", "medium", message, start_of(one), one)


def untested_skill(suite: Suite) -> Iterator[Finding]:
    tested = {(case.scenario.tile, skill) for case in suite.cases for skill in case.skills_tested}
    tested |= {(scenario.tile, scenario.skill) for scenario in suite.reviewed if scenario.skill}
    for tile, skill in suite.skills:
        if (tile, skill.name) not in tested:
            yield Finding(
                "untested-skill",
                "medium",
                say("review.untested-skill", skill=skill.name),
                Span(skill.source.path, 1, "", ""),
            )
