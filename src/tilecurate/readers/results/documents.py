"""The JSON documents in a program's output, which can have a banner before them and a footer after."""

import re
from collections.abc import Iterator
from typing import Any

from tilecurate.text.json_source import decode_at

# `[info]`, `{name}` and the `[1m` of a colour code are not the start of a document.
_START = re.compile(r'(?:\[\s{0,200})?\{\s{0,200}"')


def json_documents(text: str, origin: str) -> Iterator[Any]:
    at = 0
    while found := _START.search(text, at):
        document, at = decode_at(text, found.start(), origin)
        yield document
