"""Whether a task hands over what its criteria grade."""

import re
from collections import Counter
from math import fsum, log1p, sqrt
from typing import Literal, NamedTuple

from tilecurate.evidence.demands import Case, Demand, Supply, shares
from tilecurate.evidence.echoes import echo_signs
from tilecurate.evidence.refusals import kind_of
from tilecurate.evidence.salvage import generic_score, generic_signs
from tilecurate.evidence.scoring import Signs, log_odds, probability
from tilecurate.evidence.statements import CONSTRAINING, NAMES_A_FILE, NEGATING, instructs, statement_signs
from tilecurate.evidence.task import Statement

LeakKind = Literal["title", "annotation", "agent-notes", "input", "literal", "steps", "output-spec", "paraphrase"]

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
        return instructs(self.statement) and "~speaker" not in self.statement.cues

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
            demand.quotes_the_tile(code)
            for code in _CODE.findall(self.statement.text[:2000])
            if not NAMES_A_FILE.search(code)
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
    constraints = Counter[int]()
    for each in task.statements:
        if each.block.kind == "paragraph":
            constraints[each.block.start] += len(each.cues & CONSTRAINING)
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
            len(each.cues & CONSTRAINING) for each in task.statements[1:] if _is_narrative(each)
        )
        / (len(task.statements) + 1),
        "one paragraph constrains much": log1p(max(constraints.values(), default=0)),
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
    return "~if" in statement.cues and "~speaker" not in statement.cues and not statement.cues.isdisjoint(NEGATING)


def concerning(ranked: list[Suspect], demands: list[Demand], case: Case) -> list[Suspect]:
    """A leak matters only where baseline passes the criterion."""
    if len(demands) == len(case.demands):
        return ranked
    return [suspect for suspect in ranked if any(supply.demand in demands for supply in suspect.gives)]


def leak_score(case: Case, ranked: list[Suspect], demands: list[Demand]) -> float:
    if not demands or not concerning(ranked, demands, case):
        return 0.0
    return probability(log_odds("leak", leak_signs(case, ranked, demands)))
