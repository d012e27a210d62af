"""The shorter sentences that a sentence can be cut down to and still be grammatical."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ASIDE = re.compile(r"\s+\((?:[^()`]|`[^`]*`|\([^()]*\))*\)")
_FIRM = r"\s[—–]\s|\s--\s|;\s|,\s+(?:so|because|which|since|but|where|meaning)\s|\s(?:because|so that)\s"
_LOOSE = (
    r":\s|,?\s+(?:using|via|rather than|instead of|including|covering|containing|listing|showing|without|such as)\s"
    r"|,\s+(?:with|and|then|e\.g\.|i\.e\.|\w+ing)\s|\s(?:by|while)\s(?=\w+ing\b)|\sthat\s(?=\w+s\s)|\swith\s"
)
_JOINT = re.compile(f"(?P<firm>{_FIRM})|{_LOOSE}", re.I)
_NEEDS_ITS_TAIL = re.compile(
    r"\b(?:a|an|the|to|of|in|on|for|and|or|is|are|be|been|was|were|should|must|can|will|not|as|that|this|it|has|have"
    r"|following|these|by|with|from|than|like|both|either|note|reads?|says?|said|wrote|writes|starts?|ends?|begins?"
    r"|still|covering|containing|including|avoid|keep|stop|consider|try|prefer|comply|deal|replace|done|uses?|we're|i'm|am|only|two|three|thing|things|\w+ly)$",
    re.I,
)
# "Undo it by running ..." asks for something before it says how.
_THE_GOAL = re.compile(r"(?!Do |Start |Begin )\w+ (?:it|them|this|(?:the|our|that)(?: [\w-]+){1,3})(?: back)?")
_BY_MEANS_OF = re.compile(r",?\s+(?:by|using|via)\s")
_SUBORDINATE = re.compile(
    r"\W*(?:if|when|once|since|because|instead|rather|for|to|after|before|while|where|unless|from|in|as|at|on)\b", re.I
)
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|should|must|will|can|needs?|wants?|\w{3,}ed)\b", re.I)


class Shortened(NamedTuple):
    text: str
    firm: bool
    """Cut at a joint where the first half is certainly a sentence of its own."""
    is_an_aside: bool = False


def shortened(sentence: str, is_fragment: bool, is_command: bool) -> Iterator[Shortened]:
    """Longest first. A fragment is a title or a list item, which needs no verb."""
    if len(sentence) > 1000:
        return
    stop = sentence[-1] if sentence[-1] in ".?" else ""
    for aside in _ASIDE.finditer(sentence):
        if _balanced(sentence[: aside.start()]):
            yield Shortened(sentence[: aside.start()] + sentence[aside.end() :], firm=True, is_an_aside=True)
    for joint in reversed(list(_JOINT.finditer(sentence))):
        head, firm = sentence[: joint.start()].rstrip(" ,"), joint["firm"] is not None
        names_a_thing = is_fragment and firm and head.endswith(("`", "**"))
        if _BY_MEANS_OF.match(joint[0]) and _THE_GOAL.fullmatch(head) and is_command:
            yield Shortened(head + stop, firm=True)
            continue
        if not _balanced(head) or (len(head.split()) < 3 and not names_a_thing) or _NEEDS_ITS_TAIL.search(head):
            continue
        if _SUBORDINATE.match(head) and "," not in head and not is_fragment:
            continue
        if re.search(r"\b(?:ensure|make sure|so|verify|check) that\b", head) and not firm:  # its verb is yet to come
            continue
        if joint[0].split() == [",", "and"] and "," in head:  # the end of a list: its "and" would go too
            continue
        if firm or is_fragment or is_command or _VERB.search(head):
            yield Shortened(head + ("" if names_a_thing else stop), firm)


def _balanced(text: str) -> bool:
    return all(text.count(mark) % 2 == 0 for mark in ("`", '"', "**")) and text.count("(") == text.count(")")
