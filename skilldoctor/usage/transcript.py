"""A transcript of any client, reduced to its turns. It holds no reply and no tool output."""

import hashlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from skilldoctor.skill.snapshot import Skill
from skilldoctor.usage.personal import mask_typed_secrets

MOST_PROMPT_CHARACTERS = 8000
# A secret that the cut runs through is only recognised with its end.
_MASKED_BEYOND_CUT = 8000

Listing = dict[str, str]
"""By name, the description that the model saw. It is empty for a skill that was listed by name alone."""


class Load(msgspec.Struct, array_like=True, gc=False):
    """One skill that was loaded, or that the model tried to load."""

    skill: str
    by_command: bool = False
    """The user typed /name or $name. Otherwise the model chose it."""
    call_id: str = ""
    step: int = 0
    """How many tool calls the turn had made, this one included."""
    refused: bool = False
    folder: str = ""


class Turn(msgspec.Struct, array_like=True, gc=False):
    """One thing that the user typed, and what came of it."""

    id: str
    """The same in every copy of the turn, such as a fork's."""
    session: str
    time: str
    """ISO 8601 in UTC, so that times sort as text."""
    cwd: str
    prompt: str
    """With its secrets masked."""
    command: str = ""
    """The name in a leading /name or $name, which need not be a skill's."""
    listing: str = ""
    """A key of `Transcript.listings`, or empty if the client recorded none."""
    loads: list[Load] = []
    steps: int = 0
    """Tool calls of any kind."""
    wrote: bool = False
    """The model changed a file."""
    answered: bool = False
    failed: bool = False
    interrupted: bool = False
    ended: str = ""
    """The time of the model's last entry."""


class Transcript(msgspec.Struct, array_like=True):
    """All that is kept of one file. A reader adds to it line by line, so it can go on where the file has grown."""

    client: str
    session: str = ""
    cwd: str = ""
    parent: str = ""
    """The session that a subagent works for, or that a fork continues."""
    turns: list[Turn] = []
    delegated: list[tuple[str, Load]] = []
    """A subagent's loads, each with the time at which the subagent was given its task."""
    listings: dict[str, Listing] = {}
    listing: str = ""
    """The key of the listing in force."""
    entries: int = 0
    """How many lines the reader understood."""
    state: dict[str, str] = {}
    """Whatever else the reader must remember between lines."""

    def begin_turn(self, turn_id: str, time: str, typed: str, command: str = "") -> Turn:
        # Loading the patterns takes 100 ms, which a run with no new prompt is spared.
        from skilldoctor.checks.security.redact import redact

        masked = mask_typed_secrets(redact(typed.strip()[: MOST_PROMPT_CHARACTERS + _MASKED_BEYOND_CUT]))
        prompt = masked[:MOST_PROMPT_CHARACTERS]
        self.turns.append(Turn(turn_id, self.session, time, self.cwd, prompt, command, self.listing, ended=time))
        return self.turns[-1]

    def show_listing(self, listing: Listing) -> None:
        """Put a listing in force. Clients write it after the prompt that it goes out with, or before."""
        self.listing = hashlib.sha256(msgspec.json.encode(listing)).hexdigest()[:16]
        self.listings[self.listing] = listing
        if self.turns and not self.turns[-1].answered:
            self.turns[-1].listing = self.listing


@dataclass(frozen=True)
class Client:
    """An agent whose transcripts can be read."""

    id: str
    title: str
    home_variable: str
    home_name: str
    """Its folder in the user's home, unless the variable moves it."""
    folders: tuple[str, ...]
    """Those below its home that hold transcripts."""
    recognises: Callable[[bytes], bool]
    """Whether a file that begins with these bytes is one of its transcripts."""
    read: Callable[[Transcript, Iterable[bytes]], None]
    skill_folders: Callable[[Path, str], Iterable[Path]]
    """Given its home and a listed name, where a user's own skill of that name would lie."""
    built_ins: Collection[str]
    """The names of the skills that it has shipped with, in any release."""
    description: Callable[[Skill], str | None]
    """What it would list for a skill, before any budget."""
    is_manual: Callable[[Skill], bool]
    """Whether a skill's author has kept it from this client's model."""
