"""Whether the tile prescribes a criterion at all, or says the opposite."""

import re
from functools import lru_cache

from tilecurate.evidence.demands import Case, Demand, negated
from tilecurate.evidence.scoring import Signs
from tilecurate.text.terms import Terms, literals, words

_FORBIDS = re.compile(r"\W*(?:never|do not|don't|avoid|no)\b|.{0,60}\b(?:must not|never|is forbidden)\b", re.I)
_NOT_THIS = re.compile(
    r"(?:\b(?:not|never|no|don't|avoid|instead of|rather than|without|forbidden)\b|❌)\W*+"
    r"((?:`[^`]*`\W*+|[^\s;—.,|]++\s*+){1,5})",
    re.I,
)


@lru_cache(maxsize=1024)
def _right_after_a_not(text: str) -> Terms:
    return words(" ".join(_NOT_THIS.findall(text)))


def _agrees(demand: Demand) -> bool:
    """Its "not" is the tile's own."""
    return 2 * len(demand.unwanted & negated(demand.passages[0].text)) > len(demand.unwanted)


def _forbidden(demand: Demand) -> Terms:
    """What the criterion asks for that stands after a "never" in the tile's closest passage."""
    if not demand.passages or demand.forbids or demand.is_verbatim or _agrees(demand):
        return set()
    return (demand.terms - negated(demand.criterion.text)) & negated(demand.passages[0].text)


def contradiction(case: Case, demand: Demand) -> float:
    mass, forbidden = case.index.mass, _forbidden(demand)
    # Two stray words after a "not" are chance. The criterion's own point has to be among them.
    if not literals(forbidden) and mass(forbidden & demand.named) < 0.3 * mass(demand.named):
        return 0
    return mass(forbidden) / (mass(demand.terms & demand.passages[0].terms) + 0.3) if forbidden else 0


def unprescribed_signs(case: Case, demand: Demand) -> Signs:
    mass, known = case.index.mass, case.index.vocabulary
    beyond, wanted, closest = demand.terms - case.task.terms, demand.terms - demand.unwanted, demand.passages[0]
    ruled_out, reports = negated(closest.text), demand.reports_a_fault
    return {
        "the tile holds what it adds to the task": mass(beyond & demand.taught) / (mass(beyond) + 0.3),
        "one passage holds it": demand.grounding,
        "it covers that passage": mass(closest.terms & demand.terms) / mass(closest.terms),
        "it reports a fault": reports,
        "it asks for what that passage forbids": demand.grounding
        * bool(_FORBIDS.match(closest.text) and demand.cues.isdisjoint(("~not", "~contrast")) and not reports)
        * mass(wanted & ruled_out)
        / (mass(wanted & closest.terms) + 0.1),
        "one section holds it": max((mass(beyond & each.section) for each in demand.passages), default=0)
        / (mass(beyond) + 0.3),
        "the tile holds its gist": mass(demand.named & demand.taught) / (mass(demand.named) + 0.3),
        "this task's files never use its name": mass(demand.named - case.nearby - case.task.terms)
        / (mass(demand.named) + 0.3),
        "the tile never uses its words": mass(beyond - known) / demand.mass,
        "the tile forbids it": contradiction(case, demand),
        "the tile says not to": 0
        if demand.forbids or reports or _agrees(demand)
        else min(1.5, mass(wanted & _right_after_a_not(closest.text))),
        "it rules out what the tile asks for": min(1.5, mass((demand.unwanted & closest.terms) - ruled_out)),
        "it rules out what the tile does": min(1.5, mass(demand.unwanted & ruled_out)),
    }
