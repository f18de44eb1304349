"""The files beside SKILL.md: whether they can be read, and whether anything leads to them."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import at
from skilldoctor.checks.rules.layout import is_sample, is_text, layout
from skilldoctor.checks.scripts import MAX_PARSED_BYTES, language
from skilldoctor.skill.load import LINK_TO_FOLDER
from skilldoctor.skill.prose import prose
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.skill.spans import Span
from skilldoctor.util.text import in_words, plural

_MOST_DOTS = 200
_LINKED = example("Before changing the salt, read [the limits](references/salt.md).")
_FOR_PEOPLE = re.compile(r"readme|changelog|license|notice|contributing|sources?\.|credits|attribution|^[_.]", re.I)
_MOJIBAKE = re.compile("â€[™œ“”˜\x9d¦]|Ã[©¨¤¶¼±§£¡³º]")


@rule(
    "files",
    Severity.WARNING,
    help="Replace it with an ordinary file inside the skill's folder, or remove it.",
    bad={"SKILL.md": _LINKED, "references/salt.md (a link to elsewhere)": ""},
    good={"SKILL.md": _LINKED, "references/salt.md": "Two percent."},
)
def unreadable_file(skill: Skill) -> Iterator[Hit]:
    """A link that leaves the folder, a pipe or a locked file does not survive packaging, and cannot be checked."""
    for file in skill.others:
        if not file.problem:
            continue
        message = f"Not checked: {file.problem}"
        if "larger than" in file.problem:
            yield Hit(message, file=file.path, severity=Severity.NOTE, help="Split it, or fetch it when it is needed.")
        elif file.problem == LINK_TO_FOLDER:
            yield Hit(message, file=file.path, severity=Severity.NOTE)
        else:
            yield Hit(message, file=file.path)


@rule(
    "files",
    Severity.WARNING,
    help="Save the file as UTF-8, and retype any characters that were lost.",
    bad={"SKILL.md": _LINKED, "references/salt.md (saved as UTF-16)": "Two percent."},
    good={"SKILL.md": _LINKED, "references/salt.md": "Two percent, à point."},
)
def bad_encoding(skill: Skill) -> Iterator[Hit]:
    """The agent reads files as UTF-8. Text in any other encoding reaches it garbled."""
    for file in skill.files:
        if not (file.is_markdown or file.suffix in (".txt", ".rst") or language(file)) or is_sample(file):
            continue
        if file.is_binary and is_text(file):
            start = file.text.index("\0")
            yield at(file, Span(start, start + 1), "A NUL byte stands here", help="Delete it.")
        elif file.utf16_codec or file.is_binary:
            if file is not skill.main:
                what = "is saved as UTF-16" if file.utf16_codec else "holds binary data"
                yield Hit(f"This file {what}", 1, file.path)
        elif not file.data.isascii():
            yield from _garbled(file)


def _garbled(file: File) -> Iterator[Hit]:
    try:
        file.data.decode()
    except UnicodeDecodeError as error:
        start = len(file.data[: error.start].decode())
        if not re.search(rb"coding[:=]", file.data[:200]):
            yield at(file, Span(start, start + 1), f"The byte 0x{file.data[error.start]:02X} is not UTF-8")
        return
    damaged = file.is_markdown and any(mark in file.text for mark in "\ufffd€Ã")
    if damaged and (found := re.search(f"\ufffd|{_MOJIBAKE.pattern}", prose(file))):
        hit = at(file, Span(*found.span()), f'"{found[0]}" looks like a character that an earlier conversion damaged')
        yield replace(hit, severity=Severity.NOTE)


@rule(
    "files",
    Severity.WARNING,
    help="Link to it from SKILL.md and say when to read it, or delete it.",
    bad={"SKILL.md": example(), "references/salt.md": "Two percent."},
    good={"SKILL.md": _LINKED, "references/salt.md": "Two percent."},
    weight=0.6,
)
def unreachable_reference(skill: Skill) -> Iterator[Hit]:
    """Hosts load SKILL.md alone. The agent reads another file only if something that it has read names it."""
    lost = [file.path for file in _references(skill) if file.path not in layout(skill).referrers]
    if lost and is_text(skill.main):
        others = f", nor to {in_words([posixpath.basename(path) for path in lost[1:]], 4)}" if lost[1:] else ""
        # A plugin's own agents and commands may be the ones that read it.
        severity = Severity.NOTE if skill.plugin & {"agents", "commands"} else None
        message = f"Nothing leads the agent from {skill.main.path} to this file{others}"
        yield Hit(message, file=lost[0], severity=severity)


def _references(skill: Skill) -> Iterator[File]:
    for file in skill.others:
        filed = file.path.startswith(("references/", "reference/")) and file.is_markdown and not file.problem
        if filed and not is_sample(file) and not _FOR_PEOPLE.search(posixpath.basename(file.path)):
            yield file


@rule(
    "files",
    Severity.NOTE,
    help="Link to it from SKILL.md directly.",
    bad={"SKILL.md": _LINKED, "references/salt.md": "For rye, read rye.md.", "references/rye.md": "Less."},
    good={"SKILL.md": _LINKED, "references/salt.md": "Two percent."},
)
def deep_reference(skill: Skill) -> Iterator[Hit]:
    """The specification advises references one level deep: agents often only skim a file that another one names."""
    referrers = layout(skill).referrers
    sources = ((file, referrers.get(file.path, skill.main)) for file in _references(skill))
    deep = [(file, source) for file, source in sources if source is not skill.main and source.is_markdown]
    if deep:
        others = f" (and {plural(len(deep) - 1, 'other file')} likewise)" if deep[1:] else ""
        yield Hit(f"This file is reached only through {deep[0][1].path}{others}", file=deep[0][0].path)


@rule(
    "files",
    Severity.NOTE,
    help="Fill it in, or remove it along with what points to it.",
    bad={"SKILL.md": _LINKED, "references/salt.md": ""},
    good={"SKILL.md": _LINKED, "references/salt.md": "Two percent."},
)
def empty_reference(skill: Skill) -> Iterator[Hit]:
    """The agent spends a step on opening a file, and learns nothing."""
    for file in layout(skill).documents():
        if file is not skill.main and not file.data.strip():
            yield Hit(f"{layout(skill).referrers[file.path].path} points to this file, which is empty", file=file.path)


@rule(
    "files",
    Severity.WARNING,
    help="Mend the file at this line.",
    bad={"SKILL.md": example(), "flours.json": '{"rye": 0.8 "wheat": 0.65}'},
    good={"SKILL.md": example(), "flours.json": '{"rye": 0.8, "wheat": 0.65}'},
)
def invalid_data_file(skill: Skill) -> Iterator[Hit]:
    """A JSON or TOML file that does not parse stops whatever loads it."""
    for file in skill.others:
        if file.suffix not in (".json", ".toml") or is_sample(file) or not is_text(file):
            continue
        text = file.text.removeprefix("\ufeff").strip() if len(file.data) <= MAX_PARSED_BYTES else ""
        # Comments, slots and one value to a line mark a dialect that some other program reads.
        if not text or re.search(r"(?m)(?:^|\s)/[/*]|\{\{|\$\{|\A\{.*\}\r?\n\{", text):
            continue
        # The TOML parser's cost grows with the square of a dotted key's length.
        if file.suffix == ".toml" and any(line.count(".") > _MOST_DOTS for line in file.lines):
            continue
        try:
            (json.loads if file.suffix == ".json" else tomllib.loads)(file.text.removeprefix("\ufeff"))
        except json.JSONDecodeError as error:
            yield Hit(f"This is not valid JSON: {error.msg.lower()}", error.lineno, file.path)
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"at line (\d+)", str(error))
            yield Hit(f"This is not valid TOML: {error}", int(line[1]) if line else None, file.path)
        except (RecursionError, ValueError):
            continue  # Beyond the parser's own limits, which is no proof of a fault.


@rule(
    "loading",
    Severity.NOTE,
    help="Move it beside this skill if it should fire by itself. If it is a part of this one, give it another name.",
    bad={"SKILL.md": example(), "rye/SKILL.md": example(name="rye")},
    good={"SKILL.md": example(), "rye/steps.md": "Use less water."},
)
def nested_skill(skill: Skill) -> Iterator[Hit]:
    """Claude Code and Gemini CLI look one level deep, while Codex, Cursor and opencode list every SKILL.md."""
    nested = [file.path for file in skill.others if file.path.endswith(f"/{SKILL_FILE}") and not is_sample(file)]
    if nested:
        others = f" (and {len(nested) - 1:,} more)" if nested[1:] else ""
        yield Hit(f"Some hosts list this skill within a skill, and Claude Code does not{others}", file=nested[0])


@rule(
    "loading",
    Severity.WARNING,
    help="Move the file into a folder named after the skill, as SKILL.md.",
    bad={"example.md": example()},
    weight=0.5,
)
def loose_file(skill: Skill) -> Iterator[Hit]:
    """A skill is a folder. A Markdown file that lies directly among the skills is not loaded."""
    if skill.loose:
        yield Hit(f"Hosts load {skill.name}/{SKILL_FILE}, not {skill.main.path}. Its links to files were not checked")
