"""The package as users get it, and the docs' agreement with the code."""

import re
import shutil
import subprocess
import sys

import pytest
from generate import generated
from support.command import ROOT
from support.tiles import EXAMPLE, Folder

from tilecurate import __version__
from tilecurate.model.settings import Settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_gives_the_same_reports(cli, tmp_path, source):
    clone, venv = Folder(tmp_path / "clone"), tmp_path / "venv"
    for name in ("src", "templates", "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, clone / name)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    pip, target = [sys.executable, "-m", "pip", "--quiet"], f"git+{clone.commit().path.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, clone.path], check=True)
        (target,) = tmp_path.glob("*.whl")
    subprocess.run(
        [*pip, "--python", venv / "bin/python", "install", "-c", ROOT / "requirements.lock", target], check=True
    )
    shutil.rmtree(clone.path)
    for options in (["--diff"], ["--format", "html"]):
        installed = subprocess.check_output(
            [venv / "bin/tilecurate", "triage", EXAMPLE, *options], env=cli.env, text=True
        )
        assert installed == cli("triage", EXAMPLE, *options).out


def test_version_and_completion(cli):
    assert cli("--version").out == f"tilecurate {__version__}\n"
    completed = cli(_TILECURATE_COMPLETE="complete_bash", COMP_WORDS="tilecurate re", COMP_CWORD="1")
    assert completed.out.split() == ["review", "recheck", "regrade"]


def test_a_wrong_call_exits_2(cli):
    assert "--floor" in cli.refused("triage", "--flor", "m")
    cli.refused("triage", "--format", "sarif")


@pytest.mark.parametrize(("name", "text"), generated().items(), ids=list(generated()))
def test_generated_docs_are_current(name, text):
    assert (ROOT / "docs" / name).read_text() == text, "run `make docs`"


def test_every_setting_is_in_the_docs():
    page = (ROOT / "docs/settings.md").read_text()
    assert [name for name in Settings.__dataclass_fields__ if f"| `{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
