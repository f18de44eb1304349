"""The cases of `claude plugin eval`: a folder each, with prompt.md and graders/*.md, or case.yaml, or both."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.skill import frontmatter
from skilldoctor.skill.load import read_regular
from skilldoctor.specs.assertions import make_assertion
from skilldoctor.specs.builder import PromptRow, SpecBuilder
from skilldoctor.specs.graders import Assertion, Exists, Pattern, UnsupportedPattern, search
from skilldoctor.specs.inputs import InputReader, is_inside
from skilldoctor.specs.model import EvalCase, Prompt
from skilldoctor.specs.nodes import SpecNode
from skilldoctor.specs.source import decode_source, read_yaml
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import one_line

CASE_FILES = ("prompt.md", "case.yaml")


@dataclass(frozen=True)
class _Grader:
    settings: SpecNode
    name: str
    body: str = ""


class _Unsupported(Exception):
    """The grader is sound for its own tool, and looks at something that a paired run here does not have."""


def is_plugin_case(folder: Path) -> bool:
    return os.path.isfile(folder / "case.yaml") or (
        os.path.isfile(folder / "prompt.md") and os.path.isdir(folder / "graders")
    )


def plugin_case_of(file: Path) -> Path | None:
    """The case that this file is a part of."""
    return next((folder for folder in file.parents[:2] if is_plugin_case(folder) and file in case_files(folder)), None)


def case_files(folder: Path) -> list[Path]:
    graders = sorted((folder / "graders").glob("*.md"))
    return [*(folder / name for name in CASE_FILES if os.path.lexists(folder / name)), *graders]


def read_plugin_case(folder: Path, skill_name: str | None, skill_folder: Path | None, within: Path) -> SpecBuilder:
    """Read one case folder. No file is read through a link that leaves `within`."""
    into = SpecBuilder(folder.parent, skill_name, InputReader(skill_folder), sources=case_files(folder))
    parts = {path: _read(path, within) for path in into.sources}
    own = [parts.pop(folder / name) for name in CASE_FILES if folder / name in parts]
    maps = [found for top, _, _ in own for found in (top, top.get("execution"), top.get("context")) if found]

    def setting(key: str) -> SpecNode | None:
        return next((found for settings in maps if (found := settings.get(key))), None)

    written = setting("prompt")
    text = own[0][1] or (written.text() if written else "")
    if not text:
        raise own[0][0].error("this case has no prompt")
    listed = setting("graders")
    graders = [_Grader(item, item.text_of("name") or "") for item in (listed.items if listed else ())]
    graders += [_Grader(settings, path.stem, body) for path, (settings, body, _) in parts.items() if settings.fields]
    if not graders:
        raise own[0][0].error("this case has no graders")
    assertions = _read_graders(graders, text, own[0][2] if own[0][1] or not written else written, into)
    if assertions and (setup := setting("scaffold_script") or setting("history_file")):
        into.note(f"this case needs its `{setup.key}`, which is never used here, so its graders are left out", setup)
    elif assertions:
        folders, name, expected = setting("add_dirs"), setting("name"), setting("expected_outcome")
        files, missing = into.read_inputs(folders if folders and folders.is_list else None)
        title = one_line(name.text()) if name else folder.name
        into.cases.append(EvalCase(title, text, tuple(assertions), files, expected.text() if expected else "", missing))
    return into


def _read(path: Path, within: Path) -> tuple[SpecNode, str, SpecNode]:
    """A file's settings, its Markdown if it has any, and the place where that begins."""
    if not is_inside(path, within):
        raise UserError("this link leads outside the folder, so it is not read", path)
    text = decode_source(path, read_regular(path)).text.replace("\r\n", "\n")
    if path.suffix != ".md":
        settings = read_yaml(text, path, 1)
        return settings, "", settings
    head = frontmatter.parse(text)
    if head.opening and not head.closing:
        raise UserError("the frontmatter has no closing `---`", path, 1)
    first_line = text.count("\n", 0, head.span.start) + 1
    body = text[head.body_start :].lstrip()
    start = read_yaml("", path, text.count("\n") - body.count("\n") + 1)
    return read_yaml(head.span.of(text), path, first_line), body.rstrip(), start


