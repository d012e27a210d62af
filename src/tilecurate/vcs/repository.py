"""Plumbing commands, through GitPython's wrapper: its object layer fails on SHA-256 and reftable."""

import os
import tempfile
from functools import cached_property
from typing import Any, NamedTuple

from tilecurate.errors import InputError
from tilecurate.readers.files import real, within
from tilecurate.vcs import INHERITED, READ_ONLY


class Blob(NamedTuple):
    mode: str
    id: str


class Repository:
    def __init__(self, root: str, needed_for: str):
        try:
            import git  # 70 ms that only --branches and --base need
        except ImportError:
            raise InputError(f"{needed_for} needs git", "Install it and put it on the PATH.") from None
        for name in INHERITED:
            os.environ.pop(name, None)
        self.root = root
        self._git: Any = git.Git(root)
        status, top, error = self._execute("rev-parse", "--show-toplevel")
        if status:
            remedy = "Run `git init` and commit the tile." if "not a git repo" in error else error
            raise InputError(f"{needed_for} needs a git repository", remedy, root)
        self.top = real(os.fsdecode(top).removesuffix("\n"))
        self._git = git.Git(self.top)
        head = self.commit("HEAD")
        if not head:
            raise InputError(f"{needed_for} needs a commit to start from", "Commit the tile first.", root)
        self.head = head

    def _execute(self, *arguments: str, feed: bytes | None = None) -> tuple[int, bytes, str]:
        with tempfile.TemporaryFile() as stream:
            stream.write(feed or b"")
            stream.seek(0)
            status, out, error = self._git.execute(
                ["git", *arguments],
                istream=stream,
                env=READ_ONLY,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
            )
        return status, out, error

    def run(self, *arguments: str, feed: bytes | None = None) -> bytes:
        status, out, error = self._execute(*arguments, feed=feed)
        if status:
            raise InputError(f"git {arguments[0]} failed", error.strip(), self.top)
        return out

    def ask(self, *arguments: str) -> str | None:
        """The output of a command whose failure is an answer."""
        status, out, _ = self._execute(*arguments)
        return None if status else out.decode(errors="replace").strip()

    def records(self, *arguments: str) -> list[str]:
        """The output of a command that was given -z."""
        return [os.fsdecode(record) for record in self.run(*arguments).split(b"\0") if record]

    def commit(self, ref: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def path_of(self, name: str, follow: bool = True) -> str:
        """git's path for a file that the project names. An edit goes to a link's target; a removal does not."""
        path = os.path.normpath(f"{self.root}/{name}")
        path = real(path) if follow else f"{real(os.path.dirname(path))}/{os.path.basename(path)}"
        return path[len(self.top) + 1 :] if within(path, self.top) else name

    def files_at(self, commit: str) -> dict[str, Blob]:
        entries = (record.split("\t", 1) for record in self.records("ls-tree", "-r", "-z", commit))
        return {path: Blob(*details.split()[::2]) for details, path in entries}

    def contents(self, ids: list[str]) -> dict[str, bytes]:
        out = self.run("cat-file", "--batch", feed="".join(f"{each}\n" for each in ids).encode()) if ids else b""
        found, at = {}, 0
        for each in ids:
            header_end = out.index(b"\n", at)
            size = out[at:header_end].split()[-1]
            at = header_end + 1
            if size.isdigit():
                found[each], at = out[at : at + int(size)], at + int(size) + 1
        return found

    @cached_property
    def uncommitted(self) -> set[str]:
        records = self.records("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return {record[3:] for record in records}
