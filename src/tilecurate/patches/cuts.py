"""Choosing the cut for each leaking statement: a clause, the sentence, or the list that it is part of."""

import re
from operator import itemgetter

from tilecurate.evidence.leaks import Suspect
from tilecurate.evidence.passages import is_imperative
from tilecurate.evidence.reading import Reading
from tilecurate.evidence.task import Statement
from tilecurate.model.patch import Unwritable
from tilecurate.patches import soundness
from tilecurate.patches.clauses import shortened
from tilecurate.patches.prose import Draft
from tilecurate.templating import say
from tilecurate.text.display import one_line
from tilecurate.text.markdown import Block
from tilecurate.text.terms import Terms, literals, words

_THE_REQUEST = re.compile(
    r"\W*(?:your (?:task|job|goal)|you(?: have|'ve) been asked|(?:can|could) you|help me|give me|i need)\b", re.I
)
_LEANS_ON_THE_LAST = re.compile(
    r"\W*(?:this (?:is|was|means|way|keeps|makes)|that|these (?:are|must|should)|those|its?|they|them|s?he"
    r"|otherwise|then|likewise|do (?:the same|likewise)|instead(?=,)|so|but|and|both|also"
    r"|each of (?:them|these|those)|(?:\w+ ){1,4}them)\b",
    re.I,
)
_ENUMERATES = re.compile(r"\W*(?:first|second|third|finally)\b,", re.I)
_NAMES_A_DELIVERABLE = re.compile(r"(?:an? |the )?(?:\*\*)?`[^`]+`(?:\*\*)?(?:\s*[—–:-]|\s+\(|$)|\*\*[^*]+\*\*", re.I)
_DIRECTS_PLAINLY = {"~must", "~advice", "~convention", "~contrast", "~exact"}
_DIRECTS = _DIRECTS_PLAINLY | {"~restraint", "~manner", "~order", "~if"}
_PART_OF_A_RUN = 0.3
_PART_OF_A_LIST = 0.2
_NEXT_TO_NOTHING = 0.2


