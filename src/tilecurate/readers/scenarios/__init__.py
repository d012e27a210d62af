"""Scenario layouts. A new one is a module with these two functions, and a line in LAYOUTS."""

from typing import Protocol

from tilecurate.model.tile import Scenario, Tile
from tilecurate.readers.files import Files, Folder
from tilecurate.readers.scenarios import plugin_eval, skill_creator, tessl


class Layout(Protocol):
    OWNS_FOLDER: bool
    """Whether everything below a matching folder is that scenario's own."""

    def matches(self, folder: Folder, under_evals: bool) -> bool: ...

    def read(self, folder: Folder, tile: Tile, files: Files) -> list[Scenario]:
        """A scenario that is malformed comes back with its `problem` set."""


LAYOUTS: tuple[Layout, ...] = (tessl, plugin_eval, skill_creator)
