"""Finding a plain instruction in a passage, a criterion or a code sample."""

import re
from difflib import SequenceMatcher

from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.passages import Passage, is_imperative
from tilecurate.patches.grammar import base_form, masked
from tilecurate.patches.hedges import hardened, is_firm
from tilecurate.patches.rules import plain, rules_in
from tilecurate.templating import say
from tilecurate.text.markdown import sentences
from tilecurate.text.source import squash
from tilecurate.text.terms import Terms, literals, words

_THIRD_PERSON = re.compile(
    r"(?:(?:the )?(?:agent|response|solution|answer|code|script) )?([a-z]+s|does not)\b(?! (?:is|are) )", re.I
)
_SUBJECT_AND_VERB = re.compile(r"(?!\w+s (?:a|an|the|that|`))(?:[^\s,]+ ){1,6}?(?:[a-z]+s|is|are|do(?:es)? not) ", re.I)
# What one answer says or holds is no instruction for every task.
_OF_THE_ANSWER = re.compile(
    r"^(?:\w+ ){0,2}(?:identifies|mentions|explains|notes|says|states|does not (?:say|state|mention))\b"
    r"|^the (?:response|agent|answer|submi|two|three|four)|\bor recommends\b",
    re.I,
)
_FOR_THE_JUDGE = re.compile(
    r"^PASS if |\s*\((?:e\.g\.|or |any |not |exact |case-)(?:[^()]|\([^()]*\))*\)| — .*|\. [A-Z].*|\.$", re.S
)
_BARE_CODE = re.compile(r"(?<![\w`\"'/.-])(?:<\w+>|--[a-z][\w-]+|@?[\w.]*[a-z](?:_\w|\()[^\s,;]*(?<![.:]))")
_VALUE = re.compile(r"[\"']?(?::(?!:)| ?=) ?(.+)")
_MEANING = re.compile(r":?`?(?: in \w+)? (?:to|carries|holds|names) (the [a-z' ]+)\.?$")
_TOKEN = re.compile(r"[\w@$/-]+|\S")


def from_passage(passage: Passage, demand: Demand, own: Terms) -> str | None:
    """The one sentence of it that bears on the criterion."""
    if passage.is_sample:
        return None
    label, text = plain(passage)
    parts = (
        passage.text.split("\n")
        if passage.block.kind == "code"
        else [text[a:b] for a, b in sentences(text, 0, len(text))]
    )
    sentence = max(parts, key=lambda part: len(words(part) & own)).strip()
    if sentence.endswith(":") and any(rule.sentences[0] == sentence[:-1] for rule in rules_in(passage)):
        sentence = f"{sentence[:-1]}."
    topic, _, rest = sentence.partition(": ")
    is_plain = is_firm(sentence) or (len(topic) < 30 and rest.endswith(".") and is_firm(rest))
    firm = hardened(sentence) or (sentence if is_plain and not sentence[0].islower() else None)
    if not firm or not words(firm) & own or (demand.literals & passage.terms) - words(firm):
        return None
    return (
        f"{label}: {firm[0].lower()}{firm[1:]}" if label and is_imperative(firm) and not is_imperative(label) else firm
    )


def from_criterion(case: Case, demand: Demand, passage: Passage) -> tuple[str | None, str | None]:
    """The criterion as a command, or else as something to make sure of.

    Neither, if it speaks of this task's own things or leaves out the rule's condition.
    """
    text = _FOR_THE_JUDGE.sub("", squash(demand.criterion.text))
    said = words(text)
    foreign = said - case.index.vocabulary
    if (
        demand.is_verbatim
        or not said
        or literals(foreign)
        or foreign & case.task.terms
        or literals(said & case.task.terms) - passage.terms
        or len(said - passage.section) > 0.4 * len(said)
        or ("~if" in passage.cues - demand.cues and not passage.is_sample)
        or len(re.findall(r"(?<!\w)'|'(?!\w)", text)) % 2  # a cut quotation
        or _OF_THE_ANSWER.search(text)
    ):
        return None, None
    for code in reversed(list(_BARE_CODE.finditer(masked(text)))):
        text = f"{text[: code.start()]}`{text[code.start() : code.end()]}`{text[code.end() :]}"
    if (opening := _THIRD_PERSON.match(text)) and is_imperative(verb := base_form(opening[1])):
        has_second_verb = re.search(r"\b(?:and|but) (?:the |its |\w+s\b|is|are|has)", text)
        return None if has_second_verb else f"{verb.capitalize()}{text[opening.end() :]}.", None
    subject = _SUBJECT_AND_VERB.match(text)
    if not subject or (text.startswith("The ") and words(" ".join(subject[0].split()[:-1])) - passage.section):
        return None, None
    first = text.split()[0]
    is_a_word = not words(first) or f" {first.lower()} " in passage.document.source.text
    is_a_name = not (first.istitle() and is_a_word)
    return None, say("patch.make_sure", statement=text if is_a_name else text[0].lower() + text[1:])


def from_sample(passage: Passage, demand: Demand, own: Terms) -> str | None:
    """The code that the criterion quotes from a sample, without the values that either one makes up."""
    text = demand.criterion.text[:600]
    if not passage.is_sample or demand.forbids:
        return None
    shared = ((line, _shared_code(line, text)) for line in passage.text.split("\n"))
    line, code = max(shared, key=lambda each: (len(words(each[1]) & own), len(each[1])))
    if not words(code) & own or "`" in code or (demand.literals & own & words(line)) - words(code):
        return None
    if re.search(r"^[\w./-]+ ?[:=](?!:)", code):
        return say("patch.as_in_sample", what=f"set `{code}`")
    if re.search(r"[ (]", code) and (literals(words(code)) or code == line.strip()):
        return say("patch.as_in_sample", what=f"keep `{code}`")
    if line.strip().startswith((f"{code}(", f"{code}!(")):
        return say("patch.as_in_sample", what=f"call `{line.strip().partition('(')[0]}`")
    # A key alone does not say what it should hold, unless the sample computes it or the criterion tells.
    value, meaning = _VALUE.match(line.partition(code)[2]), _MEANING.match(text.partition(code)[2])
    if value and meaning:
        return say("patch.as_in_sample", what=f"set `{code}` to {meaning[1]}")
    return say("patch.as_in_sample", what=f"set `{code}`") if value and re.search(r"[(\[]", value[1]) else None


def _shared_code(line: str, criterion: str) -> str:
    tokens = list(_TOKEN.finditer(line))
    texts = [token[0] for token in tokens]
    first, _, size = SequenceMatcher(None, texts, _TOKEN.findall(criterion), autojunk=False).find_longest_match()
    for last in reversed(range(first, first + size)):
        code = line[tokens[first].start() : tokens[last].end()].lstrip("#.,:=()] ")
        is_closed = all(code.count(a) == code.count(b) for a, b in ("()", "[]", "{}", "<>")) and not code.count('"') % 2
        if is_closed and re.search(r"[\w)\]}>\"]$", code):
            return code
    return ""
