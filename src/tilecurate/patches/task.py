"""fix-task for a leak: take out the clause, sentence or list that gives the answer, and nothing that is needed."""

import re
from itertools import pairwise

from tilecurate.evidence.leaks import Suspect
from tilecurate.evidence.passages import is_imperative
from tilecurate.evidence.reading import Reading
from tilecurate.evidence.task import Statement
from tilecurate.model.patch import Patch, Unwritable
from tilecurate.patches import soundness
from tilecurate.patches.clauses import shortened
from tilecurate.patches.prose import Draft
from tilecurate.templating import say
from tilecurate.text.display import one_line
from tilecurate.text.fields import Field, PlainField
from tilecurate.text.markdown import Block
from tilecurate.text.source import Edit, Splice, spliced
from tilecurate.text.terms import words

_ROUNDS = 3
_LIKELY = 0.3
_THE_REQUEST = re.compile(
    r"\W*(?:your (?:task|job)|you(?: have|'ve) been asked|(?:can|could) you|help me|give me|i need)\b", re.I
)
_LEANS_ON_THE_LAST = re.compile(
    r"\W*(?:this (?:is|was|means|way|keeps|makes)|that\b|these (?:are|must|should)|those|it\b|its\b|they|them|otherwise"
    r"|then|likewise|do (?:the same|likewise)|instead,|so\b|but\b|and\b|each of (?:them|these|those)|both|second|third|also)",
    re.I,
)
_ENUMERATES = re.compile(r"\W*(?:first|second|third|finally)\b,", re.I)
_COMMENT_OPENER = re.compile(r"[ \t]*(?:#|//|--|<!--)[ \t]*$")


def remove_leaks(reading: Reading) -> Patch:
    current, fixtures = reading, dict[str, str]()
    for _ in range(_ROUNDS):
        task = _Surgeon(current, fixtures).operate()
        current = soundness.reread(reading, task, fixtures)
        if not current.suggests_a_leak or current.leaks[0].probability < _LIKELY:
            break
    return checked_task_patch(reading, task, fixtures)


def checked_task_patch(reading: Reading, task: str, fixtures: dict[str, str]) -> Patch:
    case = reading.case
    edits = edits_to(case.task.field, task)
    for source in case.scenario.fixture_texts:
        edits += edits_to(PlainField(source), fixtures.get(source.path, source.text))
    if not edits:
        raise Unwritable(say("patch.woven_in", quote=one_line(reading.leaks[0].statement.text, 110)))
    soundness.check_task(reading, soundness.reread(reading, task, fixtures))
    return Patch(say("patch.subject_leak", name=case.scenario.name), edits, task=task)


def edits_to(field: Field, new: str) -> list[Edit]:
    old = field.text
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    return field.edits([Splice(head, len(old) - tail, new[head : len(new) - tail])]) if old != new else []


