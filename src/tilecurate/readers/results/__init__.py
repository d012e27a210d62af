"""Result formats, recognised by content. A new JSON format is a module and a line in JSON_FORMATS."""

from typing import Any, Protocol

from tilecurate.errors import InputError
from tilecurate.model.runs import Run
from tilecurate.readers import values
from tilecurate.readers.results import grading, plugin_eval, table_runs, tessl
from tilecurate.readers.results.context import Context
from tilecurate.readers.results.documents import json_documents
from tilecurate.readers.results.table import Table, missing_columns


class JsonFormat(Protocol):
    NAME: str

    def matches(self, document: dict[str, Any]) -> bool: ...

    def read(self, document: dict[str, Any], origin: str, context: Context) -> list[Run]: ...


JSON_FORMATS: tuple[JsonFormat, ...] = (tessl, plugin_eval, grading)


def parse_results(text: str, origin: str, context: Context) -> tuple[str, list[Run]] | None:
    """The format's name and the runs, or None for text that is not results at all."""
    if table := Table.find(text, origin):
        return table_runs.NAME, table_runs.read(table, context)
    name, runs = None, []
    for value in json_documents(text, origin):
        for document in values.mappings(value if isinstance(value, list) else [value]):
            if found := next((each for each in JSON_FORMATS if each.matches(document)), None):
                name = found.NAME
                runs += found.read(document, origin, context)
    if not name and (header := missing_columns(text)):
        raise InputError(f"there is no {header[1]} column", "A results CSV needs both.", origin, header[0])
    return (name, runs) if name else None
