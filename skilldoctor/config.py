"""Settings: flags first, then the nearest skilldoctor.toml upwards, then the one in the user's config folder."""

import difflib
import logging
import os
import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec

from skilldoctor.skill.load import read_regular
from skilldoctor.util.errors import UserError
from skilldoctor.util.pasting import cause_at
from skilldoctor.util.paths import config_folder
from skilldoctor.util.text import decode_saved, shorten

DEFAULT_MAX_COST = 5.0
AUTO, LOCAL = "auto", "local"
"""The backend that is chosen by what is at hand, and the one with no model."""
SETTINGS_FILE = "skilldoctor.toml"
MAX_BYTES = 100_000
MAX_DOTS = 200

# A project's file may have come with a downloaded skill, so it cannot grant any of these.
_USER_ONLY = ("provider", "allow_tools", "prices")
_CAPS = ("max_cost", "max_calls")
_LISTS = ("hosts", "ignore", "only", "specs", "allow_tools")
_WORDS = ("hosts", "ignore", "only", "skill_type", "fail_on", "lang", "backend", "provider", "tools", "rivals")
_log = logging.getLogger(__name__)

Flags = Mapping[str, Any]
"""Settings by name. None and () are flags that were not given, while [] clears what the files have set."""


TrialTools = Literal["session", "skill"]
Dollars = Annotated[float, msgspec.Meta(ge=0)]


class Settings(msgspec.Struct, frozen=True):
    """Every setting, with its default."""

    schema: Literal[1] = 1
    rubric: str = "default"
    hosts: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    skill_type: Literal["atomic", "pipeline", "composite"] | None = None
    fail_on: Literal["error", "warning", "note", "never"] = "error"
    fail_under: float | str | None = None
    lang: Literal["en", "zh"] = "en"
    specs: tuple[str, ...] = ()
    """More folders that hold `<name>.yaml` specs."""
    backend: str = AUTO
    model: str | None = None
    writer_model: str | None = None
    """The model that drafts prompts and writes descriptions, if that is not the one in the trials."""
    tools: TrialTools = "session"
    rivals: Literal["siblings", "repo", "installed"] | None = None
    """None is the skills beside it, or in the app the library that was opened."""
    concurrency: Annotated[int, msgspec.Meta(ge=1, le=64)] | None = None
    prices: dict[str, tuple[Dollars, Dollars]] = msgspec.field(default_factory=dict)
    """By model, the dollars for a million tokens in and out."""
    provider: Literal["bedrock", "vertex"] | None = None
    runs: Annotated[int, msgspec.Meta(ge=1, le=100)] | None = None
    max_cost: Dollars = DEFAULT_MAX_COST
    max_calls: Annotated[int, msgspec.Meta(ge=0)] | None = None
    allow_tools: tuple[str, ...] = ()


def load_settings(near: Path | None = None, flags: Flags | None = None, spec_model: str | None = None) -> Settings:
    """The settings for the skill or folder `near`.

    If nothing above it has any, the current folder's apply. A model that its spec names comes after the flag and before
    the files.
    """
    values = dict(_read(config_folder() / SETTINGS_FILE))
    if file := (near and nearest_file(near)) or nearest_file(Path.cwd()):
        values |= _granted(_read(file), Settings(**values), file)
    if spec_model:
        values["model"] = spec_model
    for key, value in (flags or {}).items():
        if value is not None and value != ():
            values[key] = tuple(value) if isinstance(value, list) else value
    return Settings(**values)


def checked(key: str, value: Any) -> Any:
    """Validate a setting's value from a file or a caller, which no option parser has seen."""
    if key in _LISTS and isinstance(value, str):
        value = [value] if key in ("specs", "allow_tools") else value.replace(",", " ").split()
    try:
        return getattr(msgspec.convert({key: _lowered(value) if key in _WORDS else value}, Settings, strict=False), key)
    except msgspec.ValidationError as error:
        if key == "schema":
            raise UserError("a newer skilldoctor is needed: this one reads only `schema = 1`") from error
        choices = [word for word in _choices(Settings.__annotations__[key]) if isinstance(word, str)]
        cause = f"Choose from: {', '.join(choices)}" if choices else str(error).partition(" - at ")[0]
        raise UserError(f"`{key}` cannot be {shorten(repr(value), 60)}. {cause}") from error


def _lowered(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_lowered(item) for item in value]
    return value.strip().lower() if isinstance(value, str) else value


def _choices(annotation: Any) -> list[Any]:
    return [choice for inner in get_args(annotation) for choice in _choices(inner)] or [annotation]


def nearest_file(path: Path) -> Path | None:
    folder = os.path.abspath(path)
    while not os.path.isfile(file := os.path.join(folder, SETTINGS_FILE)):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return Path(file)


def _granted(values: Mapping[str, Any], user: Settings, file: Path) -> dict[str, Any]:
    granted = {}
    for key, value in values.items():
        own = getattr(user, key)
        if value != own and (key in _USER_ONLY or (key in _CAPS and own is not None and value > own)):
            _warn_once(f"{file}: `{key}` was ignored. Only a flag or your own config folder can grant that.")
        else:
            granted[key] = value
    return granted


def _read(file: Path) -> Mapping[str, Any]:
    return _parse(read_regular(file, MAX_BYTES), file) if os.path.exists(file) else {}


@lru_cache(maxsize=64)
def _parse(data: bytes, file: Path) -> Mapping[str, Any]:
    try:
        text = re.sub(r"\r\n?", "\n", decode_saved(data))
        # The parser's cost grows with the square of a dotted key's length.
        if any(line.count(".") > MAX_DOTS for line in text.split("\n")):
            raise UserError(f"a line has more than {MAX_DOTS} dots, which is the limit", file)
        written = tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise UserError("this file is not UTF-8 text", file) from error
    except (ValueError, RecursionError) as error:
        if not (place := re.search(r"at line (\d+), column (\d+)", str(error))):
            raise UserError(f"not valid TOML: {error}", file) from error
        line, column = map(int, place.groups())
        cause = cause_at(text.split("\n")[line - 1], column - 1) or error
        raise UserError(f"not valid TOML: {cause}", file, line) from error
    values = {}
    for spelt, value in written.items():
        key = "hosts" if spelt == "host" else spelt.lower().replace("-", "_")
        if key not in Settings.__struct_fields__:
            _warn_once(f"{file}: `{spelt}` is not a setting, and was ignored.{_hint(key, value)}")
            continue
        try:
            values[key] = _anchored(key, checked(key, value), file.parent)
        except UserError as error:
            at = re.search(rf"(?m)^[ \t]*{re.escape(spelt)}\b", text)
            raise UserError(error.cause, file, text.count("\n", 0, at.start()) + 1 if at else None) from error
    return values


def _hint(key: str, value: Any) -> str:
    if isinstance(value, dict):
        return " Settings stand at the top of the file, under no [table]."
    return "".join(
        f" Did you mean `{meant}`?" for meant in difflib.get_close_matches(key, Settings.__struct_fields__, 1)
    )


def _anchored(key: str, value: Any, folder: Path) -> Any:
    """Make a setting's paths relative to the file that names them."""
    if key == "specs":
        return tuple(str(folder / os.path.expanduser(path)) for path in value)
    return str(folder / os.path.expanduser(value)) if key == "rubric" and value.endswith((".yaml", ".yml")) else value


@lru_cache(maxsize=256)
def _warn_once(message: str) -> None:
    _log.warning("%s", message)
