"""What every backend can be asked, and what it answers."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, TypeVar

import msgspec

from skilldoctor.backends.budget import Budget, OverBudget, Usage
from skilldoctor.config import TrialTools
from skilldoctor.hosts.claude_code import CLAUDE_CODE
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import ProgressListener, ignore_progress

Item = TypeVar("Item")

# When this many calls in a row fail, the rest would too.
MAX_FAILURES_IN_A_ROW = 8
# A model that only thought gets this many times the output limit in its second try.
MORE_ROOM = 4


class Ending(StrEnum):
    """How a trial ended."""

    LOADED = "loaded"
    ANSWERED = "answered"
    WROTE = "wrote"
    RAN = "ran"
    BROWSED = "browsed"
    DELEGATED = "delegated"
    ASKED = "asked"
    OUT_OF_STEPS = "out_of_steps"

    @property
    def words(self) -> str:
        """What the model did, for people and for the proposer."""
        return _ENDINGS[self]


_ENDINGS = {
    Ending.LOADED: "loaded the skill",
    Ending.ANSWERED: "answered without a skill",
    Ending.WROTE: "wrote the file itself",
    Ending.RAN: "ran a command itself",
    Ending.BROWSED: "went to the web itself",
    Ending.DELEGATED: "handed the work to a subagent",
    Ending.ASKED: "asked the user a question",
    Ending.OUT_OF_STEPS: "was still looking around",
}


@dataclass(frozen=True)
class Trial:
    """One prompt, put to a model that can load any skill of a listing."""

    prompt: str
    skill_name: str
    listing: tuple[ListingEntry, ...]
    """In the host's order, with the target exactly once."""
    built_ins: tuple[ListingEntry, ...] = ()
    """Our summaries of the host's own skills, for a backend that does not have the real ones. Listed last."""
    steps: int = 1
    bodies: tuple[tuple[str, str], ...] = ()
    """By name, what loading a rival gives the model when it may go on for another step."""
    host: str = CLAUDE_CODE.id
    """Whose way of listing skills the trial follows."""
    tools: TrialTools = "skill"
    """`session` offers a host's ordinary tools beside `Skill`."""
    files: tuple[tuple[str, str], ...] = ()
    """By path, the texts that the spec adds to the scratch project of a session."""
    room: int = 1
    """How many times the usual output limit a reply may take."""


@dataclass(frozen=True)
class TrialResult:
    """What the model did with a trial's prompt."""

    loaded: tuple[str, ...]
    """The skills that it loaded, in order, by their names in the listing."""
    said: str = field(default="", compare=False)
    """The start of its answer, when it loaded no skill."""
    ending: Ending | None = field(default=None, compare=False)
    """None in results of release 0.1."""


@dataclass(frozen=True)
class CompletionRequest:
    """A plain request to the model, with no tools."""

    prompt: str
    system: str = ""
    schema: Mapping[str, Any] | None = None
    """Asks for structured output. Objects need `additionalProperties: false`."""
    max_tokens: int = 8000
    """Thinking counts toward this."""


@dataclass(frozen=True)
class Completion:
    """The model's reply to a completion request."""

    text: str
    """The JSON too, when the request had a schema. `structured.complete_json` reads that."""
    usage: Usage = field(default_factory=Usage)


@dataclass(frozen=True)
class Task:
    """One case of a paired run, for one arm. The arms differ in `skill` and in nothing else."""

    turns: tuple[str, ...]
    """What the user says. Each turn after the first follows the model's reply."""
    skill: Skill | None = None
    """None for the baseline. The model gets the body and may read the other files, which hold no answer key."""
    inputs: tuple[File, ...] = ()
    tools: tuple[str, ...] = ()
    """Tools that run or write, which the user has allowed, such as `Write`. Reading needs no consent."""
    system: str = ""
    steps: int | None = None
    """The most requests that one turn may take. None is the backend's own limit."""


@dataclass(frozen=True)
class TaskResult:
    """What the model said and wrote in one task."""

    replies: tuple[str, ...]
    """The model's answer to each turn."""
    files: tuple[File, ...] = ()
    """What the run wrote or changed."""
    usage: Usage = field(default_factory=Usage)
    seconds: float | None = None


class CallError(Exception):
    """This call gave no result, so it counts toward no rate. A fault that every call would meet is a UserError."""


class RequestError(CallError):
    """A request that brought no reply."""

    def __init__(
        self,
        cause: str,
        *,
        status: int | None = None,
        transient: bool = False,
        retry_after: float | None = None,
        may_have_run: bool = False,
    ) -> None:
        super().__init__(cause)
        self.status = status
        self.transient = transient
        self.retry_after = retry_after
        self.may_have_run = may_have_run


