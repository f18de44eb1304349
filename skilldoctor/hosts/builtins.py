"""The skills that Claude Code ships with, which compete for every prompt. The summaries are ours."""

from skilldoctor.hosts.listing import Entry

# The skills that Claude Code ships with, which compete for every prompt: the name, the characters that its real line
# takes with its line break, and our own, shorter summary. A skill of the same name takes a built-in's place.
_BUILT_INS = (
    ("dataviz", 1448, "Design guidance for charts, graphs, plots and dashboards. Use before visualising any data."),
    ("update-config", 708, "Changes Claude Code's settings.json: hooks, permissions and environment variables."),
    ("keybindings-help", 249, "Rebinds Claude Code's keyboard shortcuts and chords in keybindings.json."),
    ("code-review", 1076, "Reviews the current diff, a branch or a pull request for bugs."),
    ("simplify", 189, "Tidies recently changed code for reuse, simplicity and efficiency, and applies the edits."),
    ("fewer-permission-prompts", 192, "Allowlists common read-only tool calls so that Claude Code asks less often."),
    ("loop", 345, "Repeats a prompt or slash command at an interval, to poll or to run a recurring task."),
    ("claude-api", 1185, "Reference for the Claude API and Anthropic SDKs: models, prices, tool use and caching."),
    ("workflow-authoring", 253, "Reference for writing scripts for Claude Code's Workflow tool."),
    ("run", 369, "Starts this project's app and drives it, to see a change working or take a screenshot."),
    ("plugin-authoring", 276, "Writes or debugs a Claude Code plugin and its hooks."),
    ("init", 68, "Creates a CLAUDE.md file that documents the codebase."),
    ("security-review", 91, "Looks for security flaws in the pending changes on the current branch."),
)
BUILT_INS = tuple(Entry(name, summary) for name, _, summary in _BUILT_INS)
BUILT_IN_LINES = {name: characters for name, characters, _ in _BUILT_INS}
BUILT_IN_CHARACTERS = 6448  # What all the real lines take from the listing's budget.

# These two queue for the budget behind every other skill. The rest never lose their descriptions.
YIELDING_BUILT_INS = ("init", "security-review")
