"""Which of a scenario's series speaks for it: the floor's, else the weakest solver's."""

from collections import Counter, defaultdict

from tilecurate.lift.series import Measured
from tilecurate.model.lift import Series
from tilecurate.model.tile import Scenario


def same_model(one: str | None, other: str | None) -> bool:
    return bool(one and other and one.casefold() == other.casefold())


class Floor:
    def __init__(self, measured: Measured, named: str | None):
        self._measured, self._named = measured, named
        self._baselines = _baselines(measured)
        self._judged = Counter[str | None]()
        for each in measured.values():
            for series in each:
                self._judged[series.setup.judge] += len(series.scored("baseline") + series.scored("with-context"))

    def of(self, scenario: Scenario) -> str | None:
        return self._named or scenario.tile.settings.floor

    def lead(self, scenario: Scenario) -> Series | None:
        found = [series for series in self._measured.get(scenario, []) if not series.superseded]
        if len(found) < 2:
            return found[0] if found else None
        on_floor = [series for series in found if same_model(series.setup.solver, self.of(scenario))]
        if not any(series.unfinished or run.score is not None for series in on_floor for run in series.runs):
            weakest = min(found, key=self._strength).setup.solver
            on_floor = [series for series in found if series.setup.solver == weakest]
        return max(on_floor, key=self._standing)

    def _strength(self, series: Series) -> tuple[bool, bool, float]:
        return series.lift is None, not series.current, self._baselines.get(series.setup.solver, 100)

    def _standing(self, series: Series) -> tuple[object, ...]:
        settled = series.lift is not None and series.lift.state != "undecided"
        return (
            not series.void,
            not series.stale,
            series.lift is not None,
            not series.single_turn,
            not series.outdated,
            same_model(series.setup.judge, series.scenario.tile.settings.judge),
            # A re-check that settled the question outranks the thin results that prompted it.
            settled and any(run.tile_hash for run in series.runs),
            self._judged[series.setup.judge],
            series.pairs,
            series.started,
        )


def _baselines(measured: Measured) -> dict[str | None, float]:
    """Each solver's mean baseline, over the scenarios that all of them ran where there are any."""
    scores: dict[str | None, dict[Scenario, list[float]]] = defaultdict(lambda: defaultdict(list))
    for scenario, each in measured.items():
        for series in each:
            if series.lift and not series.void and not scenario.settings.canary:
                scores[series.setup.solver][scenario].append(series.lift.baseline)
    shared = [scenario for scenario in measured if all(scenario in own for own in scores.values())]
    return {solver: _mean([_mean(own[scenario]) for scenario in shared or list(own)]) for solver, own in scores.items()}


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)
