"""Small tiles cut from the bundled example, and results for them. Every score here is made up."""

import csv
import json
import shutil
import subprocess

from support.command import ROOT

EXAMPLE = ROOT / "examples" / "shipping"
FLOOR = "small-model"

UNIVERSAL = "commit-retry-fix"
LEAKING = "index-customer-emails"
GENERIC = "ship-orders-api"
BURIED = "undo-bad-release"
HEALTHY = "friday-hotfix"
OFF_TOPIC = "summarise-survey"


class Folder:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)

    def __str__(self):
        return str(self.path)

    def __truediv__(self, name):
        return self.path / name

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = content if isinstance(content, str | bytes) else json.dumps(content, indent=2) + "\n"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.path / name).read_text()

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def contents(self, without=()):
        files = (path for path in self.path.rglob("*") if path.is_file() and not set(path.parts) & set(without))
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in files}

    def git(self, *arguments, check=True):
        identity = ["-c", "user.name=Maintainer", "-c", "user.email=maintainer@example.com"]
        env = {"PATH": "/usr/bin:/bin:/usr/local/bin", "GIT_CONFIG_NOSYSTEM": "1", "HOME": str(self.path)}
        done = subprocess.run(["git", *identity, *arguments], cwd=self.path, env=env, capture_output=True, text=True)
        assert not check or not done.returncode, done.stdout + done.stderr
        return done.stdout.strip() if check else done.returncode

    def commit(self, *init_options):
        if not (self.path / ".git").exists():
            self.git("init", "-q", "-b", "main", *init_options)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Work")
        return self

    def branches(self):
        listing = self.git("for-each-ref", "--format=%(refname:short) %(objectname)", "refs/heads/tilecurate")
        return dict(line.split() for line in listing.splitlines())


class Tile(Folder):
    """The example's skills, with the named scenarios and no results."""

    def __init__(self, path, *scenarios):
        super().__init__(path)
        self.rows = []
        for name in (".tessl-plugin", "skills", *(f"evals/{each}" for each in scenarios)):
            shutil.copytree(EXAMPLE / name, path / name)

    def settings(self, text):
        self.write("tilecurate.yaml", text)
        return self

    def scenario(self, name, task, criteria):
        """Criteria are (name, description, weight)."""
        checklist = [dict(zip(("name", "description", "max_score"), each, strict=True)) for each in criteria]
        self.write(f"evals/{name}/task.md", task)
        self.write(f"evals/{name}/criteria.json", {"type": "weighted_checklist", "checklist": checklist})
        return self

    def third_criterion(self, scenario, name, description, weight):
        """In place of all but the scenario's first two."""
        kept = [tuple(each.values()) for each in self.criteria(scenario)[:2]]
        return self.scenario(scenario, self.read(f"evals/{scenario}/task.md"), [*kept, (name, description, weight)])

    def criteria(self, scenario):
        return json.loads(self.read(f"evals/{scenario}/criteria.json"))["checklist"]

    def scores(self, scenario, baseline, with_context, **columns):
        """Add runs to results.csv. A run is a percentage, or a list with one for each criterion."""
        checklist = self.criteria(scenario)
        for arm, runs in (("baseline", baseline), ("with-context", with_context)):
            for repeat, run in enumerate(runs, 1):
                for each, share in zip(checklist, _per_criterion(run, checklist), strict=True):
                    row = {"scenario": scenario, "arm": arm, "repeat": repeat, "solver": FLOOR}
                    row |= {"criterion": each["name"], "weight": each["max_score"]}
                    self.rows.append(row | {"score": each["max_score"] * share / 100} | columns)
        write_csv(self.path / "results.csv", self.rows)
        return self

    def flat(self, scenario, runs=3, **columns):
        return self.scores(scenario, [100] * runs, [100] * runs, **columns)

    def solution(self, scenario, variant, run, **more):
        checklist = self.criteria(scenario)
        results = [
            {"name": each["name"], "max_score": each["max_score"], "score": each["max_score"] * share / 100}
            for each, share in zip(checklist, _per_criterion(run, checklist), strict=True)
        ]
        return {"variant": variant, "assessmentResults": results} | more

    def tessl_scenario(self, scenario, baseline, with_context):
        arms = (("baseline", baseline), ("usage-spec", with_context))
        solutions = [self.solution(scenario, variant, run) for variant, runs in arms for run in runs]
        return {"path": f"evals/{scenario}", "task": self.read(f"evals/{scenario}/task.md"), "solutions": solutions}


def _per_criterion(run, checklist):
    return run if isinstance(run, list) else [run] * len(checklist)


def tessl_run(*scenarios, id="run-1", **attributes):
    attributes = {"status": "completed", "model": FLOOR, "scenarios": list(scenarios)} | attributes
    return {"data": {"id": id, "type": "eval-run", "attributes": attributes}}


def write_csv(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def totals(path, lifts, baseline=50, runs=1, **columns):
    """A results CSV of run totals, for scenarios that have no definition."""
    rows = [
        {"scenario": f"s{number}", "arm": arm, "repeat": repeat, "score": baseline + gain, "solver": FLOOR} | columns
        for number, lift in enumerate(lifts)
        for arm, gain in (("baseline", 0), ("with-context", lift))
        for repeat in range(1, runs + 1)
    ]
    return write_csv(path, rows)
