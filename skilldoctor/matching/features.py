"""What the estimator measures about a prompt and a skill. Fitting and the product both run this code."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest

from skilldoctor.hosts.claude_code import BUILT_INS
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.preprocess import PREFIX_MATCH, PromptFeatures, SkillFeatures, plain_words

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
class SkillMatch:
    """How well one skill's name and purpose meet a prompt. `met` gives each stem of the prompt 0 to 1."""

    skill: SkillFeatures
    met: dict[str, float]
    mass: float
    early: float
    closeness: float
    named: float
    pairs: float


def match_skill(prompt: PromptFeatures, skill: SkillFeatures) -> SkillMatch:
    met = {stem: skill.purpose.meets(stem) or skill.implied.get(stem, 0.0) for stem in prompt.weights}
    mass = _total(prompt.weights, met)
    return SkillMatch(
        skill=skill,
        met=met,
        mass=mass,
        early=_share(prompt.early, met),
        closeness=math.sqrt(mass / math.sqrt((sum(prompt.weights.values()) + 0.3) * (skill.length + 10))),
        named=_share(prompt.early, {stem: skill.name.meets(stem) for stem in met}),
        pairs=math.log1p(len(prompt.pairs & skill.purpose.pairs)),
    )


def closest_rivals(prompt: PromptFeatures, rivals: Iterable[SkillFeatures]) -> list[SkillMatch]:
    """The few rivals worth a close look, whatever order they come in."""

    def rough(skill: SkillFeatures) -> tuple[float, str]:
        shared = prompt.early.keys() & skill.purpose.stems.keys()
        return math.fsum(map(prompt.early.__getitem__, shared)) / (skill.length + 20) ** 0.3, skill.label

    return [match_skill(prompt, skill) for skill in nlargest(_SHORTLIST, rivals, key=rough)]


def crowding(rivals: Iterable[ListingEntry]) -> float:
    """How much of the competition is in view: 0 with only the host's built-ins, and towards 1 with more."""
    count = len(set(rivals).difference(BUILT_INS))
    return count / (count + 2)


def ceiling(prompt: PromptFeatures, own: SkillMatch) -> float:
    """The most that a prompt can score on the words it shares, so that its length or form never stands in for them."""
    if _calls_by_name(prompt.text, own.skill.label):
        return 1.0
    met = own.met.values()
    # A stray synonym is nothing in common: it takes two, and a quarter of the prompt's words.
    if max(met, default=0.0) < PREFIX_MATCH and sum(map(bool, met)) < max(2, len(met) / 4):
        return NO_COMMON_GROUND
    # One passing word, unless it is in the skill's name, leaves a long prompt under a half.
    return 1.0 if own.named else min(1.0, NO_COMMON_GROUND + max(0.4 * own.mass, 6 * own.early))


def excluded(own: SkillMatch) -> dict[str, float]:
    """How far each stem of the prompt is met by a "not for" clause and by nothing else."""
    return {stem: own.skill.exclusions.meets(stem) * (1 - met) for stem, met in own.met.items()}


def features(prompt: PromptFeatures, own: SkillMatch, rivals: Sequence[SkillMatch]) -> dict[str, float]:
    """The inputs of the regression. A name that starts with + can only raise the estimate, and one with - lower it."""
    return _agreement(prompt, own) | _disagreement(prompt, own) | _competition(own, rivals) | _form(prompt)


def word_features(prompt: PromptFeatures) -> dict[str, float]:
    """The prompt's own words, which say a little about whether it needs any skill at all."""
    words = plain_words(prompt.text)
    distinct = dict.fromkeys(words)
    return {f"^{word}": 1.0 for word in words[:1]} | dict.fromkeys(distinct, 3 / math.sqrt(len(distinct) + 1))


def _agreement(prompt: PromptFeatures, own: SkillMatch) -> dict[str, float]:
    skill = own.skill
    strongest = max((prompt.weights[stem] * met for stem, met in own.met.items()), default=0.0)
    runs = [len(run) for run in prompt.runs & skill.runs]
    return {
        "+covered": _share(prompt.weights, own.met),
        "+covered early": own.early,
        "+more than one word": math.log1p(max(0.0, own.mass - strongest)),
        "+near pairs": own.pairs,
        "+two in a row": math.log1p(runs.count(2)),
        "+three in a row": math.log1p(runs.count(3)),
        "+called by name": _calls_by_name(prompt.text, skill.label),
        "+catch-all": any(stem in skill.claimed for stem in own.met) and not any(excluded(own).values()),
        "-long description": math.log(1 + skill.length / 20),
        "-thin match": skill.name_rarity / (1 + own.mass),
        "-subject missing": skill.stress * (skill.subject not in own.met),
    }


def _disagreement(prompt: PromptFeatures, own: SkillMatch) -> dict[str, float]:
    skill, weights, barred = own.skill, prompt.weights, excluded(own)
    phrases = [
        sum(weight for stem, weight in phrase.items() if stem in weights) / (sum(phrase.values()) + 0.5)
        for phrase in skill.excluded_phrases
        if any(barred.get(stem) for stem in phrase)
    ]
    declined = prompt.declined - skill.declined
    unmet = {stem: 1 - met for stem, met in own.met.items()}
    return {
        "-excluded": math.log1p(_total(weights, barred)),
        "-excluded first word": next(iter(barred.values()), 0.0),
        "-excluded pairs": math.log1p(len((prompt.pairs & skill.exclusions.pairs) - skill.purpose.pairs)),
        "-excluded phrase": max(phrases, default=0.0),
        "-declined": math.log1p(sum(weights[stem] * met for stem, met in own.met.items() if stem in declined)),
        "-other names": math.log1p(sum(gap for stem, gap in unmet.items() if stem in prompt.proper)),
        "-other tasks": math.log1p(sum(max(0.0, _EVERYDAY - weights[stem]) * gap for stem, gap in unmet.items())),
    }


def _competition(own: SkillMatch, rivals: Sequence[SkillMatch]) -> dict[str, float]:
    def most(values: Iterable[float]) -> float:
        return max([0.0, *values])

    return {
        "-rival covers": most(rival.early for rival in rivals),
        "-rival named": most(rival.named for rival in rivals),
        "-rival better named": most(rival.named - own.named for rival in rivals),
        "-rival closer": most(rival.closeness - own.closeness for rival in rivals),
        "-rival has more pairs": most(rival.pairs - own.pairs for rival in rivals),
    }


def _form(prompt: PromptFeatures) -> dict[str, float]:
    text = prompt.text.strip()
    return {
        "bias": 1.0,
        # Much of a long prompt is detail that no description could cover.
        "+long prompt": math.log1p(min(prompt.length, 40)),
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
