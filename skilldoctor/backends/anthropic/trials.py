"""A trial as Claude Code would put it to the model. The places are the host's; the wording is ours."""

from collections.abc import Awaitable, Callable
from typing import Any

from skilldoctor.backends.anthropic.api import Body
from skilldoctor.backends.anthropic.reply import Call, Reply
from skilldoctor.backends.base import CallError, Trial
from skilldoctor.backends.prices import family
from skilldoctor.hosts.listing import Entry, render

MAX_TOKENS = 2048
CACHED = {"cache_control": {"type": "ephemeral"}}

# These models take a system message after the prompt, and a level of effort.
_LISTING_FOLLOWS_PROMPT = ("opus-5-6", "opus-5-5", "sonnet-5-6", "sonnet-5-5", "haiku-5-5", "fable-5-2")
# A long answer would cost money, and be cut off, after the choice that matters has been made.
_SYSTEM = (
    "You are an agent that works for a user in their terminal, on code and on anything else that they bring. "
    "Whatever you write to the user, keep it under eighty words."
)
_LEAD_IN = "These skills can be loaded with the Skill tool:"
_TOOL = {
    "name": "Skill",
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
    if listing_follows_prompt(model):
        after = {"role": "system", "content": [_text(listing) | mark]}
        return body | {
            "messages": [{"role": "user", "content": trial.prompt}, after],
            "output_config": {"effort": "medium"},
        }
    reminder = _text(f"<system-reminder>\n{listing}\n</system-reminder>") | mark
    return body | {"messages": [{"role": "user", "content": [reminder, _text(trial.prompt)]}]}


async def follow(trial: Trial, body: Body, reply: Reply, send: Callable[[Body], Awaitable[Reply]]) -> tuple[str, ...]:
    """What the model loads, from the reply to the opening on, until it has the target, stops or runs out of steps."""
    loaded: list[str] = []
    steps_left = trial.steps
    while True:
        steps_left -= 1
        names = [_skill_named(call, trial) for call in reply.calls]
        loaded += filter(None, names)
        settled = trial.target in names or (any(names) and steps_left <= 0)
        if not settled or reply.stop_reason == "refusal":
            reply.require_finished()
        if not settled and any(_is_unreadable(call) for call in reply.calls):
            raise CallError("the model called the Skill tool without a skill's name")
        if settled or steps_left <= 0 or not names:
            return tuple(dict.fromkeys(loaded))
        results = [_result(call, name, trial) for call, name in zip(reply.calls, names, strict=True)]
        body = body | {"messages": [*body["messages"], reply.turn, {"role": "user", "content": results}]}
        reply = await send(body)


def _entries(trial: Trial) -> list[Entry]:
    """A skill replaces the built-in of the same name."""
    names = {entry.name for entry in trial.listing}
    return [*trial.listing, *(entry for entry in trial.built_ins if entry.name not in names)]


def _is_unreadable(call: Call) -> bool:
    return call.name == _TOOL["name"] and not isinstance(call.input.get("skill"), str)


def _skill_named(call: Call, trial: Trial) -> str | None:
    if call.name != _TOOL["name"] or _is_unreadable(call):
        return None
    said, listed = call.input["skill"], {entry.name for entry in _entries(trial)}
    return next((name for name in (said, said.strip().removeprefix("/")) if name in listed), None)


def _result(call: Call, name: str | None, trial: Trial) -> dict[str, Any]:
    if name is None:
        return call.result("Nothing of that name is listed.", failed=True)
    return call.result(f"Loaded {name}.\n\n{dict(trial.bodies).get(name, '')}".rstrip())


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}
