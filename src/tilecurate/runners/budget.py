"""--max-runs and --max-cost, shared by the jobs that run at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class OverBudget(Exception):
    pass


class Budget:
    def __init__(self, max_runs: int | None, max_cost: float | None):
        self.max_runs, self.max_cost = max_runs, max_cost
        self.runs = 0
        self.cost: float | None = None
        self._dearest: float | None = None
        self._reserved = 0.0
        self._busy = 0
        self._changed = threading.Condition()

    def spend(self, cost: float | None) -> None:
        if cost is not None:
            with self._changed:
                self.cost = (self.cost or 0) + cost

    def observe(self, cost_of_a_run: float) -> None:
        with self._changed:
            self._dearest = max(self._dearest or 0, cost_of_a_run)

    @property
    def left(self) -> float | None:
        return None if self.max_cost is None else self.max_cost - (self.cost or 0)

    def require_money(self) -> None:
        if self.left is not None and self.left <= 0:
            raise OverBudget("--max-cost")

    @contextmanager
    def reserve(self, runs: int, solver_runs: bool = True) -> Iterator[None]:
        """Room for a pair, priced at the dearest run so far. Until one has been priced, jobs go one by one."""
        with self._changed:
            self._changed.wait_for(lambda: not self._busy or self._fits(runs))
            if solver_runs and self.max_runs is not None and self.runs + runs > self.max_runs:
                raise OverBudget("--max-runs")
            self.require_money()
            if self._dearest is not None and not self._fits(runs):
                raise OverBudget("--max-cost")
            amount = runs * (self._dearest or 0)
            self.runs += runs if solver_runs else 0
            self._reserved, self._busy = self._reserved + amount, self._busy + 1
        try:
            yield
        finally:
            with self._changed:
                self._reserved, self._busy = self._reserved - amount, self._busy - 1
                self._changed.notify_all()

    def _fits(self, runs: int) -> bool:
        if self.left is None:
            return True
        return self._dearest is not None and self._reserved + runs * self._dearest <= self.left + 1e-9
