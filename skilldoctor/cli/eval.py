"""skilldoctor eval"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from skilldoctor.cli import exits, options, output
from skilldoctor.cli.spending import Spending, trial_options
from skilldoctor.cli.subjects import open_subjects
from skilldoctor.errors import UserError
from skilldoctor.evals.meter import Bill
from skilldoctor.evals.subject import Subject
from skilldoctor.evals.trigger import Evaluation, obstacle
from skilldoctor.repair.accepting import result_of
from skilldoctor.repair.staging import require_pending
from skilldoctor.report import documents
from skilldoctor.report.terminal import parts, triggers
from skilldoctor.workspace.jobs import Skipped, eval_job

SHARE = options.Amount(0, 1)


@click.command(
    "eval",
    epilog=options.examples(
        "eval my-skill --backend local",
        "eval my-skill --plan",
        "eval skills/ --max-cost 2 --min-recall 0.8 --max-false-fire 0.1",
    ),
)
@options.skill
@click.option("--min-recall", type=SHARE, metavar="SHARE", help="Exit 1 if a skill's recall is lower.")
@click.option("--max-false-fire", type=SHARE, metavar="SHARE", help="Exit 1 if a skill's false-fire rate is higher.")
@click.option("--proposed", is_flag=True, help="Try the pending proposal too, on the same prompts.")
@click.option("--batch", is_flag=True, help="Send the trials as a Message Batch, at half the price.")
@trial_options()
def command(skill: Path, min_recall: float | None, max_false_fire: float | None, proposed: bool, **flags: Any) -> int:
    """Measure how often a skill fires.

    SKILL is a skill, a folder of skills, or a spec that names its skill.
    """
    spending = Spending(**flags)
    opened = open_subjects(skill, spending)
    subjects, unfit = opened.subjects, []
    if opened.is_library:
        if proposed:
            raise UserError("--proposed takes one skill, not a folder of skills", skill)
        unfit = [Skipped(s.skill, UserError(cause)) for s in subjects if (cause := obstacle(s))]
        subjects = [subject for subject in subjects if not obstacle(subject)]
        _tell_of([*opened.broken, *unfit])
        if not subjects:
            raise UserError("none of these skills can be evaluated", skill)
    results = spending.run(eval_job([*subjects, *map(_with_proposal, subjects if proposed else ())], opened.meter))
    if spending.as_json:
        output.show_json(_document(results, opened.meter.bill(), [*opened.broken, *unfit], opened.is_library))
    else:
        _show(results, proposed)
    failures = [
        failure for result in results[: len(subjects)] for failure in _gates(result, min_recall, max_false_fire)
    ]
    for failure in failures:
        output.tell(f"gate failed: {failure}")
    return exits.CANNOT_RUN if opened.broken else exits.GATE_FAILED if failures else exits.DONE


def _with_proposal(subject: Subject) -> Subject:
    skill = subject.skill
    data = result_of(skill, require_pending(skill))
    return replace(subject, skill=skill.with_source(data), spec=replace(subject.spec, description=None))


def _tell_of(skipped: list[Skipped]) -> None:
    for each in skipped:
        output.tell(f"skipped {each.skill.name}: {each.error}")


def _document(results: list[Evaluation], bill: Bill, skipped: list[Skipped], is_library: bool) -> documents.Document:
    first, *rest = map(documents.evaluation, results)
    if is_library:
        return {**documents.bill(bill), "skills": [first, *rest], "skipped": documents.skipped(skipped)}
    return first | ({"proposed": rest[0]} if rest else {})


def _show(results: list[Evaluation], proposed: bool) -> None:
    for index, result in enumerate(results):
        if index:
            output.say("\nWith the proposal:" if proposed else "")
        output.show(triggers.evaluation(result))
    output.show(parts.bill(results[0].bill))


def _gates(result: Evaluation, min_recall: float | None, max_false_fire: float | None) -> Iterator[str]:
    name, seen = result.subject.skill.name, result.measurement
    gates = (("recall", seen.recall.rate, min_recall, -1), ("false-fire rate", seen.false_fire.rate, max_false_fire, 1))
    for what, rate, limit, worse in gates:
        if limit is None:
            continue
        if rate is None:
            raise UserError(
                f"the gate needs a {what}, and this spec has no prompts that give one", result.subject.spec.path
            )
        if (rate - limit) * worse > 1e-9:
            yield f"{name} has a {what} of {rate:.0%}, and the limit is {limit:.0%}"
