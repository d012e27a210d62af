"""The files that a scenario hands to its solver."""

import os

from tilecurate import limits
from tilecurate.model.tile import Fixture, Scenario
from tilecurate.readers.files import Files

_MOST_TEXTS = 40


def add_fixtures(scenario: Scenario, place: str | None, install_at: str, files: Files) -> None:
    """Add a file, or every file of a folder. The first few small ones are read, to look for leaks."""
    if place is None:
        scenario.missing_inputs = True
        return
    paths = [place] if os.path.isfile(place) else [p for inner in files.walk(place) for p in inner.paths()]
    known = {fixture.path for fixture in scenario.fixtures}
    for path in paths:
        if files.name(path) in known:
            continue
        install_path = os.path.normpath(install_at + path[len(place) :]).replace(os.sep, "/")
        parts = [part for part in install_path.split("/") if part not in ("", ".", "..")]
        scenario.fixtures.append(Fixture(files.name(path), "/".join(parts) or os.path.basename(path)))
        wanted = len(scenario.fixture_texts) < _MOST_TEXTS or path.endswith(("CLAUDE.md", "AGENTS.md"))
        if wanted and os.path.getsize(path) <= limits.OUTPUT_BYTES:
            source = files.source(path)
            if "\0" not in source.text:
                scenario.fixture_texts.append(source)
