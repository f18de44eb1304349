"""What Claude Code 2.1.358 shows the model: each skill's line, its own built-ins, and the listing's budget."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from rich.cells import cell_len

from skilldoctor.hosts.listing import ListingEntry, TrialHost
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.frontmatter import MAX_CHARACTERS
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.skill.yamlnodes import YamlError, compose_frontmatter, to_python

HOST = "claude-code"
DESCRIPTION_CAP = 1536  # UTF-16 code units, counted after escaping.

_FALLBACK_CAP = 100
_OPENING = re.compile(r"---\s*\n")
_SIMPLE_LINE = re.compile(r"([A-Za-z_-]+):[ \t]+(\S.*)")
_NEEDS_QUOTES = re.compile(r"[!#%&*>@\[\]`{|}]|: ")


@dataclass(frozen=True)
class ClaudeCodeView:
    """What Claude Code makes of one SKILL.md. Its parser forgives some faults and hides others."""

    shown: str | None
    """The text after `- name: `, or None when the skill is not listed."""
    hidden_by: str | None = None
    """`file-name`, `disable-model-invocation` or `paths`."""
    has_frontmatter: bool = True
    parsed: bool = True
    """False when every key was lost."""
    forgiven: bool = False
    """The YAML is invalid, and parsed only after the host's own repair."""
    fallback: bool = False
    """The first line of the body stands in for the description."""
    description: str = ""
    """The description as parsed, before `when_to_use`, escaping and the cap."""
    cut_off: int = 0
    """How many code units lie beyond the cap."""

    @property
    def listed(self) -> bool:
        return self.shown is not None


def view(skill: Skill) -> ClaudeCodeView:
    if skill.main.path != SKILL_FILE and not skill.loose:
        return ClaudeCodeView(None, hidden_by="file-name")
    return _view(skill.main)


def entry(skill: Skill) -> ListingEntry | None:
    """The skill's line in the listing, or None when it is not offered."""
    shown = view(skill).shown
    return None if shown is None else ListingEntry(skill.name, shown)


@analysis
def _view(file: File) -> ClaudeCodeView:
    text = file.data.decode("utf-8", "replace").removeprefix("\ufeff")
    opening = _OPENING.match(text)
    end = text.find("---", opening.end()) if opening else -1
    keys: dict[str, Any] | None = {}
    body, forgiven = text, False
    if opening and end >= 0:
        source, body = text[opening.end() : end], text[end + 3 :]
        keys = _parse(source)
        if keys is None:
            keys = _parse(_repair(source))
            forgiven = keys is not None
    parsed, keys = keys is not None, keys or {}
    value = keys.get("description")
    description = "" if isinstance(value, list | dict) else _as_text(value).strip()
    whole = description or _first_line(body)
    if when := _as_text(keys.get("when_to_use")):
        whole += f" - {when}"
    whole = _spaces_for_controls(whole).replace("<", "&lt;").replace(">", "&gt;")
    hidden_by = _hidden_by(keys)
    shown = None if hidden_by else _cap(whole, DESCRIPTION_CAP, "…")
    cut_off = max(0, code_units(whole) - DESCRIPTION_CAP)
    return ClaudeCodeView(shown, hidden_by, end >= 0, parsed, forgiven, not description, description, cut_off)


def code_units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _parse(source: str) -> dict[str, Any] | None:
    if len(source) > MAX_CHARACTERS:
        return None
    try:
        value = to_python(compose_frontmatter(source))
    except YamlError:
        return None
    return value if isinstance(value, dict) else {}


def _repair(source: str) -> str:
    lines = []
    for line in source.split("\n"):
        bare = line.lstrip("\t")
        line = "  " * (len(line) - len(bare)) + bare
        if match := _SIMPLE_LINE.fullmatch(line.removesuffix("\r")):
            key, value = match.groups()
            quoted = value[0] in "\"'" and value[-1] == value[0]
            if not quoted and _NEEDS_QUOTES.search(value):
                escaped = value.replace("\\", "\\\\").replace('"', '\\"')
                line = f'{key}: "{escaped}"'
        lines.append(line)
    return "\n".join(lines)


