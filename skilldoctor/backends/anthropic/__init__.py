"""The Messages API: Anthropic's own, a cloud provider's, or any server that speaks it."""

from skilldoctor.backends.anthropic.backend import DEFAULT_MODEL, AnthropicBackend
from skilldoctor.backends.anthropic.credentials import PROVIDERS

__all__ = ["DEFAULT_MODEL", "PROVIDERS", "AnthropicBackend"]
