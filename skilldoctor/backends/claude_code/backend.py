"""Trials, questions and tasks through the installed client, with the user's own sign-in."""

import contextlib
import hashlib
import json
import os
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial

from skilldoctor import __version__
from skilldoctor.backends.anthropic.reply import Message
from skilldoctor.backends.base import (
    Backend,
    CallError,
    Capabilities,
    Completion,
    CompletionRequest,
    Task,
    TaskResult,
    ToolCall,
    Trial,
    TrialResult,
)
from skilldoctor.backends.budget import Budget
from skilldoctor.backends.claude_code import launches
from skilldoctor.backends.claude_code.client import Launch, fingerprint
from skilldoctor.backends.claude_code.project import changed_files, install, scratch_project
from skilldoctor.backends.claude_code.session import ClientSession, Decide, SessionLimits, size_of
from skilldoctor.backends.claude_code.trial_calls import decide, write_scratch_files
from skilldoctor.backends.prices import OwnPrices, price_of
from skilldoctor.backends.retry import with_retries
from skilldoctor.backends.throttle import Throttle
from skilldoctor.backends.trial_tracker import TrialTracker
from skilldoctor.hosts.claude_code import BUILT_INS
from skilldoctor.hosts.listing import render
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.util.errors import UserError
from skilldoctor.util.json_reply import find_json

DEFAULT_CONCURRENCY = 4
CLIENTS_CHOICE = "default"
TRIAL_OUTPUT_TOKENS = 6000
TASK_OUTPUT_TOKENS = 16_000
MAX_REQUESTS_PER_TURN = 40

# The client's own prompt and tools are English prose, at three bytes to a token or more. By model, they take
# 15 to 26 kB in a trial with only Skill, 32 to 54 kB in a session, 2 kB in a question, and 13 to 34 kB in a task.
_MOST_OWN_TOKENS = {"skill": 9000, "session": 19_000, "question": 1500, "task": 12_000}
_TYPICAL_OWN_TOKENS = {"skill": 5000, "session": 10_000, "question": 700, "task": 5000}
_TYPICAL_REQUESTS_PER_TURN = 2
# What these names meant to version 2.1.358. They price the plan and the first request; then the client has said.
_ALIASES = {
    CLIENTS_CHOICE: "claude-opus-5-6",
    "opus": "claude-opus-5-6",
    "sonnet": "claude-sonnet-5-6",
    "haiku": "claude-haiku-5-5",
    "fable": "claude-fable-5-2",
}
_DECIDING_VARIABLES = (
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_MODEL",
    "ANTHROPIC_DEFAULT_",
    "CLAUDE_CODE_USE_",
    "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS",
    "CLAUDE_CONFIG_DIR",
)
# By identity. A run that comes wholly from the cache starts no client, and still has to name its model.
_MODELS_RUN = KeyValueStore("claude-code-models/1", str, limit=200, is_cache=True)


