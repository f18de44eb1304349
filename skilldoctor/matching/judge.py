"""Estimate, with no model call, whether a skill would fire for a prompt."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from skilldoctor.hosts.listing import Entry
from skilldoctor.matching.features import Offer, closeness, features, read_offer, read_text
from skilldoctor.matching.model import shipped_model


class Answer(StrEnum):
    FIRES = "fires"
    QUIET = "quiet"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Estimate:
    """`rival` names the skill that would more likely take the prompt, when there is real evidence that it would."""

    probability: float
    answer: Answer
    rival: str | None


@lru_cache(maxsize=2048)
def _offer(entry: Entry) -> Offer:
    return read_offer(entry, shipped_model().rarity)


def estimate(prompts: Sequence[str], target: Entry, rivals: Sequence[Entry]) -> list[Estimate]:
    model = shipped_model()
    results = []
    for text in prompts:
        prompt = read_text(text, model.rarity)
        best, name = max(((closeness(prompt, _offer(rival)), rival.name) for rival in rivals), default=(0.0, ""))
        p = model.probability(features(prompt, _offer(target), best, len(rivals) > 13))
        answer = Answer.FIRES if p >= model.fires_above else Answer.QUIET if p <= model.quiet_below else Answer.UNSURE
        taken = p < 0.5 and best > max(0.15, closeness(prompt, _offer(target)))
        results.append(Estimate(p, answer, name if taken else None))
    return results
