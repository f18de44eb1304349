"""skilldoctor why"""

import asyncio
from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.config import load_settings
from skilldoctor.diagnose.why import diagnose_path, with_probe
from skilldoctor.hosts import codex
from skilldoctor.hosts.catalogue import DEFAULT
from skilldoctor.report.json import documents
from skilldoctor.report.terminal import diagnosis as terminal
from skilldoctor.util.errors import UserError
from skilldoctor.util.shell import quote
from skilldoctor.util.text import one_line


@click.command(
    "why",
    epilog=options.examples(
        "why my-skill",
        'why my-skill --prompt "chase the Acme invoice"',
        "why my-skill --host codex",
        "why my-skill --probe",
        "why my-skill --host codex --probe",
    ),
)
@options.skill
@click.option("--host", default=DEFAULT, show_default=True, help="Whose listing to show.")
@click.option("--model", help="The model, which decides the listing's budget.")
@click.option("--prompt", "prompts", multiple=True, help="Estimate which skill would take this request, and why.")
@click.option(
    "--probe", is_flag=True, help="Ask the installed Claude Code or Codex what it really lists. It costs nothing."
)
@options.as_json
def command(skill: Path, host: str, model: str | None, prompts: tuple[str, ...], probe: bool, as_json: bool) -> None:
    """Show what the model sees, and why it would not fire."""
    if probe and host not in (DEFAULT, codex.HOST):
        raise UserError("--probe can ask only Claude Code and Codex")
    settings = load_settings(skill, {"model": model})
    result = diagnose_path(skill, settings, host, prompts)
    if probe:
        result = asyncio.run(with_probe(result, settings.model))
    if as_json:
        output.show_json(documents.diagnosis(result))
        return
    output.show(terminal.diagnosis(result))
    if result.probed is not None:
        title = f"What the installed {result.host.title} lists"
        output.show("", terminal.listing(result.probed, result.name, title, built_ins=False))
    elif len(result.listing) > 1:
        output.show(
            "",
            terminal.listing(result.listing, result.name, "The listing of a session here", built_ins=host == DEFAULT),
        )
    # `fix` rewrites the description, which is no help where only the name is listed.
    if prompts and result.listed and not result.remark:
        name = output.argument(result.path)
        added = " ".join(f"--add {quote(one_line(prompt))}" for prompt in prompts)
        output.say(f"\nIf it should fire for {'that' if len(prompts) == 1 else 'those'}, start a repair from there:")
        output.say(f"  skilldoctor prompts {name} {added} --pin\n  skilldoctor fix {name}")
