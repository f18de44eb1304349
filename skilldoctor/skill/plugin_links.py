"""Links between a plugin and its skills that do not survive, and what Codex 0.177.3 makes of a plugin's manifest."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from skilldoctor.skill.manifests import Declaration, dotted, is_within, quoted, read_small
from skilldoctor.skill.packaging import CODEX, Defect, PackagingProblem
from skilldoctor.skill.plugins import below, has_skill, joined, relative
from skilldoctor.skill.snapshot import SKILL_FILE

_LONGEST = 300
_ONLY_A_PATH = re.compile(rb"(?:\.\./)+[^\s/][^\s]*|[\w.-]+(?:/[\w.-]+)*\.md")


def text_link(data: bytes) -> str | None:
    """The target, if these bytes are what Git writes in place of a link when it cannot make one."""
    found = len(data) <= _LONGEST and _ONLY_A_PATH.fullmatch(data.rstrip(b"\r\n"))
    return found[0].decode("utf-8", "replace") if found and b"\0" not in data else None


def codex_folders(root: str, declared: Declaration) -> list[str]:
    """Where Codex looks, at any depth. A list replaces the default folder, and a path without `./` is ignored."""
    listed = [joined(root, path) for _, path in declared.paths("skills") if path.startswith("./")]
    return [path for path in listed if is_within(path, root)] or [os.path.join(root, "skills")]


def codex_problems(folder: str, root: str, declared: Declaration) -> Iterator[PackagingProblem]:
    """What in the manifest of the Codex plugin at `root` keeps out the skill in `folder`."""
    in_default = is_within(folder, os.path.join(root, "skills"))
    if declared.manifest.error:
        if in_default:
            yield replace(declared.manifest.error, host=CODEX)
        return
    if any(is_within(folder, path) for path in codex_folders(root, declared)):
        return
    for keys, written in declared.paths("skills"):
        path, new = joined(root, written), None
        if not is_within(path, root):
            cause = "leaves the plugin's folder" if in_default else None
        elif not written.startswith("./"):
            cause, new = "does not start with `./`" if is_within(folder, path) else None, dotted(written, root)
        else:
            cause = "names no folder" if in_default and not os.path.isdir(path) else None
        if cause:
            cause = f"the `skills` path {quoted(written)} {cause}"
            yield replace(declared.manifest.problem(Defect.DEAD_PATH, keys, cause, new), host=CODEX)


def lost_links(root: str, folders: list[str], host: str) -> Iterator[tuple[str, PackagingProblem]]:
    """Each link on the way to a plugin's skills that gives the host nothing, with the real folder that it leads to."""
    for folder in folders:
        way = [folder]
        while way[0] != root and is_within(os.path.dirname(way[0]), root):
            way.insert(0, os.path.dirname(way[0]))
        first = next((path for path in way[1:] if os.path.islink(path) or not os.path.isdir(path)), None)
        inner = [] if first or has_skill(folder) else below(folder, 2) if host == CODEX else _no_folders(folder)
        mains = [
            os.path.join(path, SKILL_FILE) for path in (folder, *inner) if host == CODEX and not os.path.islink(path)
        ]
        for path in [first] if first else (*inner, *filter(os.path.islink, mains)):
            if os.path.islink(path):
                real = os.path.realpath(path)
                # Codex still finds a skill whose real folder is one that it searches.
                if host == CODEX and not any(is_within(real, each) for each in _real(folders, root)):
                    cause = f"the plugin's `{relative(path, root)}` is a link, which Codex's installer does not copy"
                    real = os.path.dirname(real) if path in mains else real
                    yield real, PackagingProblem(Defect.LINKED, path, cause, host=host)
            elif _is_small(path) and (target := text_link(read_small(path, root) or b"")):
                cause = f"the plugin's `{relative(path, root)}` is a symbolic link that was checked out as a text file"
                real = os.path.realpath(os.path.join(os.path.dirname(path), target))
                yield real, PackagingProblem(Defect.TEXT_LINK, path, cause, 1, host=host)


def _no_folders(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as found:
            return sorted(entry.path for entry in found if not entry.is_dir())
    except OSError:
        return []


def _real(folders: list[str], root: str) -> list[str]:
    """These folders under the plugin's real path, with no link inside the plugin followed."""
    return [joined(os.path.realpath(root), relative(folder, root)) for folder in folders]


def _is_small(path: str) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) <= _LONGEST
