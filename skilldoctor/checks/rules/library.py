"""Faults that show only when skills are seen together."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.outline import outline
from skilldoctor.checks.registry import DESCRIPTION, example, library_rule
from skilldoctor.checks.rules.common import grouped
from skilldoctor.hosts.catalogue import DEFAULT
from skilldoctor.hosts.claude_code import budget_for, fit
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.fingerprint import copies
from skilldoctor.matching.similarity import cosine, rarity, vector
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.paths import short_path
from skilldoctor.util.text import in_words, plural

COMPETING, NEARLY_IDENTICAL = 0.6, 0.9

_TELLING_WORDS = 6
_RIVALS_PER_WORD = 12
_RIVALS_COMPARED = 8
_STEM = 6
_WORD = re.compile(r"[^\W_]+")
_LOAF = "Weigh the flour, then work out water, salt and yeast as shares of it. Round each to the gram and list them."
_TIDE = "Look up high water for the harbour, add the local offset, and give the hours in which the boat can leave."
_SAILS = "Plans a sailing trip around the tides. Use when the user asks when a boat can leave harbour."

_FIXTURES = re.compile(r"_*(?:tests?|(?:test[-_]?)?fixtures?|test[-_]?data|snapshots)_*", re.IGNORECASE)
_HOST = r"claude(?:-code)?|codex|cursor|gemini|copilot|opencode|openclaw|windsurf|kiro|cline"
_LANGUAGE = (
    r"ar|cn|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|jp|ko|kr|nl|pl|pt|ro|ru|sv|th|tr|tw|uk|vi|zh"
    r"|english|chinese|japanese|korean|spanish|french|german|portuguese|russian"
)
_EDITION = re.compile(rf"(?:^|[-_.])((?:{_HOST})|(?:{_LANGUAGE})(?:[-_](?:[a-z]{{2}}|han[st]))?)$", re.IGNORECASE)

Edition = frozenset[str]
"""The hosts and languages that a copy of a skill is kept for."""


def _editions(skills: Sequence[Skill]) -> dict[Skill, Edition]:
    """The hosts and languages that each skill's folders name. Test fixtures and unread skills are left out."""
    read = [skill for skill in skills if skill.main.data]
    parents = {skill.path.parent for skill in read}
    # The folders that hold the whole library say nothing about any one skill.
    levels = zip(*(parent.parts for parent in parents), strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    by_parent = {parent: _edition(parent.parts[shared:]) for parent in parents}
    return {skill: edition for skill in read if (edition := by_parent[skill.path.parent]) is not None}


def _bare_name(name: str) -> str:
    """`pdf` for `pdf-zh` and `pdf-codex`."""
    return _EDITION.sub("", name)


def _edition(folders: Sequence[str]) -> Edition | None:
    if any(map(_FIXTURES.fullmatch, folders)):
        return None
    named = (found[1].lower() for folder in folders if (found := _EDITION.search(folder)))
    return frozenset([*named, *(folder for folder in folders if folder.startswith("."))])


@dataclass(frozen=True)
class UnreadableSkill:
    """Why a skill could not be read: a fact on the empty snapshot that takes its place."""

    cause: str


def _one(name: str, body: str = _LOAF, description: str = DESCRIPTION) -> str:
    return example(body, name=name, description=description)


def _parent(skill: Skill) -> Path:
    """The folder whose skills are installed together."""
    return skill.path.parent


def _declared(skill: Skill) -> str:
    return outline(skill).declared_name


def _in_folders(skills: Iterable[Skill]) -> Iterator[Skill]:
    """No host loads a loose file."""
    return (skill for skill in skills if not skill.loose)


def _about(skills: Sequence[Skill], message: str, severity: Severity | None = None) -> Hit:
    first = skills[0]
    file = first.location if first.loose else f"{first.location}/{first.main.path}"
    return Hit(message, file=file, severity=severity, skills=tuple(skill.path for skill in skills))


def _places(skills: Sequence[Skill]) -> str:
    return in_words([skill.location for skill in skills])


@library_rule(
    "loading",
    Severity.ERROR,
    help="Mend the file, or remove the skill.",
    bad={"bread/SKILL.md": ""},
    good={"bread/SKILL.md": _one("bread")},
    facts=(UnreadableSkill("this file is larger than the limit"),),
)
def unreadable_skill(skills: Sequence[Skill]) -> Iterator[Hit]:
    """A skill that cannot be read has not been checked, so the library is not known to be sound."""
    for skill in skills:
        if not skill.main.data and (fact := skill.fact(UnreadableSkill)):
            yield _about([skill], f"{skill.name} was not checked: {fact.cause}")


@library_rule(
    "loading",
    Severity.ERROR,
    help="Give each skill a name of its own, the same as its folder.",
    bad={"bread/SKILL.md": _one("bread"), "loaves/SKILL.md": _one("bread")},
    good={"bread/SKILL.md": _one("bread"), "loaves/SKILL.md": _one("loaves")},
)
def duplicate_name(skills: Sequence[Skill]) -> Iterator[Hit]:
    """A call by name reaches only one skill, and hosts that go by `name` drop the other."""
    edition = _editions(skills)
    for group in grouped(_in_folders(edition), lambda skill: (_tree(skill), edition[skill], _declared(skill))):
        if len(group) > 1:
            # Folders side by side are installed together. Those in different branches may never be.
            together = len({_parent(skill) for skill in group}) < len(group)
            message = f"{_places(group)} are {'both' if len(group) == 2 else 'all'} named {_declared(group[0])}"
            yield _about(group, message, None if together else Severity.WARNING)


def _tree(skill: Skill) -> Path | None:
    """The nearest `skills` folder above. Another one belongs to another host, plugin or project."""
    tree = next((parent for parent in skill.path.parents if parent.name == "skills"), None)
    # A plugin may keep its skills in a folder of any name, and they are listed under the plugin's own.
    return _parent(skill) if tree is None and skill.plugin else tree


@library_rule(
    "loading",
    Severity.WARNING,
    help="Keep one copy, and link to it if it is needed in two places.",
    bad={".claude/skills/bread/SKILL.md": _one("bread"), "skills/bread/SKILL.md": _one("bread", _TIDE)},
    good={".claude/skills/bread/SKILL.md": _one("bread"), "skills/bread/SKILL.md": _one("bread")},
)
def shadow_copy(skills: Sequence[Skill]) -> Iterator[Hit]:
    """With two versions under one name, the one that you edit may not be the one that the host loads."""
    for group in grouped(_editions(skills), lambda skill: skill.name):
        at = {skill.path: skill for skill in _in_folders(group)}
        for loose in (skill for skill in group if skill.loose):
            if twin := at.get(_parent(loose) / loose.name):
                yield _about([loose, twin], f"{loose.location} is a second version of the skill in {twin.location}")
        for installed, rivals in _shadowed(at).items() if len(at) > 1 else ():
            if differing := [skill for skill in rivals if _written(skill) != _written(installed)]:
                message = f"Claude Code loads {installed.location}, which differs from {_places(differing)}"
                yield _about([installed, *differing], message)


def _shadowed(at: dict[Path, Skill]) -> dict[Skill, list[Skill]]:
    """For a skill installed in a project: the project's own source for it, and copies installed in its subfolders."""
    rivals: dict[Skill, list[Skill]] = {}
    for path, skill in at.items():
        if path.parent.name == "skills":
            projects = path.parents[3:] if path.parents[1].name == ".claude" else path.parents[1:2]
            for project in projects:
                if installed := at.get(project / ".claude" / "skills" / path.name):
                    rivals.setdefault(installed, []).append(skill)
    return rivals


def _written(skill: Skill) -> list[bytes]:
    return skill.main.data.rstrip().splitlines()


@library_rule(
    "writing",
    Severity.WARNING,
    help="Merge them, or move what they share into one skill that the others name.",
    bad={"bread/SKILL.md": _one("bread"), "loaves/SKILL.md": _one("loaves")},
    good={"bread/SKILL.md": _one("bread"), "tides/SKILL.md": _one("tides", _TIDE)},
)
def near_copy(skills: Sequence[Skill]) -> Iterator[Hit]:
    """Copies drift apart, and a fix to one misses the other. Those kept for another host or language are let be."""
    edition = _editions(skills)
    for among in grouped(edition, edition.get):
        for indices in copies([outline(skill).body for skill in among]):
            group = list({_bare_name(among[index].name): among[index] for index in indices}.values())
            if len(group) < 2:
                continue
            share = min(outline(group[0]).body.likeness(outline(other).body) for other in group[1:])
            message = f"{_places(group)} are near-copies: about {share:.0%} of their text is the same"
            yield _about(group, message, None if share >= NEARLY_IDENTICAL else Severity.NOTE)


@library_rule(
    "description",
    Severity.WARNING,
    help='Say in each description what sets it apart, with a "Not for" that names the other\'s work.',
    bad={"bread/SKILL.md": _one("bread"), "loaves/SKILL.md": _one("loaves")},
    good={"bread/SKILL.md": _one("bread"), "tides/SKILL.md": _one("tides", description=_SAILS)},
)
def competing_descriptions(skills: Sequence[Skill]) -> Iterator[Hit]:
    """When two descriptions say the same, the model has nothing to choose between them by."""
    reported: set[tuple[str, ...]] = set()
    for group in grouped(_in_folders(_editions(skills)), _parent):
        for first, second, likeness in _closest_pairs(group) if len(group) > 1 else ():
            differing, named = _differences(first, second)
            # Siblings made from one template differ in just what their names say, and the model can see that.
            siblings = named and 2 * named >= differing
            pair = (first.name, second.name, outline(first).description, outline(second).description)
            if siblings or pair in reported:
                continue
            reported.add(pair)  # Once, however many hosts have a mirror of the two.
            share = min(likeness, 0.99) if differing else likeness
            message = f"The descriptions of {first.name} and {second.name} are {share:.0%} alike"
            same = (
                likeness >= NEARLY_IDENTICAL
                and not named
                and differing <= _words(outline(first).description).total() / 4
            )
            yield _about([first, second], message, None if same else Severity.NOTE)


def _words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.lower()))


