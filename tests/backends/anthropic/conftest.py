import pytest

from skilldoctor.backends import faults
from skilldoctor.backends.anthropic import AnthropicBackend, batches
from skilldoctor.backends.budget import Budget


@pytest.fixture
async def backend(monkeypatch):
    """Makes backends that barely wait, and closes them."""
    monkeypatch.setattr(faults, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setattr(batches, "FIRST_POLL_SECONDS", 0.005)
    made = []

    def make(model=None, *, max_cost=5.0, max_calls=None, **options):
        made.append(AnthropicBackend(Budget(max_cost, max_calls), model, **options))
        return made[-1]

    yield make
    for each in made:
        await each.close()
