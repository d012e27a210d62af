"""JSON that remembers where its values are, so that an edit changes one line and keeps the file's style."""

import json
import re
from typing import Any, NamedTuple

from tilecurate.errors import InputError
from tilecurate.text.source import Edit, Source, Splice, spliced

Pointer = tuple[str | int, ...]

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[\s,:]*")


class Extent(NamedTuple):
    start: int
    end: int


def decode_at(text: str, start: int, path: str) -> tuple[Any, int]:
    """The JSON value that begins at `start`, and where it ends."""
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        message = f"not valid JSON at column {error.colno}: {error.msg.lower()}"
        raise InputError(message, "Correct it, or save the file again.", path, error.lineno) from error
    except RecursionError:
        raise InputError("JSON nested too deeply", "Real files nest under 20 levels.", path) from None
    except ValueError:
        raise InputError("a number with thousands of digits", "Correct it.", path) from None


class JsonSource(Source):
    def __init__(self, path: str, text: str):
        super().__init__(path, text)
        start = len(text) - len(text.lstrip())
        self.value, end = decode_at(text, start, path)
        if text[end:].strip():
            raise InputError("text follows the JSON document", "Remove it.", path, self.line_at(end))
        self._whole = Extent(start, end)
        self._members: dict[Pointer, dict[str | int, Extent]] = {}

    def extent(self, pointer: Pointer) -> Extent:
        return self.members(pointer[:-1])[pointer[-1]] if pointer else self._whole

    def line_of(self, pointer: Pointer) -> int:
        return self.line_at(self.extent(pointer).start)

    def members(self, pointer: Pointer) -> dict[str | int, Extent]:
        """Where each value of an object or list stands. Found on first use: most are never cited."""
        if pointer not in self._members:
            text, found = self.text, dict[str | int, Extent]()
            start, end = self.extent(pointer)
            at = self._skip(start + 1)
            while at < end - 1:
                key: str | int = len(found)
                if text[start] == "{":
                    key, at = _DECODER.raw_decode(text, at)
                    at = self._skip(at)
                found[key] = Extent(at, _DECODER.raw_decode(text, at)[1])
                at = self._skip(found[key].end)
            self._members[pointer] = found
        return self._members[pointer]

    def replace(self, pointer: Pointer, value: str | float) -> Edit:
        escaped = self.text.isascii() and "\\u" in self.text
        return Edit(self, Splice(*self.extent(pointer), json.dumps(value, ensure_ascii=escaped)))

    def repeat(self, pointer: Pointer, values: dict[str | int, str | float]) -> Edit:
        """Follow an object in a list with a copy of it that holds these values."""
        start, end = self.extent(pointer)
        changes = (self.replace((*pointer, key), value).splice for key, value in values.items())
        gap = self.text[len(self.text[:start].rstrip()) : start]
        return Edit(self, Splice(end, end, f",{gap}{spliced(self.text[:end], changes)[start:]}"))

    def remove(self, pointer: Pointer, indexes: set[int]) -> list[Edit]:
        """Take items out of the list at `pointer`, each with one comma."""
        items = list(self.members(pointer).values())
        last_kept = max(set(range(len(items))) - indexes, default=None)
        if last_kept is None:
            return [Edit(self, Splice(*self.extent(pointer), "[]"))]
        return [
            Edit(self, Splice(items[i].start, items[i + 1].start, ""))
            if i < last_kept
            else Edit(self, Splice(items[i - 1].end, items[i].end, ""))
            for i in sorted(indexes)
        ]

    def error(self, pointer: Pointer, message: str, remedy: str) -> InputError:
        return InputError(message, remedy, self.path, self.line_of(pointer))

    def _skip(self, at: int) -> int:
        found = _BETWEEN.match(self.text, at)
        return found.end() if found else at
