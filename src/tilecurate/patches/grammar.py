"""A passage of the tile restated: as a criterion, or as a plain instruction."""

import re

from tilecurate.evidence.passages import Passage, is_imperative
from tilecurate.text.markdown import sentences
from tilecurate.text.source import squash

_LINK = re.compile(r"\[([^\]]{1,200})\]\([^)]{0,300}\)")
_LABEL = re.compile(r"\*\*([^*]{2,60}?)(?::\*\*|\*\*:|\*\* [—–-]|\.\*\*(?= ))\s*")
_CONDITION = re.compile(r"(?:if|when|whenever|for|before|after|on|in)\b(?:[^,`]|`[^`]*`){3,90}, ", re.I)
_POINTS_ELSEWHERE = re.compile(
    r"^(?:this|these|that|those|it|they|then|otherwise|see|also|here)\b|\b(?:above|below|this skill|step \d|as follows)\b",
    re.I,
)
_PROCESS = re.compile(
    r"(?:run|read|ask|load|open|check|verify|confirm|review|follow|start|stop|identify|test|note|make sure)\b", re.I
)
_SOFTENER = re.compile(
    r"^(?:(?:you|we) (?:can|may|might|could|should)(?: also| want to| wish to)?|optionally,?|ideally,?|if possible,?"
    r"|where possible,?|try to|feel free to|it(?:'s| is) (?:\w+ )?(?:recommended|a good idea|best|nice|helpful|useful|worth it) to"
    r"|it (?:can |may |might )?helps? to|we (?:usually|generally|normally|like to|tend to|prefer to))\s+",
    re.I,
)
_SOFT_TAIL = re.compile(
    r",? (?:if|where|when) (?:possible|you can|you like|you want|convenient|practical)\b| \(optional\)| recommended(?=\))",
    re.I,
)
_NEXT_VERB = re.compile(
    r"(,? (?:and|then|and then) |; |, (?=never|do not|don't))(never \w+|do not|don't|[a-z]+)(?= (?:the|a|an|it|them|each|every|all|only|no|to)\b| `|(?<=not) |(?<=n't) )"
)
_LAST_WORD_OF_NAME = re.compile(
    r"\s+(?:a|an|the|to|of|in|on|for|and|or|is|are|with|as|at|by|from|every|each|that|when|if|not|no|must|be)$", re.I
)


def plain(passage: Passage) -> tuple[str | None, str]:
    """Its bold label, if it has one, and the rest without emphasis or links."""
    text = _LINK.sub(r"\1", squash(passage.text.replace("\n>", " "))).lstrip("✅⚠️ ")
    if passage.block.kind == "row":
        cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", text) if cell.strip()]
        rule = next((cell for cell in cells[1:] if is_imperative(cell)), None) or max(cells[1:] or cells, key=len)
        return (cells[0].replace("**", "") if cells[0] != rule else None), rule.replace("**", "")
    label = _LABEL.match(text)
    if label and not (is_imperative(label[1]) and len(label[1].split()) > 2):
        return label[1], text[label.end() :].replace("**", "")
    return None, text.replace("**", "")


def as_criterion(passage: Passage) -> tuple[str, str] | None:
    """A name and a statement that a judge can check against the work; None if the passage gives none."""
    label, text = plain(passage)
    if passage.block.kind in ("code", "heading") or passage.aside or text.endswith((":", "?")) or len(text.split()) < 3:
        return None
    parts = [text[start:end] for start, end in sentences(text, 0, len(text))]
    parts = [part for at, part in enumerate(parts) if at == 0 or _commands(part) or "`" in part][:3]
    if (
        _POINTS_ELSEWHERE.search(parts[0])
        or _PROCESS.match(parts[0])
        or ("~soft" in passage.cues and not _commands(parts[0]))
    ):
        return None
    parts = [part for part in parts if not _POINTS_ELSEWHERE.search(part)]
    if _commands(parts[0]):
        statement = " ".join(_third_person(part) if _commands(part) else part for part in parts)
        statement = (
            f"{label}: {statement[0].lower()}{statement[1:]}" if label and passage.block.kind == "row" else statement
        )
    else:
        statement = "The work follows this rule: " + (f"{label} — " if label else "") + " ".join(parts)
    return _name(label or (_third_person(parts[0]) if _commands(parts[0]) else parts[0])), statement


def _commands(sentence: str) -> bool:
    condition = _CONDITION.match(sentence)
    rest = sentence[condition.end() :] if condition else sentence
    # "Log entries are JSON" starts with a noun that could be a verb.
    return (
        rest[:1].isalpha()
        and is_imperative(rest)
        and not re.match(r"\w+(?: [\w-]+)? (?:is|are|must|should|go|goes|use|have|has)\b|\w+:", rest)
    )


def _third_person(sentence: str) -> str:
    condition = _CONDITION.match(sentence)
    lead, rest = (condition[0], sentence[condition.end() :]) if condition else ("", sentence)
    first = re.match(r"(?i)(?:always )?(never \w+|do not|don't|\w+)", rest)
    assert first
    tail = (
        _NEXT_VERB.sub(_agreeing, rest[first.end() :])
        if not re.match("(?i)never|do", first[1])
        else rest[first.end() :]
    )
    restated = (_conjugated(first[1].lower()) + tail).replace(" your ", " the ").replace(" you ", " it ")
    return lead + restated if lead else restated[0].upper() + restated[1:]


def _agreeing(found: re.Match[str]) -> str:
    return found[1] + _conjugated(found[2]) if is_imperative(found[2]) else found[0]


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
    clause = re.split(r" [—–(]|[,;:] |\. | (?:so|because|when|unless|if|that|which|rather|instead) ", text)
    first = next((part for part in clause if not _CONDITION.match(f"{part}, ")), clause[0])
    name = " ".join(first.replace("`", "").rstrip(".").split()[:8])
    while (shorter := _LAST_WORD_OF_NAME.sub("", name)) != name:
        name = shorter
    return name[:1].upper() + name[1:] if name.split()[0].isalpha() and name.split()[0].islower() else name


def hardened(text: str) -> str:
    """ "You may want to set a limit if possible" as "Set a limit"."""
    firm = _SOFT_TAIL.sub("", _SOFTENER.sub("", text))
    if gerund := re.match(r"(?i)consider (\w+?)(\w?)ing\b", firm):
        stem = gerund[1] + gerund[2]
        verb = next((verb for verb in (stem, f"{stem}e", gerund[1]) if is_imperative(verb)), None)
        firm = verb + firm[gerund.end() :] if verb else firm
    firm = re.sub(r"\b(is|are) (?:recommended|encouraged|preferred)\b", r"\1 required", firm)
    return firm[0].upper() + firm[1:] if firm != text and firm else text


def as_instruction(passage: Passage) -> str | None:
    label, text = plain(passage)
    text = hardened(text)
    if passage.block.kind in ("code", "heading") or text.endswith(":") or not text or _POINTS_ELSEWHERE.search(text):
        return None
    return f"{label}: {text}" if label else text
