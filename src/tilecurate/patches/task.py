"""fix-task for a leak: take out what gives the answer, and check what is left."""

from tilecurate.evidence.reading import Reading
from tilecurate.model.patch import Patch, Unwritable
from tilecurate.patches import soundness
from tilecurate.patches.cuts import Cutter
from tilecurate.patches.notes import without_notes
from tilecurate.templating import say
from tilecurate.text.display import one_line
from tilecurate.text.fields import Field, PlainField
from tilecurate.text.source import Edit, Splice

# Cutting an honest requirement does more harm than offering no patch, so only likely leaks are cut.
_LIKELY = 0.55
_LIKELY_NOTE = 0.35
_WORTH_CUTTING = 0.25


def remove_leaks(reading: Reading) -> Patch:
    worst = reading.leaks[0]
    if worst.probability < _WORTH_CUTTING or (reading.confidence("task-leak") or 1) < 0.5:
        raise Unwritable(say("patch.unsure_leak", quote=one_line(worst.statement.text, 110)))
    least = min(_LIKELY, 0.8 * worst.probability)
    in_prose = [each for each in reading.leaks if each.probability >= least and each.statement.block.kind != "code"]
    task, fixtures = Cutter(reading).without(in_prose), dict[str, str]()
    if any(each.statement.block.kind == "code" and each.probability >= least for each in reading.leaks):
        # Where one note leaks, its neighbours were usually written in the same sitting.
        least = min(least, _LIKELY_NOTE) if worst.statement.block.kind == "code" else 0.7
        said = {each.statement.text for each in reading.leaks if each.probability >= least}
        cut = soundness.reread(reading, task).case.task  # the notes have moved
        notes = [each for each in cut.statements if each.block.kind == "code" and each.text in said]
        task = without_notes(cut.field, notes, cut)
        fixtures = {
            field.source.path: without_notes(field, notes, cut)
            for field in {note.field for note in notes} - {cut.field}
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
