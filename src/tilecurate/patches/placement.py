"""Where in a skill a new instruction goes: beside what it is about, in that place's own style."""

import os
import re
from collections import Counter, defaultdict
from itertools import groupby
from operator import itemgetter

from tilecurate.evidence.demands import Case
from tilecurate.evidence.passages import Passage, is_imperative
from tilecurate.model.patch import Unwritable
from tilecurate.model.tile import Document
from tilecurate.patches.scope import scope_of
from tilecurate.templating import say
from tilecurate.text.markdown import Block, blocks
from tilecurate.text.source import Edit, Source, Splice, squash
from tilecurate.text.terms import terms, words

_BULLET = re.compile(r"[-*+] (?!\[)")
_NUMBERED = re.compile(r"(\d+)([.)]) ")
# "Ownership rule" is one rule, and "Rules" a list of them.
_LISTS_RULES = re.compile("rules|principles|constraints|conventions|requirements|guardrails|guidelines", re.I)
_OPENING_FENCE = re.compile(r"^[ \t]*(?:`{3,}|~{3,})\w", re.M)
_CLOSING_FENCE = re.compile(r"^([ \t]*)(?:`{3,}|~{3,})[ \t]*$", re.M)
_POINTS_ON = re.compile(r"\]\(|\.md\b")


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


def home_of(case: Case, passage: Passage) -> Document:
    """The file that the agent is sure to read."""
    if passage.document.role == "rule":
        return passage.document
    skills = {each.skill: each for each in case.index.documents if each.role == "skill"}
    own, loaded = skills.get(passage.document.skill), skills.get(case.skill)
    home = own if own and (not loaded or case.affinity[own] >= 0.95 * case.affinity[loaded]) else loaded
    if not home:
        raise Unwritable(say("patch.no_skill"))
    return home


def insert_instruction(
    case: Case, home: Document, about: Passage, instruction: str, placements: Placements, is_lifted: bool = False
) -> Edit:
    """An instruction lifted from another file says where from, and what it was about there."""
    source, instruction, every = home.source, squash(instruction), blocks(home.source.text)
    neighbours, said = _neighbours(case, home, about, instruction), words(instruction)
    scope = scope_of(case, about, instruction) if is_lifted else None
    if is_lifted:
        path = os.path.relpath(about.document.source.path, os.path.dirname(source.path) or ".").replace(os.sep, "/")
        is_closed = instruction.rstrip('"').endswith((".", "!", "?"))
        instruction = say("patch.with_pointer", instruction=instruction + "." * (not is_closed), path=path)
    for neighbour in neighbours:
        inside = [block for block in every if block.headings == neighbour.block.headings]
        # Among rules for every task, it has to say which tasks it is for.
        is_general = len(neighbour.block.headings) < 2 or _LISTS_RULES.search(neighbour.block.heading)
        needs_scope = is_general and scope and words(scope) - said
        worded = say("patch.scoped", scope=scope, instruction=instruction) if needs_scope else instruction
        for offset, text in _openings(source.text, inside, neighbour.start, worded):
            if placements.claim(source, offset, text):
                return Edit(source, Splice(offset, offset, text))
    raise Unwritable(say("patch.no_room", path=source.path, instruction=instruction))


def insert_after_sample(sample: Passage, instruction: str, placements: Placements) -> Edit:
    source = sample.document.source
    if fence := _CLOSING_FENCE.search(source.text, sample.end):
        text = f"\n\n{fence[1]}{instruction}" + "\n" * bool(source.text[fence.end() + 1 : fence.end() + 2].strip())
        opened, closed = (len(each.findall(source.text, 0, sample.start)) for each in (_OPENING_FENCE, _CLOSING_FENCE))
        # A template can hold a sample of its own, and a line after that would become part of the template.
        if sample.block.kind == "code" and opened <= closed + 1 and placements.claim(source, fence.end(), text):
            return Edit(source, Splice(fence.end(), fence.end(), text))
    raise Unwritable(say("patch.no_room", path=source.path, instruction=instruction))


