"""What the rules about a library need to know of each skill. It is worked out beside the skill's own check."""

from dataclasses import dataclass

from skilldoctor.hosts import claude_code
from skilldoctor.matching.clauses import split_clauses
from skilldoctor.matching.fingerprint import Fingerprint, fingerprint
from skilldoctor.matching.tokens import stems
from skilldoctor.skill.snapshot import Skill


@dataclass(frozen=True)
class Outline:
    """A skill's name, description and fingerprint: all that the rules about a library compare."""

    declared_name: str
    description: str
    shown: str | None
    pitch: tuple[str, ...]
    """The stems of what the model is told that the skill is for."""
    body: Fingerprint


def outline(skill: Skill) -> Outline:
    if known := skill.fact(Outline):
        return known
    shown = claude_code.view(skill).shown
    pitch = tuple(stems(split_clauses(shown or "").purpose))
    return Outline(skill.frontmatter.text("name") or skill.name, skill.description, shown, pitch, fingerprint(skill))
