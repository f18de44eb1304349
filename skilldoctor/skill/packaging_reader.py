"""Reading what lies around a skill: its plugins and marketplaces, and the skills that it calls."""

import difflib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise

from skilldoctor.skill.handovers import handovers
from skilldoctor.skill.manifests import (
    Declaration,
    Manifest,
    is_within,
    marketplace_refusals,
    read_manifest,
    read_small,
)
from skilldoctor.skill.packaging import CLAUDE_CODE, CODEX, Callee, Defect, Packaging, PackagingProblem, merged
from skilldoctor.skill.plugin_links import codex_folders, codex_problems, lost_links
from skilldoctor.skill.plugins import Plugin, below, children, entries, has_skill, joined, relative, source_of
from skilldoctor.skill.registration import registration_problems
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill

_LEVELS = 7
_DECLARED_NAME = re.compile(rb"^name:[ \t]*[\"']?([\w:-]+)", re.MULTILINE)
_MOST_FORGOTTEN = 2  # A marketplace that leaves out more plugins than this has chosen to.
_SAMPLE = re.compile(r"example|template")
_PLUGIN, _MARKETPLACE = ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"
_CODEX_PLUGIN, _CODEX_MARKETPLACE = ".codex-plugin/plugin.json", ".agents/plugins/marketplace.json"


class PackagingReader:
    """Reads the packaging of skills. It remembers what they share, so one must not outlive a change on the disk."""

    def __init__(self) -> None:
        self._trees: Callable[[str], _Tree] = cache(_Tree)
        self._id = os.urandom(8)

    def __reduce__(self) -> tuple[Callable[[bytes], "PackagingReader"], tuple[bytes]]:
        """A worker process gets an empty one, and the same one each time that this is sent."""
        return _in_worker, (self._id,)

    def packaging(self, skill: Skill, top: str | None = None) -> Packaging:
        """What bears on this skill. Nothing is read above `top`, or above the top of its repository."""
        above = [str(skill.folder)]
        while len(above) < _LEVELS and above[-1] != top and not os.path.lexists(os.path.join(above[-1], ".git")):
            if (parent := os.path.dirname(above[-1])) == above[-1]:
                break
            above.append(parent)
        return self._trees(above[-1]).packaging(skill, above)


@lru_cache(maxsize=1)
def _in_worker(_id: bytes) -> PackagingReader:
    return PackagingReader()


