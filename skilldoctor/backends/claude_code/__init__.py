"""The real Claude Code client, in a fresh scratch project for each call."""

from skilldoctor.backends.claude_code.backend import ClaudeCodeBackend

__all__ = ["ClaudeCodeBackend"]
