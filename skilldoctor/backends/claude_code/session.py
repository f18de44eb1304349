"""A conversation with the client, one request to the model at a time, each inside the budget.

The client tells us when it has run the tools of a reply, and waits. It goes on only once the next request is paid for.
"""

import asyncio
import contextlib
import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from skilldoctor.backends.anthropic.reply import Message
from skilldoctor.backends.base import CallError, RequestError, ToolCall
from skilldoctor.backends.budget import FREE, Budget, Receipt, Usage
from skilldoctor.backends.claude_code.client import Client, ClientEvent, Launch, running
from skilldoctor.backends.claude_code.events import Exchange
from skilldoctor.backends.prices import DEAREST, HOUR_CACHE_WRITE_FACTOR, OwnPrices, Price, price_of
from skilldoctor.util.errors import UserError

TIMEOUT_SECONDS = 120.0
SLOWEST_TOKENS_PER_SECOND = 32
# The client gives an older model a thinking budget of at least 1,024 tokens, and the API wants a limit above that.
LEAST_OUTPUT_TOKENS = 1025

Decide = Callable[[ToolCall], str | ToolCall]
"""Answers a call that needs permission: with the words of a refusal, or with the call that may run."""

# A subscription writes to the cache for an hour. A retry by the client, stopped as it starts, reads that entry.
_INPUT_FACTOR = HOUR_CACHE_WRITE_FACTOR + DEAREST.cache_read_factor
_REMINDER_TOKENS = 1000
# An image or a PDF is billed by its pixels and pages, not by the length of its encoding.
_BASE64 = re.compile(r'"data": "[A-Za-z0-9+/=]{50000,}"')
_ATTACHMENT_TOKENS = 50_000
# The wait for room in the budget can be long, and the client would go on without us once its timeout had passed.
_HOOK_SECONDS = 86_400
_ASK_US = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}


@dataclass(frozen=True)
class SessionLimits:
    """The most that one session may use, which prices it before it starts."""

    model: str
    """The model expected, whose price holds until the client names its own."""
    input_tokens: int
    """At most, in the first request, apart from the user's words."""
    output_tokens: int
    requests: int
    """In one turn. The client keeps to this even if we are killed."""


