"""One module for each client whose transcripts can be read."""

from skilldoctor.usage.clients import claude_code, codex

CLIENTS = {client.id: client for client in (claude_code.CLIENT, codex.CLIENT)}
