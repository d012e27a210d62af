"""JSON that tilecurate wrote itself, checked against its versioned schema."""

from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from tilecurate.readers.values import mapping
from tilecurate.text.json_source import JsonSource

T = TypeVar("T")


def parse_record(shape: type[T], source: JsonSource, remedy: str, value: Any = None) -> T:
    value = source.value if value is None else value
    version = mapping(value).get("format_version")
    if isinstance(version, int) and version > 1:
        raise source.error((), f"format version {version} is newer than this release", "Upgrade tilecurate.")
    try:
        return cast(T, _adapter(cast(Any, shape)).validate_python(value))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        place = ".".join(map(str, error["loc"])) or "the document"
        raise source.error((), f"{place}: {error['msg'].lower()}", remedy) from None


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
