"""skilldoctor trim"""

from pathlib import Path
from typing import Any

import click

from skilldoctor.backends.context import open_context
from skilldoctor.cli import options, output
from skilldoctor.cli.bench import open_paired, paired_options
from skilldoctor.cli.proposals import say_staged, show_proposal
from skilldoctor.cli.spending import Spending, model_options
from skilldoctor.jobs.fixing import trim_job
from skilldoctor.repair.trim.trimming import TrimResult
from skilldoctor.report.terminal import parts
from skilldoctor.report.trim import document


@click.command("trim", epilog=options.examples("trim my-skill --backend local", "trim my-skill --max-cost 2"))
@options.skill
@click.option("--replace", is_flag=True, help="Replace a proposal that is your own, or a measured description.")
@paired_options()
@model_options()
def command(skill: Path, replace: bool, allow_tools: tuple[str, ...], steps: int | None, **flags: Any) -> None:
    """Stage a shorter body in SKILL.md.proposed.

    Code, frontmatter and the strictness of instructions never change. With no model, only what is provably repeated
    or empty goes. With one, a rewrite is measured on the skill's cases. SKILL.md is never touched.
    """
    spending = Spending(**flags)
    target, settings = open_paired(skill, spending.spec, spending, allow_tools)
    context = open_context(settings, cache=not spending.no_cache)
    result = spending.run(trim_job(target, context, settings, replace=replace, steps=steps))
    assert isinstance(result, TrimResult)
    if spending.as_json:
        output.show_json(document(result))
        return
    output.show(parts.line((result.skill.name, "bold")))
    show_proposal(result.skill, result.proposed.main.data if result.proposed else None, result.outcome)
    if result.staged:
        say_staged(result.skill, result.staged)
    output.show(parts.BLANK, parts.run_cost(result.cost))
