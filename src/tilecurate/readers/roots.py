"""Finding the tile from any folder inside it."""

import os
import re

MANIFESTS = (".tessl-plugin/plugin.json", "tile.json", ".claude-plugin/plugin.json")
SETTINGS_FILES = ("tilecurate.yaml", "tilecurate.yml")
EVALS_FOLDER = re.compile(r"evals?(?:[-_].*)?$", re.I)
ITERATION = re.compile(r"iteration[-_ ]?(\d{1,9})", re.I)


def ancestors(path: str) -> list[str]:
    """The path itself, then each folder above it."""
    found = [path]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found


def repository_of(folder: str) -> str | None:
    return next((path for path in ancestors(folder) if _has(path, ".git")), None)


def find_root(start: str) -> str | None:
    chain = ancestors(start)
    if repository := repository_of(start):
        chain = chain[: chain.index(repository) + 1]
    # A manifest or a skill among a scenario's fixtures is not the tile.
    inside = [i for i, path in enumerate(chain) if _has(path, "task.md") and _has(path, "criteria.json")]
    chain = chain[max(inside, default=-1) + 1 :] or chain
    for path in chain:
        if _has(path, *MANIFESTS, *SETTINGS_FILES) or (_has(path, "skills") and _has(path, "evals")):
            return path
    for path in chain:
        if path.endswith("-workspace") and _has(skill := path.removesuffix("-workspace"), "SKILL.md"):
            return skill
        suites = _has(path, "evals", "eval/scenarios", "evals-regression", "evals-reference")
        # Outside a repository, a stray evals/ far above must not capture an unrelated folder.
        if suites and (repository or path == start or _belongs_to_a_tile(chain[: chain.index(path) + 1])):
            return path
    return next((path for path in chain if _has(path, "SKILL.md")), None)


def _belongs_to_a_tile(chain: list[str]) -> bool:
    names = map(os.path.basename, chain[:-1])
    return any(name == "skills" or EVALS_FOLDER.match(name) for name in names) or any(
        _has(path, "SKILL.md") for path in chain
    )


def _has(folder: str, *names: str) -> bool:
    return any(os.path.exists(f"{folder}/{name}") for name in names)
