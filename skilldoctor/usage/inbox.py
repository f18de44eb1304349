"""Making an event a prompt of the skill's spec. This is the only way by which a transcript's words leave the index."""

from skilldoctor.specs.model import Prompt, PromptOrigin
from skilldoctor.specs.specfile import SpecChange
from skilldoctor.triggers.prompt_editor import PromptEditor
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.usage import decisions
from skilldoctor.usage.decisions import Decision
from skilldoctor.usage.events import Outcome, UsageEvent


def as_prompt(event: UsageEvent, should_trigger: bool, text: str | None = None) -> Prompt:
    """A request that went wrong is a complaint, so it is pinned. One that went right only guards what works."""
    went_wrong = should_trigger != (event.outcome in (Outcome.FIRED, Outcome.UNWANTED))
    return Prompt((text or event.turn.prompt).strip(), should_trigger, went_wrong, PromptOrigin.USAGE)


def add(target: EvalTarget, event: UsageEvent, prompt: Prompt) -> list[SpecChange]:
    """Put the prompt into the spec, and take the event out of the inbox."""
    changes = PromptEditor(target).put(prompt)
    decisions.decide([event.id], Decision.SHOULD_FIRE if prompt.should_trigger else Decision.SHOULD_NOT_FIRE)
    return changes