def _neighbours(case: Case, home: Document, about: Passage, instruction: str) -> list[Passage]:
    """The closest passage of each section that could take the instruction, best section first."""
    mass, sections = case.index.mass, defaultdict[tuple[str, ...], list[Passage]](list)
    for passage in case.index.of_document[home]:
        sections[passage.block.headings].append(passage)
    said = words(instruction)
    subject = said | words(about.block.heading)
    # The agent already finds the rules behind the scenario's other criteria.
    graded = Counter(id(each.passages[0].section) for each in case.demands if each.specificity >= 0.6)
    # With a reference file for each language or platform, a rule from one is no rule for all.
    beside = sum(each.skill == home.skill and each.role == "reference" for each in case.index.documents)
    is_for_one_variant = about.document is not home and beside > 5
    is_undivided, ranked = all(len(headings) < 2 for headings in sections), []
    for headings, passages in sections.items():
        first = passages[0]
        rules = sum(each.block.kind == "item" and _directs(each.text) for each in passages)
        on_subject = mass(first.topic & subject) / (mass(first.topic) or 1)
        found = graded[id(first.section)] / len(case.demands)
        is_general = rules >= 2 and _LISTS_RULES.search(first.block.heading) and not is_for_one_variant
        is_its_step = found >= 0.25 and mass(said & first.section) >= 0.6 * mass(said)
        fits = len(headings) > 1 and (
            (about in passages and about.is_sample)
            or on_subject >= 0.5
            or is_general
            or is_its_step
            or (rules >= 2 and found >= 0.5 and not is_for_one_variant)
        )
        is_a_template = first.block.kind == "heading" and first.follows_a_colon  # as in "Output exactly this:"
        if (is_undivided and not is_for_one_variant) or (fits and not first.is_misplaced and not is_a_template):
            closest = max(passages, key=lambda each: (each is about, mass(each.terms & said)))
            shared = min(2, mass(closest.terms & said))
            ranked.append((2 * on_subject + shared + 3 * found + (about in passages) + (rules >= 2), closest))
    return [passage for _, passage in sorted(ranked, key=itemgetter(0), reverse=True)]


def _directs(item: str) -> bool:
    return is_imperative(item) or bool(terms(item) & {"~must", "~not"})


def _in_other_lists(text: str, inside: list[Block]) -> set[Block]:
    """The items of each list that a lead-in makes one of something else, such as conditions or contents."""
    found, lead_in = set[Block](), ""
    for is_list, group in groupby(inside, key=lambda block: block.kind == "item"):
        bodies = {block: text[block.start : block.end] for block in group}
        if not is_list:
            lead_in = list(bodies.values())[-1].rstrip("*")
        elif lead_in.endswith(":") and not _LISTS_RULES.search(lead_in):
            found.update(bodies)
    return found


def _openings(text: str, inside: list[Block], near: int, instruction: str) -> list[tuple[int, str]]:
    """Places in one section, best first: the end of a list, between bullets, or after a paragraph; then the nearest."""
    found: list[tuple[int, int, str]] = []
    closed = _in_other_lists(text, inside)
    for at, block in enumerate(inside):
        following = text[block.end : block.end + 200].partition("\n")[2]
        body = text[block.start : block.end]
        if block in closed or body.endswith(":") or following.lstrip("\n").startswith((" ", "\t")):
            continue
        worded = instruction.rstrip(".") + "." * (block.kind != "item" or body.rstrip("*").endswith("."))
        ends_list = inside[at + 1 :][:1] == [] or inside[at + 1].kind != "item"
        leads_to_a_table = any(each.kind == "row" for each in inside[at + 1 : at + 2])
        number, stands_apart = _NUMBERED.match(text, block.line_start), not following or following[0] == "\n"
        # Not after a closing tag, a sign-off, or an entry in a list of links.
        if body.endswith(">") or (_POINTS_ON.search(body) and (block.kind != "item" or not body[:1].isalpha())):
            continue
        if body[0].islower() and block.kind == "item" and worded.split()[0].istitle():
            worded = worded[0].lower() + worded[1:]
        if bullet := _BULLET.match(text, block.line_start):
            found.append((not ends_list, block.end, f"\n{bullet[0]}{worded}"))
        elif number and ends_list and _LISTS_RULES.search(block.heading):
            found.append((False, block.end, f"\n{int(number[1]) + 1}{number[2]} {worded}"))
        elif block.kind not in ("code", "row") and stands_apart and ends_list and not leads_to_a_table:
            found.append((2 + (block.kind == "heading"), block.end, f"\n\n{instruction.rstrip('.')}."))
    found.sort(key=lambda opening: (opening[0], opening[1] < near, abs(opening[1] - near)))
    return [(offset, new) for _, offset, new in found]
