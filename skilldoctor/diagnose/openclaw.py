"""A skill on OpenClaw: whether this machine passes its gates."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from skilldoctor.diagnose.outlook import Outlook, is_installed, misplaced
from skilldoctor.diagnose.stages import Cause, Stage, not_checked
from skilldoctor.hosts import catalogue
from skilldoctor.hosts.installed import as_mapping
from skilldoctor.hosts.openclaw import HOST, GateItem, Gates, gates, matches_no_system
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words, shorten

_ON_BY_DEFAULT = ("browser.enabled", "browser.evaluateEnabled")
_JSON5 = re.compile(
    r"""(?P<text>"(?:\\.|[^"\\])*+")|'(?P<single>(?:\\.|[^'\\])*+)'|//[^\n]*|/\*.*?(?:\*/|\Z)"""
    r"|(?<![\w$])(?P<key>[A-Za-z_$][\w$]*+)(?=\s*:)|,(?=(?:\s|//[^\n]*+)*+[\]}])",
    re.DOTALL,
)


def outlook(skill: Skill, description: str | None) -> Outlook:
    host, wanted, config = catalogue.host(HOST), gates(skill), _config()
    causes, results = [*misplaced(skill, host), *_unmet(skill, wanted, config)], []
    if config is None:
        results.append(not_checked(Stage.LISTED, "openclaw.json cannot be read, and it may switch the skill off"))
    return Outlook(is_installed(skill, host), tuple(causes), tuple(results), description)


def _unmet(skill: Skill, wanted: Gates, config: dict[str, Any] | None) -> Iterator[Cause]:
    key = wanted.skill_key if isinstance(wanted.skill_key, str) else skill.frontmatter.text("name") or skill.name
    entry = as_mapping(_at(config, "skills", "entries", key))
    if entry.get("enabled") is False:
        message = f"`skills.entries.{shorten(key, 70)}.enabled` is false in openclaw.json"
        yield Cause(Stage.LISTED, message, "Set it to true.", blocking=True)
    platform = sys.platform.rstrip("0123456789") if "bsd" in sys.platform else sys.platform
    if wanted.os and not matches_no_system(skill) and all(system.text != platform for system in wanted.os):
        cure = f"Add `{platform}` if the skill works here, or connect a node that runs such a system."
        yield _gate("os", list(wanted.os), f"and this machine is `{platform}`", cure)
    if wanted.always:
        return
    install = "Install it where OpenClaw runs, or remove the requirement."
    if absent := [item for item in wanted.bins if not _is_on_path(item)]:
        yield _gate("requires.bins", absent, "not on the PATH", install)
    if wanted.any_bins and not any(map(_is_on_path, wanted.any_bins)):
        yield _gate("requires.anyBins", list(wanted.any_bins), "none of them on the PATH", install)
    if config is None:
        return
    provided = {name for name, value in as_mapping(entry.get("env")).items() if value}
    provided |= {*as_mapping(config.get("env")), *as_mapping(_at(config, "env", "vars"))}
    provided |= {str(wanted.primary_env)} if entry.get("apiKey") else set()
    if unset := [item for item in wanted.env if item.text not in provided and not os.environ.get(item.text)]:
        cure = f"Set it for OpenClaw's process, or under `skills.entries.{shorten(key, 70)}.env` in openclaw.json."
        yield _gate("requires.env", unset, "not set in this shell or in openclaw.json", cure)
    if off := [item for item in wanted.config if not _is_on(config, item.text)]:
        yield _gate(
            "requires.config", off, "not switched on in openclaw.json", "Set it there, or remove the requirement."
        )


def _gate(key: str, items: list[GateItem], state: str, cure: str) -> Cause:
    names = in_words([f"`{shorten(item.text, 60)}`" for item in items])
    message = f"OpenClaw filters the skill out here: `{key}` asks for {names}, {state}"
    return Cause(Stage.LISTED, message, cure, items[0].line, blocking=True)


def _is_on_path(item: GateItem) -> bool:
    return "\0" not in item.text and shutil.which(item.text) is not None


def _is_on(config: dict[str, Any], path: str) -> bool:
    value = _at(config, *path.split("."))
    return path in _ON_BY_DEFAULT if value is None else bool(value) or isinstance(value, dict | list)


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = as_mapping(value).get(key)
    return value


def _config() -> dict[str, Any] | None:
    """The user's settings. Empty if there is no such file, and None if it cannot be read whole."""
    folder = Path(os.environ.get("OPENCLAW_STATE_DIR") or Path.home() / ".openclaw")
    path = Path(os.environ.get("OPENCLAW_CONFIG_PATH") or folder / "openclaw.json")
    try:
        text = read_regular(path).decode("utf-8-sig") if os.path.lexists(path) else "{}"
        return None if "$include" in text else as_mapping(json.loads(_JSON5.sub(_as_json, text)))
    except (UserError, ValueError, RecursionError):
        return None


def _as_json(found: re.Match[str]) -> str:
    """A piece of JSON5 as JSON. Comments and trailing commas become nothing."""
    word = found["key"] if found["single"] is None else found["single"]
    return found["text"] or ("" if word is None else json.dumps(word))
