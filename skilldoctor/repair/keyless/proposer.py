"""Choosing what to add to a description, and putting the candidates in order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skilldoctor.checks.security.redact import redact
from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.hosts.listing import Entry
from skilldoctor.matching.clauses import split_clauses
from skilldoctor.matching.judge import estimate
from skilldoctor.matching.statements import Kind, find_statements
from skilldoctor.matching.statements.english import series
from skilldoctor.matching.statements.languages import ENGLISH, Language, language_of
from skilldoctor.matching.statements.prose import length, upper_first
from skilldoctor.matching.words import stems, weight
from skilldoctor.repair.evidence import Candidate, Evidence
from skilldoctor.repair.keyless.catch_all import without_catch_all
from skilldoctor.repair.keyless.lifting import MENTIONS, Item, lift, not_for_sentences, use_sentences
from skilldoctor.repair.keyless.opening import Opening, whole_opening
from skilldoctor.repair.keyless.phrases import Topic, unwanted_topics, wanted_topics
from skilldoctor.repair.keyless.thinness import FEW_WORDS, is_thin, lacks_when, says_nothing, says_when
from skilldoctor.repair.keyless.title import title_of
from skilldoctor.skill.snapshot import Skill

MAX_CANDIDATES = 4
_PREFERRED_CHARACTERS = 600
# For "Use when the user asks to" and the like, and the commas.
_FRAME_CHARACTERS = 100
_FEWEST_WORDS = 5
_MOST_ITEMS = 4
_MOST_FRAMES = 2
_MOST_KEYWORDS = 3
# About one telling word in common with one failing prompt.
_LEAST_BEARING = 0.6
# With more of its weight than this in a wanted text, an exclusion rules that text out too.
_CONTRADICTION = 0.6


@dataclass(frozen=True)
class _Addition:
    items: tuple[Item, ...] = ()
    exclusions: tuple[Item, ...] = ()


def propose(evidence: Evidence) -> list[Candidate]:
    """A few whole descriptions, best first."""
    skill = evidence.skill
    if len(skill.description) > 2 * MAX_DESCRIPTION:
        return []  # Nothing that is done here would bring it under the limit.
    language = _language(skill)
    misses, false_fires = _prompts(evidence, True, wrong=True), _prompts(evidence, False, wrong=True)
    lacking = is_thin(skill) or (not evidence.observations and lacks_when(skill))
    if language is None or not (lacking or misses or false_fires):
        return []
    narrowed = without_catch_all(skill.description, false_fires)
    opening = whole_opening(skill, narrowed, language)
    dropped = narrowed != skill.description
    found: dict[str, Candidate] = {}
    for addition in _additions(evidence, opening.text, language, lacking or (dropped and not says_when(narrowed))):
        text = _write(opening.text, addition, language)
        if not (opening.text or _names_subject(text, skill)):
            continue
        if addition.items or addition.exclusions or dropped or opening.source or _is_mended(text, skill):
            found.setdefault(text, Candidate(text, _reason(opening, addition, dropped)))
    tried = {skill.description, *(text for text, _ in evidence.rejected)}
    fit = [candidate for text, candidate in found.items() if text not in tried and _is_allowed(text, skill)]
    return sorted(fit, key=lambda candidate: -_merit(candidate.description, evidence))[:MAX_CANDIDATES]


def _is_mended(text: str, skill: Skill) -> bool:
    """The end of a broken sentence is worth the author's time, unless what is left is still too little."""
    return length(text) > FEW_WORDS and text.rstrip(".。") != skill.description.rstrip(".。")


def _language(skill: Skill) -> Language | None:
    languages = Counter(language_of(paragraph.text) for paragraph in skill.main.markdown.paragraphs[:20])
    of_body = max(languages, key=languages.__getitem__, default=ENGLISH)
    return of_body if says_nothing(skill) else language_of(skill.description, of_body or ENGLISH)


def _prompts(evidence: Evidence, should_trigger: bool, *, wrong: bool = False) -> list[str]:
    return [o.prompt for o in evidence.observations if o.should_trigger == should_trigger and (o.wrong or not wrong)]