class ClientSession:
    """One running client, which makes each request only once the budget has room for it."""

    def __init__(
        self, budget: Budget, launch: Launch, limits: SessionLimits, decide: Decide | None, prices: OwnPrices
    ) -> None:
        """Without `decide` there is one request only."""
        self.model = limits.model
        self.skills: list[str] = []
        self.usage = FREE
        self.seconds = 0.0
        self._budget, self._launch, self._limits, self._decide = budget, launch, limits, decide
        self._own_prices = prices
        self._stack = contextlib.AsyncExitStack()
        self._client: Client | None = None
        self._output_limit = limits.output_tokens
        self._context = limits.input_tokens
        self._paused: ClientEvent | None = None
        self._abandoned = False

    @property
    def is_waiting(self) -> bool:
        """Whether the client has paused, and can be told to go on."""
        return self._paused is not None

    async def aclose(self) -> None:
        if self._client and self._paused:
            self._client.write(_response(self._paused, {"continue": False}))
        await self._stack.aclose()

    async def say(self, text: str) -> Message:
        self._context += size_of(text)
        return await self._request(user_turn(text))

    async def go_on(self) -> Message:
        """Give the model the results of the tools that it called."""
        if self._paused is None:
            raise CallError("Claude Code stopped before the model had finished")
        paused, self._paused = self._paused, None
        results, attachments = _BASE64.subn("", json.dumps(paused["request"], ensure_ascii=False))
        self._context += size_of(results) + attachments * _ATTACHMENT_TOKENS
        return await self._request(_response(paused, {}))

    @property
    def _price(self) -> Price | None:
        return price_of(self.model, self._own_prices)

    async def _request(self, event: ClientEvent) -> Message:
        if self._abandoned:
            raise CallError("the model's reply was empty")
        fixed, per_token = (self._price or DEAREST).bound(self._context, _INPUT_FACTOR)
        if self._client is None:
            # The limit is fixed once the client has started, so a longer run must not need all that is left.
            margin = 1 if self._limits.requests == 1 else 2
            affordable = await self._budget.output_limit(self._output_limit, fixed, per_token * margin)
            self._output_limit = max(LEAST_OUTPUT_TOKENS, affordable)
        async with self._budget.spend(fixed + self._output_limit * per_token) as receipt:
            started = time.monotonic()
            try:
                reply = await self._exchange(event, receipt)
            except (RequestError, UserError) as error:
                if not (isinstance(error, RequestError) and error.may_have_run):
                    receipt.usage = FREE
                raise
            self.seconds += time.monotonic() - started
        self.usage += receipt.usage or Usage()
        if reply.stop_reason == "max_tokens" and self._output_limit < self._limits.output_tokens:
            raise self._budget.cut_short()
        return reply

    async def _exchange(self, event: ClientEvent, receipt: Receipt) -> Message:
        client = self._client = self._client or await self._start()
        client.write(event)
        if self._decide is None:
            client.close_input()
        seconds = TIMEOUT_SECONDS + self._output_limit / SLOWEST_TOKENS_PER_SECOND
        try:
            async with asyncio.timeout(seconds):
                exchange = await self._listen(client)
            reply = exchange.reply()
        except TimeoutError as error:
            raise CallError(f"Claude Code gave no result within {seconds:.0f} s") from error
        except (AttributeError, KeyError, TypeError) as error:
            raise CallError(f"Claude Code printed an event of an unknown shape: {error!r}") from error
        self._bill(reply, exchange, receipt)
        return reply

    async def _start(self) -> Client:
        launch = self._launch
        mode = ["--max-turns", str(self._limits.requests)]
        if self._decide:
            mode += ["--permission-prompt-tool", "stdio"]
        environment = {**launch.environment, "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(self._output_limit)}
        launch = replace(launch, arguments=(*mode, *launch.arguments), environment=environment)
        client = await self._stack.enter_async_context(running(launch))
        if self._decide:
            client.write(_hooks_at("PostToolBatch", *launch.hooks))
        return client

    async def _listen(self, client: Client) -> Exchange:
        exchange = Exchange()
        while exchange.result is None and self._paused is None:
            event = await client.read()
            if event.get("type") == "control_request":
                self._control(client, event)
            elif (event.get("type"), event.get("subtype")) == ("system", "init"):
                self.model, self.skills = str(event.get("model") or self.model), list(event.get("skills") or ())
            exchange.add(event)
            if exchange.result is None and exchange.prompts_a_retry:
                client.signal(force=True)
                self._abandoned = True
                break
        return exchange

    def _control(self, client: Client, event: ClientEvent) -> None:
        request = event["request"]
        if request.get("callback_id") == "PreToolUse":
            client.write(_response(event, _ASK_US))
        elif request["subtype"] == "hook_callback":
            self._paused = event
        elif request["subtype"] == "can_use_tool" and self._decide:
            answer = self._decide(ToolCall(request["tool_name"], request["input"]))
            if isinstance(answer, ToolCall):
                client.write(_response(event, {"behavior": "allow", "updatedInput": answer.input}))
            else:
                client.write(_response(event, {"behavior": "deny", "message": answer}))

    def _bill(self, reply: Message, exchange: Exchange, receipt: Receipt) -> None:
        bill = reply.receipt(self._price)
        usage = bill.usage or Usage()
        known = usage.input_tokens is not None and usage.output_tokens is not None
        before = (usage.input_tokens or 0) + (usage.output_tokens or 0) if known else self._context + self._output_limit
        self._context = before + _REMINDER_TOKENS
        if self._abandoned:  # The retry may have left before the client was stopped, so the worst case is charged.
            receipt.usage = replace(usage, cost_usd=None)
            return
        at_list_price = self._price and self.model not in self._own_prices
        if at_list_price and exchange.total_cost is not None and self.usage.cost_usd is not None:
            usage = replace(usage, cost_usd=max(0.0, exchange.total_cost - self.usage.cost_usd))
        receipt.usage, receipt.charge = usage, bill.charge


def size_of(text: str) -> int:
    """A bound on a text's tokens, since none is shorter than a byte."""
    return len(text.encode("utf-8", "replace"))


def user_turn(text: str) -> ClientEvent:
    """A message that the client passes on as it is: `@file` reads nothing, and a leading `/` runs nothing."""
    return {"type": "user", "message": {"role": "user", "content": text}, "client_composed": True}


def _hooks_at(*events: str) -> ClientEvent:
    hooks = {name: [{"hookCallbackIds": [name], "timeout": _HOOK_SECONDS}] for name in events}
    return {"type": "control_request", "request_id": "start", "request": {"subtype": "initialize", "hooks": hooks}}


def _response(request: ClientEvent, answer: ClientEvent) -> ClientEvent:
    response = {"subtype": "success", "request_id": request["request_id"], "response": answer}
    return {"type": "control_response", "response": response}
