"""Finding a plain instruction in a hedged passage, a code sample or a criterion."""

import re

from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.passages import Passage, is_imperative
from tilecurate.patches.grammar import POINTS_ELSEWHERE, plain
from tilecurate.templating import say
from tilecurate.text.markdown import sentences
from tilecurate.text.source import squash
from tilecurate.text.terms import literals, terms, words

_CONDITION = r"(?P<condition>(?:if|when|where|for|before|after) (?!possible)[^,]{3,90}, )?"
_HEDGE = re.compile(
    r"(?:\b(?:you|we) (?:can|may|might|could|should)(?: also| want to| wish to)?|^optionally,?|^ideally,?"
    r"|^(?:if|where) possible,?|\btry to|\bfeel free to|\bit (?:can |may |might )?helps? to"
    r"|\bit(?:'s| is| can be| may be) (?:\w+ )?(?:recommended|a good idea|best|nice|helpful|useful|wise) to"
    r"|\b(?:like|tend|prefer) to|\bwe (?:usually|generally|normally|often))\s+(?P<verb>\w+)"
    r"|(?:\bconsider|\bworth)\s+(?P<gerund>\w+)ing\b",
    re.I,
)
_SOFT_TAIL = re.compile(
    r",? (?:if|where|when) (?:possible|you can|you like|you think of it|you remember|you want|convenient|practical)\b"
    r"| \(optional\)| recommended(?=\))",
    re.I,
)
_REFERS_BACK = re.compile(r"\b(?:it|them|they|so)\b")
_THIRD_PERSON = re.compile(r"(?:(?:the )?(?:agent|response|solution|answer|code|script) )?([a-z]+s|does not)\b", re.I)
_SUBJECT_AND_VERB = re.compile(r"(?!\w+s (?:a|an|the|that|`))(?:[^\s,]+ ){1,6}?(?:[a-z]+s|is|are|do(?:es)? not) ", re.I)
# What one answer says or holds is no instruction for every task.
_OF_THE_ANSWER = re.compile(
    r"^(?:\w+ ){0,2}(?:identifies|mentions|explains|notes|says|states|does not (?:say|state|mention))\b"
    r"|^the (?:response|agent|answer|submi|two|three|four)",
    re.I,
)
_FOR_THE_JUDGE = re.compile(
    r"\s*\((?:e\.g\.|or |any |not |exact |case-)(?:[^()]|\([^()]*\))*\)| — .*|\. [A-Z].*|\.$", re.S
)


def hardened(sentence: str) -> str | None:
    """`You may want to set a limit if possible` as `Set a limit`. None if it holds no hedged advice."""
    firm = _SOFT_TAIL.sub("", sentence)
    firm = re.sub(r"\b(is|are) (?:recommended|encouraged|preferred)\b(?! to)", r"\1 required", firm)
    if hedge := _HEDGE.search(firm):
        stem = hedge["gerund"] or ""
        verb = next((verb for verb in (hedge["verb"] or stem, f"{stem}e", stem[:-1]) if is_imperative(verb)), None)
        lead = re.match(_CONDITION, firm[: hedge.start()], re.I)
        if verb and lead:
            firm = (lead["condition"] or "") + verb.lower() + firm[hedge.end() :].replace(" their ", " the ")
    return firm[0].upper() + firm[1:] if firm != sentence and _is_firm(firm) else None


def _is_firm(sentence: str) -> bool:
    condition = re.match(_CONDITION, sentence, re.I)
    commands = is_imperative(sentence[condition.end() if condition else 0 :])
    stands_alone = not POINTS_ELSEWHERE.search(sentence) and not sentence.endswith((":", "?")) and len(sentence) < 280
    stands_alone = stands_alone and not _REFERS_BACK.search(condition["condition"] or "" if condition else "")
    return stands_alone and (commands or "~must" in terms(sentence)) and not _HEDGE.search(sentence)


def from_passage(passage: Passage, demand: Demand) -> str | None:
    """The one sentence of it that bears on the criterion."""
    if passage.is_sample or passage.block.kind in ("heading", "row"):
        return None
    label, text = plain(passage)
    parts = (
        passage.text.split("\n")
        if passage.block.kind == "code"
        else [text[a:b] for a, b in sentences(text, 0, len(text))]
    )
    sentence = max(parts, key=lambda part: len(words(part) & demand.terms)).strip()
    firm = hardened(sentence) or (sentence if _is_firm(sentence) and not sentence[0].islower() else None)
    return f"{label}: {firm[0].lower()}{firm[1:]}" if firm and label and is_imperative(firm) else firm


def from_criterion(case: Case, demand: Demand, passage: Passage) -> str | None:
    """The criterion as a command, unless it speaks of this task's own things or leaves out the rule's condition."""
    text = _FOR_THE_JUDGE.sub("", squash(demand.criterion.text))
    said = words(text)
    foreign = said - case.index.vocabulary
    if (
        demand.is_verbatim
        or not said
        or literals(foreign)
        or foreign & case.task.terms
        or len(said - passage.section) > 0.4 * len(said)
        or "~if" in passage.cues - demand.cues
    ):
        return None
    if len(re.findall(r"(?<!\w)'|'(?!\w)", text)) % 2 or _OF_THE_ANSWER.search(text):  # a cut quotation
        return None
    text = re.sub(r"(?<![`\w])<\w+>(?!`)", r"`\g<0>`", text)
    if (opening := _THIRD_PERSON.match(text)) and is_imperative(verb := _base_form(opening[1])):
        has_second_verb = re.search(r"\b(?:and|but) (?:the |its |\w+s\b|is|are|has)", text)
        return None if has_second_verb else verb.capitalize() + text[opening.end() :]
    if not _SUBJECT_AND_VERB.match(text):
        return None
    first = text.split()[0]
    is_a_word = not words(first) or f" {first.lower()} " in passage.document.source.text
    is_a_name = not (first.istitle() and is_a_word)
    return say("patch.make_sure", statement=text if is_a_name else text[0].lower() + text[1:])


def _base_form(verb: str) -> str:
    verb = verb.lower()
    irregular = {"is": "be", "has": "have", "does not": "do not"}
    return irregular.get(verb) or re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", re.sub("ies$", "y", verb))


def from_sample(passage: Passage, demand: Demand) -> str | None:
    """The criterion's name, with the line of a sample that shows how. A bare name would not say what to do."""
    name = demand.criterion.name
    if " " not in name or name == demand.criterion.text:
        return None
    quoted = [code for code in re.findall(r"`([^`]+)`", demand.criterion.text) if code in passage.text]
    code = max((code for code in quoted if re.search(r"[=( ]", code)), key=len, default=None)
    verb = _THIRD_PERSON.match(name)
    if verb and is_imperative(command := _base_form(verb[1])):
        code = code or _telling_line(passage, demand)
        return code and say("patch.as_in_sample", command=command.capitalize() + name[verb.end() :], code=code)
    topic = re.sub(r" (?:used|present|defined|included|set|exists)$", "", name)
    return say("patch.from_sample", topic=topic, code=code) if code and not verb else None


def _telling_line(passage: Passage, demand: Demand) -> str | None:
    lines = [line.strip(" ,{") for line in passage.text.split("\n") if passage.is_sample and "`" not in line]
    best = max(lines, key=lambda line: len(words(line) & demand.taught), default="")
    return best if len(best) <= 80 and 2 * len(words(best) & demand.taught) > len(words(best)) else None
