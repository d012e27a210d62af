"""What a check reports."""

from typing import Literal, NamedTuple

from tilecurate.evidence.demands import Demand
from tilecurate.model.tile import Scenario
from tilecurate.text.display import listed, one_line
from tilecurate.text.source import Span

Confidence = Literal["high", "medium", "low"]
Severity = Literal["error", "warning", "note"]
Related = tuple[tuple[Literal["leak", "prescription", "criterion"], Span], ...]


class Finding(NamedTuple):
    check: str
    confidence: Confidence
    message: str
    at: Span
    scenario: Scenario | None = None
    related: Related = ()
    blocking: bool = False
    """Whether it should stop a merge, if it is right."""

    @property
    def severity(self) -> Severity:
        if self.blocking and self.confidence == "high":
            return "error"
        return "note" if self.confidence == "low" else "warning"


def named(demands: list[Demand]) -> str:
    return listed([f"'{one_line(demand.criterion.title, 50)}'" for demand in demands])


def start_of(scenario: Scenario) -> Span:
    line = scenario.entry.source.line_of((*scenario.entry.container, scenario.entry.position)) if scenario.entry else 1
    return Span(scenario.file or scenario.path, line, "", "")
