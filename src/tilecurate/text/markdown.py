"""Markdown as blocks and sentences with exact offsets.

A CommonMark parser gives lines but no columns, and knows nothing of the `=== FILE: x ===` markers
that tasks use to embed their inputs.
"""

import re
from typing import Literal, NamedTuple

BlockKind = Literal["heading", "paragraph", "item", "quote", "row", "code"]

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.S | re.M)
_OPENER = re.compile(
    r"[ \t]*+(?:(?P<fence>`{3,}+(?!.*`)|~{3,})|(?P<heading>#{1,6})[ \t]+|(?P<rule>(?:[-*_] ?){3,}$)"
    r"|(?P<item>[-*+]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?|(?P<quote>>)[ \t]?|(?P<row>(?=\|)))"
)
_FILE_MARKER = re.compile(r"[ \t]*+={3,}+ *(?:FILE: *(?P<name>[^=]+)|END\b[^=]*)={3,}")
_TABLE_RULE = re.compile(r"[\s|:-]+")
_SENTENCE_END = re.compile(
    r"[.!?](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\.\.\.)([\"')\]*_”]{0,3})\s++(?:> )?(?=[^a-z—–-])"
)


class Block(NamedTuple):
    kind: BlockKind
    line_start: int
    """Where its first line begins, before any list marker or `#`."""
    start: int
    end: int
    headings: tuple[str, ...]
    file: str | None = None
    """For code: the embedded file that it belongs to, or "" in a plain fence."""

    @property
    def heading(self) -> str:
        """The innermost one, or "" before the first."""
        return self.headings[-1] if self.headings else ""


def front_matter(text: str) -> re.Match[str] | None:
    return _FRONT_MATTER.match(text)


def blocks(text: str) -> list[Block]:
    """The blocks after any front matter. Each line of code is a block of its own."""
    found: list[Block] = []
    levels: list[int] = []
    headings: tuple[str, ...] = ()
    fence, file, continues = "", None, False
    end = (matter.end() if (matter := front_matter(text)) else 0) - 1
    for line in text[end + 1 :].split("\n"):
        at, end = end + 1, end + 1 + len(line)
        bare = line.strip()
        if not bare:
            continues = False
            continue
        indent = line.find(bare[0])
        last = at + indent + len(bare)
        if bare[0] == "=" and (marker := _FILE_MARKER.match(line)):
            file, continues = (marker["name"] or "").strip() or None, False
        elif file and not _leaves_file(bare, file):
            found.append(Block("code", at, at + indent, last, headings, file))
        elif fence:
            if bare.startswith(fence) and not bare.strip(fence[0]):
                fence = ""
            else:
                found.append(Block("code", at, at + indent, last, headings, ""))
        elif opener := _OPENER.match(line):
            kind, start, file = opener.lastgroup, min(at + opener.end(), last), None
            if kind == "fence":
                fence = opener["fence"]
            elif kind == "heading":
                levels = [level for level in levels if level < len(opener["heading"])]
                headings = (*headings[: len(levels)], text[start:last])
                levels.append(len(opener["heading"]))
                found.append(Block("heading", at, start, last, headings))
            elif kind == "item":
                found.append(Block("item", at, start, last, headings))
            elif kind == "quote" and continues and found[-1].kind == "quote" and start < last:
                found[-1] = found[-1]._replace(end=last)
            elif kind == "quote" and start < last:
                found.append(Block("quote", at, start, last, headings))
            elif kind == "row" and not _TABLE_RULE.fullmatch(line):
                found.append(Block("row", at, start, last, headings))
            elif kind == "row" and found and found[-1].kind == "row":
                found.pop()  # column titles say nothing
            continues = kind == "item" or (kind == "quote" and start < last)
        elif continues:
            found[-1] = found[-1]._replace(end=last)
        else:
            found.append(Block("paragraph", at, at + indent, last, headings))
            continues = True
    return found


def _leaves_file(line: str, file: str) -> bool:
    """Authors often leave the last embedded file open and go straight on to their next section."""
    if not line.startswith("## "):
        return False
    return line.lower().startswith("## output spec") or not file.lower().endswith((".md", ".sh", ".txt"))


def sentences(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The sentences of text[start:end]. A full stop inside code, brackets or quotes ends none."""
    found, seen, ticks, quotes, brackets = [], start, 0, 0, 0
    for stop in _SENTENCE_END.finditer(text, start, end):
        close = stop.end(1)
        ticks += text.count("`", seen, close)
        quotes += text.count('"', seen, close)
        brackets += text.count("(", seen, close) - text.count(")", seen, close)
        seen = close
        if ticks % 2 == 0 and quotes % 2 == 0 and brackets <= 0:
            found.append((start, close))
            start = stop.end()
    found.append((start, end))
    return found
