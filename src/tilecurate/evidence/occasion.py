"""Whether a task gives any reason to do what a criterion grades."""

import re
from math import fsum, log1p

from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.scoring import Signs
from tilecurate.text.terms import words

# "The stale entries" can only be dealt with where the task has some.
_STATES = words(
    "old earlier previous existing superseded stale failed failing duplicate ambiguous unclear removed renamed"
    " unsupported legacy missing multiple several second conflict broken expired large oversized"
)
_QUALIFIER = re.compile(r"\b(?:when|if|once|after|since|(?<!so )that|which|for|from|whose) ((?:[\w'-]++ ?){1,5})", re.I)
_CONDITION = re.compile(r"^\W*(?:if|when|for|on|after|once)\b([^,:]{3,90})", re.I)


def _novelty(case: Case, demand: Demand) -> float:
    """The part of it that neither the task nor another criterion speaks of."""
    return case.index.mass({term for term in demand.terms - case.task.terms if case.graded_by[term] == 1}) / demand.mass


def _apartness(case: Case, demand: Demand) -> float:
    others = [_novelty(case, other) for other in case.demands if other is not demand]
    return _novelty(case, demand) - fsum(others) / len(others) if others else 0


def is_another_subject(case: Case, demand: Demand) -> bool:
    """It comes from a section of the tile that neither the task nor another criterion touches."""
    passage, others = demand.passages[0], [other for other in case.demands if other is not demand]
    if any(other.passages[0].section is passage.section for other in others if other.specificity >= 0.5):
        return False
    heading = words(passage.block.heading)
    return 3 * len(heading & case.task.terms.union(*(other.terms for other in others))) <= len(heading)


def no_occasion_signs(case: Case, demand: Demand) -> Signs:
    mass, passage = case.index.mass, demand.passages[0]
    others, text = [other for other in case.demands if other is not demand], demand.criterion.text[:1000]
    context = case.task.terms.union(*(other.terms for other in others))
    condition = words(" ".join(_CONDITION.findall(passage.text)))
    place = next((at for at, section in enumerate(case.sections) if section is passage.section), len(case.sections))
    return {
        "the scenario speaks of it": mass(demand.terms & context) / demand.mass,
        "other sections are closer to the task": log1p(place),
        "the scenario speaks of its heading": len(passage.heading_terms & context) / (len(passage.heading_terms) + 0.5),
        "it has words of its own": mass(demand.terms - demand.taught - context) / demand.mass,
        "it only forbids": demand.forbids,
        "it is under rules": passage.under_rules,
        "it stands apart from the other criteria": _apartness(case, demand),
        "it is a plain instruction": max(each.force for each in demand.passages),
        "it is in the skill or a rule": passage.document.role in ("skill", "rule"),
        "it supposes a state that the task lacks": bool((demand.terms & _STATES) - case.task.terms),
        "it supposes things that the task lacks": min(3, mass(words(" ".join(_QUALIFIER.findall(text))) - context)),
        "it reports a fault": demand.reports_a_fault,
        "its rule's condition is not raised": mass(condition - context) / (mass(condition) + 0.3),
        "it is hedged": "~soft" in passage.cues and "~must" not in passage.cues,
        "it is only a sample": passage.block.kind == "code",
        "the tile spells it out": min(4, demand.grounding * demand.mass),
    }
