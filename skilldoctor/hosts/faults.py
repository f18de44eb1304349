"""The things about a skill that hosts disagree on. What each host does about them is in `catalogue`."""

import re
import unicodedata
from enum import Enum

from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.frontmatter import FrontmatterField
from skilldoctor.skill.placement import Placement
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill

SPEC_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")
READ_KEYS = ("name", "description", "metadata")
"""The keys that Codex reads."""
MAX_NAME = 64
MAX_DESCRIPTION = 1024
MAX_COMPATIBILITY = 500
LARGE_FILE_BYTES = 256_000

TAG = re.compile(r"</?[^\W\d][^<>\n]{0,200}>")
_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


class Fault(Enum):
    """A trait of a SKILL.md that some host does not accept."""

    FILE_NAME = "the file is not named SKILL.md"
    NOT_TEXT = "the file is not UTF-8 text"
    BAD_BYTES = "some bytes of the file are not UTF-8"
    LINKED_FILE = "SKILL.md is a symbolic link"
    BOM = "a byte order mark comes before the frontmatter"
    NO_FRONTMATTER = "there is no frontmatter"
    LATE_FRONTMATTER = "the frontmatter does not start the file"
    BAD_FENCE = "the frontmatter is not closed by a line of three dashes"
    SPACED_FENCE = "a space follows the opening `---`"
    INVALID_YAML = "the frontmatter is not valid YAML"
    UNQUOTED_VALUE = "a value on one line needs quotes to be valid YAML"
    INNER_DASHES = "`---` stands inside the frontmatter"
    LOST_WORDS = "YAML takes part of the description for a comment or a tag"
    DUPLICATE_KEY = "a key appears twice"
    DUPLICATE_READ_KEY = "`name`, `description` or `metadata` appears twice"
    NOT_TEXT_VALUE = "the name or the description is a number or a switch"
    LIST_NAME = "the name is a list or a map"
    BAD_METADATA = "`metadata` is not a map, or its `short-description` is not text"
    FOREIGN_KEY = "a key is not in the specification"
    LIST_HINT = "`argument-hint` is not text"
    NO_NAME = "there is no name"
    NAME_FORMAT = "the name is not made of lowercase letters, digits and single hyphens"
    LONG_NAME = f"the name is longer than {MAX_NAME} characters"
    NAME_MISMATCH = "the name is not that of the folder"
    RESERVED_NAME = "the name holds the word `claude`"
    NO_DESCRIPTION = "there is no description"
    LONG_DESCRIPTION = f"the description is longer than {MAX_DESCRIPTION:,} characters"
    TAG_IN_DESCRIPTION = "the description holds what looks like an XML tag"
    LARGE_FILE = f"the file is larger than {LARGE_FILE_BYTES:,} bytes"
    MANUAL_ONLY = "`disable-model-invocation` is set"


@analysis
def faults(skill: Skill) -> frozenset[Fault]:
    """The skill's faults, without any that only follows from another."""
    file, matter = skill.main, skill.frontmatter
    found = {
        Fault.FILE_NAME: file.path != SKILL_FILE and not skill.loose,
        Fault.LARGE_FILE: len(file.data) > LARGE_FILE_BYTES,
        Fault.LINKED_FILE: (skill.fact(Placement) or Placement()).main_is_link,
    }
    if structure := _structure(file):
        found[structure] = True
    if structure is not Fault.NOT_TEXT and "\ufffd" in file.text:
        found[Fault.BAD_BYTES] = file.text.encode(errors="replace") != file.data
    if matter.opening and structure is not Fault.NOT_TEXT:
        keys = [field.key for field in matter.fields]
        found |= {
            Fault.BOM: file.text.startswith("\ufeff"),
            Fault.SPACED_FENCE: not structure and file.text[matter.opening.end] in " \t",
            Fault.INNER_DASHES: bool(matter.closing) and "---" in matter.span.of(file.text),
            Fault.LOST_WORDS: any(field.misread and not field.broken for field in matter.fields),
            Fault.DUPLICATE_KEY: len(set(keys)) < len(keys),
            Fault.DUPLICATE_READ_KEY: any(keys.count(key) > 1 for key in READ_KEYS),
            Fault.NOT_TEXT_VALUE: any(isinstance(matter.value(key), int | float) for key in ("name", "description")),
            Fault.LIST_NAME: isinstance(matter.value("name"), list | dict),
            Fault.BAD_METADATA: _is_bad_metadata(matter.value("metadata")),
            Fault.FOREIGN_KEY: not set(keys) <= set(SPEC_KEYS),
            Fault.LIST_HINT: isinstance(matter.value("argument-hint"), list | dict),
            Fault.MANUAL_ONLY: matter.text("disable-model-invocation").lower() in ("true", "yes", "on", "1"),
            Fault.LONG_DESCRIPTION: len(description(skill)) > MAX_DESCRIPTION,
            Fault.TAG_IN_DESCRIPTION: bool(TAG.search(skill.description)),
        }
        # A key may only seem to be missing when the frontmatter cannot be read.
        if structure in (None, Fault.UNQUOTED_VALUE):
            found |= {Fault.NO_NAME: not _text(matter.get("name")), Fault.NO_DESCRIPTION: not description(skill)}
        if name := _text(matter.get("name")):
            found |= _name_faults(unicodedata.normalize("NFKC", name), skill)
    return frozenset(fault for fault, present in found.items() if present)


def description(skill: Skill) -> str:
    """The description whose length hosts count: as parsed, with its line breaks."""
    field = skill.frontmatter.get("description")
    return field.value.strip() if field and isinstance(field.value, str) and not field.misread else _text(field)


def _is_bad_metadata(value: object) -> bool:
    return isinstance(value.get("short-description"), list | dict) if isinstance(value, dict) else value is not None


def _text(field: FrontmatterField | None) -> str:
    return field.text if field and (field.value is not None or field.broken or field.comment_at) else ""


def _name_faults(name: str, skill: Skill) -> dict[Fault, bool]:
    return {
        Fault.NAME_FORMAT: not _NAME.fullmatch(name) or name != name.lower(),
        Fault.LONG_NAME: len(name) > MAX_NAME,
        Fault.NAME_MISMATCH: not skill.loose and name != unicodedata.normalize("NFKC", skill.name),
        Fault.RESERVED_NAME: "claude" in name.lower(),
    }


def _structure(file: File) -> Fault | None:
    matter = file.frontmatter
    if file.utf16_codec or (file.is_binary and not matter.opening):
        return Fault.NOT_TEXT
    if matter.opening is None:
        return Fault.NO_FRONTMATTER
    if matter.opening.start > file.text.startswith("\ufeff"):
        return Fault.LATE_FRONTMATTER
    if matter.closing is None or {matter.opening.of(file.text), matter.closing.of(file.text)} != {"---"}:
        return Fault.BAD_FENCE
    if matter.error is None:
        return None
    broken = [field for field in matter.fields if field.broken]
    autofixable = broken and all(_only_lacks_quotes(field, file.text) for field in broken)
    return Fault.UNQUOTED_VALUE if autofixable else Fault.INVALID_YAML


def _only_lacks_quotes(field: FrontmatterField, text: str) -> bool:
    """The one kind of invalid YAML that several hosts repair."""
    raw = field.span.of(text)
    spaced = text[field.span.start - 1] in " \t"
    return spaced and field.style == "plain" and "\n" not in raw and (": " in raw or raw[:1] in "[{*@`%")
