"""The six things that must not move between runs that are compared."""

import re
from dataclasses import dataclass
from typing import Literal

from tilecurate.model.settings import Strict
from tilecurate.text.source import digest

LOCK_FILE = "tilecurate.lock"
LOCKED_FIELDS = ("prompt", "tools", "sandbox_image", "grader_prompt", "temperature", "tool_output_budget")
DEFAULT = "default"
"""The stated value of a field that the harness does not let its user set."""


@dataclass
class Lock(Strict):
    format_version: Literal[1]
    conditions: dict[str, str]
    prompts: dict[str, str]
    """The digest of each task, by its scenario's path in the tile."""


def canonical(field: str, value: str) -> str:
    """One spelling for each value, so that `0` and `0.0`, or a prompt and its digest, compare equal."""
    value = value.strip()
    if value.lower() == DEFAULT:
        return DEFAULT
    if field in ("prompt", "grader_prompt"):
        return value.lower() if re.fullmatch(r"(?i)sha256:[0-9a-f]{64}", value) else digest(value)
    if field == "tools":
        return ",".join(sorted({tool.strip() for tool in re.split("[,;]", value)} - {""}))
    if re.fullmatch(r"\d{1,12}([.,]\d{1,12})?", value):
        return f"{float(value.replace(',', '.')):.12g}"
    return value
