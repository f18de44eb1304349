"""skilldoctor fix"""

import dataclasses
from pathlib import Path
from typing import Any

import click

from skilldoctor.cli import exits, fix_sets, options, output
from skilldoctor.cli.eval_targets import OpenedTargets, open_eval_targets, tell_skipped
from skilldoctor.cli.proposals import show_repair
from skilldoctor.cli.spending import Spending, trial_options
from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.jobs.fixing import fix_job, fix_many_job
from skilldoctor.jobs.job import Skipped
from skilldoctor.proposals.outcome import RepairVerdict
from skilldoctor.repair import candidates, chat, decisions
from skilldoctor.repair.model_search import WORN_OUT
from skilldoctor.repair.proposer_input import DEFAULT_ROUNDS, NO_STEERING, RepairOptions, Steering
from skilldoctor.repair.repairer import plan_repairs
from skilldoctor.repair.result import RepairResult, RepairStopped
from skilldoctor.report.json import documents
from skilldoctor.report.terminal import parts
from skilldoctor.skill.snapshot import Skill
from skilldoctor.usage.index import TranscriptIndex
from skilldoctor.usage.report import report_of
from skilldoctor.usage.sources import own_sources
from skilldoctor.util.errors import UserError
from skilldoctor.util.shell import quote
from skilldoctor.util.text import one_line, plural


@click.command(
    "fix",
    epilog=options.examples(
        "fix my-skill",
        'fix my-skill --guide "say that it is for Postgres only" --keep psql --max-length 300',
        "fix my-skill --export-prompt > prompt.txt",
        "fix my-skill --answers reply.txt",
        "fix skills/ --max-cost 10",
        "fix skills/ --together",
    ),
)
@options.skill
@click.option("--guide", metavar="TEXT", default="", help="Tell the proposer what you want, in your own words.")
@click.option("--keep", metavar="WORD", multiple=True, help="A word or phrase that the description must hold.")
@click.option(
    "--max-length",
    type=click.IntRange(1, MAX_DESCRIPTION),
    default=MAX_DESCRIPTION,
    metavar="N",
    help="Most characters in the description.",
)
@click.option("--pick", type=click.IntRange(min=1), metavar="N", help="Stage the candidate of this number, for free.")
@click.option(
    "--max-iters", type=click.IntRange(1, 20), default=DEFAULT_ROUNDS, metavar="N", help="Most rounds to try."
)
@click.option("--replace", is_flag=True, help="Replace a proposal that is your own, or better proven.")
@click.option("--together", is_flag=True, help="Repair skills that take each other's requests, as one set.")
@click.option("--fit", is_flag=True, help="Shorten the longest descriptions until the listing fits its budget.")
@options.chat
@click.option("--writer-model", metavar="MODEL", help="Another model to draft and propose, as MODEL or BACKEND:MODEL.")
@trial_options()
def command(
    skill: Path,
    guide: str,
    keep: tuple[str, ...],
    max_length: int,
    pick: int | None,
    max_iters: int,
    replace: bool,
    together: bool,
    fit: bool,
    export_prompt: bool,
    answers: Path | None,
    **flags: Any,
) -> int:
    """Stage a better description in SKILL.md.proposed.

    SKILL is a skill, a folder of skills, or a spec that names its skill. A model drafts whatever prompts are missing.
    SKILL.md is never touched.
    """
    if sum(map(bool, (export_prompt, answers, pick, together, fit))) > 1:
        raise click.UsageError("Choose one of --export-prompt, --answers, --pick, --together and --fit.")
    spending = Spending(**flags)
    asked = RepairOptions(max_iters, replace, Steering(one_line(guide), tuple(filter(str.strip, keep)), max_length))
    if together or fit:
        (fix_sets.together if together else fix_sets.fit)(skill, spending, asked)
        return exits.DONE
    opened = open_eval_targets(skill, spending)
    if opened.is_library:
        if export_prompt or answers or pick:
            raise UserError("--export-prompt, --answers and --pick take one skill, not a folder of skills", skill)
        return _of_library(opened, spending, asked)
    [target] = opened.targets
    try:
        if export_prompt:
            prompt = chat.export_for_fix(target, asked)
            output.show_result(spending.as_json, {"prompt": prompt}, prompt.rstrip("\n"))
            again = _fix_command(target.skill, asked.steering)
            output.tell(f"Give that to any chat model. Then: {again} --answers FILE-WITH-ITS-REPLY")
        elif pick:
            _report(decisions.pick(target.skill, pick), spending, asked)
        elif answers:
            _report(chat.import_fix(target, options.read_text(answers), asked), spending, asked)
        else:
            _mention_misses(target.skill)
            asked, note = _within_consent(opened, spending, asked)
            repair = spending.run(fix_job(target, opened.context, asked))
            if note:
                outcome = dataclasses.replace(repair.outcome, notes=(note, *repair.outcome.notes))
                repair = dataclasses.replace(repair, outcome=outcome)
            _report(repair, spending, asked)
    except RepairStopped as stopped:
        _report(stopped.repair, spending, asked, stopped)
        raise
    return exits.DONE


