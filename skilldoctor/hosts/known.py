"""The hosts, as data. To add one, add it to `KNOWN`: the rules, `--host` and `why` follow.

Only Claude Code was run. A fault that a host does not list is harmless there, or its effect is not known.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from skilldoctor.hosts.faults import SPEC_KEYS, Fault


class Effect(Enum):
    SKIPPED = "does not load the skill"
    REJECTED = "rejects the skill"
    UNLISTED = "does not offer the skill to the model"
    GARBLED = "does not show the model the description as written"
    CUT = "cuts the description short"


@dataclass(frozen=True)
class Reaction:
    effect: Effect
    source: str


@dataclass(frozen=True)
class Host:
    id: str
    title: str
    folders: tuple[str, ...]
    """Where it looks for skills: relative to a project, or under `~`."""
    keys: tuple[str, ...]
    """The frontmatter keys that it reads."""
    source: str
    """Where `folders` and `keys` come from."""
    reactions: Mapping[Fault, Reaction]


def _on(effect: Effect, source: str, *faults: Fault) -> dict[Fault, Reaction]:
    return dict.fromkeys(faults, Reaction(effect, source))


def _skill_folders(*parents: str) -> tuple[str, ...]:
    return tuple(f"{parent}/skills" for parent in parents)


_UNREADABLE = (Fault.NOT_TEXT, Fault.NO_FRONTMATTER, Fault.LATE_FRONTMATTER, Fault.BAD_FENCE)
_BAD_NAME = (Fault.NAME_FORMAT, Fault.LONG_NAME, Fault.NAME_MISMATCH)

_OBSERVED = "observed: Claude Code 2.1.358 against a mock endpoint"
_SPEC = "source: agentskills/agentskills, docs/specification.mdx and skills-ref"
_CLAUDE_AI = "reported: blader/humanizer#8, vercel-labs/agent-skills#214, shoelace-style/webawesome#2558"
_CODEX = "source: openai/codex, codex-rs/skills/src/parser.rs and codex-rs/ext/skills"
_CURSOR = "reported: quotations of cursor.com/docs/skills"
_OPENCLAW = "documented: openclaw/openclaw, docs/tools/skills.md"
_GEMINI = "source: google-gemini/gemini-cli, packages/core/src/skills"
_VS_CODE = "documented: microsoft/vscode-docs, docs/agent-customization/agent-skills.md"
_COPILOT_CLI = "reported for the CLI: nguyenyou/scalex#92, microsoft/skills-for-copilot-studio#176"
_OPENCODE = "source: anomalyco/opencode, packages/opencode/src/skill/index.ts"

_ANY_HOST = {
    **_on(Effect.SKIPPED, "inferred: the specification names the file SKILL.md", Fault.FILE_NAME),
    **_on(Effect.GARBLED, "inferred: no frontmatter can be found", *_UNREADABLE, Fault.NO_DESCRIPTION),
    **_on(Effect.GARBLED, "inferred: YAML's own rules", Fault.LOST_WORDS),
}

KNOWN = (
    Host(
        "claude-code",
        "Claude Code",
        _skill_folders(".claude", "~/.claude"),
        (
            *SPEC_KEYS,
            *("when_to_use", "argument-hint", "arguments", "disable-model-invocation", "user-invocable"),
            *("disallowed-tools", "model", "effort", "context", "agent", "background", "hooks", "paths", "shell"),
        ),
        f"{_OBSERVED}; keys as quoted from code.claude.com/docs/en/skills",
        _on(Effect.SKIPPED, _OBSERVED, Fault.FILE_NAME)
        | _on(Effect.GARBLED, _OBSERVED, *_UNREADABLE, Fault.INVALID_YAML, Fault.NO_DESCRIPTION, Fault.LOST_WORDS)
        | _on(Effect.GARBLED, _OBSERVED, Fault.INNER_DASHES)
        | _on(Effect.UNLISTED, _OBSERVED, Fault.MANUAL_ONLY),
    ),
    Host(
        "spec",
        "the specification",
        (),
        SPEC_KEYS,
        _SPEC,
        _ANY_HOST
        | _on(Effect.REJECTED, _SPEC, *_UNREADABLE, Fault.FILE_NAME, Fault.INVALID_YAML, Fault.UNQUOTED_VALUE)
        | _on(Effect.REJECTED, _SPEC, *_BAD_NAME, Fault.NO_NAME, Fault.NO_DESCRIPTION, Fault.LONG_DESCRIPTION)
        | _on(Effect.REJECTED, _SPEC, Fault.DUPLICATE_KEY, Fault.FOREIGN_KEY),
    ),
    Host(
        "claude-ai",
        "claude.ai",
        (),
        SPEC_KEYS,
        _CLAUDE_AI,
        _ANY_HOST
        | _on(Effect.REJECTED, _CLAUDE_AI, *_UNREADABLE, Fault.INVALID_YAML, Fault.UNQUOTED_VALUE, Fault.FOREIGN_KEY)
        | _on(Effect.REJECTED, _CLAUDE_AI, Fault.LONG_DESCRIPTION, Fault.TAG_IN_DESCRIPTION, Fault.RESERVED_NAME),
    ),
    Host(
        "codex",
        "Codex",
        _skill_folders(".agents", ".codex", "~/.agents", "~/.codex"),
        ("name", "description", "metadata"),
        _CODEX,
        _ANY_HOST
        | _on(Effect.SKIPPED, _CODEX, *_UNREADABLE, Fault.INVALID_YAML, Fault.NO_DESCRIPTION, Fault.LONG_NAME)
        | _on(Effect.CUT, _CODEX, Fault.LONG_DESCRIPTION),
    ),
    Host(
        "cursor",
        "Cursor",
        _skill_folders(".cursor", ".agents", ".claude", ".codex", "~/.cursor", "~/.agents", "~/.claude", "~/.codex"),
        ("name", "description", "paths", "globs", "disable-model-invocation", "metadata"),
        _CURSOR,
        _ANY_HOST
        | _on(Effect.REJECTED, _CURSOR, Fault.NAME_MISMATCH)
        | _on(Effect.UNLISTED, _CURSOR, Fault.MANUAL_ONLY),
    ),
    Host(
        "openclaw",
        "OpenClaw",
        ("skills", *_skill_folders(".agents", "~/.agents", "~/.openclaw")),
        (
            *("name", "description", "homepage", "user-invocable", "disable-model-invocation", "metadata"),
            *("command-dispatch", "command-tool", "command-arg-mode"),
        ),
        _OPENCLAW,
        _ANY_HOST
        | _on(Effect.SKIPPED, "source: copies of OpenClaw's loader", Fault.LARGE_FILE)
        | _on(Effect.UNLISTED, _OPENCLAW, Fault.MANUAL_ONLY),
    ),
    Host(
        "gemini-cli",
        "Gemini CLI",
        _skill_folders(".gemini", ".agents", "~/.gemini", "~/.agents"),
        ("name", "description"),
        _GEMINI,
        _ANY_HOST | _on(Effect.SKIPPED, _GEMINI, *_UNREADABLE, Fault.BOM, Fault.NO_NAME, Fault.NO_DESCRIPTION),
    ),
    Host(
        "copilot",
        "Copilot",
        _skill_folders(".github", ".claude", ".agents", "~/.copilot", "~/.claude", "~/.agents"),
        (
            *("name", "description", "license", "allowed-tools", "argument-hint", "user-invocable"),
            *("disable-model-invocation", "context"),
        ),
        _VS_CODE,
        _ANY_HOST
        | _on(Effect.SKIPPED, _VS_CODE, *_BAD_NAME)
        | _on(Effect.UNLISTED, _VS_CODE, Fault.MANUAL_ONLY)
        | _on(Effect.GARBLED, "source: copies of VS Code's prompt service", Fault.TAG_IN_DESCRIPTION)
        | _on(Effect.SKIPPED, _COPILOT_CLI, Fault.INVALID_YAML, Fault.UNQUOTED_VALUE, Fault.LIST_HINT)
        | _on(Effect.REJECTED, _COPILOT_CLI, Fault.LONG_DESCRIPTION),
    ),
    Host(
        "opencode",
        "opencode",
        (
            ".opencode/skill",
            *_skill_folders(".opencode", ".claude", ".agents", "~/.config/opencode", "~/.claude", "~/.agents"),
        ),
        ("name", "description"),
        _OPENCODE,
        _ANY_HOST
        | _on(Effect.SKIPPED, _OPENCODE, *_UNREADABLE, Fault.INVALID_YAML, Fault.NO_NAME)
        | _on(Effect.SKIPPED, "inferred: its parser, js-yaml, refuses a repeated key", Fault.DUPLICATE_KEY)
        | _on(Effect.UNLISTED, _OPENCODE, Fault.NO_DESCRIPTION),
    ),
)
