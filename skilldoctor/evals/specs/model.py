"""An eval spec, whatever shape its file had."""

from dataclasses import dataclass, field
from pathlib import Path

from skilldoctor.errors import UserError
from skilldoctor.evals.graders import Assertion
from skilldoctor.hosts.listing import Entry
from skilldoctor.skill.snapshot import File


@dataclass(frozen=True)
class Prompt:
    text: str
    should_trigger: bool


@dataclass(frozen=True)
class Case:
    """One task for a paired run. It has at least one assertion, and its id is unique in its spec."""

    id: str
    prompt: str
    assertions: tuple[Assertion, ...]
    files: tuple[File, ...] = ()
    """Inputs for both arms, already read. Paths are relative and have no `..`."""
    expected: str = ""
    """The author's description of a good answer. For a judge only: it is part of the answer key."""
    missing: tuple[str, ...] = ()
    """Inputs that the spec names and the disk lacks. `Spec.notes` says so too."""


@dataclass(frozen=True)
class Spec:
    path: Path | None = None
    """The file or folder that was read. Of several, the first that has prompts."""
    prompts: tuple[Prompt, ...] = ()
    decoys: tuple[Entry, ...] = ()
    skill_path: Path | None = None
    name: str | None = None
    description: str | None = None
    model: str | None = None
    runs: int | None = None
    draft: bool = False
    """Written by `prompts`, and not yet checked by the author."""
    cases: tuple[Case, ...] = ()
    sources: tuple[Path, ...] = ()
    """Every file that was read as part of this spec."""
    notes: tuple[str, ...] = ()
    """What was left out and why, for the user to see: a missing input, a kind of grader that cannot run here."""
    case_fault: UserError | None = field(default=None, compare=False)
    """Why the cases cannot be run, though the spec is sound and its prompts can."""
