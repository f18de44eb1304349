"""A round: a folder of tasks for any agent to answer, and the answers in it.

Nothing in an open round holds the answer key or says where it is. Even the ids of the cases stay out, since a name
such as `refuses-fake-token` is a hint.
"""

import os
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec

from skilldoctor.backends.base import CallError, Task, TaskResult
from skilldoctor.backends.budget import Usage
from skilldoctor.backends.claude_code.project import changed_files, write_files
from skilldoctor.bench.paired_run import Answers, Pairing, Slot
from skilldoctor.bench.result import Arm, BenchResult, counted_rates
from skilldoctor.bench.tasks import case_fingerprint
from skilldoctor.checks.security.redact import redact
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.skill.spans import readable
from skilldoctor.specs.model import EvalCase
from skilldoctor.specs.source import decode_source
from skilldoctor.util.atomic import write_atomically
from skilldoctor.util.errors import UserError, describe

MANIFEST, RESULT = "round.json", "result.json"
TASK, ANSWER, RECORD = "task.md", "answer.md", "run.json"
WORK_FOLDER, SKILL_FOLDER = "work", "skill"

Stored = TypeVar("Stored")

# An answer may be an agent's terminal output, sent to a file.
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_README = f"""\
# A round of tasks

Each folder that holds a {TASK} is one task. Start a fresh agent in each, and tell it to follow {TASK}. Give every agent
the same model and tools, and only its own folder. The agents under baseline/ must not have the skill installed.

Then mark the answers: skilldoctor bench SKILL --grade THIS_FOLDER

A task may also hold a {RECORD} with what its run took, or with why it failed:

    {{"input_tokens": 1200, "output_tokens": 340, "cost_usd": 0.006, "seconds": 8.5}}
    {{"error": "timed out"}}
"""


@dataclass(frozen=True)
class Round:
    """A round's manifest."""

    schema: Literal[1]
    id: str
    skill: str
    hash: str
    runs: Annotated[int, msgspec.Meta(ge=1, le=100)]
    cases: tuple[str, ...]
    """The fingerprint of each case's prompt and inputs."""


@dataclass(frozen=True)
class _Record:
    input_tokens: Annotated[int, msgspec.Meta(ge=0)] | None = None
    output_tokens: Annotated[int, msgspec.Meta(ge=0)] | None = None
    cost_usd: Annotated[float, msgspec.Meta(ge=0)] | None = None
    seconds: Annotated[float, msgspec.Meta(ge=0)] | None = None
    error: str | None = None


@dataclass(frozen=True)
class _Saved:
    schema: Literal[1]
    result: BenchResult


def require_free(folder: Path, skill: Skill) -> None:
    """Refuse a folder that cannot hold a new round. Call this before any money is spent."""
    if not skill.loose and Path(os.path.realpath(folder)).is_relative_to(os.path.realpath(skill.folder)):
        raise UserError("a round inside the skill's folder would lead both arms to the skill and its cases", folder)
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError("a round needs a new or empty folder, so that no task meets an earlier answer", folder)


def prepare(folder: Path, skill: Skill, pairing: Pairing) -> Round:
    """Write a new round, with a task folder for each slot."""
    require_free(folder, skill)
    prints = tuple(map(case_fingerprint, pairing.cases))
    made = Round(1, secrets.token_hex(16), readable(skill.name), skill.hash, pairing.runs, prints)
    for slot in pairing.slots:
        task, place = pairing.task(*slot[:2]), task_folder(folder, slot)
        _write(place, [File(name, text.encode("utf-8", "replace")) for name, text in _instructions(task).items()])
        _write(place / WORK_FOLDER, task.inputs)
        if task.skill:
            _write(place / SKILL_FOLDER, [replace(task.skill.main, path=SKILL_FILE), *task.skill.others])
    # The manifest goes last: a round that has one is whole.
    _write(folder, [File("README.md", _README.encode()), File(MANIFEST, _encode(made))])
    return made


def task_folder(folder: Path, slot: Slot) -> Path:
    index, arm, repeat = slot
    return folder / arm.value / f"case-{index + 1:02}" / f"run-{repeat + 1}"


def open_round(folder: Path) -> Round:
    if not os.path.isfile(folder / MANIFEST):
        raise UserError(f"this is not a round: it has no {MANIFEST}. `skilldoctor bench --prepare` writes one", folder)
    return _decode(folder / MANIFEST, Round)


def cases_of(opened: Round, cases: Sequence[EvalCase], folder: Path) -> list[EvalCase]:
    """The spec's cases in the round's order. Assertions may have changed since it was prepared, and prompts may not."""
    by_print: dict[str, list[EvalCase]] = {}
    for case in cases:
        by_print.setdefault(case_fingerprint(case), []).append(case)
    for index, wanted in enumerate(opened.cases):
        if opened.cases[: index + 1].count(wanted) > len(by_print.get(wanted, ())):
            raise UserError(
                f"the spec has no case with the prompt and inputs of case-{index + 1:02}. Name the spec that this "
                "round was prepared from with --spec, or prepare a new round",
                folder,
            )
    if not opened.cases:
        raise UserError("this round has no cases", folder / MANIFEST)
    return [by_print[wanted].pop(0) for wanted in opened.cases]


def read_answers(folder: Path, pairing: Pairing) -> Answers:
    return {slot: _read_answer(task_folder(folder, slot), pairing.task(*slot[:2])) for slot in pairing.slots}


