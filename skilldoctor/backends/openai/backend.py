"""Trials, questions and tasks as plain requests for chat completions."""

import hashlib

from skilldoctor.backends import reading_task
from skilldoctor.backends.base import Backend, Completion, CompletionRequest, Task, TaskResult, Trial, TrialResult
from skilldoctor.backends.budget import Budget
from skilldoctor.backends.openai import bodies
from skilldoctor.backends.openai.api import Api
from skilldoctor.backends.prices import OwnPrices, overhead_tokens, price_of
from skilldoctor.backends.session_tools import full_listing
from skilldoctor.backends.throttle import Throttle
from skilldoctor.backends.trial_tracker import TrialTracker
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError

DEFAULT_CONCURRENCY = 8


class OpenAIBackend(Backend):
    """Calls a chat-completions server through OpenAI's SDK."""

    name = "openai"

    def __init__(
        self, budget: Budget, model: str | None, *, concurrency: int | None = None, prices: OwnPrices | None = None
    ) -> None:
        if not model:
            raise UserError(
                "the openai backend has no default model. Pass --model, or set `model` in your settings, to a name "
                "that the server knows. For Ollama, `ollama list` shows them"
            )
        super().__init__(budget)
        self.model = model
        self.concurrency = concurrency or DEFAULT_CONCURRENCY
        # Whoever serves Claude through this API sets a price of their own.
        price = price_of(model, prices) if model in (prices or {}) else None
        self._api = Api(budget, price, Throttle(self.concurrency, lambda now: self.listen(now)))

    @property
    def identity(self) -> str:
        skill = Skill.from_texts("", {"SKILL.md": "", "notes.md": ""})
        wording = bodies.for_trial(Trial("", "", ()), ""), bodies.for_task(Task((), skill, skill.files), "")
        digest = hashlib.sha256(ascii((self._api.address, wording)).encode()).hexdigest()
        return f"{self.name}/{self.model}/{digest[:16]}"

    def expected_cost(self, request: Trial | CompletionRequest | Task) -> float | None:
        return self._api.price.typical(request, overhead_tokens(request)) if self._api.price else None

    async def trial(self, trial: Trial) -> TrialResult:
        tracker = TrialTracker(trial, {entry.name: entry.name for entry in full_listing(trial)})
        body = bodies.for_trial(trial, self.model)
        while True:
            reply, _ = await self._api.send(body)
            if tracker.is_over_after(turn := reply.turn):
                return tracker.result
            body["messages"] += reply.continued([tracker.answer(call) for call in turn.calls])

    async def complete(self, request: CompletionRequest) -> Completion:
        reply, usage = await self._api.send(bodies.for_completion(request, self.model))
        reply.turn.require_finished()
        return Completion(reply.turn.text, usage)

    async def run_task(self, task: Task) -> TaskResult:
        return await reading_task.run(self._api, task, bodies.for_task(task, self.model))

    async def close(self) -> None:
        await self._api.close()
