"""Checking any number of skills, on every core, and whether they pass. One bad skill never stops the rest."""

import functools
import math
import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from skilldoctor.checks.engine import Audit, audit_library
from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.checks.registry import all_rules
from skilldoctor.checks.rules.library import UnreadableSkill
from skilldoctor.config import SETTINGS_FILE, Flags, Settings, load_settings
from skilldoctor.scan import history
from skilldoctor.scan.checking import CardCache, ScoringInput, scoring_input, selection_of
from skilldoctor.scoring.overall import Overall, overall
from skilldoctor.scoring.results import Scorecard
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.scoring.schema import Rubric
from skilldoctor.skill.discovery import loose_twin
from skilldoctor.skill.load import load
from skilldoctor.skill.packaging_reader import PackagingReader
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.sources.targets import ScanTarget, common_folder
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress, ProgressListener, ignore_progress
from skilldoctor.util.text import in_words, plural

CHUNK = 24

CardOrError = Scorecard | UserError
Value = TypeVar("Value")


@dataclass(frozen=True)
class Scan:
    """The result of checking some skills: a scorecard for each, and the findings across them."""

    cards: tuple[Scorecard, ...]
    findings: tuple[Finding, ...] = ()
    """About the library as a whole."""
    hidden: tuple[Finding, ...] = ()
    overalls: tuple[Overall, ...] = ()
    """One for each card, once the evidence has been gathered."""

    @property
    def graded(self) -> tuple[Overall, ...]:
        return self.overalls or tuple(map(overall, self.cards))

    def count(self, severity: Severity) -> int:
        return sum(found.severity is severity for group in (*self.distinct, self.findings) for found in group)

    @cached_property
    def distinct(self) -> list[tuple[Finding, ...]]:
        """Each card's findings, less those that an earlier card has in a file that they share, such as a manifest."""
        first: dict[tuple[object, ...], Scorecard] = {}

        def is_new(card: Scorecard, found: Finding) -> bool:
            if not found.file.startswith("../"):
                return True
            file = os.path.normpath(card.skill.folder / found.file)
            return first.setdefault((file, found.line, found.rule, found.message), card) is card

        return [tuple(found for found in card.findings if is_new(card, found)) for card in self.cards]


@dataclass(frozen=True)
class ScanOptions:
    """How a scan is run."""

    flags: Flags = field(default_factory=dict)
    cache: bool = True
    advisories: bool = False
    """Ask OSV about pinned dependencies."""
    parallel: bool = True
    """False starts no process, for a program that is not ours to start again."""
    reports: frozenset[str] = frozenset()
    """The real paths of the files that this run writes."""


def scan(
    targets: Sequence[ScanTarget],
    options: ScanOptions,
    listen: ProgressListener = ignore_progress,
    root: Path | None = None,
) -> Scan:
    """Check every target. `root` is the library whose history this scan belongs to."""
    settings = load_settings(common_folder(targets), options.flags)
    selection_of(settings)  # A mistake here is the user's, not any one skill's.
    results: list[CardOrError] = []
    work = partial(check_chunk, options=options, around=PackagingReader())
    with closing(_in_chunks(targets, work, options.parallel)) as chunks:
        for done in chunks:
            results += done
            listen(Progress("Checking", len(results), len(targets)))
    errors = [result for result in results if isinstance(result, UserError)]
    if len(errors) == len(results):
        raise errors[0]
    scanned = summarise(targets, results, settings)
    if root:
        history.record_library(root, scanned.cards, settings)
    return scanned


def summarise(targets: Sequence[ScanTarget], results: Sequence[CardOrError], settings: Settings) -> Scan:
    """Add what can only be seen across skills."""
    skills = [_stand_in(t, r) if isinstance(r, UserError) else r.skill for t, r in zip(targets, results, strict=True)]
    across = Audit(())
    if len(skills) > 1:
        twins = [(skill, loose_twin(skill.folder)) for skill in skills if not skill.loose]
        known = {skill.path for skill in skills}
        loose = [replace(t, origin=s.origin and f"{s.origin}.md") for s, t in twins if t and t.path not in known]
        # With --only, just the skills that could not be checked are news.
        chosen = [skill for skill in skills if skill.fact(UnreadableSkill)] if settings.only else [*skills, *loose]
        across = audit_library(chosen, selection_of(settings))
    return Scan(tuple(result for result in results if isinstance(result, Scorecard)), across.findings, across.hidden)


def check_chunk(
    targets: Sequence[ScanTarget], options: ScanOptions, around: PackagingReader | None = None
) -> list[CardOrError]:
    """Check some targets with one read of the cache and one write."""
    shared, around = _SharedInputs(options.flags), around or PackagingReader()
    opened = [_guarded(target, partial(_open, target, options, shared, around)) for target in targets]
    cache = CardCache([each.key for each in opened if isinstance(each, ScoringInput) and options.cache])
    results: list[CardOrError] = []
    scored: list[tuple[Scorecard, Settings]] = []
    for target, each in zip(targets, opened, strict=True):
        result = each if isinstance(each, UserError) else _guarded(target, partial(cache.card, each))
        results.append(result)
        if isinstance(result, Scorecard) and isinstance(each, ScoringInput):
            scored.append((result, each.settings))
    if options.cache:
        cache.save()
    history.record(scored)
    return results


