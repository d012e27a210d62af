"""Which of the tile's rules to grade, and which generic criterion gives way to it."""

import re
from typing import NamedTuple

from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.passages import Passage
from tilecurate.evidence.reading import Reading
from tilecurate.patches.grammar import as_criterion, is_prohibition, plain
from tilecurate.text.markdown import sentences
from tilecurate.text.terms import Terms, literals, words

_LEAST_ODDS = -0.5
"""Below this, most passages of a long skill are beside the point."""
_RUNNER_UP = 0.7
"""How far behind the likeliest passage another may be. Further back, it is only what was left."""
_CASE_NAMED = re.compile(r"([^:.`]{3,45}): ")


class Pair(NamedTuple):
    rule: Passage
    name: str
    text: str
    target: Demand
    is_counterpart: bool
    """Whether the criterion is the vague version of this very rule."""
    merit: float


def pairs(reading: Reading, free: list[Demand]) -> list[Pair]:
    """Every sound replacement, best first."""
    case, prescriptions = reading.case, reading.prescriptions
    found, best = [], max((each.odds for each in prescriptions), default=0)
    does_the_work = reading.kind == "positive"  # a refusal gives no occasion for rules on how to do it
    for prescription in prescriptions:
        passage = prescription.passage
        is_short = case.index.is_short(passage.document)
        # Reading cannot tell whether a rule's condition holds here.
        is_unsure = "~if" in passage.cues and prescription.odds < 1
        is_unlikely = prescription.odds < max(_LEAST_ODDS, best - _RUNNER_UP)
        if not prescription.has_occasion or (not is_short and (is_unsure or is_unlikely)):
            continue
        for rule in _rules_in(passage) if is_short else [passage]:
            worded = as_criterion(rule, is_short)
            if not worded or not _applies(rule, case) or not _adds_something(worded[1], case):
                continue
            # In a short skill the fitted odds mostly follow style, and authors put their general rules first.
            lateness = rule.start / len(rule.document.source.text)
            prior = 0.3 * prescription.odds - lateness if is_short else prescription.odds
            about = _about(rule)
            raised = min(3, case.index.mass(about & case.task.terms))
            merit = prior + 0.3 * raised - is_prohibition(rule)
            for demand in free:
                related = min(2, case.index.mass(demand.terms & about))
                fit, is_counterpart = related + _expendability(demand, rule, case), related >= 0.8 and demand.vague
                if fit >= 0.5 and (is_counterpart or (does_the_work and (is_short or raised))):
                    found.append(Pair(rule, *worded, demand, is_counterpart, merit + 0.5 * fit + 0.3 * related))
    return sorted(found, key=lambda pair: -pair.merit)


def _rules_in(passage: Passage) -> list[Passage]:
    """A paragraph may hold several. A sentence that takes up a word of the last one goes on with the same rule."""
    text, spans = passage.document.source.text, list[tuple[int, int]]()
    for start, end in sentences(text, passage.start, passage.end) if passage.block.kind == "paragraph" else []:
        if spans and words(" ".join(text[start:end].split()[:8])) & words(text[spans[-1][0] : spans[-1][1]]):
            start = spans.pop()[0]
        spans.append((start, end))
    return [Passage(passage.document, passage.block, *span, passage.section) for span in spans] or [passage]


def _about(rule: Passage) -> Terms:
    """Its terms without the verb of a command: every task says "write"."""
    return words(" ".join(rule.text.split()[rule.imperative :]))


def _applies(rule: Passage, case: Case) -> bool:
    """A rule for one named case, such as a table's row, applies only if the scenario names that case."""
    label, text = plain(rule)
    named = label if rule.block.kind == "row" else None if rule.imperative else _named_case(text)
    terms = words(named or "")
    return case.index.mass(terms & case.subject) >= 0.6 * case.index.mass(terms)


def _named_case(text: str) -> str | None:
    found = _CASE_NAMED.match(text)
    return found[1] if found else None


def _adds_something(text: str, case: Case) -> bool:
    """It must ask for something that the scenario does not already grade or say."""
    said = words(text)
    new = said - case.subject
    return bool(literals(new)) or case.index.mass(new) >= 0.55 * case.index.mass(said)


def _expendability(demand: Demand, rule: Passage, case: Case) -> float:
    """High for a criterion that says little; low for a check on what the task asks for, or on the tile's specifics."""
    specific = bool((demand.literals & demand.taught) - case.task.terms) or demand.forbids
    hedges_the_rule = "~vague" in demand.cues and bool(demand.terms & rule.terms)
    asked = (demand.terms & case.task.terms) - (rule.terms if hedges_the_rule else set())
    is_the_job = case.index.mass(asked) / demand.mass
    heaviest = max(each.criterion.weight for each in case.demands)
    vagueness = 1.2 if demand.vague else 0.8 * hedges_the_rule
    return 0.3 + vagueness + 0.3 * demand.criterion.weight / heaviest - 2 * is_the_job - 3 * specific