def _differences(first: Skill, second: Skill) -> tuple[int, int]:
    """How many words are in only one of the descriptions, and how many of those are in only one of the names."""
    one, other = _words(outline(first).description), _words(outline(second).description)
    differing = (one - other) + (other - one)
    named = (count for word, count in differing.items() if _in_name(word, first) != _in_name(word, second))
    return differing.total(), sum(named)


def _in_name(word: str, skill: Skill) -> bool:
    """A name may run words together, as `googledrive` does, or give one another ending."""
    return word[:_STEM] in skill.name.lower() if len(word) > 2 else word in _words(skill.name)


def _names(skill: Skill, other: Skill) -> bool:
    """A description that sends the model to the other skill has drawn the line between them."""
    named = re.search(rf"(?<![\w-]){re.escape(other.name)}(?![\w-])", outline(skill).description)
    return bool(named) and other.name not in outline(other).description


def _closest_pairs(skills: Sequence[Skill]) -> Iterator[tuple[Skill, Skill, float]]:
    """Each skill with the likest one before it. Only skills that share a rare word are compared."""
    pitches = [vector(outline(skill).pitch) for skill in skills]
    users: dict[str, list[int]] = {}
    for index, pitch in enumerate(pitches):
        telling = sorted(pitch, key=lambda stem: (-rarity(stem), stem))[:_TELLING_WORDS]
        shared = Counter(other for stem in telling for other in users.get(stem, ())[-_RIVALS_PER_WORD:])
        near = (other for other, _ in shared.most_common(_RIVALS_COMPARED))
        likeness, other = max(((cosine(pitch, pitches[other]), other) for other in near), default=(0.0, 0))
        first, second = skills[other], skills[index]
        if likeness >= COMPETING and not (_names(first, second) or _names(second, first)):
            yield first, second, likeness
        for stem in telling:
            users.setdefault(stem, []).append(index)


