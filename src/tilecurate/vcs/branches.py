"""Patches written as branches of one commit each.

Every commit comes from one `git fast-import`, which touches no ref, and every branch from one
`git update-ref` transaction, so an interrupt leaves all of them or none.
"""

import hashlib
import json
import os
import re
from bisect import bisect_left
from typing import Literal, NamedTuple

from tilecurate.errors import InputError
from tilecurate.model.patch import Patch
from tilecurate.readers.files import within
from tilecurate.text.source import Source, Splice, spliced
from tilecurate.vcs.branch_names import PREFIX
from tilecurate.vcs.repository import Repository

_SEAL = "Tilecurate-Patch"
_SCRATCH = "refs/tilecurate-import"


class Proposal(NamedTuple):
    branch: str
    patch: Patch
    message: str


class Written(NamedTuple):
    status: Literal["created", "updated", "unchanged", "skipped"]
    reason: str = ""


class _Skip(Exception):
    pass


class _Commit(NamedTuple):
    message: str
    files: dict[str, bytes | None]
    """New content by path; None removes the file."""


def write_branches(repository: Repository, proposals: list[Proposal]) -> dict[str, Written]:
    return _Writer(repository, proposals).write()


def unmerged_branches(repository: Repository) -> set[str]:
    listing = repository.run("for-each-ref", "--no-merged=HEAD", "--format=%(refname:strip=2)", f"refs/heads/{PREFIX}")
    return set(os.fsdecode(listing).splitlines())


