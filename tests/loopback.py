"""A Messages API server on 127.0.0.1, scripted by a function from a request to a reply.

    def test_it_fires(serve):  # The fixture also points the SDK at the server.
        server = serve(lambda request: skill_call("pdf") if "pdf" in request.prompt else text("Hello."))
        ...
        assert server.requests[0].listing["pdf"] == "Reads PDFs."

The script runs on the server's threads, several at once.
"""

import contextlib
import itertools
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "-".join(["made", "up", "key"])

_ids = itertools.count(1)
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass
class Request:
    body: dict
    path: str = "/v1/messages"
    headers: dict = field(default_factory=dict)
    batched: bool = False

    @property
    def model(self):
        return self.body.get("model")

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def system(self):
        return "\n".join(_texts(self.body.get("system", "")))

    @property
    def turns(self):
        """What the user said in each turn, without the host's reminders and without tool results."""
        said = []
        for message in self.messages:
            blocks = _blocks(message["content"])
            if message["role"] == "user" and not any(block["type"] == "tool_result" for block in blocks):
                said += [t for t in _texts(blocks) if not t.startswith("<system-reminder>")][-1:]
        return said

    @property
    def prompt(self):
        return self.turns[0]

    @property
    def text(self):
        """All the text that the model is given, apart from the tools."""
        return "\n".join([self.system, *(t for message in self.messages for t in _texts(message["content"]))])

    @property
    def listing(self):
        """Name -> description, in order. A description that the budget dropped is empty."""
        hosts = [t for m in self.messages for t in _texts(m["content"]) if t not in self.turns]
        found = re.search(r"^[^\n]*Skill tool[^\n]*\n\n((?:- [^\n]*\n?)+)", "\n".join(hosts), re.MULTILINE)
        lines = found[1].rstrip("\n").split("\n") if found else []
        return {name: description for name, _, description in (line[2:].partition(": ") for line in lines)}

    @property
    def tools(self):
        return [tool["name"] for tool in self.body.get("tools", [])]

    @property
    def schema(self):
        """The schema of the structured output, which Claude Code may ask for through a tool."""
        tools = {tool["name"]: tool.get("input_schema") for tool in self.body.get("tools", [])}
        return self.body.get("output_config", {}).get("format", {}).get("schema") or tools.get("StructuredOutput")

    @property
    def tool_results(self):
        blocks = [block for message in self.messages for block in _blocks(message["content"])]
        return ["\n".join(_texts(block.get("content", ""))) for block in blocks if block["type"] == "tool_result"]


@dataclass
class Reply:
    content: list = field(default_factory=list)
    stop_reason: str | None = "end_turn"
    usage: dict | None = field(default_factory=lambda: {"input_tokens": 1000, "output_tokens": 50})
    status: int = 200
    headers: dict = field(default_factory=dict)
    raw: bytes | None = None
    """Sent in place of a message."""
    hang_up: bool = False

    def message(self, request):
        message = {"id": f"msg_{next(_ids)}", "type": "message", "role": "assistant", "model": request.model}
        message |= {"content": self.content, "stop_reason": self.stop_reason, "stop_sequence": None}
        return message | ({"usage": self.usage} if self.usage else {})


def text(words, **fields):
    return Reply([{"type": "text", "text": words}], **fields)


