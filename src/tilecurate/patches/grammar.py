"""A passage of the tile restated as a criterion."""

import re

from tilecurate.evidence.passages import Passage, is_imperative
from tilecurate.templating import say
from tilecurate.text.markdown import sentences
from tilecurate.text.source import squash

_LINK = re.compile(r"\[([^\]]{1,200})\]\([^)]{0,300}\)")
_LABEL = re.compile(r"\*\*([^*]{2,60}?)(?::\*\*|\*\*:|\*\* [—–-]|\.\*\*(?= ))\s*")
_CONDITION = re.compile(
    r"(?:if|when|whenever|for|before|after|on|in|inside|to)\b(?:[^,`(]|`[^`]*`|\([^)]*\)){3,90}, ", re.I
)
POINTS_ELSEWHERE = re.compile(
    r"^(?:this|these|that|those|it|they|then|otherwise|see|also|here)\b"
    r"|\b(?:(?:see|shown|listed|described|table|list) (?:above|below)"
    r"|this (?:skill|pattern)|the following|step \d|as follows|these)\b",
    re.I,
)
_ONLY_REMARKS = re.compile(
    r"\b(?:examples?|expected|caveat|note|why|distinction|symptom|cause|risk|failure|problem)\b", re.I
)
_NEEDS_ITS_CONTEXT = re.compile(
    r"^\w+ (?:it|them|one)\b|\bwhere it\b"
    r"|\b(?:for each|each one|both|beneficial|appropriate|needed)(?:[:.,]|$)| instead\.?$",
    re.I,
)
_LEAVES_NO_TRACE = re.compile(r"\b(?:before|after) (?:implement|writing|starting|proceeding|continuing|any code)", re.I)
_BLANK = re.compile(r"<[A-Z][\w ]*>(?=\w)|\{[A-Z]\w*\}|\{[a-z]+ [a-z]+\}")
_ONLY_SUGGESTS = re.compile(r"\b(?:good|fine|okay|acceptable|possible|common|available)\b", re.I)
_STATES_A_RULE = re.compile(r"\b(?:must|always|never|only|required?|requires|exactly|every|each|should|shall)\b", re.I)
_SAYS_MUST = re.compile(r"\b(?:must|required|should|shall)\b", re.I)
_AFTER_A_JOINT = re.compile(r"(?:\b(?:and|or|then)|[;:,—]) (?:always |only )?(?!never `|never an? )(?=([a-z']+))")
# No list of verbs is complete: "and bake for 15 minutes" is known by what follows the word.
_UNLISTED_VERB = re.compile(
    r",? (?:and|then) (?![a-z]*(?:s|ed|ing|ly) )(?P<verb>[a-z]{3,})"
    r" (?:the|an?|it|them|its|all|each|every|any|up|out|for \d)"
)
_DANGLING = re.compile(r"(?: (?:a|an|the|to|of|in|on|for|and|or|with|as|at|by|from|never|called|is|are))+$", re.I)
_BEFORE_A_PHRASE = re.compile(r" (?:to|of|in|on|for|and|or|with|as|at|by|from|after|before|where|via|per|under) ", re.I)
_NEXT_RULE = re.compile(r"\n\s*(?=[A-Z-]|\d+\.)")
_CORRECTS = re.compile(r"`[^`]+`.*\b(?:not|never|instead of|rather than) `")
_END_OF_THE_POINT = re.compile(r" [—–(]|[,;:] |\. |(?<!only) (?:so|because|when|unless|if|that|which|rather|instead) ")
_FORBIDS = re.compile("do not|never|don't|avoid", re.I)
_SURELY_A_VERB = re.compile(
    r"(never (?!use[sd])[a-z]+(?= )|do not|[a-z]+(?= (?:`|(?:the|an?|it|them|its|all|each|every|any)\b)))"
)
_BARE_MUST = re.compile(r"(?:^|(?<=\. ))MUST (NOT )?(?=[a-z])")
_SAYS_WHAT_INSTEAD = re.compile(r"[—;.] (?:\w+ ){0,4}(?:use|must|pass|instead)\b", re.I)
_BOLD = re.compile(r"(`[^`]*`)|\*\*")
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
        return label[1], _BOLD.sub(r"\1", rest)
    return None, _BOLD.sub(r"\1", text)


