"""Gathers the parts of a spec, from one file or several, and notices where they contradict each other."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.snapshot import File
from skilldoctor.specs import words
from skilldoctor.specs.inputs import InputReader
from skilldoctor.specs.model import EvalCase, Prompt, PromptOrigin, Spec
from skilldoctor.specs.nodes import SpecNode
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import one_line, shorten


@dataclass(frozen=True)
class PromptRow:
    """One place where a prompt is written."""

    prompt: Prompt
    at: SpecNode
    listed: SpecNode
    """The list that holds it. A row that stands alone is its own list."""
    by_side: bool = False
    """The list's key gives the label."""

    @property
    def text(self) -> SpecNode:
        return self.at.get(*words.PROMPT) or self.at


@dataclass
class SpecBuilder:
    """A spec while it is being read."""

    path: Path
    skill_name: str | None = None
    inputs: InputReader = field(default_factory=InputReader)
    rows: list[PromptRow] = field(default_factory=list)
    cases: list[EvalCase] = field(default_factory=list)
    decoys: dict[str, ListingEntry] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    sources: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    case_fault: UserError | None = None
    origin: PromptOrigin = PromptOrigin.AUTHOR
    """Of the rows that name none."""

    def add_decoy(self, decoy: ListingEntry, at: SpecNode) -> None:
        if one_line(self.decoys.setdefault(decoy.name, decoy).description) != one_line(decoy.description):
            raise at.error(f"two different decoys are named `{decoy.name}`")

    def note(self, cause: str, at: SpecNode) -> None:
        self.notes.append(str(at.error(cause)))

    def read_inputs(self, listed: SpecNode | None) -> tuple[tuple[File, ...], tuple[str, ...]]:
        """A case's input files, and the names of those that are missing, each of which gets a note."""
        if listed is None:
            return (), ()
        files, missing = self.inputs.resolve(listed)
        for name in missing:
            self.note(f"the input `{name}` does not exist", listed)
        return files, missing

    def absorb(self, other: "SpecBuilder") -> None:
        """Take in another file's content. Where both give the same setting or decoy, the first one holds."""
        if not self.rows and (other.rows or not self.sources):
            self.path = other.path
        self.rows += other.rows
        self.cases += other.cases
        self.decoys |= {name: decoy for name, decoy in other.decoys.items() if name not in self.decoys}
        self.settings = other.settings | self.settings
        self.sources += other.sources
        self.notes += other.notes
        self.case_fault = self.case_fault or other.case_fault

    def spec(self) -> Spec:
        rows = distinct_rows(self.rows)
        drafted: dict[str, Any] = {"draft": any(row.prompt.origin.is_draft for row in rows)} if rows else {}
        return Spec(
            self.path,
            tuple(row.prompt for row in rows),
            tuple(self.decoys.values()),
            cases=_with_unique_ids(self.cases),
            sources=tuple(self.sources),
            notes=tuple(dict.fromkeys(self.notes)),
            case_fault=self.case_fault,
            locations={row.prompt: (row.text.path, row.text.line) for row in rows},
            **(self.settings | drafted),
        )


def distinct_rows(rows: list[PromptRow]) -> list[PromptRow]:
    """The first row of each prompt, with the best origin of its copies, and pinned if any of them is.

    A prompt that is on both sides is an error.
    """
    by_text: dict[str, PromptRow] = {}
    for row in rows:
        key = row.prompt.text.strip()
        first = by_text.setdefault(key, row)
        if first.prompt.should_trigger != row.prompt.should_trigger:
            place = f"line {first.at.line}" if first.at.path == row.at.path else f"{first.at.path}:{first.at.line}"
            shown = shorten(row.prompt.text, 120)
            raise row.at.error(
                f'"{shown}" is listed both as a prompt that should fire and as one that should not ({place})'
            )
        if first is not row:
            origin = min(first.prompt.origin, row.prompt.origin, key=list(PromptOrigin).index)
            prompt = replace(first.prompt, pinned=first.prompt.pinned or row.prompt.pinned, origin=origin)
            by_text[key] = replace(first, prompt=prompt)
    return list(by_text.values())


def _with_unique_ids(cases: list[EvalCase]) -> tuple[EvalCase, ...]:
    """A case that is written twice counts once: an interval over cases would take the copy for more evidence."""
    distinct: dict[EvalCase, EvalCase] = {}
    for case in cases:
        distinct.setdefault(replace(case, id=""), case)
    by_id: dict[str, EvalCase] = {}
    for position, case in enumerate(distinct.values(), 1):
        name = case.id or str(position)
        while name in by_id:
            name = f"{name}-{position}"
        by_id[name] = replace(case, id=name)
    return tuple(by_id.values())