class Cutter:
    def __init__(self, reading: Reading):
        self.case, self.task = reading.case, reading.case.task
        self.draft = Draft(self.task.field.text)
        self.files = soundness.needed_files(self.case)
        self.suspects = {each.statement: each for each in (*reading.suspects, *reading.leaks)}
        self.touched: set[Statement] = set()
        self.gone: set[Statement] = set()
        self.in_block: dict[Block, list[Statement]] = {}
        for statement in self.task.statements:
            if statement.field is self.task.field:
                self.in_block.setdefault(statement.block, []).append(statement)

    def without(self, leaks: list[Suspect]) -> str:
        for suspect in leaks:
            if suspect.statement.block.kind in ("item", "quote"):
                self._cut_the_group(suspect.statement.block)
        for suspect in leaks:
            if self._cut(suspect):
                self._cut_the_run(suspect.statement)
        for suspect in leaks:
            self._refuse_half_a_list(suspect.statement)
        return self.draft.result()

    def _refuse_half_a_list(self, statement: Statement) -> None:
        """The rest of a recipe still gives its answer, and which items are honest takes judgement."""
        siblings = self.draft.siblings(statement.block) if statement.block.kind == "item" else []
        left = (each for block in siblings for each in self.in_block.get(block, []) if each not in self.touched)
        if statement in self.gone and (
            hint := next((each for each in left if self._suspicion(each) >= _PART_OF_A_RUN), None)
        ):
            raise Unwritable(say("patch.still_leaks", quote=one_line(hint.text, 110)))

    def _suspicion(self, statement: Statement) -> float:
        return self.suspects[statement].probability if statement in self.suspects else 0

    def _cut_the_group(self, block: Block) -> None:
        """A recipe or a pasted answer key goes whole: what was left would be a stump, and hint as much."""
        group = self.draft.siblings(block) if block.kind == "item" else [block]
        members = [each for inner in group for each in self.in_block.get(inner, [])]
        hints = sum(self._suspicion(each) >= _PART_OF_A_LIST for each in members)
        if hints >= 0.7 * len(members) or block.kind == "quote":
            whole = [dependant for each in members for dependant in self._with_dependants(each)]
            if not any(self._is_needed(each, whole) for each in whole):
                self._delete(whole)

    def _cut_the_run(self, statement: Statement) -> None:
        """Advice comes in runs of sentences, of which only some share the criteria's words."""
        block = self.in_block[statement.block]
        for side in (block[block.index(statement) + 1 :], block[: block.index(statement)][::-1]):
            for neighbour in (each for each in side if each not in self.touched):
                directs = neighbour.cues & _DIRECTS or is_imperative(neighbour.text)
                if (
                    self._suspicion(neighbour) < _PART_OF_A_RUN
                    or not directs
                    or not self._cut(self.suspects[neighbour])
                ):
                    break

    def _cut(self, suspect: Suspect) -> bool:
        statement = suspect.statement
        if statement in self.touched or statement.block.kind == "row" or self._tells_the_problem(suspect):
            return False
        if self._is_a_requirement(statement):
            return False
        whole = self._with_dependants(statement)
        removable = not any(self._is_needed(each, whole) for each in whole) and self._leaves_its_list_whole(suspect)
        given = set().union(*(supply.terms for supply in suspect.supplies if supply.amount >= 0.5)) or statement.terms
        quoted = {term for term in literals(given) if self.task.uses[term] == 1}
        is_fragment, choices = statement.block.kind in ("item", "heading"), list[tuple[float, str]]()
        for shorter in shortened(statement.text, is_fragment, is_imperative(statement.text)):
            kept = words(shorter.text)
            left = self._news(kept & given) / (self._news(given) or 1)
            if quoted & kept:
                fits = False
            elif removable:  # then only a clean cut is better than deleting it
                fits = (shorter.firm and left <= _NEXT_TO_NOTHING) or (shorter.is_an_aside and bool(quoted))
            else:
                fits = left <= 0.5 or bool(quoted)
            if fits and not self._loses_something(statement, shorter.text, []) and not statement.text.endswith(":"):
                choices.append((max(left, _NEXT_TO_NOTHING), shorter.text))
        if choices:
            _, text = min(choices, key=itemgetter(0))  # of those that hint least, the longest
            self.draft.replace(statement.block, statement.start, statement.end, text)
            self.touched.add(statement)
            return True
        if removable:
            self._delete(whole)
        return removable

    def _tells_the_problem(self, suspect: Suspect) -> bool:
        """What is wrong today is the task's occasion, whatever words it shares with the fix."""
        statement = suspect.statement
        tells = statement.block.kind == "paragraph" and statement.cues & {"~state", "~past", "~story"}
        quotes_the_tile = (
            any(supply.terms & supply.demand.literals for supply in suspect.gives) and "`" in statement.text
        )
        reports_figures = any(term[1].isdigit() for term in literals(statement.terms))
        cues = statement.cues & (_DIRECTS_PLAINLY if reports_figures else _DIRECTS)
        directs = cues or is_imperative(statement.text) or quotes_the_tile
        return bool(tells and not directs and (suspect.probability < 0.9 or reports_figures))

    def _is_a_requirement(self, statement: Statement) -> bool:
        """Most of what it tells a criterion is not in the tile, so neither arm could pass without it."""
        if statement.part == "title":
            return False
        said, mass = {term for term in statement.terms if self.task.uses[term] == 1}, self.case.index.mass
        taught = set().union(*(demand.taught for demand in self.case.demands))
        return mass(said & self.case.graded - taught) >= max(1, mass(said & taught))

    def _leaves_its_list_whole(self, suspect: Suspect) -> bool:
        """One item of an honest list is more often a requirement than a leak."""
        statement = suspect.statement
        if statement.block.kind == "item" and statement is self.in_block[statement.block][0]:
            return suspect.probability >= 0.7 and not self.draft.is_counted(statement.block)
        return not _ENUMERATES.match(statement.text)

    def _news(self, terms: Terms) -> float:
        return sum(self.case.index.rarity[term] / max(self.task.uses[term], 1) ** 2 for term in sorted(terms))

    def _delete(self, statements: list[Statement]) -> None:
        for each in statements:
            self.gone.add(each)
            self.touched.add(each)
            if each.part == "title":
                self.draft.drop(each.block)
            else:
                self.draft.replace(each.block, each.start, each.end, "")

    def _below(self, statement: Statement) -> list[Block]:
        return [self.draft.blocks[at] for at in self.draft.below(self.draft.position(statement.block))]

    def _with_dependants(self, statement: Statement) -> list[Statement]:
        """It, the sentences that lean on it, and the list that it introduces."""
        block, found = self.in_block[statement.block], [statement]
        opens_the_item = statement.block.kind == "item" and statement is block[0]
        for following in block[block.index(statement) + 1 :]:
            if not (opens_the_item or _LEANS_ON_THE_LAST.match(following.text)):
                break
            found.append(following)
        if found[-1] is block[-1] and (found[-1].text.endswith(":") or opens_the_item):
            found += [each for inner in self._below(statement) for each in self.in_block.get(inner, [])]
        return found

    def _is_needed(self, statement: Statement, going_too: list[Statement]) -> bool:
        """The request, a deliverable, or data that the solver has no other way to know."""
        if statement.part == "title":
            return False
        block = self.in_block[statement.block]
        introduces_data = statement is block[-1] and any(
            each.kind in ("code", "row") for each in self._below(statement)
        )
        is_deliverable = (
            statement.block.kind == "item" and statement is block[0] and _NAMES_A_DELIVERABLE.match(statement.text)
        )
        is_question = statement.text.endswith("?") and statement.block.kind != "item"
        if (
            introduces_data
            or is_deliverable
            or is_question
            or statement.block.kind == "code"
            or _THE_REQUEST.match(statement.text)
        ):
            return True
        asks = [each for each in self.task.statements if each not in self.gone and _is_request(each)]
        is_the_ask = asks[:1] == [statement] and ("~deliver" in statement.cues or statement is self._first_sentence)
        return is_the_ask or self._loses_something(statement, "", going_too)

    @property
    def _first_sentence(self) -> Statement | None:
        return next((each for each in self.task.statements if each.part != "title"), None)

    def _loses_something(self, statement: Statement, kept: str, going_too: list[Statement]) -> bool:
        if statement.part == "title":
            return False
        leaving = self.gone.union(going_too, [statement])
        others = [each for each in self.task.statements if each not in leaving]
        own = literals(statement.terms) - self.case.index.vocabulary - self.task.inputs - words(kept)
        if statement.block.kind == "quote" or "~advice" in statement.cues or self._suspicion(statement) >= 0.85:
            own &= self.case.graded
        if any(
            not soundness.is_the_tiles(term, self.case) for term in own.difference(*(each.terms for each in others))
        ):
            return True
        if statement.part == "deliverable":  # saying elsewhere that a file exists does not ask for it
            others = [each for each in others if each.part == "deliverable"]
        names = {name for name in self.files if name in statement.text and name not in kept}
        return any(all(name not in each.text for each in others) for name in names)


def _is_request(statement: Statement) -> bool:
    asks = "~deliver" in statement.cues or is_imperative(statement.text) or _THE_REQUEST.match(statement.text)
    return statement.block.kind == "paragraph" and bool(asks or statement.text.endswith("?"))
