"""fix-task where the task owns a failing criterion: add the situation that calls for it, not the technique."""

import re

from tilecurate.evidence.owners import Fix
from tilecurate.evidence.reading import Reading
from tilecurate.model.patch import Patch, Unwritable
from tilecurate.patches import soundness
from tilecurate.patches.rules import plain
from tilecurate.patches.task import edits_to
from tilecurate.templating import say
from tilecurate.text.display import one_line
from tilecurate.text.source import Splice, spliced
from tilecurate.text.terms import words

# "When a release removes an API, ..." states its own occasion. Anything else needs an author.
_SITUATION = r"(?:when|whenever|if) ((?:a|an|the|there|any|two|more) [^,;:—`()]{8,90}?)"
_LEADING, _TRAILING = re.compile(f"{_SITUATION}, ", re.I), re.compile(rf" {_SITUATION}(?:[.;]|$)", re.I)
_NEEDS_CONTEXT = re.compile(r"\b(?:it|its|this|these|them|they|user|you|skill|one)\b", re.I)


def add_occasion(reading: Reading, fixes: list[Fix]) -> Patch:
    case, demand = reading.case, fixes[0].demand
    last = next(
        (
            each
            for each in reversed(case.task.statements)
            if each.part == "situation"
            and each.block.kind == "paragraph"
            and not case.task.field.text[: each.block.end].endswith(":")
        ),
        None,
    )
    for passage in demand.passages[:1] if last else []:
        text = plain(passage)[1]
        found = _LEADING.match(text) or _TRAILING.search(text)
        if last and found and not _NEEDS_CONTEXT.search(found[1]) and words(found[1]) - case.task.terms:
            addition = [Splice(last.block.end, last.block.end, " " + say("patch.occasion", situation=found[1]))]
            return checked_addition(reading, spliced(case.task.field.text, addition))
    raise Unwritable(say("patch.write_occasion", name=one_line(demand.criterion.name, 60)))


def checked_addition(reading: Reading, task: str) -> Patch:
    """The failing criterion is the one that an addition could leak, so every criterion is checked."""
    case = reading.case
    before = Reading(case, case.demands)
    soundness.check_task(before, soundness.reread(before, task), tolerated=before.leak_score + 0.1)
    return Patch(say("patch.subject_occasion", name=case.scenario.name), edits_to(case.task.field, task), task=task)
