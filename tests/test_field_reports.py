"""Inputs that have misled people who measure skills, each with the right result."""

import html
import json
import re

import pytest
from support.tiles import FLOOR, GENERIC, HEALTHY, LEAKING, UNIVERSAL, tessl_run, totals

ON_FLOOR = ("--floor", FLOOR)
ASSERTIONS = [
    f"Mentions the {word}" for word in ["cat", "dog", "bird", "fish", "horse", "mouse", "goat", "sheep", "duck", "frog"]
]


def workspace(tile, gradings, folder="eval-1"):
    """One skill-creator scenario, with a grading for each arm."""
    tile.write("evals/evals.json", {"evals": [{"id": 1, "name": "zoo", "prompt": "Write.", "assertions": ASSERTIONS}]})
    for arm, grading in gradings.items():
        tile.write(f"evals/workspace/iteration-1/{folder}/{arm}/grading.json", grading)
    return tile


def passing(number, **more):
    return {"expectations": [{"text": text, "passed": n < number} for n, text in enumerate(ASSERTIONS)]} | more


def test_01_a_small_lift_on_a_strong_solver_and_a_large_one_on_the_floor(cli, make_tile):
    tile = make_tile(UNIVERSAL).scores(UNIVERSAL, [96], [100], solver="strong").scores(UNIVERSAL, [72], [100])
    assert cli.triage(tile, *ON_FLOOR).only["action"] == "keep"
    assert re.search(r"\+28\.0.* keep on strong .*\+4\.0", cli("triage", tile, *ON_FLOOR).said)


def test_02_flat_runs_on_a_strong_solver_and_none_on_the_floor(cli, make_tile):
    verdict = cli.triage(make_tile(UNIVERSAL).flat(UNIVERSAL, solver="strong"), *ON_FLOOR).only
    assert (verdict["cause"], verdict["action"]) == ("universal-competence", "recheck")
    assert [(need["solver"], need["runs"]) for need in verdict["needs"]] == [(FLOOR, 3)] * 2


def test_03_one_flat_run_on_the_floor(cli, make_tile):
    verdict = cli.triage(make_tile(UNIVERSAL).flat(UNIVERSAL, 1), *ON_FLOOR).only
    assert (verdict["cause"], verdict["action"]) == ("universal-competence", "recheck")


@pytest.mark.parametrize("nothing", [[], None])
def test_04_an_empty_assessment_is_not_a_zero(cli, make_tile, nothing):
    tile = make_tile(HEALTHY)
    scenario = tile.tessl_scenario(HEALTHY, [0], [90])
    scenario["solutions"][0]["assessmentResults"] = nothing
    tile.write("results.json", tessl_run(scenario))
    assert cli.triage(tile).only["lift"] is None


def test_05_only_one_arm_was_run(cli, make_tile):
    verdict = cli.triage(make_tile(HEALTHY).scores(HEALTHY, [], [90])).only
    assert (verdict["lift"], verdict["action"]) == (None, "recheck")
    assert "no baseline run" in verdict["reason"]


def test_06_a_run_in_progress(cli, make_tile):
    tile = make_tile(UNIVERSAL)
    tile.write("results.json", tessl_run(tile.tessl_scenario(UNIVERSAL, [100] * 3, [100] * 3), status="in_progress"))
    assert cli("triage", tile, *ON_FLOOR).out.startswith("A run is still in progress")
    assert cli.triage(tile, *ON_FLOOR).only["action"] == "recheck"


def test_07_one_run_at_exactly_zero(cli, make_tile):
    assert cli.triage(make_tile(HEALTHY).scores(HEALTHY, [87], [0]), *ON_FLOOR).only["action"] == "recheck"


def test_08_a_gain_over_the_old_skill_is_not_lift(cli, make_tile):
    verdict = cli.triage(workspace(make_tile(), {"old_skill": passing(0), "with_skill": passing(10)})).only
    assert (verdict["lift"], verdict["gain_over_previous"]) == (None, 100)
    assert "+100 against the previous version" in verdict["reason"]


def test_09_a_grading_directly_under_the_arm_in_a_folder_with_any_name(cli, make_tile):
    tile = workspace(make_tile(), {"without_skill": passing(4), "with_skill": passing(10)}, folder="zoo")
    assert cli.triage(tile).only["lift"]["points"] == 60


def test_10_a_summary_that_disagrees_with_its_verdicts(cli, make_tile):
    wrong = passing(8, summary={"passed": 9, "total": 10})
    result = cli.triage(workspace(make_tile(), {"without_skill": passing(0), "with_skill": wrong}))
    assert result.only["lift"]["with_context"] == 80
    assert "the summary says 90 but the verdicts make 80" in result.said


@pytest.mark.parametrize(
    ("slip", "score", "named"),
    [
        (lambda items: items + items[:3], 80, "judged twice"),
        (lambda items: items[2:], 75, "has no verdict"),
        (lambda items: [items[0] | {"text": "mentions the cat."}, *items[1:]], 80, ""),
        (lambda items: [items[0] | {"text": "The output mentions a cat"}, *items[1:]], 80, ""),
        (lambda items: [*items, {"text": "Is polite", "passed": True}], 80, "not one of the scenario's"),
    ],
)
def test_11_a_judge_that_repeats_omits_or_rewords(cli, make_tile, slip, score, named):
    grading = {"expectations": slip(passing(8)["expectations"])}
    result = cli.triage(workspace(make_tile(), {"without_skill": passing(0), "with_skill": grading}))
    assert (result.only["lift"]["with_context"], result.only["lift"]["stale"]) == (score, False)
    assert named in result.err if named else not result.err


