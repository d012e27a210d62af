"""Which statements of a leaking task have to change.

Knowing that the task leaks changes the question. Advice comes in runs, of which only some sentences share the
criteria's words, and a statement far behind the worst one is more likely an honest requirement.
"""

import re
from math import fsum

from tilecurate.evidence.passages import is_imperative
from tilecurate.evidence.reading import Reading
from tilecurate.evidence.scoring import Signs, log_odds, probability
from tilecurate.evidence.task import THE_REQUEST, Statement
from tilecurate.patches.notes import mark_of
from tilecurate.patches.prose import Draft
from tilecurate.text.terms import literals

LEANS_ON_THE_LAST = re.compile(
    r"\W*(?:this (?:is|was|means|way|keeps|makes)|that|these (?:are|must|should)|those|its?|they|them|s?he"
    r"|otherwise|then|likewise|do (?:the same|likewise)|instead(?=,)|so|but|and|both|also"
    r"|each of (?:them|these|those)|(?:\w+ ){1,4}them)\b",
    re.I,
)
DIRECTS = {"~must", "~advice", "~convention", "~contrast", "~exact", "~restraint", "~manner", "~order", "~if", "~not"}
_UNSUSPECTED = -6.0
_A_NOTE_FROM = 0.2


def to_change(reading: Reading) -> tuple[dict[Statement, float], list[float]]:
    """The statements that hold a leak, each with that chance; and for every statement, the chance of a wrong choice."""
    worst = reading.leaks[0].statement
    if reading.leaks[0] not in reading.suspects:  # a second opinion quoted them
        return {each.statement: 1 for each in reading.leaks}, []
    chances = {statement: probability(log_odds("cut", signs)) for statement, signs in cut_signs(reading).items()}
    # Where one note leaks, the others were usually written in the same sitting, and a comment is no great loss.
    least = {"code": _A_NOTE_FROM} if worst.block.kind == "code" else {}
    chosen = {each for each, chance in chances.items() if chance >= least.get(each.block.kind, 0.5)} | {worst}
    marks = {mark_of(each) for each in chosen} - {None}
    chances |= {each: 1 for each in chances if mark_of(each) in marks}
    leaking = {each: chance for each, chance in chances.items() if each in chosen or chance == 1}
    return leaking, [min(chance, 1 - chance) for chance in chances.values()]


def cut_signs(reading: Reading) -> dict[Statement, Signs]:
    case, task = reading.case, reading.case.task
    mass, taught = case.index.mass, case.taught
    # A statement that gives away only what baseline fails anyway does no harm.
    harmless = {each.statement for each in reading.suspects} - {each.statement for each in reading.suspects_of_passed}
    odds = dict.fromkeys(task.statements, _UNSUSPECTED)
    odds |= {each.statement: max(each.odds, _UNSUSPECTED) for each in reading.suspects if each.statement in odds}
    first = reading.leaks[0]
    worst, likely = first.odds, {statement: probability(value) for statement, value in odds.items()}
    found = {}
    for group in _groups(reading):
        total, holds_the_worst = fsum(likely[each] for each in group), first.statement in group
        suspected = sum(likely[each] > 0.35 for each in group)
        for at, statement in enumerate(group):
            before, after = likely[group[at - 1]] if at else 0, likely[group[at + 1]] if group[at + 1 :] else 0
            rest = (total - likely[statement]) / max(len(group) - 1, 1)
            text, cues, kind = statement.text, statement.cues, statement.block.kind
            news = {term for term in statement.terms if task.uses[term] == 1}
            directs = bool(cues & DIRECTS) or is_imperative(text)
            found[statement] = {
                "is suspect": odds[statement] - 3 * (statement in harmless),
                "is behind the worst": min(4, max(0, worst - odds[statement])),
                "follows a suspect": before,
                "comes before a suspect": after,
                "leans on a suspect": bool(LEANS_ON_THE_LAST.match(text)) * before,
                "its list is suspect": rest * (kind == "item"),
                "its quotation or notes are suspect": rest * (kind in ("quote", "code")),
                "its list is mostly suspect": kind in ("item", "code") and 2 * suspected >= len(group) > 2,
                "is a step of a suspect recipe": rest * statement.is_numbered,
                "is a list item": kind == "item",
                "is a note": kind == "code",
                "is a note, as the worst is": kind == "code" == first.statement.block.kind,
                "is with the worst": holds_the_worst,
                "is the title": statement.part == "title",
                "is the request": bool(THE_REQUEST.match(text)) or "~deliver" in cues,
                "tells how things stand": bool(cues & {"~state", "~past", "~story"}) and not directs,
                "gives what the tile teaches": min(3, mass(news & taught)),
                "has names of its own": min(2, len(literals(news) - case.index.vocabulary)),
            }
    return found


def _groups(reading: Reading) -> list[list[Statement]]:
    """The statements of each paragraph, of each list, and of each input's notes."""
    task = reading.case.task
    draft, groups, list_of = Draft(task.field.text), dict[object, list[Statement]](), dict[object, object]()
    for statement in task.statements:
        block = statement.block
        if block.kind == "item" and block not in list_of:
            list_of |= dict.fromkeys(draft.siblings(block), block)
        key = (statement.field, block.file) if block.kind == "code" else list_of.get(block, block)
        groups.setdefault(key, []).append(statement)
    return list(groups.values())
