"""An OpenAI-compatible or Anthropic endpoint: one turn, with the tile in the prompt.

The address and the key come from the environment alone, so a tile's settings cannot send a key elsewhere.
"""

import importlib.util
import os
import re
from typing import Any

from tilecurate.errors import InputError
from tilecurate.model.settings import Settings
from tilecurate.readers import values
from tilecurate.readers.files import decode
from tilecurate.runners.backend import File, Job, Reply, RunFailed, priced, stated_conditions
from tilecurate.runners.process import pause
from tilecurate.runners.secrets import redacted
from tilecurate.templating import render
from tilecurate.text.display import fenced, one_line

_ADDRESSES = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_ATTEMPTS = 4
_LONGEST_WAIT = 60
_THINKING = re.compile(r"\s*<think>(.*?)</think>", re.S)


class Api:
    name = "api"

    def __init__(self, settings: Settings):
        if not importlib.util.find_spec("httpx"):
            raise InputError("the api runner needs an extra", "From a clone, run: pip install '.[api]'")
        self.settings = settings

    def conditions(self) -> dict[str, str]:
        return stated_conditions(tools="none", temperature=self.settings.conditions.temperature)

    def knows_cost(self, model: str) -> bool:
        return model in self.settings.prices

    def solve(self, job: Job) -> Reply:
        if job.setup_scripts:
            raise RunFailed("this scenario has a setup script, which the api runner has nowhere to run")
        tile = job.tile and _shown(job.tile.rules | job.tile.skills | job.tile.docs)
        system = render("prompts/api-solver.md.j2", tile=tile)
        prompt = render("prompts/api-task.md.j2", task=job.task, inputs=_shown(job.inputs))
        return self._call(job.model, system, prompt, None, self.settings.conditions.temperature)

    def ask(self, model: str, prompt: str, schema: dict[str, Any]) -> Reply:
        return self._call(model, "", prompt, schema, None)

    def _style(self) -> str:
        for suffix in ("BASE_URL", "API_KEY"):
            found = [style for style in _ADDRESSES if os.environ.get(f"{style.upper()}_{suffix}")]
            if found and (self.settings.api in found or (not self.settings.api and len(found) == 1)):
                return self.settings.api or found[0]
        raise RunFailed(
            "the endpoint is unclear: set OPENAI_API_KEY or ANTHROPIC_API_KEY (or its _BASE_URL), "
            "and with both, choose `api: openai` or `api: anthropic` in the settings"
        )

    def _call(
        self, model: str, system: str, prompt: str, schema: dict[str, Any] | None, temperature: float | None
    ) -> Reply:
        style = self._style()
        base = (os.environ.get(f"{style.upper()}_BASE_URL") or _ADDRESSES[style]).rstrip("/")
        key = os.environ.get(f"{style.upper()}_API_KEY", "").strip()
        body: dict[str, Any] = {"model": model, "messages": [{"role": "user", "content": prompt}]}
        body |= {} if temperature is None else {"temperature": temperature}
        if style == "anthropic":
            body |= {"max_tokens": 8192} | ({"system": system} if system else {})
            answer = self._post(f"{base}/v1/messages", {"x-api-key": key, "anthropic-version": "2023-06-01"}, body)
            text = "".join(values.text(block, "text") or "" for block in values.mappings(answer.get("content")))
            cut_short = answer.get("stop_reason") == "max_tokens"
        else:
            body["messages"][:0] = [{"role": "system", "content": system}] if system else []
            if schema:
                body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
            answer = self._post(f"{base}/chat/completions", {"Authorization": f"Bearer {key}"} if key else {}, body)
            choice = [*values.mappings(answer.get("choices")), {}][0]
            text = values.text(values.mapping(choice.get("message")), "content") or ""
            cut_short = choice.get("finish_reason") == "length"
        usage = values.mapping(answer.get("usage"))
        used = values.first_number(usage, "input_tokens", "prompt_tokens")
        made = values.first_number(usage, "output_tokens", "completion_tokens")
        cost = priced(self.settings, model, used, made)
        if cut_short or not text.strip():
            raise RunFailed(f"{model} {'ran out of tokens' if cut_short else 'gave an empty reply'}", cost)
        thinking = _THINKING.match(text)
        text, reasoning = (text[thinking.end() :], thinking[1]) if thinking else (text, "")
        return Reply(text.strip(), reasoning=reasoning, cost=cost, tokens=(used or 0) + (made or 0) or None)

    def _post(self, url: str, headers: dict[str, str], body: dict[str, Any]) -> dict[str, Any]:
        import httpx

        wait = 0.0
        for attempt in range(1, _ATTEMPTS + 1):
            pause(wait)
            try:
                response = httpx.post(url, headers=headers, json=body, timeout=self.settings.timeout)
                if response.is_success:
                    return values.mapping(response.json())
            except httpx.TimeoutException:
                raise RunFailed(
                    f"timed out after {self.settings.timeout:g} s; raise `timeout:` in the settings"
                ) from None
            except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
                raise RunFailed(f"the endpoint gave no usable answer: {error}") from None
            if attempt == _ATTEMPTS or (response.status_code != 429 and response.status_code < 500):
                break
            asked = values.number(response.headers.get("retry-after"))
            wait = min(2**attempt if asked is None else asked, _LONGEST_WAIT)
        what = f"rate limited after {attempt} attempts" if response.status_code == 429 else "the endpoint refused"
        raise RunFailed(f"{what} (HTTP {response.status_code}): {one_line(redacted(response.text), 200)}")


def _shown(files: dict[str, File]) -> dict[str, str]:
    texts = {name: decode(file.content) for name, file in files.items()}
    return {one_line(name): fenced(text) for name, text in texts.items() if "\0" not in text}
