"""The sentence of the skill that says what it does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from skilldoctor.matching.statements import Kind, english, find_statements, prose
from skilldoctor.matching.statements.english import Form, form_of
from skilldoctor.matching.statements.languages import ENGLISH, Language, language_of
from skilldoctor.matching.words import stems
from skilldoctor.repair.keyless.title import making, title_of
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import estimate_tokens

_MOST_TOKENS = 65
_FEWEST_WORDS = 5

# A subject that names the skill, or the agent in its role. What follows says what the skill does.
_SUBJECT = re.compile(
    r"(?:(?:this|the) (?:[\w-]+ )?(?:skill|command|workflow|guide|reference|tool) (?=\w+s\b)(?:is (?=(?:an?|the) ))?"
    r"|it (?=(?:covers|helps)\b)|your (?:role|job|task|goal|mission) is to "
    r"|(?:goal|purpose|objective|mission): (?:to )?"
    r"|you are [^,.]{1,60}? (?:who|that) (?=\w+s\b)|an? [\w -]{1,30} skill: (?=\w+s\b)"
    r"|you (?=(?:help|analy[sz]e|write|create|review|produce|turn|generate|run|audit|build|design|guide)\b)"
    r"|(?:follow|use) this (?:workflow|guide) to |to (?=[^,]+, (?:follow|use this skill)\b)"
    r"|(?:这个|本|此) ?(?:skill|技能) ?(?!的))",
    re.IGNORECASE,
)
# Sentences that tell the agent how to behave, say how the skill is built, or go on from an earlier one.
_NOT_A_SUMMARY = re.compile(
    r"(?:i|we|it|its|they|this|that|these|there|if|when|before|after|once|on|in|for|all|every|each|most|then|also|but"
    r"|and|so|no|not|do|don't|never|always|only|use|follow|load|ask|keep|treat|be|start|default|prefer|see|make sure"
    r"|ensure|announce|assume|act|stop|avoid|invoke|call|let|reach|read|note|important|version|status|core"
    r"|stage|phase|step|is|was|has|does|operates|uses|follows|assumes|requires|belongs|treats|fills|works|needs"
    r"|depends|exists|lives|complements|replaces|conforms|expects|relies|runs? (?:on|in|as))\b"
    r"|.*\b(?:you|your|me|we|our|must|this skill|the user's request|is not|are not|siblings?)\b"
    r"|.*\b(?:the user says|(?:through|with|from|on|in|of|whether|makes) (?:that|those)|that same)\b"
    r"|.*\b(?:otherwise|means|instead$|next (?:and \w+ )?step)\b"
    r"|\w+ this\b|.* (?-i:[A-Z])$|.*\?$|[\"“]|.{0,25}, not |.*[你您]|不要|默认|先|只",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"(?P<term>An? [^,.]{3,50}?) (?:is (?P<meaning>(?:an?|the) .*)|[a-z]+s (?:an?|the|\w+) .*)")
_EXPERT = re.compile(r"You are an? [^,.]{0,60}?\b(?:expert|specialist|speciali[sz]ing) in ")
_AT_WORK = re.compile(
    r"You are (?:(?:perform|conduct)ing (?=an? )"
    r"|(?!(?:act|operat|work|runn|go|help|be)ing)(?=[a-z]+ing (?:an?|the|or|and|up|down) ))"
)


@dataclass(frozen=True)
class Summary:
    text: str
    """Without its full stop, and maybe without its capital."""
    source: str


def find_summary(skill: Skill, language: Language) -> Summary | None:
    """The first sentence of the opening that is about the skill's subject. One about the skill beats a definition."""
    subject = set(stems(f"{skill.name} {title_of(skill)}")) - {"skill"}
    found = _in_opening(skill, language, subject)
    return min(found, key=lambda summary: form_of(summary.text) is Form.CLAUSE, default=None)


