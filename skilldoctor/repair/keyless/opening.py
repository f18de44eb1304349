"""The start of a new description: the author's own words, made whole."""

from dataclasses import dataclass

from skilldoctor.matching.clauses import sentences
from skilldoctor.matching.statements import prose
from skilldoctor.matching.statements.english import Form, form_of, in_third_person, is_plural
from skilldoctor.matching.statements.languages import ENGLISH, Language
from skilldoctor.matching.words import stems
from skilldoctor.repair.keyless.closing import close
from skilldoctor.repair.keyless.summary import find_summary, headline
from skilldoctor.repair.keyless.thinness import FEW_WORDS, is_thin
from skilldoctor.skill.snapshot import Skill


@dataclass(frozen=True)
class Opening:
    text: str
    source: str | None = None
    """Where words that were not in the description came from."""


def whole_opening(skill: Skill, description: str, language: Language) -> Opening:
    """The description as whole sentences. A thin one gains, or gives way to, what the body opens with."""
    if not is_thin(skill):
        return Opening(prose.stop(description, language))
    kept = sentences(description)
    fragment = "" if not kept or prose.is_closed(description) else kept.pop()
    closed = close(fragment, skill, language)
    own = [*kept, closed] if closed else kept
    plain = Opening(language.space.join(own), "the body" if len(closed) > len(fragment) + 2 else None)
    summary = find_summary(skill, language, titles=not own) if prose.length(" ".join(kept)) <= FEW_WORDS else None
    if summary is None:
        title = None if own or language is not ENGLISH else headline(skill)
        return Opening(title.text, title.source) if title else plain
    text, form = summary.text, form_of(summary.text)
    if any(not prose.opens_as_trigger(part) for part in own) and not _adds_to(kept, plain.text, text, language):
        return plain
    if language is ENGLISH and form is Form.ACTION and form_of(description) is Form.DOES:
        text = in_third_person(text)
    # The author's whole sentences stay. A fragment gives way if it would stutter, or may be unfinished.
    if closed and (_repeats(closed, text) or (closed == f"{fragment}." and not is_plural(fragment))):
        own = kept
    triggers = [part for part in own if prose.opens_as_trigger(part)]
    does = [part for part in own if part not in triggers]
    return Opening(language.space.join((*does, text, *triggers)), summary.source)


def _adds_to(kept: list[str], opening: str, summary: str, language: Language) -> bool:
    form, own, its = form_of(summary), set(stems(opening)), set(stems(summary))
    if (language is ENGLISH and form is Form.CLAUSE and len(own) >= 3) or (kept and _is_echo(summary, kept[0])):
        return False
    return len(its - own) >= 3 or (not kept and its > own)


def _is_echo(summary: str, sentence: str) -> bool:
    own = set(stems(sentence))
    return len(own) >= 4 and len(own & set(stems(summary))) >= 0.6 * len(own)


def _repeats(text: str, summary: str) -> bool:
    own = set(stems(text))
    return len(own) < 4 or 2 * len(own & set(stems(summary))) >= len(own) or stems(text)[0] == stems(summary)[0]