@library_rule(
    "size",
    Severity.WARNING,
    help="Install fewer skills together, or shorten the descriptions. `skilldoctor why` shows the listing.",
    bad={f"skill-{n}/SKILL.md": _one(f"skill-{n}", description=_SAILS * 10) for n in range(30)},
    good={"bread/SKILL.md": _one("bread")},
)
def listing_over_budget(skills: Sequence[Skill]) -> Iterator[Hit]:
    """Past its budget Claude Code lists a skill by name alone, and a new skill is among the first to go."""
    for group in grouped(_in_folders(_editions(skills)), _parent):
        entries = [ListingEntry(skill.name, shown) for skill in group if (shown := outline(skill).shown)]
        listing = fit(entries, budget_for(None))
        if dropped := set(listing.dropped):
            installed = _parent(group[0]).parent.name == ".claude"
            message = (
                f"{'These' if installed else 'Installed together, these'} {plural(len(group), 'skill')} need "
                f"{listing.needed:,} characters of a listing budget of {listing.budget:,}, so "
                f"{in_words(listing.dropped)} lose their descriptions"
            )
            folder = group[0].origin.rpartition("/")[0] if group[0].origin else short_path(_parent(group[0]))
            lost = tuple(skill.path for skill in group if skill.name in dropped)
            severity = None if installed else Severity.NOTE
            yield Hit(message, file=folder, severity=severity, hosts=(DEFAULT,) if installed else (), skills=lost)
