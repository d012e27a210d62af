"""The results CSV, as a harness writes it or a spreadsheet saves it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tilecurate import limits
from tilecurate.errors import InputError

_COLUMN_NAMES = {
    "max_score": "weight",
    "cost": "cost_usd",
    "prompt_text": "prompt",
    "tool_allowlist": "tools",
    "sandbox_image_digest": "sandbox_image",
    "sandbox_digest": "sandbox_image",
}
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,2})?", re.I)
_NO_VALUE = frozenset({"", "-", "–", "—", "n/a", "na", "#n/a", "nan", "null", "none"})
_HEADER_LINES = 30


class Row(NamedTuple):
    cells: dict[str, str]
    origin: str
    line: int

    def error(self, message: str, remedy: str) -> InputError:
        return InputError(message, remedy, self.origin, self.line)

    def text(self, column: str) -> str:
        cell = self.cells.get(column, "")
        return "" if len(cell) < 5 and cell.lower() in _NO_VALUE else cell

    def number(self, column: str) -> float | None:
        if not (cell := self.text(column)):
            return None
        if cell.isascii() and cell.isdigit() and len(cell) < 15:
            return float(cell)
        bare = cell.removeprefix("'").strip("%$ \xa0\u202f").removesuffix("USD").strip()
        if len(bare) > 30 or not _NUMBER.fullmatch(bare):
            raise self.error(f"the {column} '{cell[:40]}' is not a number", "Write it as 87.5, or leave it empty.")
        return float(bare.replace(",", "."))


class Table:
    """The rows below a header that names `scenario` and `arm`."""

    def __init__(self, text: str, origin: str, header_line: int, separator: str):
        self.text, self.origin, self.header_line, self.separator = text, origin, header_line, separator

    @classmethod
    def find(cls, text: str, origin: str) -> "Table | None":
        for number, line in enumerate(_first_lines(text), 1):
            for separator in ",;\t|" if "scenario" in line.lower() else "":
                if {"scenario", "arm"} <= set(_columns(line.split(separator))):
                    return cls(text, origin, number, separator)
        return None

    def __iter__(self) -> Iterator[Row]:
        if self.text.count("\n") > limits.TABLE_ROWS:
            raise InputError(f"more than the limit of {limits.TABLE_ROWS:,} lines", "Split it.", self.origin)
        lines = io.StringIO(self.text, newline=None)
        for _ in range(self.header_line - 1):
            next(lines)
        csv.field_size_limit(limits.TEXT_BYTES)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        line = self.header_line
        try:
            columns = _columns(next(reader))
            self._check_header(columns)
            line += 1
            for cells in reader:
                row = Row(dict(zip(columns, map(str.strip, cells), strict=False)), self.origin, line)
                line = self.header_line + reader.line_num
                if len(cells) > len(columns) and any(map(str.strip, cells[len(columns) :])):
                    message = f"{len(cells)} cells under {len(columns)} columns"
                    raise row.error(message, f"Put quotes around a cell that holds '{self.separator}'.")
                if self._is_data(row):
                    yield row
        except csv.Error as error:
            raise InputError(f"not valid CSV ({error})", "Check the quotes in this row.", self.origin, line) from None

    def _check_header(self, columns: list[str]) -> None:
        place = self.origin, self.header_line
        if "score" not in columns and "verdict" not in columns:
            raise InputError("there is no 'score' or 'verdict' column", "Add one.", *place)
        uses = Counter(columns)
        for name in ("scenario", "arm", "score", "verdict", "criterion", "weight", "solver", "judge", "repeat"):
            if uses[name] > 1:
                raise InputError(f"there are two '{name}' columns", "Rename or remove one.", *place)

    def _is_data(self, row: Row) -> bool:
        """Not an empty row, a repeated header, a footnote or a spreadsheet's totals."""
        scenario, arm = row.cells.get("scenario", ""), row.cells.get("arm", "")
        if arm:
            return arm.lower() != "arm" and bool(arm.strip("-:"))
        filled = [cell for cell in row.cells.values() if cell]
        return len(filled) > 1 and not re.match(
            r"(?i)#|(grand |sub)?totals?\b|average|mean|sum\b", scenario or filled[0]
        )


def missing_columns(text: str) -> tuple[int, str] | None:
    """For a table that is nearly a results file: its header's line, and what it lacks."""
    for number, line in enumerate(_first_lines(text), 1):
        columns = set(_columns(re.split("[,;\t]", line)))
        if len(columns & {"scenario", "arm", "score", "verdict", "criterion", "solver"}) >= 2:
            return number, " or ".join(f"'{name}'" for name in ("scenario", "arm") if name not in columns)
    return None


def _first_lines(text: str) -> list[str]:
    return re.split("[\r\n]", text[:20_000], maxsplit=_HEADER_LINES)[:_HEADER_LINES]


def _columns(cells: list[str]) -> list[str]:
    names = [re.sub(r"[\s-]+", "_", re.sub(r"\(%\)|[()%\"]", "", cell).strip().lower()) for cell in cells]
    return [_COLUMN_NAMES.get(name, name) for name in names]
