"""`audit` and `lock`. Every score is made up."""

import json
import shutil

import pytest
from support.tiles import BURIED, FLOOR, HEALTHY, UNIVERSAL, totals, write_csv

LIFTS = [40, 0, 10, 20, 30]


@pytest.fixture
def audit(cli):
    return lambda *arguments, code=0: cli.report("audit", *arguments, code=code).json


def results(cli, *files):
    return [word for name, lifts, columns in files for word in ("--results", totals(cli.home / name, lifts, **columns))]


def test_the_suites_figures_need_no_tile(cli, audit):
    report = audit(*results(cli, ("r.csv", LIFTS, {"cost_usd": 0.5})))
    (suite,) = report["suites"]
    # t(0.975, 4) * sqrt(1000 + 625) / 5 = 22.38
    assert (suite["lift"], suite["low"], suite["high"], suite["headroom"]) == (20, -2.38, 42.38, 50)
    assert suite["top"] == {"scenario": "s0", "lift": 40, "mean_without": 15}
    assert {row["scenario"]: row["mean_without"] for row in suite["leave_one_out"]}["s1"] == 25
    assert (suite["usage"]["baseline"]["cost_usd"], suite["repeat_sd"]) == (0.5, None)
    assert report["summary"][0].startswith("The evidence does not show that the tile helps")


def test_a_gap_inside_the_noise_is_no_ranking_and_inversions_are_marked(cli, audit):
    files = ("a.csv", LIFTS, {"solver": "a"}), ("b.csv", [-20, 0, 10, 20, 30], {"solver": "b"})
    (pair,) = audit(*results(cli, *files))["solvers"]
    assert (pair["difference"], pair["gains_more"]) == (12, None)
    assert pair["inversions"] == [{"scenario": "s0", "lifts": [40, -20]}]


@pytest.mark.parametrize(("columns", "ranked"), [({}, "a"), ({"study": "other"}, None), ({"temperature": 1}, None)])
def test_solvers_are_ranked_only_when_all_else_is_equal(cli, audit, columns, ranked):
    files = ("a.csv", [45] * 5, {"solver": "a"}), ("b.csv", [0] * 5, {"solver": "b"} | columns)
    assert audit(*results(cli, *files))["solvers"][0]["gains_more"] == ranked


def test_failed_runs_are_left_out_and_also_shown_as_scored(cli, audit):
    rows = [("baseline", 50, ""), ("with", 90, ""), ("with", 0, "timeout")]
    path = write_csv(cli.home / "r.csv", [{"scenario": "x", "arm": a, "score": s, "status": t} for a, s, t in rows])
    (suite,) = audit("--results", path)["suites"]
    assert (suite["lift"], suite["failed"]) == (40, {"runs": 1, "statuses": {"timeout": 1}, "lift_as_scored": -5})


def test_judges_are_compared_on_the_same_decisions(audit, make_tile):
    tile = make_tile(BURIED).scores(BURIED, [[0, 0, 100]], [100], judge="small-judge")
    report = audit(tile.scores(BURIED, [[0, 100, 100]], [100], judge="other"))
    (pair,) = report["agreement"]
    assert (pair["exact"], pair["kappa"], pair["pass_everything"]) == (83.33, 0.571, 66.67)
    assert pair["band_changes"] == [{"scenario": BURIED, "bands": ["healthy", "weak"]}]


def test_a_judge_of_the_solvers_family_is_warned_of(cli):
    assert (
        "of one family"
        in cli("audit", *results(cli, ("r.csv", LIFTS, {"solver": "glm-5.1", "judge": "zai/GLM-6"}))).said
    )


def test_each_decision_that_a_verdict_hangs_on_does_change_it_when_corrected(audit, make_tile):
    tile = (
        make_tile(BURIED, UNIVERSAL).scores(BURIED, [[0, 0, 100]], [100], domain="ops").flat(UNIVERSAL, 1, domain="git")
    )
    (suite,) = audit(tile)["suites"]
    assert {row["domain"]: row["lift"] for row in suite["domains"]} == {"git": 0, "ops": 60}
    assert suite["trace"] == audit(tile)["suites"][0]["trace"] != []
    bands = {row["name"]: row["lift"]["band"] for row in suite["scenarios"]}
    assert suite["hinges"]
    recorded = tile.read("results.csv")
    for hinge in suite["hinges"][:3]:
        row = {key: hinge[key] for key in ("scenario", "arm", "repeat", "criterion")}
        path = write_csv(tile / "fix.csv", [row | {"score": f"{hinge['changed_to']:.0%}"}])
        (after,) = audit(tile, "--corrections", path)["suites"]
        band = next(each["lift"]["band"] for each in after["scenarios"] if each["name"] == hinge["scenario"])
        assert band == hinge["band_then"] != bands[hinge["scenario"]]
        assert (after["lift"], after["as_recorded"]["lift"]) == (hinge["mean_then"], 30)
    assert tile.read("results.csv") == recorded


