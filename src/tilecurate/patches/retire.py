"""retire: the scenario goes. What else it outdates goes in the commit message, where it cannot conflict."""

from collections import Counter

from tilecurate.model.patch import Patch, Unwritable
from tilecurate.model.tile import Scenario
from tilecurate.templating import say
from tilecurate.text.display import listed


class Suite:
    """Who else uses a fixture."""

    def __init__(self, scenarios: list[Scenario]):
        self.users = Counter(fixture.path for scenario in scenarios for fixture in scenario.fixtures)


def retire(scenario: Scenario, suite: Suite) -> Patch:
    patch = Patch(say("patch.subject_retire", name=scenario.name), notes=[say("patch.changelog", name=scenario.name)])
    own = {fixture.path for fixture in scenario.fixtures}
    inside = f"{scenario.path}/"
    if scenario.entry:
        patch.edits = scenario.entry.source.remove(scenario.entry.container, {scenario.entry.position})
    elif shared := sorted(
        path for path, users in suite.users.items() if path.startswith(inside) and users > (path in own)
    ):
        raise Unwritable(say("patch.shared_fixtures", paths=listed(shared)))
    else:
        patch.removals = [scenario.path]
    for summary in scenario.tile.counts:
        if scenario.path.startswith(summary.path.removesuffix("summary.json")):
            patch.notes.append(say("patch.outdated_count", path=summary.path))
    if unused := sorted(path for path in own if suite.users[path] == 1 and not path.startswith(inside)):
        patch.notes.append(say("patch.unused_fixtures", paths=listed(unused, 10)))
    return patch
