"""What the judge measures about a prompt and a skill. Fitting and the product both run this code."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest

from skilldoctor.hosts.builtins import BUILT_INS
from skilldoctor.hosts.listing import Entry
from skilldoctor.matching.reading import KIN, Offer, Request, plain_words

# The most that a prompt can score when it has no word in common with the skill.
NO_COMMON_GROUND = 0.1
_SHORTLIST = 3
# Below this rarity a word tends to name an everyday task ("test", "deploy") rather than a detail.
_EVERYDAY = 0.65
_DEFINITION = re.compile(r"(?:what is|what['’]s|what are|explain|how does)\b", re.I)
_ORDER = re.compile(r"(?:write|create|list|run|fix|set|add|review|help me|explain|generate|build)\b", re.I)
_PERSONAL = re.compile(r"\b(?:i|we|my|our)\b|我", re.I)
_BREAK = re.compile(r"[.?!]\s+\S|[。？！—\n].| - ")


@dataclass(frozen=True)
class Fit:
    """How well one skill's name and purpose meet a prompt. `met` gives each stem of the prompt 0 to 1."""

    offer: Offer
    met: dict[str, float]
    mass: float
    early: float
    closeness: float
    named: float
    pairs: float


def fit(request: Request, offer: Offer) -> Fit:
    met = {stem: offer.purpose.meets(stem) or offer.implied.get(stem, 0.0) for stem in request.weights}
    mass = _total(request.weights, met)
    return Fit(
        offer=offer,
        met=met,
        mass=mass,
        early=_share(request.early, met),
        closeness=math.sqrt(mass / math.sqrt((sum(request.weights.values()) + 0.3) * (offer.length + 10))),
        named=_share(request.early, {stem: offer.name.meets(stem) for stem in met}),
        pairs=math.log1p(len(request.pairs & offer.purpose.pairs)),
    )


def closest(request: Request, rivals: Iterable[Offer]) -> list[Fit]:
    """The few rivals worth a close look, whatever order they come in."""

    def rough(offer: Offer) -> tuple[float, str]:
        shared = request.early.keys() & offer.purpose.stems.keys()
        return math.fsum(map(request.early.__getitem__, shared)) / (offer.length + 20) ** 0.3, offer.label

    return [fit(request, offer) for offer in nlargest(_SHORTLIST, rivals, key=rough)]


def crowding(rivals: Iterable[Entry]) -> float:
    """0 with only the host's built-ins, and towards 1 as more of the competition is in view."""
    count = len(set(rivals).difference(BUILT_INS))
    return count / (count + 2)


def ceiling(request: Request, own: Fit) -> float:
    """The most that a prompt can score on the words it shares, so that its length or form never stands in for them."""
    if _calls_by_name(request.text, own.offer.label):
        return 1.0
    met = own.met.values()
    # A stray synonym is nothing in common: it takes two, and a quarter of the prompt's words.
    if max(met, default=0.0) < KIN and sum(map(bool, met)) < max(2, len(met) / 4):
        return NO_COMMON_GROUND
    # One passing word, unless it is in the skill's name, leaves a long prompt under a half.
    return 1.0 if own.named else min(1.0, NO_COMMON_GROUND + max(0.4 * own.mass, 6 * own.early))


def excluded(own: Fit) -> dict[str, float]:
    """How far each stem of the prompt is met by a "not for" clause and by nothing else."""
    return {stem: own.offer.exclusions.meets(stem) * (1 - met) for stem, met in own.met.items()}


def features(request: Request, own: Fit, rivals: Sequence[Fit]) -> dict[str, float]:
    """A name that starts with + can only raise the estimate, and one with - can only lower it."""
    return _agreement(request, own) | _disagreement(request, own) | _competition(own, rivals) | _form(request)


def habits(request: Request) -> dict[str, float]:
    """The prompt's own words, which say a little about whether it needs any skill at all."""
    words = plain_words(request.text)
    distinct = dict.fromkeys(words)
    return {f"^{word}": 1.0 for word in words[:1]} | dict.fromkeys(distinct, 3 / math.sqrt(len(distinct) + 1))