def _additions(evidence: Evidence, opening: str, language: Language, lacking: bool) -> Iterator[_Addition]:
    """From the fullest to the least. The author's statements come before anything taken from prompts."""
    misses = _prompts(evidence, True, wrong=True)
    own = _own_triggers(evidence.skill, opening, misses, language, lacking)
    told = _told(opening, own)
    topics: tuple[Item, ...] = ()
    if language is ENGLISH:
        prompts = _in_english(_prompts(evidence, True) if lacking and not own else misses)
        topics = _asked_for(wanted_topics(prompts, _prompts(evidence, False), told, evidence.skill))
    exclusions = _exclusions(evidence, told, language, lacking and bool(own))
    yield _Addition(own or topics, exclusions)
    yield _Addition(own or topics)
    if not lacking:
        yield _Addition(own + topics, exclusions)
        yield _Addition((), exclusions)
    if not (lacking and own):
        yield _Addition()


def _own_triggers(
    skill: Skill, opening: str, misses: Sequence[str], language: Language, needed: bool
) -> tuple[Item, ...]:
    stated = _lifted(skill, Kind.USE, language)
    # Items that all end alike are the rows of a table that routes between modes, and mean little outside it.
    endings = Counter(item.text.split()[-1] for item in stated)
    stated = [item for item in stated if endings[item.text.split()[-1]] < 3]
    # A bare noun phrase is the least sure to read well, so it stands only where the author mostly writes those.
    if 2 * sum(item.frame == "for" for item in stated) < len(stated):
        stated = [item for item in stated if item.frame != "for"]
    # One item of a longer list would make the skill seem narrower than it is.
    if needed and len(stated) == 1 and stated[0].frame == "for" and len(find_statements(skill, Kind.USE)) > 2:
        stated = []
    uses = _choose(stated, opening, misses, _room(opening, 160, 330), needed=needed)
    told = _told(opening, uses)
    quoted = _lifted(skill, Kind.EXAMPLE, language)
    requests = [item for item in quoted if item.frame != MENTIONS]
    examples = _choose(requests, told, misses, _room(told, 0, 150), needed=needed and len(uses) < 2)
    if len(examples) == 1 and length(examples[0].text) < 4:
        examples = ()
    # Bare keywords come last: only for a prompt that is still missed, or when the author wrote next to nothing else.
    told = _told(told, examples)
    keywords = [item for item in quoted if item.frame == MENTIONS]
    keywords = list(
        _choose(keywords, told, misses, _room(told, 0, 70), needed=is_thin(skill) and not (uses or examples))
    )
    return (*uses, *keywords[:_MOST_KEYWORDS], *examples)


def _exclusions(evidence: Evidence, told: str, language: Language, widened: bool) -> tuple[Item, ...]:
    """For the false fires. A description that now claims much more has every near miss to keep out."""
    skill, false_fires = evidence.skill, _prompts(evidence, False, wrong=True)
    wanted = [split_clauses(told).purpose, *_prompts(evidence, True)]
    safe = [item for item in _lifted(skill, Kind.EXCLUSION, language) if not _contradicts(item.text, wanted)]
    near = _prompts(evidence, False) if widened else false_fires
    chosen = _choose(safe, told, near, 200 if false_fires else _room(told, 0, 140), needed=False)
    if chosen or language is not ENGLISH:
        return chosen
    claimed = [*wanted, skill.name, *(statement.text for statement in find_statements(skill, Kind.USE, Kind.EXAMPLE))]
    nouns = [topic.noun for topic in unwanted_topics(_in_english(false_fires), claimed)]
    return (Item("for", f"requests about {series(nouns)}", "prompts that fired it wrongly"),) if nouns else ()


def _room(told: str, least: int, most: int) -> int:
    """The characters that the items of the next sentence may take."""
    return max(least, min(most, _PREFERRED_CHARACTERS - _FRAME_CHARACTERS - len(told)))


def _in_english(prompts: Sequence[str]) -> list[str]:
    return [prompt for prompt in prompts if language_of(prompt) is ENGLISH]


