"""Whether a task hands over what its criteria grade.

Sharing words is not enough: inputs, domain nouns and feature requests all do. A statement leaks when
what it shares is the part of a criterion that comes from the tile, when that part is news to the rest
of the task, and when the statement instructs rather than describes.
"""

import re
from math import fsum, log, log1p, sqrt
from typing import Literal, NamedTuple

from tilecurate.evidence.demands import Case, Demand, shares
from tilecurate.evidence.passages import is_imperative
from tilecurate.evidence.salvage import generic_score
from tilecurate.evidence.scoring import Signs, log_odds, probability
from tilecurate.evidence.task import Statement
from tilecurate.text.terms import Terms, words

LeakKind = Literal["title", "annotation", "agent-notes", "literal", "steps", "output-spec", "paraphrase"]

_INSTRUCTING = {"~must", "~contrast", "~advice"}
_CONSTRAINING = {"~not", "~exact", "~must", "~contrast", "~order", "~restraint", "~if", "~because"}
_FILE_NAME = re.compile(r"\w\.[a-z]{1,4}(?:[`\s]|$)")
_PATH = re.compile(
    r"(?<![\w/<>.-])[\w/<>.-]+\.(?:md|py|rb|exs?|[jt]sx?|go|rs|java|kt|cs|ya?ml|json|xml|sql|tf|toml|txt|sh|cfg|html|css|erb)\b"
)
_CODE = re.compile(r"`\w[^`\s]*[ (=][^`]{5,}`")
_PROPER_NOUN = re.compile(r"[a-z,] [A-Z][a-z]")


class Supply(NamedTuple):
    """How much of one criterion a statement gives."""

    demand: Demand
    amount: float
    terms: Terms


class Suspect(NamedTuple):
    statement: Statement
    supplies: list[Supply]
    odds: float

    @property
    def probability(self) -> float:
        return probability(self.odds)

    @property
    def gives(self) -> list[Supply]:
        """The criteria that it has most to do with."""
        ranked = sorted(self.supplies, key=lambda supply: -supply.amount * supply.demand.specificity)
        return [supply for supply in ranked if supply.amount >= 0.6 * ranked[0].amount][:3]

    @property
    def instructs(self) -> bool:
        return _instructs(self.statement) and "~speaker" not in self.statement.cues

    @property
    def is_blatant(self) -> bool:
        """An instruction that holds nearly all that the tile adds to some criterion."""
        held = (
            len(supply.terms) >= 0.75 * len(supply.demand.taught)
            and supply.amount >= 1.5
            and supply.demand.specificity >= 0.8
            for supply in self.supplies
        )
        return self.probability >= 0.7 and self.instructs and (any(held) or self._quotes_the_tile)

    @property
    def _quotes_the_tile(self) -> bool:
        """The same piece of code stands in the statement, in a criterion and in the tile."""
        return any(
            code in demand.criterion.text and any(code in passage.text for passage in demand.passages)
            for code in _CODE.findall(self.statement.text[:2000])
            if not _FILE_NAME.search(code)
            for demand, _, _ in self.gives
        )

    @property
    def kind(self) -> LeakKind:
        statement = self.statement
        if statement.part in ("title", "annotation", "agent-notes"):
            return statement.part
        if any(supply.terms & supply.demand.literals for supply in self.gives):
            return "literal"
        if statement.part == "deliverable":
            return "output-spec"
        numbered = statement.field.text[statement.block.line_start : statement.block.start].strip()[:1].isdigit()
        return "steps" if numbered else "paraphrase"


