"""What a skill says about itself, wherever authors put it."""

import re

from skilldoctor.skill.snapshot import Skill

SOURCE_FILE = "SOURCE.md"

_FIELD = re.compile(r"([A-Za-z][A-Za-z ]{1,30})[:|] *(\S.*)")
_ADDRESS = re.compile(r"https?://[\w-]+\.[\w./~%+-]+")


def declared(skill: Skill, key: str) -> str:
    """A key's value, from the frontmatter or its `metadata`, where the specification wants any key of one's own."""
    metadata = skill.frontmatter.value("metadata")
    for value in (skill.frontmatter.value(key), metadata.get(key) if isinstance(metadata, dict) else None):
        if value not in (None, "", [], {}):
            return str(value).strip()
    return ""


def source_note(skill: Skill) -> dict[str, str]:
    """The `Name: value` lines of SOURCE.md, by their names in lower case."""
    file = skill.by_path.get(SOURCE_FILE)
    rows = (row.replace("*", "").strip("-| \t") for row in (file.lines[:200] if file else ()))
    fields = (_FIELD.fullmatch(row[:500]) for row in rows)
    return {field[1].strip().lower(): field[2] for field in fields if field}


def source_address(skill: Skill) -> str:
    """The URL that the skill gives for where it comes from, or nothing."""
    said = [declared(skill, key) for key in ("repository", "source", "homepage")]
    said += [value for name, value in source_note(skill).items() if name.startswith(("source", "repository"))]
    return next((found[0] for text in said if (found := _ADDRESS.search(text))), "")