def _asked_for(topics: Sequence[Topic]) -> tuple[Item, ...]:
    """One item: "asks to write or review a cover letter, or asks about salary history"."""
    acted = next((topic for topic in topics if topic.verbs), None)
    # A lone common noun says too little without its verb: "asks about roles".
    others = [topic.noun for topic in topics if topic is not acted and topic.is_specific]
    parts = [f"asks to {series(list(acted.verbs))} {acted.noun}"] if acted else []
    parts += [f"asks about {series(others)}"] if others else []
    return (Item("when the user", ", or ".join(parts), "prompts that should fire it"),) if parts else ()


def _lifted(skill: Skill, kind: Kind, language: Language) -> list[Item]:
    items = (lift(statement, skill, language) for statement in find_statements(skill, kind))
    return [item for item in items if item and redact(item.text) == item.text]


def _told(opening: str, items: Sequence[Item]) -> str:
    return " ".join((*(f"{item.text}." for item in items), opening))


def _choose(items: Sequence[Item], told: str, failing: Sequence[str], room: int, *, needed: bool) -> tuple[Item, ...]:
    """Those that say something new about the failing prompts, in the author's order. If `needed`, any new ones."""
    said = set(stems(told))
    asked = [set(stems(prompt)) for prompt in failing]

    def bearing(item: Item) -> float:
        own = set(stems(item.text))
        return sum(sum(map(weight, (own - said) & prompt)) for prompt in asked if len(own & prompt) >= min(2, len(own)))

    chosen: list[Item] = []
    for item in sorted(items, key=lambda item: -bearing(item)):
        own = set(stems(item.text))
        frames = {item.frame, *(other.frame for other in chosen)}
        useful = bearing(item) >= _LEAST_BEARING or (needed and 3 * len(own - said) >= len(own) > 0)
        if useful and len(item.text) <= room and len(frames) <= _MOST_FRAMES and len(chosen) < _MOST_ITEMS:
            chosen.append(item)
            room -= len(item.text)
            said |= own
    return tuple(item for item in items if item in chosen)


def _contradicts(exclusion: str, wanted: Sequence[str]) -> bool:
    """Most of what it rules out is in the description, or in a prompt that should fire the skill."""
    own = set(stems(exclusion))
    total = sum(map(weight, own))
    return any(sum(map(weight, own & set(stems(text)))) >= _CONTRADICTION * total for text in wanted)


def _write(opening: str, addition: _Addition, language: Language) -> str:
    uses = use_sentences(addition.items, language, also=says_when(opening))
    return language.space.join(filter(None, (opening, *uses, *not_for_sentences(addition.exclusions, language))))


def _names_subject(text: str, skill: Skill) -> bool:
    """ "Use when it is failing" could be any skill's."""
    subject = set(stems(f"{skill.name} {title_of(skill)} {skill.description}")) - {"skill", "user"}
    return not subject.isdisjoint(stems(text))


def _is_allowed(text: str, skill: Skill) -> bool:
    """The model sees the name too, so a description has to say more than that, or say when."""
    return (
        (says_when(text) or len(set(stems(text)) - set(stems(skill.name))) >= 2)
        and length(text) >= _FEWEST_WORDS
        and len(text) <= MAX_DESCRIPTION
        and not {"<", ">"} & set(text)
        and redact(text) == text
    )


def _merit(description: str, evidence: Evidence) -> int:
    """Prompts that the judge expects to go right. Coarse, so that a small gain does not outrank the plainer text."""
    prompts = [observation.prompt for observation in evidence.observations]
    estimates = estimate(prompts, Entry(evidence.skill.name, description), evidence.rivals)
    return sum(
        (e.probability >= 0.5) == o.should_trigger for e, o in zip(estimates, evidence.observations, strict=True)
    )


def _reason(opening: Opening, addition: _Addition, dropped: bool) -> str:
    changes = ["drops the claim to every request"] if dropped else []
    said = {
        "what the skill does": opening.source,
        "when to use it": addition.items,
        "what it is not for": addition.exclusions,
    }
    if topics := [topic for topic, present in said.items() if present]:
        sources = [opening.source, *(item.source for item in addition.items + addition.exclusions)]
        changes.append(
            f"says {series(topics, 'and')}, in words from {series(list(dict.fromkeys(filter(None, sources))), 'and')}"
        )
    return upper_first(", and ".join(changes) or "ends the description on a whole sentence") + "."
