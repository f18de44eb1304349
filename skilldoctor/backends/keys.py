"""The keys under which paid results and pending batches are stored.

What is hashed here is a stored format, spelled as release 0.1 spelled it. A new field may enter a key only where it
differs from its default.
"""

import hashlib
import json
from collections.abc import Iterable

from skilldoctor.backends.base import Backend, CompletionRequest, Task, Trial
from skilldoctor.backends.session_tools import SESSION_TOOLS
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.snapshot import File

_SESSION_WORDING = hashlib.sha256(
    json.dumps([(t.name, t.description, t.schema) for t in SESSION_TOOLS]).encode()
).hexdigest()


class _Record:
    """A name and its fields, written the way a dataclass writes itself."""

    def __init__(self, kind: str, **fields: object) -> None:
        self._text = f"{kind}({', '.join(f'{name}={value!r}' for name, value in fields.items())})"

    def __repr__(self) -> str:
        return self._text


def trial_key(backend: Backend, trial: Trial, repeat: str) -> str:
    listed = {"listing": _entries(trial.listing), "built_ins": _entries(trial.built_ins)}
    rest: dict[str, object] = {"steps": trial.steps, "bodies": trial.bodies}
    rest |= {"host": trial.host} if trial.host != Trial.host else {}
    if trial.tools != Trial.tools:
        # As for saved runs, an edit to a neighbour's body voids nothing.
        rest |= {"bodies": (), "tools": _SESSION_WORDING, "files": trial.files}
    record = _Record("Trial", prompt=trial.prompt, target=trial.skill_name, **listed, **rest)
    return _key(backend, record, repeat)


def completion_key(backend: Backend, asked: CompletionRequest, repeat: int) -> str:
    limits = {"schema": asked.schema, "max_tokens": asked.max_tokens}
    return _key(backend, _Record("Question", prompt=asked.prompt, system=asked.system, **limits), repeat)


def task_key(backend: Backend, digest: str, twin: int, repeat: int) -> str:
    """The key of one run of a task. `twin` counts the earlier cases that have the same `task_digest`."""
    return _key(backend, (digest, twin), repeat)


def task_digest(task: Task) -> str:
    """A hash of all that the model is given, which leaves out the frontmatter."""
    rest = {"tools": task.tools, "system": task.system, "steps": task.steps}
    record = _Record("Task", turns=task.turns, skill=None, inputs=(), **rest)
    skill = task.skill and (task.skill.main.body, _files(task.skill.others))
    return hashlib.sha256(json.dumps([ascii(record), skill, _files(task.inputs)]).encode()).hexdigest()


def _key(backend: Backend, request: object, repeat: int | str) -> str:
    return hashlib.sha256(ascii((backend.name, backend.identity, request, repeat)).encode()).hexdigest()


def _entries(entries: Iterable[ListingEntry]) -> tuple[_Record, ...]:
    return tuple(_Record("Entry", name=entry.name, description=entry.description) for entry in entries)


def _files(files: Iterable[File]) -> list[tuple[str, bool, str]]:
    return [(file.path, file.executable, hashlib.sha256(file.data).hexdigest()) for file in files]
