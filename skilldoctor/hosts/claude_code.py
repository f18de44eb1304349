"""What Claude Code 2.1.358 shows the model: each skill's line, its own built-ins, and the listing's budget."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from skilldoctor.hosts.listing import Entry
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.frontmatter import MAX_CHARACTERS
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.skill.yamlnodes import YamlError, compose_shared, to_python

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


def entry(skill: Skill) -> Entry | None:
    """The skill's line in the listing, or None when it is not offered."""
    shown = view(skill).shown
    return None if shown is None else Entry(skill.name, shown)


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
        value = to_python(compose_shared(source))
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
