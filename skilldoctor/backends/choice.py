"""Which backend a run uses. It is chosen once, and never changes midway."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec

from skilldoctor.config import AUTO, LOCAL, Settings
from skilldoctor.util.errors import UserError

if TYPE_CHECKING:
    from skilldoctor.backends.base import Backend
    from skilldoctor.backends.budget import Budget


# Every command lists these names in its help, so a backend is imported only once it is chosen.
def _local(settings: Settings, budget: "Budget") -> "Backend":
    from skilldoctor.backends.local import LocalBackend

    return LocalBackend()


def _anthropic(settings: Settings, budget: "Budget") -> "Backend":
    from skilldoctor.backends.anthropic import AnthropicBackend

    return AnthropicBackend(
        budget, settings.model, provider=settings.provider, concurrency=settings.concurrency, prices=settings.prices
    )


def _claude_code(settings: Settings, budget: "Budget") -> "Backend":
    from skilldoctor.backends.claude_code import ClaudeCodeBackend

    return ClaudeCodeBackend(budget, settings.model, concurrency=settings.concurrency, prices=settings.prices)


def _openai(settings: Settings, budget: "Budget") -> "Backend":
    from skilldoctor.backends.openai import OpenAIBackend

    return OpenAIBackend(budget, settings.model, concurrency=settings.concurrency, prices=settings.prices)


_MAKERS: dict[str, Callable[[Settings, "Budget"], "Backend"]] = {
    LOCAL: _local,
    "anthropic": _anthropic,
    "claude-code": _claude_code,
    "openai": _openai,
}
BACKENDS = (AUTO, *_MAKERS)


def backend_name(settings: Settings, *, batch: bool = False) -> str:
    """The name of the backend that these settings lead to, with `auto` decided."""
    if settings.backend != AUTO:
        return settings.backend
    from skilldoctor.backends.anthropic.credentials import has_credentials
    from skilldoctor.backends.claude_code.client import is_installed

    if settings.provider or batch or has_credentials():
        return "anthropic"
    return "claude-code" if is_installed() else LOCAL


def with_model(settings: Settings, backend: str, named: str) -> Settings:
    """The settings for another model, which is on this backend unless it is written as BACKEND:MODEL."""
    prefix, _, model = named.partition(":")
    if prefix in _MAKERS and prefix != LOCAL and model:
        return msgspec.structs.replace(settings, backend=prefix, model=model)
    return msgspec.structs.replace(settings, backend=backend, model=named)


def open_backend(settings: Settings, *, batch: bool = False, budget: "Budget | None" = None) -> "Backend":
    """Make the backend. Several in one command share a `budget`."""
    from skilldoctor.backends.budget import Budget

    if (name := backend_name(settings, batch=batch)) not in _MAKERS:
        raise UserError(f"there is no backend named {name}. Choose from: {', '.join(BACKENDS)}")
    backend = _MAKERS[name](settings, budget or Budget(settings.max_cost, settings.max_calls))
    if batch and not backend.capabilities.batches:
        raise UserError(f"{settings.provider or name} does not take batches. Run without --batch")
    backend.use_batches = batch
    return backend
