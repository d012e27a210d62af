"""Giving each scenario its entry from `scenarios:` in the settings."""

from collections import defaultdict

from tilecurate.errors import InputError, Problem
from tilecurate.model.tile import Scenario
from tilecurate.readers.names import suffixes


def apply_scenario_settings(scenarios: list[Scenario]) -> list[Problem]:
    """Returns a warning for each entry that names nothing, as one does after a retirement."""
    by_file: dict[int, list[Scenario]] = defaultdict(list)
    for scenario in scenarios:
        if scenario.tile.settings.scenarios:
            by_file[id(scenario.tile.settings)].append(scenario)
    return [problem for members in by_file.values() for problem in _apply(members)]


def _apply(scenarios: list[Scenario]) -> list[Problem]:
    from tilecurate.readers.settings_file import suggestion

    known: dict[str, list[Scenario]] = defaultdict(list)
    for scenario in scenarios:
        paths = (f"{scenario.tile.project_root}/{path}" for path in (scenario.path, scenario.lasting_path))
        for name in {suffix.casefold() for path in paths for suffix in suffixes(path)}:
            known[name].append(scenario)
    tile, problems = scenarios[0].tile, []
    for written, entry in tile.settings.scenarios.items():
        found = known.get(written.casefold().strip("/"), [])
        found = [scenario for scenario in found if scenario.defined] or found
        place = tile.settings_file.place("scenarios", written)
        if len(found) > 1:
            names = ", ".join(scenario.name for scenario in found[:5])
            raise InputError(f"'{written}' could mean several scenarios", f"Use one of: {names}.", *place)
        if found:
            found[0].settings = entry
        elif not (tile.settings_file.path or "").startswith("../"):  # a file above the tile also names its siblings'
            remedy = suggestion(written, [scenario.name for scenario in scenarios])
            problems.append(Problem(f"no scenario is named '{written}'", remedy, *place))
    return problems
