"""Real tiles and results, read in place from ../shared/data. Scores for the Tessl tiles are made up here."""

import json
import random
import shutil
import subprocess
import sys

import pytest
from support.command import SHARED
from support.tiles import FLOOR, Folder, write_csv

from tilecurate.readers.project import read_project

TILES = sorted(path.name for path in (SHARED / "data/tiles").glob("*")) or ["absent"]


def made_up_results(root, path):
    """Each scenario is flat, healthy, or fails one criterion in both arms."""
    rng, rows = random.Random(1), []
    for scenario in read_project(str(root)).scenarios:
        kind = rng.choice(["flat", "flat", "failing", "healthy"])
        failing = rng.sample(scenario.criteria, (len(scenario.criteria) + 2) // 3) if kind == "failing" else []
        for arm in ("baseline", "with-context"):
            for repeat in range(3):
                for criterion in scenario.criteria:
                    fails = criterion in failing or (kind, arm) == ("healthy", "baseline")
                    row = {"scenario": scenario.path, "arm": arm, "repeat": repeat, "criterion": criterion.name}
                    rows.append(row | {"verdict": "fail" if fails else "pass", "solver": FLOOR})
    return write_csv(path, rows)


def merge_all(repo, scenarios):
    """Only two edits to the same lines of one file may conflict."""
    for each in scenarios:
        if each["branch"] and repo.git("merge", "--no-edit", each["branch"], check=False):
            conflicts = repo.git("diff", "--name-only", "--diff-filter=U").split("\n")
            assert all(name.endswith("evals.json") for name in conflicts), each["branch"]
            repo.git("merge", "--abort")


def assert_quotes_are_in_their_files(root, scenarios):
    for cited in (cited for each in scenarios for cited in each["evidence"]):
        lines = (root / cited["path"]).read_text().split("\n")[cited["line"] - 1 :]
        assert cited["quote"] in "\n".join(lines[: cited["quote"].count("\n") + 1])


@pytest.mark.parametrize("name", TILES)
def test_branches_on_a_real_tile_merge_and_the_tile_reads_back(cli, data, tmp_path, name):
    repo = Folder(shutil.copytree(data / "tiles" / name, tmp_path / "repo", copy_function=shutil.copyfile))
    subprocess.run(["chmod", "-R", "u+w", repo.path], check=True)
    results = made_up_results(repo.commit(), tmp_path / "results.csv")
    before = {each.path: sum(one.weight for one in each.criteria) for each in read_project(str(repo)).scenarios}
    report = cli.triage(repo, "--results", results, "--floor", FLOOR, "--branches").json
    assert (report["unmatched"], len(report["scenarios"])) == ([], len(before))
    assert_quotes_are_in_their_files(repo, report["scenarios"])

    merge_all(repo, report["scenarios"])
    after = read_project(str(repo)).scenarios
    retired = {each["path"] for each in report["scenarios"] if each["action"] == "retire"}
    assert not [each.problem for each in after if each.problem]
    assert {each.path: sum(one.weight for one in each.criteria) for each in after} == {
        path: weight for path, weight in before.items() if path not in retired
    }


def arms(report, *names):
    lifts = {name: next(each["lift"] for key, each in report.scenarios.items() if name in key) for name in names}
    return {name: lift and (lift["baseline"], lift["with_context"]) for name, lift in lifts.items()}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("raddue__crucible", {"intermittent-failure": (90, 100), "obvious-encoding-bug": (54.55, 100)}),
        ("Arindam200__nebius-skills", {"eval-0-": (40, 100), "eval-4-": (40, 40), "eval-2-": None}),
        ("kimsanguine__AI_PM_Skills", {"3-tier-research-system": (60, 100)}),
    ],
)
def test_a_skill_creator_repository_triages_with_one_command(cli, data, tmp_path, name, expected):
    repo = Folder(shutil.copytree(data / "skill-creator" / name, tmp_path / "repo", copy_function=shutil.copyfile))
    subprocess.run(["chmod", "-R", "u+w", repo.path], check=True)
    report = cli.triage("--branches", cwd=repo.commit().path)
    assert arms(report, *expected) == expected
    assert_quotes_are_in_their_files(repo, report.json["scenarios"])

    counted = sum(each["runs"] for each in report.json["read"]["results"])
    excused = [each["path"] for each in report.json["problems"] if "not counted" in each["message"]]
    gradings = [path.relative_to(repo.path).as_posix() for path in repo.path.rglob("grading.json")]
    assert counted == sum(not any(f"{path}/".startswith(f"{place}/") for place in excused) for path in gradings)

    merge_all(repo, report.json["scenarios"])
    assert len(cli.triage(repo).scenarios) == len(report.scenarios)