class OutOfRoom(CallError):
    """The reply reached its output limit before the model had said or called anything."""


TrialOutcome = TrialResult | CallError
"""What the model did in a trial, or why that is not known."""


class ToolCall(msgspec.Struct):
    """A model's call of one tool."""

    name: str
    input: dict[str, Any]
    id: str = ""


@dataclass(frozen=True)
class Turn:
    """One reply of a model, in no provider's own shape."""

    text: str
    calls: Sequence[ToolCall] = ()
    unfinished: str | None = None
    """Why the reply is not whole, if it is not."""
    refused: bool = False
    cut_off: bool = False
    """It ran into the output limit."""

    def require_finished(self) -> None:
        if self.unfinished:
            raise CallError(self.unfinished)


@dataclass(frozen=True)
class Capabilities:
    """What a backend can do. Callers go by this, and never by a backend's name."""

    calls_model: bool = True
    """Otherwise it can only estimate."""
    runs_tools: bool = False
    """A task may be given tools that write files or run commands."""
    batches: bool = False
    hosts: frozenset[str] = frozenset({CLAUDE_CODE.id})
    """Those whose trials it can run."""


class Backend(ABC):
    """A way to run trials, completions and tasks, within a budget."""

    name: str
    model: str
    concurrency: int
    capabilities = Capabilities()

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.listen: ProgressListener = ignore_progress
        """Is told how the work stands."""
        self.use_batches = False

    @property
    @abstractmethod
    def identity(self) -> str:
        """All that decides a result besides the request: model, endpoint, host prompt. It keys the cache."""

    @abstractmethod
    def expected_cost(self, request: Trial | CompletionRequest | Task) -> float | None:
        """Dollars for a typical reply, for the plan. None when the price is unknown. Calls nothing."""

    @abstractmethod
    async def trial(self, trial: Trial) -> TrialResult: ...

    @abstractmethod
    async def complete(self, request: CompletionRequest) -> Completion: ...

    @abstractmethod
    async def run_task(self, task: Task) -> TaskResult:
        """Run one arm of a paired run, with no `Skill` tool."""

    async def close(self) -> None:  # noqa: B027
        """Release what the backend holds open. Most hold nothing."""

    async def trial_with_room(self, trial: Trial) -> TrialResult:
        """Run a trial, and once more with a higher output limit if the model only thought."""
        try:
            return await self.trial(trial)
        except OutOfRoom:
            return await self.trial(replace(trial, room=MORE_ROOM))

    async def trials(self, trials: Mapping[str, Trial], deliver: Callable[[str, TrialOutcome], None]) -> None:
        """Run them all, handing over each outcome under its key as soon as it is known."""
        failed: list[Trial] = []

        async def run(key: str) -> None:
            try:
                result = await self.trial_with_room(trials[key])
            except CallError as error:
                failed.append(trials[key])
                if _is_outage(failed, trials.values()):
                    cause = f"cannot measure: {len(failed)} calls in a row failed. The last one: {error}"
                    raise UserError(cause) from error
                deliver(key, error)
            else:
                failed.clear()
                deliver(key, result)

        await for_each(list(trials), run, self.concurrency)


def _is_outage(failed_in_a_row: Collection[Trial], wanted: Collection[Trial]) -> bool:
    """Whether these failures are spread so widely that the rest would fail too.

    A failing trial is retried and so ends late, which lines up the repeats of a few bad prompts or of one skill.
    """

    def spread(trials: Collection[Trial]) -> tuple[int, int]:
        prompts, targets = {trial.prompt for trial in trials}, {trial.skill_name for trial in trials}
        return min(len(prompts), MAX_FAILURES_IN_A_ROW), min(len(targets), 2)

    return len(failed_in_a_row) >= MAX_FAILURES_IN_A_ROW and spread(failed_in_a_row) == spread(wanted)


async def for_each(items: Sequence[Item], work: Callable[[Item], Awaitable[None]], concurrency: int) -> None:
    """Work on the items, a bounded number at a time.

    An error stops the rest, but at a cap the calls already paid for may finish.
    """
    queue: Iterable[Item] = iter(items)
    stopped: list[OverBudget] = []

    async def worker() -> None:
        for item in queue:
            try:
                await work(item)
            except OverBudget as error:
                stopped.append(error)
            if stopped:
                return

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(min(concurrency, len(items))):
                group.create_task(worker())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    if stopped:
        raise stopped[0]
