"""Moving weight between criteria, so that the total stays and whole weights stay whole."""

from tilecurate.model.tile import Criterion
from tilecurate.text.source import Edit


def shared_out(kept: list[Criterion], freed: float) -> list[Edit]:
    """In proportion, by largest remainder."""
    weighted = _weighted(kept)
    total = sum(criterion.weight for criterion in weighted)
    if not total:
        return []
    unit = 1 if all(float(weight).is_integer() for weight in (freed, *(each.weight for each in weighted))) else 0.01
    due = {criterion: freed * criterion.weight / total / unit for criterion in weighted}
    extra = {criterion: int(units + 1e-9) for criterion, units in due.items()}
    for criterion in sorted(due, key=lambda each: extra[each] - due[each])[: round(freed / unit) - sum(extra.values())]:
        extra[criterion] += 1
    return _changed_by({criterion: units * unit for criterion, units in extra.items()})


def taken_from(givers: list[Criterion], count: int) -> tuple[int, list[Edit]]:
    """An average weight for one more of `count` criteria, from the first few. None gives more than half."""
    weighted = _weighted(givers)
    wanted, given = int(sum(criterion.weight for criterion in weighted) / (count + 1)), dict[Criterion, float]()
    for criterion in weighted:
        given[criterion] = -min(criterion.weight // 2, wanted + sum(given.values()))
    return -int(sum(given.values())), _changed_by(given)


def _weighted(criteria: list[Criterion]) -> list[Criterion]:
    return [criterion for criterion in criteria if criterion.weight_key and criterion.entry]


def _changed_by(changes: dict[Criterion, float]) -> list[Edit]:
    edits = []
    for criterion, change in changes.items():
        if change and criterion.entry and criterion.weight_key:
            source, container, position = criterion.entry
            weight = round(criterion.weight + change, 6)
            pointer = (*container, position, criterion.weight_key)
            edits.append(source.replace(pointer, int(weight) if weight == int(weight) else weight))
    return edits
