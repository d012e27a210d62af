"""`review --base`, the pre-commit hook and the GitHub Action, on real repositories."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML
from support.command import ROOT
from support.tiles import BURIED, EXAMPLE, GENERIC, HEALTHY, LEAKING, UNIVERSAL, Folder, Tile


@pytest.fixture
def repo(tmp_path):
    """A tile below the top of its repository, on a branch."""
    top = Folder(tmp_path / "top")
    top.tile = Tile(top / "plugins/ship", BURIED, GENERIC, UNIVERSAL)
    top.commit().git("checkout", "-qb", "work")
    return top


def add(repo, name):
    shutil.copytree(EXAMPLE / f"evals/{name}", repo.tile / f"evals/{name}")
    return repo


def reviewed(cli, repo):
    return set(cli.report("review", repo.tile, "--base", "main", code=None).scenarios)


def test_nothing_changed(cli, repo):
    assert "Reviewed 0 scenarios changed since main: no findings" in cli("review", repo.tile, "--base", "main").said


def test_committed_uncommitted_and_untracked_changes(cli, repo):
    add(repo, HEALTHY).commit()
    add(repo, LEAKING).tile.edit(f"evals/{UNIVERSAL}/task.md", "three", "four")
    assert reviewed(cli, repo) == {HEALTHY, LEAKING, UNIVERSAL}


def test_what_the_base_has_gained_since_is_not_ours(cli, repo):
    repo.git("checkout", "-q", "main")
    repo.tile.edit(f"evals/{UNIVERSAL}/task.md", "three", "four")
    repo.commit().git("checkout", "-q", "work")
    assert reviewed(cli, repo) == set()


def test_a_scenario_whose_grounding_changed(cli, repo):
    repo.tile.edit("skills/deploy/SKILL.md", "shipit rewind --to last-green", "shipit back")
    assert reviewed(cli, repo) == {BURIED}


def test_an_edit_to_a_skill_that_no_criterion_rests_on(cli, repo):
    repo.tile.edit("skills/deploy/SKILL.md", "Background is in", "More is in")
    assert reviewed(cli, repo) == set()


def test_a_deletion_that_leaves_a_skill_without_a_scenario(cli, repo):
    shutil.rmtree(repo.tile / f"evals/{UNIVERSAL}")
    assert "No scenario tests the skill commits" in cli("review", repo.tile, "--base", "main").said


def test_only_the_changed_entry_of_an_evals_json(cli, repo):
    evals = [{"id": number, "prompt": f"Ship build {number}.", "assertions": ["Uses a canary"]} for number in (1, 2)]
    repo.tile.write("evals/evals.json", {"evals": evals})
    repo.commit().git("branch", "-f", "main")
    repo.tile.edit("evals/evals.json", "build 2", "release 2")
    assert reviewed(cli, repo) == {"eval-2"}


@pytest.mark.parametrize("ref", ["no-such", "--output=owned"])
def test_a_base_that_is_no_commit(cli, repo, ref):
    before = repo.contents()
    assert "is not a commit" in cli.refused("review", repo.tile, f"--base={ref}")
    assert repo.contents() == before


def test_the_hook_stops_a_commit_that_adds_a_leak(repo):
    (hook,) = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")
    command = shlex.join([sys.executable, "-m", *hook["entry"].split(), *hook["args"]])
    repo.write(".git/hooks/pre-commit", f"#!/bin/sh\nexec {command}\n").chmod(0o755)
    add(repo, HEALTHY).commit()
    add(repo, LEAKING).git("add", "-A")
    assert repo.git("commit", "-m", "Leak", check=False) == 1


def test_the_actions_review_step_annotates_and_fails(cli, repo):
    step = YAML(typ="safe").load(ROOT / "action.yml")["runs"]["steps"][-1]
    (cli.home / "tilecurate").symlink_to(Path(sys.executable).parents[1])
    runner = {"RUNNER_TEMP": str(cli.home), "GITHUB_STEP_SUMMARY": str(cli.home / "summary.md")}
    inputs = {"TILE": "plugins/ship", "BASE": "main", "RESULTS": "", "SARIF": str(cli.home / "a b.sarif")}
    assert set(inputs) == set(step["env"])
    script = ["bash", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(
        script, cwd=add(repo, LEAKING).path, env=cli.env | runner | inputs, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stdout.startswith(f"::error file=plugins/ship/evals/{LEAKING}/task.md,line=3,")
    assert "task-leak" in (cli.home / "summary.md").read_text()
    assert f"plugins/ship/evals/{LEAKING}/task.md" in (cli.home / "a b.sarif").read_text()
