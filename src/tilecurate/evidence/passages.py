"""A tile's text cut into passages, and an index that finds the ones about a subject."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from heapq import nlargest
from math import fsum, log

from tilecurate.model.tile import Document, Tile
from tilecurate.text.markdown import Block, blocks, sentences
from tilecurate.text.source import Span, squash
from tilecurate.text.terms import MARKERS, Terms, literals, terms, words

_LONGEST = 320
_IMPERATIVE = re.compile(
    r"[\W\d]*(?:use|set|add|put|place|pass|call|run|write|keep|include|name|start|end|begin|return|define|create"
    r"|wrap|check|verify|confirm|record|list|send|store|prefer|avoid|never|always|do not|don't|make|give|state"
    r"|open|close|pin|tag|mark|emit|log|handle|enable|disable|document|declare|require|treat|ask|stop|report"
    r"|show|read|load|register|configure|follow|apply|update|generate|split|order|quote|cite|flag|test|ensure"
    r"|remove|replace|hand|have|leave|let|note|specify|prefix|import|raise|catch|validate|export|delegate)\b",
    re.I,
)
_RULES_HEADING = re.compile(
    r"rule|gate|must|constraint|convention|requirement|non-negotiable|principle|output|checklist|critical"
    r"|guardrail|gotcha|key facts|quick ref|pitfall|mistake|style|format",
    re.I,
)
_ASIDE_HEADING = re.compile(r"integration|related|see also|references?$|resources|when to use|contents|example", re.I)
_BAD_EXAMPLE = re.compile(r"❌|\b(?:bad|wrong|anti-?patterns?|red flags?|mistakes?|incorrect)\b", re.I)


def is_imperative(text: str) -> bool:
    return _IMPERATIVE.match(text) is not None


class Passage:
    def __init__(self, document: Document, block: Block, start: int, end: int, section: Terms):
        self.document, self.block, self.start, self.end = document, block, start, end
        self.text = document.source.text[start:end]
        self.cues = terms(self.text)
        self.terms = self.cues - MARKERS
        self.section = section
        """The terms of everything under the same heading."""

    @property
    def span(self) -> Span:
        source = self.document.source
        return Span(source.path, source.line_at(self.start), self.text, self.text)

    @cached_property
    def literals(self) -> Terms:
        return literals(self.terms)

    @cached_property
    def heading_terms(self) -> Terms:
        return words(" ".join(self.block.headings[-2:]))

    @cached_property
    def imperative(self) -> bool:
        return self.block.kind != "heading" and is_imperative(self.text)

    @cached_property
    def under_rules(self) -> bool:
        headings = self.block.headings
        return self.document.role == "rule" or any(map(_RULES_HEADING.search, headings[1:] or headings))

    @property
    def is_misplaced(self) -> bool:
        """Whether its section is no place for a rule: examples, pointers, or a list of mistakes."""
        heading = "".join(self.block.headings[-1:])
        return bool(_ASIDE_HEADING.match(heading) or _BAD_EXAMPLE.search(heading))

    @cached_property
    def aside(self) -> bool:
        """A heading, a pointer to other text, or an example of what not to do."""
        heading = self.block.headings[-1] if self.block.headings else ""
        shown_as_bad = _BAD_EXAMPLE.search(self.text[:40]) or (
            self.block.kind == "code" and _BAD_EXAMPLE.search(heading)
        )
        return bool(self.block.kind == "heading" or _ASIDE_HEADING.match(heading) or "](" in self.text or shown_as_bad)

    @cached_property
    def force(self) -> float:
        """How plainly this tells the agent what to do, from 0 to 1."""
        commands = self.imperative or "~must" in self.cues
        score = 0.45 * commands + 0.2 * self.under_rules + 0.2 * (self.document.role in ("skill", "rule"))
        score += 0.15 * bool(self.cues & {"~not", "~exact", "~contrast"} or self.text.startswith("**"))
        return score * (0.5 if self.aside or "~soft" in self.cues or self.block.kind == "code" else 1)


class _Rarity(dict[str, float]):
    def __missing__(self, term: str) -> float:
        return 1.0


class TileIndex:
    def __init__(self, documents: list[Document], reminders: list[str]):
        self.documents = documents
        self.passages = [passage for document in documents for passage in _cut(document)]
        self.postings: dict[str, list[Passage]] = defaultdict(list)
        self.of_document: dict[Document, list[Passage]] = {document: [] for document in documents}
        for passage in self.passages:
            self.of_document[passage.document].append(passage)
            for term in passage.terms:
                self.postings[term].append(passage)
        self.vocabulary = set(self.postings)
        # The 50 keeps a tiny tile from calling its every word common.
        size = len(self.passages) + 50
        self.rarity = _Rarity({term: log(size / len(found)) / log(size) for term, found in self.postings.items()})
        self.reminders = [words(text) for text in reminders]
        self._topics = {document: self._topic(passages) for document, passages in self.of_document.items()}
        self._vocabularies: dict[tuple[Document, ...], Terms] = {}
        self._spread = Counter(term for topic in self._topics.values() for term in topic)
        for topic in self._topics.values():
            for term in topic:
                topic[term] *= log(1 + len(documents) / self._spread[term])

    def _topic(self, passages: list[Passage]) -> dict[str, float]:
        """BM25's term weights for one document."""
        counts = Counter(term for passage in passages for term in passage.terms)
        length = 1.5 * (0.25 + 0.75 * len(passages) * len(self.documents) / max(len(self.passages), 1))
        return {term: count / (count + length) for term, count in counts.items()}

    @cached_property
    def sample_lines(self) -> dict[str, Passage]:
        """Each line of the tile's code samples."""
        samples = [passage for passage in self.passages if passage.block.kind == "code"]
        return {squash(line): passage for passage in samples for line in passage.text.split("\n")}

    def vocabulary_of(self, documents: list[Document]) -> Terms:
        key = tuple(documents)
        if key not in self._vocabularies:
            self._vocabularies[key] = set().union(*(self._topics[document] for document in documents))
        return self._vocabularies[key]

    def mass(self, found: Terms) -> float:
        return fsum(map(self.rarity.__getitem__, found))  # fsum: the order of a set must not matter

    def affinity(self, subject: Terms) -> dict[Document, float]:
        """How far each document is about this subject, with the closest at 1."""
        scores = {
            document: fsum(map(topic.__getitem__, topic.keys() & subject)) for document, topic in self._topics.items()
        }
        best = max(scores.values(), default=0) or 1
        of_skill: dict[str | None, float] = defaultdict(float)
        for document, score in scores.items():
            of_skill[document.skill] = max(of_skill[document.skill], score)
        # A skill's files are loaded together, so each shares in the closest one's score.
        return {
            document: (score + (of_skill[document.skill] if document.skill else score)) / 2 / best
            for document, score in scores.items()
        }

    def search(self, query: Terms, affinity: dict[Document, float], most: int = 3) -> list[tuple[Passage, float]]:
        """The passages that hold most of the query, each with the rarity that it shares."""
        shared: dict[Passage, float] = {}
        for term in sorted(query & self.vocabulary):
            rarity = self.rarity[term]
            for passage in self.postings[term]:
                shared[passage] = shared.get(passage, 0) + rarity
        shortlist = (
            nlargest(25, shared, key=shared.__getitem__)
            if len(shared) > 200
            else sorted(shared, key=shared.__getitem__, reverse=True)[:12]
        )
        shortlist.sort(key=lambda p: -shared[p] * (0.4 + affinity[p.document]) * (1 + 0.3 * p.force))
        return [(passage, shared[passage]) for passage in shortlist[:most]]


