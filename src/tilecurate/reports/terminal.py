"""Text for a terminal or a pipe.

Templates mark styles with control characters. Users' text has had its own removed by then, so it can
neither forge a style nor be read as Rich markup.
"""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from typing import Any, TextIO

from tilecurate.templating import render
from tilecurate.text.display import count, inert, interval, listed, number, one_line, wrapped

_STYLED = re.compile("\x01([^\x02]*)\x02([^\x03]*)\x03")
_ACTION_STYLES = {"keep": "green", "retire": "red", "recheck": "cyan", "decide": "magenta"}
_SEVERITY_STYLES = {"error": "bold red", "warning": "yellow", "note": "dim"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def styled(text: str, style: str) -> str:
    return f"\x01{style}\x02{text}\x03" if style else text


def render_text(template: str, /, **values: Any) -> str:
    width = min(max(shutil.get_terminal_size().columns, 60), 120) if sys.stdout.isatty() else 80

    def wrap(text: object, first: str = "", most: int | None = None) -> str:
        return wrapped(one_line(text, most), width, first, " " * len(first))

    def table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        return _table(titles, rows, width)

    return render(
        template, wrap=wrap, table=table, style=styled, line=one_line, diff=_diff, count=count, listed=listed,
        number=number, span=interval, colour=_style_of, **values,
    )  # fmt: skip


def _style_of(word: str) -> str:
    return _ACTION_STYLES.get(word) or _SEVERITY_STYLES.get(word) or "yellow"


def _diff(text: str) -> str:
    return "\n".join(
        styled(line, _DIFF_STYLES.get(line[:1], "")) for line in inert(text).removesuffix("\n").split("\n")
    )


def _cells_wide(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]], width: int) -> str:
    """A title that starts with `>` is aligned right, and an Action is coloured.

    A name too long for the first column gets a line of its own: cut short, it could not be pasted into a command.
    """
    heads = [title.removeprefix(">") for title in titles]
    body = [[" " * (len(cell) - len(cell.lstrip())) + one_line(cell) for cell in row] for row in rows]
    widths = [max(map(_cells_wide, column)) for column in zip(heads, *body, strict=True)]
    gutter = "  " if sum(widths) + 2 * len(widths[1:]) <= width else " "
    widths[0] = max(min(widths[0], width - sum(widths[1:]) - len(gutter) * len(widths[1:])), len(heads[0]))
    lines = []
    for row in (heads, *body):
        cells = []
        for title, cell, room in zip(titles, row, widths, strict=True):
            gap = room - _cells_wide(cell)
            padding = " " * gap if gap >= 0 else "\n" + " " * room
            shown = styled(cell, _style_of(cell)) if title == "Action" and cell and row is not heads else cell
            cells.append(padding + shown if title.startswith(">") else shown + padding)
        lines.append(gutter.join(cells).rstrip())
    return "\n".join([styled(lines[0], "bold"), *lines[1:]])


def plain(marked: str) -> str:
    return _STYLED.sub(r"\2", marked)


def show(marked: str, stream: TextIO) -> None:
    """Rich is imported only where its colour will be seen."""
    wanted = stream.isatty() or os.environ.get("FORCE_COLOR")
    if wanted and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        from rich.style import Style

        stream.write(_STYLED.sub(lambda found: Style.parse(found[1]).render(found[2]), marked))
    else:
        stream.write(plain(marked))
    stream.flush()
