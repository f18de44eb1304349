"""Trials, questions and tasks as the bodies of chat-completions requests."""

from collections.abc import Mapping
from typing import Any

from skilldoctor.backends import reading_task
from skilldoctor.backends.base import CompletionRequest, Task, Trial
from skilldoctor.backends.sender import Body
from skilldoctor.backends.session_tools import LEAD_IN, full_listing, system_prompt, tools_of
from skilldoctor.hosts.listing import render

TRIAL_TOKENS = 2048


def for_trial(trial: Trial, model: str) -> Body:
    """The first request. The listing is in the system message, which every template takes and a server can cache."""
    system = f"{system_prompt(trial)}\n\n{LEAD_IN}\n\n{render(full_listing(trial))}"
    messages = [{"role": "system", "content": system}, {"role": "user", "content": trial.prompt}]
    tools = [_function(tool.name, tool.description, tool.schema) for tool in tools_of(trial)]
    return {"model": model, "max_tokens": TRIAL_TOKENS * trial.room, "messages": messages, "tools": tools}


def for_completion(request: CompletionRequest, model: str) -> Body:
    system = [{"role": "system", "content": request.system}] if request.system else []
    messages = [*system, {"role": "user", "content": request.prompt}]
    body: Body = {"model": model, "max_tokens": request.max_tokens, "messages": messages}
    if request.schema is not None:
        schema = {"name": "answer", "strict": True, "schema": dict(request.schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    return body


def for_task(task: Task, model: str) -> Body:
    """What every request of the task holds before the user's first turn."""
    messages = [{"role": "system", "content": reading_task.instructions(task)}]
    tool = _function(reading_task.TOOL_NAME, reading_task.TOOL_DESCRIPTION, reading_task.TOOL_SCHEMA)
    return {"model": model, "max_tokens": reading_task.MAX_TOKENS, "messages": messages, "tools": [tool]}


def _function(name: str, description: str, schema: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}
