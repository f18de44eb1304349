"""The skills that Claude Code ships with, which compete for every prompt. The summaries are ours."""

from skilldoctor.hosts.listing import Entry

BUILT_INS = (
    Entry("dataviz", "Design guidance for charts, graphs, plots and dashboards. Use before visualising any data."),
    Entry("update-config", "Changes Claude Code's settings.json: hooks, permissions and environment variables."),
    Entry("keybindings-help", "Rebinds Claude Code's keyboard shortcuts and chords in keybindings.json."),
    Entry("code-review", "Reviews the current diff, a branch or a pull request for bugs."),
    Entry("simplify", "Tidies recently changed code for reuse, simplicity and efficiency, and applies the edits."),
    Entry("fewer-permission-prompts", "Allowlists common read-only tool calls so that Claude Code asks less often."),
    Entry("loop", "Repeats a prompt or slash command at an interval, to poll or to run a recurring task."),
    Entry("claude-api", "Reference for the Claude API and Anthropic SDKs: models, prices, tool use and caching."),
    Entry("workflow-authoring", "Reference for writing scripts for Claude Code's Workflow tool."),
    Entry("run", "Starts this project's app and drives it, to see a change working or take a screenshot."),
    Entry("plugin-authoring", "Writes or debugs a Claude Code plugin and its hooks."),
    Entry("init", "Creates a CLAUDE.md file that documents the codebase."),
    Entry("security-review", "Looks for security flaws in the pending changes on the current branch."),
)

# What the real descriptions take from the listing's budget. Our summaries are shorter.
BUILT_IN_CHARACTERS = 6448

# The part of that for each built-in's line, with its line break. A skill of the same name takes its place.
BUILT_IN_LINES = {
    "dataviz": 1448,
    "update-config": 708,
    "keybindings-help": 249,
    "code-review": 1076,
    "simplify": 189,
    "fewer-permission-prompts": 192,
    "loop": 345,
    "claude-api": 1185,
    "workflow-authoring": 253,
    "run": 369,
    "plugin-authoring": 276,
    "init": 68,
    "security-review": 91,
}

# These two queue for the budget behind every other skill. The rest never lose their descriptions.
YIELDING_BUILT_INS = ("init", "security-review")