def statement_signs(case: Case) -> list[tuple[Statement, list[Supply], Signs]]:
    """Every statement that shares something with a criterion or with the tile's wording of one."""
    task, rarity, demands = case.task, case.index.rarity, case.demands
    weights = dict(zip(demands, shares(demands), strict=True))
    passages = {passage: demand.grounding for demand in demands for passage in demand.passages}
    passage_masses = {passage: case.index.mass(passage.terms) + 2 for passage in passages}
    relevant = task.prose & case.graded.union(*(passage.terms for passage in passages))
    # A term that the task repeats, or that its inputs hold, is its subject and not a hint.
    news = {term: rarity[term] / task.uses[term] ** 0.7 * (0.4 if term in task.inputs else 1) for term in relevant}
    worth = {term: news[term] / case.graded_by[term] ** 0.3 for term in relevant & case.graded}
    said_once = {term for term in worth if task.uses[term] == 1} - task.inputs
    gist_masses = {demand: case.index.mass(demand.named) + 0.5 for demand in demands}
    statements = task.statements
    opening = statements[: 1 + (statements[0].part == "title")] if statements else []
    subject = set().union(*(statement.terms for statement in opening))
    specifics = [log1p(len(statement.terms & said_once)) for statement in statements]
    constraints = [min(4, len(statement.cues & _CONSTRAINING)) for statement in statements]
    length = log(min(max(len(statements), 4), 60))
    found = []
    for at, statement in enumerate(statements):
        shared, files = statement.terms & relevant, _FILE_NAME.search(statement.text)
        if files and shared:  # a required file name is not a leak
            shared &= words(_PATH.sub(" ", statement.text[:2000]))
        if not shared:
            continue
        supplies, supplied, gist, best, best_amount = [], 0.0, 0.0, None, 0.0
        for demand in demands:
            if common := shared & demand.terms:
                gist = max(gist, fsum(map(news.__getitem__, common & demand.named)) / gist_masses[demand])
                if common := common & demand.taught:
                    amount = fsum(map(worth.__getitem__, common))
                    supplies.append(Supply(demand, amount, common))
                    supplied += weights[demand] * min(amount, 1.5) * demand.specificity
                    if amount > best_amount:
                        best, best_amount = demand, amount
        restated = 0.0
        for passage, grounding in passages.items():
            if common := shared & passage.terms:
                restated = max(restated, grounding * fsum(map(news.__getitem__, common)) / passage_masses[passage])
        beside = [i for i in (at - 1, at + 1) if 0 <= i < len(statements) and _siblings(statement, statements[i])]
        text, cues, size = statement.text, statement.cues, len(statement.terms)
        is_note = statement.part in ("annotation", "agent-notes")
        is_item = statement.block.kind == "item" or statement.part == "agent-notes"
        is_title = statement.part == "title"
        signs: Signs = {
            "supplies what the tile teaches": sqrt(supplied),
            "gives the gist of a criterion": gist,
            "restates the tile": restated,
            "the criterion is the tile's own": best.specificity if best else 0,
            "a graded literal is still withheld": bool(best and (best.literals & best.taught) - task.terms),
            "instructs": _instructs(statement),
            "constrains": constraints[at],
            "its neighbours constrain": sum(constraints[i] for i in beside) / (len(beside) or 1),
            "its neighbours are specific": sum(specifics[i] for i in beside) / len(beside) if beside else specifics[at],
            "is news in the task": sum(task.uses[term] == 1 for term in statement.terms) / size,
            "names the subject": 0 if is_title else len(statement.terms & subject) / size,
            "speaks of the inputs": len(statement.terms & task.inputs) / size,
            "names a file": files is not None,
            "names people or products": 0 if is_title else min(3, len(_PROPER_NOUN.findall(text))),
            "gives data": ("(" in text) + ('"' in text),
            "reports the user's own state": min(2, best_amount) if "~speaker" in cues else 0,
            "asks a question": text[-1] == "?",
            "refers back": "~pronoun" in cues,
            "is a list item": is_item,
            "is a note on an input": is_note,
            "is a telling id": sqrt(supplied) if is_title and " " not in text else 0,
            "is the title": is_title,
            "commands": is_imperative(text) and "~deliver" not in cues,
            "describes how things stand": bool(cues & {"~state", "~past"}) and not _instructs(statement),
            "passes on advice": "~advice" in cues,
            "has several clauses": min(3, text.count(",") + text.count(";")),
            "the task is long": length,
        }
        found.append((statement, supplies, signs))
    return found


def _instructs(statement: Statement) -> bool:
    in_a_paragraph = statement.block.kind in ("paragraph", "quote", "row")
    return not in_a_paragraph or bool(statement.cues & _INSTRUCTING) or is_imperative(statement.text)


def _siblings(one: Statement, other: Statement) -> bool:
    return one.block is other.block or one.block.kind == other.block.kind == "item"


def suspects(case: Case) -> list[Suspect]:
    """The statements, most likely to leak first."""
    found = [Suspect(each, supplies, log_odds("statement", signs)) for each, supplies, signs in statement_signs(case)]
    return sorted(found, key=lambda suspect: -suspect.odds)


def leak_signs(case: Case, ranked: list[Suspect], demands: list[Demand]) -> Signs:
    """About the task as a whole, against these of its criteria."""
    given = dict.fromkeys(demands, 0.0)
    ranked = concerning(ranked, demands, case)
    for suspect in ranked[:12]:
        likely = suspect.probability
        for demand, amount, _ in suspect.supplies:
            if demand in given:
                given[demand] += likely * amount
    mass, task = case.index.mass, case.task
    weighted = list(zip(demands, shares(demands), strict=True))
    first = task.statements[0]
    only_in_title = {term for term in first.terms if task.uses[term] == 1} if first.part == "title" else set()
    return {
        "weight given away": sqrt(fsum(w * d.specificity * min(1, given[d]) for d, w in weighted)),
        "weight given by the title alone": fsum(w * min(1, mass(d.taught & only_in_title)) for d, w in weighted),
        "clearly leaking statements": sqrt(fsum(suspect.probability**4 for suspect in ranked[:12])),
        "graded literals withheld": fsum(w * min(1.5, mass((d.literals & d.taught) - task.terms)) for d, w in weighted),
        "a sample shows the answer": fsum(
            w * min(1, mass((d.taught & task.samples) - task.prose) / (mass(d.taught) + 0.3)) for d, w in weighted
        )
        if task.samples
        else 0,
        "criteria are the tile's own": fsum(w * d.specificity for d, w in weighted),
        "criteria stray from task and tile": fsum(
            w * mass(d.terms - task.terms - case.nearby) / d.mass for d, w in weighted
        ),
        "criteria are generic": generic_score(case, demands),
        "criteria are vague": fsum(w * d.vague for d, w in weighted),
    }


def concerning(ranked: list[Suspect], demands: list[Demand], case: Case) -> list[Suspect]:
    """A leak matters only where baseline passes the criterion."""
    if len(demands) == len(case.demands):
        return ranked
    return [suspect for suspect in ranked if any(supply.demand in demands for supply in suspect.gives)]


def leak_score(case: Case, ranked: list[Suspect], demands: list[Demand]) -> float:
    if not demands or not concerning(ranked, demands, case):
        return 0.0
    return probability(log_odds("leak", leak_signs(case, ranked, demands)))
