"""Results in each format, as programs write them and as people save them."""

import json

import pytest
from support.tiles import FLOOR, HEALTHY, LEAKING, UNIVERSAL, tessl_run

CLEAN = "scenario,arm,repeat,score\nx,baseline,1,62.5\nx,baseline,2,37.5\nx,with-context,1,100\n"


def means(scenario):
    lift = scenario["lift"]
    return lift["baseline"], lift["with_context"], lift["runs"]["baseline"]


class TestCsv:
    @pytest.mark.parametrize(
        "saved",
        [
            CLEAN.encode(),
            CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
            CLEAN.replace(",", "\t").encode("utf-16"),
            CLEAN.replace(",", ";").replace(".", ",").encode(),
            b'Scenario, Arm, Repeat, Score (%)\nx,Without_Skill,1,"62,5%"\nX,WITHOUT,2,37.5 %\nx,With Context,1,100%\n',
            f"Results for May,,,\n,,,\n{CLEAN},,,\n\nTotal,,,200\n".encode(),
            b"scenario,arm,score\nx,baseline,62.5\nx,baseline,37.5\nx,usage-spec,100\n",
            b"scenario,arm,score,status\nx,baseline,50,\nx,baseline,50,ok\nx,baseline,0,timeout\nx,baseline,,\nx,with,100,\n",
        ],
    )
    def test_however_it_was_saved(self, cli, saved):
        report = cli.triage("--results", "-", feed=saved)
        assert means(report.only) == (50, 100, 2)
        assert report.json["unmatched"] == ["x"]

    def test_verdicts_take_their_weights_from_the_criteria(self, cli, make_tile):
        tile = make_tile(UNIVERSAL)
        names = [each["name"] for each in tile.criteria(UNIVERSAL)]
        rows = [
            f"{UNIVERSAL},baseline,{name},{verdict}"
            for name, verdict in zip(names, ("Partial", "PASS", "fail"), strict=True)
        ]
        tile.write(
            "results.csv",
            "\n".join(["scenario,arm,criterion,verdict", *rows, *(f"{UNIVERSAL},with,{n},pass" for n in names)]),
        )
        assert means(cli.triage(tile).only) == (50, 100, 1)

    @pytest.mark.parametrize(
        ("saved", "message"),
        [
            (CLEAN.replace("37.5", "lots"), ":3: the score 'lots' is not a number"),
            (CLEAN.replace("37.5", "137"), ":3: the score 137 is not between 0 and 100"),
            (CLEAN.replace("37.5", "37,5"), ":3: 5 cells under 4 columns"),
            (CLEAN.replace("baseline,2", "baseline,1"), ":3: a second, different total"),
            (CLEAN.replace("baseline", "control"), "--arms"),
            (CLEAN.replace("arm", "side"), ":1: there is no 'arm' column"),
            ("scenario,arm,score\nx,baseline,0.5\nx,with,1\n", "these look like fractions"),
            ("scenario,arm,score,max_score\nx,baseline,9,10\n", "has a weight that is not 100"),
            ("scenario,arm,score,model\nx,baseline,9,a\nx,baseline,9,b\n", "Rename it to 'solver'"),
            ("scenario,arm,score,status\nx,baseline,90,pass\nx,baseline,0,fail\n", "may be verdicts"),
            ("", "is empty"),
            ("Dear diary", "is not a results file"),
        ],
    )
    def test_what_is_ambiguous_or_wrong_is_named(self, cli, saved, message):
        assert message in cli.refused("triage", "--results", "-", feed=saved.encode())

    def test_a_faulty_table_that_was_only_found_is_refused_too(self, cli, make_tile):
        tile = make_tile(UNIVERSAL)
        tile.write("results.csv", CLEAN.replace("37.5", "lots"))
        assert "results.csv:3" in cli.refused("triage", tile)

    def test_ticks_for_weighted_criteria_are_refused(self, cli, make_tile):
        tile = make_tile(UNIVERSAL)
        rows = (
            f"{UNIVERSAL},{arm},{each['name']},{tick}"
            for each in tile.criteria(UNIVERSAL)
            for tick, arm in enumerate(("without", "with"))
        )
        tile.write("results.csv", "\n".join(["scenario,arm,criterion,score", *rows]))
        assert "use a verdict column" in cli.refused("triage", tile)

    @pytest.mark.parametrize("order", [1, -1])
    def test_an_earlier_export_of_the_same_sheet_is_counted_once(self, cli, order):
        (cli.home / "all.csv").write_text(CLEAN)
        (cli.home / "early.csv").write_text(CLEAN.replace("x,baseline,2,37.5\n", ""))
        first, second = ["all.csv", "early.csv"][::order]
        result = cli.triage("--results", first, "--results", second)
        assert means(result.only) == (50, 100, 2)
        assert "early.csv: its runs are all in all.csv" in result.err

    def test_unusual_arms_and_an_unnamed_solver(self, cli):
        saved = CLEAN.replace("baseline", "control").replace("with-context", "treated").encode()
        scenario = cli.triage("--results", "-", "--arms", "control,treated", "--solver", "m", feed=saved).only
        assert (means(scenario), scenario["lift"]["solver"]) == ((50, 100, 2), "m")