def _mention_misses(skill: Skill) -> None:
    """Point to the misses that an earlier `usage` found. This reads its index, and no transcript."""
    index = TranscriptIndex(own_sources())
    if index.transcripts and (misses := report_of(index, [skill]).about([skill]).unreviewed_misses):
        output.tell(
            f"Your transcripts show {plural(len(misses), 'request')} that it seems to have missed, and real requests "
            f"are the best prompts. To review them first: skilldoctor usage {output.argument(skill.path)}"
        )


def _of_library(opened: OpenedTargets, spending: Spending, asked: RepairOptions) -> int:
    tell_skipped("error: could not repair", opened.broken)
    asked, note = _within_consent(opened, spending, asked)
    results = spending.run(fix_many_job(opened.targets, opened.context, asked))
    repairs = [result for result in results if isinstance(result, RepairResult)]
    failed = [result for result in results if isinstance(result, Skipped)]
    skipped = [*opened.broken, *failed]
    if spending.as_json:
        output.show_json(documents.batch(list(map(documents.repair, repairs)), skipped, opened.context.cost()))
    else:
        for repair in [*repairs, *(each.so_far for each in failed if each.so_far)]:
            _show(repair, asked)
        output.show(parts.run_cost(opened.context.cost()))
    if note:
        output.tell(note)
    tell_skipped("error: could not repair", failed)
    return exits.CANNOT_RUN if skipped else exits.DONE


def _within_consent(
    opened: OpenedTargets, spending: Spending, asked: RepairOptions
) -> tuple[RepairOptions, str | None]:
    """With nobody to ask, skills that have no prompts are repaired offline. The note says what consent would add."""
    if spending.plan or spending.can_consent or any(target.spec.prompts for target in opened.targets):
        return asked, None
    planned = plan_repairs(opened.targets, opened.context, asked)
    if not planned.calls:
        return dataclasses.replace(asked, offline=True), None
    cost = "" if planned.cost_usd is None else f", about {parts.money(planned.cost_usd)}"
    note = (
        f"No model was called, as there is no terminal to ask. With --yes, --max-cost or --max-calls, {planned.model} "
        f"would draft prompts, measure them and write a description: at most {plural(planned.calls, 'call')}{cost}."
    )
    return dataclasses.replace(asked, offline=True), note


def _report(
    repair: RepairResult, spending: Spending, asked: RepairOptions, stopped: RepairStopped | None = None
) -> None:
    if spending.as_json:
        output.show_json(documents.repair(repair) | ({"stopped": stopped.cause} if stopped else {}))
    else:
        _show(repair, asked)
        output.show(parts.run_cost(repair.cost))


def _show(repair: RepairResult, asked: RepairOptions) -> None:
    show_repair(repair)
    if not repair.staged and (steps := _next_steps(repair, asked.steering)):
        output.say("\n" + "\n".join(steps))
    name = output.argument(repair.skill.path)
    if repair.outcome.thief:
        output.say(f"To repair it together with {repair.outcome.thief}: skilldoctor fix {name} --together")
    if repair.outcome.draft and not repair.outcome.estimated:
        output.say(f"To keep the drafted prompts for `eval`: skilldoctor prompts {name} --save")
    if WORN_OUT in repair.outcome.notes:
        output.say(f"To draft fresh prompts: skilldoctor prompts {name} --fresh")
    output.say("")


def _next_steps(repair: RepairResult, steering: Steering) -> list[str]:
    """What to try when nothing was staged."""
    skill, outcome = repair.skill, repair.outcome
    add = f'skilldoctor prompts {output.argument(skill.path)} --add "the request" --pin'
    if outcome.verdict == RepairVerdict.HEALTHY:
        return [f"If it did miss a request of yours: {add}"]
    if outcome.verdict == RepairVerdict.STOPPED:
        return [f"To go on from here, and pay for nothing twice: {_fix_command(skill, steering)}"]
    if outcome.verdict != RepairVerdict.NO_GAIN:
        return []
    numbers = candidates.numbers(skill)
    best = [numbers[each.description] for each in outcome.rounds if each.kept and each.description in numbers]
    return [
        *(f"To stage candidate {number} all the same: {_fix_command(skill)} --pick {number}" for number in best[-1:]),
        f"To have any chat model write it: {_fix_command(skill, steering)} --export-prompt"
        if outcome.estimated
        else f'To steer the next try: {_fix_command(skill)} --guide "what you want"',
        f"To add a request that it missed: {add}",
    ]


def _fix_command(skill: Skill, steering: Steering = NO_STEERING) -> str:
    """The command that repairs this skill, with the options that repeat this steering."""
    flags = [f"--guide={steering.guide}"] * bool(steering.guide) + [f"--keep={word}" for word in steering.keep]
    flags += [f"--max-length={steering.max_length}"] * (steering.max_length < MAX_DESCRIPTION)
    return f"skilldoctor fix {output.argument(skill.path)} {' '.join(map(quote, flags))}".rstrip()