def _in_opening(skill: Skill, language: Language, subject: set[str]) -> Iterator[Summary]:
    topic = subject | set(stems(skill.description)) - {"skill", "user"}
    lines: set[int] = set()
    for statement in find_statements(skill, Kind.SUMMARY):
        sentence = _EXPERT.sub("This skill specializes in ", statement.text)
        sentence = _AT_WORK.sub("This skill helps with ", sentence)
        lead = _SUBJECT.match(sentence)
        first_of_all, first_of_paragraph = not lines, statement.line not in lines
        lines.add(statement.line)
        if not (lead or first_of_paragraph) or language_of(statement.text, language) is not language:
            continue
        text = _shorten(sentence[lead.end() if lead else 0 :], skill)
        if text is None or _NOT_A_SUMMARY.match(text) or prose.length(text) < 4:
            continue
        form, shared, names_it = form_of(text), _in_common(text, topic), _in_common(text, subject) > 0
        if language is not ENGLISH:
            fits = first_of_all or shared >= 2
        elif (definition := _DEFINITION.match(text)) and _is_about(definition["term"], subject):
            text, fits = _as_product(definition, skill.description), True
        elif min(prose.length(text), len(stems(text)) + 1) < _FEWEST_WORDS and not _extends(text, skill.description):
            fits = False
        elif form in (Form.CLAUSE, Form.THING) and not lead:
            fits = form is Form.THING and _is_headline(text) and (shared >= 2 or (first_of_all and names_it))
        else:
            leads = first_of_all or (lead is not None and len(lines) == 1)
            fits = (leads or shared > 0) and form is not Form.DOING and not text.startswith("The ")
        if fits:
            yield Summary(text, statement.source)


def _in_common(text: str, others: set[str]) -> int:
    """By the starts of the words, so that "verification" meets "verify"."""
    return len({stem[:5] for stem in stems(text)} & {stem[:5] for stem in others})


def _extends(text: str, description: str) -> bool:
    return set() < set(stems(description)) < set(stems(text))


def _is_headline(text: str) -> bool:
    """ "Patterns for Airflow" has no verb. In "Airflow expects ..." the s is a verb's."""
    if re.match(r"The (?:[\w-]+ ){1,3}(?:that|for) ", text):
        text = text.removeprefix("The ")
    start = list(takewhile(lambda word: not english.is_function_word(word), re.sub("^An? ", "", text).lower().split()))
    has_verb = any(english.is_plural(word) and not after.endswith(("ing", "ed")) for word, after in pairwise(start))
    return not has_verb and not text.startswith(("The ", "Based "))


def _is_about(term: str, subject: set[str]) -> bool:
    own = stems(re.sub(r"\(.*\)", "", term))
    return len(own) >= 2 and subject.issuperset(own)


def _as_product(definition: re.Match[str], description: str) -> str:
    """After "Creates a", "A brief is a page that ..." becomes "Creates a brief, a page that ..."."""
    if (verb := making(description)) and definition["meaning"]:
        return f"{verb} a{definition['term'][1:]}, {definition['meaning']}"
    return definition[0]


def _shorten(sentence: str, skill: Skill) -> str | None:
    sentence = re.sub(r", (?:follow|use this skill)\b.*|,? (?:so|by|in|with|through)\b[^,]{0,60}:$", "", sentence)
    if sentence.endswith((":", "：")):
        return None
    sentence = re.sub(r"(?i)^(helps|guides|lets|walks) you\b", r"\1 the user", sentence)
    sentence = re.sub(r"\byour\b(?! own)", "the", re.sub("^([Hh]elp) ", r"\1s ", sentence))
    label = re.match(r"([^:：]{1,35})[:：] ?", sentence)
    if label and prose.length(label[1]) < 4:
        return None
    start, _, comment = sentence.partition(" — ")
    if comment and "—" not in comment and form_of(comment) is Form.CLAUSE:
        sentence = start
    # A file that the description names already may be named again.
    named = re.findall(r"\w+\.\w+", skill.description)
    whole = sentence.rstrip(".。")
    checked = re.sub(r"\w+\.\w+", lambda name: "" if name[0] in named else name[0], whole)
    if estimate_tokens(whole) <= _MOST_TOKENS and prose.is_prose(checked) and not _NOT_A_SUMMARY.match(whole):
        return whole
    return prose.gist(sentence, _MOST_TOKENS)
