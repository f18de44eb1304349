"""Finding a rubric, and reading it with whatever it extends."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml
from msgspec.structs import replace

from skilldoctor.checks.finding import Severity
from skilldoctor.scoring.nodes import RubricError, child, convert, entries, merged, walk
from skilldoctor.scoring.schema import Rubric, reweighted
from skilldoctor.scoring.soundness import mistakes
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.yaml_causes import compose_typed
from skilldoctor.skill.yamlnodes import errors_in, key_text
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import bundled
from skilldoctor.util.text import decode_saved

_DEDUCTIONS = {Severity.ERROR: 1.0, Severity.WARNING: 0.5, Severity.NOTE: 0.25}
_REPLACED_WHOLE = ("grades", "readiness", "levels", "rules")
_NOT_INHERITED = ("id", "title", "title_zh", "extends")
_MOST_BASES = 10


@dataclass(frozen=True)
class _Read:
    rubric: Rubric
    root: yaml.Node
    sources: dict[Path, bytes]


_read_before: dict[Path, _Read] = {}


def rubric_names() -> tuple[str, ...]:
    """The names of the bundled rubrics, the default first."""
    return tuple(sorted(_bundled(""), key=lambda name: name != "default"))


def domain_names() -> tuple[str, ...]:
    return tuple(_bundled("domains"))


def load_rubric(name_or_path: str) -> Rubric:
    return _read(_locate(name_or_path, "rubric", _bundled(""))).rubric


def load_domain(name_or_path: str) -> Rubric:
    return _read(_locate(name_or_path, "domain", _bundled("domains"))).rubric


@cache
def _bundled(folder: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted((bundled("rubrics") / folder).glob("*.yaml"))}


def _locate(name: str, kind: str, known: dict[str, Path], folder: Path = Path()) -> Path:
    if name in known:
        return known[name]
    path = Path(os.path.abspath(folder / os.path.expanduser(name)))
    if os.path.isfile(path):
        return path
    if name.lower() in known:
        return known[name.lower()]
    if path.suffix:
        raise UserError(f"there is no such {kind} file", path)
    raise UserError(f"there is no {kind} named {name}. Choose from: {', '.join(known)}, or give a YAML file")


def _read(path: Path, extended_by: tuple[Path, ...] = ()) -> _Read:
    known = _read_before.get(path)
    if known and all(os.path.isfile(file) and read_regular(file) == data for file, data in known.sources.items()):
        return known
    data = read_regular(path)
    own = _parse(data, path)
    try:
        base = _base(own, path, extended_by)
        root = merged(_inherited(base.root), own, _REPLACED_WHOLE) if base else own
        rubric: Rubric = convert(root, Rubric, "a rubric")
        if mistake := _first(rubric, root, own):
            raise mistake
    except RubricError as error:
        raise UserError(error.cause, path, _line(error, own) or 1) from None
    if path.parent not in (bundled("rubrics"), bundled("rubrics") / "domains"):
        # Or the scores of an edited copy would be ranked with those of the original.
        rubric = replace(rubric, id=f"{rubric.id}-custom") if rubric.id in rubric_names() else rubric
    rubric = replace(reweighted(rubric, rubric.weights), deductions=_DEDUCTIONS | rubric.deductions)
    _read_before[path] = _Read(rubric, root, {**(base.sources if base else {}), path: data})
    return _read_before[path]


def _parse(data: bytes, path: Path) -> yaml.MappingNode:
    try:
        # Our own files are UTF-8, so a command that reads no others does not wait for the detector.
        text = data.decode() if path.is_relative_to(bundled("rubrics")) else decode_saved(data)
    except UnicodeDecodeError as error:
        raise UserError("this file is not UTF-8 text", path, data.count(b"\n", 0, error.start) + 1) from error
    with errors_in(path):
        root = compose_typed(text)
    if not isinstance(root, yaml.MappingNode):
        raise UserError("expected a rubric, with `pillars` or `extends`", path, 1)
    if not any(key_text(key) == "id" for key, _ in root.value):
        name = "".join(letter if letter.isalnum() else "-" for letter in path.stem[:100]).strip("-") or "custom"
        root.value.append((yaml.ScalarNode("", "id"), yaml.ScalarNode("", name)))
    return root


def _base(own: yaml.Node, path: Path, extended_by: tuple[Path, ...]) -> _Read | None:
    if (node := child(own, "extends")) is None:
        return None
    try:
        file = _locate(convert(node, str, "extends"), "rubric", _bundled("") | _bundled("domains"), path.parent)
    except UserError as error:
        raise RubricError(str(error), node) from None
    if file in (path, *extended_by) or len(extended_by) >= _MOST_BASES:
        raise RubricError("a rubric cannot extend itself, even through others", node)
    return _read(file, (path, *extended_by))


def _inherited(root: yaml.Node) -> yaml.Node:
    return yaml.MappingNode("", [pair for name, pair in entries(root).items() if name not in _NOT_INHERITED])


def _first(rubric: Rubric, root: yaml.Node, own: yaml.Node) -> RubricError | None:
    """A clash with the rubric that this one extends is told at its place in this file."""
    first = None
    for mistake in mistakes(rubric, root):
        if _line(mistake, own):
            return mistake
        first = first or mistake
    return first


def _line(mistake: RubricError, own: yaml.Node) -> int | None:
    mark = mistake.node.start_mark if mistake.node else None
    return mistake.line if mark and any(node.start_mark is mark for node in walk(own)) else None