class _Tree:
    """The manifests and skills under one folder."""

    def __init__(self, top: str) -> None:
        self.top = top
        self.manifest = cache(self._manifest)
        self.marketed = cache(self._marketed)
        self.plugins_at = cache(self._plugins_at)
        self.unlisted = cache(self._unlisted)
        self.links_near = cache(self._links_near)
        self.names_under = cache(self._names_under)
        self.declared_names = cache(self._declared_names)

    def packaging(self, skill: Skill, above: list[str]) -> Packaging:
        folder = above[0]
        markets = [each for each in above if self.manifest(each, _MARKETPLACE)]
        plugins = [
            plugin
            for root in above
            for plugin in self.plugins_at(root, tuple(each for each in markets if is_within(root, each)))
        ]
        owners = [plugin for plugin in plugins if plugin.registers(folder)]
        problems = list(registration_problems(folder, skill.main, plugins))
        if markets:
            problems += self._marketplace_problems(folder, markets, owners)
        for root in above:
            if declared := self._declared(root, _CODEX_PLUGIN):
                problems += codex_problems(folder, root, declared)
            if links := self.links_near(root):
                real = os.path.realpath(folder)
                problems += (each for target, each in links if is_within(real, target) or is_within(each.file, folder))
        placed = (
            replace(each, file=relative(each.file, folder), edited_file=relative(each.edited_file or each.file, folder))
            for each in merged(problems)
        )
        reach = markets[-1] if markets else plugins[-1].root if plugins else _library(above)
        return Packaging(tuple(placed), tuple(self._callees(skill, owners, reach)), bool(owners))

    def _manifest(self, folder: str, name: str) -> Manifest | None:
        return read_manifest(folder, name, self.top)

    def _declared(self, folder: str, name: str) -> Declaration | None:
        manifest = self.manifest(folder, name)
        return Declaration(manifest, (), manifest.data) if manifest else None

    def _marketed(self, top: str) -> list[tuple[Declaration, str, PackagingProblem | None]]:
        """A marketplace's local entries, each with its folder and any fault in its source."""
        manifest = self.manifest(top, _MARKETPLACE)
        sources = ((entry, source_of(entry, top)) for entry in (entries(manifest) if manifest else ()))
        return [(entry, *source) for entry, source in sources if source]

    def _plugins_at(self, root: str, markets: tuple[str, ...]) -> list[Plugin]:
        own = self._declared(root, _PLUGIN)
        found = []
        for top in markets:
            for entry, folder, problem in self.marketed(top):
                if folder == root or (not folder and own and own.data.get("name") == entry.data.get("name")):
                    found.append(Plugin(root, own, entry, problem))
        return found or ([Plugin(root, own)] if own else [])

    def _marketplace_problems(
        self, folder: str, markets: list[str], owners: list[Plugin]
    ) -> Iterator[PackagingProblem]:
        top, manifest = markets[0], self.manifest(markets[0], _MARKETPLACE)
        if manifest is None:
            return
        way = relative(folder, top)
        if owners or (not self.marketed(top) and "skills" in way.split("/") and not way.startswith(".")):
            yield from marketplace_refusals(manifest)
        if any(plugin.entry for plugin in owners):
            # An entry for a plugin that has gone has no skill of its own to be reported on.
            own = [plugin.source_problem for plugin in owners]
            gone = (problem for _, root, problem in self.marketed(top) if problem and not root and problem not in own)
            yield from (replace(problem, defect=Defect.DEAD_PATH, blocks=False) for problem in gone)
        if owners and not any(plugin.entry for plugin in owners):
            root = owners[0].root
            if root in (forgotten := self.unlisted(top, os.path.dirname(root))) and len(forgotten) <= _MOST_FORGOTTEN:
                cause = f"the marketplace lists the plugins beside {relative(root, top)}, but not that one"
                yield manifest.problem(Defect.LEFT_OUT, ("plugins",), cause)

    def _unlisted(self, top: str, parent: str) -> list[str]:
        """The plugins in `parent` that a marketplace leaves out, if it lists any from there."""
        manifest, listed = self.manifest(top, _MARKETPLACE), {path for _, path, _ in self.marketed(top)}
        if manifest is None or parent not in map(os.path.dirname, listed):
            return []
        named = [entry.data.get("name") for entry in entries(manifest)]
        rest = (root for root in children(parent) if root not in listed and not _SAMPLE.search(os.path.basename(root)))
        return [root for root in rest if (own := self.manifest(root, _PLUGIN)) and own.data.get("name") not in named]

    def _links_near(self, folder: str) -> list[tuple[str, PackagingProblem]]:
        """The lost links of the plugin in this folder, of those in its plugins/, and of those that it lists."""
        roots = [folder, *children(os.path.join(folder, "plugins")), *(path for _, path, _ in self.marketed(folder))]
        for entry in entries(market) if (market := self.manifest(folder, _CODEX_MARKETPLACE)) else ():
            source = entry.data.get("source")
            if isinstance(path := source.get("path") if isinstance(source, dict) else source, str):
                roots.append(joined(folder, path))
        found: list[tuple[str, PackagingProblem]] = []
        for root in (root for root in dict.fromkeys(roots) if is_within(root, folder)):
            if declared := self._declared(root, _CODEX_PLUGIN):
                found += lost_links(root, codex_folders(root, declared), CODEX)
            if os.path.isfile(os.path.join(root, _PLUGIN)):
                found += lost_links(root, [os.path.join(root, "skills")], CLAUDE_CODE)
        return found

    def _callees(self, skill: Skill, owners: list[Plugin], reach: str) -> Iterator[Callee]:
        folder = str(skill.folder)
        if folder == self.top and not owners:
            return
        homes = [os.path.dirname(folder), *sorted(path for plugin in owners for path in plugin.folders)]
        for written in dict.fromkeys(each.name for each in handovers(skill.main)):
            prefix, _, name = written.rpartition(":")
            if name == skill.name or (prefix and not any(prefix in plugin.names for plugin in owners)):
                continue
            places = (home if os.path.basename(home) == name else os.path.join(home, name) for home in homes)
            if any(plugin.command(name) or plugin.has_workflow(name) for plugin in owners):
                continue
            if place := next(filter(has_skill, places), None):
                if data := read_small(os.path.join(place, SKILL_FILE), self.top):
                    file = File(SKILL_FILE, data)
                    yield Callee(written, file.text[: file.frontmatter.body_start].encode())
            elif not any(name in self.names_under(each) for each in ([p.root for p in owners] if prefix else [reach])):
                near = [each for plugin in owners for each in plugin.skills] or children(homes[0])
                if name not in self.declared_names(tuple(near)):
                    others = (each for each in near if each != folder and has_skill(each))
                    yield Callee(written, None, _closest(name, map(os.path.basename, others)))

    def _names_under(self, folder: str) -> set[str]:
        """The name of every skill, command, agent and plugin that might be meant, and of much else."""
        depth = 5 if os.path.isdir(os.path.join(folder, ".claude-plugin")) else 3
        return {os.path.basename(path).removesuffix(".md") for path in below(folder, depth)}

    def _declared_names(self, folders: tuple[str, ...]) -> set[str]:
        files = (read_small(os.path.join(folder, SKILL_FILE), self.top) for folder in folders)
        return {os.fsdecode(found[1]) for data in files if data and (found := _DECLARED_NAME.search(data, 0, 4000))}


def _library(above: list[str]) -> str:
    """The folder that holds a skill's `skills` folder, and so its commands and agents. Else the skill's parent."""
    holders = (upper for lower, upper in pairwise(above[1:4]) if os.path.basename(lower) == "skills")
    return next(holders, above[:2][-1])


def _closest(name: str, others: Iterable[str]) -> str | None:
    return next(iter(difflib.get_close_matches(name, list(others), 1, 0.75)), None)
