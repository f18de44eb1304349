"""Whether the Claude Code plugins around a skill register it, and what stands in the way."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skilldoctor.skill.manifests import is_within, quoted, read_small
from skilldoctor.skill.packaging import Defect, PackagingProblem
from skilldoctor.skill.plugins import SET_ASIDE, Plugin, has_skill, relative
from skilldoctor.skill.snapshot import SKILL_FILE, File


def registration_problems(folder: str, main: File, plugins: Sequence[Plugin]) -> Iterator[PackagingProblem]:
    """The problems of the skill in `folder`. `plugins` are those whose folders hold it, the nearest first."""
    owners = [plugin for plugin in plugins if plugin.registers(folder)]
    loads = any(not plugin.refusals for plugin in owners)
    for plugin in owners:
        yield from (replace(problem, blocks=False) for problem in plugin.refusals) if loads else plugin.refusals
        yield from plugin.fragile_values
        for problem, meant in plugin.dead_paths:
            if meant is None or is_within(folder, meant):
                yield replace(problem, blocks=False)
    if owners:
        yield from _shadowed(folder, main, owners[0])
    elif plugins and not any(_ships_a_copy(plugin, folder, main) for plugin in plugins):
        yield from _unregistered(folder, plugins)


def _shadowed(folder: str, main: File, plugin: Plugin) -> Iterator[PackagingProblem]:
    name = (main.frontmatter.text("name") if folder == plugin.root else "") or os.path.basename(folder)
    if not (path := plugin.command(name)) or not (data := read_small(path, plugin.root)):
        return
    command = File(path, data)
    is_manual = command.frontmatter.text("disable-model-invocation").lower() in ("true", "yes", "on", "1")
    if not is_manual and command.body.strip() != main.body.strip():
        cause = f"the plugin's command {relative(path, plugin.root)} has the skill's name"
        # A command that names the file lets the model read it.
        yield PackagingProblem(Defect.SHADOWED, path, cause, blocks=SKILL_FILE not in command.body)


def _ships_a_copy(plugin: Plugin, folder: str, main: File) -> bool:
    """Whether this is the source, or another host's edition, of a skill that does register."""
    names = {os.path.basename(folder), main.frontmatter.text("name")}
    return any(os.path.basename(each) in names for each in plugin.skills)


def _unregistered(folder: str, plugins: Sequence[Plugin]) -> Iterator[PackagingProblem]:
    parent = os.path.dirname(folder)
    for plugin in plugins:
        aimed = [problem for problem, meant in plugin.dead_paths if meant in (folder, parent)]
        if parent in plugin.folders and parent != plugin.root:
            cause = (
                f"{relative(parent, plugin.root)}/{SKILL_FILE} makes Claude Code take that whole folder for one skill"
            )
            aimed = aimed or [PackagingProblem(Defect.HIDDEN, os.path.join(parent, SKILL_FILE), cause)]
        if aimed:
            yield from (*plugin.refusals, *aimed)
            return
    plugin = plugins[0]
    parts = relative(folder, plugin.root).split("/")
    if folder != plugin.root and parts[0] != ".claude-plugin" and any(map(SET_ASIDE.fullmatch, parts)):
        return
    if folder != plugin.root and parent != plugin.root and has_skill(parent):
        return  # It is a part of that skill.
    if plugin.own and plugin.own.manifest.error:
        yield plugin.own.manifest.error  # What it lists cannot be known.
        return
    for each in plugins:
        beside = (by for path, by in each.listed.items() if os.path.dirname(path) == parent and has_skill(path))
        if lister := next(beside, None):
            cause = f"`skills` lists others beside it, but not {quoted('./' + relative(folder, each.root))}"
            yield lister.manifest.problem(Defect.LEFT_OUT, (*lister.keys, "skills"), cause)
            return
    yield from _misplaced(folder, plugins)


def _misplaced(folder: str, plugins: Sequence[Plugin]) -> Iterator[PackagingProblem]:
    plugin = plugins[0]
    parts = relative(folder, plugin.root).split("/")
    here = os.path.join(folder, SKILL_FILE)
    if parts[0] == ".claude-plugin":
        yield PackagingProblem(Defect.UNREACHED, here, "it lies inside .claude-plugin/, which is only for manifests")
    elif folder == plugin.root:
        cause = (
            f"a {SKILL_FILE} at the top of a plugin is passed over when the plugin has a skills folder or lists skills"
        )
        yield PackagingProblem(Defect.LEFT_OUT if plugin.skills else Defect.UNREACHED, here, cause)
    elif holder := next((path for path in sorted(plugin.folders) if is_within(folder, path)), None):
        # An author who lists skills one by one has chosen which to ship.
        chosen = any(has_skill(path) for each in plugins for path in each.listed)
        if not chosen and holder != plugin.root:
            cause = f"Claude Code looks just one level below {relative(holder, plugin.root)}/, and it lies deeper"
            problem = PackagingProblem(Defect.UNREACHED, here, cause)
            if len(parts) == 3 and parts[0] == "skills" and plugin.own and (edit := plugin.edit_to_list_groups):
                problem = replace(problem, edits=(edit,), edited_file=plugin.own.manifest.path)
            yield from (*plugin.refusals, problem)
    elif len(parts) <= 2 and not any(each.skills for each in plugins):
        cause = "it lies outside the plugin's skills folder, and no manifest lists it"
        yield from (*plugin.refusals, *(replace(problem, blocks=False) for problem, _ in plugin.dead_paths))
        has_more = any(map(os.path.exists, plugin.command_paths))
        yield PackagingProblem(Defect.LEFT_OUT if has_more else Defect.UNREACHED, here, cause)