class TestTessl:
    @pytest.fixture
    def tile(self, make_tile):
        return make_tile(HEALTHY, LEAKING)

    def lift(self, cli, tile, *documents, options=()):
        for number, document in enumerate(documents):
            tile.write(f"eval-runs/{number}.json", document)
        return cli.triage(tile, *options).scenarios[HEALTHY]

    def test_piped_from_powershell_with_a_banner_and_a_footer(self, cli, tile):
        text = f"[info] Fetching {{run}}\r\n{json.dumps(tessl_run(tile.tessl_scenario(HEALTHY, [20], [90])))}\r\nDone."
        assert means(cli.triage(tile, "--results", "-", feed=text.encode("utf-16")).scenarios[HEALTHY]) == (20, 90, 1)

    def test_files_are_merged_and_a_cached_solution_counts_once(self, cli, tile):
        first, second = tile.tessl_scenario(HEALTHY, [20], [80]), tile.tessl_scenario(HEALTHY, [20], [100])
        first["solutions"][0]["id"] = second["solutions"][0]["id"] = "cached"
        assert means(self.lift(cli, tile, tessl_run(first), tessl_run(second, id="run-2"))) == (20, 90, 1)

    def test_repeats_under_runs_replace_the_solutions_own_assessment(self, cli, tile):
        scenario = tile.tessl_scenario(HEALTHY, [99], [90])
        scenario["solutions"][0]["runs"] = [tile.solution(HEALTHY, "", score) for score in (10, 30)] + [
            {"status": "failed"}
        ]
        assert means(self.lift(cli, tile, tessl_run(scenario))) == (20, 90, 2)

    def test_versions_of_the_tile_are_not_pooled_and_the_latest_leads(self, cli, tile):
        runs = [
            tessl_run(tile.tessl_scenario(HEALTHY, [20], [score]), id=day, createdAt=day, metadata={"commitHash": day})
            for score, day in ((90, "2026-02-01"), (30, "2026-01-01"))
        ]
        assert means(self.lift(cli, tile, *runs)) == (20, 90, 1)

    def test_custom_arms_name_their_own_models(self, cli, tile):
        solutions = [tile.solution(HEALTHY, "a", 20), tile.solution(HEALTHY, "b", 90)]
        arms = [{"label": label, "model": "arms-model"} for label in "ab"]
        run = tessl_run({"path": HEALTHY, "solutions": solutions}, arms=arms)
        assert "--arms" in cli.refused("triage", tile, "--results", tile.write("run.json", run))
        assert self.lift(cli, tile, run, options=("--arms", "a,b"))["lift"]["solver"] == "arms-model"

    @pytest.mark.parametrize(
        "clues", [{"path": f"/tmp/staging/x/evals/{HEALTHY}"}, {"path": None}, {"path": None, "task": None}]
    )
    def test_a_scenario_is_found_by_path_else_task_else_criteria(self, cli, tile, clues):
        assert (
            self.lift(cli, tile, tessl_run(tile.tessl_scenario(HEALTHY, [20], [90]) | clues))["lift"]["solver"] == FLOOR
        )

    def test_a_tie_is_refused_and_the_results_are_still_listed(self, cli, tile):
        for group in "ab":
            tile.scenario(f"{group}/twin", "Same.", [("Same", "Same", 100)])
        tile.write("results.json", tessl_run(tile.tessl_scenario("a/twin", [20], [90]) | {"path": "twin"}))
        result = cli.triage(tile)
        assert "could be any of a/twin, b/twin" in result.err
        assert means(result.scenarios[result.json["unmatched"][0]]) == (20, 90, 1)

    @pytest.mark.parametrize(
        ("content", "message"),
        [({"error": {"message": "Not logged in"}}, "Not logged in"), ('{"data":\n {"id": ', "run.json:2")],
    )
    def test_an_error_or_a_cut_file(self, cli, tile, content, message):
        assert message in cli.refused("triage", tile, "--results", tile.write("run.json", content))