def _agreement(request: Request, own: Fit) -> dict[str, float]:
    offer = own.offer
    strongest = max((request.weights[stem] * met for stem, met in own.met.items()), default=0.0)
    runs = [len(run) for run in request.runs & offer.runs]
    return {
        "+covered": _share(request.weights, own.met),
        "+covered early": own.early,
        "+more than one word": math.log1p(max(0.0, own.mass - strongest)),
        "+near pairs": own.pairs,
        "+two in a row": math.log1p(runs.count(2)),
        "+three in a row": math.log1p(runs.count(3)),
        "+called by name": _calls_by_name(request.text, offer.label),
        "+catch-all": any(stem in offer.claimed for stem in own.met) and not any(excluded(own).values()),
        "-long description": math.log(1 + offer.length / 20),
        "-thin match": offer.name_rarity / (1 + own.mass),
        "-subject missing": offer.stress * (offer.subject not in own.met),
    }


def _disagreement(request: Request, own: Fit) -> dict[str, float]:
    offer, weights, barred = own.offer, request.weights, excluded(own)
    phrases = [
        sum(weight for stem, weight in phrase.items() if stem in weights) / (sum(phrase.values()) + 0.5)
        for phrase in offer.excluded_phrases
        if any(barred.get(stem) for stem in phrase)
    ]
    declined = request.declined - offer.declined
    unmet = {stem: 1 - met for stem, met in own.met.items()}
    return {
        "-excluded": math.log1p(_total(weights, barred)),
        "-excluded first word": next(iter(barred.values()), 0.0),
        "-excluded pairs": math.log1p(len((request.pairs & offer.exclusions.pairs) - offer.purpose.pairs)),
        "-excluded phrase": max(phrases, default=0.0),
        "-declined": math.log1p(sum(weights[stem] * met for stem, met in own.met.items() if stem in declined)),
        "-other names": math.log1p(sum(gap for stem, gap in unmet.items() if stem in request.proper)),
        "-other tasks": math.log1p(sum(max(0.0, _EVERYDAY - weights[stem]) * gap for stem, gap in unmet.items())),
    }


def _competition(own: Fit, rivals: Sequence[Fit]) -> dict[str, float]:
    def most(values: Iterable[float]) -> float:
        return max([0.0, *values])

    return {
        "-rival covers": most(rival.early for rival in rivals),
        "-rival named": most(rival.named for rival in rivals),
        "-rival better named": most(rival.named - own.named for rival in rivals),
        "-rival closer": most(rival.closeness - own.closeness for rival in rivals),
        "-rival has more pairs": most(rival.pairs - own.pairs for rival in rivals),
    }


def _form(request: Request) -> dict[str, float]:
    text = request.text.strip()
    return {
        "bias": 1.0,
        # Much of a long prompt is detail that no description could cover.
        "+long prompt": math.log1p(min(request.length, 40)),
        "+sentences": math.log1p(min(3, len(_BREAK.findall(text)))),
        "+personal": bool(_PERSONAL.search(text)),
        "-asks for a definition": bool(_DEFINITION.match(text)),
        "-everyday order": bool(_ORDER.match(text)),
    }


def _calls_by_name(text: str, name: str) -> bool:
    """A name of one word is just a word, unless it is typed as a command."""
    if not name or name not in text:
        return False
    mark = "" if "-" in name else r"[/$](?:[\w-]+:)?"
    return bool(re.search(rf"(?<![\w-]){mark}{re.escape(name)}(?![\w-])", text))


def _total(weights: Mapping[str, float], met: Mapping[str, float]) -> float:
    return sum(weights[stem] * part for stem, part in met.items() if part)


def _share(weights: Mapping[str, float], met: Mapping[str, float]) -> float:
    return _total(weights, met) / (sum(weights.values()) + 0.2)