class _Writer:
    def __init__(self, repository: Repository, proposals: list[Proposal]):
        self.git, self.proposals = repository, proposals
        self.tracked = repository.files_at(repository.head)
        self.paths = sorted(self.tracked)
        edited = {repository.path_of(edit.source.path) for each in proposals for edit in each.patch.edits}
        self.blobs = repository.contents([self.tracked[path].id for path in edited & self.tracked.keys()])
        listing = repository.run("for-each-ref", "--format=%(refname) %(objectname) %(worktreepath)", "refs/heads")
        rows = [line.removeprefix("refs/heads/").split(" ", 2) for line in os.fsdecode(listing).splitlines()]
        self.tips = {row[0]: row[1] for row in rows if row[0].split("/")[0] == PREFIX}
        self.checked_out = {row[0] for row in rows if row[2:] != [""]}
        self._ancestors = {repository.head: True}

    def write(self) -> dict[str, Written]:
        if self.proposals and PREFIX in self.tips:
            remedy = f"Rename it: git branch -m {PREFIX} {PREFIX}-work"
            raise InputError(f"a branch named '{PREFIX}' blocks every branch under {PREFIX}/", remedy)
        outcomes, commits = dict[str, Written](), dict[str, _Commit]()
        untouched = self._untouched_tips()
        for branch, patch, message in self.proposals:
            try:
                files = self._files(patch)
                seal = _seal(message, {path: self._blob_id(data) for path, data in files.items()})
                outcomes[branch] = self._outcome(branch, seal, untouched)
            except _Skip as reason:
                outcomes[branch] = Written("skipped", str(reason))
            if outcomes[branch].status in ("created", "updated"):
                commits[branch] = _Commit(f"{message.strip()}\n\n{_SEAL}: {seal}\n", files)
        if commits:
            self._move_branches(dict(zip(commits, self._import(list(commits.values())), strict=True)))
        return outcomes

    def _outcome(self, branch: str, seal: str, untouched: dict[str, tuple[str, list[str]]]) -> Written:
        if branch not in self.tips:
            for other in self.tips:
                if other.startswith(f"{branch}/") or branch.startswith(f"{other}/"):
                    raise _Skip(f"the branch {other} is in its way; rename that one")
            return Written("created")
        if self.tips[branch] not in untouched:
            raise _Skip("someone has committed to this branch; delete it to get a new one")
        old_seal, paths = untouched[self.tips[branch]]
        if old_seal == seal:
            return Written("unchanged")
        if not any(within(f"{self.git.top}/{path}", self.git.root) for path in paths):
            raise _Skip("it holds another tile's patch; run this from the top of the repository for unique names")
        if branch in self.checked_out:
            raise _Skip("this branch is checked out")
        return Written("updated")

    def _files(self, patch: Patch) -> dict[str, bytes | None]:
        files: dict[str, bytes | None] = {}
        for name in patch.removals:
            path = self.git.path_of(name, follow=False)
            inside = self.paths[bisect_left(self.paths, f"{path}/") : bisect_left(self.paths, f"{path}0")]
            dirty = [other for other in sorted(self.git.uncommitted) if other.startswith(f"{path}/")]
            for each in dirty or inside or [path]:
                self._require_committed(each)
                files[each] = None
        for source, splices in patch.splices().items():
            path = self.git.path_of(source.path)
            self._require_committed(path)
            files[path] = _edited(self.blobs.get(self.tracked[path].id, b""), source, splices)
        return files

    def _require_committed(self, path: str) -> None:
        if path in self.git.uncommitted or path not in self.tracked:
            raise _Skip(f"{path} has uncommitted changes; commit or stash them")

    def _blob_id(self, data: bytes | None) -> str:
        if data is None:
            return "0" * len(self.git.head)
        algorithm = "sha1" if len(self.git.head) == 40 else "sha256"
        return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest()

    def _untouched_tips(self) -> dict[str, tuple[str, list[str]]]:
        """The seal and the files of each tip that is still the commit that was written: not added to, not amended."""
        tips = list(dict.fromkeys(self.tips.values()))
        feed = "".join(f"{tip}\n" for tip in tips).encode()
        raw = self.git.run("diff-tree", "--stdin", "-r", "-z", "--no-renames", feed=feed) if tips else b""
        changes: dict[str, dict[str, str]] = {}
        records, current = iter(os.fsdecode(raw).split("\0")), dict[str, str]()
        for record in records:
            if record.startswith(":"):
                current[next(records)] = record.split()[3]
            else:
                current = changes.setdefault(record, {})
        found = {}
        for tip, content in self.git.contents(tips).items():
            header, _, body = content.decode(errors="replace").partition("\n\n")
            message, _, seal = body.strip().rpartition(f"{_SEAL}: ")
            parents = re.findall(r"^parent (\w+)", header, re.M)
            if seal == _seal(message, changes.get(tip, {})) and len(parents) == 1 and self._is_ancestor(parents[0]):
                found[tip] = seal, list(changes.get(tip, {}))
        return found

    def _is_ancestor(self, commit: str) -> bool:
        if commit not in self._ancestors:
            self._ancestors[commit] = self.git.ask("merge-base", "--is-ancestor", commit, self.git.head) is not None
        return self._ancestors[commit]

    def _import(self, commits: list[_Commit]) -> list[str]:
        # git has no identity on a fresh CI machine, and a suggestion is worth having there too.
        committer = self.git.ask("var", "GIT_COMMITTER_IDENT")
        if not committer:
            committer = f"{PREFIX} <{PREFIX}@localhost> {self.git.ask('log', '-1', '--format=%ct')} +0000"
        author = self.git.ask("var", "GIT_AUTHOR_IDENT") or committer
        stream = []
        for mark, (message, files) in enumerate(commits, 1):
            stream.append(f"commit {_SCRATCH}\nmark :{mark}\nauthor {author}\ncommitter {committer}\n".encode())
            stream += [_data(message.encode()), f"from {self.git.head}\n".encode()]
            for path, data in files.items():
                change = "D" if data is None else f"M {self.tracked[path].mode} inline"
                stream += [f"{change} {_quoted(path)}\n".encode(), b"" if data is None else _data(data)]
            stream.append(f"\nget-mark :{mark}\nreset {_SCRATCH}\n\n".encode())
        ids = self.git.run("fast-import", "--quiet", feed=b"".join(stream)).decode().split()
        if self.git.ask("config", "--bool", "commit.gpgsign") != "true":
            return ids
        return [
            self.git.run("commit-tree", "-S", "-p", self.git.head, f"{unsigned}^{{tree}}", feed=commit.message.encode())
            .decode()
            .strip()
            for unsigned, commit in zip(ids, commits, strict=True)
        ]

    def _move_branches(self, commits: dict[str, str]) -> None:
        """Each update names the tip that was seen, so a commit made meanwhile fails it."""
        absent = "0" * len(self.git.head)
        updates = [f"update refs/heads/{name} {new} {self.tips.get(name, absent)}\n" for name, new in commits.items()]
        feed = "".join(["start\n", *updates, "commit\n"]).encode()
        self.git.run("update-ref", "-m", PREFIX, "--stdin", feed=feed)


def _seal(message: str, blobs: dict[str, str]) -> str:
    return hashlib.sha256(json.dumps([message.strip(), sorted(blobs.items())]).encode()).hexdigest()[:16]


def _edited(blob: bytes, source: Source, splices: list[Splice]) -> bytes:
    """Edit the committed bytes, whose line ends and byte order mark can differ from the text that was read."""
    encoding = json.detect_encoding(blob)
    text = blob.decode(encoding, "replace")
    if text.encode(encoding) != blob:
        raise _Skip(f"{source.path} is not UTF-8; save it so")
    if text.replace("\r\n", "\n") != source.text:
        raise _Skip(f"{source.path} differs from its committed version; commit it")
    returns = [found.start() - seen for seen, found in enumerate(re.finditer("\r\n", text))]
    newline = "\r\n" if 2 * len(returns) > text.count("\n") else "\n"
    moved = [
        Splice(start + bisect_left(returns, start), end + bisect_left(returns, end), new.replace("\n", newline))
        for start, end, new in splices
    ]
    return spliced(text, moved).encode(encoding, "backslashreplace")


def _data(content: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(content), content)


def _quoted(path: str) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(path)) + '"'
