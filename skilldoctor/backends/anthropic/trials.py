"""A trial as Claude Code would put it to the model. The places are the host's; the wording is ours."""

from collections.abc import Awaitable, Callable
from typing import Any

from skilldoctor.backends.anthropic.api import Body
from skilldoctor.backends.anthropic.reply import Message
from skilldoctor.backends.base import Trial, TrialResult
from skilldoctor.backends.prices import family
from skilldoctor.backends.session_tools import LEAD_IN, full_listing, system_prompt, tools_of
from skilldoctor.backends.trial_tracker import TrialTracker
from skilldoctor.hosts.listing import render

MAX_TOKENS = 2048
CACHED = {"cache_control": {"type": "ephemeral"}}

# The host asks these for medium effort.
_CURRENT_MODELS = ("opus-5-6", "opus-5-5", "sonnet-5-6", "sonnet-5-5", "haiku-5-5")
# These take a system message after the prompt. The other place works with any model and any server.
_LISTING_FOLLOWS_PROMPT = (*_CURRENT_MODELS, "opus-5", "opus-4-8", "fable-5", "fable-5-1", "fable-5-2")


def listing_follows_prompt(model: str) -> bool:
    return family(model) in _LISTING_FOLLOWS_PROMPT


def opening(trial: Trial, model: str, *, cached: bool = False) -> Body:
    """The first request. `cached` asks the server to keep everything up to the end of the listing."""
    listing = f"{LEAD_IN}\n\n{render(full_listing(trial))}"
    mark = CACHED if cached else {}
    tools = [{"name": t.name, "description": t.description, "input_schema": t.schema} for t in tools_of(trial)]
    body: Body = {"model": model, "max_tokens": MAX_TOKENS * trial.room, "system": system_prompt(trial), "tools": tools}
    if family(model) in _CURRENT_MODELS:
        body["output_config"] = {"effort": "medium"}
    if listing_follows_prompt(model):
        after = {"role": "system", "content": [_text(listing) | mark]}
        return body | {"messages": [{"role": "user", "content": trial.prompt}, after]}
    reminder = _text(f"<system-reminder>\n{listing}\n</system-reminder>") | mark
    return body | {"messages": [{"role": "user", "content": [reminder, _text(trial.prompt)]}]}


async def follow(trial: Trial, body: Body, reply: Message, send: Callable[[Body], Awaitable[Message]]) -> TrialResult:
    """What the model loads, from its reply to the opening on."""
    tracker = TrialTracker(trial, {entry.name: entry.name for entry in full_listing(trial)})
    messages = list(body["messages"])
    while not tracker.is_over_after(reply.turn):
        messages += reply.continued([tracker.answer(call) for call in reply.calls])
        reply = await send(body | {"messages": messages})
    return tracker.result


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}
