"""What a draft needs, whoever writes its prompts."""

from collections.abc import Iterable, Sequence

from skilldoctor.matching.similarity import similarity
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.model import Prompt, PromptOrigin


def closest(skill: Skill, neighbours: Sequence[Skill], count: int) -> list[Skill]:
    """The neighbours that are most like this skill, which near misses come from. Copies of it are left out."""
    others = [
        other for other in neighbours if other.name != skill.name and other.description not in ("", skill.description)
    ]
    return sorted(others, key=lambda other: -similarity(other.description, skill.description))[:count]


def labelled(
    positives: Iterable[str], negatives: Iterable[str], origin: PromptOrigin = PromptOrigin.AUTHOR
) -> tuple[Prompt, ...]:
    """Label each text once. One that stands on both sides has no sure label, and is left out."""
    sides = {True: _by_key(positives), False: _by_key(negatives)}
    return tuple(
        Prompt(text, side, origin=origin)
        for side in sides
        for key, text in sides[side].items()
        if key not in sides[not side]
    )


def prompt_key(prompt: str) -> str:
    """A key that is the same for prompts that differ only in case, spacing or punctuation."""
    return "".join(filter(str.isalnum, prompt.casefold()))


def _by_key(texts: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in texts:
        if key := prompt_key(text):
            found.setdefault(key, text)
    return found
