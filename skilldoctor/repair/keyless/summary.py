"""The sentence of the body that says what the skill does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from skilldoctor.matching.statements import Kind, english, find_statements, plain, prose
from skilldoctor.matching.statements.english import Form, form_of
from skilldoctor.matching.statements.languages import ENGLISH, Language, language_of
from skilldoctor.matching.words import stems
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import estimate_tokens

_MOST_TOKENS = 65

# A subject that names the skill, or the agent in its role. The verb that follows says what the skill does.
_SUBJECT = re.compile(
    r"(?:(?:this|the) (?:[\w-]+ )?(?:skill|command|workflow|guide|tool) (?=\w+s\b)(?:is (?=(?:an?|the) ))?"
    r"|your (?:role|job|task|goal|mission) is to |you are [^,.]{1,60}? (?:who|that) (?=\w+s\b)"
    r"|you (?=(?:help|analy[sz]e|write|create|review|produce|turn|generate)\b)"
    r"|(?:这个|本|此) ?(?:skill|技能) ?(?!的))",
    re.IGNORECASE,
)
# Sentences that tell the agent how to behave, say how the skill is built, or go on from an earlier one.
_NOT_A_SUMMARY = re.compile(
    r"(?:i|we|it|its|they|this|that|these|there|if|when|before|after|once|on|in|for|all|every|each|most|then|also|but"
    r"|and|so|no|not|do|don't|never|always|only|use|follow|load|ask|keep|treat|be|start|default|prefer|see|make sure"
    r"|ensure|announce|assume|act|stop|avoid|invoke|call|let|read (?:the|this|all)|note|important|version|status|core"
    r"|stage|phase|step|is|has|does|uses|follows|assumes|requires|belongs|treats|fills|works|needs|depends|exists"
    r"|lives|complements|replaces|conforms|expects|relies|runs? (?:on|in|as))\b"
    r"|.*\b(?:you|your|me|we|our|must|this skill|the user's request|is not|are not|siblings?)\b"
    r"|.*\b(?:the user says|(?:through|with|from|on|in|of) (?:that|those)|that same|otherwise|means)\b"
    r"|.*\?$|[\"“]|.{0,25}, not |.*[你您]|不要|默认|先|只",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Summary:
    text: str
    source: str


def find_summary(skill: Skill, language: Language, *, titles: bool) -> Summary | None:
    """A sentence about the skill if there is one, else its title if that is a sentence, else one about its subject."""
    title = _title(skill)
    found = list(_in_opening(skill, language, set(stems(f"{skill.name} {title} {skill.description}")) - {"skill"}))
    if language is ENGLISH and titles:
        found += _in_title(title, skill)
    best = min(found, key=lambda summary: form_of(summary.text) is Form.CLAUSE, default=None)
    return best and Summary(prose.stop(prose.upper_first(best.text), language), best.source)


def headline(skill: Skill) -> Summary | None:
    """A title that names the skill, for a description that would otherwise start at "Use when"."""
    title = re.sub(r" Skill$", "", _title(skill))
    names_it = len(set(stems(title)) & set(stems(skill.name))) >= 2
    if names_it and re.fullmatch(r"[A-Za-z]+(?: [A-Za-z]+){1,4}", title):
        return Summary(f"{prose.upper_first(title)}.", "the title")
    return None


def _title(skill: Skill) -> str:
    return "".join(plain(heading.text) for heading in skill.main.markdown.headings[:1] if heading.level == 1)


def _in_opening(skill: Skill, language: Language, topic: set[str]) -> Iterator[Summary]:
    lines: set[int] = set()
    for statement in find_statements(skill, Kind.SUMMARY):
        subject = _SUBJECT.match(statement.text)
        first_of_all, first_of_paragraph = not lines, statement.line not in lines
        lines.add(statement.line)
        if not (subject or first_of_paragraph) or language_of(statement.text, language) is not language:
            continue
        text = _shorten(statement.text[subject.end() if subject else 0 :], skill)
        if text is None or _NOT_A_SUMMARY.match(text) or prose.length(text) < 4:
            continue
        form, shared = form_of(text), len(topic & set(stems(text)))
        if language is not ENGLISH:
            fits = first_of_all or shared >= 2
        elif form is Form.CLAUSE and not subject:
            fits = _defines(text, skill)
        else:
            acts = form in (Form.ACTION, Form.DOES) or subject is not None
            on_topic = shared + first_of_all + acts >= 2 and (shared > 0 or (first_of_all and acts))
            fits = on_topic and form is not Form.DOING and not re.match(r"The (?!.* that )", text)
        if fits:
            yield Summary(text, statement.source)


def _defines(text: str, skill: Skill) -> bool:
    """ "A launch checklist is ..." in a skill named launch-checklist."""
    subject = stems(" ".join(text.split()[:3]))[:2]
    return len(subject) == 2 and not text.startswith("The ") and set(subject) <= set(stems(skill.name))


def _shorten(sentence: str, skill: Skill) -> str | None:
    sentence = re.sub(r",? (?:so|by|in|with|through)\b[^,]{0,60}:$", "", sentence)
    if sentence.endswith((":", "：")):
        return None
    sentence = re.sub(r"(?i)^(helps|guides|lets|walks) you\b", r"\1 the user", re.sub("^help ", "helps ", sentence))
    if label := re.match(r"([^:：]{1,35})[:：] ?", sentence):
        return None if prose.length(label[1]) < 4 else prose.gist(sentence, _MOST_TOKENS)
    # A file that the description names already may be named again.
    named = re.findall(r"\w+\.\w+", skill.description)
    whole = sentence.rstrip(".。")
    checked = re.sub(r"\w+\.\w+", lambda name: "" if name[0] in named else name[0], whole)
    if estimate_tokens(whole) <= _MOST_TOKENS and prose.is_prose(checked):
        return whole
    return prose.gist(sentence, _MOST_TOKENS)


def _in_title(title: str, skill: Skill) -> Iterator[Summary]:
    for part in re.split(r": | [—–-] ", title):
        text = prose.gist(part, _MOST_TOKENS)
        words = english.words(text or "")
        is_sentence = (
            len(words) >= 4 and text == part and form_of(part) is Form.ACTION and words[-1] not in ("skill", "guide")
        )
        if text and is_sentence and not _NOT_A_SUMMARY.match(text):
            yield Summary(prose.lower_first(text, skill), "the title")
