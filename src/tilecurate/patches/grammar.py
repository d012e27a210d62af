"""A passage of the tile restated as a criterion."""

import re

from tilecurate.evidence.passages import Passage, is_imperative
from tilecurate.templating import say
from tilecurate.text.markdown import sentences
from tilecurate.text.source import squash

_LINK = re.compile(r"\[([^\]]{1,200})\]\([^)]{0,300}\)")
_LABEL = re.compile(r"\*\*([^*]{2,60}?)(?::\*\*|\*\*:|\*\* [—–-]|\.\*\*(?= ))\s*")
_CONDITION = re.compile(r"(?:if|when|whenever|for|before|after|on|in)\b(?:[^,`(]|`[^`]*`|\([^)]*\)){3,90}, ", re.I)
POINTS_ELSEWHERE = re.compile(
    r"^(?:this|these|that|those|it|they|then|otherwise|see|also|here)\b"
    r"|\b(?:(?:see|shown|listed|described|table|list) (?:above|below)|this skill|step \d|as follows|these)\b",
    re.I,
)
_ONLY_REMARKS = re.compile(r"\b(?:examples?|expected|caveat|note|why|distinction|symptom|cause)\b", re.I)
_STATES_A_RULE = re.compile(
    r"\b(?:must|always|never|only|required?|requires|exactly|every|each|all|should|shall)\b", re.I
)
_AFTER_A_JOINT = re.compile(r"(?:\b(?:and|or|then)|[;:,—]) (?:always |only )?(?!never `|never an? )(?=([a-z']+))")
# No list of verbs is complete: "and bake for 15 minutes" is known by what follows the word.
_UNLISTED_VERB = re.compile(
    r",? (?:and|then) (?![a-z]*(?:s|ed|ing|ly) )[a-z]{3,} (?:the|an?|it|them|its|all|each|every|any|up|out|for \d)"
)
_DANGLING = re.compile(r"(?: (?:a|an|the|to|of|in|on|for|and|or|with|as|at|by|from|never|called|is|are))+$")
_BEFORE_A_PHRASE = re.compile(r" (?:to|of|in|on|for|and|or|with|as|at|by|from|after|before|where|via|per|under) ")
_LONGEST_NAME = 55


def plain(passage: Passage) -> tuple[str | None, str]:
    """Its label, if it has one in bold or in a table's first column, and the rest without emphasis or links."""
    text = _LINK.sub(r"\1", squash(passage.text.replace("\n>", " "))).lstrip("✅⚠️ ")
    if passage.block.kind == "row":
        cells = [cell.strip().replace("**", "") for cell in re.split(r"(?<!\\)\|", text) if cell.strip()]
        rule = next((cell for cell in cells[1:] if is_imperative(cell)), None) or max(cells[1:] or cells, key=len)
        return (cells[0] if cells[0] != rule and not cells[0].isdigit() else None), rule
    label = _LABEL.match(text)
    rest = text[label.end() :] if label else text
    # In bold, "Use the pool" is the rule itself, but "Import paths" and "Save the file." only head one.
    heads_a_command = label and label[0].rstrip().endswith(".**") and is_imperative(rest)
    if label and (heads_a_command or not (is_imperative(label[1]) and (label[1].count(" ") > 1 or "`" in label[1]))):
        return label[1], rest.replace("**", "")
    return None, text.replace("**", "")


def as_criterion(passage: Passage, all_rules: bool) -> tuple[str, str] | None:
    """A name and a statement that a judge can check against the work; None if the passage states no rule.

    `all_rules` is for a skill so short that it holds nothing else.
    """
    label, text = plain(passage)
    if passage.block.kind in ("code", "heading") or passage.aside or passage.is_procedure or text.endswith((":", "?")):
        return None
    first, *rest = (text[start:end] for start, end in sentences(text, 0, len(text)))
    kept = [
        part for part in rest if (_commands(part) or "`" in part or all_rules) and not POINTS_ELSEWHERE.search(part)
    ]
    parts = [first, *kept[:2]]
    if (
        len(first.split()) < 3
        or "?" in first
        or POINTS_ELSEWHERE.search(first)
        or _ONLY_REMARKS.search(label or first[:12])
    ):
        return None
    if is_prohibition(passage) and not passage.literals and len(first.split()) < 9:
        return None  # an empty answer would pass it
    if not _commands(first) and not _states_a_rule(passage, first, all_rules):
        return None
    label = None if _commands(first) and (passage.is_misplaced or passage.block.kind != "row") else label
    name = _name(_third_person(first[: _second_verb(first)]) if _commands(first) else label or first)
    name = f"{name} rule followed" if len(name.split()) < 3 else name
    # With a second verb to conjugate, the tile's own words are safer than ours.
    if not label and all(_commands(part) and _second_verb(part) is None for part in parts):
        return name, " ".join(map(_third_person, parts))
    return name, say("patch.follows_the_rule", rule=" — ".join(filter(None, (label, " ".join(parts)))))


