"""What a model's replies say about the skills that it loads. Every backend reads them by these rules."""

from collections.abc import Mapping

from skilldoctor.backends.base import CallError, ToolCall, Trial, TrialResult, Turn
from skilldoctor.util.text import printable, shorten

SKILL_TOOL = "Skill"
_SAID_CHARACTERS = 160


class SkillCallTracker:
    """Follows the replies of one trial, and keeps every skill that they load."""

    def __init__(self, trial: Trial, names: Mapping[str, str]) -> None:
        self.names = dict(names)
        """From each name that the model may call to the skill's name in the trial."""
        self.loaded: tuple[str, ...] = ()
        self._trial = trial
        self._steps_left = trial.steps
        self._said = ""

    @property
    def result(self) -> TrialResult:
        return TrialResult(self.loaded, "" if self.loaded else shorten(printable(self._said), _SAID_CHARACTERS))

    def is_over_after(self, reply: Turn) -> bool:
        """Whether the model has the target, has stopped or has no step left. A reply that cannot tell is an error."""
        self._steps_left -= 1
        self._said = reply.text or self._said
        names = [name for call in reply.calls if (name := self.skill_in(call))]
        self.loaded = tuple(dict.fromkeys([*self.loaded, *names]))
        chosen = self._trial.skill_name in names or (bool(names) and self._steps_left <= 0)
        if not chosen or reply.refused:
            reply.require_finished()
        if not chosen and any(call.name == SKILL_TOOL and _said(call) is None for call in reply.calls):
            raise CallError("the model called the Skill tool without a skill's name")
        if not (self.loaded or reply.calls or reply.text.strip()):  # The host would ask again.
            raise CallError("the model's reply was empty")
        return chosen or self._steps_left <= 0 or not reply.calls

    def skill_in(self, call: ToolCall) -> str | None:
        if (said := _said(call)) is None:
            return None
        return self.names.get(said) or self.names.get(said.strip().removeprefix("/"))

    def answer(self, call: ToolCall) -> str:
        """What the model is told, when it may go on for another step."""
        if (name := self.skill_in(call)) is None:
            return "Nothing of that name is listed."
        return f"Loaded {name}.\n\n{dict(self._trial.bodies).get(name, '')}".rstrip()


def _said(call: ToolCall) -> str | None:
    said = call.input.get("skill")
    return said if call.name == SKILL_TOOL and isinstance(said, str) else None