def _read_graders(graders: list[_Grader], prompt: str, at: SpecNode, into: SpecBuilder) -> list[Assertion]:
    assertions = []
    for grader in graders:
        settings = grader.settings
        kind = settings.text_of("type")
        if kind is None:
            raise settings.error("this grader has no `type`")
        try:
            if kind == "tool_used" and settings.text_of("tool") == "Skill":
                side = _trigger_side(settings, into.skill_name)
                if side is not None:
                    into.rows.append(PromptRow(Prompt(prompt, side), at, at))
            else:
                assertions.append(_assertion(kind, grader))
        except _Unsupported as reason:
            into.note(f"this grader is left out: {reason}", settings)
    return assertions


def _trigger_side(grader: SpecNode, skill_name: str | None) -> bool | None:
    """None when the grader is about another skill, or allows both outcomes."""
    if match := grader.get("input_match"):
        if not skill_name:
            raise match.error("this grader names the skill that should load, so the case needs the skill's name")
        # The pattern is run on the tool's input, where a plugin's skill has the plugin's name before its own.
        plugins = re.findall(r"([\w-]+)\\?:", match.text())[:20]
        names = (skill_name, *(f"{plugin}:{skill_name}" for plugin in ("plugin", *plugins)))
        calls = (json.dumps({"skill": name}, separators=(",", gap)) for name in names for gap in (":", ": "))
        try:
            if not any(search(match.text(), call) for call in calls):
                return None
        except UserError as error:
            raise _unless_broken(match, error) from error
    least, most = grader.get("min"), grader.get("max")
    if most and most.number() == 0:
        return False
    return True if least is None or least.number() > 0 else None


def _assertion(kind: str, grader: _Grader) -> Assertion:
    settings = grader.settings
    if kind == "file_exists" and (path := settings.text_of("path")):
        absent = bool(settings.get("exists")) and not settings.flag("exists")
        return make_assertion(Exists(), absent, settings, grader.name, path)
    if kind == "llm" and (criteria := settings.text_of("criteria") or grader.body):
        focus = settings.get("focus")
        return Assertion(criteria.strip(), file=focus.text_of("path") if focus else None)
    if kind == "regex" and (source := settings.text_of("pattern") or grader.body):
        return _pattern(source, grader)
    if kind in ("file_exists", "llm", "regex"):
        raise settings.error(f"this `{kind}` grader does not say what to check")
    raise _Unsupported(f"`{kind}` has no counterpart here")


def _pattern(source: str, grader: _Grader) -> Assertion:
    settings = grader.settings
    target, mode = settings.get("target"), settings.text_of("match") or "contains"
    file = target.text_of("path") if target else None
    if target and not file and target.node.value != "last_message":
        raise _Unsupported("only the reply and the files that a run writes are graded here")
    if mode not in ("contains", "not_contains"):
        raise _Unsupported(f"`match: {mode}` has no counterpart here")
    # These are JavaScript's patterns, whose flags are off unless they are named.
    off = "".join(flag for flag in "ims" if flag not in (settings.text_of("flags") or ""))
    at = settings.get("pattern") or settings
    try:
        return make_assertion(
            Pattern(f"(?-{off}){source}" if off else source), mode != "contains", at, grader.name, file
        )
    except UserError as error:
        raise _unless_broken(at, error) from error


def _unless_broken(at: SpecNode, error: UserError) -> Exception:
    """Look-around is no fault in a file written for another tool, and should not cost the author the other cases."""
    return _Unsupported(error.cause) if isinstance(error, UnsupportedPattern) else at.error(error.cause)
