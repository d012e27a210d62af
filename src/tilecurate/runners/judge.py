"""Scoring what a solver produced. The judge is told neither the arm nor any earlier score."""

import json
import re
from fnmatch import fnmatch
from typing import Literal

from pydantic import BaseModel

from tilecurate.model.stored import StoredDecision
from tilecurate.model.tile import Check, Criterion
from tilecurate.readers.outputs import REPLY_FILE
from tilecurate.runners.backend import Backend, RunFailed
from tilecurate.runners.events import parsed_reply
from tilecurate.templating import render, source
from tilecurate.text.source import digest

_PROMPT = "prompts/judge.md.j2"
_SHARES = {"pass": 1.0, "partial": 0.5, "fail": 0.0}
# Only a with-context solver can know these paths.
_TILE_PATH = re.compile(r"[\w./-]{0,200}\.(?:(?:claude|agents)/(?:skills|rules)|tile-docs)[\w./-]*")


class _Verdict(BaseModel):
    number: int
    reasoning: str
    verdict: Literal["pass", "partial", "fail"]


class _Verdicts(BaseModel):
    criteria: list[_Verdict]


def grader_prompt(sees_reasoning: bool) -> str:
    return digest(source(_PROMPT), str(sees_reasoning))


def judge(
    backend: Backend, model: str, task: str, criteria: list[Criterion], outputs: dict[str, str]
) -> tuple[list[StoredDecision], float | None]:
    """The decisions, and what they cost."""
    asked = [criterion for criterion in criteria if not criterion.check]
    verdicts: dict[Criterion, _Verdict] = {}
    cost: float | None = None
    if asked:
        # As JSON, nothing in a task or an output can pass itself off as part of the instructions.
        material = {
            "task": task,
            "criteria": [{"number": n, "criterion": each.text} for n, each in enumerate(asked, 1)],
            "work": {name: _TILE_PATH.sub("[path]", text) for name, text in outputs.items()},
        }
        prompt = render(_PROMPT, material=json.dumps(material, indent=1, ensure_ascii=False), count=len(asked))
        reply = backend.ask(model, prompt, _Verdicts.model_json_schema())
        answers = sorted(parsed_reply(reply, _Verdicts, "judge").criteria, key=lambda answer: answer.number)
        if [answer.number for answer in answers] != list(range(1, len(asked) + 1)):
            raise RunFailed(f"the judge did not give one verdict for each of the {len(asked)} criteria", reply.cost)
        verdicts, cost = dict(zip(asked, answers, strict=True)), reply.cost
    decisions = []
    for each in criteria:
        if each.check:
            decisions.append(StoredDecision(each.name, each.weight, *_checked(each.check, outputs)))
        else:
            decisions.append(
                StoredDecision(each.name, each.weight, _SHARES[verdicts[each].verdict], verdicts[each].reasoning)
            )
    return decisions, cost


def _checked(check: Check, outputs: dict[str, str]) -> tuple[float | None, str]:
    """A grader that needs no model. Those that read the tool trace get no verdict."""
    options = check.options
    if check.type == "file_exists":
        found = any(fnmatch(name, options.get("path", "")) for name in outputs)
        return float(found != (options.get("exists") == "false")), "a file matches" if found else "no file matches"
    wanted = options.get("match", "contains")
    if (
        check.type == "regex"
        and options.get("target", "last_message") == "last_message"
        and wanted.endswith("contains")
    ):
        flags = "".join(flag for flag in "ims" if flag in options.get("flags", ""))
        try:
            found = re.search(f"(?{flags}:{options.get('pattern', '')})", outputs.get(REPLY_FILE, "")) is not None
        except re.error:
            return None, "Python cannot read this pattern"
        return float(found == (wanted == "contains")), "the reply matches" if found else "the reply does not match"
    return None, f"only `claude plugin eval` can run this {check.type} grader"
