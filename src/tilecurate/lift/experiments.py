"""Reading the result of an experiment on a patch. Scores are out of 100."""

from statistics import fmean

from tilecurate.model.lift import Lift
from tilecurate.model.stored import Outcome

_MOVED = 10
_PASSES = 80


def of_a_leak_fix(before: Lift, after: Lift) -> Outcome:
    """Baseline should fall and with-context hold. If both fall, the patch took out something needed."""
    fell, held = before.baseline - after.baseline >= _MOVED, before.with_context - after.with_context < _MOVED
    if fell and held and after.state == "real":
        return "confirmed"
    return "refuted" if not fell and held and after.state == "near-zero" else "undecided"


def of_new_criteria(baseline: list[float], with_context: list[float]) -> Outcome:
    """The salvageable-replacement test, measured: the tile's arm meets them and baseline does not."""
    if not baseline or not with_context:
        return "undecided"
    if fmean(baseline) >= _PASSES:
        return "refuted"
    return (
        "confirmed"
        if fmean(with_context) >= 50 and fmean(with_context) - fmean(baseline) >= 2 * _MOVED
        else "undecided"
    )


def of_a_skill_fix(before: float, after: list[float], enough: int) -> Outcome:
    """On the criteria that the fix was for. One good run could be luck; refuting takes as many as retiring."""
    if len(after) > 1 and fmean(after) >= _PASSES and fmean(after) - before >= _MOVED:
        return "confirmed"
    return "refuted" if len(after) >= enough and fmean(after) - before < _MOVED and before < _PASSES else "undecided"
