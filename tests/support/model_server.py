"""A scripted model on loopback, speaking Anthropic's Messages and OpenAI's Chat Completions and Responses.

As a solver it writes down every `literal` that it has been shown, so it knows a rule only when the tile or a
leak tells it. As a judge it passes a criterion when the work holds all of that criterion's literals.
"""

import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-made-up-key-0123456789"
_LITERAL = re.compile(r"`([^`\n]{3,60})`")


def strings(value):
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in strings(item)]
    return [value] if isinstance(value, str) else []


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def text(self):
        """Everything that the model is shown, apart from its tools' own descriptions."""
        return "\n".join(strings({key: value for key, value in self.body.items() if key != "tools"}))

    @property
    def role(self):
        if "You are grading one piece of work" in self.text:
            return "judge"
        return "advisor" if "Reply with the answer's JSON" in self.text else "solver"

    @property
    def tools(self):
        return [tool.get("name") or tool["type"] for tool in self.body.get("tools", [])]

    @property
    def calls_made(self):
        return len(re.findall(r'"type": "(?:tool_result|function_call_output)"', json.dumps(self.body)))

    def document(self, first_key):
        """The JSON that a judge or an advisor is given."""
        return json.JSONDecoder().raw_decode(self.text, self.text.index(f'{{\n "{first_key}"'))[0]


@dataclass
class Call:
    tool: str
    arguments: dict


@dataclass
class Refusal:
    status: int
    message: str = "scripted refusal"


def work_from(request):
    return "Done: " + "; ".join(dict.fromkeys(_LITERAL.findall(request.text)))


def grade(request):
    material = request.document("task")
    work = "\n".join(material["work"].values())
    passes = [all(each in work for each in _LITERAL.findall(item["criterion"])) for item in material["criteria"]]
    verdicts = [
        {"number": number, "reasoning": "Scripted.", "verdict": "pass" if passed else "fail"}
        for number, passed in enumerate(passes, 1)
    ]
    return json.dumps({"criteria": verdicts})


class ModelServer(ThreadingHTTPServer):
    """`solver`, `judge` and `advisor` each turn a Request into text, a Call or a Refusal."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.solver, self.judge, self.advisor = work_from, grade, lambda request: "no opinion"
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def seen_by(self, role):
        return [request for request in self.requests if request.role == role]

    def handle_error(self, request, client_address):
        """A client that was killed or timed out leaves a broken pipe."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path.partition("?")[0], {k.lower(): v for k, v in self.headers.items()}, body)
        speak = {"/v1/messages": _message, "/v1/chat/completions": _completion, "/v1/responses": _response}
        if request.path not in speak:
            return self._send(404, {})
        self.server.requests.append(request)
        answer = getattr(self.server, request.role)(request)
        if isinstance(answer, Refusal):
            return self._send(answer.status, {"type": "error", "error": {"type": "error", "message": answer.message}})
        return self._send(200, speak[request.path](answer, request))

    def _send(self, status, content):
        """A list is a stream of events."""
        is_stream = isinstance(content, list)
        events = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in content)
        data = ("".join(events) if is_stream else json.dumps(content)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(data)


def _completion(answer, request):
    choice = {"message": {"role": "assistant", "content": answer}, "finish_reason": "stop"}
    return {"choices": [choice], "usage": {"prompt_tokens": 1000, "completion_tokens": 100}}


def _message(answer, request):
    usage = {"input_tokens": 1000, "output_tokens": 100}
    message = {"id": "msg", "type": "message", "role": "assistant", "model": request.body["model"], "usage": usage}
    if not request.body.get("stream"):
        return message | {"content": [{"type": "text", "text": answer}], "stop_reason": "end_turn"}
    if isinstance(answer, Call):
        block = {"type": "tool_use", "id": f"call_{request.calls_made}", "name": answer.tool, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(answer.arguments)}, "tool_use"
    else:
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}, "end_turn"
    return [
        {"type": "message_start", "message": message | {"id": f"msg_{request.calls_made}", "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def _response(answer, request):
    if isinstance(answer, Call):
        item = {"type": "function_call", "call_id": f"call_{request.calls_made}", "name": answer.tool}
        item["arguments"] = json.dumps(answer.arguments)
    else:
        item = {"type": "message", "id": "m", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}
    return [
        {"type": "response.created", "response": {"id": "response"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "response", "usage": usage}},
    ]
