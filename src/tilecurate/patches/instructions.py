"""Finding a plain instruction in a passage or in a criterion."""

import re

from tilecurate.evidence.demands import Case, Demand
from tilecurate.evidence.passages import Passage, is_hedged, is_imperative
from tilecurate.evidence.sources import named_terms, own_terms
from tilecurate.patches.clauses import shortened
from tilecurate.patches.grammar import base_form, is_command, masked
from tilecurate.patches.hedges import REFERS_BACK, hardened, is_firm
from tilecurate.patches.plain import cells_of, plain
from tilecurate.patches.rules import rules_in, stands_alone
from tilecurate.templating import say
from tilecurate.text.markdown import sentences
from tilecurate.text.source import squash
from tilecurate.text.terms import literals, terms, words

_THIRD_PERSON = re.compile(
    r"(?:(?:the )?(?:agent|response|solution|answer|code|script) )?(?P<verb>[a-z]+s|does not)\b(?! (?:is|are) )(?= )",
    re.I,
)
_SECOND_VERB = re.compile(r"(?:(?<=\band )|(?<=\bthen )|(?<=, ))(?:does not|[a-z]+s)(?= )")
_ANOTHER_SUBJECT = re.compile(r"\b(?:and|but) (?:the |its |is\b|are\b|has\b)")
_SUBJECT_AND_VERB = re.compile(
    r"(?!\w+s (?:a|an|the|that|`|[a-z]+s ))"
    r"(?:[^\s,]+ ){1,9}?(?:[a-z]+s|is|are|have|use|carry|come|include|do(?:es)? not) ",
    re.I,
)
_LACKS_A_SUBJECT = re.compile(r"[A-Z][a-z]*s (?:\w+ing|out|up|that|an?|the) ")
# "Auth class includes", as rubrics put it.
_LACKS_AN_ARTICLE = re.compile(
    r"(?!(?:an?|the|each|every|no|all|any|one|only|at|when|if|both)\b)"
    r"\S*[^s\s] (?!\w+ed\b)[a-z]*(?:[a-rt-z]|ss) (?:is|has|[a-z]+s) ",
    re.I,
)
# What one answer says or holds is no instruction for every task.
_OF_THE_ANSWER = re.compile(
    r"^(?:\S+ ){0,3}(?:identifies|mentions|explains|notes|says|states|flags|does not (?:say|state|mention))\b"
    r"|^fail|^the (?:response|agent|answer|reply|submi)|\bor recommends\b",
    re.I,
)
_OF_THIS_TASK = re.compile(
    r"\b(?:this|these|here|the (?:new|two|three|four|five|six|given|provided|requested))\b", re.I
)
_FOR_THE_JUDGE = re.compile(
    r"^PASS if |\s*\((?:e\.g\.|or |any |not |exact |case-|may )(?:[^()]|\([^()]*\))*\)| — .*|\. [A-Z].*|\.$"
    r"|,? or (?:equivalent|similar)\b",
    re.S,
)
_ONLY_ADDS = re.compile(r" \(|,? (?:such as|so that|because|since|rather than|instead of) ")
_BARE_CODE = re.compile(
    r"(?<![\w`\"'/.-])(?!e\.g\b|i\.e\b)(?:<\w[^<>]{0,20}>|--[a-z][\w-]+|@?[\w.]*[a-z](?:_\w|\(|[A-Z]|\.[A-Za-z])[^\s,;]*(?<![.:]))"
)
_LONGEST = 300
# The part of a criterion that has to be in its source's own words. Below a sample, the sample gives the context.
_FROM_THE_SOURCE, _FROM_THE_SAMPLE = 0.7, 0.55


def from_passage(case: Case, demand: Demand, passage: Passage) -> str | None:
    """The sentence of it that bears on the criterion, or all of it where that sentence needs the others."""
    if passage.is_sample:
        return None
    own, text = own_terms(case, demand), plain(passage)[1]
    pieces = {"code": passage.text.split("\n"), "row": cells_of(passage.text)[1:]}.get(passage.block.kind, [text])
    parts = [piece[start:end].strip() for piece in pieces for start, end in sentences(piece, 0, len(piece))]
    sentence = max(parts, key=lambda part: case.index.mass(words(part) & own), default="")
    if sentence.endswith(":") and any(rule.sentences[0] == sentence[:-1] for rule in rules_in(passage)):
        sentence = f"{sentence[:-1]}."
    topic, _, rest = sentence.partition(": ")
    is_plain = is_firm(sentence) or (len(topic) < 30 and rest.endswith(".") and is_firm(rest))
    firm = hardened(sentence) or (sentence if is_plain and not sentence[0].islower() else None)
    if not firm and passage.block.kind != "row" and _is_a_whole_rule(parts):
        firm = text
    said = words(firm or "")
    if not firm or (said & demand.unwanted and not terms(firm) & {"~not", "~contrast"}):
        return None
    return firm if said & own and named_terms(case, demand) & passage.terms <= said else None


