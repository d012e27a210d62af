"""The records under .tilecurate/. Users keep them between releases: docs/storage.md is the contract."""

from dataclasses import dataclass, field
from typing import Literal

from tilecurate.model.runs import Arm

STORE = ".tilecurate"
Outcome = Literal["confirmed", "refuted", "undecided"]


@dataclass
class StoredRun:
    """runs/<id>/run.json, beside outputs/ and gradings/."""

    format_version: Literal[1]
    scenario: str
    fingerprint: str
    arm: Arm
    solver: str | None
    harness: str | None
    version: str | None
    """What it may be pooled with: `tile_hash`, or the version of the results that it continues."""
    tile_hash: str | None
    batch: str
    started: str
    repeat: str
    conditions: dict[str, str] = field(default_factory=dict)
    study: str | None = None
    failure: str | None = None
    activated: bool | None = None
    cost_usd: float | None = None
    tokens: float | None = None
    seconds: float | None = None
    clock: str | None = None
    harness_id: str | None = None


@dataclass
class StoredDecision:
    criterion: str
    weight: float
    share: float | None
    reasoning: str


@dataclass
class StoredGrading:
    """runs/<id>/gradings/<judge>.json."""

    format_version: Literal[1]
    judge: str | None
    grader_prompt: str | None
    finished: str
    decisions: list[StoredDecision]
    failure: str | None = None
    cost_usd: float | None = None


@dataclass
class StoredExperiment:
    """experiments/<id>/outcome.json."""

    format_version: Literal[1]
    scenario: str
    fingerprint: str
    tile_hash: str
    hypothesis: str
    """A cause, or `skill` for a skill fix."""
    outcome: Outcome
    summary: str
    solver: str | None
    finished: str
