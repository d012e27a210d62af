"""fix-skill: say plainly, where the agent reads it, what the tile only hints at."""

import re

from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.owners import Fix
from tilecurate.evidence.passages import Passage, is_hedged, is_imperative
from tilecurate.evidence.sources import closest_source, its_sentence, named_terms
from tilecurate.model.patch import Patch, Unwritable
from tilecurate.patches import instructions
from tilecurate.patches.hedges import hardened
from tilecurate.patches.placement import Placements, home_of, insert_after_sample, insert_instruction
from tilecurate.templating import say
from tilecurate.text.display import one_line
from tilecurate.text.markdown import blocks
from tilecurate.text.source import Edit, Splice
from tilecurate.text.terms import literals, terms, words

_MOST_INSTRUCTIONS = 3
_SURE_ENOUGH = 0.6
_LONGEST_HEDGE = 170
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
    passage, named, mass = closest_source(case, demand), named_terms(case, demand), case.index.mass
    if passage and named:
        is_its_source = 2 * mass(named & passage.section) >= mass(named) and bool(named & passage.terms)
    else:
        is_its_source = demand.specificity >= 0.6 or demand.grounding >= 0.45
    if not passage or not is_its_source:
        raise Unwritable(say("patch.no_passage", name=one_line(demand.criterion.name, 60)))
    return passage


def _edit(case: Case, fix: Fix, passage: Passage, placements: Placements) -> Edit:
    source, demand, name = passage.document.source, fix.demand, one_line(fix.demand.criterion.name, 60)
    reworded = instructions.from_criterion(case, demand, passage)
    if passage.is_loaded and (edit := _made_firm(case, demand, passage, reworded, placements)):
        return edit
    if passage.is_plain_instruction:
        raise Unwritable(say("patch.already_explicit", name=name, path=source.path, line=passage.span.line))
    if fix.confidence < _SURE_ENOUGH:
        raise Unwritable(say("patch.unsure_owner", name=name, path=source.path, line=passage.span.line))
    home = home_of(case, passage)
    is_elsewhere = home is not passage.document
    lifted = instructions.from_passage(case, demand, passage) if is_elsewhere else None
    # The tile's own words come first, unless they need the text around them to say as much.
    is_enough = lifted and instructions.holds_most_of(case, demand, lifted)
    instruction = lifted if is_enough else reworded or lifted
    if not instruction or passage.document.skill not in (None, home.skill):
        raise Unwritable(say("patch.write_instruction", name=name, path=source.path, line=passage.span.line))
    if twin := next(
        (each for each in case.index.of_document[home] if _says_so(each, instruction, passage, case)), None
    ):
        raise Unwritable(say("patch.already_explicit", name=name, path=home.source.path, line=twin.span.line))
    # A long skill has many cases, and a criterion does not say which of them it is for.
    if is_elsewhere and instruction is not lifted and not case.index.is_short(home):
        raise Unwritable(say("patch.needs_its_case", path=home.source.path, instruction=instruction))
    if passage.is_sample and not is_elsewhere:
        return insert_after_sample(passage, instruction, placements)
    return insert_instruction(case, home, passage, instruction, placements, is_lifted=is_elsewhere)


def _made_firm(case: Case, demand: Demand, passage: Passage, plain: str | None, placements: Placements) -> Edit | None:
    """A hedged sentence is changed where it stands: beside a new one, it would contradict it."""
    if passage.block.kind not in ("item", "paragraph"):
        return None
    source, (start, end) = passage.document.source, its_sentence(case, demand, passage)
    sentence = source.text[start:end]
    if not (firm := hardened(sentence)) and plain and is_hedged(passage.text):
        lost = terms(sentence) - terms(plain)
        if len(sentence) > _LONGEST_HEDGE or literals(lost) or "~contrast" in lost or not is_hedged(sentence):
            raise Unwritable(say("patch.make_firm", path=source.path, line=source.line_at(start), instruction=plain))
        firm = plain.removesuffix(".") + "." * sentence.endswith(".")
    return Edit(source, Splice(start, end, firm)) if firm and placements.claim_line(source, start, end, firm) else None


def _says_so(passage: Passage, instruction: str, origin: Passage, case: Case) -> bool:
    """Whether the instruction would only repeat it."""
    if (
        passage.is_sample
        or "~soft" in passage.cues
        or (passage is origin and instruction.rstrip(".") not in passage.text)
    ):
        return False
    said = words(instruction)
    if origin.is_sample and passage.section is origin.section and passage.force >= 0.45:
        return bool(literals(said) & passage.terms)
    if passage.force >= 0.45 and passage.section is not origin.section and said <= passage.section:
        return 3 * len(said & passage.terms) >= len(said)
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
