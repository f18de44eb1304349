"""Reading one spec file: finding its lists among the shapes that authors use, and its settings."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.snapshot import SKILL_FILE
from skilldoctor.specs import words
from skilldoctor.specs.builder import SpecBuilder
from skilldoctor.specs.inputs import InputReader
from skilldoctor.specs.model import PromptOrigin
from skilldoctor.specs.nodes import SpecNode, fold
from skilldoctor.specs.rows import columns_of, mark_of, origin_in, read_case, read_rows, read_side
from skilldoctor.specs.source import SpecSource
from skilldoctor.util.errors import UserError

MAX_RUNS = 100

_HOLDS_LISTS = re.compile(
    r".*(trigger|activation|routing).*|(test|eval)?(s|cases|queries|prompts)|test|eval|train|validation|holdout|dev"
)
_KEYS = ("trigger", "triggers", "decoys", "skill_path", "positive", "negative", "should_trigger", "should_not_trigger")


class NotASpec(UserError):
    """The file reads well, and holds something else."""


@dataclass(frozen=True)
class SpecSection:
    """A list of prompts or cases."""

    listed: SpecNode
    parent: SpecNode | None = None
    side: bool | None = None
    """The label, when the list's key gives it."""


def read_file(source: SpecSource, skill_name: str | None, skill_folder: Path | None) -> SpecBuilder:
    """Read the prompts, cases, decoys and settings of one file."""
    root = source.root
    if root is None and source.format == "jsonl":  # It has no other way to write an empty list.
        return SpecBuilder(source.path, skill_name, sources=[source.path])
    if root is None:
        raise NotASpec("this spec is empty", source.path)
    sections = list(sections_of(root))
    # Saved results name their skill too, but a spec that is only a stub holds nothing else.
    is_stub = root.find("skill_path") and all(field.is_scalar for field in root.fields)
    if not (sections or is_stub or root.find("trigger", "decoys")):
        cause = "no prompts or cases found. Expected `trigger`, `pass`, or a list of {query, should_trigger}"
        raise NotASpec(cause, source.path, root.line)
    into = SpecBuilder(source.path, sources=[source.path])
    if not source.is_unicode:
        name = source.encoding.replace("cp", "Windows-")
        into.notes.append(f"{source.path}: not UTF-8, so it is read as {name}. Check any accented letters")
    if not _is_row(root):
        _read_settings(root, into)
        _read_decoys(root, into)
    # A spec that lies in a skill must not reach into another one by naming it.
    folder = skill_folder or owning_skill(source.path)
    named = into.settings.setdefault("skill_path", folder)
    if folder is None and named:
        folder = named.parent if named.name == SKILL_FILE else named
    into.inputs = InputReader(folder if folder and os.path.isfile(folder / SKILL_FILE) else None)
    declared = root.get("skill_name", "skill") if not _is_row(root) else None
    into.skill_name = skill_name or (folder.name if folder else declared.text() if declared else None)
    if root.find("trigger") and (files := into.read_inputs(root.get("files"))[0]):
        into.settings["files"] = files
    for section in sections:
        _read_section(section, into)
    return into


def owning_skill(path: Path) -> Path | None:
    """The skill in whose evals/ folder, or at whose top, this path lies."""
    path = Path(os.path.abspath(path))
    near = [path.parent, *(folder.parent for folder in path.parents if folder.name == "evals")]
    return next((folder for folder in near if os.path.isfile(folder / SKILL_FILE)), None)


def sections_of(root: SpecNode) -> Iterator[SpecSection]:
    """The lists of prompts or cases in a file."""
    if root.is_map and not _is_row(root):
        yield from _sections_in(root)
    elif (root.is_list and not root.items) or _holds_rows(root):
        yield SpecSection(root)


