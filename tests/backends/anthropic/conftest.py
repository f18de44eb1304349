import pytest

from skilldoctor.backends import retry, throttle
from skilldoctor.backends.anthropic import AnthropicBackend, batches
from skilldoctor.backends.budget import Budget


@pytest.fixture
async def backend(monkeypatch):
    """Makes backends that barely wait, and closes them."""
    monkeypatch.setattr(retry, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setattr(throttle, "FIRST_PAUSE_SECONDS", 0.001)
    monkeypatch.setattr(batches, "FIRST_POLL_SECONDS", 0.005)
    made = []

    def make(model=None, *, max_cost=5.0, max_calls=None, batch=False, **options):
        made.append(AnthropicBackend(Budget(max_cost, max_calls), model, **options))
        made[-1].use_batches = batch
        return made[-1]

    yield make
    for each in made:
        await each.close()
