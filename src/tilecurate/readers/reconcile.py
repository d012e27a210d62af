"""Lining a judge's decisions up with a scenario's criteria, and spotting results that are out of date."""

import re
from collections import defaultdict
from functools import lru_cache

from tilecurate.errors import InputError, Problem
from tilecurate.model.runs import Decision, Run, Subject, total_of
from tilecurate.model.tile import Criterion, Scenario
from tilecurate.text.display import one_line
from tilecurate.text.source import digest, squash

_WORD = re.compile(r"[^\W_]+")
_REWORDED = 0.5
_CLEAR_LEAD = 0.2


def reconcile(scenario: Scenario, runs: list[Run]) -> list[Problem]:
    """Sets each run's total and staleness, and returns what had to be decided on the way."""
    by_subject: dict[Subject, list[Run]] = defaultdict(list)
    for run in runs:
        by_subject[run.subject].append(run)
    problems: list[Problem] = []
    for subject, its_runs in by_subject.items():
        judged = [run for run in its_runs if run.decisions]
        _refuse_ticks(scenario, judged)
        aligner = _Aligner(scenario, judged, problems)
        stale = _changed(scenario, subject, its_runs) or aligner.changed(subject)
        for run in judged:
            aligner.align(run, quietly=bool(stale))
        for run in its_runs:
            run.stale = stale
    return list(dict.fromkeys(problems))


def _refuse_ticks(scenario: Scenario, runs: list[Run]) -> None:
    """A 1 for "passed", read as one point of a criterion's twenty, would make every lift look like nothing."""
    if not runs or not runs[0].line or min((each.weight for each in scenario.criteria), default=0) < 2:
        return
    points = [each.points for run in runs for each in run.decisions if each.share is not None or each.points]
    if points and all(each is not None and each <= 1 for each in points):
        message = f"every score of '{one_line(scenario.name, 50)}' is 1 or less, and its criteria weigh more"
        remedy = "Give points out of each weight, or use a verdict column with pass and fail."
        raise InputError(message, remedy, runs[0].subject.origin, runs[0].line)


def _changed(scenario: Scenario, subject: Subject, runs: list[Run]) -> str | None:
    if not scenario.task or scenario.problem:
        return None
    if subject.fingerprint and subject.fingerprint != scenario.fingerprint:
        return "the task, its inputs or the criteria changed"
    task = scenario.task.text
    if subject.task and subject.task != task and squash(subject.task) != squash(task):
        return "the task changed"
    if not subject.fingerprint and all(run.prompt for run in runs):
        hashed = {run.prompt for run in runs}
        if digest(task) not in hashed and scenario.tile.lock and scenario.lock_key in scenario.tile.lock.prompts:
            return "the task changed"
    now = {criterion.name: criterion.text for criterion in scenario.criteria}
    for then in subject.criteria or []:
        # A named grader that is gone shows in the decisions; an assertion is known by its text alone.
        wording = now.get(then.name, "" if then.name == then.text else then.text)
        if now and wording != then.text and _plain(wording) != _plain(then.text):
            return f"the criterion '{one_line(then.name, 50)}' changed"
    return None


@lru_cache(4096)
def _plain(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))


def _likeness(one: str, other: str) -> float:
    words, others = set(_plain(one).split()), set(_plain(other).split())
    numbers, other_numbers = ({word for word in each if word.isdigit()} for each in (words, others))
    if not words or not others or (numbers and other_numbers and not numbers & other_numbers):
        return 0
    shared = len(words & others)
    return (shared / len(words | others) + shared / min(len(words), len(others))) / 2


def _is_other(name: str, criterion: Criterion | None) -> bool:
    """An assertion has no name, so a change of wording is a change of the assertion."""
    if not criterion:
        return True
    return criterion.name == criterion.text and _plain(name) not in (_plain(criterion.text), criterion.id)


