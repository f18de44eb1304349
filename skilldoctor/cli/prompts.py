"""skilldoctor prompts"""

from pathlib import Path
from typing import Any

import click

from skilldoctor.backends.plan import RunCost
from skilldoctor.cli import exits, options, output
from skilldoctor.cli.eval_targets import OpenedTargets, open_eval_targets, tell_skipped
from skilldoctor.cli.spending import Spending, model_options
from skilldoctor.jobs import drafting
from skilldoctor.jobs.drafting import DraftResult
from skilldoctor.jobs.job import Skipped
from skilldoctor.repair import chat
from skilldoctor.repair.split import are_enough
from skilldoctor.report.json import documents
from skilldoctor.report.terminal import parts
from skilldoctor.specs.model import Prompt
from skilldoctor.triggers.drafting import saved_drafts
from skilldoctor.triggers.prompt_editor import PromptEditor
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import short_path
from skilldoctor.util.text import one_line, plural


@click.command(
    "prompts",
    epilog=options.examples(
        'prompts my-skill --add "chase the Acme invoice" --pin',
        "prompts my-skill",
        "prompts skills/ --save",
        "prompts my-skill --export-prompt",
    ),
)
@options.skill
@click.option("--add", metavar="TEXT", multiple=True, help="Add a request that should fire the skill to its spec.")
@click.option("--near-miss", is_flag=True, help="With --add: the request should not fire it.")
@click.option("--pin", is_flag=True, help="With --add: `eval` fails unless it is right, and no proposal may break it.")
@click.option("--save", is_flag=True, help="Write the draft into the skill's evals/ folder, where it is found.")
@click.option("--output", "-o", "file", type=options.PATH, help="Write the draft to this new file.")
@click.option("--fresh", is_flag=True, help="Draft new prompts in place of the draft that is kept.")
@options.chat
@model_options()
def command(
    skill: Path,
    add: tuple[str, ...],
    near_miss: bool,
    pin: bool,
    save: bool,
    file: Path | None,
    fresh: bool,
    export_prompt: bool,
    answers: Path | None,
    **flags: Any,
) -> int:
    """Add a prompt of your own, or draft a set.

    SKILL is a skill or a folder of skills. A model's draft is kept, so it is paid for once: `fix` uses it, and --save
    saves that same one. No draft ever overwrites a file.
    """
    if (near_miss or pin) and not add:
        raise click.UsageError("--near-miss and --pin go with --add TEXT.")
    if (add or export_prompt) and sum(map(bool, (add, export_prompt, answers, save or file or fresh))) > 1:
        raise click.UsageError("--add and --export-prompt make no draft, so they take no option that is about one.")
    spending = Spending(**flags)
    opened = open_eval_targets(skill, spending, spec_optional=not add)
    if opened.is_library:
        if add or export_prompt or answers or file:
            raise UserError("--add, --export-prompt, --answers and --output take one skill, not a folder", skill)
        return _of_library(opened, spending, save, fresh)
    [target] = opened.targets
    if add:
        _add(target, [Prompt(text.strip(), not near_miss, pinned=pin) for text in dict.fromkeys(add)], spending)
    elif export_prompt:
        prompt = chat.export_for_prompts(saved_drafts.with_draft(target))
        output.show_result(spending.as_json, {"prompt": prompt}, prompt.rstrip("\n"))
    else:
        if file:
            drafting.require_free(file)
        if answers:
            draft, cost = DraftResult(target, chat.import_prompts(target, options.read_text(answers))), RunCost()
        else:
            draft, cost = spending.run(drafting.draft_job(target, opened.context, fresh=fresh)), opened.context.cost()
        _of_one(draft, cost, spending, save, file)
    return exits.DONE


