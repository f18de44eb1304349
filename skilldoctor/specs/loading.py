"""Loading specs: by path, from a skill's folder or frontmatter, or by the name of a bundled case set."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.skill.load import SKIPPED_FOLDERS, main_file_in, read_regular
from skilldoctor.skill.snapshot import PROPOSAL_SUFFIX, File, Skill
from skilldoctor.specs.builder import SpecBuilder
from skilldoctor.specs.inputs import InputReader, is_inside, real_path
from skilldoctor.specs.model import EvalCase, Spec
from skilldoctor.specs.places import EVALS, places_elsewhere
from skilldoctor.specs.plugin_cases import CASE_FILES, case_files, is_plugin_case, read_plugin_case
from skilldoctor.specs.reader import NotASpec, owning_skill, read_file
from skilldoctor.specs.rows import read_case
from skilldoctor.specs.source import FORMATS, decode_source, read_yaml
from skilldoctor.specs.words import RESULT
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.paths import bundled

MAX_FOLDER_DEPTH = 3

_SPEC_NAME = re.compile(r"trigger|eval|spec|quer(y|ies)|prompt|cases|activation|routing", re.IGNORECASE)
_OTHER_NAME = re.compile(r"result|report|benchmark|grading|config|schema|rubric|metadata|\blog", re.IGNORECASE)
_SPEC_WORDS = re.compile(
    rb"should.?(not.?)?trigger|expected.?(trigger|skill)|^(trigger|pass|decoys):|[\"'](trigger|evals|assert\w*)[\"']",
    re.IGNORECASE | re.MULTILINE,
)
_SPEC_FOLDER = re.compile(r"trigger.*|scenarios|cases|specs", re.IGNORECASE)
_DATA_FOLDER = re.compile(r"\..*|results?|fixtures?|files|inputs?|outputs?|runs|iteration.*", re.IGNORECASE)


def load_spec(path: Path, skill_name: str | None = None, *, skill_folder: Path | None = None) -> Spec:
    """Load a spec file, or a folder of them. Cases may take inputs from `skill_folder`, by default the spec's skill."""
    if not os.path.lexists(path):
        raise UserError("no such spec", path)
    if path.name in CASE_FILES and is_plugin_case(path.parent):
        path = path.parent
    if not os.path.isdir(path):
        return read_file(decode_source(path, read_regular(path)), skill_name, skill_folder).spec()
    skill_folder = skill_folder or owning_skill(path / "spec")
    if skill_folder and real_path(path) == real_path(skill_folder):
        path /= EVALS
    found = read_folder(path, skill_name or (skill_folder.name if skill_folder else None), skill_folder, path)
    if not found.sources:
        raise UserError("this folder holds no spec", path)
    return found.spec()


def find_spec(skill_folder: Path, skill_name: str, extra_folders: Sequence[Path] = ()) -> Spec | None:
    """Load a skill's evals/ folder. What that lacks, prompts or cases, comes from a file or folder of its name."""
    found = read_folder(skill_folder / EVALS, skill_name, skill_folder, skill_folder)
    for path in _named_files(skill_folder, skill_name, extra_folders):
        if not (found.rows and found.cases) and os.path.lexists(path):
            if os.path.isdir(path) and path.name == skill_name:
                other = read_folder(path, skill_name, skill_folder, path)
            else:
                other = read_file(decode_source(path, read_regular(path)), skill_name, skill_folder)
            other.rows = [] if found.rows else other.rows
            if found.cases:
                other.cases, other.case_fault = [], None
            if other.rows or other.cases or other.case_fault or not found.sources:
                found.absorb(other)
    return found.spec() if found.sources else None


def spec_locations(skill_folder: Path, skill_name: str, extra_folders: Sequence[Path] = ()) -> list[Path]:
    """Every path whose change, arrival or loss could change what `find_spec` gives. Some do not exist."""
    evals = skill_folder / EVALS
    try:
        own = list(_candidates(evals)) if is_inside(evals, skill_folder) else []
    except UserError:
        own = []
    watched = [evals]
    for path in own:
        watched += [path.parent, path, *([path / "graders", *case_files(path)] if os.path.isdir(path) else [])]
    named = _named_files(skill_folder, skill_name, extra_folders)
    inside = [path for folder in named if os.path.isdir(folder) for path in sorted(folder.glob("*"))]
    return list(dict.fromkeys([*watched, *named, *inside]))


def read_folder(folder: Path, skill_name: str | None, skill_folder: Path | None, within: Path) -> SpecBuilder:
    """Merge the specs in a folder. No file is read through a link that leaves `within`."""
    read: dict[Path, SpecBuilder | UserError] = {}
    for path in _candidates(folder):
        try:
            if not is_inside(path, within):
                raise UserError("this link leads outside the skill's folder. To use it, name it with --spec", path)
            if os.path.isdir(path):
                read[path] = read_plugin_case(path, skill_name, skill_folder, within)
            elif found := _read_if_spec(path, skill_name, skill_folder):
                read[path] = found
        except UserError as error:
            read[path] = error
    inputs = {path for found in read.values() if isinstance(found, SpecBuilder) for path in found.inputs.read}
    merged = SpecBuilder(folder)
    for path, outcome in read.items():
        if real_path(path) in inputs:
            if isinstance(outcome, SpecBuilder) and _SPEC_NAME.search(path.stem):
                raise UserError("a case lists this spec as an input, which would hand over the answers", path)
            continue
        if isinstance(outcome, UserError):
            raise outcome
        merged.absorb(outcome)
    return merged


