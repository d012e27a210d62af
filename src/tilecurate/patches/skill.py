"""fix-skill: say plainly, where the agent reads it, what the tile only hints at."""

import os
import re
from collections import Counter, defaultdict

from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.owners import Fix
from tilecurate.evidence.passages import Passage, is_imperative
from tilecurate.model.patch import Patch, Unwritable
from tilecurate.model.tile import Document
from tilecurate.patches import instructions
from tilecurate.templating import say
from tilecurate.text.display import one_line
from tilecurate.text.markdown import Block, blocks, sentences
from tilecurate.text.source import Edit, Source, Splice, squash
from tilecurate.text.terms import words

_MOST_INSTRUCTIONS = 3
_BULLET = re.compile(r"[-*+] (?!\[)")
_NUMBERED = re.compile(r"(\d+)([.)]) ")
_GENERIC_HEADING = re.compile(
    r"rule|example|usage|overview|reference|workflow|step|note|output|when|integration|quick|core|common|key|gate", re.I
)


class Placements:
    """Where earlier patches add lines. git cannot merge two different additions at one place."""

    def __init__(self) -> None:
        self._taken: dict[tuple[Source, int], str] = {}

    def claim(self, source: Source, offset: int, text: str) -> bool:
        return self._taken.setdefault((source, source.line_at(offset)), text) == text

    def claim_line(self, source: Source, start: int, end: int, text: str) -> bool:
        """A changed line also conflicts with an addition just above it."""
        above = max(source.text.rfind("\n", 0, start), 0)
        return self.claim(source, above, text) and self.claim(source, end, text)


def make_explicit(case: Case, fixes: list[Fix], placements: Placements) -> Patch:
    patch, first_refusal, done = Patch(say("patch.subject_skill", name=case.scenario.name)), None, set[str]()
    for fix in fixes[:_MOST_INSTRUCTIONS]:
        try:
            passage = _source_passage(case, fix.demand)
            if passage.text not in done:
                patch.edits.append(_edit(case, fix.demand, passage, placements))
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


def _edit(case: Case, demand: Demand, passage: Passage, placements: Placements) -> Edit:
    source, name = passage.document.source, one_line(demand.criterion.name, 60)
    is_loaded = passage.document.role in ("skill", "rule")
    if is_loaded and passage.block.kind in ("item", "paragraph"):
        parts = sentences(source.text, passage.start, passage.end)
        start, end = max(parts, key=lambda part: len(words(source.text[part[0] : part[1]]) & demand.terms))
        firm = instructions.hardened(source.text[start:end])
        if firm and placements.claim_line(source, start, end, firm):
            return Edit(source, Splice(start, end, firm))
    if is_loaded and not passage.is_sample and passage.force >= 0.8:
        raise Unwritable(say("patch.already_explicit", name=name, path=source.path, line=passage.span.line))
    instruction = (
        instructions.from_passage(passage, demand)
        or instructions.from_sample(passage, demand)
        or instructions.from_criterion(case, demand)
    )
    if not instruction:
        raise Unwritable(say("patch.write_instruction", name=name, path=source.path, line=passage.span.line))
    home = home_of(case, passage)
    if home is not passage.document:
        pointer = os.path.relpath(source.path, os.path.dirname(home.source.path) or ".").replace(os.sep, "/")
        instruction = say("patch.with_pointer", instruction=instruction.rstrip("."), path=pointer)
    elif instruction.rstrip(".") in passage.text and passage.under_rules:
        raise Unwritable(say("patch.already_explicit", name=name, path=source.path, line=passage.span.line))
    return insert_instruction(case, home, passage, instruction, placements)


def home_of(case: Case, passage: Passage) -> Document:
    """The file that the agent is sure to read."""
    if passage.document.role in ("skill", "rule"):
        return passage.document
    skill = passage.document.skill or case.skill
    found = next((each for each in case.index.documents if each.role == "skill" and each.skill == skill), None)
    if not found:
        raise Unwritable(say("patch.no_skill"))
    return found


def insert_instruction(case: Case, home: Document, about: Passage, instruction: str, placements: Placements) -> Edit:
    """In the section of rules that is closest to the subject, in that section's own style."""
    source, instruction = home.source, squash(instruction)
    sections: dict[tuple[str, ...], list[Passage]] = defaultdict(list)
    for passage in case.index.of_document[home]:
        sections[passage.block.headings].append(passage)
    subject = (
        about.terms
        | about.heading_terms
        | case.task.statements[0].terms
        | words(about.document.source.path.rpartition("/")[2].replace(".", " "))
    )

    # The agent already finds the rules behind the scenario's other criteria.
    graded = Counter(id(each.passages[0].section) for each in case.demands if each.specificity >= 0.6)

    def fitness(members: list[Passage]) -> float:
        first, listed = members[0], sum(each.block.kind == "item" and not each.aside for each in members)
        near = case.index.mass(first.section & subject) / 2 + 2 * case.index.mass(first.heading_terms & subject)
        near += 4 * graded[id(first.section)] / len(case.demands)
        return min(near, 4) + first.under_rules + min(listed, 3) / 2 - 4 * first.is_misplaced

    every = blocks(source.text)
    for members in sorted(sections.values(), key=fitness, reverse=True):
        inside = [block for block in every if block.headings == members[0].block.headings]
        for offset, text in _openings(source.text, inside, instruction):
            if placements.claim(source, offset, text):
                return Edit(source, Splice(offset, offset, text))
    raise Unwritable(say("patch.no_room", path=source.path))


def _openings(text: str, inside: list[Block], instruction: str) -> list[tuple[int, str]]:
    """Places to add it, best first: the end of a list, between bullets, or after a paragraph."""
    found = []
    for at, block in reversed(list(enumerate(inside))):
        following = text[block.end : block.end + 200].partition("\n")[2]
        body = text[block.start : block.end]
        if body.endswith(":") or following.lstrip("\n").startswith((" ", "\t")):
            continue
        worded = instruction.rstrip(".") + "." * (block.kind != "item" or body.rstrip("*").endswith("."))
        ends_list = inside[at + 1 :][:1] == [] or inside[at + 1].kind != "item"
        if bullet := _BULLET.match(text, block.line_start):
            found.append((0, block.end, f"\n{bullet[0]}{worded}"))
        elif (
            (number := _NUMBERED.match(text, block.line_start))
            and ends_list
            and re.search("(?i)rule|principle|constraint|convention", "".join(block.headings[-1:]))
        ):
            found.append((0, block.end, f"\n{int(number[1]) + 1}{number[2]} {worded}"))
        elif block.kind != "code" and (not following or following[0] == "\n") and (block.kind != "item" or ends_list):
            found.append((1 + (block.kind == "heading"), block.end, f"\n\n{instruction.rstrip('.')}."))
    return [(offset, new) for _, offset, new in sorted(found, key=lambda opening: opening[0])]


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
