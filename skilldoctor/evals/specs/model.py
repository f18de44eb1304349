"""An eval spec, whatever shape its file had."""

from dataclasses import dataclass
from pathlib import Path

from skilldoctor.hosts.listing import Entry


@dataclass(frozen=True)
class Prompt:
    text: str
    should_trigger: bool


@dataclass(frozen=True)
class Spec:
    path: Path | None = None
    prompts: tuple[Prompt, ...] = ()
    decoys: tuple[Entry, ...] = ()
    skill_path: Path | None = None
    name: str | None = None
    description: str | None = None
    model: str | None = None
    runs: int | None = None
    draft: bool = False
    """Written by `prompts`, and not yet checked by the author."""