class _SharedInputs:
    """The settings and rubrics of one chunk, each read once. Neighbours nearly always have the same."""

    def __init__(self, flags: Flags) -> None:
        self._settings = functools.cache(partial(load_settings, flags=flags))
        self._rubric = functools.cache(load_rubric)

    def scoring_input(self, skill: Skill, near: Path | None) -> ScoringInput:
        if near and not os.path.isfile(os.path.join(near, SETTINGS_FILE)):
            near = Path(os.path.dirname(os.path.abspath(near)))
        settings = self._settings(near)
        return scoring_input(skill, settings, self._rubric(settings.rubric))


def _open(target: ScanTarget, options: ScanOptions, shared: _SharedInputs, around: PackagingReader) -> ScoringInput:
    if target.problem:
        raise target.problem
    skill = load(target.path, trusted=target.origin is None, around=around, top=target.top)
    skill = _without_reports(replace(skill, origin=target.origin), options.reports)
    if target.archive:
        skill = skill.with_facts(target.archive)
    if options.advisories:
        from skilldoctor.sources.osv import with_advisories  # Late: it would add 30 ms to `check`.

        skill = with_advisories(skill)
    # Settings that came in an archive or a repository are not read.
    return shared.scoring_input(skill, None if target.origin else target.path)


def _guarded(target: ScanTarget, work: Callable[[], Value]) -> Value | UserError:
    try:
        return work()
    except UserError as error:
        return _relocated(error, target)
    except Exception as error:  # A fault of ours on one strange file must not cost the rest their check.
        if os.environ.get("SKILLDOCTOR_DEBUG"):
            raise
        return UserError(f"skilldoctor itself failed on it: {error!r}", target.origin or target.path)


def _without_reports(skill: Skill, reports: frozenset[str]) -> Skill:
    """An earlier report quotes findings, which would be found again. One that the skill refers to is part of it."""
    if not reports:
        return skill
    folder = os.path.realpath(skill.folder)
    own = [file for file in skill.others if os.path.normpath(os.path.join(folder, file.path)) in reports]
    texts = [file.data for file in skill.files if file.is_markdown and file not in own]
    strays = [file for file in own if not any(os.fsencode(Path(file.path).name) in text for text in texts)]
    return replace(skill, others=tuple(file for file in skill.others if file not in strays))


def _relocated(error: UserError, target: ScanTarget) -> UserError:
    if target.origin is None or error.file is None:
        return error
    return UserError(error.cause, str(error.file).replace(str(target.path), target.origin), error.line)


def _stand_in(target: ScanTarget, error: UserError) -> Skill:
    return Skill(target.path, File(SKILL_FILE), facts=(UnreadableSkill(str(error)),), origin=target.origin)


def _in_chunks(
    targets: Sequence[ScanTarget], work: Callable[[Sequence[ScanTarget]], list[CardOrError]], parallel: bool
) -> Generator[list[CardOrError], None, None]:
    chunks = [targets[start : start + CHUNK] for start in range(0, len(targets), CHUNK)]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, len(chunks) // 2)
    if workers < 2 or not parallel:
        yield from map(work, chunks)
        return
    from skilldoctor.util.processes import map_in_processes  # Late: a check of a few skills does without it.

    all_rules()  # Forked workers inherit the rules, which each would otherwise import again.
    yield from map_in_processes(work, chunks, workers)


def gate_failures(scan: Scan, settings: Settings) -> Iterator[str]:
    """Each reason why the scan fails `--fail-on` or `--fail-under`."""
    if settings.fail_on != "never":
        serious = [severity for severity in Severity if severity.rank <= Severity(settings.fail_on).rank]
        if counts := [plural(count, severity.value) for severity in serious if (count := scan.count(severity))]:
            yield in_words(counts)
    if settings.fail_under is not None:
        floor = lowest_score(settings.fail_under, load_rubric(settings.rubric))
        if low := [f"{card.skill.name} ({card.score} {card.grade})" for card in scan.cards if card.score < floor]:
            yield f"{in_words(low)} scored under {floor:g}"


def lowest_score(score_or_grade: float | str, rubric: Rubric) -> float:
    """The score that a value of `--fail-under` stands for."""
    grades = {_folded(grade): floor for grade, floor in rubric.grades.items()}
    try:
        floor = grades[name] if (name := _folded(str(score_or_grade))) in grades else float(score_or_grade)
    except ValueError:
        floor = math.nan
    if math.isnan(floor):
        raise UserError(f"--fail-under takes a score or one of this rubric's grades: {', '.join(rubric.grades)}")
    return floor


def _folded(grade: str) -> str:
    return "".join(filter(str.isalnum, grade.casefold()))
