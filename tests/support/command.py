"""The real command, as a process of its own with an empty environment and a fresh HOME."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
TOOLS = ROOT / ".tools" / "node_modules"


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def said(self):
        """Both streams, however the lines were wrapped."""
        return " ".join(f"{self.out} {self.err}".split())

    @property
    def scenarios(self):
        return {each["name"]: each for each in self.json["scenarios"]}

    @property
    def only(self):
        (scenario,) = self.json["scenarios"]
        return scenario


class Command:
    def __init__(self, home):
        home.mkdir(exist_ok=True)
        self.home = home
        self.env = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1"}

    def words(self, *arguments):
        return [sys.executable, "-m", "tilecurate", *map(str, arguments)]

    def __call__(self, *arguments, cwd=None, feed=b"", code=0, **env):
        done = subprocess.run(
            self.words(*arguments), cwd=cwd or self.home, env=self.env | env, input=feed, capture_output=True
        )
        result = Result(done.returncode, done.stdout.decode(), done.stderr.decode())
        assert "Traceback" not in result.err, result.err
        assert code is None or result.code == code, result.said
        return result

    def report(self, *arguments, **options):
        return self(*arguments, "--format", "json", **options)

    def triage(self, *arguments, **options):
        return self.report("triage", *arguments, **options)

    def refused(self, *arguments, **options):
        """What the command says of input that it cannot use."""
        result = self(*arguments, code=2, **options)
        assert not result.out
        return result.said

    def start(self, *arguments, **env):
        pipe = subprocess.PIPE
        return subprocess.Popen(
            self.words(*arguments), cwd=self.home, env=self.env | env, stdin=pipe, stdout=pipe, stderr=pipe, text=True
        )
