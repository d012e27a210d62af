"""Claude Code, run with `claude -p`."""

import json
import os
from pathlib import Path
from typing import Any

from tilecurate.model.settings import Settings
from tilecurate.readers import values
from tilecurate.runners.backend import File, Job, Reply, RunFailed, stated_conditions
from tilecurate.runners.events import json_lines
from tilecurate.runners.process import run_program
from tilecurate.runners.workdir import DOCS_FOLDER, Workdir, scratch, write_files
from tilecurate.templating import say

_FILE_TOOLS = ["Read", "Write", "Edit", "Glob", "Grep"]


class Claude:
    name = "claude"

    def __init__(self, settings: Settings):
        self.settings = settings
        self.tools = settings.conditions.tools or [*_FILE_TOOLS, "Skill"]

    def conditions(self) -> dict[str, str]:
        return stated_conditions(tools=",".join(self.tools), sandbox_image=self.settings.conditions.sandbox_image)

    def knows_cost(self, model: str) -> bool:
        return True

    def solve(self, job: Job) -> Reply:
        with scratch() as folder:
            workdir = Workdir(folder, job, self.settings.timeout)
            if job.tile:
                write_files(folder / ".claude/skills", job.tile.skills)
                write_files(folder / ".claude/rules", job.tile.rules)
                write_files(folder / DOCS_FOLDER, job.tile.docs)
                if job.tile.docs:
                    pointer = File(say("runs.docs_pointer", folder=DOCS_FOLDER).encode())
                    write_files(folder / ".claude/rules", {"reference-docs.md": pointer})
            # acceptEdits confines the file tools to the folder. Listing them as allowed would lift that.
            allowed = ",".join(tool for tool in self.tools if tool not in _FILE_TOOLS)
            options = ["--tools", ",".join(tool.partition("(")[0] for tool in self.tools)]
            options += ["--permission-mode", "acceptEdits", "--allowedTools", allowed]
            if job.budget is not None:
                options += ["--max-budget-usd", f"{job.budget:.6f}"]
            reply = self._run(job.model, job.task, folder, options)
            reply.files = workdir.outputs()
            return reply

    def ask(self, model: str, prompt: str, schema: dict[str, Any]) -> Reply:
        with scratch() as folder:
            return self._run(model, prompt, folder, ["--tools", "", "--disable-slash-commands"])

    def _run(self, model: str, prompt: str, folder: Path, options: list[str]) -> Reply:
        command = ["claude", "-p", f"--model={model}", "--output-format", "stream-json", "--verbose"]
        command += ["--no-session-persistence", "--setting-sources", "project", "--strict-mcp-config"]
        command += ["--settings", json.dumps({"disableAllHooks": True, "autoMemoryEnabled": False}), *options]
        environment = os.environ | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        done = run_program(command, str(folder), self.settings.timeout, prompt, environment)
        events = json_lines(done.out)
        result = next((event for event in reversed(events) if event.get("type") == "result"), None)
        if result is None:
            raise RunFailed(f"claude gave no result: {done.complaint}")
        cost = values.number(result.get("total_cost_usd"))
        # An API failure still says `subtype: "success"`.
        if result.get("is_error") or result.get("subtype", "success") != "success":
            raise RunFailed(f"claude failed: {result.get('result') or result.get('subtype')}", cost)
        usage = values.mapping(result.get("usage"))
        tokens = sum(values.number(count) or 0 for name, count in usage.items() if name.endswith("_tokens"))
        blocks = [
            block
            for event in events
            if event.get("type") == "assistant"
            for block in values.mappings(values.mapping(event.get("message")).get("content"))
        ]
        return Reply(
            values.text(result, "result") or "",
            reasoning="\n\n".join(filter(None, (values.text(block, "thinking") for block in blocks))),
            cost=cost,
            tokens=tokens or None,
            activated=any(map(_opens_a_skill, blocks)) if blocks else None,
        )


def _opens_a_skill(block: dict[str, Any]) -> bool:
    used = block.get("type") == "tool_use"
    return used and (block.get("name") == "Skill" or ".claude/skills" in json.dumps(block.get("input")))