def test_real_output_of_claude_plugin_eval(cli, data):
    report = cli.triage(data / "claude-plugin-eval")
    assert arms(report, "ceiling", "house-format", "errored") == {
        "ceiling": (100, 100),
        "house-format": (0, 100),
        "errored": None,
    }


PAPER = {
    "glm-5.3-flash": (93.83, 98.75, 4.92, -1.90, 11.74, 8),
    "claude-opus-5-5": (87.19, 97.81, 10.63, 1.27, 19.98, 5),
    "gpt-5.5": (93.28, 99.38, 6.09, -0.12, 12.31, 7),
}
BOOTSTRAP = {"glm-5.3-flash": [0.31, 10.86], "claude-opus-5-5": [3.44, 19.14], "gpt-5.5": [1.56, 11.09]}


def test_the_audit_reproduces_the_published_study(cli, data):
    report = cli.report("audit", "--results", data / "paper/decisions.csv").json
    for suite in report["suites"]:
        figures = tuple(suite[key] for key in ("baseline", "with_context", "lift", "low", "high", "ceiling"))
        assert figures == pytest.approx(PAPER[suite["judge"]], abs=0.011)
        assert suite["bootstrap"] == pytest.approx(BOOTSTRAP[suite["judge"]], abs=0.4)
    assert (report["suites"][0]["top"]["lift"], report["suites"][0]["top"]["mean_without"]) == (42.5, 2.42)
    agreement = [(round(pair["exact"], 1), round(pair["kappa"], 2)) for pair in report["agreement"][:2]]
    assert agreement == [(91.8, 0.64), (95.7, 0.72)]


def test_the_studys_one_correction(cli, data):
    paper = data / "paper"
    suite = cli.report("audit", "--results", paper / "decisions.csv", "--corrections", paper / "correction.csv").json[
        "suites"
    ][0]
    assert (suite["lift"], suite["as_recorded"]["lift"]) == (4.61, 4.92)
    assert suite["bootstrap"][0] == pytest.approx(-0.23, abs=0.3)


def test_studies_are_kept_apart_and_failed_runs_shown(cli, data):
    report = cli.report("audit", "--results", data / "paper/runs-by-solver.csv").json
    assert len({suite["study"] for suite in report["suites"]}) == 7
    assert sum(suite["runs"] for suite in report["suites"]) == 703
    assert any(
        suite["failed"]["runs"] and suite["failed"]["lift_as_scored"] != suite["lift"] for suite in report["suites"]
    )
    assert not any(pair["gains_more"] for pair in report["solvers"] if not pair["comparable"])


def test_the_diagnosis_meets_its_targets_on_the_labelled_cases(cli, data):
    """A guard against regressions. The shipped weights have seen these tiles; docs/measurements.md leaves each out."""
    scorer = [sys.executable, "-B", SHARED / "tools/score_diagnosis.py", "--command", " ".join(cli.words())]
    printed = subprocess.run(scorer, env=cli.env, capture_output=True, text=True, check=True).stdout
    score = json.loads(printed[printed.index("{") :])
    assert score["errors"] == 0
    assert score["cause_accuracy"] >= 80
    assert score["wrong_retires"] <= 5
    assert score["owner_accuracy"] >= 75
    assert min(score["leak_cited"], score["prescription_cited"]) >= 70
    assert score["leak_ranking"] >= 80
