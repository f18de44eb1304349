"""An eval spec, whatever shape its file had."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.snapshot import File
from skilldoctor.specs.graders import Assertion
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import plural


class PromptOrigin(StrEnum):
    """Where a prompt came from, the best evidence first."""

    USAGE = "usage"
    """Really typed, found in a transcript and confirmed by the author."""
    AUTHOR = "author"
    """Written or approved by the author."""
    MODEL = "model"
    """Drafted by a model, and not yet approved."""
    SKILL = "skill"
    """Lifted from the skill's own words. It can show a fault, but never health."""

    @property
    def is_draft(self) -> bool:
        """Whether the author has yet to approve it."""
        return self in (PromptOrigin.MODEL, PromptOrigin.SKILL)


@dataclass(frozen=True)
class Prompt:
    """A request, and whether the skill should fire for it. Those two alone decide whether prompts are equal."""

    text: str
    should_trigger: bool
    pinned: bool = field(default=False, compare=False)
    """It must be right: `eval` fails when it is not, and no proposal may break it."""
    origin: PromptOrigin = field(default=PromptOrigin.AUTHOR, compare=False)


@dataclass(frozen=True)
class EvalCase:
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
    """The trigger prompts, cases, decoys and settings with which a skill is evaluated."""

    path: Path | None = None
    """The file or folder that was read. Of several, the first that has prompts."""
    prompts: tuple[Prompt, ...] = ()
    decoys: tuple[ListingEntry, ...] = ()
    skill_path: Path | None = None
    name: str | None = None
    description: str | None = None
    model: str | None = None
    runs: int | None = None
    draft: bool = False
    """Some prompt is not the author's. With no prompts, the file says `draft: true`."""
    cases: tuple[EvalCase, ...] = ()
    files: tuple[File, ...] = ()
    """What a model finds when it looks around during a trial."""
    sources: tuple[Path, ...] = ()
    """Every file that was read as part of this spec."""
    notes: tuple[str, ...] = ()
    """What was left out and why, for the user to see: a missing input, a kind of grader that cannot run here."""
    case_fault: UserError | None = field(default=None, compare=False)
    """Why the cases cannot be run, though the spec is sound and its prompts can."""
    locations: Mapping[Prompt, tuple[Path, int]] = field(default_factory=dict, compare=False)
    """The file and the line on which each prompt is written."""


def origin_notes(prompts: Sequence[Prompt]) -> Iterator[str]:
    """What a reader of results should know about the prompts that are not the author's."""
    origins = [prompt.origin for prompt in prompts]
    if drafted := origins.count(PromptOrigin.MODEL):
        yield f"A model drafted {drafted} of the {plural(len(origins), 'prompt')}. Real requests are better evidence."
    if PromptOrigin.SKILL in origins:
        yield "Some prompts are a draft made from the skill's own words, which flatter it."
