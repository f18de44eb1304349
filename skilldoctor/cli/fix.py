"""skilldoctor fix"""

from pathlib import Path
from typing import Any

import click

from skilldoctor.cli import exits, options, output
from skilldoctor.cli.proposals import say_staged, show_proposal
from skilldoctor.cli.spending import Spending, trial_options
from skilldoctor.cli.subjects import open_subjects
from skilldoctor.repair.loop import DEFAULT_ROUNDS, Repair
from skilldoctor.report import documents
from skilldoctor.report.terminal import parts
from skilldoctor.workspace.jobs import Skipped, fix_job, fix_many_job


@click.command(
    "fix",
    epilog=options.examples("fix my-skill", "fix my-skill --backend local", "fix skills/ --max-cost 10"),
)
@options.skill
@click.option(
    "--max-iters", type=click.IntRange(1, 20), default=DEFAULT_ROUNDS, metavar="N", help="Most rounds to try."
)
@click.option("--replace", is_flag=True, help="Replace a proposal that you wrote or edited. It is backed up.")
@trial_options()
def command(skill: Path, max_iters: int, replace: bool, **flags: Any) -> int:
    """Stage a better description in SKILL.md.proposed.

    SKILL is a skill, a folder of skills, or a spec that names its skill. SKILL.md is never touched.
    """
    spending = Spending(**flags)
    opened = open_subjects(skill, spending)
    _tell_of(opened.broken)
    if opened.is_library:
        results = spending.run(fix_many_job(opened.subjects, opened.meter, max_iters, replace=replace))
    else:
        results = [spending.run(fix_job(opened.subjects[0], opened.meter, max_iters, replace=replace))]
    repairs = [result for result in results if isinstance(result, Repair)]
    failed = [result for result in results if isinstance(result, Skipped)]
    skipped = [*opened.broken, *failed]
    if not spending.as_json:
        for repair in repairs:
            _show(repair)
        output.show(parts.bill(opened.meter.bill()))
    elif opened.is_library:
        listed = {"skills": list(map(documents.repair, repairs)), "skipped": documents.skipped(skipped)}
        output.show_json(documents.bill(opened.meter.bill()) | listed)
    else:
        output.show_json(documents.repair(repairs[0]))
    _tell_of(failed)
    return exits.CANNOT_RUN if skipped else exits.DONE


def _tell_of(skipped: list[Skipped]) -> None:
    for each in skipped:
        output.tell(f"error: could not repair {each.skill.name}: {each.error}")


def _show(repair: Repair) -> None:
    output.show(parts.line((repair.skill.name, "bold")))
    show_proposal(repair.skill, repair.proposed.main.data if repair.proposed else None, repair.outcome)
    if repair.staged:
        say_staged(repair.skill, repair.staged)
    output.say("")