def write_answers(folder: Path, answers: Answers) -> None:
    for slot, work in answers.items():
        place = task_folder(folder, slot)
        if isinstance(work, CallError):
            _write(place, [File(RECORD, _encode(_Record(error=str(work))))])
        elif work:
            record = _Record(work.usage.input_tokens, work.usage.output_tokens, work.usage.cost_usd, work.seconds)
            replies = [File(_numbered(ANSWER, turn), reply.encode()) for turn, reply in enumerate(work.replies)]
            _write(place, [*replies, File(RECORD, _encode(record))])
            _write(place / WORK_FOLDER, work.files)


def save_result(folder: Path, result: BenchResult) -> None:
    """Write the result, with secrets masked. It holds the assertions, so it belongs only in a round that is over."""
    write_atomically(folder / RESULT, _encode(_masked(msgspec.to_builtins(_Saved(1, result)))), follow_links=False)


def load_result(folder: Path) -> BenchResult:
    path = folder if folder.is_file() else folder / RESULT
    if not path.exists():
        open_round(folder)
        raise UserError("this round has no result yet. `--grade` saves one when no answer is missing", folder)
    result = _decode(path, _Saved).result
    for case in result.cases:
        sizes = {len(run.marks) for arm in Arm for run in case.runs(arm) if run.marks}
        if len(sizes) > 1 or not (case.turns and case.with_skill and case.baseline):
            raise UserError(f"this file is damaged: the runs of `{case.id}` do not agree", path)
    counted_rates(result.cases)
    return result


def _instructions(task: Task) -> dict[str, str]:
    """Later turns have files of their own, so that the first answer is not written with them in view."""
    steps = [f"Work in the folder {WORK_FOLDER}/, and save any files there. Read nothing outside this task's folder."]
    if task.inputs:
        steps.append(f"The user's files are in {WORK_FOLDER}/: " + ", ".join(file.path for file in task.inputs))
    if task.skill:
        steps.append(f"Read {SKILL_FOLDER}/{SKILL_FILE} first, and follow it where it applies.")
    files = {}
    for turn, prompt in enumerate(task.turns):
        own = [*(steps if turn == 0 else ()), f"Write your whole reply to {_numbered(ANSWER, turn)}, beside this file."]
        if turn + 1 < len(task.turns):
            own.append(f"Only after that, open {_numbered(TASK, turn + 1)} for what the user says next.")
        parts = [
            "# Task",
            "\n".join(f"- {each}" for each in own),
            "" if turn else task.system,
            "# The user says",
            prompt,
        ]
        files[_numbered(TASK, turn)] = "\n\n".join(filter(None, parts)).rstrip() + "\n"
    return files


def _numbered(name: str, turn: int) -> str:
    return name.replace(".", f"-{turn + 1}.") if turn else name


def _read_answer(place: Path, task: Task) -> TaskResult | CallError | None:
    record = _decode(place / RECORD, _Record) if os.path.lexists(place / RECORD) else _Record()
    if record.error:
        return CallError(record.error)
    try:
        replies = [_reply(place, turn, task.inputs) for turn in range(len(task.turns))]
        files = changed_files(place / WORK_FOLDER, task.inputs) if (place / WORK_FOLDER).is_dir() else ()
    except UserError as error:
        return CallError(str(error))
    except CallError as error:
        return error
    # An empty file is a placeholder, unless a record says that the run did take place.
    answered = all(reply is not None and (reply.strip() or record != _Record()) for reply in replies)
    if not answered and not (files and len(replies) == 1):
        return None
    usage = Usage(record.input_tokens, record.output_tokens, record.cost_usd)
    files = tuple(replace(file, path=readable(file.path)) for file in files)
    return TaskResult(tuple(reply or "" for reply in replies), files, usage, record.seconds)


def _reply(place: Path, turn: int, inputs: Sequence[File]) -> str | None:
    """Agents do not always keep to the letter of a name, or to the folder."""
    wanted = re.compile(re.escape(_numbered(ANSWER, turn).removesuffix("md")) + "(md|txt)", re.IGNORECASE)
    given = {place / WORK_FOLDER / file.path for file in inputs}
    for folder in filter(Path.is_dir, (place, place / WORK_FOLDER)):
        for path in sorted(folder.iterdir()):
            if wanted.fullmatch(path.name) and path not in given:
                if path.is_symlink():
                    raise UserError("this is a link, which was not followed", path)
                return _COLOUR.sub("", decode_source(path, read_regular(path)).text)
    return None


def _write(folder: Path, files: Sequence[File]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_files(files, folder)
    except OSError as error:
        raise UserError(f"cannot write the round: {describe(error)}", error.filename or folder) from error


def _encode(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def _decode(path: Path, kind: type[Stored]) -> Stored:
    try:
        data = path.read_bytes() if kind is _Saved and path.is_file() else read_regular(path)
        return msgspec.json.decode(decode_source(path, data).text, type=kind, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        newer = "$.schema" in str(error)
        cause = "another version of skilldoctor wrote this file" if newer else f"cannot read this file: {error}"
        raise UserError(cause, path) from error


def _masked(value: object, key: str = "") -> object:
    if isinstance(value, dict):
        return {name: _masked(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(item) for item in value]
    return redact(value) if isinstance(value, str) and key != "hash" else value
