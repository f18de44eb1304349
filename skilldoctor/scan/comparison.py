"""A work tree against a base revision: the skills that changed, and the findings that came and went."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

import msgspec

from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.checks.registry import all_rules
from skilldoctor.config import Settings
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.scan.scanner import Scan, ScanOptions, check_chunk, gate_failures, summarise
from skilldoctor.scoring.results import Scorecard
from skilldoctor.skill.discovery import find_skills
from skilldoctor.skill.load import load_main
from skilldoctor.skill.snapshot import Skill
from skilldoctor.sources.revisions import Revision
from skilldoctor.sources.targets import ScanTarget
from skilldoctor.triggers.regressions import TriggerChange
from skilldoctor.triggers.target import EvalTarget, TargetLoader
from skilldoctor.util.errors import UserError

# These rules report on a skill as a whole, so a finding in other words is still the same fault.
_ONCE_A_SKILL = ("description", "size")


@dataclass(frozen=True)
class SkillChange:
    """One skill that is new, changed or gone."""

    name: str
    before: Skill | None
    after: Skill | None
    scores: tuple[int | None, int | None] = (None, None)
    came: tuple[Finding, ...] = ()
    went: tuple[Finding, ...] = ()

    @property
    def status(self) -> str:
        return "new" if self.before is None else "removed" if self.after is None else "changed"

    @property
    def renamed_from(self) -> str | None:
        return self.before.name if self.before and self.before.name != self.name else None

    @property
    def descriptions(self) -> tuple[str, str] | None:
        """The old one and the new, if they differ."""
        both = self.before and self.after and (self.before.description, self.after.description)
        return both if both and both[0] != both[1] else None


@dataclass(frozen=True)
class BaseComparison:
    """What has changed since a revision."""

    ref: str
    commit: str
    skills: tuple[SkillChange, ...]
    unchanged: int
    triggers: tuple[TriggerChange, ...] = ()
    came: tuple[Finding, ...] = ()
    went: tuple[Finding, ...] = ()
    """These two are about the library as a whole."""
    failures: tuple[str, ...] = ()
    """What got worse."""
    rivals: tuple[SkillChange, ...] = ()
    """The rivals that are new or reworded, of those that lie outside the paths compared."""

    def with_triggers(self, changes: Sequence[TriggerChange]) -> "BaseComparison":
        worse = [f"{each.name}: {each.worse}" for each in changes if each.worse]
        shown = tuple(each for each in changes if each.is_own or each.worse or each.flipped)
        return replace(self, triggers=shown, failures=(*self.failures, *worse))


class BaseSkills:
    """The skills of a revision, and which of today's each has become."""

    def __init__(self, revision: Revision) -> None:
        self.revision, self.skills = revision, list(_readable(find_skills(revision.copy)))
        self._by_path = {os.path.realpath(skill.path): skill for skill in self.skills}
        self._gone = [skill for skill in self.skills if not os.path.lexists(self._now(skill.file))]

    def earlier(self, skill: Skill) -> Skill | None:
        """The same skill at the revision. One that has moved is known by its name, its body or its description."""
        moved = (
            each
            for known_by in map(attrgetter, ("name", "main.body", "description"))
            for each in self._gone
            if known_by(each).strip() and known_by(each) == known_by(skill)
        )
        return self._by_path.get(os.path.realpath(self.revision.then(skill.path))) or next(moved, None)

    def removed(self, under: Sequence[Path], today: Sequence[Skill]) -> list[Skill]:
        roots, kept = [self.revision.then(path) for path in under], set(map(self.earlier, today))
        return [each for each in self._gone if each not in kept and any(map(each.path.is_relative_to, roots))]

    def holds(self, skill: Skill) -> bool:
        """Whether a skill lies in the repository. An installed rival may not."""
        return Path(os.path.realpath(skill.path)).is_relative_to(self.revision.root)

    def entries(self, targets: Sequence[EvalTarget]) -> dict[str, ListingEntry | None]:
        """By path, the line that each of these skills and their neighbours had, if it lies in the repository."""
        skills = {str(skill.path): skill for target in targets for skill in (target.skill, *target.neighbours)}
        inside = filter(self.holds, skills.values())
        return {str(each.path): claude_code.entry(old) if (old := self.earlier(each)) else None for each in inside}

    def _now(self, path: Path) -> Path:
        return self.revision.root / path.relative_to(self.revision.copy)


