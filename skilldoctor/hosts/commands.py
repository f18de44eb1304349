"""Claude Code's own slash commands, which share one name space with skills."""

# Claude Code's own slash commands, which share one name space with skills.
COMMANDS = frozenset(
    {"add-dir", "agents", "bug", "clear", "compact", "config", "context", "copy", "cost", "diff", "doctor", "effort"}
    | {"exit", "export", "fast", "feedback", "help", "hooks", "ide", "insights", "login", "logout", "mcp", "memory"}
    | {"model", "permissions", "plan", "plugin", "release-notes", "rename", "resume", "rewind", "sandbox", "skills"}
    | {"stats", "status", "statusline", "tasks", "terminal-setup", "theme", "upgrade", "usage"}
    | {"autocompact", "batch", "color", "debug", "deep-research", "focus", "goal", "output-style", "recap", "verify"}
)
