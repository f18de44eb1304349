"""A starter spec with no model. Its prompts are in the author's own words, so they are easier than real ones."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from skilldoctor.checks.security.redact import redact
from skilldoctor.evals.drafting.common import closest, identity, labelled
from skilldoctor.evals.drafting.requests import as_request_for, as_requests
from skilldoctor.evals.graders import Assertion, Contains
from skilldoctor.evals.specs.model import Case, Spec
from skilldoctor.matching.clauses import sentences
from skilldoctor.matching.similarity import similarity
from skilldoctor.matching.statements import Kind, find_statements, in_description, plain, prose
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import shorten

PROMPTS_A_SIDE = 10
_FEWEST_A_SIDE = 3
_FROM_EACH_NEIGHBOUR = 3
_CASES = 2
_HEADINGS_CHECKED = 3
# A neighbour's request this close to one of the skill's own might rightly go to either.
_AMBIGUOUS = 0.6

# For a skill with no neighbours that excludes nothing: a spec needs both sides.
_EVERYDAY = (
    "Why does this function return None when the list is empty?",
    "Suggest a vegetarian dinner that takes under half an hour",
    "What is 15% of 2,340?",
    "Translate this paragraph into Spanish",
    "Plan a weekend in Lisbon for two",
)
_SHOWS_OUTPUT = re.compile(r"(?i)output|template|format|report|example")


def draft_offline(skill: Skill, neighbours: Sequence[Skill]) -> Spec:
    positives = _requests_to(skill)
    negatives = _requests(skill, Kind.COUNTER_EXAMPLE, Kind.EXCLUSION)[: PROMPTS_A_SIDE // 2]
    theirs = [_requests_to(other)[:_FROM_EACH_NEIGHBOUR] for other in closest(skill, neighbours, PROMPTS_A_SIDE)]
    for text in (text for turn in zip_longest(*theirs) for text in turn if text):
        if all(similarity(text, own) < _AMBIGUOUS for own in positives):
            negatives.append(text)
    # A request that the author both claims and excludes counts as claimed, so that this side is never empty.
    claimed = set(map(identity, positives))
    negatives = [text for text in negatives if identity(text) not in claimed]
    if positives and len(negatives) < _FEWEST_A_SIDE:
        unrelated = sorted(_EVERYDAY, key=lambda text: similarity(text, f"{skill.name} {skill.description}"))
        negatives += unrelated[: _FEWEST_A_SIDE - len(negatives)]
    prompts = labelled(positives[:PROMPTS_A_SIDE], negatives[:PROMPTS_A_SIDE] if positives else [])
    tasks = sorted((prompt.text for prompt in prompts if prompt.should_trigger), key=len, reverse=True)[:_CASES]
    cases = tuple(Case(f"case-{number}", task, _assertions(skill)) for number, task in enumerate(tasks, 1))
    return Spec(prompts=prompts, draft=True, cases=cases)


def _requests(skill: Skill, *kinds: Kind) -> list[str]:
    """In the order of `kinds`, and the body's before the description's, which the model would find too easy."""
    statements = [*find_statements(skill), *in_description(skill)]
    found = (text for kind in kinds for s in statements if s.kind is kind for text in as_requests(s, skill))
    return [text for text in dict.fromkeys(found) if redact(text) == text]


def _requests_to(skill: Skill) -> list[str]:
    found = _requests(skill, Kind.EXAMPLE, Kind.USE)
    purpose = _purpose(skill)
    if purpose and (not found or (len(found) < _FEWEST_A_SIDE and not prose.opens_as_trigger(purpose))):
        named = any(map(str.isalnum, purpose)) and not prose.opens_as_trigger(purpose)
        found.append(as_request_for(purpose, skill) if named else f"Help me with {skill.name.replace('-', ' ')}")
    return found


def _purpose(skill: Skill) -> str:
    description = redact(plain(skill.description) or skill.description)
    return prose.gist(description, 50) or shorten(next(iter(sentences(description)), ""), 200)


def _assertions(skill: Skill) -> tuple[Assertion, ...]:
    """The headings of the skill's own sample output. Without one, a question for a judge."""
    headings = list(dict.fromkeys(_template_headings(skill)))[:_HEADINGS_CHECKED]
    if len(headings) >= 2:
        return tuple(Assertion(f'has the section "{heading}"', Contains(heading)) for heading in headings)
    return (Assertion("does what was asked, with specifics that the user can act on"),)


def _template_headings(skill: Skill) -> Iterator[str]:
    document = skill.main.markdown
    for fence in document.fences:
        above = [heading.text for heading in document.headings if heading.line < fence.line][-1:]
        if fence.language in ("markdown", "md") and _SHOWS_OUTPUT.search("".join(above)):
            # A heading with a digit or a bracket in it belongs to the sample, and not to every answer.
            yield from re.findall(r"(?m)^#{2,3} ([^\W\d_]+(?: [^\W\d_]+){0,3}) *$", redact(fence.code))
            return
