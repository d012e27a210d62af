"""The JSON report of `audit`. Scores and lifts are in points out of 100."""

from typing import Literal

from typing_extensions import TypedDict

from tilecurate.model.lift import Band
from tilecurate.model.runs import Arm
from tilecurate.reports.shapes import Inventory, LiftData, ProblemData


class Top(TypedDict):
    scenario: str
    lift: float
    mean_without: float | None


class Figures(TypedDict):
    """`low` and `high` are the 95% interval; one scenario has none."""

    baseline: float | None
    with_context: float | None
    lift: float | None
    low: float | None
    high: float | None
    bootstrap: list[float] | None
    ceiling: int
    top: Top | None


class LeftOut(TypedDict):
    scenario: str
    lift: float
    mean_without: float
    low: float | None
    high: float | None


class DecisionData(TypedDict):
    scenario: str
    arm: Arm
    repeat: str
    criterion: str
    share: float | None
    reasoning: str


class HingeData(DecisionData):
    changed_to: float
    band_then: Band
    lift_then: float
    mean_then: float
    effect: Literal["interval", "verdict"]


class DomainData(TypedDict):
    domain: str
    scenarios: int
    baseline: float
    with_context: float
    lift: float


class Failures(TypedDict):
    runs: int
    statuses: dict[str, int]
    lift_as_scored: float | None


class Usage(TypedDict):
    """The mean of one run, over the runs that record it."""

    cost_usd: float | None
    tokens: float | None
    seconds: float | None


class ScenarioRow(TypedDict):
    name: str
    unit: str
    """What it counts as in the mean: its family, or itself."""
    difficulty: str | None
    hidden: bool
    lift: LiftData | None


class SuiteData(Figures):
    label: str
    study: str | None
    solver: str | None
    judge: str | None
    harness: str | None
    version: str | None
    conditions: dict[str, str]
    unstated: list[str]
    void: str | None
    size: int
    runs: int
    headroom: float | None
    too_small: bool
    repeat_sd: float | None
    usage: dict[Arm, Usage]
    clock: str | None
    failed: Failures
    as_recorded: Figures | None
    leave_one_out: list[LeftOut]
    hinge_count: int
    hinges: list[HingeData]
    trace: list[DecisionData]
    domains: list[DomainData]
    scenarios: list[ScenarioRow]


class BandChange(TypedDict):
    scenario: str
    bands: list[Band]


class AgreementData(TypedDict):
    """`exact` and `kappa` are null where the judges share no decision on single criteria."""

    judges: list[str | None]
    study: str | None
    solver: str | None
    decisions: int
    exact: float | None
    kappa: float | None
    pass_everything: float | None
    band_changes: list[BandChange]


class Inversion(TypedDict):
    scenario: str
    lifts: list[float]


class SolverPair(TypedDict):
    """`difference` is the first's lift minus the second's, over the scenarios that both ran."""

    suites: list[str]
    scenarios: int
    difference: float
    low: float | None
    high: float | None
    comparable: bool
    gains_more: str | None
    order_inverts: bool
    inversions: list[Inversion]


class CanaryData(TypedDict):
    scenario: str
    must: str
    solver: str | None
    score: float | None
    tripped: bool


class AuditReport(TypedDict):
    schema_version: Literal[1]
    valid: bool
    summary: list[str]
    read: Inventory
    alerts: list[str]
    suites: list[SuiteData]
    agreement: list[AgreementData]
    solvers: list[SolverPair]
    canaries: list[CanaryData]
    likely_families: list[list[str]]
    warnings: list[str]
    problems: list[ProblemData]
