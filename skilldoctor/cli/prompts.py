"""skilldoctor prompts"""

import os
from pathlib import Path
from typing import Any

import click

from skilldoctor.cli import options, output
from skilldoctor.cli.spending import Spending, model_options
from skilldoctor.errors import UserError
from skilldoctor.evals.specs import Spec
from skilldoctor.paths import brief
from skilldoctor.report import documents
from skilldoctor.skill.load import load
from skilldoctor.text import plural
from skilldoctor.workspace.drafts import draft_path, draft_text, save_draft
from skilldoctor.workspace.jobs import draft_job
from skilldoctor.workspace.subjects import Opener


@click.command(
    "prompts",
    epilog=options.examples("prompts my-skill", "prompts my-skill --save", "prompts my-skill --output spec.yaml"),
)
@options.skill
@click.option("--save", is_flag=True, help="Write the draft into the skill's evals/ folder, where it is found.")
@click.option("--output", "-o", "file", type=options.PATH, help="Write the draft to this new file.")
@model_options()
def command(skill: Path, save: bool, file: Path | None, **flags: Any) -> None:
    """Draft an eval spec.

    It is printed, unless you ask to save it. No file is ever overwritten.
    """
    spending = Spending(**flags)
    opener = Opener()
    subject = opener.subject(load(skill), Spec())
    file = file or (draft_path(subject.skill) if save else None)
    if file and os.path.lexists(file):
        raise UserError("this file exists, and a draft never replaces one. Choose another with --output", file)
    known = opener.spec_if_sound(subject.skill)
    meter = spending.meter(skill)
    spec = spending.run(draft_job(subject, meter))
    text = draft_text(spec, meter.model)
    if file:
        save_draft(file, text)
    for note in spec.notes:
        output.tell(note)
    if not spec.prompts:
        output.tell("The skill has no description or examples to draft from. Write prompts under `trigger:` yourself.")
    if known.prompts and known.path:
        output.tell(f"This skill already has prompts, in {brief(known.path)}. A draft in evals/ is measured too.")
    if spending.as_json:
        sides = {"positive": True, "negative": False}
        trigger = {name: [p.text for p in spec.prompts if p.should_trigger == side] for name, side in sides.items()}
        drafted = {
            "draft": True,
            "trigger": trigger,
            "cases": len(spec.cases),
            "yaml": text,
            "saved": file and str(file),
        }
        output.show_json(drafted | documents.bill(meter.bill()))
    elif file:
        output.say(f"Saved {plural(len(spec.prompts), 'prompt')} to {brief(file)}. Read them before you trust a rate.")
    else:
        output.say(text.rstrip("\n"))
        output.tell(f"\nTo keep this draft, pass --save: it goes to {brief(draft_path(subject.skill))}.")
