"""rewrite-criteria: grade what the tile prescribes, or drop what it does not. The total weight stays."""

import re
from contextlib import suppress

from tilecurate.evidence.demands import Case
from tilecurate.evidence.owners import Fix
from tilecurate.evidence.passages import Passage
from tilecurate.evidence.reading import Reading
from tilecurate.model.patch import Patch, Unwritable
from tilecurate.model.tile import Criterion
from tilecurate.patches import soundness
from tilecurate.patches.pairing import pairs
from tilecurate.templating import say
from tilecurate.text.display import listed, one_line
from tilecurate.text.source import Edit, Splice

_MOST_REPLACED = 2
_SURE_ENOUGH_TO_REPLACE = 0.7
_SURE_WITHOUT_A_LITERAL = 0.8
"""A rule that names no code or figure may be as generic as the criterion."""
_SURE_ENOUGH_TO_DROP = 0.7


def grade_the_specifics(reading: Reading) -> Patch:
    case, free = reading.case, [demand for demand in reading.passed if _can_be_reworded(demand.criterion)]
    if not free:
        raise Unwritable(say("patch.criteria_elsewhere"))
    confidence = reading.confidence("generic-criteria") or 1
    if confidence < _SURE_ENOUGH_TO_REPLACE:
        raise Unwritable(say("patch.unsure_generic"))
    most = min(_MOST_REPLACED, max(1, len(case.demands) // 2), len(free))
    replacements: dict[Criterion, tuple[str, str]] = {}
    graded = set[Passage]()
    for pair in pairs(reading, free):
        is_taken = pair.rule in graded or pair.target.criterion in replacements
        # One replacement is the fix. Another has to earn its place: a criterion is lost for it.
        if is_taken or len(replacements) == most or (replacements and not pair.is_counterpart):
            continue
        graded.add(pair.rule)
        if confidence < _SURE_WITHOUT_A_LITERAL and not (pair.rule.literals or "`" in pair.text):
            continue
        with suppress(Unwritable):
            soundness.check_criterion(case, Criterion(pair.name, pair.text))
            replacements[pair.target.criterion] = pair.name, pair.text
    if not replacements:
        quote = one_line(reading.prescriptions[0].passage.text, 110) if reading.prescriptions else ""
        raise Unwritable(say("patch.not_gradable", quote=quote))
    return replace_criteria(case, replacements)


def _can_be_reworded(criterion: Criterion) -> bool:
    return bool(
        criterion.editable and criterion.prose and criterion.weight and (criterion.own_file or not criterion.check)
    )


def replace_criteria(case: Case, replacements: dict[Criterion, tuple[str, str]]) -> Patch:
    patch = Patch(say("patch.subject_criteria", name=case.scenario.name))
    names = {criterion.name for criterion in case.scenario.criteria}
    for old, (name, text) in replacements.items():
        if not old.prose or not _can_be_reworded(old):
            raise Unwritable(say("patch.criteria_elsewhere"))
        name, text = _in_the_style_of(old, name, text, case)
        while name in names:  # a new name is also what marks the old results as stale
            name += "-2" if " " not in name else " (2)"
        names.add(name)
        if old.check:
            weight = f"weight: {old.weight:g}\n" if old.weight != 1 else ""
            source = old.prose.source
            patch.edits.append(Edit(source, Splice(0, len(source.text), f"---\ntype: llm\n{weight}---\n{text}\n")))
        else:
            patch.edits += old.prose.rewrite(text) + (old.label.rewrite(name) if old.label else [])
        patch.criteria.append(Criterion(name, text, old.weight))
    return patch


def _in_the_style_of(old: Criterion, name: str, text: str, case: Case) -> tuple[str, str]:
    siblings = case.scenario.criteria
    if all(" " not in each.name for each in siblings):
        joiner = "_" if "_" in old.name else "-"
        name = joiner.join(re.findall(r"[^\W_]+", name.lower())[:10])
    full_stops = 2 * sum(each.text.endswith(".") for each in siblings) > len(siblings)
    return name, text.removesuffix(".") + "." * full_stops


def drop_unprescribed(case: Case, fixes: list[Fix]) -> Patch:
    unprescribed = [fix for fix in fixes if fix.why in ("not-prescribed", "contradicted", "opinion")]
    dropped = [fix.demand.criterion for fix in unprescribed if fix.confidence >= _SURE_ENOUGH_TO_DROP]
    if not dropped:
        key = fixes[0].why if fixes[0].why in ("unaided", "unseen") else "unsure"
        raise Unwritable(say(f"patch.criterion_{key}", name=one_line(fixes[0].demand.criterion.name, 60)))
    kept = [criterion for criterion in case.scenario.criteria if criterion not in dropped]
    names = listed([f"'{one_line(criterion.name, 60)}'" for criterion in dropped])
    if sum(criterion.weight for criterion in kept) < sum(criterion.weight for criterion in dropped):
        raise Unwritable(say("patch.too_little_left", names=names))
    patch = Patch(say("patch.subject_drop", name=case.scenario.name))
    entries = [criterion.entry for criterion in dropped if criterion.entry and criterion.editable]
    if all(criterion.own_file for criterion in dropped):  # graders are scored as a share, so no weight moves
        patch.removals = [criterion.prose.source.path for criterion in dropped if criterion.prose]
    elif len(entries) == len(dropped):
        patch.edits = entries[0].source.remove(entries[0].container, {entry.position for entry in entries})
        patch.edits += _shared_out(kept, sum(criterion.weight for criterion in dropped))
    if not patch.edits and not patch.removals:
        raise Unwritable(say("patch.drop_by_hand", names=names))
    return patch


def _shared_out(kept: list[Criterion], freed: float) -> list[Edit]:
    """In proportion, by largest remainder, so that whole weights stay whole."""
    weighted = [criterion for criterion in kept if criterion.weight_key and criterion.entry]
    total = sum(criterion.weight for criterion in weighted)
    if not total:
        return []
    unit = 1 if all(float(weight).is_integer() for weight in (freed, *(each.weight for each in weighted))) else 0.01
    due = {criterion: freed * criterion.weight / total / unit for criterion in weighted}
    extra = {criterion: int(units + 1e-9) for criterion, units in due.items()}
    for criterion in sorted(due, key=lambda each: extra[each] - due[each])[: round(freed / unit) - sum(extra.values())]:
        extra[criterion] += 1
    edits = []
    for criterion, units in extra.items():
        if units and criterion.entry and criterion.weight_key:
            source, container, position = criterion.entry
            weight = round(criterion.weight + units * unit, 6)
            edits.append(
                source.replace(
                    (*container, position, criterion.weight_key), int(weight) if weight == int(weight) else weight
                )
            )
    return edits