def as_criterion(passage: Passage, all_rules: bool) -> tuple[str, str] | None:
    """A name and a statement that a judge can check against the work; None if the passage states no rule.

    `all_rules` is for a skill so short that it holds nothing else.
    """
    label, text = plain(passage)
    text = _BARE_MUST.sub(lambda must: "Never " if must[1] else "Always ", text)
    if passage.block.kind == "row" and not is_imperative(text):  # a cell means little without its column's title
        return None
    if passage.block.kind == "heading" or passage.is_sample or passage.aside or passage.is_procedure:
        return None
    first, *rest = (text[start:end] for start, end in sentences(text, 0, len(text)))
    if passage.block.kind == "code":  # rules set in a fence start each on a line of their own
        first, rest = squash(_NEXT_RULE.split(passage.text)[0]), []
    if first.endswith(":") and not ("`" in first and _commands(first)):  # it only leads up to what follows
        return None
    first = first.removesuffix(":")
    kept = [part for part in rest if (_commands(part) or "`" in part or all_rules) and _stands_alone(part)]
    parts = [first, *kept[:2]]
    if len(first.split()) < 3 or not _stands_alone(first) or _ONLY_REMARKS.search(label or first[:12]):
        return None
    if _NEEDS_ITS_CONTEXT.search(first) or _LEAVES_NO_TRACE.search(first) or _BLANK.search(first):
        return None
    if is_prohibition(passage) and not passage.literals and len(first.split()) < 9:
        return None  # an empty answer would pass it
    is_command = _commands(first)
    if not is_command and (" you " in first or not _states_a_rule(passage, first, all_rules)):
        return None
    label = None if is_command and (passage.is_misplaced or passage.block.kind != "row") else label
    if is_command:
        name = _name(_third_person(_first_command(first)))
    else:
        # A label of one word, or one that only numbers the rule, does not say what is graded.
        is_telling = label and " " in label and not re.search(r"\b(?:\d\w*|[A-Z])\b", label)
        name = _name(label if label and is_telling else first)
        name = name if " " in name or not label else _name(f"{label} {first}")
    restated = [_as_a_statement(part) for part in parts]
    rule = " ".join(parts if None in restated or not is_command else filter(None, restated))
    if label:
        return name, f"{label[0].upper()}{label[1:]}: {rule[0].lower() if is_command else rule[0]}{rule[1:]}"
    if None in restated and is_command:
        return name, say("patch.follows_the_rule", rule=rule)
    return name, rule[0].upper() + rule[1:]


def _as_a_statement(sentence: str) -> str | None:
    """A command in the third person. None where a word might be a noun: the tile's own words are safer then."""
    if not _commands(sentence):
        return sentence
    if " you " in sentence or any(not is_imperative(each["verb"]) for each in _UNLISTED_VERB.finditer(sentence)):
        return None
    for joint in reversed(_further_verbs(sentence)):
        verb = _SURELY_A_VERB.match(sentence, joint.end())
        if not verb or (_FORBIDS.match(sentence) and joint[0].startswith(("or", ","))):
            return None
        sentence = sentence[: verb.start()] + _conjugated(verb[1].lower()) + sentence[verb.end(1) :]
    return _third_person(sentence)


def _stands_alone(sentence: str) -> bool:
    asks = "?" in re.sub("`[^`]*`", "", sentence)
    return not (asks or sentence.endswith(":") or POINTS_ELSEWHERE.search(sentence))


def _further_verbs(sentence: str) -> list[re.Match[str]]:
    """The joints at which a command goes on to another, outside code."""
    condition = _CONDITION.match(sentence)
    joints = _AFTER_A_JOINT.finditer(sentence, condition.end() if condition else 0)
    return [each for each in joints if is_imperative(each[1]) and _is_unquoted(sentence, each.start())]


def _first_command(sentence: str) -> str:
    joints = (*_further_verbs(sentence), *_UNLISTED_VERB.finditer(sentence))
    return sentence[: min((joint.start() for joint in joints), default=None)]


def is_prohibition(passage: Passage) -> bool:
    """An empty answer passes one, unless it goes on to say what to do instead."""
    text = plain(passage)[1]
    return bool(_FORBIDS.match(text)) and not _SAYS_WHAT_INSTEAD.search(text)


def _states_a_rule(passage: Passage, sentence: str, all_rules: bool) -> bool:
    heading = passage.block.heading.lower()
    if passage.document.role == "docs" or passage.is_misplaced or "pitfall" in heading or "~soft" in passage.cues:
        return False
    if _ONLY_SUGGESTS.search(sentence) or any("example" in each.lower() for each in passage.block.headings):
        return False
    is_a_spec = passage.block.kind in ("item", "row") and passage.under_rules and (passage.literals or "`" in sentence)
    is_a_spec = is_a_spec and passage.document.role != "reference"
    # In a reference file, "every" and "only" mostly describe how something behaves.
    says_so = (_SAYS_MUST if passage.document.role == "reference" else _STATES_A_RULE).search(sentence)
    says_so = says_so or _CORRECTS.search(sentence)
    return bool(says_so or is_a_spec or (all_rules and "~past" not in passage.cues))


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


def _is_unquoted(text: str, at: int) -> bool:
    return text.count("`", 0, at) % 2 == 0 and text.count('"', 0, at) % 2 == 0


def _name(text: str) -> str:
    """The main clause, shortened by whole phrases."""
    condition = _CONDITION.match(text)
    main = text[condition.end() :] if condition else text
    main = re.sub(r"`([^`(]*)\([^`]*`", r"\1()", main)  # a call's arguments would split it
    main = re.sub(r" \([^()]*\)", "", main)
    joints = (joint.start() for joint in _END_OF_THE_POINT.finditer(main))
    ends = [at for at in joints if main.count(" ", 0, at) >= 2 and _is_unquoted(main, at)]
    name = main[: ends[0] if ends else None].replace("`", "").rstrip(".,: ")
    for phrase in reversed(list(_BEFORE_A_PHRASE.finditer(name))):
        is_its_point = "`" in main[phrase.start() :] and "`" not in main[: phrase.start()]
        if len(name) > _LONGEST_NAME and name.count(" ", 0, phrase.start()) >= 2 and not is_its_point:
            name = name[: phrase.start()]
    name = _DANGLING.sub("", " ".join(name.split()[:14]))
    return name[:1].upper() + name[1:] if re.match(r"[a-z]+\b(?![._])", name) else name
