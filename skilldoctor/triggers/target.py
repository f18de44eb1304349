"""A skill under test, with its prompts and the skills that it competes with."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from skilldoctor.backends.base import Trial
from skilldoctor.hosts.listing import Entry
from skilldoctor.hosts.trial_host import CLAUDE_CODE, TrialHost
from skilldoctor.matching.similarity import similarity
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs import Prompt, Spec
from skilldoctor.triggers import saved_runs

# An older model's budget is nearly filled by the built-ins, and a trial without rivals would flatter the skill.
_FEWEST_NEIGHBOURS = 8


@dataclass(frozen=True)
class RivalSet:
    """The other skills in a trial's listing."""

    entries: tuple[Entry, ...]
    """The spec's decoys and the skills beside the target."""
    built_ins: tuple[Entry, ...]
    left_out: tuple[str, ...] = ()
    """Distant neighbours for which the host's listing has no room."""
    bodies: tuple[tuple[str, str], ...] = ()
    host: str = CLAUDE_CODE.id

    @property
    def everyone(self) -> tuple[Entry, ...]:
        return (*self.entries, *self.built_ins)

    def trial(self, prompt: str, entry: Entry, steps: int = 1) -> Trial:
        listing = tuple(sorted((*self.entries, entry), key=lambda entry: entry.name))
        return Trial(prompt, entry.name, listing, self.built_ins, steps, self.bodies if steps > 1 else (), self.host)


@dataclass(frozen=True, eq=False)
class EvalTarget:
    """A skill to evaluate, with its spec and its neighbours, as one host would list them."""

    skill: Skill
    spec: Spec = field(default_factory=Spec)
    """Empty when the skill has none."""
    neighbours: tuple[Skill, ...] = ()
    spec_of: Callable[[Skill], Spec] = lambda _: Spec()
    """Finds a neighbour's spec. Only a repair needs those, so they are not read before."""
    spec_was_named: bool = False
    """The user chose this spec for this run."""
    host: TrialHost = CLAUDE_CODE
    _rivals: dict[str | None, RivalSet] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def entry(self) -> Entry | None:
        return self.host.entry(self.skill)

    def rivals(self, model: str | None = None) -> RivalSet:
        """The rivals on this model. They are the same for every text, so two texts meet the same competition."""
        if model not in self._rivals:
            self._rivals[model] = self._choose_rivals(model)
        return self._rivals[model]

    def _choose_rivals(self, model: str | None) -> RivalSet:
        own = {self.skill.name, self.spec.name}
        decoys = {decoy.name: decoy for decoy in self.spec.decoys if decoy.name not in own}
        listed = (entry for skill in self.neighbours if (entry := self.host.entry(skill)))
        beside = {entry.name: entry for entry in listed if entry.name not in own and entry.name not in decoys}
        room = self.host.room_for_rivals(model) - _length(list(decoys.values()))
        entries = (*decoys.values(), *self._closest(list(beside.values()), room))
        names = {entry.name for entry in entries}
        built_ins = tuple(entry for entry in self.host.built_ins if entry.name not in names | own)
        bodies = tuple({skill.name: skill.main.body for skill in self.neighbours if skill.name in names}.items())
        return RivalSet(entries, built_ins, tuple(sorted(beside.keys() - names)), bodies, self.host.id)

    def prompts_of_neighbours(self, names: Collection[str]) -> dict[Prompt, str]:
        """Requests that belong to another skill, as near misses for this one, each with its owner's name."""
        own = {prompt.text for prompt in self.spec.prompts if prompt.should_trigger}
        return {
            Prompt(prompt.text, should_trigger=False): skill.name
            for skill in self.neighbours
            if skill.name in names
            for prompt in self.spec_of(skill).prompts
            if prompt.should_trigger and prompt.text not in own
        }

    def _closest(self, entries: list[Entry], room: int) -> list[Entry]:
        if _length(entries) <= room:
            return entries
        # Editing the prompts must not change the rivals, or every result that was paid for would be lost.
        if setup := saved_runs.last_setup(self.skill):
            entries = [entry for entry in entries if entry.name not in setup.left_out] or entries
        topic = " ".join([self.skill.name.replace("-", " "), *(prompt.text for prompt in self.spec.prompts)])
        kept: list[Entry] = []
        for entry in sorted(entries, key=lambda entry: -similarity(topic, entry.line)):
            room -= _length([entry])
            if room < 0 and len(kept) >= _FEWEST_NEIGHBOURS:
                break
            kept.append(entry)
        return kept


def _length(entries: Sequence[Entry]) -> int:
    return sum(len(entry.name) + len(entry.description) + 5 for entry in entries)