class Indexes:
    """One index for each body of text: a tile's, or one skill's with the tile's rules and docs."""

    def __init__(self) -> None:
        self._built: dict[tuple[Tile, str | None], TileIndex] = {}

    def of(self, tile: Tile, skill: str | None) -> TileIndex:
        if (tile, skill) not in self._built:
            documents = [each for each in tile.documents if not skill or each.skill in (skill, None)]
            self._built[tile, skill] = TileIndex(documents, tile.reminders)
        return self._built[tile, skill]


def _cut(document: Document) -> list[Passage]:
    text, found = document.source.text, list[Passage]()
    section: Terms = set()
    for block in _with_code_joined(blocks(text), text):
        if block.kind == "heading":
            section = set()
        whole = block.end - block.start <= _LONGEST or block.kind == "code"
        for start, end in [(block.start, block.end)] if whole else sentences(text, block.start, block.end):
            passage = Passage(document, block, start, min(end, start + 600), section)
            if passage.terms:
                section |= passage.terms
                found.append(passage)
    return found


def _with_code_joined(found: list[Block], text: str) -> list[Block]:
    """One line of a sample says little; a few together show a technique."""
    joined: list[Block] = []
    for block in found:
        last = joined[-1] if joined else block
        adjacent = block.kind == last.kind == "code" and block.line_start == last.end + 1
        if adjacent and block.end - last.start <= 240 and text.count("\n", last.start, last.end) < 5:
            joined[-1] = last._replace(end=block.end)
        else:
            joined.append(block)
    return joined
