"""The start of a new description: the author's own words, made whole."""

from dataclasses import dataclass

from skilldoctor.matching.clauses import sentences
from skilldoctor.matching.statements import prose
from skilldoctor.matching.statements.english import Form, form_of, in_third_person
from skilldoctor.matching.statements.languages import ENGLISH, Language
from skilldoctor.matching.words import stems
from skilldoctor.repair.keyless.closing import close, may_be_whole
from skilldoctor.repair.keyless.summary import Summary, find_summary
from skilldoctor.repair.keyless.thinness import FEW_WORDS, is_thin, says_nothing
from skilldoctor.repair.keyless.title import title_sentence
from skilldoctor.skill.snapshot import Skill

# A sentence earns its place beside another with this many words that the other lacks.
_NEW_WORDS = 3


@dataclass(frozen=True)
class Opening:
    text: str
    source: str | None = None
    """Where words that were not in the description came from."""


def whole_opening(skill: Skill, description: str, language: Language) -> Opening:
    """The description as whole sentences. A thin one gains, or gives way to, what the body opens with."""
    if not is_thin(skill):
        return Opening(prose.stop(description, language))
    kept = [] if says_nothing(skill) else sentences(description)
    closed = close(kept.pop(), skill, language) if kept and not prose.is_closed(description) else ""
    if kept and language is ENGLISH and form_of(closed) is Form.THING:
        closed = ""  # The first item of a list, most likely.
    own = [*kept, closed] if closed else kept
    summary = find_summary(skill, language) if prose.length(" ".join(kept)) <= FEW_WORDS else None
    if summary is None and language is ENGLISH and all(map(prose.opens_as_trigger, own)):
        title = title_sentence(skill)
        summary = Summary(title, "the title") if title else None
    # With nothing to put in its place, dropping it would lose what the author said.
    if summary is None and not own and language is ENGLISH and not says_nothing(skill) and may_be_whole(description):
        own = [prose.stop(description, language)]
    if summary is None or not _adds_to(summary.text, own, kept):
        return Opening(language.space.join(own))
    text = _as_sentence(summary.text, description, language)
    # A whole sentence of the author's goes only if the summary says all of it. A fragment has to earn its place.
    stay = [part for part in kept if not set(stems(part)) <= set(stems(text))]
    stay += [closed] if closed and language is ENGLISH and _earns_place(closed, text, skill) else []
    triggers = [part for part in stay if prose.opens_as_trigger(part)]
    does = [part for part in stay if part not in triggers]
    return Opening(language.space.join((*does, text, *triggers)), summary.source)


def _as_sentence(summary: str, description: str, language: Language) -> str:
    """An order to the agent becomes a statement about the skill, unless the author describes it by orders."""
    if language is ENGLISH and form_of(summary) is Form.ACTION and not prose.opens_as_trigger(summary):
        by_orders = form_of(description) is Form.ACTION and not prose.opens_as_trigger(description)
        summary = summary if by_orders else in_third_person(summary)
    return prose.stop(prose.upper_first(summary), language)


def _adds_to(summary: str, own: list[str], whole: list[str]) -> bool:
    said, its = {stem for part in own if not prose.opens_as_trigger(part) for stem in stems(part)}, set(stems(summary))
    staying = set(stems(" ".join(whole)))
    echoes = len(staying) > _NEW_WORDS and 2 * len(staying & its) > len(staying) and not staying <= its
    replaces = its > said or (not whole and len(its) > len(said) + 1)
    return replaces or (len(its - said) >= _NEW_WORDS and not echoes)


def _earns_place(fragment: str, summary: str, skill: Skill) -> bool:
    """It names the skill's subject where the summary does not, or is mostly news."""
    own, its = set(stems(fragment)), set(stems(summary))
    if own.issuperset(stems(summary)[:1]):
        return False
    names_it = len(own - its) >= 2 and not (own - its).isdisjoint(stems(skill.name))
    return names_it or len(own - its) >= max(_NEW_WORDS, 2 * len(own & its))