def holds_most_of(case: Case, demand: Demand, instruction: str) -> bool:
    graded = demand.terms & case.index.vocabulary
    return case.index.mass(graded & words(instruction)) >= 0.4 * case.index.mass(graded)


def _is_a_whole_rule(parts: list[str]) -> bool:
    """A fact, and what to do about it."""
    text = " ".join(parts)
    clauses = [clause for part in parts for clause in re.split(r" [—–] |; |, so ", part)]
    if not text or len(text) > _LONGEST or text.endswith(":") or text[0].islower() or is_hedged(text):
        return False
    return stands_alone(clauses[0]) and not REFERS_BACK.search(clauses[0]) and any(map(is_command, clauses))


def from_criterion(case: Case, demand: Demand, passage: Passage) -> str | None:
    """The criterion as a command, or else as something to make sure of.

    None, if it cannot be said without this task's own things, or leaves out the rule's condition.
    """
    text = _for_every_task(case, demand, passage)
    if not text or demand.is_verbatim or ("~if" in passage.cues - demand.cues and not passage.is_sample):
        return None
    text = re.sub(r"\bNOT\b", "not", text)
    for code in reversed(list(_BARE_CODE.finditer(masked(text)))):
        name = text[code.start() : code.end()]
        if not name.isalpha() or ("`" * (not passage.is_sample)) + name in passage.text:  # GitHub is no code
            text = f"{text[: code.start()]}`{name}`{text[code.end() :]}"
    opening = _THIRD_PERSON.match(text)
    verb = base_form(opening["verb"]) if opening else ""
    if opening and verb != "be" and (is_imperative(verb) or f"{verb.rstrip('e')}ing " in passage.text):
        rest = text[opening.end() :]
        for second in reversed(list(_SECOND_VERB.finditer(masked(rest)))):
            if not is_imperative(base_form(second[0])):
                return None
            rest = rest[: second.start()] + base_form(second[0]) + rest[second.end() :]
        return None if _ANOTHER_SUBJECT.search(rest) else f"{verb.capitalize()}{rest}."
    if not _SUBJECT_AND_VERB.match(text) or _LACKS_A_SUBJECT.match(text):
        return None
    first = text.split()[0]
    within_a_sentence = re.search(rf"[a-z] {re.escape(first)}\b", passage.document.source.text)
    is_a_name = not first.istitle() or bool(words(first) and within_a_sentence)
    statement = text if is_a_name else text[0].lower() + text[1:]
    return say("patch.make_sure", statement="the " * bool(_LACKS_AN_ARTICLE.match(text)) + statement)


def _is_particular(term: str, case: Case) -> bool:
    return case.task.uses[term] > 1 or term not in case.nearby


def _only_samples_hold(term: str, case: Case, passage: Passage) -> bool:
    """Then the task and the sample share a made-up subject, which is no part of the rule."""
    holders = [each for each in case.index.postings.get(term, ()) if each.document.skill == passage.document.skill]
    return term in passage.terms and case.task.uses[term] > 1 and all(each.is_sample for each in holders)


def _for_every_task(case: Case, demand: Demand, passage: Passage) -> str | None:
    """The longest form of the criterion that names nothing of this task's own, and keeps what the tile teaches."""
    whole, mass = _FOR_THE_JUDGE.sub("", squash(demand.criterion.text[:1000])), case.index.mass
    near = passage.section | passage.heading_terms
    # What the task speaks of and the source does not is this task's own subject.
    its_own = {term for term in words(whole) & case.task.terms - near if _is_particular(term, case)}
    its_own |= {term for term in words(whole) & case.task.terms if _only_samples_hold(term, case, passage)}
    least = _FROM_THE_SAMPLE if passage.is_loaded and passage.is_sample else _FROM_THE_SOURCE
    taught = words(whole) & passage.terms & own_terms(case, demand)
    shorter = (each.text for each in shortened(whole, False, True) if _ONLY_ADDS.match(each.removed))
    for text in sorted((whole, *shorter), key=len, reverse=True):
        said = words(text)
        if (
            not said & its_own
            and literals(said) <= near
            and not literals(said & case.task.terms) - passage.terms
            and mass(said & near) >= least * mass(said)
            and mass(said & taught) >= max(0.8 * mass(taught), 0.5)
            and not len(re.findall(r"(?<!\w)'|'(?!\w)", text)) % 2  # a cut quotation
            and not (_OF_THE_ANSWER.search(text) or _OF_THIS_TASK.search(masked(text)))
        ):
            return text
    return None
