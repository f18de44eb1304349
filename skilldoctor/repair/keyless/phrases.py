"""What several prompts ask for, as a short phrase."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skilldoctor.matching.statements import english, prose
from skilldoctor.matching.statements.vocabulary import DETERMINERS, PREPOSITIONS
from skilldoctor.matching.words import stems, weight
from skilldoctor.repair.keyless.thinness import says_when
from skilldoctor.repair.keyless.title import title_of
from skilldoctor.skill.snapshot import Skill

_MOST_WORDS = 3
_MOST_TOPICS = 4
_MOST_VERBS = 3
_RARE = 0.75
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:-[A-Za-z0-9]+)*")
_REQUEST = re.compile(r"(?i)(?:^|[.!?,:;—] |\b(?:and|please|you|me|i|to) )(?=([a-z]+) (.{1,90}))")
# With the object alone these say nothing, or something else: "make my resume shorter".
_LIGHT_VERBS = "ask bring do get give go help keep know let look make put see set take tell think turn use walk work"

Key = tuple[str, ...]


@dataclass(frozen=True)
class Topic:
    noun: str
    """With its article, if it needs one."""
    verbs: tuple[str, ...]
    """What the prompts ask to have done to it."""

    @property
    def is_specific(self) -> bool:
        own = stems(self.noun)
        return len(own) > 1 or not self.noun.islower() or weight(own[0]) >= _RARE


@dataclass(frozen=True)
class _Mention:
    text: str
    opener: str
    verb: str | None


def wanted_topics(prompts: Sequence[str], negatives: Sequence[str], told: str, skill: Skill) -> list[Topic]:
    """What prompts that should fire the skill share. The author must name it too, which keeps out chance details."""
    body, name = _spaced(skill.main.body), set(stems(skill.name))
    # The name less its word for the doer: "resume" of resume-formatter.
    named = set(stems(re.sub(r"\b(?:\w{3,}[eo]r|expert|skill)$", "", skill.name)))
    subject = name | set(stems(title_of(skill)))
    mentions, said = _mentions(prompts), set(stems(told))
    support = {}
    for key, uses in mentions.items():
        count, against = _count(key, prompts), _count(key, negatives)
        central = subject.issuperset(key) or (len(key) > 1 and not subject.isdisjoint(key))
        done = set(stems(" ".join(use.verb for use in uses if use.verb)))
        # Where the description names the thing already, it may still lack a sentence on when to use the skill.
        is_news = not said.issuperset(key) or (central and (done or len(key) > 1) and not says_when(told))
        if not is_news or not (_holds(body, key) or name.issuperset(key)):
            continue
        if 2 * against >= count and not (central and done):
            continue
        if len(key) > 1:
            enough = count >= (2 if central or done else 3) or len(name.intersection(key)) >= 2
        else:
            # One word is a wide net, unless the name is no more than that word and what is done to it.
            enough = count >= 2 and central and named <= {*key, *done}
        if enough:
            support[key] = count + 2 * len(key) + 2 * central
    return _topics(support, mentions, skill.main.body)


def unwanted_topics(prompts: Sequence[str], wanted: Sequence[str]) -> list[Topic]:
    """What false fires share, when no word of it is in anything that should fire the skill."""
    claimed = set(stems(" ".join(wanted)))
    mentions = _mentions(prompts)
    support = {
        key: count + len(key)
        for key in mentions
        if (count := _count(key, prompts)) >= 2 and claimed.isdisjoint(key) and sum(map(weight, key)) >= 0.6
    }
    return _topics(support, mentions, "")


def _topics(support: dict[Key, int], mentions: dict[Key, list[_Mention]], body: str) -> list[Topic]:
    topics: list[Topic] = []
    used: set[str] = set()
    for key in sorted(support, key=lambda key: (-support[key], key)):
        if used.isdisjoint(key) and (noun := _as_written(mentions[key], body)):
            verbs = Counter(mention.verb for mention in mentions[key] if mention.verb)
            # A name by itself is the start of an object ("LinkedIn" of "LinkedIn summary"), so the verb may not fit it.
            if " " not in noun and not noun.islower() and not english.is_plural(noun):
                verbs.clear()
            topics.append(Topic(noun, tuple(verb for verb, _ in verbs.most_common(_MOST_VERBS))))
            used.update(key)
    return topics[:_MOST_TOPICS]


def _spaced(text: str) -> str:
    return f" {' '.join(stems(text))} "


def _holds(spaced: str, key: Key) -> bool:
    return f" {' '.join(key)} " in spaced


def _count(key: Key, prompts: Sequence[str]) -> int:
    return sum(_holds(_spaced(prompt), key) for prompt in prompts)


def _mentions(prompts: Sequence[str]) -> dict[Key, list[_Mention]]:
    found: dict[Key, list[_Mention]] = {}
    for prompt in prompts:
        for opener, rest, verb in _openings(prompt):
            run = _run(rest)
            for start in range(max(0, len(run) - _MOST_WORDS), len(run)):
                text = " ".join(run[start:])
                if prose.is_prose(text) and (key := tuple(stems(text))):
                    found.setdefault(key, []).append(_Mention(text, opener, verb))
    return found


def _openings(prompt: str) -> Iterator[tuple[str, list[str], str | None]]:
    """Where noun phrases start: the word before, the words from there on, and the verb that takes the phrase."""
    parts = prompt.split()
    for index, part in enumerate(parts):
        if part.lower() in (DETERMINERS | PREPOSITIONS) - {"to", "that", "no"}:
            yield part.lower(), parts[index + 1 : index + 7], None
    for request in _REQUEST.finditer(prompt):
        verb, (first, *rest) = request[1].lower(), request[2].split() or [""]
        if english.is_verb(verb) and verb not in _LIGHT_VERBS.split():
            yield (first.lower(), rest, verb) if first.lower() in DETERMINERS else ("", [first, *rest], verb)


def _run(parts: list[str]) -> list[str]:
    """The words up to where the phrase plainly ends. Nothing if its end is in doubt."""
    run: list[str] = []
    for part in parts:
        word = part.rstrip(".,;:?!")
        lower = word.lower()
        if english.is_function_word(lower) or part[0] in "—–(" or (_WORD.fullmatch(word) and not stems(word)):
            break
        if run and (english.is_gerund(lower) or (run[-1].islower() and english.is_plural(run[-1]))):
            break
        if not _WORD.fullmatch(word):
            return []
        run.append(word)
        if word != part:
            break
    # In "make my profile searchable" the phrase ends before the adjective.
    if len(run) > 1 and english.is_adjective(run[-1].lower()):
        run.pop()
    return run if run and english.can_end_phrase(run[-1].lower()) else []


def _as_written(mentions: list[_Mention], body: str) -> str | None:
    """A plural if a prompt has one, or the singular with the article that it needs."""
    texts = Counter(mention.text for mention in mentions)
    text = max(texts, key=lambda text: (english.is_plural(text), texts[text], text.islower()))
    openers = {mention.opener for mention in mentions if mention.text == text}
    text = " ".join(_as_spelt(word, body) for word in text.split())
    head = text.split()[-1]
    if english.is_plural(head) or (english.is_uncounted(head) and not openers & {"a", "an"}):
        return text
    if not (head.islower() or head.isupper()):
        return text
    if openers & {"a", "an"} or (openers & DETERMINERS and re.search(rf"\b(?:an?|each) {head}\b|\b{head}s\b", body)):
        return english.with_article(text)
    if openers & {"my", "our"}:
        return f"their {text}"
    return f"the {text}" if "the" in openers and " " in text else None


def _as_spelt(word: str, body: str) -> str:
    """People type "api" and "github". The author's usual spelling is the right one."""
    spellings = Counter(re.findall(rf"(?<=[a-z] )(?i:{re.escape(word)})(?![\w./-])", body))
    usual = next((spelling for spelling, _ in spellings.most_common(1)), word)
    return word if usual.istitle() or not word.islower() else usual
