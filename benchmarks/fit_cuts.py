"""Examples for the three questions behind a leak's patch: which statement, which clause, and which attempt."""

import re
from difflib import SequenceMatcher

from tilecurate.model.patch import Unwritable
from tilecurate.patches import selection
from tilecurate.patches.attempts import attempts
from tilecurate.patches.cuts import Cutter

# Letters by which a cut may miss the marked one: a joining word, or so.
SLACK = 14


class Marks:
    """The letters of a leaking task that a reader would delete, and those that it would not miss."""

    def __init__(self, text, label):
        self.text, self.is_cuttable = text, label.get("cuttable", True)
        self.go, self.may = (set().union(*(self.letters(*span) for span in label[key])) for key in ("go", "may"))

    def letters(self, start, end):
        return {at for at in range(start, end) if self.text[at].isalnum()}

    def allows(self, removed, within, may_stay=SLACK):
        return len((self.go & within) - removed) <= may_stay and len(removed - self.go - self.may) <= SLACK

    def removed(self, start, end, left):
        """The letters of text[start:end] that `left` lacks."""
        old = list(re.compile(r"\w+").finditer(self.text, start, end))
        changes = SequenceMatcher(None, [word[0] for word in old], re.findall(r"\w+", left), autojunk=False)
        gone = (word for kind, i, j, *_ in changes.get_opcodes() if kind != "equal" for word in old[i:j])
        return set().union(*(self.letters(*word.span()) for word in gone))

    def mends(self, task):
        """A reviewer forgives a small hint that stays, but no requirement that goes."""
        removed = self.removed(0, len(self.text), task)
        markup = (self.letters(*found.span()) for found in re.finditer(r"^(?:##.*|\d+[.)])", self.text, re.M))
        return self.is_cuttable and self.allows(removed.difference(*markup), self.go, max(SLACK, len(self.go) // 5))


def add_cuts(questions, each, reading, marks):
    cutter = Cutter(reading)
    for statement, signs in selection.cut_signs(reading).items():
        letters = marks.letters(statement.start, statement.end)
        leaks = len(letters & marks.go) > 5
        if leaks or not letters & marks.may:
            questions["cut"].add(signs, leaks, each)
        for cut in cutter.cuts(statement) if leaks and statement.block.kind != "code" else []:
            removed = marks.removed(statement.start, statement.end, cut.left)
            questions["clause"].add(cut.signs, marks.allows(removed, letters), each)


def add_attempts(questions, each, reading, marks):
    """`marks` is None for a task that does not leak, where every cut is wrong."""
    try:
        found = {attempt.after.case.task.field.text: attempt.signs for attempt in attempts(reading)}
    except Unwritable:
        return
    for task, signs in found.items():
        questions["mend"].add(signs, bool(marks and marks.mends(task)), each, len(found) ** -0.5)
