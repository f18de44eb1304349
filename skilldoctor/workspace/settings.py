"""Settings: flags first, then the nearest skilldoctor.toml upwards, then the one in the user's config folder."""

import logging
import os
import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from skilldoctor.backends.budget import DEFAULT_MAX_COST
from skilldoctor.errors import UserError
from skilldoctor.paths import config_folder
from skilldoctor.skill.load import read_regular

SETTINGS_FILE = "skilldoctor.toml"

# A project's file may have come with a downloaded skill, so it cannot grant any of these.
_USER_ONLY = ("provider", "allow_tools")
_CAPS = ("max_cost", "max_calls")
_log = logging.getLogger(__name__)

Flags = Mapping[str, Any]
"""Settings by name. None and () are flags that were not given."""


class Settings(msgspec.Struct, frozen=True):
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
    backend: str = "auto"
    model: str | None = None
    provider: Literal["bedrock", "vertex"] | None = None
    runs: Annotated[int, msgspec.Meta(ge=1, le=100)] | None = None
    max_cost: Annotated[float, msgspec.Meta(ge=0)] = DEFAULT_MAX_COST
    max_calls: Annotated[int, msgspec.Meta(ge=0)] | None = None
    allow_tools: tuple[str, ...] = ()


def load_settings(near: Path | None = None, flags: Flags | None = None) -> Settings:
    """`near` is the skill or folder in hand. When nothing above it has settings, the current folder's apply."""
    values = dict(_read(config_folder() / SETTINGS_FILE))
    if file := (near and nearest_file(near)) or nearest_file(Path.cwd()):
        values |= _granted(_read(file), Settings(**values), file)
    given = {key: value for key, value in (flags or {}).items() if value is not None and value != ()}
    return Settings(**(values | given))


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
    return _parse(read_regular(file), file) if os.path.exists(file) else {}


@lru_cache(maxsize=64)
def _parse(data: bytes, file: Path) -> Mapping[str, Any]:
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        written = tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise UserError("this file is not UTF-8 text", file) from error
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise UserError(f"not valid TOML: {error}", file, int(line[1]) if line else None) from error
    values = {}
    for spelt, value in written.items():
        key = spelt.replace("-", "_")
        if key not in Settings.__struct_fields__:
            _warn_once(f"{file}: `{spelt}` is not a setting, and was ignored.")
            continue
        try:
            values[key] = _anchored(key, getattr(msgspec.convert({key: value}, Settings), key), file.parent)
        except msgspec.ValidationError as error:
            at = re.search(rf"(?m)^[ \t]*{re.escape(spelt)}\b", text)
            cause = f"`{spelt}` has the wrong kind of value: {str(error).partition(' - at ')[0]}"
            raise UserError(cause, file, text.count("\n", 0, at.start()) + 1 if at else None) from error
    return values


def _anchored(key: str, value: Any, folder: Path) -> Any:
    """Paths are relative to the file that names them."""
    if key == "specs":
        return tuple(str(folder / path) for path in value)
    return str(folder / value) if key == "rubric" and value.endswith((".yaml", ".yml")) else value


@lru_cache(maxsize=256)
def _warn_once(message: str) -> None:
    _log.warning("%s", message)
