"""Pinning the six fields that must not move between scored runs."""

from dataclasses import asdict

from tilecurate.model.lock import DEFAULT, Lock
from tilecurate.model.tile import Project
from tilecurate.runners import open_runner
from tilecurate.runners.backend import stated_conditions
from tilecurate.runners.judge import grader_prompt
from tilecurate.runners.tessl import Tessl
from tilecurate.text.source import digest


def make_lock(project: Project, runner_name: str | None) -> Lock:
    """A runner pins what it would really do. With none, the settings describe the user's own harness."""
    settings = project.tile.settings
    if name := runner_name or settings.runner:
        runner = open_runner(name, settings)
        prompt = DEFAULT if isinstance(runner, Tessl) else grader_prompt(settings.judge_sees_reasoning)
        conditions = runner.conditions() | {"grader_prompt": prompt}
    else:
        stated = asdict(settings.conditions) | {"tools": ",".join(settings.conditions.tools or []) or None}
        conditions = {"grader_prompt": DEFAULT} | stated_conditions(**stated)
    prompts = {each.lasting_path: digest(each.task.text) for each in project.scenarios if each.task}
    return Lock(1, dict(sorted(conditions.items())), dict(sorted(prompts.items())))
