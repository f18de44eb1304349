"""Which folders and commands a Claude Code plugin registers, as observed on 2.1.358."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from skilldoctor.skill.manifests import Declaration, Manifest, fragile_values, is_within, quoted, refusals
from skilldoctor.skill.packaging import Defect, ManifestEdit, PackagingProblem, merged
from skilldoctor.skill.snapshot import SKILL_FILE

SET_ASIDE = re.compile(r"[._].*|deprecated|archived?|drafts?|tests?|fixtures|examples?|templates?", re.IGNORECASE)
"""The name of a folder whose skills are not meant to ship."""
_COMPONENTS = ("skills", "commands", "agents", "hooks", "outputStyles")


def has_skill(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, SKILL_FILE))


def children(folder: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in sorted(os.listdir(folder))]
    except (OSError, ValueError):
        return []


def joined(folder: str, path: str) -> str:
    return os.path.normpath(os.path.join(folder, path.removeprefix("${CLAUDE_PLUGIN_ROOT}").lstrip("/")))


def relative(path: str, start: str) -> str:
    return os.path.relpath(path, start).replace(os.sep, "/")


@dataclass(eq=False)
class Plugin:
    """A plugin as it would be installed: its folder, its own manifest, and a marketplace's entry for it."""

    root: str
    own: Declaration | None = None
    entry: Declaration | None = None
    source_problem: PackagingProblem | None = None

    @property
    def declarations(self) -> list[Declaration]:
        return [each for each in (self.own, self.entry) if each]

    @property
    def names(self) -> set[str]:
        return {name for each in self.declarations if isinstance(name := each.data.get("name"), str)}

    @property
    def marketplace_root(self) -> str | None:
        return os.path.dirname(os.path.dirname(self.entry.manifest.path)) if self.entry else None

    @cached_property
    def listed(self) -> dict[str, Declaration]:
        """The folders that the manifests list as skills, each with the one that does."""
        found = {joined(self.root, path): each for each in self.declarations for _, path in each.paths("skills")}
        return {path: each for path, each in found.items() if is_within(path, self.root) and os.path.isdir(path)}

    @cached_property
    def folders(self) -> set[str]:
        """Where skills are looked for. Each is one skill if it has a SKILL.md, and else holds skills one level down."""
        default = os.path.join(self.root, "skills")
        chosen = {path for path, each in self.listed.items() if each is self.entry}
        # Plugins that share the marketplace's folder get only what their entries list. Elsewhere a list adds.
        if self.root == self.marketplace_root and chosen and self.root not in chosen:
            return chosen
        alone = not os.path.isdir(default) and not (self.own and "skills" in self.own.data) and has_skill(self.root)
        return {*self.listed, self.root if alone else default}

    @cached_property
    def command_paths(self) -> list[str]:
        listed = [joined(self.root, path) for each in self.declarations for _, path in each.paths("commands")]
        default = [] if self.own and "commands" in self.own.data else [os.path.join(self.root, "commands")]
        return [path for path in (*default, *listed) if is_within(path, self.root)]

    def registers(self, folder: str) -> bool:
        parent = os.path.dirname(folder)
        in_folders = folder in self.folders or (parent in self.folders and not has_skill(parent))
        return in_folders or folder in self.command_paths or parent in self.command_paths

    @cached_property
    def skills(self) -> list[str]:
        """Every folder that registers."""
        found = ([folder] if has_skill(folder) else children(folder) for folder in sorted(self.folders))
        return [folder for group in found for folder in group if has_skill(folder)]

    @cached_property
    def edit_to_list_groups(self) -> ManifestEdit | None:
        """The edit to plugin.json that lists the folders in skills/ which hold skills, as well as what it lists now."""
        groups = (path for path in children(os.path.join(self.root, "skills")) if not has_skill(path))
        groups = (path for path in groups if any(map(has_skill, children(path))) and path not in self.listed)
        paths = [f"./{relative(path, self.root)}" for path in groups if not SET_ASIDE.fullmatch(os.path.basename(path))]
        if not (self.own and paths):
            return None
        return self.own.manifest.edit_to_set("skills", [*(path for _, path in self.own.paths("skills")), *paths])

    def has_workflow(self, name: str) -> bool:
        """A workflow is run as `/plugin:name` too."""
        return os.path.isfile(os.path.join(self.root, "workflows", f"{name}.js"))

    def command(self, name: str) -> str | None:
        """The file of the command with this name."""
        file = f"{name}.md"
        places = (path if os.path.basename(path) == file else os.path.join(path, file) for path in self.command_paths)
        return next(filter(os.path.isfile, places), None)

    @cached_property
    def refusals(self) -> list[PackagingProblem]:
        """Why the plugin does not install or load."""
        found = [problem for each in self.declarations for problem in refusals(each, self.root)]
        entry = self.entry
        if self.own and entry and entry.data.get("strict") is False and any(key in entry.data for key in _COMPONENTS):
            cause = "the entry lists components with `strict` off, which conflicts with the plugin's own plugin.json"
            found.append(replace(entry.invalid("strict", cause, True), certain=False))
        return merged([self.source_problem, *found] if self.source_problem else found)

    @cached_property
    def fragile_values(self) -> list[PackagingProblem]:
        found = fragile_values(self.own, self.root) if self.own else ()
        return merged(replace(problem, blocks=False) for problem in found)

    @cached_property
    def dead_paths(self) -> list[tuple[PackagingProblem, str | None]]:
        """The `skills` paths that load nothing, each with the folder that it seems to mean."""
        return [dead for each in self.declarations for dead in self._dead_paths(each)]

    def _dead_paths(self, declared: Declaration) -> Iterator[tuple[PackagingProblem, str | None]]:
        for keys, written in declared.paths("skills"):
            path, meant, certain = joined(self.root, written), None, True
            if path in self.listed:
                if path == self.root or any(map(has_skill, (path, *below(path, 3)))):
                    continue
                cause = f"holds no {SKILL_FILE}"
            elif not is_within(path, self.root):
                cause = "leaves the plugin's folder"
            elif os.path.basename(path) in (SKILL_FILE, "*", "**") and os.path.isdir(os.path.dirname(path)):
                cause, meant = "must name a folder, not a file or a pattern", os.path.dirname(path)
            elif self._holds(from_top := joined(self.marketplace_root or self.root, written)):
                cause, meant = "starts at the marketplace's folder, but is read from the plugin's", from_top
            else:
                cause = "names no folder"
                twins = self._by_name.get(os.path.basename(path.replace("\\", "/")).lower(), [])
                meant, certain = twins[0] if len(twins) == 1 else None, False
            new = meant and f"./{relative(meant, self.root)}".removesuffix(".")
            cause = f"the `skills` path {quoted(written)} {cause}"
            yield declared.manifest.problem(Defect.DEAD_PATH, keys, cause, new, certain=certain), meant

    def _holds(self, folder: str) -> bool:
        return is_within(folder, self.root) and os.path.isdir(folder)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for folder in filter(has_skill, below(self.root, 3)):
            if not relative(folder, self.root).startswith("."):
                found.setdefault(os.path.basename(folder).lower(), []).append(folder)
        return found