def compare_descriptions(base: BaseSkills, today: Sequence[Skill], under: Sequence[Path]) -> BaseComparison:
    """The skills whose line in the listing has changed. One that has left the listing has got worse."""
    pairs = [(base.earlier(skill), skill) for skill in today]
    changed = [(old, new) for old, new in pairs if old is None or claude_code.entry(old) != claude_code.entry(new)]
    skills = [SkillChange(new.name, old, new) for old, new in changed]
    skills += [SkillChange(old.name, old, None) for old in base.removed(under, today)]
    hidden = [new.name for old, new in changed if old and claude_code.view(new).hidden_by == "file-name"]
    failures = tuple(f"{name} is no longer listed" for name in hidden)
    return BaseComparison(
        base.revision.ref, base.revision.commit, tuple(skills), len(today) - len(changed), failures=failures
    )


def changed_rivals(base: BaseSkills, today: Sequence[Skill], loader: TargetLoader) -> tuple[SkillChange, ...]:
    """The rivals of these skills, other than themselves, whose line in the listing is new or has changed."""
    named = {skill.path for skill in today}
    # The skills of one folder have the same rivals.
    one_a_folder = {skill.path.parent: skill for skill in today}.values()
    rivals = {each.path: each for skill in one_a_folder for each in loader.neighbours(skill) if each.path not in named}
    return compare_descriptions(base, list(filter(base.holds, rivals.values())), ()).skills


def compare_scans(
    base: BaseSkills, now: Scan, under: Sequence[Path], settings: Settings
) -> tuple[BaseComparison, Scan]:
    """The comparison, and the scan cut down to the changed skills and their new findings."""
    today = [card.skill for card in now.cards]
    earlier, removed = {skill: base.earlier(skill) for skill in today}, base.removed(under, today)
    then = _scan(base, [*filter(None, earlier.values()), *removed], settings)
    cards = {card.skill.path: card for card in then.cards}
    changes, news, fallen = [], [], []
    for card in now.cards:
        old = cards.get(found.path) if (found := earlier[card.skill]) else None
        came, went = (
            _only_in(card.findings, old.findings if old else ()),
            _only_in(old.findings if old else (), card.findings),
        )
        if old is None or came or went or (old.skill.hash, old.skill.name) != (card.skill.hash, card.skill.name):
            scores = old.score if old else None, card.score
            changes.append(SkillChange(card.skill.name, old.skill if old else None, card.skill, scores, came, went))
            news.append(replace(card, findings=came))
            fallen += [news[-1]] if old is None or card.score < old.score else []
    changes += [SkillChange(skill.name, skill, None) for skill in removed]
    came, went = _only_in(now.findings, then.findings), _only_in(then.findings, now.findings)
    failures = [
        f"this change brings {each}"
        for each in gate_failures(Scan(tuple(news), came), _with(settings, fail_under=None))
    ]
    failures += gate_failures(Scan(tuple(fallen)), _with(settings, fail_on="never"))
    unchanged, revision = len(now.cards) - len(news), base.revision
    comparison = BaseComparison(
        revision.ref, revision.commit, tuple(changes), unchanged, (), came, went, tuple(failures)
    )
    return comparison, Scan(tuple(news), came)


def _with(settings: Settings, **changed: object) -> Settings:
    return msgspec.structs.replace(settings, **changed)


def _scan(base: BaseSkills, skills: Sequence[Skill], settings: Settings) -> Scan:
    """Check the old skills under today's settings. An origin keeps them out of the history."""
    paths = dict.fromkeys(skill.path for skill in skills)
    targets = [
        ScanTarget(path, f"{base.revision.ref}:{path.relative_to(base.revision.copy).as_posix()}") for path in paths
    ]
    flags = {name: list(value) if value == () else value for name, value in msgspec.structs.asdict(settings).items()}
    results: list[Scorecard | UserError] = check_chunk(targets, ScanOptions(flags, cache=False))
    return summarise(targets, results, settings)


def _only_in(ours: Sequence[Finding], theirs: Sequence[Finding]) -> tuple[Finding, ...]:
    known, found = Counter(map(_identity, theirs)), []
    for finding in ours:
        known[key := _identity(finding)] -= 1
        if known[key] < 0:
            found.append(finding)
    return tuple(found)


def _identity(finding: Finding) -> tuple[str, Severity, object]:
    """What stays the same of a fault when lines move and counts change."""
    if finding.skills:
        names = () if finding.rule == "listing-over-budget" else sorted(path.name for path in finding.skills)
        return finding.rule, finding.severity, tuple(names)
    whole = (rule := all_rules().get(finding.rule)) and rule.theme in _ONCE_A_SKILL
    return (
        finding.rule,
        finding.severity,
        (finding.file, "" if whole else re.sub(r"\b\d[\d,.]*\b", "", finding.message)),
    )


def _readable(paths: Sequence[Path]) -> Iterator[Skill]:
    for path in paths:
        try:
            yield load_main(path)
        except UserError:
            continue
