"""`verify` and `regrade`, against a scripted endpoint."""

import json
import re

import pytest
from support.model_server import grade, work_from
from support.tiles import BURIED, FLOOR, GENERIC, HEALTHY, LEAKING

SETTINGS = f"floor: {FLOOR}\nrunner: api\njudge: the-judge\n"
KNOWN_ANYWAY = "`CREATE INDEX CONCURRENTLY` `lock_timeout`"


def outcome(cli, tile, *names, code=0):
    (experiment,) = cli.report("verify", tile, *names, "--yes", code=code).json["experiments"]
    return experiment["hypothesis"], experiment["outcome"]


def judging_canaries(request):
    """The scripted judge, which also looks for a canary where a criterion quotes a rollout rule."""
    material, verdicts = request.document("task"), json.loads(grade(request))
    for asked, verdict in zip(material["criteria"], verdicts["criteria"], strict=True):
        if re.search("canary|5xx", asked["criterion"]) and "canary" not in material["work"]["_reply.md"]:
            verdict["verdict"] = "fail"
    return json.dumps(verdicts)


def test_a_leak_is_confirmed_when_baseline_falls_and_with_context_holds(cli, make_tile, api):
    tile = make_tile(LEAKING).settings(SETTINGS).flat(LEAKING)
    before = tile.contents()
    assert outcome(cli, tile) == ("task-leak", "confirmed")
    assert tile.contents(without=[".tilecurate"]) == before
    verdict = cli.triage(tile).only
    assert (verdict["action"], verdict["decided_by"]) == ("fix-task", "experiment")
    assert {each["points"] for each in (verdict["lift"], *verdict["other_lifts"])} == {0}


def test_a_refuted_leak_gives_way_to_the_next_cause(cli, make_tile, api):
    tile = make_tile(LEAKING).settings(SETTINGS).flat(LEAKING)
    api.solver = lambda request: KNOWN_ANYWAY
    assert outcome(cli, tile, code=1) == ("task-leak", "refuted")
    verdict = cli.triage(tile).only
    assert verdict["cause"] == "universal-competence"
    assert any("refuted" in note for note in verdict["notes"])
    assert "task-leak]" not in cli("review", tile).out


def test_an_outcome_lapses_when_the_scenario_changes(cli, make_tile, api):
    tile = make_tile(LEAKING).settings(SETTINGS).flat(LEAKING)
    api.solver = lambda request: KNOWN_ANYWAY
    outcome(cli, tile, code=1)
    tile.edit(f"evals/{LEAKING}/task.md", "forty", "fifty")
    assert cli.triage(tile).only["decided_by"] == "rules"


def test_it_is_undecided_when_both_arms_fall(cli, make_tile, api):
    tile = make_tile(LEAKING).settings(SETTINGS).flat(LEAKING)
    api.solver = lambda request: KNOWN_ANYWAY if "rows. Build the index with" in request.text else "No idea."
    assert outcome(cli, tile) == ("task-leak", "undecided")
    assert cli.triage(tile).only["action"] == "fix-task"


def test_a_finished_experiment_is_not_paid_for_twice(cli, make_tile, api):
    tile = make_tile(LEAKING).settings(SETTINGS).flat(LEAKING)
    outcome(cli, tile)
    api.requests.clear()
    assert outcome(cli, tile) == ("task-leak", "confirmed")
    assert not api.requests


@pytest.mark.parametrize(("baseline", "expected"), [("Ship it.", "confirmed"), ("Use a canary.", "refuted")])
def test_new_criteria_are_tested_on_stored_outputs_with_no_solver_run(cli, make_tile, api, baseline, expected):
    tile = make_tile(GENERIC).settings(SETTINGS)
    api.solver = lambda request: "Use a canary." if "Rollout rules" in request.text else baseline
    api.judge = judging_canaries
    cli("recheck", tile, "--yes")
    api.requests.clear()
    assert outcome(cli, tile, code=int(expected == "refuted")) == ("generic-criteria", expected)
    assert {request.role for request in api.requests} == {"judge"}
    assert (cli.triage(tile).only["action"] == "rewrite-criteria") == (expected == "confirmed")


@pytest.mark.parametrize(
    ("obeys", "expected", "then"), [(True, "confirmed", "fix-skill"), (False, "refuted", "decide")]
)
def test_a_skill_fix_runs_the_with_context_arm_on_the_patched_skill(cli, make_tile, api, obeys, expected, then):
    tile = make_tile(BURIED).settings(SETTINGS).scores(BURIED, [[100, 0, 0]] * 3, [[100, 100, 0]] * 3)

    def solver(request):
        told_plainly = obeys and "rollback, pin the bad build" in request.text
        work = work_from(request) + " shipit rewind --to last-green"
        return work if told_plainly else work.replace("shipit quarantine", "")

    api.solver = solver
    assert outcome(cli, tile, BURIED, code=int(not obeys)) == ("skill", expected)
    assert all("rollback, pin the bad build" in request.text for request in api.seen_by("solver")[2:])
    assert cli.triage(tile).only["action"] == then


def test_a_dry_run_and_an_unknown_name_spend_nothing(cli, make_tile, api):
    tile = make_tile(LEAKING, HEALTHY).settings(SETTINGS).flat(LEAKING).scores(HEALTHY, [0], [100])
    assert [each["scenario"] for each in cli.report("verify", tile, "--dry-run").json["plan"]] == [LEAKING]
    assert "names no scenarios" in cli.refused("verify", tile, "no-such", "--yes")
    assert "no patch" in cli("verify", HEALTHY, "--yes", cwd=tile.path).said
    assert not api.requests


def test_regrade_gives_audit_a_second_judge_of_the_same_runs(cli, make_tile, api):
    tile = make_tile(BURIED, HEALTHY).settings(SETTINGS)
    made = cli.report("recheck", tile, "--yes").json["runs"]
    api.requests.clear()
    api.judge = lambda request: grade(request).replace('"fail"', '"partial"')
    assert cli.report("regrade", tile, "--judge", "other", "--yes").json["outputs"] == made
    assert {(request.role, request.body["model"]) for request in api.requests} == {("judge", "other")}

    audit = cli.report("audit", tile).json
    lifts = {suite["judge"]: suite["lift"] for suite in audit["suites"]}
    assert lifts["other"] == pytest.approx(lifts["the-judge"] / 2)
    assert audit["agreement"][0]["exact"] < 100
    lead = cli.triage(tile).scenarios[BURIED]["lift"]
    assert (lead["judge"], lead["runs"]["baseline"]) == ("the-judge", 1)
    assert cli.report("regrade", tile, "--judge", "other", "--yes").json["outputs"] == 0


def test_regrade_reads_a_workspace_without_showing_the_judge_its_scores(cli, make_tile, api):
    tile = make_tile()
    tile.write(
        "skills/deploy/evals/evals.json", {"evals": [{"id": 1, "prompt": "Ship.", "expectations": ["Has `abc`"]}]}
    )
    for arm, text in (("with_skill", "abc"), ("without_skill", "xyz")):
        folder = f"skills/deploy-workspace/iteration-1/eval-1/{arm}/outputs"
        tile.write(f"{folder}/plan.md", text)
        tile.write(f"{folder}/grading.json", {"expectations": [{"text": "Has `abc`", "passed": True}]})
    cli("regrade", tile, "--judge", "other", "--runner", "api", "--yes")
    assert [list(request.document("task")["work"]) for request in api.requests] == [["plan.md"]] * 2
    assert {suite["judge"]: suite["lift"] for suite in cli.report("audit", tile).json["suites"]} == {
        None: 0,
        "other": 100,
    }
