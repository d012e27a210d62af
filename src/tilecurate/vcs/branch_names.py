"""Scenario names made safe for git, and for a shell that one is pasted into."""

import re
from collections import Counter

from tilecurate.text.source import digest

PREFIX = "tilecurate"


def safe_names(names: list[str]) -> dict[str, str]:
    """Names that differ only in what was replaced, in letter case, or as file and folder get a hash."""
    safe = {name: "/".join(_component(part) for part in name.split("/")[-6:]) for name in names}
    uses = Counter(each.casefold() for each in safe.values())
    folders = {each[: slash.start()] for each in uses for slash in re.finditer("/", each)}
    return {
        name: f"{each}-{digest(repr(name))[-6:]}" if uses[each.casefold()] > 1 or each.casefold() in folders else each
        for name, each in safe.items()
    }


def _component(part: str) -> str:
    part = re.sub(r"[^\w.-]+|\.{2,}", "-", part).encode()[:100].decode(errors="ignore").strip(".-")
    return re.sub(r"\.lock$", "-lock", part) or "scenario"
