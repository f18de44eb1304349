"""What a skill says about itself, wherever authors put it."""

from skilldoctor.skill.snapshot import Skill


def declared(skill: Skill, key: str) -> str:
    """From the frontmatter or its `metadata`, which is where the specification wants any key of one's own."""
    metadata = skill.frontmatter.value("metadata")
    for value in (skill.frontmatter.value(key), metadata.get(key) if isinstance(metadata, dict) else None):
        if value not in (None, "", [], {}):
            return str(value).strip()
    return ""
