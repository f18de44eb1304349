"""The author's trigger statements, set in "Use when" and "Not for" sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from skilldoctor.matching.statements import Kind, Statement, english, prose
from skilldoctor.matching.statements.english import Form, form_of, series
from skilldoctor.matching.statements.languages import ENGLISH, Language, language_of
from skilldoctor.matching.statements.vocabulary import DETERMINERS, PREPOSITIONS
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import estimate_tokens

_ITEM_TOKENS = 32
_SENTENCE_TOKENS = 60
_EXAMPLE_TOKENS = 20

_LINK = re.compile(r"(?:only |manually,? )?(when(?:ever)?|if|for|to|before|after|during|following)\b:? ", re.IGNORECASE)
_ANY_OF = re.compile(
    r",? (?:(?:any|one|all)(?: or more)? of|the following|things like|such as|like)\b.*", re.IGNORECASE
)
_TAKES_THING = re.compile(r"when (?:the )?[\w ]{1,30} (?:wants|needs|involves|mentions|about|for|on|with|requests)")
# The rest of a line that says what to do about a request, which is no part of the request.
_ADVICE = re.compile(r",? (?:use|see|prefer|call|invoke|route to) \S+(?: skill)?(?: instead.*)?$|,? instead$")
_INSTRUCTION = re.compile(
    r"(?:do not|don't|never|always|must|note|important|see|use|if|unless|otherwise|not|no|also|but|and|or|this|it)\b"
    r"|.*\b(?:this skill|must|out of scope|not owned)\b|.*\?$",
    re.IGNORECASE,
)
_TIME = re.compile(r"\d|(?:first|every|each|any) time|once|manually|(?:as|at|on|in|out|while|with|without) ")
# Notes to oneself: "solo / team / org", "plan + review", "fixed NOW".
_SHORTHAND = re.compile(r" / .* / | \+ |\bvs\b|\b(?:NOT|NOW|ALL|ANY|ONLY|BEFORE|AFTER|MUST|AND|OR)\b|[^\W\da-zA-ZÀ-ɏ]")
_OPENINGS = ("Use", "Also use", "Use it too")
_SAYS = "says"
MENTIONS = "when the user mentions"


@dataclass(frozen=True)
class Item:
    """`frame` and `text` read as one after "Use": `when the user asks to`, `review a contract`."""

    frame: str
    text: str
    source: str


def lift(statement: Statement, skill: Skill, language: Language) -> Item | None:
    """None for a statement that would not read well in a description."""
    if language_of(statement.text, language) is not language:
        return None
    if statement.kind is Kind.EXAMPLE:
        text = statement.text.rstrip(".。")
        if not _is_quotable(text, skill, language):
            return None
        if language is ENGLISH and _is_keyword(text):
            return Item(MENTIONS, f'"{text}"', statement.source) if text.count("-") < 2 else None
        return Item(_SAYS, text, statement.source)
    link = _LINK.match(statement.text)
    whole = link is not None and not statement.lead
    gist = prose.gist(statement.text[link.end() if link else 0 :], _SENTENCE_TOKENS if whole else _ITEM_TOKENS)
    if gist is None:
        return None
    if language is not ENGLISH:
        return Item("", gist, statement.source) if prose.length(gist) >= 3 else None
    gist = prose.lower_first(_ADVICE.sub("", gist), skill)
    if _INSTRUCTION.match(gist) or _SHORTHAND.search(gist) or len(gist.split()) < 2:
        return None
    if _runs_on(gist):
        return None
    if statement.kind is Kind.USE and _is_label(gist, statement.text):
        return None
    framed = _frame(gist, link[1].lower() if link else "", _ANY_OF.sub("", statement.lead).lower())
    if framed is None or re.search(r"\byou\b|\bwhen the user\b", framed[1]):
        return None
    return Item(*framed, statement.source)


def _runs_on(gist: str) -> bool:
    """A comma that is part of no list: "the user names no model, take the default"."""
    return ", " in gist.partition('"')[0] and not re.search(
        r", (?:.*\b)?(?:and|or|not|but|with|before|after|especially)\b", gist
    )


def _is_label(gist: str, line: str) -> bool:
    """The "Cadence drift" of "Cadence drift: the user has ...", which means little without the rest."""
    return len(gist.split()) <= 4 and form_of(gist) in (Form.THING, Form.ACTION) and len(line) > 2 * len(gist)


def _is_quotable(text: str, skill: Skill, language: Language) -> bool:
    """A request that stands by itself: no placeholder, no second script, and not a call of the skill by its name."""
    if (
        re.search(r'"|\b[XYZ]\b', text)
        or ("-" in skill.name and skill.name in text)
        or text.lower().startswith(f"use {skill.name}")
    ):
        return False
    if language is ENGLISH and (_SHORTHAND.search(text) or not (_is_keyword(text) or _is_request(text))):
        return False
    return prose.is_prose(text) and estimate_tokens(text) <= _EXAMPLE_TOKENS


def _is_request(text: str) -> bool:
    opens = form_of(text) in (Form.ACTION, Form.CLAUSE) or re.match(r"(?i)wh|how|is|are|can|does|should|my", text)
    return bool(opens) and prose.length(text) >= 3


def _is_keyword(text: str) -> bool:
    words = english.words(text)
    return len(words) <= 4 and form_of(text) is Form.THING and not any(map(english.is_function_word, words))


def _frame(text: str, link: str, lead: str) -> tuple[str, str] | None:
    text = re.sub(r"^user (?=\w+ing (?:about|for|to|an?|the)\b)", "the user is ", text)
    form = form_of(text)
    if form is Form.DOING and re.search(r" (?:and|but) (?:want|need)\b", text):
        return None
    if link in ("before", "after", "during", "following"):
        return "", f"{link} {_about_users(text)}"
    if link == "for":
        return "" if text.startswith("when ") else "for", _about_users(text)
    if link == "to" or (not link and lead.endswith(" to") and not re.match("(?:the )?user", text)):
        return ("when the user asks to", _about_users(text)) if english.is_verb(english.words(text)[0]) else None
    if form is Form.CLAUSE or (link and form is not Form.DOING):
        if user := re.match(r"(?:the |a )?user (?=\w+(?:s|ly|ed)\b)", text):
            return "when the user", text[user.end() :]
        text = _about_users(text)
        return ("when users", text.removeprefix("users ")) if text.startswith("users ") else ("when", text)
    text = _about_users(text)
    if form is Form.DOING:
        return "when", text
    if re.fullmatch(r"(?:when|if) (?:the |a )?user", lead):
        return ("when the user", text) if english.words(text)[0].endswith("s") else None
    if form is Form.ACTION:
        return ("when the user asks to", text) if len(text.split()) >= 3 else None
    if form is Form.DOES:
        return None
    if _TAKES_THING.fullmatch(lead):
        return _about_users(lead), text
    # After a "when" this is a clause whose verb is not known here, or a fragment.
    is_thing = not lead.startswith(("when", "if")) and len(lead.split()) <= 2 and not _TIME.match(text)
    return ("for", text) if is_thing and _is_noun_phrase(english.words(text)) else None


def _is_noun_phrase(words: list[str]) -> bool:
    return words[0] not in PREPOSITIONS and DETERMINERS.isdisjoint(words[1:2]) and english.can_end_phrase(words[-1])


def _about_users(text: str) -> str:
    """A description speaks of the user, not to them. "Users" takes the same verbs as "you"."""
    if opening := re.match(r"(when )?you(['’]re|['’]ve)?\b", text):
        verb = {"re": " are", "ve": " have"}.get((opening[2] or "")[1:], "")
        text = f"{opening[1] or ''}users{verb}{text[opening.end() :]}"
        text = re.sub(r"\b(to|for|with|gives?|tells?|asks?|helps?|sent|gave) you\b", r"\1 them", text)
        text = re.sub(r"\byou\b", "they", text)
        return re.sub(r"\byour\b", "their", text)
    return re.sub(r"\byour\b", "the", text)


def use_sentences(items: Sequence[Item], language: Language, *, also: bool = False) -> list[str]:
    """One sentence to a frame. `also` is for a description that has a "Use when" already."""
    written: list[str] = []
    for frame, texts in _by_frame(items).items():
        opening = _OPENINGS[min(also + len(written), 2)]
        if frame == _SAYS:
            left, right = language.quotes
            quoted = [f"{left}{text}{right}" for text in texts]
            if language is ENGLISH:
                typical = "Typical requests are {}." if len(texts) > 1 else "A typical request is {}."
                said = (
                    typical.format(series(quoted, "and")) if also or written else language.says.format(series(quoted))
                )
            else:
                said = language.says.format((", " if language.space else "、").join(quoted))
            written.append(said)
        elif language is ENGLISH:
            written.append(_sentence(opening, frame, texts))
        else:
            written.append(language.use.format(language.separator.join(texts)))
    return written


def not_for_sentences(items: Sequence[Item], language: Language) -> list[str]:
    if language is not ENGLISH:
        return [language.avoid.format(language.separator.join(item.text for item in items))] if items else []
    things, others = [], []
    for item in items:
        if item.frame == "for" or (item.frame == "when" and form_of(item.text) is Form.DOING):
            things.append(item.text)
        else:
            others.append(item)
    written = [language.avoid.format(series(things))] if things else []
    # A second "Do not use" would say less than it costs.
    for frame, texts in list(_by_frame(others).items())[:1]:
        written.append(_sentence("Do not use", frame, texts))
    return written


def _by_frame(items: Sequence[Item]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for item in sorted(items, key=lambda item: item.frame == _SAYS):
        groups.setdefault(item.frame, []).append(item.text)
    return groups


def _sentence(opening: str, frame: str, texts: list[str]) -> str:
    # Clauses with subjects of their own are hard to tell apart unless each has its "when".
    if frame == "when" and any(form_of(text) is not Form.DOING for text in texts):
        frame, texts = "", [f"when {text}" for text in texts]
    return " ".join(filter(None, (opening, frame, series(texts)))) + "."
