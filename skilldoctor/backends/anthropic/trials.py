"""A trial as Claude Code would put it to the model. The places are the host's; the wording is ours."""

from collections.abc import Awaitable, Callable
from typing import Any

from skilldoctor.backends.anthropic.api import Body
from skilldoctor.backends.anthropic.prices import family
from skilldoctor.backends.anthropic.reply import Message, tool_result
from skilldoctor.backends.base import Trial, TrialResult
from skilldoctor.backends.skill_calls import SKILL_TOOL, SkillCallTracker
from skilldoctor.hosts.listing import ListingEntry, render

MAX_TOKENS = 2048
CACHED = {"cache_control": {"type": "ephemeral"}}

# The host asks these for medium effort.
_CURRENT_MODELS = ("opus-5-6", "opus-5-5", "sonnet-5-6", "sonnet-5-5", "haiku-5-5")
# These take a system message after the prompt. The other place works with any model and any server.
_LISTING_FOLLOWS_PROMPT = (*_CURRENT_MODELS, "opus-5", "opus-4-8", "fable-5", "fable-5-1", "fable-5-2")
# A long answer would cost money, and be cut off, after the choice that matters has been made.
_SYSTEM = (
    "You are an agent that works for a user in their terminal, on code and on anything else that they bring. "
    "Whatever you write to the user, keep it under eighty words."
)
_LEAD_IN = "These skills can be loaded with the Skill tool:"
_TOOL = {
    "name": SKILL_TOOL,
    "description": (
        "Loads a skill: instructions for one kind of task. The skills on offer are listed in the conversation. "
        "When one of them covers what the user wants, load it before you begin. Give only a name from that list. "
        "A user who writes /name is asking for the skill of that name."
    ),
    "input_schema": {
        "type": "object",
        "properties": {
            "skill": {"type": "string", "description": "The skill's name, as listed."},
            "args": {"type": "string", "description": "Arguments for the skill, if it takes any."},
        },
        "required": ["skill"],
        "additionalProperties": False,
    },
}


def listing_follows_prompt(model: str) -> bool:
    return family(model) in _LISTING_FOLLOWS_PROMPT


def opening(trial: Trial, model: str, *, cached: bool = False) -> Body:
    """The first request. `cached` asks the server to keep everything up to the end of the listing."""
    listing = f"{_LEAD_IN}\n\n{render(_entries(trial))}"
    mark = CACHED if cached else {}
    body: Body = {"model": model, "max_tokens": MAX_TOKENS, "system": _SYSTEM, "tools": [_TOOL]}
    if family(model) in _CURRENT_MODELS:
        body["output_config"] = {"effort": "medium"}
    if listing_follows_prompt(model):
        after = {"role": "system", "content": [_text(listing) | mark]}
        return body | {"messages": [{"role": "user", "content": trial.prompt}, after]}
    reminder = _text(f"<system-reminder>\n{listing}\n</system-reminder>") | mark
    return body | {"messages": [{"role": "user", "content": [reminder, _text(trial.prompt)]}]}


async def follow(trial: Trial, body: Body, reply: Message, send: Callable[[Body], Awaitable[Message]]) -> TrialResult:
    """What the model loads, from its reply to the opening on."""
    tracker = SkillCallTracker(trial, {entry.name: entry.name for entry in _entries(trial)})
    messages = list(body["messages"])
    while not tracker.is_over_after(reply.turn):
        results = [
            tool_result(call, tracker.answer(call), failed=tracker.skill_in(call) is None) for call in reply.calls
        ]
        messages += [reply.message, {"role": "user", "content": results}]
        reply = await send(body | {"messages": messages})
    return tracker.result


def _entries(trial: Trial) -> list[ListingEntry]:
    """The whole listing, in which a skill replaces the built-in of the same name."""
    names = {entry.name for entry in trial.listing}
    return [*trial.listing, *(entry for entry in trial.built_ins if entry.name not in names)]


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}
