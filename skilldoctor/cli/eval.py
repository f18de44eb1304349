"""skilldoctor eval"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from skilldoctor.backends.context import on_model
from skilldoctor.cli import exits, options, output
from skilldoctor.cli.eval_targets import OpenedTargets, open_eval_targets, tell_skipped
from skilldoctor.cli.spending import Spending, trial_options
from skilldoctor.jobs.comparing import eval_against_job
from skilldoctor.jobs.evaluating import compare_job, eval_job, eval_many_job
from skilldoctor.jobs.job import Skipped
from skilldoctor.proposals.accepting import merged_proposal
from skilldoctor.proposals.staging import require_pending
from skilldoctor.report.json import documents, library
from skilldoctor.report.markdown import changes as markdown
from skilldoctor.report.terminal import changes, parts, triggers
from skilldoctor.triggers.evaluation import Evaluation, why_not_evaluable
from skilldoctor.triggers.gates import TriggerGates
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words, plural

SHARE = options.Amount(0, 1)


@click.command(
    "eval",
    epilog=options.examples(
        "eval my-skill --backend local",
        "eval my-skill --plan",
        "eval my-skill --model claude-sonnet-5-6 --compare-model claude-haiku-5-5",
        "eval skills/ --max-cost 2 --min-recall 0.8 --max-false-fire 0.1",
    ),
)
@options.skill
@click.option("--min-recall", type=SHARE, metavar="SHARE", help="Exit 1 if a skill's recall is lower.")
@click.option("--max-false-fire", type=SHARE, metavar="SHARE", help="Exit 1 if a skill's false-fire rate is higher.")
@click.option("--proposed", is_flag=True, help="Try the pending proposal too, on the same prompts.")
@click.option(
    "--compare-model",
    "compared",
    metavar="MODEL",
    multiple=True,
    help="Put the same prompts to this model too, as MODEL or BACKEND:MODEL. Gates apply to the first only.",
)
@options.base
@click.option("--batch", is_flag=True, help="Send the trials as a Message Batch, at half the price.")
@click.option(
    "--format",
    type=click.Choice(["text", "json", "markdown"]),
    default="text",
    help="How to print the result. Markdown goes with --base.",
)
@trial_options(formats=False)
def command(
    skill: Path,
    min_recall: float | None,
    max_false_fire: float | None,
    proposed: bool,
    compared: tuple[str, ...],
    base: str | None,
    format: str,
    **flags: Any,
) -> int:
    """Measure how often a skill fires.

    SKILL is a skill, a folder of skills, or a spec that names its skill.
    """
    if format == "markdown" and base is None:
        raise click.UsageError("--format markdown goes with --base. Without it, choose text or json.")
    spending, limits = Spending(as_json=format == "json", **flags), TriggerGates(min_recall, max_false_fire)
    opened = open_eval_targets(skill, spending)
    if base is not None:
        if proposed or compared or min_recall is not None or max_false_fire is not None:
            raise click.UsageError("--base is a gate of its own, and takes no other, nor a second text or model.")
        return _against_base(base, skill, opened, spending, format)
    if opened.is_library and (proposed or compared):
        raise UserError(
            f"--{'proposed' if proposed else 'compare-model'} takes one skill, not a folder of skills", skill
        )
    if proposed and compared:
        raise click.UsageError("Choose one of --proposed and --compare-model.")
    if opened.is_library:
        results, failed = _of_library(skill, opened, spending, limits)
    elif compared:
        results, failed = [_on_models(opened, spending, limits, compared)], []
    else:
        results, failed = [_of_one(opened, spending, limits, proposed)], []
    suffix = ", before the proposal" * proposed
    code = output.gate(f"{breach}{suffix}" for result in results for breach in limits.breaches(result))
    return exits.CANNOT_RUN if failed else code


def _against_base(ref: str, path: Path, opened: OpenedTargets, spending: Spending, format: str) -> int:
    tell_skipped("skipped", opened.broken)
    place = path if opened.is_library else opened.targets[0].skill.path
    result = spending.run(eval_against_job(ref, place, opened.targets, opened.loader, opened.context))
    cost, compared = opened.context.cost(), library.base(result)
    document = documents.batch(compared["triggers"], opened.broken, cost) | {"base": compared}
    if format == "markdown":
        output.write(markdown.since_base(result))
    else:
        output.show_result(spending.as_json, document, changes.since_base(result), parts.run_cost(cost))
    return output.gate(result.failures, shown=format == "text") or (exits.CANNOT_RUN if opened.broken else exits.DONE)


def _of_one(opened: OpenedTargets, spending: Spending, limits: TriggerGates, proposed: bool) -> Evaluation:
    [target] = opened.targets
    limits.require_prompts(target.spec)
    texts = [target, _with_proposal(target)] if proposed else [target]
    results = spending.run(eval_job(texts, opened.context))
    if spending.as_json:
        current, *rest = map(documents.evaluation, results)
        output.show_json(current | ({"proposed": rest[0]} if rest else {}))
    else:
        _show(results, "\nWith the proposal:")
    return results[0]


def _on_models(opened: OpenedTargets, spending: Spending, limits: TriggerGates, models: tuple[str, ...]) -> Evaluation:
    [target], first = opened.targets, opened.context
    limits.require_prompts(target.spec)
    others = [on_model(first, spending.settings(target.skill.path), model) for model in dict.fromkeys(models)]
    results = spending.run(compare_job(target, [first, *others]))
    if spending.as_json:
        output.show_json(documents.comparison(results))
    else:
        output.show(triggers.evaluation(results[0]), parts.BLANK, triggers.comparison(results), parts.BLANK)
        output.show(parts.run_cost(results[0].cost))
    return results[0]


def _of_library(
    path: Path, opened: OpenedTargets, spending: Spending, limits: TriggerGates
) -> tuple[list[Evaluation], list[Skipped]]:
    """The results, and the skills that should have given one. A skill with nothing to measure is no failure."""
    unfit = [Skipped(each.skill, UserError(cause)) for each in opened.targets if (cause := why_not_evaluable(each))]
    targets = [target for target in opened.targets if not why_not_evaluable(target)]
    tell_skipped("skipped", opened.broken)
    if unfit:
        names = in_words([each.skill.name for each in unfit])
        output.tell(f"Skipped {plural(len(unfit), 'skill')} with no prompts, or hidden from the model: {names}.")
    for target in targets:
        limits.require_prompts(target.spec)
    outcomes = spending.run(eval_many_job(targets, opened.context)) if targets else []
    results = [each for each in outcomes if isinstance(each, Evaluation)]
    tell_skipped("skipped", unmeasured := [each for each in outcomes if isinstance(each, Skipped)])
    if not results:
        raise UserError("none of these skills can be evaluated", path)
    if spending.as_json:
        skipped = [*opened.broken, *unfit, *unmeasured]
        output.show_json(documents.batch(list(map(documents.evaluation, results)), skipped, opened.context.cost()))
    else:
        _show(results, "")
    return results, [*opened.broken, *unmeasured]


def _with_proposal(target: EvalTarget) -> EvalTarget:
    skill = target.skill
    data = merged_proposal(skill, require_pending(skill))
    return replace(target, skill=skill.with_source(data), spec=replace(target.spec, description=None))


def _show(results: list[Evaluation], between: str) -> None:
    for index, result in enumerate(results):
        if index:
            output.say(between)
        output.show(triggers.evaluation(result))
    output.show(parts.run_cost(results[0].cost))
