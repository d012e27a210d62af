"""What every results format shares: the names of arms, verdicts and models."""

import re
from dataclasses import dataclass, field
from typing import Any

from tilecurate.errors import InputError
from tilecurate.model.runs import Arm, Decision
from tilecurate.readers.files import Files

_ARMS: dict[str, Arm] = {
    **dict.fromkeys(("baseline", "withoutcontext", "withoutskill", "without", "noskill"), "baseline"),
    **dict.fromkeys(("withcontext", "usagespec", "withskill", "newskill", "with"), "with-context"),
    "oldskill": "previous",
}
VERDICTS = {
    **dict.fromkeys(("pass", "passed", "true", "yes"), 1.0),
    **dict.fromkeys(("partial", "partially", "partial pass"), 0.5),
    **dict.fromkeys(("fail", "failed", "false", "no"), 0.0),
}
ARMS_REMEDY = "Name the two arms with --arms BASELINE,WITH."


def _plain(label: str) -> str:
    return re.sub(r"[\s_-]", "", label.casefold())


@dataclass
class Context:
    files: Files
    solver: str | None = None
    arms: str | None = None
    timings: bool = False
    """Whether to open the timing file of each run, which only some commands show."""
    _models: dict[str, str] = field(default_factory=dict)
    _labels: dict[str, Arm | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._named = dict(_ARMS)
        if self.arms is not None:
            labels = [_plain(label) for label in self.arms.split(",")]
            if len(labels) != 2 or len(set(labels) - {""}) != 2:
                raise InputError("--arms needs two different names", "For example: --arms control,treated.")
            self._named = {labels[0]: "baseline", labels[1]: "with-context"}

    def arm(self, label: str) -> Arm | None:
        if label not in self._labels:
            self._labels[label] = self._named.get(_plain(label))
        return self._labels[label]

    def model(self, name: str | None) -> str | None:
        """One spelling for each model, whatever the letter case. skill-creator leaves `<model-name>`."""
        name = (name or "").strip()
        return self._models.setdefault(name.casefold(), name) if name and name[0] != "<" else None

    def solver_named(self, name: str | None) -> str | None:
        return self.model(name) or self.model(self.solver)

    def scored(self, name: str, score: float | None, weight: float | None, why: str, origin: str) -> Decision:
        if score is None or weight is None:
            return Decision(name, None, weight, why, points=score)
        if 0 <= score <= weight > 0:
            return Decision(name, score / weight, weight, why)
        if score or weight:
            self.files.note(f"'{name}' scores {score:g} of {weight:g}; counted at the nearer end", "", origin)
        return Decision(name, min(max(score / weight, 0), 1) if weight > 0 else None, weight, why)


def verdict_share(value: Any) -> float | None:
    if isinstance(value, str):
        return VERDICTS.get(value.strip().lower())
    return float(value) if isinstance(value, int | float) and 0 <= value <= 1 else None
