"""The ready-made libraries of cases, which `--spec` takes by name."""

from dataclasses import dataclass
from pathlib import Path

from skilldoctor.skill.load import read_regular
from skilldoctor.specs import Case, load_spec
from skilldoctor.specs.source import decode
from skilldoctor.util.paths import bundled


@dataclass(frozen=True)
class Library:
    name: str
    title: str
    cases: tuple[Case, ...]
    path: Path


def libraries() -> list[Library]:
    return [Library(name, _title(path), load_spec(path).cases, path) for name, path in _paths().items()]


def library_path(name: str) -> Path | None:
    return _paths().get(name)


def _paths() -> dict[str, Path]:
    found = sorted((bundled("eval_specs") / "libraries").glob("*.yaml"))
    return {path.stem: path for path in found}


def _title(path: Path) -> str:
    root = decode(path, read_regular(path)).root
    return (root.text_of("title") if root else None) or path.stem
