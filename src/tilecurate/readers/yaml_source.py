"""YAML as nodes that know their place. Tags are never constructed and aliases never expanded."""

from typing import Any

from tilecurate import limits
from tilecurate.errors import InputError
from tilecurate.text.fields import YamlField
from tilecurate.text.source import Source


class Node:
    def __init__(self, source: Source, node: Any, offset: int):
        self.source, self._node, self._offset = source, node, offset

    @property
    def kind(self) -> str:
        """`mapping`, `sequence`, `scalar`, or `null` for an empty value."""
        return "null" if self._node is None or str(self._node.tag).endswith(":null") else str(self._node.id)

    @property
    def line(self) -> int:
        return self.source.line_at(self._offset + (self._node.start_mark.index if self._node else 0))

    @property
    def text(self) -> str:
        return str(self._node.value) if self.kind == "scalar" else ""

    def pairs(self) -> list[tuple["Node", "Node"]]:
        pairs = self._node.value if self.kind == "mapping" else []
        return [(self._child(key), self._child(value)) for key, value in pairs]

    def items(self) -> list["Node"]:
        return [self._child(item) for item in self._node.value] if self.kind == "sequence" else []

    def __getitem__(self, name: str) -> "Node":
        return next((value for key, value in self.pairs() if key.text == name), self._child(None))

    def field(self) -> YamlField | None:
        if not self.text.strip():
            return None
        start, end = self._node.start_mark.index, self._node.end_mark.index
        return YamlField(self.source, self._offset + start, self._offset + end, self.text)

    def _child(self, node: Any) -> "Node":
        return Node(self.source, node, self._offset)


def parse_yaml(source: Source, start: int = 0, end: int | None = None) -> Node:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    text = source.text[start:end]
    if len(text) > limits.YAML_BYTES:
        raise InputError(f"YAML past the limit of {limits.YAML_BYTES // limits.KB} KB", "", source.path)
    try:
        return Node(source, YAML(typ="safe", pure=True).compose(text), start)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        message = f"not valid YAML: {getattr(error, 'problem', None) or 'it holds a control character'}"
        remedy = "Indent with spaces, and quote text that holds a colon."
        raise InputError(message, remedy, source.path, mark and source.line_at(start + mark.index)) from None
    except RecursionError:
        raise InputError("YAML nested too deeply", "Real files nest under 20 levels.", source.path) from None
