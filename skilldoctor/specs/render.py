"""Writing a spec as YAML in the shape that the docs teach."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from skilldoctor.skill.snapshot import File
from skilldoctor.specs.graders import Assertion, Contains, Exists, Json, Number, Pattern
from skilldoctor.specs.model import EvalCase, Prompt, PromptOrigin, Spec
from skilldoctor.util.text import printable

_NEEDS_ESCAPE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")
_WORDS_OF_YAML = ("true", "false", "null", "yes", "no", "on", "off", "y", "n")


def render_spec(spec: Spec, note: str = "") -> str:
    """The spec as YAML, with `note` as a comment at the top. Paths are written relative to `spec.path`."""
    blocks = [
        [f"# {_NEEDS_ESCAPE.sub(' ', printable(line))}".rstrip() for line in note.splitlines()],
        list(_settings(spec)),
        _list("decoys", [{"name": d.name, "description": d.description} for d in spec.decoys]) if spec.decoys else [],
        ["trigger:", *_indented(_sides(spec))] if spec.prompts or not spec.cases else [],
        _list("pass", [_case(case, spec) for case in spec.cases]) if spec.cases else [],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def scalar(text: str, *, quote: str = "", ascii_only: bool = False) -> str:
    """One line that every YAML parser reads back as this text: bare if it can be, unless `quote` asks otherwise."""
    if _NEEDS_ESCAPE.search(text) or (ascii_only and not text.isascii()):
        quote = '"'
    elif not quote:
        bare = text[:1].isalpha() and text.lower() not in _WORDS_OF_YAML and not re.search(r":\s|\s#|[:\s]$", text)
        if bare:
            return text
        quote = "'" if "\\" in text or '"' in text else '"'
    if quote == "'":
        return "'" + text.replace("'", "''") + "'"
    escaped = _NEEDS_ESCAPE.sub(_escape, json.dumps(text, ensure_ascii=False))
    return re.sub(r"[^\x00-\x7f]", _escape, escaped) if ascii_only else escaped


def _escape(character: re.Match[str]) -> str:
    code = ord(character[0])
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


class Unquoted(str):
    """Text that is written as it stands, without quotes: a label, a number, or ready-made YAML."""


def _shared_origin(spec: Spec) -> PromptOrigin:
    """The origin that the top of the file gives. A draft whose prompts name none is a model's."""
    origins = {prompt.origin for prompt in spec.prompts}
    if spec.draft and origins <= {PromptOrigin.AUTHOR}:
        return PromptOrigin.MODEL
    return next(iter(origins)) if len(origins) == 1 and min(origins).is_draft else PromptOrigin.AUTHOR


def _settings(spec: Spec) -> Iterator[str]:
    skill, shared = None, _shared_origin(spec)
    if spec.skill_path:
        try:
            skill = os.path.relpath(spec.skill_path, spec.path.parent) if spec.path else str(spec.skill_path)
        except ValueError:  # On another drive.
            skill = str(spec.skill_path)
    return _map(
        {
            "draft": shared != PromptOrigin.AUTHOR,
            "origin": shared.value if shared == PromptOrigin.SKILL else None,
            "skill_path": skill.replace(os.sep, "/") if skill else None,
            "name": spec.name,
            "description": spec.description,
            "model": spec.model,
            "runs": spec.runs,
        }
    )


def _sides(spec: Spec) -> list[str]:
    mixed = _shared_origin(spec) == PromptOrigin.AUTHOR
    return [
        *_list("positive", [_row(prompt, mixed) for prompt in spec.prompts if prompt.should_trigger]),
        *_list("negative", [_row(prompt, mixed) for prompt in spec.prompts if not prompt.should_trigger]),
    ]


def _row(prompt: Prompt, with_origin: bool) -> str | dict[str, Any]:
    origin = prompt.origin.value if with_origin and prompt.origin != PromptOrigin.AUTHOR else None
    return (
        {"prompt": prompt.text, "pinned": prompt.pinned, "origin": origin} if prompt.pinned or origin else prompt.text
    )


def _case(case: EvalCase, spec: Spec) -> dict[str, Any]:
    return {
        "id": case.id,
        "prompt": case.prompt,
        "files": [*(_input(file, spec) for file in case.files), *case.missing],
        "expected_output": case.expected,
        "assert": [_assertion(assertion) for assertion in case.assertions],
    }


def _input(file: File, spec: Spec) -> str | dict[str, Any]:
    """By name if the spec will find it under that name, and otherwise with its content."""
    folders = [folder for folder in (spec.path and spec.path.parent, spec.skill_path) if folder]
    if file.is_binary or any(os.path.isfile(folder / file.path) for folder in folders):
        return file.path
    return {"path": file.path, "content": file.text or Unquoted('""')}


def _assertion(assertion: Assertion) -> dict[str, Any]:
    fields: dict[str, Any] = {"desc": assertion.desc, "file": assertion.file}
    negated = assertion.negated
    match assertion.check:
        case Pattern(source):
            fields["not_pattern" if negated else "pattern"], negated = Unquoted(scalar(source, quote="'")), False
        case Contains(text):
            fields["not_contains" if negated else "contains"], negated = text, False
        case Number(value, tolerance, after):
            fields |= {"number": _number(value), "tolerance": tolerance and _number(tolerance), "after": after}
        case Json(path, equals, schema, tolerance):
            fields |= {"json": not (path or schema), "json_path": path, "tolerance": tolerance and _number(tolerance)}
            fields |= {"equals": equals and _json(equals), "schema": schema and _json(schema)}
        case Exists():
            fields["file_exists"] = fields.pop("file")
    return fields | {"not": negated, "required": assertion.required}


def _number(value: float) -> Unquoted:
    return Unquoted(repr(value).removesuffix(".0"))


def _json(text: str) -> Unquoted:
    return Unquoted(_NEEDS_ESCAPE.sub(_escape, json.dumps(json.loads(text), ensure_ascii=False)))


def _map(fields: dict[str, Any]) -> Iterator[str]:
    """Empty and false values are the defaults, and are left out."""
    for key, value in fields.items():
        if value:
            yield from _list(key, value) if isinstance(value, list) else _entry(f"{key}:", value)


def _list(key: str, items: list[Any]) -> list[str]:
    lines: list[str] = []
    for item in items:
        if isinstance(item, dict):
            first, *rest = list(_map(item)) or ["{}"]
            lines += [f"- {first}", *_indented(rest)]
        else:
            lines += _entry("-", item)
    return [f"{key}:", *_indented(lines)] if lines else [f"{key}: []"]


def _entry(lead: str, value: Any) -> list[str]:
    if isinstance(value, Unquoted) or not isinstance(value, str):
        return [f"{lead} {'true' if value is True else value}"]
    lines = value.removesuffix("\n").split("\n")
    tidy = all(line == line.rstrip() and not _NEEDS_ESCAPE.search(line.replace("\t", " ")) for line in lines)
    if len(lines) > 1 and tidy and lines[0][:1].strip() and lines[-1]:
        return [f"{lead} |" if value.endswith("\n") else f"{lead} |-", *_indented(lines)]
    return [f"{lead} {scalar(value)}"]


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" if line else "" for line in lines]
