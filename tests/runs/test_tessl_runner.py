"""The tessl runner, against a stand-in: the real CLI needs Tessl's service."""

import json
import os
import shlex
import sys
import time

import pytest
from support.command import ROOT
from support.tiles import FLOOR, HEALTHY, UNIVERSAL, tessl_run


@pytest.fixture
def tile(cli, make_tile):
    program = cli.home / "tessl"
    program.write_text(
        f'#!/bin/sh\nexec {shlex.join([sys.executable, str(ROOT / "tests/support/tessl_stand_in.py")])} "$@"'
    )
    program.chmod(0o755)
    cli.env["PATH"] = f"{cli.home}{os.pathsep}{cli.env['PATH']}"
    tile = make_tile(UNIVERSAL, HEALTHY).settings(f"floor: {FLOOR}\nrunner: tessl\njudge: j\n")
    scenarios = tile.tessl_scenario(UNIVERSAL, [100], [100]), tile.tessl_scenario(HEALTHY, [0], [100])
    tile.write("eval-runs/first.json", tessl_run(*scenarios, id="first", scorerModel="j"))
    return tile


def calls(cli, verb):
    log = cli.home / "calls.jsonl"
    return [each for each in map(json.loads, log.read_text().splitlines() if log.exists() else []) if each[1] == verb]


def test_it_adds_fresh_pairs_of_one_scenario_to_the_earlier_results(cli, tile):
    cli("recheck", tile, "--yes")
    assert [" ".join(call[3:]) for call in calls(cli, "run")] == [
        f"--agent claude --model {FLOOR} --scorer-agent claude --scorer-model j -n 1 -f --yes --json"
    ] * 2
    uploaded = json.loads((cli.home / "run-0").read_text())["uploaded"]
    assert {".tessl-plugin/plugin.json", "skills/commits/SKILL.md", f"evals/{UNIVERSAL}/task.md"} <= set(uploaded)
    assert not any(HEALTHY in name or "eval-runs" in name for name in uploaded)
    verdict = cli.triage(tile).scenarios[UNIVERSAL]
    assert (verdict["action"], verdict["lift"]["runs"]["baseline"]) == ("retire", 3)


def test_a_kill_while_waiting_does_not_pay_for_the_run_again(cli, tile):
    (cli.home / "hold").touch()
    process = cli.start("recheck", tile, "--yes")
    while not calls(cli, "view") and process.poll() is None:
        time.sleep(0.02)
    process.kill()
    process.communicate()
    (cli.home / "hold").unlink()
    cli("recheck", tile, "--yes")
    assert len(calls(cli, "run")) == 2


def test_an_error_from_the_service_is_passed_on(cli, tile):
    (cli.home / "no-credits").touch()
    assert "Out of credits" in cli("recheck", tile, "--yes", code=1).said
    assert cli.triage(tile).scenarios[UNIVERSAL]["action"] == "recheck"
