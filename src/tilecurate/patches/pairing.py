"""Which of the tile's rules to grade, and which generic criterion gives way to it."""

import re
from math import log, log1p
from typing import NamedTuple

from tilecurate.evidence import salvage
from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.reading import Reading
from tilecurate.evidence.salvage import Prescription
from tilecurate.evidence.scoring import Signs, log_odds, probability
from tilecurate.model.tile import Criterion
from tilecurate.patches.grammar import is_command, only_forbids, split_condition
from tilecurate.patches.rules import Rule, lead_in, rules_in
from tilecurate.patches.soundness import ruled_out
from tilecurate.patches.wording import as_criterion
from tilecurate.text.terms import Terms, literals, terms, words

_PASSAGES = 16
_CONDITION = re.compile(r"\b(?:if|when|whenever|unless)\b((?:`[^`]*`|[^,;.—`])+)", re.I)
_STYLE = words(
    "readable readability naming named descriptive tidy formatted formatting indentation comments concise brief tone"
    " polite professional friendly grammar spelling typos jargon style organised structure layout consistent idiomatic"
    " unused dead duplication clean clear easy"
)
_CORRECTNESS = words(
    "valid compiles parses works correct accurate invented preserved unchanged still complete delivered"
)


class Candidate(NamedTuple):
    rule: Rule
    criterion: Criterion
    signs: Signs
    is_vouched_for: bool

    @property
    def merit(self) -> float:
        """The chance that a maintainer would want it graded here."""
        return probability(log_odds("replacement", self.signs) + 3 * self.is_vouched_for)


def candidates(reading: Reading) -> list[Candidate]:
    """The rules that can be put as a criterion."""
    case = reading.case
    pool = [each for each in reading.prescriptions if each.is_vouched_for]
    vouched = {each.passage for each in pool}
    pool += [each for each in salvage.prescriptions(case, reading.outputs, _PASSAGES) if each.passage not in vouched]
    return [
        Candidate(rule, criterion, _signs(reading, prescription, rule), prescription.is_vouched_for)
        for prescription in pool
        for rule in rules_in(prescription.passage)
        if (prescription.is_vouched_for or _may_apply(reading, rule)) and (criterion := as_criterion(rule))
    ]


def _may_apply(reading: Reading, rule: Rule) -> bool:
    """A rule of this scenario's own skill, with no condition that the scenario leaves open."""
    case, document, first = reading.case, rule.passage.document, rule.sentences[0]
    if case.affinity[document] < 0.8 or document.skill not in (None, case.skill):
        return False
    # A short skill holds nothing but rules. In a long one, a plain statement is more often background.
    if not (is_command(first) or terms(first) & {"~must", "~exact"} or case.index.is_short(document)):
        return False
    if only_forbids(rule.text) and reading.kind == "positive":  # doing nothing would pass it
        return False
    if not (case.index.is_short(document) or re.search(r'[`"\d]', rule.text)):  # it may be as generic as the criteria
        return False
    # In "roll back when errors pass 2%", the condition is what is graded.
    conditions = [each[1] for each in _CONDITION.finditer(first) if not (each.start() and re.search(r"\d", each[1]))]
    limits = words(" ".join(conditions))
    if rule.label and rule.passage.block.kind == "row":
        limits |= words(rule.label)
    return case.index.mass(limits & case.subject - ruled_out(case)) >= 0.8 * case.index.mass(limits)