def _add(target: EvalTarget, prompts: list[Prompt], spending: Spending) -> None:
    editor = PromptEditor(target)
    known = {prompt.text.strip() for prompt in target.spec.prompts}
    changes = editor.add(new) if (new := [prompt for prompt in prompts if prompt.text not in known]) else []
    changes += [change for prompt in prompts if prompt not in new for change in editor.put(prompt)]
    path = changes[0].path if changes else target.spec.path or editor.path
    if spending.as_json:
        added = [{"prompt": p.text, "should_trigger": p.should_trigger, "pinned": p.pinned} for p in prompts]
        output.show_json({"added": added, "saved": str(path)})
        return
    for prompt in prompts:
        kind = ("should fire" if prompt.should_trigger else "should not fire") + (", pinned" * prompt.pinned)
        output.say(f'{short_path(path)} {"now" if changes else "already"} has "{one_line(prompt.text)}" ({kind}).')
    output.say(f"Next: skilldoctor fix {output.argument(target.skill.path)}")


def _of_one(draft: DraftResult, cost: RunCost, spending: Spending, save: bool, file: Path | None) -> None:
    name, count = output.argument(draft.target.skill.path), len(draft.spec.prompts)
    if file:
        drafting.save_as(draft, file)
    elif save and count:
        file, count = drafting.save_in_skill(draft)
    for note in draft.spec.notes:
        output.tell(note)
    if draft.reused:
        output.tell("This is the draft that was kept from before, so no model was called. --fresh drafts another.")
    if (own := draft.target.spec).prompts and own.path:
        output.tell(
            f"This skill already has prompts, in {short_path(own.path)}. They stay, and the draft adds to them."
        )
    if not are_enough(draft.spec.prompts) and cost.model is None:
        output.tell(
            f"Without a model, a draft holds only the requests that the skill quotes: {plural(count, 'prompt')} here.\n"
            f'Add one that you typed:    skilldoctor prompts {name} --add "the request"\n'
            f"Have any chat model write: skilldoctor prompts {name} --export-prompt"
        )
    if spending.as_json:
        output.show_json(_document(draft, file) | documents.run_cost(cost))
    elif file:
        output.say(f"Saved {plural(count, 'prompt')} to {short_path(file)}. Read them before you trust a rate.")
    elif count:
        output.say(draft.text.rstrip("\n"))
        output.tell(
            f"\nTo put it in the skill, pass --save: it goes to {short_path(drafting.free_path(draft.target))}."
        )


def _of_library(opened: OpenedTargets, spending: Spending, save: bool, fresh: bool) -> int:
    lacking = [each for each in opened.targets if each.entry and (fresh or not are_enough(each.spec.prompts))]
    results = spending.run(drafting.draft_many_job(lacking, opened.context, fresh=fresh))
    skipped = [*opened.broken, *(result for result in results if isinstance(result, Skipped))]
    listed = []
    for draft in (result for result in results if isinstance(result, DraftResult)):
        skill, file = draft.target.skill, None
        try:
            if save and saved_drafts.new_prompts(draft.spec, draft.target.spec):
                file, _ = drafting.save_in_skill(draft)
        except UserError as error:
            skipped.append(Skipped(skill, error))
        listed.append({"path": str(skill.path), "name": skill.name} | _document(draft, file))
        if not spending.as_json:
            saved = f", saved to {short_path(file)}" if file else ""
            output.say(f"{skill.name}: {plural(len(draft.spec.prompts), 'prompt')}{saved}")
    if passed_over := len(opened.targets) - len(lacking):
        output.tell(f"Passed over {plural(passed_over, 'skill')} with enough prompts, or hidden from the model.")
    tell_skipped("error: could not draft for", skipped)
    if spending.as_json:
        output.show_json(documents.batch(listed, skipped, opened.context.cost()))
    else:
        output.show(parts.run_cost(opened.context.cost()))
        if listed and not save:
            output.tell("`skilldoctor prompts SKILL` shows one skill's draft, and --save puts each in its skill.")
    return exits.CANNOT_RUN if skipped else exits.DONE


def _document(draft: DraftResult, saved: Path | None) -> documents.Document:
    sides = {"positive": True, "negative": False}
    trigger = {name: [p.text for p in draft.spec.prompts if p.should_trigger == side] for name, side in sides.items()}
    return {
        "draft": True,
        "trigger": trigger,
        "cases": len(draft.spec.cases),
        "yaml": draft.text,
        "saved": saved and str(saved),
    }