def _sections_in(parent: SpecNode) -> Iterator[SpecSection]:
    for field in parent.fields:
        key, side = fold(field.key), words.side_of(field.key)
        if side is not None and not (field.is_scalar and field.node.value.isdigit()):
            yield SpecSection(parent.find(key) or field, parent, side)
        elif key == "pass" and not (field.is_scalar and not field.is_null):
            yield SpecSection(parent.find(key) or field, parent)
        elif field.is_map and _HOLDS_LISTS.fullmatch(key):
            yield from _sections_in(parent.find(key) or field)
        elif field.is_map:
            field.reject_misspelling(_KEYS)
        elif field.is_list and key != "decoys":
            expected = bool(_HOLDS_LISTS.fullmatch(key))
            if _holds_rows(field) or (expected and not field.items):
                yield SpecSection(parent.find(key) or field, parent)
            elif fold(parent.key) == "trigger":
                field.reject_misspelling(_KEYS)
                raise field.error(f"`{field.key}` does not say whether these should fire. Use `positive` or `negative`")
            else:
                field.reject_misspelling(_KEYS)
        if key == "trigger" and not (field.is_map or field.is_null or _holds_rows(field)) and field.items:
            raise field.error("`trigger` must hold a `positive` list and a `negative` list")


def _is_row(value: SpecNode) -> bool:
    """A file may be one case by itself."""
    prompt = value.get(*words.PLAINLY_PROMPT, "input")
    return prompt is not None and prompt.is_scalar and value.find("trigger", "pass") is None


def _holds_rows(listed: SpecNode) -> bool:
    rows = [row for row in listed.items if row.is_map]
    if any(row.find(*words.RESULT) for row in rows):
        return False
    if any(row.find(*words.PLAINLY_PROMPT, "should_trigger") for row in rows):
        return True
    columns = columns_of(rows)
    expects = columns.label or columns.route or any(row.find(*words.CHECKS, *words.EXPECTED) for row in rows)
    return bool(expects) and any((prompt := row.get(*words.PROMPT)) and prompt.is_scalar for row in rows)


def _read_section(section: SpecSection, into: SpecBuilder) -> None:
    listed, key = section.listed, fold(section.listed.key)
    if section.side is not None:
        read_side(listed, section.side, into)
    elif key == "pass":
        for row in listed.items:
            read_case(row, into)
    elif key and not _HOLDS_LISTS.fullmatch(key) and not _has_expectations(listed):
        into.note(f"the prompts under `{listed.key}` have no label, and are left out", listed)
    else:
        read_rows(listed, into)


def _has_expectations(listed: SpecNode) -> bool:
    columns = columns_of(listed.items)
    return any(row.find(*columns.label, *columns.route, *words.CHECKS, *words.EXPECTED) for row in listed.items)


def _read_settings(root: SpecNode, into: SpecBuilder) -> None:
    trigger = root.find("trigger")
    # In other tools' files `name` and `description` are about the file, and must not stand in for the skill's.
    is_ours = (trigger and not trigger.is_list) or root.find("pass")
    for key in ("model", *(("name", "description") if is_ours else ())):
        if text := root.text_of(key):
            into.settings[key] = text.strip()
    if runs := root.get("runs"):
        if not (runs.is_scalar and re.fullmatch(r"[0-9]{1,3}(\.0)?", runs.text()) and 1 <= runs.number() <= MAX_RUNS):
            raise runs.error(f"`runs` must be a whole number from 1 to {MAX_RUNS}, not {runs.shown}")
        into.settings["runs"] = int(runs.number())
    if root.flag("draft"):
        into.settings["draft"] = True
        into.origin = origin_in(mark_of(root, "origin")) or PromptOrigin.MODEL
    if skill := root.get("skill_path"):
        into.settings["skill_path"] = _skill_path(skill)


def _skill_path(value: SpecNode) -> Path:
    written = value.text().strip().replace("\\", "/")
    if not written.isprintable():
        raise value.error("`skill_path` has a control character in it")
    candidates = [Path(os.path.abspath(base / os.path.expanduser(written))) for base in (value.path.parent, Path())]
    found = (path for path in candidates if os.path.isfile(path / SKILL_FILE) or os.path.isfile(path))
    return next(found, None) or next((path for path in candidates if os.path.exists(path)), candidates[0])


def _read_decoys(root: SpecNode, into: SpecBuilder) -> None:
    listed = root.get("decoys")
    if listed is None:
        return
    if listed.is_map and not listed.find("name", "description"):
        for field in listed.fields:
            into.add_decoy(ListingEntry(field.key, field.text().strip()), field)
        return
    for item in listed.items:
        name = item.text_of("name")
        if name is None:
            raise item.error("this decoy has no `name`. Write it as {name: ..., description: ...}")
        if len(name.strip().splitlines()) > 1:
            raise item.error("a decoy's name must be on one line")
        into.add_decoy(ListingEntry(name.strip(), (item.text_of("description") or "").strip()), item)
