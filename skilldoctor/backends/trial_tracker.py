"""What a model's replies in a trial come to. Every backend reads them by these rules."""

from collections.abc import Mapping
from typing import NamedTuple

from skilldoctor.backends.base import CallError, Ending, OutOfRoom, ToolCall, Trial, TrialResult, Turn
from skilldoctor.backends.session_tools import SKILL_TOOL, harmless_answer, work_started_by
from skilldoctor.util.text import printable, shorten

_SAID_CHARACTERS = 160
_MOST_BODY_CHARACTERS = 12_000


class ToolAnswer(NamedTuple):
    """What the model is told of one call."""

    text: str
    failed: bool = False


class TrialTracker:
    """Follows the replies of one trial: every skill that they load, and how the trial ends."""

    def __init__(self, trial: Trial, names: Mapping[str, str]) -> None:
        self.names = dict(names)
        """From each name that the model may call to the skill's name in the trial."""
        self.loaded: tuple[str, ...] = ()
        self._trial = trial
        self._steps_left = trial.steps
        self._said = ""
        self._ending: Ending | None = None

    @property
    def result(self) -> TrialResult:
        said = "" if self.loaded else shorten(printable(self._said), _SAID_CHARACTERS)
        return TrialResult(self.loaded, said, self._ending)

    def is_over_after(self, reply: Turn) -> bool:
        """Take in a reply, and say whether it ends the trial. A reply that cannot tell is an error."""
        self._steps_left -= 1
        self._said = reply.text or self._said
        names = [name for call in reply.calls if (name := self._skill_in(call))]
        self.loaded = tuple(dict.fromkeys([*self.loaded, *names]))
        self._ending = self._ending_after(reply, names)
        return self._ending is not None

    def answer(self, call: ToolCall) -> ToolAnswer:
        """What the model is told of a call, when it may go on for another step."""
        if name := self._skill_in(call):
            body = dict(self._trial.bodies).get(name, "")[:_MOST_BODY_CHARACTERS]
            return ToolAnswer(f"Loaded {name}.\n\n{body}".rstrip())
        found = harmless_answer(call, self._trial)
        return ToolAnswer("Nothing of that name is listed.", failed=True) if found is None else ToolAnswer(found)

    def _ending_after(self, reply: Turn, names: list[str]) -> Ending | None:
        if reply.refused:
            reply.require_finished()
        if self._trial.skill_name in names:
            return Ending.LOADED
        nameless = any(call.name == SKILL_TOOL and _named(call) is None for call in reply.calls)
        calls = reply.calls if self._trial.tools == "session" and not nameless else ()
        if work := next(filter(None, map(work_started_by, calls)), None):
            return work
        if names and self._steps_left <= 0:
            return Ending.OUT_OF_STEPS
        if reply.cut_off:
            # Only a reply that does not fire runs long, so leaving these out would inflate recall.
            if reply.text.strip() and not reply.calls:
                return Ending.ANSWERED
            raise OutOfRoom("the reply reached its token limit before the model had made a choice")
        reply.require_finished()
        if nameless:
            raise CallError("the model called the Skill tool without a skill's name")
        if not (self.loaded or reply.calls or reply.text.strip()):  # The host would ask again.
            raise CallError("the model's reply was empty")
        return Ending.ANSWERED if not reply.calls else Ending.OUT_OF_STEPS if self._steps_left <= 0 else None

    def _skill_in(self, call: ToolCall) -> str | None:
        if (named := _named(call)) is None:
            return None
        return self.names.get(named) or self.names.get(named.strip().removeprefix("/"))


def _named(call: ToolCall) -> str | None:
    named = call.input.get("skill")
    return named if call.name == SKILL_TOOL and isinstance(named, str) else None
