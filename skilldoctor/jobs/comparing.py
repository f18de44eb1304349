"""`check --base` and `eval --base`: what a change has broken."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from skilldoctor.backends.context import RunContext
from skilldoctor.config import Settings
from skilldoctor.jobs.job import Job
from skilldoctor.scan.comparison import BaseComparison, BaseSkills, changed_rivals, compare_descriptions, compare_scans
from skilldoctor.scan.scanner import Scan
from skilldoctor.skill.snapshot import Skill
from skilldoctor.sources.revisions import open_revision
from skilldoctor.triggers.regressions import RegressionTest
from skilldoctor.triggers.target import EvalTarget, TargetLoader


def check_against(ref: str, now: Scan, under: Sequence[Path], settings: Settings) -> tuple[BaseComparison, Scan]:
    """Compare findings, and triggering by the estimate. Also gives the scan cut down to what is new."""
    loader = TargetLoader(settings)
    with open_revision(under[0], ref) as revision:
        base = BaseSkills(revision)
        comparison, news = compare_scans(base, now, under, settings)
        skills = [card.skill for card in now.cards]
        comparison = replace(comparison, rivals=changed_rivals(base, skills, loader))
        reworded = compare_descriptions(base, skills, under).skills
        exposed = skills if reworded or comparison.rivals else []
        targets = [loader.target(skill, loader.spec_if_sound(skill)) for skill in exposed]
        targets = _with_neighbours(targets, loader) if reworded else targets
        test = RegressionTest(targets, base.entries(targets), RunContext(model_asked=settings.model))
    return comparison.with_triggers(test.estimated()), news


def eval_against_job(
    ref: str, path: Path, targets: Sequence[EvalTarget], loader: TargetLoader, context: RunContext
) -> Job[BaseComparison]:
    """The job of comparing triggering. The old descriptions are read at once, and tried on today's prompts."""
    with open_revision(path, ref) as revision:
        base = BaseSkills(revision)
        skills = [target.skill for target in targets]
        comparison = replace(compare_descriptions(base, skills, [path]), rivals=changed_rivals(base, skills, loader))
        affected = _with_neighbours(targets, loader) if comparison.skills else targets
        test = RegressionTest(affected, base.entries(affected), context)

    async def work() -> BaseComparison:
        return comparison.with_triggers(await test.run())

    return Job(context, test.plan, work)


def _with_neighbours(targets: Sequence[EvalTarget], loader: TargetLoader) -> list[EvalTarget]:
    """A change to one skill can cost its neighbours their prompts, whether or not they were named."""
    named = {target.skill.path for target in targets}
    others: dict[Path, Skill] = {each.path: each for target in targets for each in target.neighbours}
    return [
        *targets,
        *(loader.target(each, loader.spec_if_sound(each)) for at, each in others.items() if at not in named),
    ]
