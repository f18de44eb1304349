"""A chat-completions server on 127.0.0.1, scripted like `tests.loopback` by a function from a request to a reply."""

import json

from tests.loopback import Loopback, Reply, Request, _Handler

USAGE = {"prompt_tokens": 1000, "completion_tokens": 50}


def body(value, status=200, headers=None):
    return Reply(status=status, headers=headers or {}, raw=json.dumps(value).encode())


def chat(content, finish_reason="stop", usage=USAGE, **fields):
    message = {"role": "assistant", "content": content} | fields
    return body({"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage})


def function(name, arguments, **fields):
    """One entry of `tool_calls`. Arguments that are no text are sent as JSON in a text, as the API has it."""
    arguments = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {"id": f"call_{name}", "type": "function", "function": {"name": name, "arguments": arguments}} | fields


def calling(name, arguments, finish_reason="tool_calls"):
    return chat(None, finish_reason, tool_calls=[function(name, arguments)])


def chat_error(status, message="scripted failure", **fields):
    return body({"error": {"message": message} | fields}, status)


class ChatLoopback(Loopback):
    def __init__(self, script):
        super().__init__(script)
        self._server.RequestHandlerClass = _ChatHandler

    @property
    def environment(self):
        return {"OPENAI_BASE_URL": f"{self.url}/v1"}


class _ChatHandler(_Handler):
    def _route(self, loopback, path, sent):
        if path != "/v1/chat/completions":
            return chat_error(404, "no such endpoint")
        return loopback.answer(Request(sent, path, {name.lower(): value for name, value in self.headers.items()}))
