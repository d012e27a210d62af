"""What is wrong with an input, where, and what to do about it."""

from typing import NamedTuple


class Problem(NamedTuple):
    message: str
    remedy: str = ""
    path: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.path and self.line else self.path
        return " ".join(filter(None, (place and f"{place}:", f"{self.message}.", self.remedy)))


class InputError(Exception):
    """Input that cannot be used. The command line prints it and exits 2."""

    def __init__(self, message: str, remedy: str = "", path: str | None = None, line: int | None = None):
        self.problem = Problem(message, remedy, path, line)
        super().__init__(str(self.problem))


class LimitError(InputError):
    """Input past a count in `limits`. It ends the command, where other errors cost one file."""
