"""Whether a task gives any reason to do what a criterion grades."""

import re
from math import fsum, log1p

from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.passages import Passage, is_hedged, is_imperative
from tilecurate.evidence.scoring import Signs
from tilecurate.evidence.sources import brought_up_once, closest_source, gist_in_tile, its_wording, own_terms
from tilecurate.text.source import squash
from tilecurate.text.terms import terms, words

# "The stale entries" can only be dealt with where the task has some.
_STATES = words(
    "old earlier previous existing superseded stale failed failing duplicate ambiguous unclear removed renamed"
    " unsupported legacy missing multiple several second conflict broken expired large oversized"
)
_QUALIFIER = re.compile(r"\b(?:when|if|once|after|since|(?<!so )that|which|for|from|whose) ((?:[\w'-]++ ?){1,5})", re.I)
_CLAUSE = re.compile(r"[;:] | — |, (?:then |and )?|^Then ")
_CONDITION = re.compile(r"^\W*(?:if|when|for|on|after|once)\b([^,:]{3,90})", re.I)


def _novelty(case: Case, demand: Demand) -> float:
    """The part of it that neither the task nor another criterion speaks of."""
    return case.index.mass(brought_up_once(case, demand.terms)) / demand.mass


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


def _commands(case: Case, demand: Demand, source: Passage) -> bool:
    """A long item can hold a plain instruction behind a condition or after a remark."""
    sentence = squash(its_wording(case, demand, source).replace("**", ""))
    own = own_terms(case, demand)
    return "~must" in terms(sentence) or any(
        is_imperative(each) and words(each) & own for each in _CLAUSE.split(sentence)
    )


def no_occasion_signs(case: Case, demand: Demand) -> Signs:
    mass, passage, task = case.index.mass, demand.passages[0], case.task.terms
    source, own = closest_source(case, demand) or passage, own_terms(case, demand)
    others, text = [other for other in case.demands if other is not demand], demand.criterion.text[:1000]
    context, shared = task.union(*(other.terms for other in others)), source.terms & demand.terms
    condition = words(" ".join(_CONDITION.findall(passage.text)))
    place = next((at for at, section in enumerate(case.sections) if section is passage.section), len(case.sections))
    stated = (each for each in (source, *demand.passages) if each.is_loaded and not each.is_sample)
    # An agent that is told plainly, and still does not do it, probably had no reason to.
    firmness = max((each.force * mass(own & each.terms) for each in stated), default=0) / (mass(own) + 0.3)
    return {
        "the scenario speaks of what it takes from the tile": mass(shared & context) / (mass(shared) + 0.3),
        "the task speaks of its source": mass(source.terms & task) / (mass(source.terms) + 0.3),
        "the scenario speaks of its heading": len(passage.heading_terms & context) / (len(passage.heading_terms) + 0.5),
        "it names things of this task's own": min(3, mass((demand.terms & task) - source.section)),
        "other sections are closer to the task": log1p(place),
        "it stands apart from the other criteria": _apartness(case, demand),
        "it only forbids": demand.forbids,
        "it reports a fault": demand.reports_a_fault,
        "it supposes a state that the task lacks": bool((demand.terms & _STATES) - task),
        "it supposes things that the task lacks": min(3, mass(words(" ".join(_QUALIFIER.findall(text))) - context)),
        "its rule's condition is not raised": mass(condition - context) / (mass(condition) + 0.3),
        "the skill states it firmly": firmness,
        "its source is a plain instruction": source.is_plain_instruction,
        "that very sentence commands": source.is_loaded and not source.is_sample and _commands(case, demand, source),
        "its source is hedged": is_hedged(source.text),
        "it is in the skill or a rule": passage.is_loaded,
        "it is only a sample": passage.block.kind == "code",
        "it covers that passage": mass(passage.terms & demand.terms) / mass(passage.terms),
        "the tile holds its gist": gist_in_tile(case, demand),
    }
