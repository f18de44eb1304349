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
BUILT_IN_CHARACTERS = 6450
