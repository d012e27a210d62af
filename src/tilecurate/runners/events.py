"""Reading what agents and models print."""

import contextlib
import json
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from tilecurate.errors import InputError
from tilecurate.readers import values
from tilecurate.readers.results.documents import json_documents
from tilecurate.runners.backend import Reply, RunFailed
from tilecurate.text.display import one_line

Shape = TypeVar("Shape", bound=BaseModel)


def json_lines(text: str) -> list[dict[str, Any]]:
    """The events of a JSONL stream, without the warnings that some CLIs print between them."""
    events = []
    for line in text.split("\n"):
        with contextlib.suppress(ValueError, RecursionError):
            events.append(json.loads(line))
    return values.mappings(events)


def parsed_reply(reply: Reply, shape: type[Shape], who: str) -> Shape:
    """The last JSON document of a model's reply: one that thinks aloud gives its answer at the end."""
    try:
        return shape.model_validate([None, *json_documents(reply.text, who)][-1])
    except (InputError, ValidationError):
        raise RunFailed(f"the {who}'s reply could not be parsed: '{one_line(reply.text, 80)}'", reply.cost) from None