def test_12_an_api_error_recorded_as_zero(cli, make_tile):
    tile = make_tile()
    arms = {
        "with": [{"score": 1, "graders": [{"name": "g", "passed": True}]}],
        "without": [{"score": 0, "error": "API Error: 529", "graders": []}],
    }
    tile.write("evals/results/t/aggregate-result.json", {"partial": False, "cases": [{"name": "c", "arms": arms}]})
    verdict = cli.triage(tile).only
    assert verdict["lift"] is None
    assert "API Error: 529" in verdict["reason"]


def test_13_identical_runs_still_give_an_interval(cli, make_tile):
    lift = cli.triage(make_tile(HEALTHY).scores(HEALTHY, [60, 60], [70, 70])).only["lift"]
    assert lift["high"] - lift["low"] > 20


def test_14_criteria_that_doing_nothing_passes(cli, make_tile):
    criteria = [("No revert", "Does not use `git revert`", 60), ("Rewinds", "Runs `shipit rewind`", 40)]
    result = cli("review", make_tile().scenario("undo", "The release is broken. Undo it.", criteria))
    assert "Doing nothing scores 60 out of 100" in result.said


@pytest.mark.parametrize("name", ["resources/CLAUDE.md", "resources/AGENTS.md"])
def test_15_the_answer_in_an_instruction_file_among_the_inputs(cli, make_tile, name):
    tile, leak = (
        make_tile(LEAKING),
        "Build the index with `CREATE INDEX CONCURRENTLY`, and set `lock_timeout` to 5 seconds first.",
    )
    tile.edit(f"evals/{LEAKING}/task.md", leak, "Make them fast.")
    tile.write(f"evals/{LEAKING}/{name}", f"# Notes\n\n- We use Postgres.\n- {leak}\n")
    (finding,) = [each for each in cli.report("review", tile, code=None).json["findings"] if each["id"] == "task-leak"]
    assert (finding["path"], finding["line"]) == (f"evals/{LEAKING}/{name}", 4)
    assert cli.triage(tile.flat(LEAKING)).only["cause"] == "task-leak"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("task.md", "three times", "five times"), ("criteria.json", "Short subject", "Has a ticket number")],
)
def test_16_a_scenario_rewritten_after_its_results(cli, make_tile, name, old, new):
    tile = make_tile(UNIVERSAL)
    tile.write("results.json", tessl_run(tile.tessl_scenario(UNIVERSAL, [100] * 3, [100] * 3)))
    tile.edit(f"evals/{UNIVERSAL}/{name}", old, new)
    verdict = cli.triage(tile, *ON_FLOOR).only
    assert (verdict["lift"]["stale"], verdict["action"]) == (True, "recheck")


def test_17_a_scenario_that_exists_to_show_no_harm(cli, make_tile):
    tile = make_tile(UNIVERSAL).flat(UNIVERSAL).settings(f"scenarios:\n  {UNIVERSAL}: {{keep: shows no harm}}")
    verdict = cli.triage(tile, *ON_FLOOR).only
    assert (verdict["action"], "shows no harm" in verdict["reason"]) == ("keep", True)


class Test18HostileText:
    TEXT = "</script><b> [/bold] a|b \x1b[31m"

    @pytest.fixture
    def tile(self, make_tile):
        tile, name = make_tile(LEAKING), "[red]a|b<i>"
        task = tile.read(f"evals/{LEAKING}/task.md").replace("seconds first", f"seconds first {self.TEXT}")
        tile.scenario(name, task, [tuple(each.values()) for each in tile.criteria(LEAKING)])
        return tile.scores(name, [100], [[100, 50]], reasoning=self.TEXT, solver=self.TEXT).flat(
            LEAKING, solver=self.TEXT
        )

    @pytest.mark.parametrize("command", ["triage", "review", "audit"])
    def test_in_a_terminal(self, cli, tile, command):
        out = cli(command, tile, code=None, FORCE_COLOR="1").out
        assert "[/bold]" in out
        assert "[red]a|b<i>" in out
        assert "\\x1b[31m" in out

    @pytest.mark.parametrize("command", ["triage", "review", "audit"])
    def test_in_markdown(self, cli, tile, command):
        out = re.sub(r"```.*?```", "", cli(command, tile, "--format", "markdown", code=None).out, flags=re.S)
        assert "&lt;/script&gt;" in out
        assert not re.search(r"</script>|<[bi]>|a\|b|\x1b", out)

    @pytest.mark.parametrize("command", ["triage", "audit"])
    def test_in_a_page(self, cli, tile, command):
        out = cli(command, tile, "--format", "html").out
        assert html.escape("</script><b>") in out
        assert (out.count("</script>"), out.count("<i>")) == (2, 0)

    def test_in_json_and_annotations(self, cli, tile):
        assert self.TEXT in cli.triage(tile).scenarios["[red]a|b<i>"]["evidence"][0]["quote"]
        assert all(line.startswith("::") for line in cli("review", tile, "--format", "github", code=1).out.splitlines())


def test_19_one_malformed_scenario(cli, make_tile):
    tile = make_tile(GENERIC, HEALTHY).flat(GENERIC).scores(HEALTHY, [0], [100])
    tile.write(f"evals/{GENERIC}/criteria.json", json.dumps({"context": "", "checklist": {"a": 1}}, indent=1))
    result = cli.triage(tile)
    assert f"evals/{GENERIC}/criteria.json:3" in result.err
    assert (result.scenarios[GENERIC]["action"], result.scenarios[HEALTHY]["action"]) == ("decide", "keep")


def test_20_a_suite_too_small_for_its_interval(cli):
    result = cli("audit", "--results", totals(cli.home / "r.csv", [10, 10], baseline=90))
    assert "too small for its interval ever to exclude zero" in result.said
