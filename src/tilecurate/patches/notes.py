"""Taking a telling comment out of an input, or a line out of a CLAUDE.md among the inputs."""

import re
from itertools import pairwise

from tilecurate.evidence.task import Statement, Task
from tilecurate.text.fields import Field
from tilecurate.text.source import Splice, spliced

_COMMENT_OPENER = re.compile(r"[ \t]*(?:#|//|--|<!--)[ \t]*$")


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
        elif note.part == "agent-notes":
            splices.append(Splice(note.start, note.end + 1, "") if note.end < end else Splice(note.start - 1, end, ""))
    return spliced(text, splices)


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
