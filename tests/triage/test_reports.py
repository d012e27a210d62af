"""How the reports read, and that the JSON ones keep to their published schemas."""

import json
import os
import pty
import subprocess

import jsonschema
import pytest
from support.command import ROOT
from support.tiles import EXAMPLE, HEALTHY, LEAKING


@pytest.mark.parametrize(
    ("command", "options"), [("triage", []), ("triage", ["--diff"]), ("review", ["--diff"]), ("audit", [])]
)
def test_json_keeps_to_its_schema(cli, command, options):
    schema = json.loads((ROOT / f"docs/schemas/{command}.json").read_text())
    jsonschema.validate(cli.report(command, EXAMPLE, *options, code=None).json, schema)


@pytest.mark.parametrize("command", ["triage", "review", "audit"])
def test_piped_text_is_plain_and_fits_80_columns(cli, command):
    out = cli(command, cwd=EXAMPLE, code=None).out
    assert max(map(len, out.splitlines())) <= 80
    assert "\x1b" not in out


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colour_unless_it_says_no(cli, env, coloured):
    reader, terminal = pty.openpty()
    with subprocess.Popen(cli.words("triage", EXAMPLE), stdout=terminal, env=cli.env | env):
        shown = os.read(reader, 4096)
    assert (b"\x1b[" in shown) == coloured


def test_the_table_puts_what_needs_attention_first_and_ends_with_a_command_that_works(cli):
    lines = cli("triage", cwd=EXAMPLE).out.splitlines()
    header = next(number for number, line in enumerate(lines) if line.startswith("Scenario"))
    assert lines[header].split() == ["Scenario", "Base", "With", "Lift", "Interval", "Action"]
    actions = [line.split()[-1] for line in lines[header + 1 : header + 8]]
    assert actions == ["fix-skill", "fix-task", "rewrite-criteria", "retire", "decide", "recheck", "keep"]
    suggested = [line.split()[1:] for line in lines if line.startswith("  tilecurate ")]
    assert ["triage", "--diff"] in suggested
    for words in suggested[:2]:
        cli(*words, cwd=EXAMPLE)


def test_markdown_has_the_table_the_evidence_and_the_diff(cli):
    out = cli("triage", EXAMPLE, "--format", "markdown", "--diff").out
    assert f"| {HEALTHY} | 10 | 93 | +83.3 |" in out
    assert f"Leak, evals/{LEAKING}/task.md:3\n> Build the index" in out
    assert "```diff\n--- a/evals/" in out


def test_markdown_fits_a_pull_request_comment(cli, make_tile):
    tile = make_tile(LEAKING)
    task, criteria = tile.read(f"evals/{LEAKING}/task.md"), [tuple(each.values()) for each in tile.criteria(LEAKING)]
    for number in range(120):
        tile.scenario(f"s{number}", task, criteria).flat(f"s{number}", 1)
    out = cli("triage", tile, "--format", "markdown", "--diff").out
    assert len(out) < 65_536
    assert "more findings are in the JSON report" in out


def test_output_goes_to_the_named_file(cli):
    assert cli("triage", EXAMPLE, "--output", "report.txt").out == ""
    assert (cli.home / "report.txt").read_text() == cli("triage", EXAMPLE).out
    assert "folder that exists" in cli.refused("triage", EXAMPLE, "--output", "no/such/report.txt")


@pytest.mark.parametrize(("option", "name"), [("--output", "results.csv"), ("--questions", f"evals/{HEALTHY}/task.md")])
def test_an_input_is_never_overwritten(cli, make_tile, option, name):
    tile = make_tile(HEALTHY).flat(HEALTHY)
    before = tile.contents()
    assert "would be overwritten" in cli.refused("triage", option, name, cwd=tile.path)
    assert tile.contents() == before


def test_with_no_results_it_says_how_to_get_some_and_what_reading_shows(cli, make_tile):
    said = cli("triage", make_tile(LEAKING)).said
    assert "No results were found" in said
    assert "task-leak" in said
    assert "tessl eval view ID --json" in said


def test_a_suite_shared_between_cores_reads_as_on_one(cli, make_tile):
    tile = make_tile(LEAKING)
    task, criteria = tile.read(f"evals/{LEAKING}/task.md"), [tuple(each.values()) for each in tile.criteria(LEAKING)]
    for number in range(60):
        tile.scenario(f"s{number}", task, criteria).scores(f"s{number}", [100 - number], [100])
    in_one_process = cli.triage(tile, "--diff").json["scenarios"]
    assert cli.triage(tile).json["scenarios"] == [each | {"patch": None} for each in in_one_process]
