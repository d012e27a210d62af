"""Where in the tile a failing criterion comes from."""

from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.passages import Passage
from tilecurate.text.terms import Terms


def own_terms(case: Case, demand: Demand) -> Terms:
    """What the criterion adds to the task, or all of it where it adds nothing."""
    return (demand.terms - case.task.terms) or demand.terms


def closest_source(case: Case, demand: Demand) -> Passage | None:
    """The passage that holds most of what the criterion adds to the task, however softly it is said."""
    index, own = case.index, own_terms(case, demand)
    rare = (term for term in sorted(own) if len(index.postings.get(term, ())) <= 3)
    holders = (each for term in rare for each in index.postings.get(term, ()) if case.affinity[each.document] > 0.5)
    found = [each for each in (*demand.passages, *holders) if each.block.kind != "heading" and each.terms & own]

    def held(passage: Passage) -> float:
        shared = passage.terms & own
        return index.mass(shared) + index.mass(shared & demand.named) + 0.5 * index.mass(passage.terms & demand.terms)

    def nearness(passage: Passage) -> float:
        return case.affinity[passage.document] + (passage.document.skill in (None, case.skill))

    return max(found, key=lambda each: held(each) * nearness(each), default=None)