class ClaudeCodeBackend(Backend):
    """Runs the installed Claude Code client."""

    name = "claude-code"
    capabilities = Capabilities(runs_tools=True)

    def __init__(
        self,
        budget: Budget,
        model: str | None = None,
        *,
        concurrency: int | None = None,
        prices: OwnPrices | None = None,
    ) -> None:
        super().__init__(budget)
        asked = model or os.environ.get("ANTHROPIC_MODEL") or CLIENTS_CHOICE
        self.concurrency = concurrency or DEFAULT_CONCURRENCY
        self._model_arguments = (f"--model={model}",) if model else ()
        variables = sorted(item for item in os.environ.items() if item[0].startswith(_DECIDING_VARIABLES))
        digest = hashlib.sha256(ascii((__version__, fingerprint(), variables)).encode()).hexdigest()
        self._identity = f"{self.name}/{asked}/{digest[:16]}"
        self.model = _MODELS_RUN.get(self._identity) or asked
        """As asked for, until the client has named the model that it runs."""
        self._prices = dict(prices or {})
        if asked in self._prices:  # A price may be given for an alias, and the client names the model in full.
            self._prices.setdefault(self._expected_model, self._prices[asked])
        # Clients that start together can each refresh a subscription's token, and so sign one another out.
        self._throttle = Throttle(self.concurrency, lambda now: self.listen(now), first_alone=True)

    @property
    def identity(self) -> str:
        return self._identity

    def expected_cost(self, request: Trial | CompletionRequest | Task) -> float | None:
        if (price := price_of(self._expected_model, self._prices)) is None:
            return None
        cost = price.typical(request, _TYPICAL_OWN_TOKENS[_kind(request)])
        return cost * _TYPICAL_REQUESTS_PER_TURN if isinstance(request, Task) else cost

    async def trial(self, trial: Trial) -> TrialResult:
        return await with_retries(lambda: self._trial(trial), self._throttle)

    async def complete(self, request: CompletionRequest) -> Completion:
        return await with_retries(lambda: self._complete(request), self._throttle)

    async def run_task(self, task: Task) -> TaskResult:
        return await with_retries(lambda: self._run_task(task), self._throttle)

    @property
    def _expected_model(self) -> str:
        return _ALIASES.get(self.model.removesuffix("[1m]"), self.model)

    async def _trial(self, trial: Trial) -> TrialResult:
        with scratch_project() as (scratch, project):
            folders = install(trial, project)
            names = {entry.name: entry.name for entry in BUILT_INS} | {f: entry.name for f, entry in folders.items()}
            tracker = TrialTracker(trial, names)
            launch = launches.for_trial(trial, folders, scratch, project)
            limits = self._limits(trial, render(trial.listing), TRIAL_OUTPUT_TOKENS * trial.room, max(1, trial.steps))
            files = write_scratch_files(trial, project) if trial.tools == "session" else set()
            answer = partial(decide, tracker=tracker, project=project, files=files)
            asks_us = trial.steps > 1 or trial.tools == "session"
            async with self._session(launch, limits, answer if asks_us else None) as session:
                reply = await session.say(trial.prompt)
                # The client's report of its skills leaves out names with a space, though it lists them.
                if session.skills and trial.skill_name not in session.skills and len(trial.skill_name.split()) == 1:
                    raise UserError(f"Claude Code did not load {trial.skill_name!r}, so no prompt could fire it")
                tracker.names = {name: name for name in session.skills} | names
                while not tracker.is_over_after(reply.turn):
                    reply = await session.go_on()
        return tracker.result

    async def _complete(self, request: CompletionRequest) -> Completion:
        with scratch_project() as (scratch, project):
            # The schema is a tool that the model is not forced to call, so it may need a reminder.
            requests = 1 if request.schema is None else 2
            limits = self._limits(request, request.system + str(request.schema), request.max_tokens, requests)
            launch = launches.for_completion(request, scratch, project)
            async with self._session(launch, limits, _not_allowed if requests > 1 else None) as session:
                reply = await session.say(request.prompt)
                if reply.finished and session.is_waiting and not _holds_an_object(_answer_in(reply)):
                    reply = await session.go_on()
        reply.turn.require_finished()
        return Completion(_answer_in(reply), session.usage)

    async def _run_task(self, task: Task) -> TaskResult:
        with scratch_project() as (scratch, project):
            instructions = task.system + (task.skill.main.body if task.skill else "")
            steps = task.steps or MAX_REQUESTS_PER_TURN
            limits = self._limits(task, instructions, TASK_OUTPUT_TOKENS, steps)
            async with self._session(launches.for_task(task, scratch, project), limits, _not_allowed) as session:
                replies = tuple([await _take_turn(session, turn, steps) for turn in task.turns])
            return TaskResult(replies, changed_files(project, task.inputs), session.usage, session.seconds)

    def _limits(
        self, request: Trial | CompletionRequest | Task, text: str, output_tokens: int, requests: int
    ) -> SessionLimits:
        return SessionLimits(
            self._expected_model, _MOST_OWN_TOKENS[_kind(request)] + size_of(text), output_tokens, requests
        )

    @contextlib.asynccontextmanager
    async def _session(
        self, launch: Launch, limits: SessionLimits, answer: Decide | None
    ) -> AsyncIterator[ClientSession]:
        launch = replace(launch, arguments=(*self._model_arguments, *launch.arguments))
        async with contextlib.aclosing(ClientSession(self.budget, launch, limits, answer, self._prices)) as session:
            yield session
        if session.model != self.model:
            self.model = session.model
            _MODELS_RUN.put(self._identity, self.model)


def _kind(request: Trial | CompletionRequest | Task) -> str:
    if isinstance(request, Trial):
        return request.tools
    return "task" if isinstance(request, Task) else "question"


def _answer_in(reply: Message) -> str:
    """The JSON that the model gave the schema's tool, or else its text."""
    given = [call.input for call in reply.calls if call.name == launches.ANSWER_TOOL]
    return json.dumps(given[-1], ensure_ascii=False) if given else reply.text


def _holds_an_object(text: str) -> bool:
    try:
        return text[find_json(text).start] == "{"
    except (ValueError, RecursionError):
        return False


async def _take_turn(session: ClientSession, turn: str, steps: int) -> str:
    reply = await session.say(turn)
    for _ in range(steps - 1):
        if not (reply.finished and reply.calls):
            break
        reply = await session.go_on()
    reply.turn.require_finished()
    if reply.calls:
        raise CallError(f"the model was still using tools after request {steps}")
    return reply.text


def _not_allowed(_: ToolCall) -> str:
    return "This is not allowed here. Work inside the current folder, with the tools that you have."
