"""A case's input files. They are sent to a model, so a spec may name only what lies in its folder or its skill's."""

import os
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath

from skilldoctor.skill.load import MAX_FILES, MAX_TOTAL_BYTES, read_regular, walk
from skilldoctor.skill.snapshot import SKILL_FILE, File
from skilldoctor.specs.nodes import SpecNode
from skilldoctor.util.errors import UserError


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def is_inside(path: Path, folder: Path) -> bool:
    return real_path(path).is_relative_to(real_path(folder))


@dataclass
class InputReader:
    """Reads the input files of one spec file's cases, within the limits on their number and size."""

    skill_folder: Path | None = None
    read: dict[Path, bytes] = field(default_factory=dict)
    """By real path. Cases often share a file."""
    size: int = 0
    count: int = 0

    def resolve(self, listed: SpecNode) -> tuple[tuple[File, ...], tuple[str, ...]]:
        """The files that a `files` value names or holds, and the names of those that do not exist."""
        files: dict[str, File] = {}
        missing = []
        for entry in listed.fields if listed.is_map and not listed.find("path") else listed.items:
            name, content = _name_and_content(entry)
            parts = _parts(name, entry)
            if content is None:
                found = self._from_disk(parts, entry)
            elif ".." in parts or not parts:
                raise entry.error(f"the input `{name}` must be a name inside the run's folder")
            else:
                found = [File("/".join(parts), content.encode())]
            if not found:
                missing.append(name)
            for file in found:
                if files.setdefault(file.path, file) != file:
                    raise entry.error(f"two different inputs would both be named `{file.path}`")
        return tuple(files.values()), tuple(missing)

    def _from_disk(self, parts: tuple[str, ...], entry: SpecNode) -> list[File]:
        name = "/".join(parts) or "."
        roots = [entry.path.parent, *([self.skill_folder] if self.skill_folder else [])]
        candidates = [root.joinpath(*parts) for root in roots]
        path = next((candidate for candidate in candidates if os.path.lexists(candidate)), None)
        self._admit(path or candidates[0], name, roots, entry)
        if path is None:
            return []
        # The run's folder has no parent to climb to.
        inside = PurePosixPath(*(part for part in parts if part != ".."))
        files = []
        for member in sorted(walk(path)) if os.path.isdir(path) else [path]:
            relative = (inside / member.relative_to(path).as_posix()).as_posix()
            self._admit(member, relative, roots, entry)
            files.append(File(relative, self._bytes(member, relative, entry)))
        return files

    def _admit(self, path: Path, name: str, roots: list[Path], entry: SpecNode) -> None:
        if not any(is_inside(path, root) for root in roots):
            raise entry.error(f"the input `{name}` leads outside the spec's folder and the skill's, so it is not read")
        if real_path(path) == real_path(entry.path):
            raise entry.error(f"the input `{name}` is this spec, which holds the answers")
        if self.skill_folder and real_path(path) == real_path(self.skill_folder / SKILL_FILE):
            raise entry.error(f"the input `{name}` is the skill itself, which the run without the skill must not see")

    def _bytes(self, path: Path, name: str, entry: SpecNode) -> bytes:
        path = real_path(path)
        if path not in self.read:
            try:
                self.read[path] = read_regular(path)
            except UserError as error:
                raise entry.error(f"the input `{name}`: {error.cause}") from error
            self.size += len(self.read[path])
        self.count += 1
        if self.count > MAX_FILES or self.size > MAX_TOTAL_BYTES:
            raise entry.error(f"the inputs pass the limit of {MAX_FILES:,} files or {MAX_TOTAL_BYTES // 10**6} MB")
        return self.read[path]


def _name_and_content(entry: SpecNode) -> tuple[str, str | None]:
    """`a.txt`, `{path: a.txt, content: ...}`, or a field of a map from names to contents."""
    if entry.is_scalar:
        is_field = entry.key_node is not None and entry.key.lower() not in ("files", "file", "input_files")
        return (entry.key, entry.node.value) if is_field else (entry.text("an input's name"), None)
    name, content = entry.get("path", "name", "source"), entry.find("content", "contents")
    if name is None:
        raise entry.error("an input is a file's name, or a map with `path` and `content`")
    if content and not content.is_scalar:
        raise content.error("an input's `content` must be text")
    return name.text(), content.node.value if content else None


def _parts(name: str, entry: SpecNode) -> tuple[str, ...]:
    """By Windows' rules on every system: they know both separators, and drives."""
    path = PureWindowsPath(name)
    if path.anchor or name.startswith("~/") or any(PureWindowsPath(part).drive for part in path.parts):
        raise entry.error(f"the input `{name}` must be relative to the spec's folder or the skill's")
    if not name.isprintable():
        raise entry.error(f"the input {name!r} has a control character in its name")
    return path.parts
