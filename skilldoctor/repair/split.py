"""Which prompts a proposer may see, and which are kept back to test its work."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from skilldoctor.evals.specs import Prompt
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.keys import place_key
from skilldoctor.store.shelf import Shelf
from skilldoctor.text import one_line

HELD_OUT_SHARE = 0.4
FEWEST_ON_A_SIDE = 3
FEWEST_PROMPTS = 8

# For each skill, by a prompt's digest, whether it is held out.
_SPLITS: Shelf[dict[str, bool]] = Shelf("splits/1", dict[str, bool], limit=5000)


@dataclass(frozen=True)
class Split:
    working: tuple[Prompt, ...]
    held_out: tuple[Prompt, ...]
    """Empty when there are too few prompts for both parts to have both kinds."""


def split(prompts: Sequence[Prompt], earlier: Mapping[str, bool]) -> Split:
    """Each side is split by itself, by a hash of the text. A prompt stays in the part that it was `earlier` in."""
    sides = [[prompt for prompt in prompts if prompt.should_trigger == side] for side in (True, False)]
    if len(prompts) < FEWEST_PROMPTS or min(map(len, sides)) < FEWEST_ON_A_SIDE:
        return Split(tuple(prompts), ())
    held = {prompt for side in sides for prompt in _hold_out(side, earlier)}
    return Split(tuple(p for p in prompts if p not in held), tuple(p for p in prompts if p in held))


def split_for(skill: Skill, prompts: Sequence[Prompt]) -> Split:
    """Remembered, so that no prompt that has shaped a description later counts as a test of it."""
    key = place_key(skill.path)
    earlier = _SPLITS.get(key) or {}
    parts = split(prompts, earlier)
    now = {_digest(prompt): prompt in parts.held_out for prompt in prompts}
    if parts.held_out and not now.items() <= earlier.items():
        _SPLITS.put(key, earlier | now)
    return parts


def _hold_out(side: Sequence[Prompt], earlier: Mapping[str, bool]) -> list[Prompt]:
    ranked = sorted(side, key=_digest)
    wanted = round(len(side) * HELD_OUT_SHARE)
    kept = [prompt for prompt in ranked if earlier.get(_digest(prompt))]
    new = [prompt for prompt in ranked if _digest(prompt) not in earlier]
    held = kept + new[: max(0, wanted - len(kept))]
    # Deleting prompts can empty one part. Only then is the side dealt again.
    return held if 0 < len(held) < len(side) else ranked[:wanted]


def _digest(prompt: Prompt) -> str:
    return hashlib.sha256(ascii(one_line(prompt.text).casefold()).encode()).hexdigest()[:16]