def tool_use(name, **arguments):
    """One block, for a reply made by hand."""
    return {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": name, "input": arguments}


def tool_call(name, **arguments):
    return Reply([tool_use(name, **arguments)], "tool_use")


def skill_call(*names, **fields):
    return Reply([tool_use("Skill", skill=name) for name in names], **({"stop_reason": "tool_use"} | fields))


def structured(data, **fields):
    return text(json.dumps(data), **fields)


def http_error(status, message="scripted failure", headers=None):
    error = {"type": "error", "error": {"type": _ERROR_TYPES.get(status, "api_error"), "message": message}}
    return Reply(status=status, headers=headers or {}, raw=json.dumps(error).encode())


def in_turn(*replies):
    """A script that gives these replies in order, and then repeats the last."""
    queue = itertools.chain(replies, itertools.repeat(replies[-1]))
    return lambda request: next(queue)


class Loopback:
    def __init__(self, script):
        self.script = script
        self.requests = []
        """Every request for a message, those inside batches too."""
        self.paths = []
        self.batches = {}
        """By id, the result lines."""
        self.hold_batches = False
        """While true, every batch is still in progress."""
        self.intercept = lambda method, path: None
        """May return a reply that stands in for any endpoint's own."""
        self._faults = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    @property
    def environment(self):
        return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        if self._faults:
            raise self._faults[0]

    def answer(self, request):
        self.requests.append(request)
        try:
            return self.script(request)
        except Exception as fault:  # It fails the test when the server stops.
            self._faults.append(fault)
            return http_error(400, f"the test's script raised {fault!r}")

    def start_batch(self, items):
        lines = []
        for item in items:
            request = Request(item["params"], batched=True)
            reply = self.answer(request)
            if reply.hang_up:
                result = {"type": "expired"}
            elif reply.status == 200:
                result = {"type": "succeeded", "message": reply.message(request)}
            else:
                result = {"type": "errored", "error": json.loads(reply.raw)}
            lines.append({"custom_id": item["custom_id"], "result": result})
        name = f"msgbatch_{next(_ids)}"
        self.batches[name] = lines[::-1]  # The API promises no order.
        return name

    def batch(self, name):
        count, held = len(self.batches[name]), self.hold_batches
        counts = dict.fromkeys(["processing", "succeeded", "errored", "canceled", "expired"], 0)
        return {
            "id": name,
            "type": "message_batch",
            "processing_status": "in_progress" if held else "ended",
            "request_counts": counts | {"processing" if held else "succeeded": count},
            "results_url": None if held else f"{self.url}/v1/messages/batches/{name}/results",
        }


@contextlib.contextmanager
def serving(monkeypatch):
    """What the `serve` fixture gives: a function that starts a server and points the environment at it."""
    with contextlib.ExitStack() as stack:

        def serve(script):
            server = stack.enter_context(Loopback(script))
            for name, value in server.environment.items():
                monkeypatch.setenv(name, value)
            return server

        yield serve


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """A client that was cancelled or timed out has hung up, which is no news."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        data = self.rfile.read(length := int(self.headers.get("content-length", 0)))
        if len(data) < length:
            raise ConnectionAbortedError("the client was cancelled after it sent the headers")
        loopback, path = self.server.loopback, self.path.partition("?")[0]
        loopback.paths.append(path)
        reply = loopback.intercept(self.command, path) or self._route(loopback, path, json.loads(data or "{}"))
        if reply.hang_up:
            self.close_connection = True
            return
        self.send_response(reply.status)
        for name, value in ({"content-type": "application/json"} | reply.headers).items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(reply.raw)))
        self.end_headers()
        self.wfile.write(reply.raw)

    do_POST = do_GET

    def _route(self, loopback, path, body):
        if path == "/v1/messages/batches":
            return _json(loopback.batch(loopback.start_batch(body["requests"])))
        if (found := re.fullmatch(r"/v1/messages/batches/(\w+)(/results)?", path)) and found[1] in loopback.batches:
            lines = "".join(json.dumps(line) + "\n" for line in loopback.batches[found[1]])
            return Reply(raw=lines.encode()) if found[2] else _json(loopback.batch(found[1]))
        if not path.endswith(("/v1/messages", "/invoke", ":rawPredict")):
            return http_error(404, "no such endpoint")
        request = Request(body, path, {name.lower(): value for name, value in self.headers.items()})
        reply = loopback.answer(request)
        if reply.raw is not None or reply.hang_up:
            return reply
        if not body.get("stream"):
            return _json(reply.message(request))
        events = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _events(reply.message(request)))
        return Reply(raw=events.encode(), headers={"content-type": "text/event-stream"})


def _json(value):
    return Reply(raw=json.dumps(value).encode())


def _events(message):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "tool_use":
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        else:
            kind = block["type"]
            empty, delta = {kind: ""}, {"type": f"{kind}_delta", kind: block[kind]}
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": message.get("usage", {})}
    yield {"type": "message_stop"}


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _texts(content):
    texts = []
    for block in _blocks(content):
        if block["type"] == "text":
            texts.append(block["text"])
        elif block["type"] == "tool_result":
            texts += _texts(block.get("content", ""))
    return texts
