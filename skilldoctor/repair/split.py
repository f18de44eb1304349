"""Which prompts a proposer may see, which are held out to test its work, and how often those have been used."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from skilldoctor.repair.criteria import CONFIRMED
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.model import Prompt, PromptOrigin
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.store.keys import place_key
from skilldoctor.util.text import one_line

HELD_OUT_SHARE = 0.4
FEWEST_ON_A_SIDE = 3
FEWEST_PROMPTS = 8
MOST_TESTS = len(CONFIRMED)
# Worn-out prompts stay held out until each side has this many fresh ones to take their place.
FEWEST_FRESH = 2

# For each skill, by a prompt's digest, whether it is held out.
_SPLITS: KeyValueStore[dict[str, bool]] = KeyValueStore("splits/1", dict[str, bool], limit=5000)
# For each skill, by a prompt's digest, the tests in which it was held out.
_TESTS: KeyValueStore[dict[str, list[str]]] = KeyValueStore("held-out-tests/1", dict[str, list[str]], limit=5000)


@dataclass(frozen=True)
class Split:
    """A skill's prompts, parted into those that the proposer sees and those that test its work."""

    working: tuple[Prompt, ...]
    held_out: tuple[Prompt, ...] = ()
    """Empty when there are too few prompts for both parts to have both kinds."""


def split(prompts: Sequence[Prompt], earlier: Mapping[str, bool], worn: Collection[str] = ()) -> Split:
    """Split each side by a hash of the text. A prompt that was `earlier` shown is never held out."""
    if not are_enough([prompt for prompt in prompts if prompt.origin is not PromptOrigin.SKILL]):
        return Split(tuple(prompts))
    shown = set(complaints(prompts)) | {prompt for prompt in prompts if prompt.origin is PromptOrigin.SKILL}
    sides = [[prompt for prompt in prompts if prompt.should_trigger == side] for side in (True, False)]
    fresh = [_hold_out(side, shown, {**earlier, **dict.fromkeys(worn, False)}) for side in sides]
    parts = fresh if min(map(len, fresh)) >= FEWEST_FRESH else [_hold_out(side, shown, earlier) for side in sides]
    held = {prompt for part in parts for prompt in part} if all(parts) else set()
    return Split(
        tuple(prompt for prompt in prompts if prompt not in held),
        tuple(prompt for prompt in prompts if prompt in held),
    )


def are_enough(prompts: Sequence[Prompt]) -> bool:
    """Whether there are enough of each kind to hold some out."""
    positives = sum(prompt.should_trigger for prompt in prompts)
    return len(prompts) >= FEWEST_PROMPTS and min(positives, len(prompts) - positives) >= FEWEST_ON_A_SIDE


def complaints(prompts: Sequence[Prompt]) -> list[Prompt]:
    """The prompts that the repair is for: the pinned ones, and the author's own while a draft has to fill them out."""
    own = [prompt for prompt in prompts if not prompt.origin.is_draft]
    few = not are_enough(own)
    return [prompt for prompt in prompts if prompt.pinned or (few and not prompt.origin.is_draft)]


def split_for(skill: Skill, prompts: Sequence[Prompt]) -> Split:
    key = place_key(skill.path)
    worn = {digest for digest, tests in (_TESTS.get(key) or {}).items() if len(tests) >= MOST_TESTS}
    return split(prompts, _SPLITS.get(key) or {}, worn)


def remember(skill: Skill, parts: Split) -> None:
    """Keep a split, so that no prompt that has shaped a description later counts as a test of it."""
    key = place_key(skill.path)
    earlier = _SPLITS.get(key) or {}
    now = dict.fromkeys(map(_digest, parts.held_out), True) | dict.fromkeys(map(_digest, parts.working), False)
    if not now.items() <= earlier.items():
        _SPLITS.put(key, earlier | now)


def count_test(skill: Skill, held_out: Sequence[Prompt], series: str) -> int:
    """Which test of these prompts this is, from 1. Reading the same `series` of runs again is no new test."""
    key, digests = place_key(skill.path), sorted(set(map(_digest, held_out)))
    test, tests = _hash([series, *digests]), _TESTS.get(key) or {}
    used = {digest: list(dict.fromkeys([*tests.get(digest, ()), test]))[: MOST_TESTS + 1] for digest in digests}
    _TESTS.put(key, tests | used)
    return max(each.index(test) + 1 if test in each else len(each) for each in used.values())


def _hold_out(side: Sequence[Prompt], shown: Collection[Prompt], earlier: Mapping[str, bool]) -> list[Prompt]:
    ranked = sorted((prompt for prompt in side if prompt not in shown), key=_digest)
    wanted = round(len(ranked) * HELD_OUT_SHARE)
    kept = [prompt for prompt in ranked if earlier.get(_digest(prompt))]
    new = [prompt for prompt in ranked if _digest(prompt) not in earlier]
    held = kept + new[: max(0, wanted - len(kept))]
    # Deleting prompts can leave the proposer none of this kind.
    return held if len(held) < len(side) else held[:wanted]


def _digest(prompt: Prompt) -> str:
    return _hash([ascii(one_line(prompt.text).casefold())])


def _hash(parts: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]
