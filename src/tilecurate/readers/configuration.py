"""The settings and the lock that govern each tile: its own, else the nearest above it in the repository."""

import os

from tilecurate import limits
from tilecurate.errors import InputError
from tilecurate.model.lock import LOCK_FILE, Lock
from tilecurate.model.settings import Settings, SettingsFile
from tilecurate.readers.files import Files, within
from tilecurate.readers.roots import SETTINGS_FILES, ancestors


class Configuration:
    def __init__(self, files: Files):
        self.files = files
        self.loaded: dict[str, SettingsFile] = {}
        self._defaults = SettingsFile(Settings(), None, {})

    def at(self, folder: str) -> SettingsFile:
        path = self._nearest(folder, SETTINGS_FILES)
        if not path:
            return self._defaults
        if path not in self.loaded:
            from tilecurate.readers.settings_file import parse_settings  # pydantic takes 100 ms to import

            settings, lines = parse_settings(self.files.source(path, limits.YAML_BYTES))
            self._resolve_paths(settings, path)
            self.loaded[path] = SettingsFile(settings, self.files.name(path), lines)
        return self.loaded[path]

    def lock_at(self, folder: str) -> tuple[Lock | None, str]:
        path = self._nearest(folder, (LOCK_FILE,))
        if not path:
            return None, folder
        from tilecurate.readers.records import parse_record

        lock = parse_record(Lock, self.files.json(path), "Delete it and run `tilecurate lock`.")
        return lock, os.path.dirname(path)

    def _nearest(self, folder: str, names: tuple[str, ...]) -> str | None:
        chain = [path for path in ancestors(folder) if within(path, self.files.boundary)]
        return next(filter(None, (self.files.existing(path, name) for path in chain for name in names)), None)

    def _resolve_paths(self, settings: Settings, path: str) -> None:
        folder, name = os.path.dirname(path), self.files.name(path)
        written = [settings.results] if isinstance(settings.results, str) else settings.results
        settings.results = [place for entry in written if (place := self.files.follow(folder, entry, name))]
        settings.exclude = [os.path.normpath(f"{folder}/{entry}") for entry in settings.exclude]
        if settings.corrections:
            settings.corrections = self.files.follow(folder, settings.corrections, name)
            if not settings.corrections:  # a verdict without them could be wrong
                raise InputError("the corrections file cannot be read", "Correct its path.", name)
