"""How far two judges of the same runs agree."""

import re
from collections import Counter
from typing import NamedTuple

from tilecurate.model.lift import Series

# Words that say where a model is served or how large it is, not whose it is.
_NOT_A_FAMILY = {"us", "eu", "global", "models", "model", "mini", "small", "large", "latest", "flash", "pro"}


class Agreement(NamedTuple):
    decisions: int
    exact: float
    """In per cent."""
    kappa: float | None
    """Linear-weighted. None when both judges always say the same one thing."""
    pass_everything: float
    """How often a judge that passes everything would agree with the first, in per cent."""


def paired_decisions(one: list[Series], other: list[Series]) -> list[tuple[float, float]]:
    first, second = _decisions(one), _decisions(other)
    return [(share, second[key]) for key, share in first.items() if key in second]


def _decisions(suite: list[Series]) -> dict[tuple[object, ...], float]:
    return {
        (series.scenario, run.arm, run.repeat, decision.criterion): round(decision.share, 4)
        for series in suite
        for run in series.runs
        if run.score is not None
        for decision in run.decisions
        if decision.share is not None
    }


def agreement(pairs: list[tuple[float, float]]) -> Agreement:
    """Cohen's weighted kappa: one minus the mean distance between the judges over that expected by chance."""
    first, second = (Counter(round(pair[side], 2) for pair in pairs) for side in (0, 1))
    observed = sum(abs(one - other) for one, other in pairs) / len(pairs)
    expected = sum(abs(one - other) * m * n for one, m in first.items() for other, n in second.items())
    return Agreement(
        len(pairs),
        100 * sum(one == other for one, other in pairs) / len(pairs),
        1 - observed / (expected / len(pairs) ** 2) if expected else None,
        100 * first[1.0] / len(pairs),
    )


def one_family(solver: str | None, judge: str | None) -> bool:
    """Whether two model names start with the same word, as `glm-5.1` and `zai/glm-5.3-flash` do."""
    families = [
        [
            word
            for word in re.findall("[a-z]{2,}", re.split("[/:](?=[a-z]{3})", (name or "").lower())[-1])
            if word not in _NOT_A_FAMILY
        ][:1]
        for name in (solver, judge)
    ]
    return bool(families[0]) and families[0] == families[1]