def below(folder: str, depth: int, limit: int = 20_000) -> list[str]:
    """The files and folders down to some depth, the nearest first. Links and skills are not entered."""
    found: list[str] = []
    level = [folder]
    for _ in range(depth):
        start = len(found)
        for parent in level:
            if len(found) < limit:
                found += (path for path in children(parent) if os.path.basename(path) not in (".git", "node_modules"))
        level = [
            path for path in found[start:] if os.path.isdir(path) and not (os.path.islink(path) or has_skill(path))
        ]
    return found


def entries(marketplace: Manifest) -> Iterator[Declaration]:
    listed = marketplace.data.get("plugins")
    for index, entry in enumerate(listed if isinstance(listed, list) else ()):
        if isinstance(entry, dict):
            yield Declaration(marketplace, ("plugins", index), entry)


def source_of(entry: Declaration, top: str) -> tuple[str, PackagingProblem | None] | None:
    """The folder that an entry installs from, or seems to mean, and what is wrong with it. None if it is remote."""
    if not isinstance(source := entry.data.get("source"), str) or "\0" in source:
        return None
    metadata = entry.manifest.data.get("metadata")
    base = metadata.get("pluginRoot") if isinstance(metadata, dict) else None
    base = joined(top, base) if isinstance(base, str) else None
    has_dot = source == "." or source.startswith("./")
    start = top if has_dot else base
    if start and is_within(folder := joined(start, source), top) and os.path.isdir(folder):
        return folder, None
    name = entry.data.get("name")
    exact = [joined(top, source), joined(base or top, source), joined(os.path.join(top, ".claude-plugin"), source)]
    names = [os.path.basename(exact[0]), *([name] if isinstance(name, str) and name else [])]
    guesses = [joined(parent, each) for each in names for parent in (os.path.join(top, "plugins"), top)]
    meant = next((path for path in (*exact, *guesses) if is_within(path, top) and os.path.isdir(path)), None)
    fault = "names no folder of the marketplace" if has_dot else "does not start with `./`"
    new = meant and f"./{relative(meant, top)}".removesuffix(".")
    cause, keys = f"the plugin's `source` {quoted(source)} {fault}", (*entry.keys, "source")
    return meant or "", entry.manifest.problem(Defect.INVALID, keys, cause, new, certain=meant in exact)
