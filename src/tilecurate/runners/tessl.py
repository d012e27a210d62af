"""Tessl's hosted service, through its CLI. It runs both arms and judges them itself.

Tested against a stand-in program only: the real CLI could not be installed where this was written.
"""

import json
import time
from pathlib import Path

from tilecurate.errors import InputError
from tilecurate.model.runs import Run
from tilecurate.model.settings import Settings
from tilecurate.readers import values
from tilecurate.readers.files import Files
from tilecurate.readers.results import tessl as payloads
from tilecurate.readers.results.context import Context
from tilecurate.readers.results.documents import json_documents
from tilecurate.runners.backend import File, RunFailed, stated_conditions
from tilecurate.runners.process import pause, run_program
from tilecurate.runners.workdir import scratch, write_files

_LONGEST_POLL = 20
_QUEUE_ALLOWANCE = 4
"""A hosted pair waits in a queue and runs two arms and their judge, so it gets this many timeouts."""


class Tessl:
    name = payloads.HARNESS

    def __init__(self, settings: Settings):
        self.settings = settings

    def conditions(self) -> dict[str, str]:
        return stated_conditions()

    def knows_cost(self, model: str) -> bool:
        return False

    def submit(self, tile: dict[str, File], model: str, judge: str | None) -> str:
        """Start one fresh pair on a tile that holds one scenario, and return the run's id."""
        with scratch() as folder:
            write_files(folder, tile)
            command = ["eval", "run", str(folder), "--agent", "claude", "--model", model]
            command += ["--scorer-agent", "claude", "--scorer-model", judge] if judge else []
            # Without -f the service replays a cached baseline, which would be no new evidence.
            receipt = self._call([*command, "-n", "1", "-f", "--yes", "--json"])
        if not (run_id := values.text(receipt, "evalRunId")) or run_id.startswith("-"):
            raise RunFailed("tessl printed no evalRunId; see `tessl eval list` before running this again")
        return run_id

    def collect(self, run_id: str) -> list[Run]:
        deadline, wait = time.monotonic() + _QUEUE_ALLOWANCE * self.settings.timeout, 0.25
        while not payloads.is_finished(payload := self._call(["eval", "view", run_id, "--json"])):
            if time.monotonic() > deadline:
                raise RunFailed(f"the Tessl run {run_id} is not finished; run this again to go on waiting")
            pause(wait := min(2 * wait, _LONGEST_POLL))
        try:
            return payloads.read(payload, run_id, Context(Files("/", "/", []))) if payloads.matches(payload) else []
        except InputError as error:
            raise RunFailed(error.problem.message) from None

    def _call(self, arguments: list[str]) -> dict[str, object]:
        # The CLI finds the user's workspace from the folder that it is started in.
        done = run_program(["tessl", *arguments], str(Path.cwd()), self.settings.timeout)
        try:
            found = [
                each
                for value in json_documents(done.out, "tessl")
                for each in values.mappings([value]) or values.mappings(value)
            ]
        except InputError:
            found = []
        error = values.text(values.mapping(found[-1].get("error")), "message") if found else None
        if error or not found:
            raise RunFailed(f"tessl failed: {error or done.complaint}")
        return found[-1]


def manifest(name: str, rules: list[str]) -> File:
    described = {"name": name, "version": "0.0.0", "description": "Staged by tilecurate", "private": True}
    return File(json.dumps(described | {"skills": "skills"} | ({"rules": rules} if rules else {})).encode())
