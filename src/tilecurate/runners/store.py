"""Writing under .tilecurate/. A record appears by one rename, so a kill leaves it whole or absent."""

import dataclasses
import json
import os
import shutil
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tilecurate.model.stored import STORE, StoredGrading, StoredRun
from tilecurate.runners.secrets import redacted
from tilecurate.text.source import digest


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def new_id() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:8]}"


def key_of(*parts: object) -> str:
    return digest(*map(repr, parts))[-20:]


class Store:
    def __init__(self, root: str):
        self.path = Path(root, STORE)

    def write(self, path: Path, record: Any) -> None:
        """One JSON record, from a dataclass or plain data."""
        data = (
            dataclasses.asdict(record) if dataclasses.is_dataclass(record) and not isinstance(record, type) else record
        )
        draft = path.with_name(f".{uuid.uuid4().hex}")
        self._write_bytes(draft, json.dumps(data, indent=1).encode() + b"\n")
        draft.replace(path)

    def add_run(self, folder: Path, record: StoredRun, outputs: dict[str, bytes], reasoning: str = "") -> None:
        draft = folder.with_name(f".{folder.name}")
        shutil.rmtree(draft, ignore_errors=True)
        for name, content in outputs.items():
            self._write_bytes(draft / "outputs" / name, content)
        if reasoning:
            self._write_bytes(draft / "reasoning.md", reasoning.encode(errors="replace"))
        self.write(draft / "run.json", record)
        draft.rename(folder)

    def add_grading(self, run: Path, grading: StoredGrading) -> None:
        self.write(run / "gradings" / f"{key_of(grading.judge, grading.grader_prompt)}.json", grading)

    def _write_bytes(self, path: Path, content: bytes) -> None:
        if not self.path.resolve().is_relative_to(self.path.parent) or not path.resolve().is_relative_to(
            self.path.parent
        ):
            raise OSError(f"{self.path} links out of the tile")
        if not self.path.exists():  # keeps `git status` clean; delete it to commit the runs
            self.path.mkdir(exist_ok=True)
            (self.path / ".gitignore").write_text("*\n")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.write(redacted(content))
            file.flush()
            os.fsync(file.fileno())
