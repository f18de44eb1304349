"""Chat completions: OpenAI's own API, or any server that speaks it."""

from skilldoctor.backends.openai.backend import OpenAIBackend

__all__ = ["OpenAIBackend"]
