"""tilecurate.yaml. These classes are its schema; docs/settings.md explains each key."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

Kind = Literal["positive", "negative"]


class Strict:
    """Read by pydantic, which is imported only when there is a file to check."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "coerce_numbers_to_str": True, "allow_inf_nan": False}


@dataclass
class Bands(Strict):
    healthy: float = 40
    weak: float = 10

    def __post_init__(self) -> None:
        if not 0 < self.weak <= self.healthy <= 100:
            raise ValueError("needs 0 < weak <= healthy <= 100")


@dataclass
class RetireRule(Strict):
    min_runs: int = 3
    max_upper: float = 20

    def __post_init__(self) -> None:
        if self.min_runs < 1 or self.max_upper <= 0:
            raise ValueError("needs min_runs and max_upper above 0")

    @property
    def max_runs(self) -> int:
        return max(6, self.min_runs)


@dataclass
class ScenarioSettings(Strict):
    kind: Kind | None = None
    keep: str | None = None
    canary: Literal["pass", "fail"] | None = None
    family: str | None = None
    hidden: bool = False
    difficulty: str | None = None
    disable: list[str] = field(default_factory=list)


@dataclass
class ReviewSettings(Strict):
    disable: list[str] = field(default_factory=list)


@dataclass
class ConditionSettings(Strict):
    tools: list[str] | None = None
    sandbox_image: str | None = None
    grader_prompt: str | None = None
    temperature: float | None = None
    tool_output_budget: int | None = None


@dataclass
class Price(Strict):
    """Dollars for a million tokens."""

    input: float
    output: float


@dataclass
class Settings(Strict):
    floor: str | None = None
    runner: str | None = None
    judge: str | None = None
    judge_runner: str | None = None
    judge_sees_reasoning: bool = False
    api: Literal["openai", "anthropic"] | None = None
    timeout: float = 900
    prices: dict[str, Price] = field(default_factory=dict)
    results: list[str] | str = field(default_factory=list)
    corrections: str | None = None
    exclude: list[str] = field(default_factory=list)
    bands: Bands = field(default_factory=Bands)
    retire: RetireRule = field(default_factory=RetireRule)
    review: ReviewSettings = field(default_factory=ReviewSettings)
    conditions: ConditionSettings = field(default_factory=ConditionSettings)
    scenarios: dict[str, ScenarioSettings] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= 86_400:
            raise ValueError("needs a timeout from 1 to 86400 seconds")


class SettingsFile(NamedTuple):
    settings: Settings
    path: str | None
    lines: dict[tuple[str | int, ...], int]

    def place(self, *keys: str) -> tuple[str | None, int | None]:
        return self.path, self.lines.get(keys)
