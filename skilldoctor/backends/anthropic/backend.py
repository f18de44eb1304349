"""Trials, questions and tasks as plain requests to the Messages API."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace

from skilldoctor.backends.anthropic import tasks, trials
from skilldoctor.backends.anthropic.api import Api, Body
from skilldoctor.backends.anthropic.batches import Batches, Results
from skilldoctor.backends.anthropic.credentials import PROVIDERS, endpoint
from skilldoctor.backends.anthropic.reply import Message
from skilldoctor.backends.base import (
    MORE_ROOM,
    Backend,
    CallError,
    Capabilities,
    Completion,
    CompletionRequest,
    OutOfRoom,
    Task,
    TaskResult,
    Trial,
    TrialOutcome,
    TrialResult,
    for_each,
)
from skilldoctor.backends.budget import Budget
from skilldoctor.backends.prices import BATCH_FACTOR, OwnPrices, overhead_tokens, price_of
from skilldoctor.backends.throttle import Throttle
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress

DEFAULT_MODEL = "claude-sonnet-5-6"
DEFAULT_CONCURRENCY = 8

_BEDROCK_PREFIX = "us.anthropic."


class AnthropicBackend(Backend):
    """Calls the Messages API through the SDK."""

    name = "anthropic"

    def __init__(
        self,
        budget: Budget,
        model: str | None = None,
        *,
        provider: str | None = None,
        concurrency: int | None = None,
        prices: OwnPrices | None = None,
    ) -> None:
        if provider not in (None, *PROVIDERS):
            raise UserError(f"there is no provider '{provider}'. Choose {' or '.join(PROVIDERS)}")
        super().__init__(budget)
        self.model = model or (_BEDROCK_PREFIX if provider == "bedrock" else "") + DEFAULT_MODEL
        self.concurrency = concurrency or DEFAULT_CONCURRENCY
        self._endpoint = endpoint(provider)
        # A cloud sets its own prices.
        self._price = None if provider and self.model not in (prices or {}) else price_of(self.model, prices)
        self._api = Api(budget, provider, self._price, Throttle(self.concurrency, lambda now: self.listen(now)))
        self.capabilities = Capabilities(batches=provider is None)
        self._cache_written: dict[Hashable, asyncio.Event | None] = {}
        """For each prefix that several trials share, set once the first of them has its reply."""

    @property
    def identity(self) -> str:
        skill = Skill.from_texts("", {"SKILL.md": "", "notes.md": ""})
        wording = (
            trials.opening(Trial("", "", ()), self.model),
            tasks.opening(Task((), skill, skill.files), self.model),
        )
        return f"{self.name}/{self.model}/{hashlib.sha256(ascii((self._endpoint, wording)).encode()).hexdigest()[:16]}"

    def expected_cost(self, request: Trial | CompletionRequest | Task) -> float | None:
        if self._price is None:
            return None
        cost = self._price.typical(request, overhead_tokens(request))
        return cost * BATCH_FACTOR if self.use_batches and isinstance(request, Trial) else cost

    async def trial(self, trial: Trial) -> TrialResult:
        prefix = self._prefix(trial)
        body = trials.opening(trial, self.model, cached=prefix in self._cache_written)
        return await trials.follow(trial, body, await self._send_opening(body, prefix), self._send)

    async def trials(self, trials: Mapping[str, Trial], deliver: Callable[[str, TrialOutcome], None]) -> None:
        # Writing to the cache costs extra, so it pays only for a prefix that comes again.
        shared = [prefix for prefix, count in Counter(map(self._prefix, trials.values())).items() if count > 1]
        self._cache_written = dict.fromkeys(shared) | self._cache_written
        if self.use_batches:
            await self._in_batches(trials, deliver)
        else:
            await super().trials(self._interleaved(trials), deliver)

    async def complete(self, request: CompletionRequest) -> Completion:
        messages = [{"role": "user", "content": request.prompt}]
        body: Body = {"model": self.model, "max_tokens": request.max_tokens, "messages": messages}
        if request.system:
            body["system"] = request.system
        if request.schema is not None:
            body["output_config"] = {"format": {"type": "json_schema", "schema": dict(request.schema)}}
        reply, usage = await self._api.send(body)
        if reply.stop_reason != "schema_enforcement_failed":  # Whoever reads the JSON names the fault, and asks again.
            reply.turn.require_finished()
        return Completion(reply.text, usage)

    async def run_task(self, task: Task) -> TaskResult:
        return await tasks.run_task(self._api, task, self.model)

    async def close(self) -> None:
        await self._api.close()

    def _prefix(self, trial: Trial) -> Hashable:
        """What the request holds up to the end of the listing."""
        return (
            trial.tools,
            trial.listing,
            trial.built_ins,
            trial.prompt if trials.listing_follows_prompt(self.model) else None,
        )

    def _interleaved(self, wanted: Mapping[str, Trial]) -> dict[str, Trial]:
        """Order trials so that few prefixes run at once, and no cache entry expires unread."""
        places: dict[Hashable, int] = {}
        seen: Counter[Hashable] = Counter()
        ranks = {}
        for key, trial in wanted.items():
            prefix = self._prefix(trial)
            ranks[key] = places.setdefault(prefix, len(places)) // self.concurrency, seen[prefix]
            seen[prefix] += 1
        return {key: wanted[key] for key in sorted(wanted, key=ranks.__getitem__)}

    async def _send(self, body: Body) -> Message:
        return (await self._api.send(body))[0]

    async def _send_opening(self, body: Body, prefix: Hashable) -> Message:
        """Send a trial's first request, once the one that caches its prefix has been answered."""
        if prefix not in self._cache_written:
            return await self._send(body)
        if written := self._cache_written[prefix]:
            await written.wait()
            return await self._send(body)
        written = self._cache_written[prefix] = asyncio.Event()
        try:
            return await self._send(body)
        finally:
            written.set()

    async def _in_batches(self, wanted: Mapping[str, Trial], deliver: Callable[[str, TrialOutcome], None]) -> None:
        bodies = {
            key: trials.opening(trial, self.model, cached=self._prefix(trial) in self._cache_written)
            for key, trial in wanted.items()
        }

        async def take(results: Results) -> None:
            async def finish(key: str) -> None:
                result = results[key]
                try:
                    if isinstance(result, CallError):
                        raise result
                    try:
                        deliver(key, await trials.follow(wanted[key], bodies[key], result, self._send))
                    except OutOfRoom:
                        deliver(key, await self.trial(replace(wanted[key], room=MORE_ROOM)))
                except CallError as error:
                    deliver(key, error)

            await for_each(list(results), finish, self.concurrency)

        await Batches(self._api, self.identity, lambda text: self.listen(Progress(text))).run(bodies, take)
