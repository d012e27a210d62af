"""Who owns a criterion that fails with the tile loaded: the skill, the task or the criteria."""

import re
from math import fsum, log1p
from typing import Literal, NamedTuple

from tilecurate.evidence.demands import Case, Demand, negated
from tilecurate.evidence.scoring import Signs, log_odds, probability
from tilecurate.model.patch import Owner
from tilecurate.text.terms import Terms, literals, words

PASSES = 0.8
"""The part of a criterion's weight from which an arm counts as passing it."""

Why = Literal[
    "buried",
    "not-activated",
    "no-occasion",
    "not-prescribed",
    "contradicted",
    "unaided",
    "unseen",
    "unknown",
    "opinion",
]

_NOT_THIS = re.compile(
    r"(?:\b(?:not|never|no|don't|avoid|instead of|rather than|without|forbidden)\b|❌)\W*+"
    r"((?:`[^`]*`\W*+|[^\s;—.,|]++\s*+){1,5})",
    re.I,
)
# A review is meant to name the very things that the tile forbids.
_REPORTS_A_FAULT = re.compile(r"\b(?:flags?|identif|reports?|warns?|detects?|finding|removes?|replaces?)", re.I)
_CONVERSATION = re.compile(
    r"\b(?:asks?|asked|prompts?|informs?|waits? for|confirms? with|announces?) (?:to )?the user\b"
    r"|\bin (?:the |its )?(?:chat|conversation|transcript)\b|\b(?:reads|consults|loads|invokes) the [\w.-]* ?skill\b",
    re.I,
)
_JUDGE_CANNOT_SEE = re.compile(
    r"\b(?:cannot|can't|could not|unable to|no way to|not possible to)"
    r" (?:be )?(?:verif|determin|observ|see|assess|confirm|tell)"
    r"|\bno (?:transcript|conversation|chat|record of the)|\bonly (?:the )?(?:final |output )?files\b",
    re.I,
)
_JUDGE_SAW_NO_OCCASION = re.compile(
    r"\bnot applicable\b|\bN/A\b|\bno (?:opportunity|occasion|reason to)\b"
    r"|\b(?:task|prompt|scenario|request) (?:did not|does not|didn't|doesn't|never)"
    r" (?:ask|require|call|involve|mention)",
    re.I,
)


class Observed(NamedTuple):
    """One criterion in the results."""

    baseline: float | None
    with_context: float
    reasoning: str


class Fix(NamedTuple):
    demand: Demand
    owner: Owner | None
    why: Why
    confidence: float
    lost: float = 0
    """Points out of 100 that the with-context arm loses on it."""
    share: float = 0
    reasoning: str = ""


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


def _contradiction(case: Case, demand: Demand) -> float:
    mass, forbidden = case.index.mass, _forbidden(demand)
    # Two stray words after a "not" are chance. The criterion's own point has to be among them.
    if not literals(forbidden) and mass(forbidden & demand.named) < 0.3 * mass(demand.named):
        return 0
    return mass(forbidden) / (mass(demand.terms & demand.passages[0].terms) + 0.3) if forbidden else 0


