"""Pasted inputs that show the answer: a sibling's configuration, or the log of a run that went well."""

import re
from math import fsum, log, sqrt

from tilecurate.evidence.demands import Case, Demand, Supply, shares
from tilecurate.evidence.scoring import Signs
from tilecurate.evidence.task import Statement, specifies_output
from tilecurate.text.markdown import Block
from tilecurate.text.terms import Terms, words

_OFFERS_A_MODEL = re.compile(
    r"\b(?:reference|background|example|sample|similar|sibling|another|other|previous|earlier|last|recent|template"
    r"|already|history|useful|helps|like this|prototype|trial|staging|same)\b",
    re.I,
)
_HANDS_OVER_WORK = re.compile(r"\b(?:my|our|i|we|fix|repair|review|current|broken|error|fails?)\b", re.I)
# To find a fault or to leave something alone, the solver has to be given it.
_IS_ABOUT_THE_INPUT = re.compile(
    r"\b(?:identif|flag|detect|diagnos|notic|find|spot|report|explain|preserv|unchanged|keep|kept|still|remain|remov"
    r"|replac|updat|existing)",
    re.I,
)
_WORTH_A_LOOK = 1.0
"""More than one rare term. Most inputs share a word or two with the tile."""
_NEAR = 160
"""How many characters either side of its most telling line are cited."""


def offers_a_model(lead_in: str) -> bool:
    return bool(_OFFERS_A_MODEL.search(lead_in)) and not re.search(r"\b(?:my|I)\b", lead_in, re.I)


def _echoed(case: Case, demand: Demand, held: Terms) -> Terms:
    found = (demand.taught & held) - case.task.prose
    return found - demand.unwanted if found else found


def _shown(case: Case, held: Terms) -> float:
    """The part of the criteria's weight that these terms alone would settle."""
    mass, weighted = case.index.mass, zip(case.demands, shares(case.demands), strict=True)
    return fsum(w * (mass(_echoed(case, d, held)) / (mass(d.taught) + 0.3)) ** 2 for d, w in weighted)


def echo_signs(case: Case) -> list[tuple[Statement, list[Supply], Signs]]:
    """Each input that holds something that the tile teaches and the task's prose does not say."""
    found, mass = [], case.index.mass
    telling = set().union(*(_echoed(case, demand, case.task.inputs) for demand in case.demands))
    for (field, place), lines in case.task.pasted.items() if mass(telling) >= _WORTH_A_LOOK else ():
        of_line = {block: words(line) for block, line in lines}
        held = set().union(*of_line.values())
        if not (hits := [block for block, _ in lines if of_line[block] & telling]):
            continue
        supplies = [Supply(d, mass(echoed), echoed) for d in case.demands if (echoed := _echoed(case, d, held))]
        about = fsum(each.amount for each in supplies if _IS_ABOUT_THE_INPUT.search(each.demand.criterion.text, 0, 200))
        lead_in = field.text[max(place.start, place.end - 200) : place.end] if isinstance(place, Block) else ""
        signs: Signs = {
            "weight that it shows": sqrt(_shown(case, held)),
            "holds graded literals": min(3, sum(bool(each.terms & each.demand.literals) for each in supplies)),
            "most of it is graded": mass(held & telling) / (mass(held) + 3),
            "the criteria are about the input": about / fsum(each.amount for each in supplies),
            "is offered as a model": offers_a_model(lead_in),
            "is the thing to work on": _HANDS_OVER_WORK.search(lead_in) is not None,
            "is a sample of the output": isinstance(place, Block) and specifies_output(place),
            "is a file": not isinstance(place, Block),
            "is long": log(len(lines)),
        }
        best = max(hits, key=lambda block: mass(of_line[block] & telling))
        near = [block for block in hits if abs(block.start - best.start) <= _NEAR]
        found.append((Statement(field, best, near[0].start, near[-1].end, "input"), supplies, signs))
    return found
