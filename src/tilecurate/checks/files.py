"""Scenarios that cannot be run as they are written."""

from collections.abc import Iterator

from tilecurate.checks.finding import Finding, start_of
from tilecurate.model.tile import Scenario
from tilecurate.templating import say
from tilecurate.text.source import Span


def malformed(scenario: Scenario) -> Iterator[Finding]:
    if problem := scenario.problem:
        at = Span(problem.path or scenario.path, problem.line or 1, "", "")
        message = say("review.malformed", message=problem.message, remedy=problem.remedy).strip()
        yield Finding("malformed", "high", message, at, scenario, blocking=True)


def no_criteria(scenario: Scenario) -> Iterator[Finding]:
    if not scenario.problem and not scenario.criteria:
        yield Finding("no-criteria", "high", say("review.no-criteria"), start_of(scenario), scenario)
