"""A piece of prose inside a file: a whole task.md, a JSON string or a YAML scalar.

Evidence and patches work on `text` and its offsets; the field turns those into citations and edits.
"""

import json
import re
import textwrap
from abc import ABC, abstractmethod

from tilecurate.text.json_source import JsonSource, Pointer
from tilecurate.text.source import Edit, Source, Span, Splice, spliced

_JSON_CHARACTER = r"(?:\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|[^\\])"


class Field(ABC):
    source: Source
    text: str

    @abstractmethod
    def span(self, start: int, end: int) -> Span: ...

    @abstractmethod
    def edits(self, splices: list[Splice]) -> list[Edit]: ...

    def whole(self) -> Span:
        return self.span(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def rewrite(self, text: str) -> list[Edit]:
        """Replace the prose, keeping the blank space around it."""
        start = len(self.text) - len(self.text.lstrip())
        return self.edits([Splice(start, max(start, len(self.text.rstrip())), text)])


class PlainField(Field):
    def __init__(self, source: Source, offset: int = 0, end: int | None = None):
        self.source, self.text, self._offset = source, source.text[offset:end], offset

    def span(self, start: int, end: int) -> Span:
        quote = self.text[start:end]
        return Span(self.source.path, self.source.line_at(self._offset + start), quote, quote)

    def edits(self, splices: list[Splice]) -> list[Edit]:
        shift = self._offset
        return [Edit(self.source, Splice(start + shift, end + shift, new)) for start, end, new in splices]


class JsonField(Field):
    source: JsonSource

    def __init__(self, source: JsonSource, pointer: Pointer, text: str):
        self.source, self.pointer, self.text = source, pointer, text

    def span(self, start: int, end: int) -> Span:
        first, last = self.source.extent(self.pointer)
        raw = self.source.text[first + 1 : last - 1]
        if len(raw) == len(self.text):
            quote = raw[start:end]
        elif end - start == len(self.text):
            quote = raw
        else:
            quote = "".join(re.findall(_JSON_CHARACTER, raw)[start:end])
        return Span(self.source.path, self.source.line_at(first), quote, self.text[start:end])

    def edits(self, splices: list[Splice]) -> list[Edit]:
        return [self.source.replace(self.pointer, spliced(self.text, splices))]


class YamlField(Field):
    def __init__(self, source: Source, start: int, end: int, text: str):
        self.source, self.text, self._start = source, text, start
        self._raw = source.text[start:end].rstrip()

    def span(self, start: int, end: int) -> Span:
        text = self.text[start:end]
        # Folding and indentation change only the blank space between the words.
        found = re.search(r"\s+".join(map(re.escape, text.split())), self._raw)
        at, quote = (found.start(), found[0]) if found else (0, self._raw)
        return Span(self.source.path, self.source.line_at(self._start + at), quote, text)

    def edits(self, splices: list[Splice]) -> list[Edit]:
        text = spliced(self.text, splices).rstrip("\n")
        if block := re.match(r"([|>])([^\n]*\n)\s*?( *)\S", self._raw):
            style = "|" if "\n" in text else block[1]
            new = style + block[2] + textwrap.indent(text, block[3])
        elif self._raw == self.text and not re.search(r"\n|: | #|^\W|:$", text):
            new = text
        else:
            new = json.dumps(text, ensure_ascii=False)
        return [Edit(self.source, Splice(self._start, self._start + len(self._raw), new))]