class _Aligner:
    def __init__(self, scenario: Scenario, runs: list[Run], problems: list[Problem]):
        self.scenario, self.runs, self.problems = scenario, runs, problems
        self.names = {run: tuple([decision.criterion for decision in run.decisions]) for run in runs}
        distinct = list(dict.fromkeys(self.names.values()))
        # With no definition, the fullest grading stands in for one.
        fullest = max(distinct, key=lambda names: len(set(names)), default=())
        self.criteria = scenario.criteria or [Criterion(name, name) for name in dict.fromkeys(fullest)]
        self.own_names = tuple(criterion.name for criterion in self.criteria)
        self.matches = {names: self._match(names) for names in distinct}

    def _match(self, names: tuple[str, ...]) -> list[Criterion | None]:
        if names == self.own_names:
            return list(self.criteria)
        known = {_plain(spelling): each for each in self.criteria for spelling in (each.id, each.text) if spelling}
        known |= {_plain(each.name): each for each in self.criteria}
        found = {name: known.get(_plain(name)) for name in names}
        free = [criterion for criterion in self.criteria if criterion not in set(found.values())]
        for name in [name for name, criterion in found.items() if not criterion][: 2 * len(self.criteria)]:
            scores = [max(_likeness(name, each.name), _likeness(name, each.text)) for each in free]
            best, second, *_ = sorted([*scores, 0, 0], reverse=True)
            if best >= _REWORDED and best - second >= _CLEAR_LEAD:
                found[name] = free.pop(scores.index(best))
        return [found[name] for name in names]

    def changed(self, subject: Subject) -> str | None:
        """One judge's slip is not a change. What every run agrees on is."""
        if not self.scenario.criteria or not self.runs:
            return None
        judged = {criterion for matches in self.matches.values() for criterion in matches}
        recorded = {criterion.name for criterion in subject.criteria or []}
        for criterion in self.criteria:
            if criterion not in judged and criterion.name not in recorded:
                return f"the criterion '{one_line(criterion.name, 50)}' is new"
        strangers = [
            {name for name, criterion in zip(names, matches, strict=True) if _is_other(name, criterion)}
            for names, matches in self.matches.items()
        ]
        if len(self.runs) > 1 and not recorded >= set(self.own_names) and (gone := set.intersection(*strangers)):
            return f"the criterion '{one_line(min(gone), 50)}' changed or is gone"
        return "the weights changed" if all(map(self._weighs_differently, self.runs)) else None

    def _weighs_differently(self, run: Run) -> bool:
        pairs = [
            (decision.weight, criterion.weight)
            for decision, criterion in zip(run.decisions, self.matches[self.names[run]], strict=True)
            if criterion and criterion.weight and decision.weight
        ]
        # A harness may rescale the weights, or score every criterion out of 1.
        ratios = [then / now for then, now in pairs]
        return any(then != 1 for then, _ in pairs) and max(ratios) > 1.02 * min(ratios)

    def align(self, run: Run, quietly: bool) -> None:
        names = self.names[run]
        if names == self.own_names:
            decisions = [
                decision if decision.weight is not None else self._weighed(decision, criterion, run)
                for decision, criterion in zip(run.decisions, self.criteria, strict=True)
            ]
        else:
            decisions = self._realigned(run, quietly)
        run.decisions, run.total = decisions, total_of(decisions)
        judged = {decision.criterion for decision in decisions if decision.share is not None}
        if run.total is not None and len(judged) < len(self.criteria) and not quietly and not run.failure:
            for criterion in self.criteria:
                if criterion.name not in judged and criterion.weight and self._is_weighted(criterion, run):
                    run.incomplete = True
                    self._note(run, criterion.name, "has no verdict; the score covers the other criteria")

    def _is_weighted(self, criterion: Criterion, run: Run) -> bool:
        return all(decision.weight != 0 for decision in run.decisions if decision.criterion == criterion.name)

    def _realigned(self, run: Run, quietly: bool) -> list[Decision]:
        kept: dict[str, Decision] = {}
        for decision, criterion in zip(run.decisions, self.matches[self.names[run]], strict=True):
            if not criterion and self.scenario.criteria and not quietly:
                self._note(run, decision.criterion, "is not one of the scenario's criteria")
                if len(set(self.names[run])) > len(self.criteria):
                    continue  # the judge's own addition; otherwise it may be a rewording, and counts
            decision = self._weighed(decision, criterion or Criterion(decision.criterion, ""), run)
            earlier = kept.setdefault(decision.criterion, decision)
            if earlier is not decision and earlier.share == decision.share:
                self._note(run, decision.criterion, "is judged twice, and counted once")
            elif earlier is not decision:
                if run.line:
                    message = f"this run has two different scores for '{one_line(decision.criterion, 50)}'"
                    remedy = "Give each run its own repeat, or name its solver, judge or study."
                    raise InputError(message, remedy, run.subject.origin, run.line)
                self._note(run, decision.criterion, "is judged twice with different verdicts")
                kept[decision.criterion] = decision._replace(share=None)
        return list(kept.values())

    def _weighed(self, decision: Decision, criterion: Criterion, run: Run) -> Decision:
        _, share, weight, reasoning, domain, points = decision
        weight = criterion.weight if weight is None else weight
        if points is not None and weight:
            if run.line and not 0 <= points <= weight:
                message = f"this run scores {points:g} for '{one_line(criterion.name, 50)}', whose weight is {weight:g}"
                raise InputError(message, "Add a weight column.", run.subject.origin, run.line)
            share = min(max(points / weight, 0), 1)
        return Decision(criterion.name, share, weight, reasoning, domain)

    def _note(self, run: Run, criterion: str, what: str) -> None:
        message = f"{self.scenario.name}, {run.arm}: '{one_line(criterion, 60)}' {what}"
        self.problems.append(Problem(message, "", run.subject.origin, run.line))
