"""What a release stored must open in every later one. Never regenerate these folders; add one for a new version."""

import shutil
from pathlib import Path

from support.tiles import Folder

VERSION_1 = Path(__file__).with_name("version-1")


def test_version_1_of_the_store_and_the_lock(cli):
    result = cli.triage(VERSION_1)
    assert result.json["problems"] == []
    assert (result.only["lift"]["runs"], result.only["lift"]["stale"]) == ({"baseline": 1, "with_context": 1}, False)
    assert (result.only["cause"], result.only["decided_by"]) == ("task-leak", "experiment")
    assert cli.report("audit", VERSION_1).json["valid"]


def test_a_damaged_record_is_named_and_left_as_it_is(cli, tmp_path):
    tile = Folder(shutil.copytree(VERSION_1, tmp_path / "tile"))
    record = next((tile / ".tilecurate/runs").glob("*/run.json"))
    record.write_text("{")
    result = cli.triage(tile)
    assert f"{record.parent.name}/run.json:1" in result.err
    assert (result.only["lift"], record.read_text()) == (None, "{")
