"""What scenarios are called in reports, settings and branches."""

from collections import Counter

from tilecurate.model.tile import Scenario


def suffixes(path: str) -> list[str]:
    """`c`, `b/c`, `a/b/c`."""
    parts = path.split("/")[-50:]
    return ["/".join(parts[-length:]) for length in range(1, len(parts) + 1)]


def name_scenarios(scenarios: list[Scenario]) -> None:
    """Give each the shortest suffix of its path that no other scenario has."""
    uses = Counter(suffix for scenario in scenarios for suffix in suffixes(scenario.path))
    taken = Counter[str]()
    for scenario in scenarios:
        name = next((suffix for suffix in suffixes(scenario.path) if uses[suffix] == 1), scenario.path)
        taken[name] += 1
        scenario.name = name if taken[name] == 1 else f"{name}-{taken[name]}"
