"""Pre-merge review: the same reading as triage, before any run is paid for."""

from collections.abc import Callable
from difflib import get_close_matches
from typing import NamedTuple

from tilecurate import checks
from tilecurate.checks.criteria import is_surely_unprescribed, unprescribed
from tilecurate.checks.finding import Finding
from tilecurate.checks.suite import Suite
from tilecurate.diagnosis import Verdict
from tilecurate.errors import InputError
from tilecurate.model.tile import Scenario, Tile
from tilecurate.templating import say
from tilecurate.workflows.changes import Changes
from tilecurate.workflows.inputs import Inputs
from tilecurate.workflows.items import Item
from tilecurate.workflows.triage import examine

_SEVERITIES = ("error", "warning", "note")


class Review(NamedTuple):
    items: list[Item]
    findings: list[Finding]


def review(inputs: Inputs, base: str | None, consult: Callable[[list[Item]], None]) -> Review:
    """`consult` lets a second opinion change the items before they are checked."""
    _check_ids(inputs)
    everything = examine(inputs, scenarios=[each for each in inputs.project.scenarios if each.defined])
    items = [item for item in everything if inputs.project.covers(item.scenario)]
    skills = [(tile, skill) for tile in inputs.project.tiles for skill in tile.skills if not inputs.project.focus]
    edited = set(items)
    if base is not None:
        from tilecurate.vcs.history import changed_since

        changes = Changes(changed_since(inputs.project.root, base), inputs.project.root)
        edited = {item for item in items if changes.touches(item.scenario)}
        items = [
            item
            for item in items
            if item in edited or (item.facts.reading and changes.regrounds(item.facts.reading.case))
        ]
        skills = [(tile, skill) for tile, skill in skills if changes.exposes(tile, skill)]
    consult(items)
    findings: list[Finding] = []
    for item in items:
        found = _scenario_findings(item, held_to_lift=bool(inputs.request.results) and item in edited)
        item.verdict = _verdict(item, found)
        findings += found
    cases = [item.facts.reading.case for item in everything if item.facts.reading]
    suite, tiles = (
        Suite(cases, {item.scenario for item in items}, skills),
        {skill.source.path: tile for tile, skill in skills},
    )
    for name, check in checks.SUITE_CHECKS.items():
        findings += [each for each in check(suite) if _enabled(name, each.scenario, tiles.get(each.at.path))]
    findings.sort(key=lambda each: (_SEVERITIES.index(each.severity), each.at.path, each.at.line))
    return Review(items, findings)


def _enabled(check: str, scenario: Scenario | None, tile: Tile | None = None) -> bool:
    tile = scenario.tile if scenario else tile
    return check not in (tile.settings.review.disable if tile else []) + (scenario.settings.disable if scenario else [])


def _scenario_findings(item: Item, held_to_lift: bool) -> list[Finding]:
    scenario, reading = item.scenario, item.facts.reading
    found = [finding for check in checks.FILE_CHECKS.values() for finding in check(scenario)]
    if reading and not scenario.settings.canary:  # a canary is meant to be trivial or impossible
        found += [finding for check in checks.READING_CHECKS.values() for finding in check(reading)]
    if held_to_lift:
        found += [finding for check in checks.RESULT_CHECKS.values() for finding in check(item.facts, item.verdict)]
    return [finding for finding in found if _enabled(finding.check, scenario)]


def _verdict(item: Item, findings: list[Finding]) -> Verdict:
    """Triage's verdict where there is a lift to go by. Otherwise a finding that is more than a note gets its patch."""
    lead, reading, verdict = item.facts.lead, item.facts.reading, item.verdict
    if not reading or verdict.action == "keep" or (lead and lead.lift and lead.current):
        return verdict
    firm = {finding.check for finding in findings if finding.confidence != "low"}
    if "task-leak" in firm:
        return Verdict("fix-task", "task_leak", say("verdict.task_leak"), "task-leak")
    if "baseline-passes" in firm:
        return Verdict("rewrite-criteria", "generic_criteria", say("verdict.generic_criteria"), "generic-criteria")
    if "not-prescribed" in firm:
        reading.fixes = [fix for fix in unprescribed(reading) if is_surely_unprescribed(fix, reading)]
        return Verdict("rewrite-criteria", "unprescribed", say("review.unprescribed"), owner="criteria")
    return verdict if "unmeasured" in firm else Verdict("keep", "clean", say("review.clean"))


def _check_ids(inputs: Inputs) -> None:
    for tile in inputs.project.tiles:
        lists: dict[tuple[str, ...], list[str]] = {("review", "disable"): tile.settings.review.disable}
        lists |= {("scenarios", name, "disable"): entry.disable for name, entry in tile.settings.scenarios.items()}
        for place, names in lists.items():
            for name in sorted(set(names) - set(checks.CHECK_IDS)):
                close = get_close_matches(name, checks.CHECK_IDS, n=1)
                remedy = f"Did you mean '{close[0]}'?" if close else f"Use one of: {', '.join(checks.CHECK_IDS)}."
                raise InputError(f"there is no check '{name}'", remedy, *tile.settings_file.place(*place))
