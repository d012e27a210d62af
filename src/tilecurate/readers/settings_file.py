"""tilecurate.yaml, with every mistake reported at once, at its line."""

import dataclasses
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, get_args, get_origin

from pydantic import TypeAdapter, ValidationError

from tilecurate.errors import InputError, Problem
from tilecurate.model.settings import Settings
from tilecurate.readers.yaml_source import Node, parse_yaml
from tilecurate.text.source import Source

_Place = tuple[str | int, ...]
_MOST_VALUES = 100_000


def parse_settings(source: Source) -> tuple[Settings, dict[_Place, int]]:
    """The settings, and the line of each key."""
    lines: dict[_Place, int] = {}
    root = parse_yaml(source)
    try:
        return TypeAdapter(Settings).validate_python(_plain(root, (), lines) or {}), lines
    except ValidationError as invalid:
        by_line = {
            problem.line: problem
            for problem in reversed([_explain(error, source, lines) for error in invalid.errors()])
        }
        first, *others = sorted(by_line.values(), key=lambda problem: problem.line or 0)[:20]
        remedy = "\n".join([first.remedy, *map(str, others)])
        raise InputError(first.message, remedy, first.path, first.line) from None


def suggestion(written: str, known: Iterable[str]) -> str:
    known = list(known)
    close = get_close_matches(written.lower(), known, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Use one of: {', '.join(known[:15])}."


def _plain(node: Node, place: _Place, lines: dict[_Place, int]) -> Any:
    """Scalars stay text, so that `floor: 5.10` keeps its zero; pydantic converts the rest."""
    lines.setdefault(place, node.line)
    if len(place) > 6 or len(lines) > _MOST_VALUES:
        raise InputError("settings nest or repeat too much", "Write them out.", node.source.path, node.line)
    if node.kind == "sequence":
        return [_plain(item, (*place, i), lines) for i, item in enumerate(node.items())]
    if node.kind != "mapping":
        return node.text or None
    values = {}
    for key, value in node.pairs():
        name = key.text if place in (("scenarios",), ("prices",)) else key.text.lower()
        if (*place, name) in lines:
            raise InputError(f"'{name}' is set twice", "Keep one.", node.source.path, key.line)
        lines[(*place, name)] = key.line
        if name == "keep" and len(place) == 2 and value.text.lower() in ("", "false", "no"):
            raise InputError("'keep' needs a reason", "Write why it is kept, or remove it.", node.source.path, key.line)
        if value.kind != "null":
            values[name] = _plain(value, (*place, name), lines)
    return values


def _explain(error: Any, source: Source, lines: dict[_Place, int]) -> Problem:
    place: _Place = error["loc"]
    while place not in lines:
        place = place[:-1]
    name = ".".join(map(str, place)) or "the file"
    if error["type"] == "unexpected_keyword_argument":
        message, remedy = f"unknown setting '{name}'", suggestion(str(place[-1]), _keys(place[:-1]))
    elif error["type"] == "literal_error":
        choices = error["ctx"]["expected"].replace(" or", ",").replace("'", "").split(", ")
        message, remedy = f"'{name}' has an unknown value", suggestion(str(error["input"])[:80], choices)
    elif error["type"] == "dataclass_type":
        message, remedy = f"{name} must be `key: value` pairs", f"Its keys: {', '.join(_keys(place))}."
    else:
        message, remedy = f"'{name}' cannot be used", error["msg"].replace("Value error,", "It") + "."
    return Problem(message, remedy, source.path, lines[place])


def _keys(place: _Place) -> list[str]:
    shape: Any = Settings
    for step in place:
        is_table = get_origin(shape) is dict
        shape = get_args(shape)[1] if is_table else shape.__dataclass_fields__[step].type
    return [field.name for field in dataclasses.fields(shape)]
