"""The shorter sentences that a sentence can be cut down to and still be grammatical."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tilecurate.patches.grammar import masked

_ASIDE = re.compile(r"\s+\(0*\)")
_FIRM = (
    r"\s[—–]\s|\s--\s|;\s|,\s+(?:so|because|which|since|but|where|meaning|hence|though|as|i\.e\.,?|of which)\s"
    r"|\s(?:because|so that|as long as)\s"
)
_LOOSE = (
    r":\s|,?\s+(?:using|via|through|by way of|rather than|instead of|including|covering|containing|listing|showing"
    r"|without|such as|carrying|headed|named|of the form|ending (?:in|with))\s"
    r"|,\s+(?:with|and|then|each|in|from|under|e\.g\.|\w+(?:ing|ed))\s|\s(?:by|while)\s(?=\w+ing\b)"
    r"|\s(?:that|which)\s(?=\w+s\s)|\swith\s|\s(?:from|as)\s(?=(?:an? )?`)"
)
_JOINT = re.compile(f"(?P<firm>{_FIRM})|{_LOOSE}", re.I)
_BETWEEN_COMMAS = re.compile(r", (?:which|with|using|i\.e\.|\w+ing) [^,]+,(?= )|\s[—–]\s[^—–]+\s[—–](?= )")
_NEEDS_ITS_TAIL = re.compile(
    r"\b(?:a|an|the|to|of|in|on|for|and|or|is|are|be|been|was|were|should|must|can|will|not|as|that|this|it|has|have"
    r"|following|these|by|with|from|than|like|both|either|note|reads?|says?|said|wrote|writes|starts?|ends?|begins?"
    r"|still|covering|containing|including|avoid|keep|stop|consider|try|prefer|comply|deal|replace|done|uses?"
    r"|we're|i'm|am|only|two|three|thing|things|\w+ly)$",
    re.I,
)
# "Undo it by running ..." asks for something before it says how.
_THE_GOAL = re.compile(r"(?!Do |Start |Begin )\w+ (?:it|them|this|(?:the|our|that)(?: [\w-]+){1,3})(?: back)?")
_BY_MEANS_OF = re.compile(r",?\s+(?:by|using|via)\s")
_SUBORDINATE = re.compile(
    r"\W*(?:if|when|once|since|because|instead|rather|for|to|after|before|while|where|unless|from|in|as|at|on)\b", re.I
)
_VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|had|should|must|will|can|needs?|wants?|like|\w{3,}ed)\b|'[sd]\b", re.I
)


class Shortened(NamedTuple):
    text: str
    removed: str
    joint: Literal["aside", "firm", "loose", "means"]
    """At a firm joint, the first half is certainly a sentence of its own. Before the means, it is the goal."""


def shortened(sentence: str, is_fragment: bool, is_command: bool) -> Iterator[Shortened]:
    """A fragment is a title or a list item, which needs no verb."""
    if len(sentence) > 1000:
        return
    prose = masked(sentence)
    for aside in (*_ASIDE.finditer(prose), *_BETWEEN_COMMAS.finditer(prose)):
        start, end = aside.span()
        if _balanced(sentence[:start]):
            shorter, removed = sentence[:start] + sentence[end:], sentence[start:end]
            yield Shortened(shorter, removed, "aside")
            heads = _heads(shorter, is_fragment, is_command)
            yield from (each._replace(removed=each.removed + removed) for each in heads if len(each.text) >= start)
    yield from _heads(sentence, is_fragment, is_command)


def _heads(sentence: str, is_fragment: bool, is_command: bool) -> Iterator[Shortened]:
    prose = masked(sentence)
    stop = sentence[-1] if sentence[-1] in ".?" else ""
    for joint in reversed(list(_JOINT.finditer(prose))):
        head, firm = sentence[: joint.start()].rstrip(" ,"), joint["firm"] is not None
        names_a_thing = is_fragment and head.endswith(("`", "**")) and len(masked(head).split()) < 3
        is_the_goal = is_command and _BY_MEANS_OF.match(joint[0]) and _THE_GOAL.fullmatch(head)
        if is_the_goal or (
            _is_whole(head, joint, names_a_thing, is_fragment)
            and (firm or is_fragment or is_command or _VERB.search(head))
        ):
            text = head + ("" if names_a_thing else stop)
            yield Shortened(text, sentence[len(head) :], "means" if is_the_goal else "firm" if firm else "loose")


def _is_whole(head: str, joint: re.Match[str], names_a_thing: bool, is_fragment: bool) -> bool:
    prose = masked(head)
    if not _balanced(head) or (len(head.split()) < 3 and not names_a_thing) or _NEEDS_ITS_TAIL.search(head):
        return False
    if (_SUBORDINATE.match(head) and "," not in prose and not is_fragment) or len(
        re.findall(" [—–] ", prose + joint[0])
    ) > 1 + is_fragment:
        return False
    if re.search(r"\b(?:ensure|make sure|so|verify|check) that\b", head) and not joint["firm"]:  # its verb is to come
        return False
    # In a list, the "and" before the last item would go too.
    in_a_list = (
        re.search(r"[,:] [^,]{1,60}$", prose)
        and joint[0].split()[0] == ","
        and not re.search(r"\b(?:and|or) [^,]*$", prose)
    )
    return bool(joint["firm"]) or not in_a_list


def _balanced(text: str) -> bool:
    return all(text.count(mark) % 2 == 0 for mark in ("`", '"', "**")) and text.count("(") == text.count(")")
