"""The checks of `tilecurate review`. A new one is a function, a line here, and its sentences in wording/review.toml."""

from collections.abc import Callable, Iterable

from tilecurate.checks import criteria, files, leaks, measured, suite
from tilecurate.checks.finding import Finding
from tilecurate.diagnosis import Facts, Verdict
from tilecurate.evidence.reading import Reading
from tilecurate.model.tile import Scenario

FILE_CHECKS: dict[str, Callable[[Scenario], Iterable[Finding]]] = {
    "malformed": files.malformed,
    "no-criteria": files.no_criteria,
}
READING_CHECKS: dict[str, Callable[[Reading], Iterable[Finding]]] = {
    "task-leak": leaks.task_leak,
    "copied-fixture": leaks.copied_fixture,
    "baseline-passes": criteria.baseline_passes,
    "not-prescribed": criteria.not_prescribed,
    "no-occasion": criteria.no_occasion,
    "doing-nothing-passes": criteria.doing_nothing_passes,
    "names-internals": criteria.names_internals,
    "judge-cannot-see": criteria.judge_cannot_see,
}
SUITE_CHECKS: dict[str, Callable[[suite.Suite], Iterable[Finding]]] = {
    "near-duplicate": suite.near_duplicate,
    "untested-skill": suite.untested_skill,
}
RESULT_CHECKS: dict[str, Callable[[Facts, Verdict], Iterable[Finding]]] = {
    "no-lift": measured.no_lift,
    "unmeasured": measured.unmeasured,
}
CHECK_IDS = (*FILE_CHECKS, *READING_CHECKS, *SUITE_CHECKS, *RESULT_CHECKS)
