"""Mending the inputs: taking out a telling comment, a line of a CLAUDE.md, or a sample that shows the answer."""

import re
from itertools import pairwise

from tilecurate.evidence.echoes import offers_a_model
from tilecurate.evidence.task import Statement, Task
from tilecurate.model.patch import Unwritable
from tilecurate.patches.prose import Draft
from tilecurate.templating import say
from tilecurate.text.display import one_line
from tilecurate.text.fields import Field
from tilecurate.text.markdown import sentences
from tilecurate.text.source import Splice, spliced

_COMMENT_OPENER = re.compile(r"[ \t]*(?:#|//|%%|--|<!--|<-+|←)[ \t]*$")
_ENCLOSED = re.compile(r"[ \t]*(?:/\*.*\*/|\[[^\[\]]*\])$")
_MARK = re.compile(r"\[(?=\w\w)|FIXME|(?i:review|hint):")
_FENCE = re.compile(r"\s*^[ \t]*(?:`{3,}|~{3,}).*", re.M)


def without_notes(field: Field, notes: list[Statement], task: Task) -> str:
    text, splices = field.text, []
    for note in _whole_comments([note for note in notes if note.field is field], task):
        start, end = note.block.line_start, note.block.end
        opener = _COMMENT_OPENER.search(text, start, note.start) if note.part == "annotation" else None
        alone = not text[start : note.start].strip(" \t-*") and note.end == end
        if alone or (opener and opener.start() == start):
            splices.append(Splice(start, min(end + 1, len(text)), ""))
        elif opener and text[opener.start() - 1] not in "/#":  # not a doc comment, which is part of the input
            splices.append(Splice(opener.start(), end, ""))
        elif note.part == "annotation" and (enclosed := _ENCLOSED.search(text, start, end)):
            splices.append(Splice(enclosed.start(), end + (enclosed.start() == start), ""))
        elif note.part == "agent-notes":
            splices.append(Splice(note.start, note.end + 1, "") if note.end < end else Splice(note.start - 1, end, ""))
    return spliced(text, splices)


def mark_of(note: Statement) -> str | None:
    """What sets a reviewer's note apart from an input's own comments."""
    found = _MARK.search(note.field.text, note.start - 1, note.start + 8) if note.part == "annotation" else None
    return found[0] if found else None


def without_input(task: Task, echo: Statement) -> str:
    """A pasted sample goes with the sentence that offers it. A file is the task's to keep."""
    text = task.field.text
    above, lines = next(
        (place, lines)
        for (field, place), lines in task.pasted.items()
        if field is echo.field and echo.block in dict(lines)
    )
    closing = _FENCE.match(text, lines[-1][0].end)
    if closing and not isinstance(above, str) and above.kind == "paragraph":
        start, end = sentences(text, above.start, above.end)[-1]
        if offers_a_model(text[start:end]):
            draft = Draft(text[: above.end] + text[closing.end() :])
            draft.replace(above, start, end, "")
            return draft.result()
    raise Unwritable(say("patch.input_shows", quote=one_line(echo.text, 110)))


def _whole_comments(notes: list[Statement], task: Task) -> set[Statement]:
    """A comment can run over several lines, and half of one is nonsense."""
    found = set(notes)
    comments = [each for each in task.statements if each.part == "annotation" and each.start - each.block.start < 6]
    for ordered in (comments, comments[::-1]):
        for one, other in pairwise(ordered):
            touching = one.block.end + 1 == other.block.line_start or other.block.end + 1 == one.block.line_start
            if one in found and one.field is other.field and touching:
                found.add(other)
    return found
