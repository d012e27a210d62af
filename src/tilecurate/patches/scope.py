"""What a passage is about where it stands, in a few words that can head it anywhere else."""

import re

from tilecurate.evidence.demands import Case
from tilecurate.evidence.passages import Passage
from tilecurate.patches.plain import plain
from tilecurate.text.terms import words

_NUMBERING = re.compile(
    r"^(?:(?:step|phase|check) )?\d[\w.]*[.:)]? +(?:[—–-] )?| \([^()]*\)$| [—–] .*|[*:]+$| examples?$", re.I
)
_SAYS_NOTHING = words(
    "best practices key facts common mistakes tips notes misc miscellaneous odds ends overview reference examples usage"
    " rules important general patterns guide details quick gotchas appendix field trivia start"
)
_LONGEST = 50


def scope_of(case: Case, passage: Passage, instruction: str) -> str | None:
    """Of its label and its headings, the one that says most about this scenario beyond the instruction."""
    skill, mass = words(re.sub(r"[-_]", " ", case.skill or "")), case.index.mass
    label = None if passage.is_sample else plain(passage)[0]
    found: dict[str, float] = {}
    for title in (label or "", *reversed(passage.block.headings)):
        name = _NUMBERING.sub("", title[:200])
        said = words(name) - _SAYS_NOTHING - skill
        if len(name) <= _LONGEST and ":" not in name and said and 2 * len(said & case.subject) >= len(said):
            found[name] = mass(said & case.subject - words(instruction))
    return max(found, key=found.__getitem__, default=None)
