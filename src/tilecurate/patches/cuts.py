"""Choosing the cut for each leaking statement: a clause, the sentence, or all that hangs on it."""

import re
from typing import NamedTuple

from tilecurate.evidence.passages import is_imperative
from tilecurate.evidence.reading import Reading
from tilecurate.evidence.scoring import Signs, log_odds, probability
from tilecurate.evidence.task import THE_REQUEST, Statement
from tilecurate.patches import soundness
from tilecurate.patches.clauses import Shortened, shortened
from tilecurate.patches.prose import Draft
from tilecurate.patches.selection import DIRECTS, LEANS_ON_THE_LAST, NAMES_A_DELIVERABLE
from tilecurate.text.markdown import Block
from tilecurate.text.terms import Terms, literals, terms, words

_ANNOUNCES = re.compile(
    r"(?:[\w']+ ){1,8}(?:standards|conventions|rules|tips|hints|pointers|advice|routine|preferences|habits)[.:]", re.I
)
_WISHES = re.compile(r"(?:it|we|i|the \w+) (?:should|must|needs? to|wants?|would like)\b", re.I)
_ENUMERATES = re.compile(r"\W*(?:first|second|third|finally)\b,", re.I)


class Cut(NamedTuple):
    left: str
    """What stays of the statement, which may be nothing."""
    signs: Signs

    @property
    def chance(self) -> float:
        """That it takes all of the leak, and nothing that the task needs."""
        chance = probability(log_odds("clause", self.signs))
        # Code that stands in the task, a criterion and the tile leaves little doubt about where the leak is.
        return (
            max(chance, 0.6 + 0.4 * chance)
            if self.signs["takes the code that it quotes"] and not self.signs["what is left directs"]
            else chance
        )


