"""Reports go to standard output or a file; warnings go to standard error."""

import json
import os
import sys
from collections.abc import Callable
from typing import Any

from tilecurate.errors import InputError, Problem
from tilecurate.text.display import one_line

_MOST_WARNINGS = 15


def check_writable(path: str | None) -> None:
    """Before the work, so that a mistyped path costs nothing."""
    if path and (os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or ".")):
        raise InputError("cannot be written", "Name a file in a folder that exists.", path)


def protect(was_read: Callable[[str], bool], *paths: str | None) -> None:
    for path in paths:
        if path and os.path.exists(path) and was_read(path):
            raise InputError("is one of the inputs, and would be overwritten", "Name another file.", path)


def tell(message: str) -> None:
    print(one_line(message), file=sys.stderr)


def warn(problems: list[Problem]) -> None:
    for problem in problems[:_MOST_WARNINGS]:
        tell(f"warning: {one_line(problem, 500)}")
    if len(problems) > _MOST_WARNINGS:
        tell(f"warning: {len(problems) - _MOST_WARNINGS} more are in --format json, under `problems`.")


def as_json(data: object) -> str:
    return json.dumps(data, indent=2, allow_nan=False) + "\n"


def write(text: str, path: str | None) -> None:
    if not path or path == "-":
        sys.stdout.write(text)
        return
    with open(path, "w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        file.write(text)


def write_view(template: str, form: str, path: str | None, view: dict[str, Any]) -> None:
    """Render templates/<template>.txt.j2 or .md.j2."""
    from tilecurate.reports import terminal

    if form == "markdown":
        from tilecurate.reports.markdown import render_markdown

        write(render_markdown(f"{template}.md.j2", **view), path)
    elif path and path != "-":
        write(terminal.plain(terminal.render_text(f"{template}.txt.j2", **view)), path)
    else:
        terminal.show(terminal.render_text(f"{template}.txt.j2", **view), sys.stdout)
