"""One arm of a paired run, as requests to the Messages API."""

from skilldoctor.backends import reading_task
from skilldoctor.backends.anthropic.api import Api
from skilldoctor.backends.anthropic.trials import CACHED
from skilldoctor.backends.base import Task, TaskResult
from skilldoctor.backends.sender import Body

_TOOL = {
    "name": reading_task.TOOL_NAME,
    "description": reading_task.TOOL_DESCRIPTION,
    "input_schema": reading_task.TOOL_SCHEMA,
}


def opening(task: Task, model: str) -> Body:
    """Every request of the task, apart from its messages."""
    system = [{"type": "text", "text": reading_task.instructions(task)} | CACHED]
    return {"model": model, "max_tokens": reading_task.MAX_TOKENS, "system": system, "tools": [_TOOL]}


async def run_task(api: Api, task: Task, model: str) -> TaskResult:
    return await reading_task.run(api, task, opening(task, model))
