"""Gathers the parts of a spec, from one file or several, and notices where they contradict each other."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from skilldoctor.errors import UserError
from skilldoctor.evals.specs.inputs import Inputs
from skilldoctor.evals.specs.model import Case, Prompt, Spec
from skilldoctor.evals.specs.values import Value
from skilldoctor.hosts.listing import Entry
from skilldoctor.text import one_line, shorten


@dataclass
class Collector:
    path: Path
    skill_name: str | None = None
    inputs: Inputs = field(default_factory=Inputs)
    prompts: dict[str, tuple[Prompt, Value]] = field(default_factory=dict)
    cases: list[Case] = field(default_factory=list)
    decoys: dict[str, Entry] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    sources: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    case_fault: UserError | None = None

    def add_prompt(self, prompt: Prompt, at: Value) -> None:
        known, first = self.prompts.setdefault(prompt.text.strip(), (prompt, at))
        if known.should_trigger != prompt.should_trigger:
            place = f"line {first.line}" if first.path == at.path else f"{first.path}:{first.line}"
            shown = shorten(prompt.text, 120)
            raise at.error(
                f'"{shown}" is listed both as a prompt that should fire and as one that should not ({place})'
            )

    def add_decoy(self, decoy: Entry, at: Value) -> None:
        if one_line(self.decoys.setdefault(decoy.name, decoy).description) != one_line(decoy.description):
            raise at.error(f"two different decoys are named `{decoy.name}`")

    def note(self, cause: str, at: Value) -> None:
        self.notes.append(str(UserError(cause, at.path, at.line)))

    def absorb(self, other: "Collector") -> None:
        """Where two files give the same setting or decoy, the first one holds."""
        if not self.prompts and (other.prompts or not self.sources):
            self.path = other.path
        for prompt, at in other.prompts.values():
            self.add_prompt(prompt, at)
        self.cases += other.cases
        self.decoys |= {name: decoy for name, decoy in other.decoys.items() if name not in self.decoys}
        self.settings = other.settings | self.settings
        self.sources += other.sources
        self.notes += other.notes
        self.case_fault = self.case_fault or other.case_fault

    def spec(self) -> Spec:
        return Spec(
            self.path,
            tuple(prompt for prompt, _ in self.prompts.values()),
            tuple(self.decoys.values()),
            cases=_with_unique_ids(self.cases),
            sources=tuple(self.sources),
            notes=tuple(dict.fromkeys(self.notes)),
            case_fault=self.case_fault,
            **self.settings,
        )


def _with_unique_ids(cases: list[Case]) -> tuple[Case, ...]:
    """A case that is written twice counts once: an interval over cases would take the copy for more evidence."""
    distinct: dict[Case, Case] = {}
    for case in cases:
        distinct.setdefault(replace(case, id=""), case)
    by_id: dict[str, Case] = {}
    for position, case in enumerate(distinct.values(), 1):
        name = case.id or str(position)
        while name in by_id:
            name = f"{name}-{position}"
        by_id[name] = replace(case, id=name)
    return tuple(by_id.values())
