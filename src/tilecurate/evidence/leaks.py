"""Whether a task hands over what its criteria grade.

Sharing words is not enough: inputs, domain nouns and feature requests all do. A statement leaks when
what it shares is the part of a criterion that comes from the tile, when that part is news to the rest
of the task, and when the statement instructs rather than describes.
"""

import re
from math import fsum, log, log1p, sqrt
from typing import Literal, NamedTuple

from tilecurate.evidence.demands import Case, Demand, Supply, shares
from tilecurate.evidence.echoes import echo_signs
from tilecurate.evidence.passages import is_imperative
from tilecurate.evidence.refusals import kind_of
from tilecurate.evidence.salvage import generic_score, generic_signs
from tilecurate.evidence.scoring import Signs, log_odds, probability
from tilecurate.evidence.task import Statement
from tilecurate.text.terms import words

LeakKind = Literal["title", "annotation", "agent-notes", "input", "literal", "steps", "output-spec", "paraphrase"]

_INSTRUCTING = {"~must", "~contrast", "~advice"}
_CONSTRAINING = {"~not", "~exact", "~must", "~contrast", "~order", "~restraint", "~if", "~because"}
_NEGATING = {"~not", "~contrast", "~restraint"}
_FILE_NAME = re.compile(r"\w\.[a-z]{1,4}(?:[`\s]|$)")
_PATH = re.compile(
    r"(?<![\w/<>.-])[\w/<>.-]+\.(?:md|py|rb|exs?|[jt]sx?|go|rs|java|kt|cs|ya?ml|json|xml|sql|tf|toml|txt|sh|cfg|html"
    r"|css|erb)\b"
)
_CODE = re.compile(r"`\w[^`\s]*[ (=][^`]{5,}`")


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
        if statement.part in ("title", "annotation", "agent-notes", "input"):
            return statement.part
        if any(supply.terms & supply.demand.literals for supply in self.gives):
            return "literal"
        if statement.part == "deliverable":
            return "output-spec"
        return "steps" if statement.is_numbered else "paraphrase"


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
    once = {term for term, count in task.uses.items() if count == 1}
    said_once = (once & worth.keys()) - task.inputs
    figures = {term for demand in demands for term in demand.literals & demand.taught & said_once if term[1].isdigit()}
    ungraded = (once & case.nearby) - case.graded
    gist_masses = {demand: case.index.mass(demand.named) + 0.5 for demand in demands}
    statements = task.statements
    opening = statements[: 1 + (statements[0].part == "title")] if statements else []
    subject = set().union(*(statement.terms for statement in opening))
    specifics = [log1p(len(statement.terms & said_once)) for statement in statements]
    constraints = [min(4, len(statement.cues & _CONSTRAINING)) for statement in statements]
    length = log(min(max(len(statements), 4), 60))
    found = []
    for at, statement in enumerate(statements):
        shared = statement.terms & relevant
        if files := shared and _FILE_NAME.search(statement.text):  # a required file name is not a leak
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
            "gives a graded figure": min(2, len(figures & shared)),
            "rules out what a criterion does": not cues.isdisjoint(_NEGATING)
            and any(supply.terms & supply.demand.unwanted for supply in supplies),
            "shares the tile's other words": log1p(case.index.mass(statement.terms & ungraded)),
            "is the request": statement is task.request,
            "is a bare request": statement is task.request and not cues & _CONSTRAINING and "," not in text,
            "says how": "~manner" in cues,
            "has a condition": "~if" in cues,
            "instructs": _instructs(statement),
            "constrains": constraints[at],
            "its neighbours constrain": sum(constraints[i] for i in beside) / (len(beside) or 1),
            "its neighbours are specific": sum(specifics[i] for i in beside) / len(beside) if beside else specifics[at],
            "is news in the task": len(statement.terms & once) / size,
            "names the subject": 0 if is_title else len(statement.terms & subject) / size,
            "speaks of the inputs": len(statement.terms & task.inputs) / size,
            "names a file": bool(files),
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
    in_a_paragraph = statement.block.kind in ("paragraph", "quote", "row") or statement.part == "input"
    return not in_a_paragraph or bool(statement.cues & _INSTRUCTING) or is_imperative(statement.text)


def _siblings(one: Statement, other: Statement) -> bool:
    return one.block is other.block or one.block.kind == other.block.kind == "item"


def suspects(case: Case) -> list[Suspect]:
    """The statements and the inputs, most likely to leak first."""
    return ranked(case, statement_signs(case))


def ranked(case: Case, statements: list[tuple[Statement, list[Supply], Signs]]) -> list[Suspect]:
    found = [Suspect(each, supplies, log_odds("statement", signs)) for each, supplies, signs in statements]
    found += [Suspect(each, supplies, log_odds("echo", signs)) for each, supplies, signs in echo_signs(case)]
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
    titles = (each for each in task.statements[:1] if each.part == "title")
    only_in_title = {term for title in titles for term in title.terms if task.uses[term] == 1}
    cues = set().union(*(each.cues for each in task.statements))
    generic, refusal = generic_score(case, demands), kind_of(case) == "negative"
    return {
        "weight given away": sqrt(fsum(w * d.specificity * min(1, given[d]) for d, w in weighted)),
        "weight given by the title alone": fsum(w * min(1, mass(d.taught & only_in_title)) for d, w in weighted),
        "clearly leaking statements": sqrt(fsum(suspect.probability**4 for suspect in ranked[:12])),
        "graded literals withheld": fsum(w * min(1.5, mass((d.literals & d.taught) - task.terms)) for d, w in weighted),
        "criteria are the tile's own": fsum(w * d.specificity for d, w in weighted),
        "criteria stray from task and tile": generic_signs(case, demands)["they stray from task and tile"],
        "what the tile teaches is withheld": fsum(
            w * mass(d.taught - task.terms) / (mass(d.taught) + 0.3) for d, w in weighted
        ),
        "its worst statement": max(ranked[0].odds, -4) if ranked else -4,
        "the situation constrains": sum(
            len(each.cues & _CONSTRAINING) for each in task.statements[1:] if _is_narrative(each)
        )
        / (len(task.statements) + 1),
        "it sets one way against another": "~contrast" in cues,
        "it passes on advice": "~advice" in cues,
        "criteria are generic": generic,
        "the task is to be refused": refusal,
        # The criteria of a refusal read as generic, whatever the tile's reason is.
        "the refusal looks generic": refusal * generic,
        "the refusal is spelled out": refusal and any(map(_sets_out_a_refusal, task.statements)),
    }


def _is_narrative(statement: Statement) -> bool:
    return statement.part == "situation" and statement.block.kind == "paragraph"


def _sets_out_a_refusal(statement: Statement) -> bool:
    return "~if" in statement.cues and "~speaker" not in statement.cues and not statement.cues.isdisjoint(_NEGATING)


def concerning(ranked: list[Suspect], demands: list[Demand], case: Case) -> list[Suspect]:
    """A leak matters only where baseline passes the criterion."""
    if len(demands) == len(case.demands):
        return ranked
    return [suspect for suspect in ranked if any(supply.demand in demands for supply in suspect.gives)]


def leak_score(case: Case, ranked: list[Suspect], demands: list[Demand]) -> float:
    if not demands or not concerning(ranked, demands, case):
        return 0.0
    return probability(log_odds("leak", leak_signs(case, ranked, demands)))
