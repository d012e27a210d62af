"""fix-task for a leak: take out what gives the answer, and check what is left."""

from math import prod

from tilecurate.evidence.reading import Reading
from tilecurate.model.patch import Patch, Unwritable
from tilecurate.patches import selection, soundness
from tilecurate.patches.cuts import Cutter
from tilecurate.patches.notes import without_input, without_notes
from tilecurate.templating import say
from tilecurate.text.display import one_line
from tilecurate.text.fields import Field, PlainField
from tilecurate.text.source import Edit, Splice

# Cutting an honest requirement does more harm than offering no patch.
_SURE_ENOUGH = 0.8
_SURE_ENOUGH_IF_BLATANT = 0.6
_LEAST_CHANCE = 0.4
"""That every leak goes and nothing else does."""
_MOST_CUTS = 25
_SURELY_LEAKS = 0.85
_CLEAN_CUT = 0.25
_NO_REAL_DOUBT = 0.15


def remove_leaks(reading: Reading) -> Patch:
    worst = reading.leaks[0]
    unsure = Unwritable(say("patch.unsure_leak", quote=one_line(worst.statement.text, 110)))
    if (reading.confidence("task-leak") or 1) < (_SURE_ENOUGH_IF_BLATANT if worst.is_blatant else _SURE_ENOUGH):
        raise unsure
    if worst.statement.part == "input":
        return checked_task_patch(reading, without_input(reading.case.task, worst.statement), {})
    leaking, doubts = selection.to_change(reading)
    if len(leaking) > _MOST_CUTS:
        raise Unwritable(say("patch.mostly_leak"))
    cutter = Cutter(reading)
    for statement, chance in leaking.items():
        if statement.block.kind == "code" or statement in cutter.outline.gone:
            continue
        if (cut := cutter.best(statement)) and cut.chance >= _CLEAN_CUT:
            cutter.make(statement, cut)
            doubts.append(1 - cut.chance)
        elif statement is worst.statement or chance >= _SURELY_LEAKS:
            raise Unwritable(say("patch.woven_in", quote=one_line(statement.text, 110)))
        else:  # it stays, and the check on the result decides
            doubts.append(chance - 0.5)
    if prod(1 - doubt for doubt in doubts if doubt > _NO_REAL_DOUBT) < _LEAST_CHANCE:
        raise unsure
    task, fixtures = cutter.outline.draft.result(), dict[str, str]()
    if said := {each.text for each in leaking if each.block.kind == "code"}:
        moved = soundness.reread(reading, task).case.task
        notes = [each for each in moved.statements if each.block.kind == "code" and each.text in said]
        task = without_notes(moved.field, notes, moved)
        fixtures = {
            field.source.path: without_notes(field, notes, moved)
            for field in {note.field for note in notes} - {moved.field}
        }
    return checked_task_patch(reading, task, fixtures)


def checked_task_patch(reading: Reading, task: str, fixtures: dict[str, str]) -> Patch:
    case, worst = reading.case, reading.leaks[0].statement
    edits = edits_to(case.task.field, task)
    for source in case.scenario.fixture_texts:
        edits += edits_to(PlainField(source), fixtures.get(source.path, source.text))
    after = soundness.reread(reading, task, fixtures)
    if not edits or any(each.text == worst.text for each in after.case.task.statements):
        raise Unwritable(say("patch.woven_in", quote=one_line(worst.text, 110)))
    soundness.check_task(reading, after)
    return Patch(say("patch.subject_leak", name=case.scenario.name), edits, task=task)


def edits_to(field: Field, new: str) -> list[Edit]:
    old = field.text
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    return field.edits([Splice(head, len(old) - tail, new[head : len(new) - tail])]) if old != new else []


def _shared_start(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
