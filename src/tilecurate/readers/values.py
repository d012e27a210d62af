"""Lenient access to parsed JSON, whose shape drifts from one author to the next."""

import math
from typing import Any


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def mappings(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def strings(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]


def first_key(item: dict[str, Any], *keys: str) -> str | None:
    """The first of these keys that holds some text."""
    for key in keys:
        value = item.get(key)
        if isinstance(value, str) and value.strip():
            return key
    return None


def text(item: dict[str, Any], *keys: str) -> str | None:
    key = first_key(item, *keys)
    return item[key] if key else None


def identifier(value: Any) -> str | None:
    return str(value) if isinstance(value, int | str) and value != "" else None


def number(value: Any) -> float | None:
    if type(value) is int and -1e15 < value < 1e15:  # by far the commonest, in files of 100,000 scores
        return float(value)
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        found = float(value)
    except (ValueError, OverflowError):
        return None
    return found if math.isfinite(found) and abs(found) < 1e15 else None


def first_number(item: dict[str, Any], *keys: str) -> float | None:
    return next((found for key in keys if (found := number(item.get(key))) is not None), None)
