"""A starter spec with no model: the requests that the skill and its neighbours quote, word for word."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from skilldoctor.checks.security.redact import redact
from skilldoctor.matching.similarity import similarity
from skilldoctor.matching.tokens import stems
from skilldoctor.matching.trigger_statements import counter_examples, examples
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.graders import Assertion, Contains
from skilldoctor.specs.model import EvalCase, PromptOrigin, Spec
from skilldoctor.triggers.drafting.common import closest, labelled, prompt_key

PROMPTS_A_SIDE = 10
_FROM_EACH_NEIGHBOUR = 3
_CASES = 2
_HEADINGS_CHECKED = 3
# A neighbour's request this close to one of the skill's own might rightly go to either.
_AMBIGUOUS = 0.6
# With fewer words, a trigger is a keyword and sets no task.
_FEWEST_IN_A_TASK = 3

_SHOWS_OUTPUT = re.compile(r"(?i)output|template|format|report|example")


def draft_offline(skill: Skill, neighbours: Sequence[Skill]) -> Spec:
    """It may be empty or have one side only. Its prompts can show a fault, but never health."""
    positives = quoted_prompts(skill)
    negatives = [text for text in _usable(counter_examples(skill)) if not _is_keyword(text)][: PROMPTS_A_SIDE // 2]
    theirs = [quoted_prompts(other)[:_FROM_EACH_NEIGHBOUR] for other in closest(skill, neighbours, PROMPTS_A_SIDE)]
    claimed = set(map(prompt_key, positives))
    for text in (text for turn in zip_longest(*theirs) for text in turn if text):
        if prompt_key(text) not in claimed and all(similarity(text, own) < _AMBIGUOUS for own in positives):
            negatives.append(text)
    prompts = labelled(positives[:PROMPTS_A_SIDE], negatives[:PROMPTS_A_SIDE], PromptOrigin.SKILL)
    tasks = [prompt.text for prompt in prompts if prompt.should_trigger and _is_task(prompt.text)]
    longest = sorted(tasks, key=len, reverse=True)[:_CASES]
    cases = tuple(EvalCase(f"case-{number}", task, _assertions(skill)) for number, task in enumerate(longest, 1))
    return Spec(prompts=prompts, draft=True, cases=cases)


def quoted_prompts(skill: Skill) -> list[str]:
    """The skill's quoted triggers and examples."""
    return _usable(examples(skill))


def _usable(texts: Iterable[str]) -> list[str]:
    """Without those that hold a secret, and with bare keywords last."""
    return sorted((text for text in texts if redact(text) == text), key=_is_keyword)


def _is_keyword(text: str) -> bool:
    """One word. Quoted in an exclusion, it is more often a term or a skill's name than a request."""
    return " " not in text and (text.isascii() or len(stems(text)) < 2)


def _is_task(text: str) -> bool:
    return max(len(text.split()), len(stems(text))) >= _FEWEST_IN_A_TASK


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
