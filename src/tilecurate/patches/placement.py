"""Where in a skill a new instruction goes: beside what it is about, in that place's own style."""

import re
from collections import Counter

from tilecurate.evidence.demands import Case
from tilecurate.evidence.passages import Passage
from tilecurate.model.patch import Unwritable
from tilecurate.model.tile import Document
from tilecurate.templating import say
from tilecurate.text.markdown import Block, blocks
from tilecurate.text.source import Edit, Source, Splice, squash
from tilecurate.text.terms import words

_BULLET = re.compile(r"[-*+] (?!\[)")
_NUMBERED = re.compile(r"(\d+)([.)]) ")
_LISTS_RULES = re.compile("rule|principle|constraint|convention", re.I)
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


def insert_instruction(case: Case, home: Document, about: Passage, instruction: str, placements: Placements) -> Edit:
    source, instruction, mass = home.source, squash(instruction), case.index.mass
    subject = words(instruction.partition(" (see `")[0]) | about.terms | words("".join(about.block.headings[-1:]))
    # The agent already finds the rules behind the scenario's other criteria.
    graded = Counter(id(each.passages[0].section) for each in case.demands if each.specificity >= 0.6)

    def fitness(passage: Passage) -> float:
        near = mass(passage.terms & subject) + mass(words("".join(passage.block.headings[-1:])) & subject)
        is_listed = passage.block.kind == "item"
        found = 3 * graded[id(passage.section)] / len(case.demands)
        return near + found + 0.4 * is_listed + 0.4 * (is_listed and passage.under_rules) - 4 * passage.is_misplaced

    def is_its_place(passage: Passage) -> bool:
        """A section on the same subject, a list of general rules, or the whole of a short skill."""
        own_heading = words("".join(passage.block.headings[-1:]))
        lists_rules = passage.block.kind == "item" and _LISTS_RULES.search("".join(passage.block.headings[-1:]))
        is_graded = passage.block.kind == "item" and 2 * graded[id(passage.section)] >= len(case.demands) - 1
        on_subject = mass(own_heading & subject) >= 0.4 * mass(own_heading)
        return bool(len(passage.block.headings) < 2 or lists_rules or is_graded or on_subject)

    every, tried = blocks(source.text), set[tuple[str, ...]]()
    for neighbour in sorted(case.index.of_document[home], key=fitness, reverse=True):
        if neighbour.block.headings in tried or not is_its_place(neighbour):
            continue
        tried.add(neighbour.block.headings)
        inside = [block for block in every if block.headings == neighbour.block.headings]
        for offset, text in _openings(source.text, inside, neighbour.start, instruction):
            if placements.claim(source, offset, text):
                return Edit(source, Splice(offset, offset, text))
    raise Unwritable(say("patch.no_room", path=source.path, instruction=instruction))


def _openings(text: str, inside: list[Block], near: int, instruction: str) -> list[tuple[int, str]]:
    """Places in one section, best first: the end of a list, between bullets, or after a paragraph; then the nearest."""
    found: list[tuple[int, int, str]] = []
    for at, block in enumerate(inside):
        following = text[block.end : block.end + 200].partition("\n")[2]
        body = text[block.start : block.end]
        if body.endswith(":") or following.lstrip("\n").startswith((" ", "\t")):
            continue
        worded = instruction.rstrip(".") + "." * (block.kind != "item" or body.rstrip("*").endswith("."))
        ends_list = inside[at + 1 :][:1] == [] or inside[at + 1].kind != "item"
        number, stands_apart = _NUMBERED.match(text, block.line_start), not following or following[0] == "\n"
        # Not after a closing tag, a sign-off, or an entry in a list of links.
        if body.endswith(">") or (_POINTS_ON.search(body) and (block.kind != "item" or not body[:1].isalpha())):
            continue
        if bullet := _BULLET.match(text, block.line_start):
            found.append((not ends_list, block.end, f"\n{bullet[0]}{worded}"))
        elif number and ends_list and _LISTS_RULES.search("".join(block.headings[-1:])):
            found.append((False, block.end, f"\n{int(number[1]) + 1}{number[2]} {worded}"))
        elif block.kind != "code" and stands_apart and (block.kind != "item" or ends_list):
            found.append((2 + (block.kind == "heading"), block.end, f"\n\n{instruction.rstrip('.')}."))
    found.sort(key=lambda opening: (opening[0], opening[1] < near, abs(opening[1] - near)))
    return [(offset, new) for _, offset, new in found]
