"""Running another program with a time limit, and stopping it with everything that it started."""

import contextlib
import os
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import NamedTuple

from tilecurate.runners.backend import RunFailed
from tilecurate.runners.secrets import redacted
from tilecurate.text.display import one_line

# These would tell a solver where the tile is, or point its git at the user's repository.
_WITHHELD = ("PWD", "OLDPWD", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "CLAUDECODE")

stopping = threading.Event()
_running: set[subprocess.Popen[str]] = set()


class Stopped(Exception):
    """The user interrupted. What was cut short is not recorded."""


class Finished(NamedTuple):
    status: int
    out: str
    error: str

    @property
    def complaint(self) -> str:
        return one_line(redacted(self.error.strip() or self.out.strip())[-300:]) or f"exit status {self.status}"


def run_program(
    command: list[str], folder: str, timeout: float, feed: str = "", environment: dict[str, str] | None = None
) -> Finished:
    program = shutil.which(command[0])
    if not program:
        raise RunFailed(f"`{command[0]}` is not on the PATH; install it, or choose another --runner")
    if stopping.is_set():
        raise Stopped
    passed = {name: value for name, value in (environment or os.environ).items() if name not in _WITHHELD}
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            [os.path.abspath(program), *command[1:]],
            cwd=folder,
            env=passed,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise RunFailed(f"`{command[0]}` could not be started: {error}") from None
    _running.add(process)
    with process:
        try:
            out, complaints = process.communicate(feed, timeout)
        except subprocess.TimeoutExpired:
            raise RunFailed(f"`{command[0]}` timed out after {timeout:g} s; raise `timeout:` in the settings") from None
        finally:
            _kill(process)
            _running.discard(process)
    if stopping.is_set() and process.returncode:
        raise Stopped
    return Finished(process.returncode, out, complaints)


def pause(seconds: float) -> None:
    if stopping.wait(seconds):
        raise Stopped


@contextlib.contextmanager
def interruptible(pool: Executor) -> Iterator[None]:
    """On Ctrl-C, SIGTERM or an error, start nothing more and stop what is running: it would go on spending."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except BaseException:
        stopping.set()
        pool.shutdown(wait=False, cancel_futures=True)
        for process in list(_running):
            _kill(process)
        raise
    finally:
        signal.signal(signal.SIGTERM, previous)


def _kill(process: subprocess.Popen[str]) -> None:
    with contextlib.suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