def _signs(reading: Reading, prescription: Prescription, rule: Rule) -> Signs:
    case, passage, first = reading.case, rule.passage, rule.sentences[0]
    mass, subject, task = case.index.mass, case.subject, case.task.terms

    def unraised(found: Terms) -> float:
        return mass(found - subject) / (mass(found) + 0.3)

    def closeness(asked: Terms) -> float:
        """Of its section, against the closest one."""
        best = max(case.index.closeness(section, asked) for section in (passage.section, *case.sections[:12]))
        return case.index.closeness(passage.section, asked) / (best + 0.01)

    said, cues, commands = words(rule.text), terms(rule.text), is_command(first)
    said_mass = mass(said)
    condition, main = split_condition(first)
    others = [each for each in case.index.of_document[passage.document] if each is not passage]
    return {
        "its passage is a likely prescription": min(prescription.odds, 2),
        "its section is about the task": closeness(task),
        "its section is about the criteria": closeness(case.graded),
        "its heading opens the task": any(passage.topic & each.terms for each in case.task.statements[:2]),
        "its heading is not raised": 0 if passage.under_rules else unraised(passage.topic),
        "its label or condition is not raised": unraised(words(f"{rule.label or ''} {condition} {lead_in(passage)}")),
        "its subject is raised": min(1.5, mass(words(" ".join(main.split()[commands:8])) & subject)),
        "the closest sections speak of it": mass((said - subject) & set().union(*case.sections[:3]))
        / (mass(said - subject) + 0.5),
        "a criterion names its subject": max(mass(said & d.named) / (mass(d.named) + 0.5) for d in case.demands),
        "the tile says it again": log1p(sum(mass(each.terms & said) >= 0.45 * said_mass for each in others)),
        "the task already says it": mass(said & task) / (said_mass + 0.1),
        "quotes code": min(2, rule.text.count("`") / 2),
        "gives a figure": any(term[1].isdigit() for term in literals(said) - task),
        "commands": commands,
        "only states a fact": not commands and not cues & {"~must", "~exact", "~contrast"},
        "comes late in its section": log1p(
            sum(
                each.section is passage.section and each.start < passage.start and each.block.kind != "heading"
                for each in others
            )
        ),
        "its file is short": case.index.is_short(passage.document),
        "is a list item": passage.block.kind == "item",
        "is for every task": len(passage.block.headings) < 2 or passage.under_rules,
        "is under rules": passage.under_rules,
        "its file is long": log(len(others) + 1),
        "the task is to be refused": reading.kind == "negative",
    }


def expendable_signs(case: Case, rule: Rule, demand: Demand) -> Signs:
    mass, said = case.index.mass, words(f"{rule.label or ''} {rule.text}")
    return {
        "is named for the rule's subject": mass(demand.named & said) / (mass(demand.named) + 0.3),
        "is on its section's subject": mass(demand.terms & rule.passage.section) / demand.mass,
        "has a vague word": "~vague" in demand.cues,
        "is about style": bool(demand.terms & _STYLE),
        "asks only that something exists": "~exists" in demand.cues,
        "guards correctness": bool(demand.terms & _CORRECTNESS),
        "checks a figure": any(term[1].isdigit() for term in demand.literals),
        "checks what the task asks for": log1p(mass(demand.terms & case.task.terms)),
        "is named for what the task asks for": mass(demand.named & case.task.terms) / (mass(demand.named) + 0.3),
        "grades a literal of the tile": bool((demand.literals & demand.taught) - case.task.terms),
        "is heavy": demand.criterion.weight * len(case.demands) / (sum(d.criterion.weight for d in case.demands) or 1),
    }


def by_expendability(case: Case, rule: Rule, free: list[Demand]) -> list[tuple[Demand, float]]:
    """Each with the chance that it can go: the rule's vague counterpart first, then those that say least."""
    scored = [(demand, probability(log_odds("expendable", expendable_signs(case, rule, demand)))) for demand in free]
    scored = [(demand, chance + _is_counterpart(case, rule, demand)) for demand, chance in scored]
    return sorted(scored, key=lambda each: -each[1])


def _is_counterpart(case: Case, rule: Rule, demand: Demand) -> bool:
    """It asks vaguely for the very thing that the rule makes exact, so nothing is lost."""
    mass = case.index.mass
    return "~vague" in demand.cues and 2 * mass(demand.named & words(rule.text)) > mass(demand.named)
