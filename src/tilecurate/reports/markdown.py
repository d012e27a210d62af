"""Markdown that is safe to post as a pull request comment."""

from typing import Any

from tilecurate.templating import render
from tilecurate.text.display import count, fenced, inert, interval, listed, markdown, number

# GitHub refuses a comment of more than 65,536 characters.
_LONGEST = 65_000


def render_markdown(template: str, /, **values: Any) -> str:
    """Templates cut their lists at `most` entries, which is halved until the whole fits."""
    most = 1000
    while True:
        text = render(
            template,
            md=markdown,
            block=_block,
            count=count,
            listed=listed,
            number=number,
            span=interval,
            most=most,
            **values,
        )
        if len(text) <= _LONGEST or most <= 1:
            return text
        most //= 2


def _block(text: str, language: str = "") -> str:
    return fenced(inert(text if len(text) < 8000 else text[:8000] + "\n..."), language)