def _read_if_spec(path: Path, skill_name: str | None, skill_folder: Path | None) -> SpecBuilder | None:
    """A file that gives no spec is passed over, unless its name or its words say that it was meant as one."""
    named_otherwise = path.stem != skill_name and bool(_OTHER_NAME.search(path.stem.replace(skill_name or "\0", "")))
    named = not named_otherwise and (path.stem == skill_name or bool(_SPEC_NAME.search(path.stem)))
    data = b""
    try:
        data = read_regular(path)
        source = decode_source(path, data)
        is_empty = source.root is None
    except UserError:
        if named or (_SPEC_WORDS.search(data.replace(b"\0", b"")) and not named_otherwise):
            raise
        return None
    if is_empty and not named:
        return None
    try:
        return read_file(source, skill_name, skill_folder)
    except NotASpec:
        meant = named and ("trigger" in path.stem.lower() or _SPEC_WORDS.search(data))
        if meant and not is_empty and not any(f'"{key}"' in source.text for key in RESULT):
            raise
        return None


def _candidates(folder: Path, depth: int = 0, *, files: bool = True) -> Iterator[Path]:
    """Files that may be specs, and then the folders that are cases of `claude plugin eval`."""
    if is_plugin_case(folder):
        yield folder
        return
    if not os.path.isdir(folder):
        return
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise UserError(f"cannot read this folder: {describe(error)}", folder) from error
    folders = [entry for entry in entries if os.path.isdir(entry)]
    for entry in entries if files else ():
        # Editors and Excel keep lock files beside the one that is open.
        if entry.suffix.lower() in FORMATS and not entry.name.startswith((".", "~$")) and entry not in folders:
            yield entry
    for entry in folders if depth < MAX_FOLDER_DEPTH else ():
        holds_data = entry.name in SKIPPED_FOLDERS or _DATA_FOLDER.fullmatch(entry.name)
        if not holds_data and (is_plugin_case(entry) or not os.path.islink(entry)):
            yield from _candidates(entry, depth + 1, files=files and bool(_SPEC_FOLDER.fullmatch(entry.name)))


def _named_files(skill_folder: Path, skill_name: str, extra_folders: Sequence[Path]) -> list[Path]:
    """The files and folders elsewhere that would hold this skill's spec, by their names."""
    if Path(skill_name).name != skill_name:
        return []
    named = [
        folder / (skill_name + suffix)
        for folder in places_elsewhere(skill_folder, extra_folders)
        for suffix in (*FORMATS, "")
    ]
    return [
        path
        for path in dict.fromkeys(named)
        if path != skill_folder and (path.name != skill_name or not os.path.isfile(path))
    ]


def is_spec_file(path: Path) -> bool:
    """Whether a path that a user gave is a spec, and not a skill or a proposal."""
    name = path.name.removesuffix(PROPOSAL_SUFFIX)
    return os.path.isfile(path) and not File(name).is_markdown and main_file_in(path.parent) != name


def frontmatter_cases(skill: Skill) -> tuple[EvalCase, ...]:
    """The cases under `tests`, which are read even when another field's YAML is broken."""
    field = skill.frontmatter.get("tests")
    if field is None:
        return ()
    text = skill.main.text[field.key_span.start : field.span.end] + "\n"
    tests = read_yaml(text, skill.file, field.line).get("tests")
    # Some authors name their test files under this key.
    rows = [row for row in tests.items if row.is_map] if tests and tests.is_list else []
    into = SpecBuilder(skill.file, inputs=InputReader(skill.folder))
    for row in rows:
        if skill.loose and row.get("files", "input_files"):
            raise row.error("a skill that is a single file has no folder to take inputs from")
        read_case(row, into, substrings=True)
    if into.case_fault:
        raise into.case_fault
    return into.spec().cases


@dataclass(frozen=True)
class CaseSet:
    """A set of cases that comes with skilldoctor."""

    name: str
    title: str
    cases: tuple[EvalCase, ...]
    path: Path


def case_sets() -> list[CaseSet]:
    return [CaseSet(name, _title(path), load_spec(path).cases, path) for name, path in _case_set_paths().items()]


def case_set_path(name: str) -> Path | None:
    return _case_set_paths().get(name)


def case_set_folder() -> Path:
    return bundled("eval_specs") / "libraries"


def _case_set_paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(case_set_folder().glob("*.yaml"))}


def _title(path: Path) -> str:
    root = decode_source(path, read_regular(path)).root
    return (root.text_of("title") if root else None) or path.stem
