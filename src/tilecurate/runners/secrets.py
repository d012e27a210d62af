"""Keeping the environment's keys out of files and messages. Servers echo them in errors, and agents can print them."""

import os
import re
from typing import AnyStr

_SECRET_NAME = re.compile(r"KEY|TOKEN(?!S)|SECRET|PASSWORD|CREDENTIAL", re.I)
_SHORTEST = 8


def redacted(content: AnyStr) -> AnyStr:
    keys = [value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    for key in sorted((key for key in keys if len(key) >= _SHORTEST), key=len, reverse=True):
        if isinstance(content, bytes):
            content = content.replace(os.fsencode(key), b"[redacted]")
        else:
            content = content.replace(key, "[redacted]")
    return content


def without_secrets() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not _SECRET_NAME.search(name)}