def _as_text(value: Any) -> str:
    """As JavaScript's String() would write it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return ",".join(map(_as_text, value))
    if isinstance(value, dict):
        return "[object Object]"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _first_line(body: str) -> str:
    line = body.lstrip().partition("\n")[0].strip()
    return _cap(re.sub(r"^#+\s+", "", line), _FALLBACK_CAP, "...") or "Skill"


def _spaces_for_controls(text: str) -> str:
    if text.isprintable():
        return text
    marked = "".join("\0" if unicodedata.category(char) in ("Cc", "Cf", "Zl", "Zp") else char for char in text)
    return re.sub("\0+", " ", marked)


def _cap(text: str, limit: int, mark: str) -> str:
    if code_units(text) <= limit:
        return text
    kept = text.encode("utf-16-le", "surrogatepass")[: 2 * (limit - len(mark))]
    return kept.decode("utf-16-le", "replace") + mark


def _hidden_by(keys: dict[str, Any]) -> str | None:
    if _as_text(keys.get("disable-model-invocation")).strip().lower() in ("true", "yes", "on", "1"):
        return "disable-model-invocation"
    paths = keys.get("paths")
    patterns = [part.strip() for part in _as_text(paths).split(",")] if isinstance(paths, str | list) else []
    return "paths" if any(pattern not in ("", "**") for pattern in patterns) else None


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
BUILT_INS = tuple(ListingEntry(name, summary) for name, _, summary in _BUILT_INS)
BUILT_IN_LINES = {name: characters for name, characters, _ in _BUILT_INS}
BUILT_IN_CHARACTERS = 6448  # What all the real lines take from the listing's budget.

# These two queue for the budget behind every other skill. The rest never lose their descriptions.
YIELDING_BUILT_INS = ("init", "security-review")


# Claude Code's own slash commands, which share one name space with skills.
COMMANDS = frozenset(
    {"add-dir", "agents", "bug", "clear", "compact", "config", "context", "copy", "cost", "diff", "doctor", "effort"}
    | {"exit", "export", "fast", "feedback", "help", "hooks", "ide", "insights", "login", "logout", "mcp", "memory"}
    | {"model", "permissions", "plan", "plugin", "release-notes", "rename", "resume", "rewind", "sandbox", "skills"}
    | {"stats", "status", "statusline", "tasks", "terminal-setup", "theme", "upgrade", "usage"}
    | {"autocompact", "batch", "color", "debug", "deep-research", "focus", "goal", "output-style", "recap", "verify"}
)


DEFAULT_FRACTION = 0.01

_OLDER_MODELS = ("haiku-4", "sonnet-4", "opus-4", "claude-3")
_CURRENT_MODELS = ("opus-4-7", "opus-4-8")
_CURRENT_CAPACITY = 3_000_000  # The context window in characters, as the client reckons it.


@dataclass(frozen=True)
class FittedListing:
    """A listing after the budget: past it, a description is dropped whole and only the name stays."""

    entries: tuple[ListingEntry, ...]
    """In the order given, with an empty description where the budget dropped it."""
    dropped: tuple[str, ...]
    needed: int
    """The characters that the listing would take with every description, built-ins included."""
    budget: int


def budget_for(model: str | None, fraction: float = DEFAULT_FRACTION) -> int:
    """The listing's budget in characters. None is the client's default model."""
    name = (model or "").lower()
    if any(current in name for current in _CURRENT_MODELS) or not any(older in name for older in _OLDER_MODELS):
        return round(_CURRENT_CAPACITY * fraction)
    return round((4_000_000 if name.endswith("[1m]") else 800_000) * fraction)


def fit(
    entries: Sequence[ListingEntry], budget: int, used: Collection[str] = (), reserved: int = BUILT_IN_CHARACTERS
) -> FittedListing:
    """Fit a listing to the budget: skills `used` before go first, then listing order. The built-ins take `reserved`."""
    yielded = 0
    if reserved == BUILT_IN_CHARACTERS:
        replaced = BUILT_IN_LINES.keys() & {entry.name for entry in entries}
        reserved -= sum(BUILT_IN_LINES[name] for name in replaced)
        yielded = sum(BUILT_IN_LINES[name] - _bare_line(name) for name in YIELDING_BUILT_INS if name not in replaced)
    names = sum(_bare_line(entry.name) for entry in entries)
    costs = [width(entry.description) + 2 if entry.description else 0 for entry in entries]
    left = budget - reserved + yielded - names
    kept = set()
    for index in sorted(range(len(entries)), key=lambda index: entries[index].name not in used):
        if costs[index] <= left or not costs[index]:
            left -= costs[index]
            kept.add(index)
    fitted = tuple(entry if index in kept else ListingEntry(entry.name, "") for index, entry in enumerate(entries))
    dropped = tuple(entry.name for index, entry in enumerate(entries) if index not in kept)
    return FittedListing(fitted, dropped, reserved + names + sum(costs), budget)


def width(text: str) -> int:
    """The text's width in a terminal's columns, as the budget counts. A Chinese character or an emoji takes two."""
    return len(text) if text.isascii() else cell_len(text)


def _bare_line(name: str) -> int:
    """A line with no description, and its line break."""
    return width(ListingEntry(name, "").line) + 1


CLAUDE_CODE = TrialHost(
    HOST,
    entry,
    BUILT_INS,
    lambda model: budget_for(model) - BUILT_IN_CHARACTERS - DESCRIPTION_CAP,
)