class TestSkillCreator:
    @pytest.fixture
    def tile(self, make_tile):
        tile = make_tile()
        tile.write(
            "skills/deploy/evals/evals.json", {"evals": [{"id": 3, "prompt": "Go.", "assertions": ["Has a", "Has b"]}]}
        )
        return tile

    def grade(self, tile, place, *passed, iteration=1):
        items = [{"text": f"Has {name}", "passed": each} for name, each in zip("ab", passed, strict=True)]
        tile.write(
            f"skills/deploy-workspace/iteration-{iteration}/eval-3/{place}/grading.json", {"expectations": items}
        )

    @pytest.mark.parametrize("below", ["", "/run-1", "/outputs", "/run-1/outputs"])
    def test_wherever_the_grading_is(self, cli, tile, below):
        self.grade(tile, f"without_skill{below}", True, False)
        self.grade(tile, f"new_skill{below}", True, True)
        assert means(cli.triage(tile).only) == (50, 100, 1)

    def test_the_other_shape_and_a_null_verdict(self, cli, tile):
        items = [{"expectation": "Has a", "verdict": "FAIL"}, {"expectation": "Has b", "verdict": "PASS"}]
        tile.write(
            "skills/deploy-workspace/iteration-1/eval-3/without_skill/grading.json", {"assertion_results": items}
        )
        self.grade(tile, "with_skill", True, None)
        result = cli.triage(tile)
        assert means(result.only) == (50, 100, 1)
        assert "'Has b' has no verdict" in result.err

    def test_the_latest_iteration_is_used_and_the_others_are_named(self, cli, tile):
        for iteration, passes in ((2, False), (10, True)):
            self.grade(tile, "without_skill", False, False, iteration=iteration)
            self.grade(tile, "with_skill", passes, True, iteration=iteration)
        result = cli.triage(tile)
        assert means(result.only) == (0, 100, 1)
        assert "iteration-2: 2 grading.json files not counted" in result.err
        assert means(cli.triage(tile, "--results", tile / "skills/deploy-workspace/iteration-2").only) == (0, 50, 1)

    def test_a_benchmark_names_the_model_and_is_not_counted_again(self, cli, tile):
        runs = []
        for arm in ("without_skill", "with_skill"):
            self.grade(tile, arm, True, arm == "with_skill")
            runs.append({"eval_id": 3, "configuration": arm, "run_number": 1, "result": {"pass_rate": 0.5}})
            timing = {"total_tokens": 900, "duration_ms": 2000, "total_cost_usd": 0.25}
            tile.write(f"skills/deploy-workspace/iteration-1/eval-3/{arm}/timing.json", timing)
        tile.write(
            "skills/deploy-workspace/iteration-1/benchmark.json", {"metadata": {"executor_model": "m"}, "runs": runs}
        )
        (suite,) = cli.report("audit", tile).json["suites"]
        assert (suite["solver"], suite["runs"], suite["lift"]) == ("m", 2, 50)
        assert suite["usage"]["baseline"] == {"cost_usd": 0.25, "tokens": 900, "seconds": 2}

    def test_stored_outputs_are_measured_evidence_of_a_salvageable_criterion(self, cli, tile):
        tile.edit("skills/deploy/evals/evals.json", "Go.", "Deploy the service.")
        for arm, work in (("without_skill", "Revert it."), ("with_skill", "Get a `freeze-waiver` ticket.")):
            self.grade(tile, arm, True, True)
            tile.write(f"skills/deploy-workspace/iteration-1/eval-3/{arm}/outputs/plan.md", work)
        verdict = cli.triage(tile).only
        assert verdict["cause"] == "generic-criteria"
        assert "With-context outputs hold freeze-waiver; baseline outputs do not." in verdict["notes"]