class Cutter:
    def __init__(self, reading: Reading):
        self.case, self.task = reading.case, reading.case.task
        self.draft = Draft(self.task.field.text)
        self.files, self.names = soundness.needed_files(self.case), soundness.needed_literals(self.case)
        self.taught = set().union(*(demand.taught for demand in self.case.demands))
        self.suspects = {each.statement: each for each in (*reading.suspects, *reading.leaks)}
        self.worst = reading.leaks[0].statement
        self.gone: set[Statement] = set()
        self.in_block: dict[Block, list[Statement]] = {}
        for statement in self.task.statements:
            if statement.field is self.task.field:
                self.in_block.setdefault(statement.block, []).append(statement)

    def best(self, statement: Statement) -> Cut | None:
        return max(self.cuts(statement), key=lambda each: each.chance, default=None)

    def make(self, statement: Statement, cut: Cut) -> None:
        if cut.left:
            self.draft.replace(statement.block, statement.start, statement.end, cut.left)
        else:
            self._delete(self._with_dependants(statement))
            self._delete(self._announcement(statement))

    def _announcement(self, statement: Statement) -> list[Statement]:
        """A short sentence before it, such as "We have a few conventions.", that only led up to it."""
        block = self.in_block[statement.block]
        before = block[: block.index(statement)][-1:]
        return [each for each in before if _ANNOUNCES.fullmatch(each.text) and not self._is_needed(each, before)]

    def cuts(self, statement: Statement) -> list[Cut]:
        text, kind = statement.text, statement.block.kind
        quoted = self._quoted_code(statement)
        options = [
            each
            for each in shortened(text, kind in ("item", "heading"), is_imperative(text))
            if (each.joint == "aside" or not (kind == "row" or text.endswith(":")))
            and kind != "quote"
            and not any(code in each.text for code in quoted)
            and not _ANNOUNCES.fullmatch(each.text)
            and not self._loses_something(statement, each.text, [])
        ]
        whole = self._with_dependants(statement)
        if (
            kind != "row"
            and not any(self._is_needed(each, whole) for each in whole)
            and not self._only_tells(statement)
        ):
            options.append(Shortened("", text, "firm"))
        hint = self._hint(statement)
        left = {each: self._news(words(each.text) & hint) / (self._news(hint) or 1) for each in options}
        clean = [each for each in options if each.text and left[each] <= 0.35]
        return [Cut(each.text, self._signs(statement, each, left[each], clean)) for each in options]

    def _quoted_code(self, statement: Statement) -> list[str]:
        """Code that only this statement gives, and that the tile and a criterion both hold."""
        found = (code for code in re.findall(r"`([^`]{4,})`", statement.text) if self.task.field.text.count(code) == 1)
        return [
            code
            for code in found
            if code not in self.files
            and not statement.text.lstrip("*`").startswith(code)
            and any(
                code in each.criterion.text and any(code in p.text for p in each.passages) for each in self.case.demands
            )
        ]

    def _only_tells(self, statement: Statement) -> bool:
        """What happened, and what the user has set up, are the task's occasion, whatever they share with the fix."""
        cues = statement.cues
        if statement.block.kind != "paragraph" or cues & {"~must", "~convention", "~contrast"}:
            return False
        is_own_setup = "~speaker" in cues and re.search(r":\s*\n", statement.text) is not None
        is_history = "~past" in cues and not cues & {"~advice", "~not", "~exact", "~if", "~restraint"}
        return is_own_setup or (is_history and not literals(statement.terms & self.taught))

    def _hint(self, statement: Statement) -> Terms:
        """What it has in common with the tile's wording of the criteria that it gives away."""
        suspect = self.suspects.get(statement)
        demands = [supply.demand for supply in suspect.supplies if supply.amount >= 0.3] if suspect else []
        return (
            statement.terms & set().union(*(each.taught | each.passages[0].terms for each in demands if each.passages))
            or statement.terms
        )

    def _signs(self, statement: Statement, option: Shortened, left: float, clean: list[Shortened]) -> Signs:
        kept, removed, is_whole = terms(option.text), terms(option.removed), not option.text
        own, hint = words(option.removed) - self.taught - kept, self._hint(statement)
        opening = terms(min((each.text for each in clean), key=len, default=""))
        return {
            "takes it all": is_whole,
            "takes it all, where an afterthought would do": is_whole and any(each.joint != "loose" for each in clean),
            "takes an opening that gives no direction": is_whole and bool(clean) and not opening & DIRECTS,
            "takes an opening on the task's subject": is_whole
            * min(3, sum(self.task.uses[term] > 1 for term in opening)),
            "takes all of a list of wishes": is_whole
            and statement.text.count(",") > 1
            and bool(_WISHES.match(statement.text)),
            "takes all of an item": is_whole and statement.block.kind == "item",
            "takes an innocent opening": is_whole and not words(" ".join(statement.text.split()[:7])) & hint,
            "cuts at a loose joint": option.joint == "loose",
            "share of the hint left": left,
            "leaves a literal of the tile": any(self.task.uses[term] == 1 for term in literals(kept & self.taught)),
            "takes the code that it quotes": not is_whole and bool(self._quoted_code(statement)),
            "leaves a bare goal": not is_whole and len(option.text) < 0.4 * len(statement.text) and not kept & DIRECTS,
            "what is left directs": min(2, len(kept & DIRECTS)),
            "takes names of the task's own": min(2, len(literals(own) - self.case.index.vocabulary)),
            "takes what the task is about": min(3, sum(self.task.uses[term] > 2 for term in removed - kept)),
        }

    def _news(self, found: Terms) -> float:
        return sum(self.case.index.rarity[term] / max(self.task.uses[term], 1) ** 2 for term in sorted(found))

    def _delete(self, statements: list[Statement]) -> None:
        self.gone.update(statements)
        for each in statements:
            if each.part == "title":
                self.draft.drop(each.block)
            else:
                self.draft.replace(each.block, each.start, each.end, "")

    def _below(self, statement: Statement) -> list[Block]:
        return [self.draft.blocks[at] for at in self.draft.below(self.draft.position(statement.block))]

    def _with_dependants(self, statement: Statement) -> list[Statement]:
        """It, the sentences that lean on it, and the list that it introduces. A quotation goes whole."""
        block, found = self.in_block[statement.block], [statement]
        if statement.block.kind == "quote":
            return block
        opens_the_item = statement.block.kind == "item" and statement is block[0]
        for following in block[block.index(statement) + 1 :]:
            if not (opens_the_item or LEANS_ON_THE_LAST.match(following.text)):
                break
            found.append(following)
        if found[-1] is block[-1] and (found[-1].text.endswith(":") or opens_the_item):
            found += [each for inner in self._below(statement) for each in self.in_block.get(inner, [])]
        return found

    def _is_needed(self, statement: Statement, going_too: list[Statement]) -> bool:
        """The request, a deliverable, data that the solver has no other way to know, or one of a counted few."""
        if statement.part == "title":
            return False
        if statement.block.kind == "quote":
            return statement.text.endswith("?") or self._loses_something(statement, "", going_too)
        block, text, is_item = self.in_block[statement.block], statement.text, statement.block.kind == "item"
        below = self._below(statement) if statement is block[-1] else []
        if is_item and statement is block[0]:
            is_deliverable = statement.part == "deliverable" and NAMES_A_DELIVERABLE.match(text)
            if is_deliverable or self.draft.is_counted(statement.block):
                return True
        if (
            any(each.kind in ("code", "row") for each in below)
            or (text.endswith("?") and not is_item)
            or statement.block.kind == "code"
            or THE_REQUEST.match(text)
            or _ENUMERATES.match(text)
        ):
            return True
        asks = (each for each in self.task.statements if each not in self.gone and each.asks)
        is_the_ask = next(asks, None) is statement and (
            "~deliver" in statement.cues or statement is self._first_sentence or statement is not self.worst
        )
        return is_the_ask or self._loses_something(statement, "", going_too)

    @property
    def _first_sentence(self) -> Statement | None:
        return next((each for each in self.task.statements if each.part != "title"), None)

    def _loses_something(self, statement: Statement, kept: str, going_too: list[Statement]) -> bool:
        if statement.part == "title":
            return False
        leaving = self.gone.union(going_too, [statement])
        others = [each for each in self.task.statements if each not in leaving]
        if (statement.terms & self.names - words(kept)).difference(*(each.terms for each in others)):
            return True
        if statement.part == "deliverable":  # saying elsewhere that a file exists does not ask for it
            others = [each for each in others if each.part == "deliverable"]
        names = {name for name in self.files if name in statement.text and name not in kept}
        return any(all(name not in each.text for each in others) for name in names)
