"""The results that merged patches were made from, which say nothing about the patched scenario.

Every triage in a repository asks this, so git is started directly: GitPython takes 70 ms to import.
"""

import os
import re
import subprocess

from tilecurate.vcs import INHERITED, READ_ONLY

TRAILER = "Tilecurate-Results"
_RECENT_COMMITS = "1000"


def merged_patches(repository: str) -> dict[str, int]:
    """For each digest of results that a recent commit names, when that commit was made."""
    log = _git(repository, "log", "--no-show-signature", "-z", "-n", _RECENT_COMMITS, "--format=%ct %B")
    return {
        digest: int(commit.partition(" ")[0])
        for commit in reversed(log.split("\0"))
        for digest in re.findall(rf"^\W*{TRAILER}: (\w+)", commit, re.M)
    }


def written_after(repository: str, path: str, moment: int) -> bool:
    """A checkout gives every file a new time, so one that is as it was committed goes by its commit."""
    if not os.path.exists(path) or os.path.getmtime(path) < moment + 1:
        return False
    committed = _git(repository, "log", "--no-show-signature", "-1", "--format=%ct", "--", path).strip()
    return not committed or int(committed) > moment or bool(_git(repository, "status", "--porcelain", "--", path))


def _git(repository: str, *arguments: str) -> str:
    """Nothing where there is no git or no commit."""
    environment = {name: value for name, value in os.environ.items() if name not in INHERITED} | READ_ONLY
    try:
        done = subprocess.run(["git", *arguments], cwd=repository, env=environment, capture_output=True)
    except OSError:
        return ""
    return "" if done.returncode else done.stdout.decode(errors="replace")
