"""Where in the tile a failing criterion comes from."""

import re
from functools import cache, lru_cache
from math import fsum, pow

from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.passages import Passage
from tilecurate.text.markdown import sentences
from tilecurate.text.terms import Terms, literals, words

_AN_EXAMPLE = re.compile(r"\((?:e\.g\.|or |not )[^()]*(?:\([^()]*\)[^()]*)*\)")
_QUOTED = re.compile(r"`[^`]+`|\"[^\"]+\"|(?<!\w)'[^']+'(?!\w)")
_ONLY_POINTS = re.compile("(?:table of )?contents|integration$|related|see also", re.I)
_RAREST, _MOST_HOLDERS = 8, 15


def own_terms(case: Case, demand: Demand) -> Terms:
    """What the criterion adds to the task, or all of it where it adds nothing."""
    return (demand.terms - case.task.terms) or demand.terms


@lru_cache(maxsize=1)
def quoted_terms(demand: Demand) -> Terms:
    """The code and the names that it insists on, as against those that it gives as examples."""
    if demand.is_verbatim:
        return demand.terms
    text = _AN_EXAMPLE.sub("", demand.criterion.text[:1000])
    return words(" ".join(_QUOTED.findall(text))) | (demand.literals and literals(words(text)))


def named_terms(case: Case, demand: Demand) -> Terms:
    """The code and the names that it takes from the tile."""
    return quoted_terms(demand) & own_terms(case, demand) & case.index.vocabulary


def its_sentence(case: Case, demand: Demand, passage: Passage) -> tuple[int, int]:
    """Where the sentence of that passage is that bears on the criterion."""
    text, own = passage.document.source.text, own_terms(case, demand)
    parts = sentences(text, passage.start, passage.end)
    return max(parts, key=lambda part: case.index.mass(words(text[part[0] : part[1]]) & own)) if parts[1:] else parts[0]


def its_wording(case: Case, demand: Demand, passage: Passage) -> str:
    return passage.document.source.text[slice(*its_sentence(case, demand, passage))]


def gist_in_tile(case: Case, demand: Demand) -> float:
    """How much of what its name says the tile teaches."""
    return case.index.mass(demand.named & demand.taught) / (case.index.mass(demand.named) + 0.3)


def brought_up_once(case: Case, terms: Terms) -> Terms:
    """Those that one criterion speaks of, and neither the task nor any other."""
    return {term for term in terms - case.task.terms if case.graded_by[term] == 1}


@lru_cache(maxsize=1)  # each owner's signs ask for it
def closest_source(case: Case, demand: Demand) -> Passage | None:
    """The passage that holds most of what the criterion adds to the task, however softly it is said."""
    index, own, named = case.index, own_terms(case, demand), named_terms(case, demand)
    rarest = sorted(own & index.vocabulary, key=lambda term: (len(index.postings[term]), term))[:_RAREST]
    holders = (each for term in rarest if len(index.postings[term]) <= _MOST_HOLDERS for each in index.postings[term])
    found = dict.fromkeys((*demand.passages, *(each for each in holders if case.affinity[each.document] > 0.4)))

    graded = {term: 0.7 * index.rarity[term] for term in demand.terms}
    added = {term: index.rarity[term] * (1 + (term in demand.named) + (term in named)) for term in own}
    its_skills, unwanted = (None, case.skill), demand.unwanted

    def fit(passage: Passage) -> float:
        shared, document = passage.terms & own, passage.document
        # Where the tile asks for what the criterion rules out, it is not the criterion's source.
        if unwanted and passage.cues.isdisjoint(("~not", "~contrast")):
            shared -= unwanted
        around, length, only_points = _traits(passage)
        held = fsum(map(added.__getitem__, shared)) + fsum(map(graded.__getitem__, around & demand.terms))
        return held / length * (1 + case.affinity[document] + (document.skill in its_skills) - 1.2 * only_points)

    bodies = (each for each in found if each.block.kind != "heading" and not own.isdisjoint(each.terms))
    return max(bodies, key=fit, default=None)


@cache
def _traits(passage: Passage) -> tuple[Terms, float, bool]:
    """Its terms with its heading's, a measure of its length, and whether it only points to other text."""
    only_points = _ONLY_POINTS.match(passage.block.heading) is not None
    return passage.terms | passage.topic, pow(len(passage.terms) + 10, 0.15), only_points
