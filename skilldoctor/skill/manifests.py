"""Reading plugin.json and marketplace.json, and finding what a host refuses in them.

The demands are those on which Claude Code 2.1.358 refused an install. Release 2.1.129 also failed on `fragile_values`.
"""

import glob
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from skilldoctor.skill.packaging import Defect, ManifestEdit, PackagingProblem
from skilldoctor.skill.snapshot import SKILL_FILE
from skilldoctor.skill.spans import LineIndex, Span, decode_exactly, readable
from skilldoctor.util.text import shorten

Keys = tuple[str | int, ...]
"""The way from the top of a JSON document to one value."""

_MAX_BYTES = 4_000_000
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\[\]{}]|[^\s\[\]{},:"\ufeff]+')
_PATH_KEYS = ("skills", "commands", "agents", "hooks", "mcpServers", "lspServers", "outputStyles")
_TYPE_NAMES = {str: "a string", list: "a list", dict: "an object", bool: "true or false"}
_ENTRY_TYPES = {"author": dict, "repository": str, "keywords": list, "strict": bool}
_METADATA_TYPES = {"author": dict, "keywords": list, **dict.fromkeys(("repository", "description", "license"), str)}
_DEFAULT_HOOKS = "./hooks/hooks.json"


def read_small(path: str, inside: str) -> bytes | None:
    """The bytes of an ordinary file. None if there is none, or if a link takes it out of the folder `inside`."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _MAX_BYTES:
            return None
        if not is_within(os.path.realpath(path), os.path.realpath(inside)):
            return None
        with open(path, "rb") as stream:
            return stream.read()
    except OSError:
        return None


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


@dataclass(eq=False)
class Manifest:
    """A JSON file that describes a plugin or a marketplace."""

    path: str
    text: str
    data: dict[str, Any] = field(default_factory=dict)
    error: PackagingProblem | None = None

    @cached_property
    def _spans(self) -> dict[Keys, Span]:
        spans: dict[Keys, Span] = {}
        # The last step is the next index of a list, the key of an object, or None while that key is awaited.
        steps: list[Any] = []
        for token in _TOKEN.finditer(self.text):
            if token[0] in "]}":
                steps.pop()
                spans[tuple(steps)] = Span(spans[tuple(steps)].start, token.end())
            elif steps and steps[-1] is None:
                steps[-1] = json.loads(token[0])
                continue
            else:
                spans[tuple(steps)] = Span(*token.span())
                if token[0] in "[{":
                    steps.append(0 if token[0] == "[" else None)
                    continue
            if steps:
                steps[-1] = steps[-1] + 1 if isinstance(steps[-1], int) else None
        return spans

    @cached_property
    def _lines(self) -> LineIndex:
        return LineIndex(self.text)

    def edit_to_set(self, key: str, value: object) -> ManifestEdit | None:
        """The edit that sets a key at the top. A new one goes after `name`."""
        text = json.dumps(value, ensure_ascii=False)
        if span := self._spans.get((key,)):
            return ManifestEdit(*span, span.of(self.text), text)
        if not (span := self._spans.get(("name",))):
            return None
        gap = re.search(r'(\s*)"name"\s*:\s*$', self.text[: span.start])
        return ManifestEdit(span.end, span.end, "", f',{gap[1] if gap else " "}"{key}": {text}')

    def problem(
        self, defect: Defect, keys: Keys, cause: str, new: object = None, *, certain: bool = True
    ) -> PackagingProblem:
        """A problem at a value, or at the object that lacks it. `new` is the value that would mend it."""
        span = self._spans.get(keys) or self._spans[keys[:-1]]
        text = json.dumps(new, ensure_ascii=False)
        edits = () if new is None else (ManifestEdit(*span, span.of(self.text), text),)
        return PackagingProblem(defect, self.path, cause, self._lines.line(span.start), edits=edits, certain=certain)


def read_manifest(folder: str, name: str, inside: str) -> Manifest | None:
    path = os.path.normpath(os.path.join(folder, name))
    if (data := read_small(path, inside)) is None:
        return None
    manifest = Manifest(path, readable(decode_exactly(data)))
    cause, line = "it does not hold an object", 1
    try:
        if isinstance(value := json.loads(manifest.text.removeprefix("\ufeff")), dict):
            manifest.data = value
            return manifest
    except json.JSONDecodeError as error:
        cause, line = error.msg[0].lower() + error.msg[1:].removesuffix(" at"), error.lineno
    except (RecursionError, ValueError):
        cause = "it cannot be read"
    message = f"{os.path.basename(path)} is not valid JSON ({cause})"
    manifest.error = PackagingProblem(Defect.INVALID, path, message, line)
    return manifest


@dataclass(frozen=True)
class Declaration:
    """What one manifest says of one plugin: all of a plugin.json, or an entry of a marketplace."""

    manifest: Manifest
    keys: Keys
    data: dict[str, Any]

    def values(self, key: str) -> list[tuple[Keys, Any]]:
        """The value of a key that holds one thing or a list of them."""
        if isinstance(value := self.data.get(key), list):
            return [((*self.keys, key, index), each) for index, each in enumerate(value)]
        return [((*self.keys, key), value)] if key in self.data else []

    def paths(self, key: str) -> list[tuple[Keys, str]]:
        return [(keys, value) for keys, value in self.values(key) if isinstance(value, str) and "\0" not in value]

    def invalid(self, key: str, cause: str, new: object = None) -> PackagingProblem:
        return self.manifest.problem(Defect.INVALID, (*self.keys, key), cause, new)


def quoted(path: str) -> str:
    return f"`{shorten(path, 70)}`"


def refusals(declared: Declaration, root: str) -> Iterator[PackagingProblem]:
    """Why Claude Code refuses to install the plugin whose folder is `root`."""
    if declared.manifest.error:
        yield declared.manifest.error
        return
    yield from _bad_name(declared)
    for key, kind in {"version": str, "dependencies": list, **(_ENTRY_TYPES if declared.keys else {})}.items():
        yield from _wrong_type(declared, key, kind, Defect.INVALID)
    for keys, name in declared.paths("dependencies"):
        if "/" in name:
            form = f"the dependency {quoted(name)} must be a plugin's name, or name@marketplace"
            yield declared.manifest.problem(Defect.INVALID, keys, form)
    for key in _PATH_KEYS:
        for keys, value in declared.values(key):
            cause: str | None = None
            new: object = None
            if not isinstance(value, str):
                only_paths = key in ("skills", "agents") or (key == "commands" and keys[-1] != key)
                cause = f"`{key}` must be a path or a list of paths" if only_paths else None
            elif key == "agents" and not value.endswith(".md"):
                cause = f"the `agents` path {quoted(value)} must name a .md file"
                new = _agents_in(root, value) if keys[-1] == key else None
            elif not value.startswith("./") and (key, value) != ("skills", ".") and "://" not in value:
                cause, new = f"the `{key}` path {quoted(value)} does not start with `./`", dotted(value, root)
            if cause:
                yield declared.manifest.problem(Defect.INVALID, keys, cause, new)


def fragile_values(declared: Declaration, root: str) -> Iterator[PackagingProblem]:
    """What Claude Code now passes over in a plugin.json, though it once failed to install or load the plugin."""
    for key, kind in _METADATA_TYPES.items():
        yield from _wrong_type(declared, key, kind, Defect.FRAGILE)
    for key in ("commands", "agents", "hooks"):
        for keys, path in declared.paths(key):
            if path.startswith("./") and not os.path.exists(os.path.join(root, path)):
                yield declared.manifest.problem(Defect.FRAGILE, keys, f"the `{key}` path {quoted(path)} does not exist")
            elif path == _DEFAULT_HOOKS:
                yield declared.manifest.problem(Defect.FRAGILE, keys, f"`hooks` names {path}, which loads by itself")


def _wrong_type(declared: Declaration, key: str, kind: type, defect: Defect) -> Iterator[PackagingProblem]:
    if key in declared.data and not isinstance(value := declared.data[key], kind):
        new: object = None
        if key == "author" and isinstance(value, str):
            new = {"name": value}
        elif key == "repository" and isinstance(value, dict) and isinstance(value.get("url"), str):
            new = value["url"]
        yield declared.manifest.problem(defect, (*declared.keys, key), f"`{key}` must be {_TYPE_NAMES[kind]}", new)


def marketplace_refusals(manifest: Manifest) -> Iterator[PackagingProblem]:
    """Why Claude Code refuses to add a marketplace at all."""
    if manifest.error:
        yield manifest.error
        return
    whole = Declaration(manifest, (), manifest.data)
    yield from _bad_name(whole)
    if not (isinstance(owner := manifest.data.get("owner"), dict) and isinstance(owner.get("name"), str)):
        yield whole.invalid("owner", "the marketplace's `owner` must be an object with a `name`")
    if not isinstance(manifest.data.get("plugins"), list):
        yield whole.invalid("plugins", "the marketplace's `plugins` must be a list")


def dotted(path: str, root: str) -> str | None:
    """The path with `./` before it, if that names something in the plugin."""
    bare = path.removeprefix("${CLAUDE_PLUGIN_ROOT}").lstrip("/").removesuffix(f"/{SKILL_FILE}")
    found = path and ".." not in bare.split("/") and os.path.exists(os.path.join(root, bare))
    return f"./{bare}" if found else None


def _agents_in(root: str, folder: str) -> list[str] | None:
    """The agents' files in a folder of the plugin, as its manifest would list them."""
    if not (path := dotted(folder.removeprefix("./").rstrip("/"), root)):
        return None
    names = sorted(glob.glob("*.md", root_dir=os.path.join(root, path)))
    return [f"{path}/{name}" for name in names if name.lower() != "readme.md"] or None


def _bad_name(declared: Declaration) -> Iterator[PackagingProblem]:
    name = declared.data.get("name")
    if not isinstance(name, str) or not name:
        yield declared.invalid("name", f"{os.path.basename(declared.manifest.path)} gives no `name`")
    elif " " in name:
        yield declared.invalid("name", f"the name {quoted(name)} has a space")