def unprescribed_signs(case: Case, demand: Demand) -> Signs:
    mass, known = case.index.mass, case.index.vocabulary
    beyond, wanted, closest = demand.terms - case.task.terms, demand.terms - demand.unwanted, demand.passages[0]
    ruled_out, reports = negated(closest.text), _REPORTS_A_FAULT.search(demand.criterion.text, 0, 300)
    return {
        "the tile holds what it adds to the task": mass(beyond & demand.taught) / (mass(beyond) + 0.3),
        "one passage holds it": demand.grounding,
        "one section holds it": max((mass(beyond & each.section) for each in demand.passages), default=0)
        / (mass(beyond) + 0.3),
        "the tile holds its gist": mass(demand.named & demand.taught) / (mass(demand.named) + 0.3),
        "this task's files never use its name": mass(demand.named - case.nearby - case.task.terms)
        / (mass(demand.named) + 0.3),
        "the tile never uses its words": mass(beyond - known) / demand.mass,
        "the tile forbids it": _contradiction(case, demand),
        "the tile says not to": 0
        if demand.forbids or reports or _agrees(demand)
        else min(1.5, mass(wanted & _right_after_a_not(closest.text))),
        "it rules out what the tile asks for": min(1.5, mass((demand.unwanted & closest.terms) - ruled_out)),
        "it rules out what the tile does": min(1.5, mass(demand.unwanted & ruled_out)),
    }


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
    others = [other for other in case.demands if other is not demand]
    context = case.task.terms.union(*(other.terms for other in others))
    place = next((at for at, section in enumerate(case.sections) if section is passage.section), len(case.sections))
    return {
        "the scenario speaks of it": mass(demand.terms & context) / demand.mass,
        "other sections are closer to the task": log1p(place),
        "the scenario speaks of its heading": len(passage.heading_terms & context) / (len(passage.heading_terms) + 0.5),
        "it has words of its own": mass(demand.terms - demand.taught - context) / demand.mass,
        "it only forbids": demand.forbids,
        "it is under rules": passage.under_rules,
        "it stands apart from the other criteria": _apartness(case, demand),
        "it is a plain instruction": fsum(each.force for each in demand.passages[:2]) / 2 + passage.force,
        "it is in the skill or a rule": passage.document.role in ("skill", "rule"),
        "it is hedged": "~soft" in passage.cues and "~must" not in passage.cues,
        "it is only a sample": passage.block.kind == "code",
        "the tile spells it out": min(4, demand.grounding * demand.mass),
    }


def owner_by_reading(case: Case, demand: Demand, has_occasion: bool = False) -> Fix:
    if not case.index.passages:
        return Fix(demand, None, "unknown", 0)
    unprescribed = probability(log_odds("unprescribed", unprescribed_signs(case, demand))) if demand.passages else 0.9
    idle = (
        0
        if has_occasion or not demand.passages
        else probability(log_odds("no-occasion", no_occasion_signs(case, demand)))
    )
    contradicted = _contradiction(case, demand) > 0.4
    return max(
        Fix(demand, "criteria", "contradicted" if contradicted else "not-prescribed", unprescribed),
        Fix(demand, "task", "no-occasion", (1 - unprescribed) * idle),
        Fix(demand, "skill", "buried", (1 - unprescribed) * (1 - idle)),
        key=lambda fix: fix.confidence,
    )


def is_out_of_sight(case: Case, demand: Demand) -> bool:
    """Tessl's judge sees only files. The other harnesses show theirs the reply."""
    sees_files_only = (case.scenario.file or "").lower().endswith("task.md")
    return (
        sees_files_only
        and any(each.part == "deliverable" for each in case.task.statements)
        and _CONVERSATION.search(demand.criterion.text[:2000]) is not None
    )


def owner_of(case: Case, demand: Demand, seen: Observed) -> Fix:
    """What the results show outranks what reading suggests."""
    baseline, never_earned = seen.baseline or 0, not seen.baseline and not seen.with_context
    if never_earned and (_JUDGE_CANNOT_SEE.search(seen.reasoning) or is_out_of_sight(case, demand)):
        return Fix(demand, "criteria", "unseen", 0.8)
    # An arm that sometimes earns all of it shows that the task gives occasion for it.
    fix = owner_by_reading(case, demand, has_occasion=max(baseline, seen.with_context) > 0.5)
    if baseline >= PASSES and fix.why != "contradicted":
        return Fix(demand, "criteria", "unaided", 0.8)
    if fix.owner in ("skill", "task") and _JUDGE_SAW_NO_OCCASION.search(seen.reasoning):
        return Fix(demand, "task", "no-occasion", 0.8)
    helped = seen.baseline is not None and seen.with_context >= baseline + 0.3
    if helped and demand.passages and fix.owner != "skill" and fix.confidence < 0.85:
        return Fix(demand, "skill", "buried", 0.6)  # the tile does teach it, only not reliably
    return fix