def _shared_start(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


class _Surgeon:
    def __init__(self, reading: Reading, fixtures: dict[str, str]):
        self.reading, self.case, self.task, self.fixtures = reading, reading.case, reading.case.task, fixtures
        self.draft = Draft(self.task.field.text)
        self.literals, self.files = soundness.needed_literals(self.case), soundness.needed_files(self.case)
        self.suspicion = {suspect.statement: suspect for suspect in reading.suspects}
        self.gone: set[Statement] = set()
        self.in_block: dict[Block, list[Statement]] = {}
        for statement in self.task.statements:
            if statement.field is self.task.field:
                self.in_block.setdefault(statement.block, []).append(statement)

    def operate(self) -> str:
        """The task after one pass. Edits to fixture files go into `fixtures`."""
        worst = self.reading.leaks[0].probability
        chosen = [each for each in self.reading.leaks if each.probability >= min(_LIKELY, 0.6 * worst)]
        notes = [each.statement for each in chosen if each.statement.block.kind == "code"]
        for suspect in chosen:
            if suspect.statement.block.kind != "code" and suspect.statement not in self.gone:
                self._remove(suspect)
        for block in {each.statement.block for each in chosen if each.statement.block.kind in ("item", "quote")}:
            self._finish_the_group(block)
        for field in {note.field for note in notes} - {self.task.field}:
            self.fixtures[field.source.path] = self._without_notes(field, notes)
        # Both kinds of edit are made against the same offsets, so one pass makes one kind.
        task = self.draft.result()
        return self._without_notes(self.task.field, notes) if task == self.task.field.text else task

    def _remove(self, suspect: Suspect) -> None:
        statement = suspect.statement
        if statement.block.kind == "row":
            return
        whole = self._with_dependants(statement)
        removable = not any(map(self._is_needed, whole)) and not self._breaks_a_count(statement)
        given = set().union(*(supply.terms for supply in suspect.gives)) or statement.terms
        fragment = statement.block.kind in ("item", "heading")
        for shorter in shortened(statement.text, fragment, is_imperative(statement.text)):
            left = self._news(words(shorter.text) & given) / (self._news(given) or 1)
            clean = left <= (0.15 if removable else 0.5) and (
                shorter.firm or not removable or statement.part == "title"
            )
            if clean and not self._loses_something(statement, shorter.text) and not statement.text.endswith(":"):
                self.draft.replace(statement.block, statement.start, statement.end, shorter.text)
                return
        if removable:
            self._delete(whole)

    def _news(self, terms: set[str]) -> float:
        return sum(self.case.index.rarity[term] / max(self.task.uses[term], 1) ** 2 for term in sorted(terms))

    def _delete(self, statements: list[Statement]) -> None:
        for each in statements:
            self.gone.add(each)
            if each.part == "title":
                self.draft.drop(each.block)
            else:
                self.draft.replace(each.block, each.start, each.end, "")

    def _with_dependants(self, statement: Statement) -> list[Statement]:
        """It, the sentences that lean on it, and the list that it introduces."""
        block = self.in_block[statement.block]
        found = [statement]
        for following in block[block.index(statement) + 1 :]:
            opens_the_item = statement.block.kind == "item" and statement is block[0]
            if not (opens_the_item or _LEANS_ON_THE_LAST.match(following.text)):
                break
            found.append(following)
        if found[-1] is block[-1] and (found[-1].text.endswith(":") or statement is block[0]):
            for at in self.draft.below(self.draft.position(statement.block)):
                found += self.in_block.get(self.draft.blocks[at], [])
        return found

    def _is_needed(self, statement: Statement) -> bool:
        if statement.part == "title":
            return False
        shows_code = any(
            self.draft.blocks[at].kind in ("code", "row")
            for at in self.draft.below(self.draft.position(statement.block))
        )
        if (shows_code and statement is self.in_block[statement.block][-1]) or statement.block.kind == "code":
            return True
        if statement.text.endswith("?") or _THE_REQUEST.match(statement.text) or self._loses_something(statement, ""):
            return True
        # What the user reports of their own system is the problem to solve, whatever words it shares.
        if "~speaker" in statement.cues and not statement.cues & {
            "~must",
            "~advice",
            "~convention",
            "~contrast",
            "~exact",
        }:
            return "~state" in statement.cues or "~past" in statement.cues
        asks = [each for each in self.task.statements if each not in self.gone and _is_request(each)]
        return asks[:1] == [statement] and (len(asks) == 1 or "~deliver" in statement.cues)

    def _loses_something(self, statement: Statement, kept: str) -> bool:
        if statement.part == "title":
            return False
        others = [each for each in self.task.statements if each is not statement and each not in self.gone]
        lost = (statement.terms & self.literals) - words(kept) - self.task.inputs
        if any(
            not soundness.is_the_tiles(term, self.case) for term in lost.difference(*(each.terms for each in others))
        ):
            return True
        names = {name for name in self.files if name in statement.text and name not in kept}
        if statement.part == "deliverable":  # saying elsewhere that a file exists does not ask for it
            others = [each for each in others if each.part == "deliverable"]
        return any(all(name not in each.text for each in others) for name in names)

    def _breaks_a_count(self, statement: Statement) -> bool:
        if statement.block.kind == "item" and statement is self.in_block[statement.block][0]:
            return self.draft.is_counted(statement.block)
        return _ENUMERATES.match(statement.text) is not None

    def _finish_the_group(self, block: Block) -> None:
        """The rest of a recipe or a pasted answer key reads as a stump, and hints as much."""
        group = self.draft.siblings(block) if block.kind == "item" else [block]
        members = [each for inner in group for each in self.in_block.get(inner, [])]
        left = [each for each in members if each not in self.gone]
        doubtful = all(each in self.suspicion and self.suspicion[each].probability > 0.04 for each in left)
        if len(left) <= len(members) / 2 and (doubtful or len(left) <= len(members) / 4 or block.kind == "quote"):
            whole = [dependant for each in left for dependant in self._with_dependants(each)]
            if not any(map(self._is_needed, whole)):
                self._delete(whole)

    def _without_notes(self, field: Field, notes: list[Statement]) -> str:
        text, splices = field.text, []
        for note in self._whole_comments([note for note in notes if note.field is field]):
            start, end = note.block.line_start, note.block.end
            opener = _COMMENT_OPENER.search(text, start, note.start) if note.part == "annotation" else None
            alone = not text[start : note.start].strip(" \t-*") and note.end == end
            if alone or (opener and opener.start() == start):
                splices.append(Splice(start, min(end + 1, len(text)), ""))
            elif opener and text[opener.start() - 1] not in "/#":  # not a doc comment, which is part of the input
                splices.append(Splice(opener.start(), end, ""))
            elif note.part == "agent-notes":
                splices.append(
                    Splice(note.start, note.end + 1, "") if note.end < end else Splice(note.start - 1, end, "")
                )
        return spliced(text, splices)

    def _whole_comments(self, notes: list[Statement]) -> set[Statement]:
        """A comment can run over several lines, and half of one is nonsense."""
        found = set(notes)
        comments = [
            each for each in self.task.statements if each.part == "annotation" and each.start - each.block.start < 6
        ]
        for ordered in (comments, comments[::-1]):
            for one, other in pairwise(ordered):
                touching = one.block.end + 1 == other.block.line_start or other.block.end + 1 == one.block.line_start
                if one in found and one.field is other.field and touching:
                    found.add(other)
        return found


def _is_request(statement: Statement) -> bool:
    asks = "~deliver" in statement.cues or is_imperative(statement.text) or _THE_REQUEST.match(statement.text)
    return statement.block.kind == "paragraph" and bool(asks or statement.text.endswith("?"))
