"""The hosts as data, and what each makes of a skill. Add one to `KNOWN`, and the rules, `--host` and `why` follow.

Only Claude Code and Codex were run. A fault that a host does not list is harmless there, or its effect is not known.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum

from skilldoctor.hosts import claude_code, codex, openclaw
from skilldoctor.hosts.faults import MAX_DESCRIPTION, READ_KEYS, SPEC_KEYS, TAG, Fault, faults
from skilldoctor.skill.placement import MAX_DEPTH
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import one_line


class Effect(Enum):
    """What a fault makes a host do."""

    SKIPPED = "does not load the skill"
    REJECTED = "rejects the skill"
    UNLISTED = "does not offer the skill to the model"
    GARBLED = "does not show the model the description as written"
    CUT = "cuts the description short"


@dataclass(frozen=True)
class Reaction:
    """A host's response to a fault, and how we know of it."""

    effect: Effect
    source: str


@dataclass(frozen=True)
class Host:
    """An agent or a service that loads skills."""

    id: str
    title: str
    folders: tuple[str, ...]
    """Where it looks for skills: relative to a project, or under `~`."""
    keys: tuple[str, ...]
    """The frontmatter keys that it reads."""
    source: str
    """Where `folders` and `keys` come from."""
    reactions: Mapping[Fault, Reaction]
    depth: int | None = None
    """How many levels below one of its folders it looks. None if there is no known limit."""


def _on(effect: Effect, source: str, *faults: Fault) -> dict[Fault, Reaction]:
    return dict.fromkeys(faults, Reaction(effect, source))


def _skill_folders(*parents: str) -> tuple[str, ...]:
    return tuple(f"{parent}/skills" for parent in parents)


_UNREADABLE = (Fault.NOT_TEXT, Fault.NO_FRONTMATTER, Fault.LATE_FRONTMATTER, Fault.BAD_FENCE)
_BAD_NAME = (Fault.NAME_FORMAT, Fault.LONG_NAME, Fault.NAME_MISMATCH)

_OBSERVED = "observed: Claude Code 2.1.358 against a mock endpoint"
_SPEC = "source: agentskills/agentskills, docs/specification.mdx and skills-ref"
_CLAUDE_AI = "reported: blader/humanizer#8, vercel-labs/agent-skills#214, shoelace-style/webawesome#2558"
_CODEX = f"observed: Codex {codex.VERSION}, `codex debug prompt-input`"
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
        depth=1,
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
        READ_KEYS,
        _CODEX,
        _ANY_HOST
        | _on(Effect.SKIPPED, _CODEX, *_UNREADABLE, Fault.INVALID_YAML, Fault.NO_DESCRIPTION, Fault.LONG_NAME)
        | _on(Effect.SKIPPED, _CODEX, Fault.FILE_NAME, Fault.LINKED_FILE, Fault.BAD_BYTES, Fault.BOM)
        | _on(Effect.SKIPPED, _CODEX, Fault.DUPLICATE_READ_KEY, Fault.LIST_NAME, Fault.BAD_METADATA)
        | _on(Effect.CUT, _CODEX, Fault.LONG_DESCRIPTION),
        depth=MAX_DEPTH,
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
        | _on(Effect.SKIPPED, "reported by OpenClaw's users", Fault.NOT_TEXT_VALUE)
        | _on(Effect.UNLISTED, _OPENCLAW, Fault.MANUAL_ONLY),
        depth=MAX_DEPTH,
    ),
    Host(
        "gemini-cli",
        "Gemini CLI",
        _skill_folders(".gemini", ".agents", "~/.gemini", "~/.agents"),
        ("name", "description"),
        _GEMINI,
        _ANY_HOST
        | _on(Effect.SKIPPED, _GEMINI, *_UNREADABLE, Fault.BOM, Fault.NO_NAME, Fault.NO_DESCRIPTION)
        | _on(Effect.SKIPPED, _GEMINI, Fault.SPACED_FENCE),
        depth=1,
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


DEFAULT = claude_code.HOST
SPEC = "spec"

_HOSTS = {known.id: known for known in KNOWN}


@dataclass(frozen=True)
class HostView:
    """What one host shows of a skill, and what goes wrong there."""

    shown: str | None
    """The description as the model gets it, or None when the host does not offer the skill."""
    problems: tuple[str, ...] = ()


def hosts() -> Mapping[str, Host]:
    return _HOSTS


def host(id: str) -> Host:
    if id not in _HOSTS:
        raise UserError(f"there is no host named {id}. Choose from: {', '.join(_HOSTS)}")
    return _HOSTS[id]


def broken_by(*present: Fault) -> tuple[str, ...]:
    """The ids of the hosts on which any of these faults does harm."""
    return tuple(known.id for known in KNOWN if any(fault in known.reactions for fault in present))


def hosts_harmed_by(skill: Skill, fault: Fault) -> tuple[str, ...]:
    """The ids of the hosts that this skill's fault harms. Claude Code and Codex recover from some."""
    harmed = broken_by(fault)
    if fault in (Fault.INVALID_YAML, Fault.UNQUOTED_VALUE, Fault.LATE_FRONTMATTER):
        fails = not codex.reads_yaml(skill.main)
        harmed = tuple(id for id in _HOSTS if (fails if id == codex.HOST else id in harmed))
    if fault not in (Fault.INVALID_YAML, Fault.UNQUOTED_VALUE, Fault.BAD_FENCE, Fault.LOST_WORDS):
        return harmed
    others = tuple(id for id in harmed if id != DEFAULT)
    parsed_view = claude_code.view(replace(skill, loose=True))  # Whatever the file is named.
    whole = (
        parsed_view.parsed and parsed_view.has_frontmatter and one_line(parsed_view.description) == skill.description
    )
    return others if whole and (parsed_view.forgiven or fault is not Fault.LOST_WORDS) else (DEFAULT, *others)


def view(skill: Skill, host_id: str) -> HostView:
    chosen = host(host_id)
    met = [fault for fault in Fault if fault in faults(skill) and host_id in hosts_harmed_by(skill, fault)]
    unparsed = Effect.SKIPPED if host_id == codex.HOST else Effect.GARBLED
    effects = {fault: chosen.reactions[fault].effect if fault in chosen.reactions else unparsed for fault in met}
    title = chosen.title.replace("the ", "The ")
    problems = tuple(f"{title} {effect.value}: {fault.value}." for fault, effect in effects.items())
    if host_id == DEFAULT:
        return HostView(claude_code.view(skill).shown, problems)
    if {Effect.SKIPPED, Effect.REJECTED, Effect.UNLISTED} & set(effects.values()) or _opts_out(skill, host_id):
        return HostView(None, problems)
    value = skill.frontmatter.value("description")
    shown = one_line(value) if isinstance(value, str) else skill.description
    if Fault.TAG_IN_DESCRIPTION in effects:
        shown = TAG.sub("", shown)
    if Fault.LONG_DESCRIPTION in effects:
        shown = codex.capped(shown) if host_id == codex.HOST else shown[:MAX_DESCRIPTION]
    readable = Fault.LATE_FRONTMATTER not in effects and Fault.BAD_FENCE not in effects
    return HostView(shown if readable else "", problems)


def _opts_out(skill: Skill, host_id: str) -> bool:
    """Whether a setting that only this host reads keeps the skill out of its listing on every machine."""
    if host_id == codex.HOST:
        return bool(codex.policy(skill).manual_at or codex.policy(skill).other_products_at)
    return host_id == openclaw.HOST and openclaw.matches_no_system(skill)
