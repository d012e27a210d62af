"""The fresh folder that a local agent works in."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tilecurate import limits
from tilecurate.runners.backend import File, Job, RunFailed
from tilecurate.runners.process import run_program
from tilecurate.runners.secrets import without_secrets

CHANGES_FILE = "_changes.md"
DOCS_FOLDER = ".tile-docs"
_NOT_OUTPUT = {".git", ".claude", ".agents", ".codex", DOCS_FOLDER, "node_modules", ".venv", "__pycache__"}
_MOST_OUTPUTS = 200


@contextmanager
def scratch(parent: Path | None = None) -> Iterator[Path]:
    # The name reaches the solver, so it says nothing of evals or of the arm.
    with tempfile.TemporaryDirectory(prefix="work-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def write_files(folder: Path, files: dict[str, File]) -> None:
    for name, file in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.content)
        path.chmod(0o755 if file.executable else 0o644)


class Workdir:
    def __init__(self, path: Path, job: Job, timeout: float):
        self.path = path
        write_files(path, job.inputs)
        for script in job.setup_scripts:
            with scratch() as elsewhere:
                (elsewhere / "setup.sh").write_bytes(script)
                done = run_program(["bash", str(elsewhere / "setup.sh")], str(path), timeout, "", without_secrets())
            if done.status:
                raise RunFailed(f"the scenario's setup script failed: {done.complaint}")
        self._before = self._contents()

    def outputs(self) -> dict[str, bytes]:
        """What the solver wrote or changed, and a note of the inputs that it left alone or deleted."""
        after = self._contents()
        changed = [name for name, content in after.items() if self._before.get(name) != content]
        found = {name: after[name] for name in changed[:_MOST_OUTPUTS]}
        fates = {
            name: "deleted" if name not in after else "edited" if name in changed else "unchanged"
            for name in self._before
        }
        if fates:
            found[CHANGES_FILE] = "".join(f"- input {name}: {fate}\n" for name, fate in fates.items()).encode(
                errors="replace"
            )
        return found

    def _contents(self) -> dict[str, bytes]:
        found = {}
        for folder, inner, names in os.walk(self.path):
            inner[:] = sorted(set(inner) - _NOT_OUTPUT)
            for path in (Path(folder, name) for name in sorted(names)):
                if path.is_file() and not path.is_symlink():
                    with path.open("rb") as file:
                        found[path.relative_to(self.path).as_posix()] = file.read(limits.OUTPUT_BYTES)
        return found
