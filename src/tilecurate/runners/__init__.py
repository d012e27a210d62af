"""Backends that run a solver or a judge. A new one is a module and a line in RUNNERS."""

from collections.abc import Callable

from tilecurate.errors import InputError
from tilecurate.model.settings import Settings
from tilecurate.runners.api import Api
from tilecurate.runners.backend import Backend
from tilecurate.runners.claude import Claude
from tilecurate.runners.codex import Codex
from tilecurate.runners.tessl import Tessl

RUNNERS: dict[str, Callable[[Settings], Backend | Tessl]] = {
    "tessl": Tessl,
    "claude": Claude,
    "codex": Codex,
    "api": Api,
}


def open_runner(name: str | None, settings: Settings) -> Backend | Tessl:
    remedy = f"Pass --runner, or set `runner:` in tilecurate.yaml, to one of: {', '.join(RUNNERS)}."
    if not name or name.lower() not in RUNNERS:
        raise InputError(f"there is no runner '{name}'" if name else "no runner is named", remedy)
    return RUNNERS[name.lower()](settings)


def open_backend(name: str | None, settings: Settings) -> Backend:
    """A runner that can answer a prompt of ours, as a judge or an advisor must."""
    runner = open_runner(name, settings)
    if isinstance(runner, Tessl):
        remedy = "Pass --runner claude, codex or api, or set `judge_runner:` in tilecurate.yaml."
        raise InputError("the tessl runner only runs whole scenarios", remedy)
    return runner
