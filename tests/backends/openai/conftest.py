import contextlib

import pytest

from skilldoctor.backends import retry, throttle
from skilldoctor.backends.budget import Budget
from skilldoctor.backends.openai import OpenAIBackend
from tests.chat_loopback import ChatLoopback


@pytest.fixture
def serve_chat(isolated, monkeypatch):
    """`serve_chat(script)` starts a chat-completions server for this test, and points the environment at it."""
    with contextlib.ExitStack() as stack:

        def serve(script):
            server = stack.enter_context(ChatLoopback(script))
            monkeypatch.setenv("OPENAI_BASE_URL", server.environment["OPENAI_BASE_URL"])
            return server

        yield serve


@pytest.fixture
async def backend(monkeypatch):
    """Makes backends that barely wait, and closes them."""
    monkeypatch.setattr(retry, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setattr(throttle, "FIRST_PAUSE_SECONDS", 0.001)
    made = []

    def make(model="small", *, max_cost=5.0, **options):
        made.append(OpenAIBackend(Budget(max_cost), model, **options))
        return made[-1]

    yield make
    for each in made:
        await each.close()
