"""Holding a new scenario to its measured lift on the floor."""

from collections.abc import Iterator

from tilecurate.checks.finding import Finding, start_of
from tilecurate.diagnosis import Facts, Verdict
from tilecurate.templating import say

_EXEMPT = ("recorded", "canary", "universal_refusal", "malformed")


def _is_measured(facts: Facts) -> bool:
    lead = facts.lead
    return bool(lead and lead.lift and lead.current and not lead.unfinished and (facts.on_floor or not facts.floor))


def no_lift(facts: Facts, verdict: Verdict) -> Iterator[Finding]:
    lead = facts.lead
    if (
        lead
        and (lift := lead.lift)
        and lift.band in ("none", "harmful")
        and _is_measured(facts)
        and verdict.rule not in _EXEMPT
    ):
        settled = lift.state != "undecided" and lead.pairs > 1
        solver = lead.setup.solver or "an unnamed solver"
        message = say(
            "review.no-lift", points=lift.points, low=lift.low, high=lift.high, solver=solver, reason=verdict.reason
        )
        yield Finding(
            "no-lift", "high" if settled else "medium", message, start_of(facts.scenario), facts.scenario, blocking=True
        )


def unmeasured(facts: Facts, verdict: Verdict) -> Iterator[Finding]:
    if not _is_measured(facts) and verdict.rule not in _EXEMPT:
        message = say("review.unmeasured", floor=facts.floor or "any solver")
        yield Finding("unmeasured", "high", message, start_of(facts.scenario), facts.scenario)
