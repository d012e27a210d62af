"""fix-skill: say plainly, where the agent reads it, what the tile only hints at."""

import os
import re

from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.owners import Fix
from tilecurate.evidence.passages import Passage, is_imperative
from tilecurate.model.patch import Patch, Unwritable
from tilecurate.patches import instructions
from tilecurate.patches.placement import Placements, home_of, insert_instruction
from tilecurate.templating import say
from tilecurate.text.display import one_line
from tilecurate.text.markdown import blocks, sentences
from tilecurate.text.source import Edit, Splice
from tilecurate.text.terms import literals, words

_MOST_INSTRUCTIONS = 3
_SURE_ENOUGH = 0.5
_GENERIC_HEADING = re.compile(
    r"rule|example|usage|overview|reference|workflow|step|note|output|when|integration|quick|core|common|key|gate", re.I
)


def make_explicit(case: Case, fixes: list[Fix], placements: Placements) -> Patch:
    patch, first_refusal, done = Patch(say("patch.subject_skill", name=case.scenario.name)), None, set[str]()
    for fix in fixes[:_MOST_INSTRUCTIONS]:
        try:
            passage = _source_passage(case, fix.demand)
            if passage.text not in done:
                patch.edits.append(_edit(case, fix, passage, placements))
                done.add(passage.text)
        except Unwritable as refusal:
            first_refusal = first_refusal or refusal
    if first_refusal and not patch.edits:
        raise first_refusal
    return patch


def _source_passage(case: Case, demand: Demand) -> Passage:
    """The passage that holds the part of the criterion that the task does not."""
    own = (demand.literals & demand.taught) - case.task.terms
    holding = [
        passage for passage in demand.passages if passage.block.kind != "heading" and (not own or own & passage.terms)
    ]
    if not holding or (not own and demand.specificity < 0.6 and demand.grounding < 0.45):
        raise Unwritable(say("patch.no_passage", name=one_line(demand.criterion.name, 60)))
    return holding[0]


def _edit(case: Case, fix: Fix, passage: Passage, placements: Placements) -> Edit:
    source, demand, name = passage.document.source, fix.demand, one_line(fix.demand.criterion.name, 60)
    is_loaded = passage.document.role in ("skill", "rule")
    if is_loaded and passage.block.kind in ("item", "paragraph"):
        parts = sentences(source.text, passage.start, passage.end)
        start, end = max(parts, key=lambda part: len(words(source.text[part[0] : part[1]]) & demand.terms))
        firm = instructions.hardened(source.text[start:end])
        if firm and placements.claim_line(source, start, end, firm):
            return Edit(source, Splice(start, end, firm))
    if is_loaded and not passage.is_sample and passage.force >= 0.8:
        raise Unwritable(say("patch.already_explicit", name=name, path=source.path, line=passage.span.line))
    if fix.confidence < _SURE_ENOUGH:
        raise Unwritable(say("patch.unsure_owner", name=name))
    instruction = (
        instructions.from_passage(passage, demand)
        or instructions.from_sample(passage, demand)
        or instructions.from_criterion(case, demand, passage)
    )
    if not instruction:
        raise Unwritable(say("patch.write_instruction", name=name, path=source.path, line=passage.span.line))
    home = home_of(case, passage)
    if twin := next(
        (each for each in case.index.of_document[home] if _says_so(each, instruction, passage, case)), None
    ):
        raise Unwritable(say("patch.already_explicit", name=name, path=home.source.path, line=twin.span.line))
    if home is not passage.document:
        pointer = os.path.relpath(source.path, os.path.dirname(home.source.path) or ".").replace(os.sep, "/")
        instruction = say("patch.with_pointer", instruction=instruction.rstrip("."), path=pointer)
        instruction = instruction.replace(") (see `", "; see `")
    return insert_instruction(case, home, passage, instruction, placements)


def _says_so(passage: Passage, instruction: str, origin: Passage, case: Case) -> bool:
    """Whether the instruction would only repeat it."""
    if (
        passage.is_sample
        or "~soft" in passage.cues
        or (passage is origin and instruction.rstrip(".") not in passage.text)
    ):
        return False
    said = words(instruction)
    enough = 0.4 if literals(said) and literals(said) <= passage.terms else 0.65
    return case.index.mass(said & passage.terms) >= enough * case.index.mass(said)


def widen_description(case: Case) -> Patch:
    """Name the skill's own topics that this task raises and its description leaves out."""
    skill = next((each for each in case.scenario.tile.skills if each.name == case.skill), None)
    if not skill or not skill.description:
        raise Unwritable(say("patch.no_description"))
    description, known = skill.description, words(skill.description.text + " " + skill.name)
    topics: dict[str, float] = {}
    for block in blocks(skill.source.text):
        heading = re.sub(r"^(?:step )?[\d.:\s]+", "", skill.source.text[block.start : block.end], flags=re.I)
        if block.kind == "heading" and re.fullmatch(r"[\w -]{3,50}", heading) and not _GENERIC_HEADING.search(heading):
            raised = words(heading) & case.task.prose
            if raised - known and 2 * len(raised) > len(words(heading)) and not is_imperative(heading):
                topics[" ".join(word.lower() if word.istitle() else word for word in heading.split())] = (
                    case.index.mass(raised - known)
                )
    if not topics:
        raise Unwritable(say("patch.write_description", path=skill.source.path))
    text = description.text.rstrip()
    end = len(text) - (len(text) > 1 and text[0] == text[-1] and text[0] in "\"'")
    named = " or ".join(sorted(topics, key=topics.__getitem__, reverse=True)[:2])
    addition = "." * (text[end - 1 : end] not in ".!?") + " " + say("patch.use_when", topics=named)
    return Patch(say("patch.subject_description", skill=skill.name), description.edits([Splice(end, end, addition)]))
