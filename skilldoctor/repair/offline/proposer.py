"""Choosing what to add to a description."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from skilldoctor.checks.rules import cues
from skilldoctor.checks.security.redact import redact
from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.matching.statements import Kind, find_statements
from skilldoctor.matching.words import stems
from skilldoctor.repair.offline import phrases
from skilldoctor.repair.offline.catch_all import without_catch_all
from skilldoctor.repair.offline.verbatim import as_text, is_balanced, joined
from skilldoctor.repair.proposer_input import Candidate, ProposerInput
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.text import estimate_tokens, in_words

# In a language whose cues are not known, only a description this brief plainly leaves the "when" out.
_BRIEF_TOKENS = 20
# A full stop would not end such a description, and only its author knows what should.
_BROKEN_OFF = re.compile(r"(?:[,:;，、：；—–]| -| (?:an?|the|and|or|of|when))$")


class _Addition(NamedTuple):
    text: str
    what: str


def propose(evidence: ProposerInput) -> list[Candidate]:
    """Whole descriptions, best first. Each starts with the old one, less a catch-all clause if it fires wrongly."""
    old = evidence.skill.description
    start = without_catch_all(old) if _prompts(evidence, False, wrong=True) else old
    can_go_on = is_balanced(start) and not _BROKEN_OFF.search(start)
    tried = {old, *(text for text, _ in evidence.rejected)}
    found: dict[str, Candidate] = {}
    choices = list(_choices(evidence, start)) if can_go_on else []
    choices.append([])
    for additions in choices:
        text = reduce(joined, (addition.text for addition in additions), start)
        if text not in tried and len(text) <= MAX_DESCRIPTION and redact(text) == text:
            found.setdefault(text, Candidate(text, _reason(additions, dropped=start != old)))
    return list(found.values())


def _choices(evidence: ProposerInput, start: str) -> Iterator[list[_Addition]]:
    """The author's statements come before anything taken from prompts."""
    skill = evidence.skill
    shown = f"{start} {skill.frontmatter.text('when_to_use')}".strip()
    misses, false_fires = _prompts(evidence, True, wrong=True), _prompts(evidence, False, wrong=True)
    needs_uses = misses or _lacks_when(shown, skill)
    uses = _stated(skill, Kind.USE, shown) if needs_uses else []
    exclusions = _stated(skill, Kind.EXCLUSION, shown) if uses or false_fires else []
    if uses:
        yield uses + exclusions
        yield uses
    if false_fires:
        yield exclusions
    if cues.is_english(shown, presumed=True):
        yield _shared(evidence, shown)


def _prompts(evidence: ProposerInput, should_trigger: bool, *, wrong: bool = False) -> list[str]:
    return [o.prompt for o in evidence.observations if o.should_trigger == should_trigger and (o.wrong or not wrong)]


def _lacks_when(shown: str, skill: Skill) -> bool:
    """By the same cues as the rules, so that what they report can be fixed."""
    if skill.frontmatter.value("when_to_use"):
        return False
    if any(cues.heads_a_missing_when(statement.label, shown) for statement in find_statements(skill)):
        return True
    is_brief = not cues.is_english(shown, presumed=True) and estimate_tokens(shown) <= _BRIEF_TOKENS
    return is_brief or cues.lacks_when(shown, presume_english=True)


def _stated(skill: Skill, kind: Kind, shown: str) -> list[_Addition]:
    statements = [statement for statement in find_statements(skill) if statement.kind is kind]
    text = as_text(statements, shown)
    sources = list(dict.fromkeys(statement.source for statement in statements))
    return (
        [_Addition(text, f"your {'triggers' if kind is Kind.USE else 'exclusions'} from {in_words(sources)}")]
        if text
        else []
    )


def _shared(evidence: ProposerInput, shown: str) -> list[_Addition]:
    """A missed phrase must be the author's too, which keeps out the chance details of a prompt."""
    skill = evidence.skill
    wanted, unwanted = _prompts(evidence, True), _prompts(evidence, False)
    own, said = phrases.phrases_in(skill.main.body), set(stems(shown))
    contested = phrases.phrases_in(". ".join(unwanted))
    missed = phrases.shared_phrases(_prompts(evidence, True, wrong=True))
    missed = {key: text for key, text in missed.items() if key in own and key not in contested and set(key) - said}
    claimed = said | set(stems(" ".join([skill.name, *wanted])))
    fired = phrases.shared_phrases(_prompts(evidence, False, wrong=True))
    fired = {key: text for key, text in fired.items() if claimed.isdisjoint(key) and key not in own}
    sentences = (
        (missed, "Use for requests that mention {}.", "phrases that missed prompts share"),
        (fired, "Not for requests about {}.", "phrases that false fires share"),
    )
    return [_Addition(frame.format(phrases.listed(found)), what) for found, frame, what in sentences if found]


def _reason(additions: Sequence[_Addition], *, dropped: bool) -> str:
    added = ", and ".join(dict.fromkeys(addition.what for addition in additions))
    if dropped:
        return f"Drops the claim to every request, and adds {added}." if added else "Drops the claim to every request."
    return f"Adds {added}."
