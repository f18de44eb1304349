"""The bundled case sets, which `--spec` takes by name."""

from dataclasses import dataclass
from pathlib import Path

from skilldoctor.skill.load import read_regular
from skilldoctor.specs.finding import load_spec
from skilldoctor.specs.model import Case
from skilldoctor.specs.source import decode
from skilldoctor.util.paths import bundled


@dataclass(frozen=True)
class Library:
    """A set of cases that comes with skilldoctor."""

    name: str
    title: str
    cases: tuple[Case, ...]
    path: Path


def libraries() -> list[Library]:
    return [Library(name, _title(path), load_spec(path).cases, path) for name, path in _case_set_paths().items()]


def library_path(name: str) -> Path | None:
    return _case_set_paths().get(name)


def case_set_folder() -> Path:
    return bundled("eval_specs") / "libraries"


def _case_set_paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(case_set_folder().glob("*.yaml"))}


def _title(path: Path) -> str:
    root = decode(path, read_regular(path)).root
    return (root.text_of("title") if root else None) or path.stem