def _second_verb(sentence: str) -> int | None:
    """Where a command goes on to another."""
    condition = _CONDITION.match(sentence)
    start = condition.end() if condition else 0
    joints = [joint for joint in _AFTER_A_JOINT.finditer(sentence, start) if is_imperative(joint[1])]
    return min((found.start() for found in (*joints, *_UNLISTED_VERB.finditer(sentence, start))), default=None)


def is_prohibition(passage: Passage) -> bool:
    return re.match("(?i)do not|never|don't|avoid", plain(passage)[1]) is not None


def _states_a_rule(passage: Passage, sentence: str, all_rules: bool) -> bool:
    heading = "".join(passage.block.headings[-1:]).lower()
    if passage.document.role == "docs" or passage.is_misplaced or "pitfall" in heading or "~soft" in passage.cues:
        return False
    is_a_spec = (
        passage.under_rules and passage.block.kind in ("item", "row") and (passage.literals or "`" in passage.text)
    )
    return bool(_STATES_A_RULE.search(sentence) or is_a_spec or (all_rules and "~past" not in passage.cues))


def _commands(sentence: str) -> bool:
    condition = _CONDITION.match(sentence)
    rest = sentence[condition.end() :] if condition else sentence
    # "Log entries are JSON" starts with a noun that could be a verb.
    as_a_noun = re.match(r"\w+(?: [\w-]+)? (?:is|are|must|should|go|goes|use|have|has)\b|\w+:", rest)
    return (
        rest[:1].isalpha()
        and is_imperative(rest)
        and (not as_a_noun or rest.lower().startswith(("do not", "never", "always")))
    )


def _third_person(sentence: str) -> str:
    condition = _CONDITION.match(sentence)
    lead, rest = (condition[0], sentence[condition.end() :]) if condition else ("", sentence)
    first = re.match(r"(?i)(?:always )?(never \w+|do not|don't|\w+)", rest)
    assert first
    restated = (_conjugated(first[1].lower()) + rest[first.end() :]).replace(" your ", " the ")
    return lead + restated if lead else restated[0].upper() + restated[1:]


def _conjugated(verb: str) -> str:
    if verb in ("do not", "don't"):
        return "does NOT"
    if verb.startswith("never "):
        return f"does NOT {verb[6:]}"
    if verb.endswith(("s", "sh", "ch", "x", "o")):
        return f"{verb}es"
    if re.search("[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return {"have": "has", "be": "is"}.get(verb, f"{verb}s")


def _name(text: str) -> str:
    """The main clause, shortened by whole phrases."""
    condition = _CONDITION.match(text)
    main = text[condition.end() :] if condition else text
    main = re.sub(r"`([^`(]*)\([^`]*`", r"\1()", main)  # a call's arguments would split it
    name = re.split(r" [—–(]|[,;:] |\. | (?:so|because|when|unless|if|that|which|rather|instead) ", main)[0]
    name = name.replace("`", "").rstrip("., ")
    for phrase in reversed(list(_BEFORE_A_PHRASE.finditer(name))):
        if len(name) > _LONGEST_NAME and name.count(" ", 0, phrase.start()) >= 1:
            name = name[: phrase.start()]
    name = _DANGLING.sub("", " ".join(name.split()[:10]))
    return name[:1].upper() + name[1:] if re.match(r"[a-z]+\b(?![._])", name) else name