def test_a_correction_that_matches_no_decision_is_an_error(cli, make_tile):
    tile = make_tile(BURIED).flat(BURIED)
    path = tile.write("fix.csv", f"scenario,arm,repeat,criterion,verdict\n{BURIED},with,9,Announces it,fail\n")
    assert "fix.csv:2: this correction matches no decision" in cli.refused("audit", tile, "--corrections", path)


def test_a_family_counts_once_and_difficulty_is_no_weight(audit, make_tile):
    tile = make_tile(HEALTHY, UNIVERSAL).flat(UNIVERSAL)
    shutil.copytree(tile / f"evals/{HEALTHY}", tile / "evals/twin")
    report = audit(tile.scores(HEALTHY, [10], [100]).scores("twin", [10], [100]))
    assert (report["suites"][0]["lift"], report["likely_families"]) == (60, [[HEALTHY, "twin"]])
    report = audit(tile.settings(f"scenarios: {{twin: {{family: {HEALTHY}, difficulty: hard}}}}"))
    assert (report["suites"][0]["lift"], report["likely_families"]) == (45, [])


@pytest.mark.parametrize(
    ("must", "score", "valid"), [("pass", 90, True), ("pass", 89, False), ("fail", 10, True), ("fail", 11, False)]
)
def test_canaries_void_a_run_and_count_in_no_mean(audit, make_tile, must, score, valid):
    tile = make_tile(HEALTHY, UNIVERSAL).scores(HEALTHY, [20], [100]).scores(UNIVERSAL, [0], [score])
    report = audit(tile.settings(f"scenarios: {{{UNIVERSAL}: {{canary: {must}}}}}"), code=int(not valid))
    assert (report["valid"], report["suites"][0]["lift"]) == (valid, 80)


class TestLock:
    @pytest.fixture
    def tile(self, cli, make_tile):
        tile = make_tile(UNIVERSAL).settings(f"floor: {FLOOR}\nconditions: {{temperature: 0, tools: [Read, Write]}}")
        cli("lock", tile)
        return tile

    def stated(self, tile, **changes):
        fields = {"prompt": tile.read(f"evals/{UNIVERSAL}/task.md"), "tools": "Write, Read", "temperature": "0.0"}
        return fields | dict.fromkeys(("sandbox_image", "grader_prompt", "tool_output_budget"), "default") | changes

    def test_it_has_a_version_and_does_not_change_by_itself(self, cli, tile):
        written = tile.read("tilecurate.lock")
        cli("lock", tile)
        assert (json.loads(written)["format_version"], tile.read("tilecurate.lock")) == (1, written)

    def test_runs_that_keep_to_it(self, cli, audit, tile):
        assert audit(tile.flat(UNIVERSAL, **self.stated(tile)))["valid"]
        assert cli.triage(tile).only["action"] == "retire"

    @pytest.mark.parametrize(
        "field", ["prompt", "tools", "sandbox_image", "grader_prompt", "temperature", "tool_output_budget"]
    )
    def test_runs_that_differ_are_void(self, cli, audit, tile, field):
        report = audit(tile.flat(UNIVERSAL, **self.stated(tile, **{field: "1"})), code=1)
        assert field in report["suites"][0]["void"]
        assert cli.triage(tile).only["action"] == "recheck"

    def test_an_incomplete_score_file_is_refused(self, cli, tile):
        tile.flat(UNIVERSAL, **self.stated(tile, tools="", temperature=""))
        assert "results.csv:2: does not state tools, temperature" in cli.refused("audit", tile)

    def test_without_it_what_is_unstated_is_named(self, audit, make_tile):
        (suite,) = audit(make_tile(UNIVERSAL).flat(UNIVERSAL, temperature=0))["suites"]
        assert suite["unstated"] == ["prompt", "tools", "sandbox_image", "grader_prompt", "tool_output_budget"]

    def test_a_newer_version_asks_for_an_upgrade(self, cli, tile):
        tile.edit("tilecurate.lock", '"format_version": 1', '"format_version": 2')
        assert "Upgrade tilecurate" in cli.refused("triage", tile)
