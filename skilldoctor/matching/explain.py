"""Which words of a prompt decided the judge's estimate."""

from collections.abc import Sequence
from dataclasses import dataclass

from skilldoctor.hosts.listing import Entry
from skilldoctor.matching.features import read_offer
from skilldoctor.matching.judge import Estimate, estimate
from skilldoctor.matching.model import shipped_model
from skilldoctor.matching.tokens import tokens
from skilldoctor.matching.words import weight


@dataclass(frozen=True)
class Explanation:
    """Words are the prompt's own, as typed, strongest first."""

    estimate: Estimate
    winner: str | None
    words_for: tuple[str, ...]
    words_against: tuple[str, ...]
    rival_words: tuple[str, ...]
    missing: tuple[str, ...]


def explain(prompt: str, target: Entry, rivals: Sequence[Entry]) -> Explanation:
    [result] = estimate([prompt], target, rivals)
    rarity = shipped_model().rarity
    typed = {t.stem: prompt[t.start : t.end] for t in sorted(tokens(prompt), key=lambda t: -weight(t.stem))}
    offer = read_offer(target, rarity)
    own, barred = offer.purpose.stems, offer.exclusions.stems
    theirs = {s for rival in rivals if rival.name == result.rival for s in read_offer(rival, rarity).purpose.stems}
    return Explanation(
        result,
        target.name if result.probability >= 0.5 else result.rival,
        tuple(word for stem, word in typed.items() if stem in own),
        tuple(word for stem, word in typed.items() if stem in barred and stem not in own),
        tuple(word for stem, word in typed.items() if stem in theirs),
        tuple(word for stem, word in typed.items() if stem not in own and stem not in barred),
    )
