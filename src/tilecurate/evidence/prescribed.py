"""Whether the tile prescribes a criterion at all, or says the opposite."""

import re
from functools import lru_cache

from tilecurate.evidence.demands import Case, Demand, negated
from tilecurate.evidence.passages import is_hedged
from tilecurate.evidence.scoring import Signs
from tilecurate.evidence.sources import (
    brought_up_once,
    closest_source,
    gist_in_tile,
    its_wording,
    own_terms,
    quoted_terms,
)
from tilecurate.text.terms import Terms, literals, words

_AFTER_THE_POINT = re.compile(
    r"\([^()]*\)|(?: [—-] |,? so that|, since|, such as|,? rather than|,? instead of|, not |; ).*", re.S
)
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
    mass, known, task = case.index.mass, case.index.vocabulary, case.task.terms
    closest, reports = demand.passages[0], demand.reports_a_fault
    source, wanted = closest_source(case, demand) or closest, demand.terms - demand.unwanted
    # Its reasons, examples and contrasts are the author's own words, whether or not the tile prescribes its point.
    point = words(_AFTER_THE_POINT.sub("", demand.criterion.text[:1000])) | demand.named
    new, quoted = (point - task) or point, quoted_terms(demand) - task
    shared, sentence = source.terms & demand.terms, its_wording(case, demand, source)
    return {
        "one passage holds its point": max(mass(new & (each.terms | each.topic)) for each in (source, *demand.passages))
        / (mass(new) + 0.3),
        "its source shares much": min(5, mass(shared)),
        "its source shares much that the task lacks": min(4, mass(source.terms & own_terms(case, demand))),
        "it alone brings that up": min(5, mass(brought_up_once(case, shared))),
        "it covers the closest passage": mass(closest.terms & demand.terms) / mass(closest.terms),
        "the tile holds its gist": gist_in_tile(case, demand),
        "the tile never uses its point's words": min(3, len(point - known - task)),
        "its source holds what it quotes": mass(quoted & source.terms) / (mass(quoted) + 0.3),
        "the tile lacks what it quotes": min(2, len(quoted - known)),
        "its source quotes something else": bool(quoted - source.terms and source.literals - demand.terms),
        "its source is a sample": source.is_sample,
        "its source is hedged": is_hedged(source.text),
        "the closest passage is in the skill or a rule": closest.is_loaded,
        "it rules something out": not demand.cues.isdisjoint(("~not", "~contrast")),
        "it reports a fault": reports,
        "its source rules it out": 0 if reports else min(2, mass(wanted & negated(source.text))),
        "that very sentence does": 0 if "~not" in demand.cues else min(2, mass(wanted & negated(sentence))),
        "the tile forbids it": contradiction(case, demand),
        "the tile says not to": 0
        if demand.forbids or reports or _agrees(demand)
        else min(1.5, mass(wanted & _right_after_a_not(closest.text))),
        "it rules out what the tile asks for": min(
            1.5, mass((demand.unwanted & closest.terms) - negated(closest.text))
        ),
    }
