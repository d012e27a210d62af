"""An opinion's own wording as a patch, under the same checks as any other."""

from tilecurate.advisor.answers import Answer
from tilecurate.advisor.verification import locate
from tilecurate.diagnosis import Verdict
from tilecurate.evidence.reading import Reading
from tilecurate.model.patch import Patch, Unwritable
from tilecurate.model.tile import Criterion
from tilecurate.patches import criteria, occasion, soundness, task
from tilecurate.patches.placement import Placements, home_of, insert_instruction
from tilecurate.templating import say
from tilecurate.text.display import inert, one_line
from tilecurate.text.source import Splice, spliced


def rewrite(answer: Answer, reading: Reading, verdict: Verdict, placements: Placements) -> Patch | None:
    """None when the opinion offers no wording for this action. Raises Unwritable when it fails a check."""
    case = reading.case
    if verdict.action == "fix-task" and answer.task_edits:
        text = _edited(case.task.field.text, answer)
        return occasion.checked_addition(reading, text) if verdict.owner else task.checked_task_patch(reading, text)
    if verdict.action == "rewrite-criteria" and answer.new_criteria:
        known, replacements = {each.name: each for each in case.scenario.criteria}, {}
        for new in answer.new_criteria:
            if new.replaces not in known:
                raise Unwritable(say("opinion.no_such_criterion", name=one_line(new.replaces, 60)))
            worded = replacements[known[new.replaces]] = (one_line(new.name, 100), one_line(new.description))
            soundness.check_criterion(case, Criterion(*worded))
        return criteria.replace_criteria(case, replacements)
    if verdict.action == "fix-skill" and answer.skill_instruction.strip() and not case.scenario.settings.hidden:
        instruction = one_line(answer.skill_instruction)
        about = soundness.check_from_tile(case, Criterion(instruction, instruction)).passages[0]
        edit = insert_instruction(case, home_of(case, about), about, instruction, placements)
        return Patch(say("patch.subject_skill", name=case.scenario.name), [edit])
    return None


def _edited(text: str, answer: Answer) -> str:
    splices = []
    for edit in answer.task_edits:
        found = locate(edit.old, text)
        if not found or locate(edit.old, text[found.end() :]):
            raise Unwritable(say("opinion.edit_misses", old=one_line(edit.old, 60)))
        start, end = found.span()
        if not edit.new.strip():  # take one of the gaps around it too
            whole_line = text[start - 1 : start] in ("", "\n") and text[end : end + 1] == "\n"
            start, end = (
                (start, end + 1)
                if whole_line or text[end : end + 1] == " "
                else (start - (text[start - 1 : start] == " "), end)
            )
        splices.append(Splice(start, end, inert(edit.new.strip())))
    return spliced(text, splices)
