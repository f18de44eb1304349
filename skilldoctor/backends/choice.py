"""Which backend a run uses. It is chosen once, and never changes midway."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skilldoctor.config import DEFAULT_MAX_COST
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Listener, Progress

if TYPE_CHECKING:
    from skilldoctor.backends.base import Backend
    from skilldoctor.backends.budget import Budget

AUTO, LOCAL = "auto", "local"


@dataclass(frozen=True)
class Choice:
    backend: str = AUTO
    model: str | None = None
    provider: str | None = None
    batch: bool = False
    max_cost: float = DEFAULT_MAX_COST
    max_calls: int | None = None


def _anthropic(choice: Choice, budget: "Budget", listen: Listener) -> "Backend":
    from skilldoctor.backends.anthropic import AnthropicBackend

    return AnthropicBackend(
        budget, choice.model, provider=choice.provider, batch=choice.batch, progress=lambda text: listen(Progress(text))
    )


def _claude_code(choice: Choice, budget: "Budget", _: Listener) -> "Backend":
    from skilldoctor.backends.claude_code import ClaudeCodeBackend

    return ClaudeCodeBackend(budget, choice.model)


_MAKERS: dict[str, Callable[[Choice, "Budget", Listener], "Backend"]] = {
    "anthropic": _anthropic,
    "claude-code": _claude_code,
}
BACKENDS = (AUTO, LOCAL, *_MAKERS)


def resolve(choice: Choice) -> str:
    """The backend's name, with `auto` decided."""
    if choice.backend != AUTO:
        return choice.backend
    from skilldoctor.backends.anthropic.credentials import has_credentials
    from skilldoctor.backends.claude_code.client import is_installed

    if choice.provider or choice.batch or has_credentials():
        return "anthropic"
    return "claude-code" if is_installed() else LOCAL


def open_backend(choice: Choice, listen: Listener) -> "Backend | None":
    """None is the local judge, which calls no model."""
    from skilldoctor.backends.budget import Budget

    name = resolve(choice)
    if choice.batch and name != "anthropic":
        raise UserError(f"--batch needs the anthropic backend, and this run would use {name}")
    return None if name == LOCAL else _MAKERS[name](choice, Budget(choice.max_cost, choice.max_calls), listen)
