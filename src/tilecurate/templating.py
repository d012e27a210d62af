"""Access to templates/, where the wording of reports, prompts and commit messages lives."""

from __future__ import annotations

import os
import tomllib
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import jinja2

_PACKAGE = os.path.dirname(__file__)
# A wheel carries the folder inside the package; a checkout has it at the top level.
_SHIPPED = os.path.join(_PACKAGE, "templates")
FOLDER = _SHIPPED if os.path.isdir(_SHIPPED) else os.path.join(_PACKAGE, "..", "..", "templates")


def source(name: str) -> str:
    with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
        return file.read()


def say(key: str, **values: Any) -> str:
    """The sentence at `topic.name` in templates/wording/, with its blanks filled."""
    topic, name = key.split(".")
    return _wording(topic)[name].format(**values)


def render(name: str, /, **values: Any) -> str:
    return environment().get_template(name).render(**values)


@cache
def environment() -> jinja2.Environment:
    import jinja2  # 40 ms that a JSON report does not need

    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER),
        autoescape=jinja2.select_autoescape(["html.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


@cache
def _wording(topic: str) -> dict[str, str]:
    return tomllib.loads(source(f"wording/{topic}.toml"))
