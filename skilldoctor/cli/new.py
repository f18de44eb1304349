"""skilldoctor new"""

import sys
from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.cli.app import open_app
from skilldoctor.jobs.starting import NewSkill, require_free, start_skill
from skilldoctor.util.paths import short_path

_MOST_ASKED = 3


@click.command(
    "new",
    epilog=options.examples(
        "new release-notes", 'new skills/release-notes --does "Writes release notes" --prompt "what shipped in v2?"'
    ),
)
@click.argument("name", type=options.PATH, required=False)
@click.option("--does", default="", metavar="TEXT", help="What the skill does.")
@click.option("--when", default="", metavar="TEXT", help="When to use it.")
@click.option("--prompt", "requests", multiple=True, metavar="TEXT", help="A real request for it. Repeatable.")
def command(name: Path | None, does: str, when: str, requests: tuple[str, ...]) -> None:
    """Start a skill, with a spec of your own requests.

    NAME is its folder, which may have a path before it. On a terminal and without --does, it asks, and then opens the
    app on the new skill.
    """
    asks = not does and sys.stdin.isatty() and sys.stdout.isatty()
    if name is None and not asks:
        raise click.UsageError("give the new skill's name, such as release-notes")
    name = name or Path(click.prompt("What is it called? (such as: release-notes)").strip())
    require_free(name.parent, name.name)
    if asks:
        does = click.prompt("What does it do? (such as: Writes release notes from git commits)")
        when = when or _ask("Use it when… (optional)")
        while len(requests) < _MOST_ASKED and (typed := _ask("A real request for it, as you would type it (optional)")):
            requests += (typed,)
    folder = start_skill(name.parent, NewSkill(name.name, does.strip(), when.strip(), requests))
    output.say(f"Started {short_path(folder)}. Write its steps in SKILL.md.")
    if asks:
        open_app([folder], {})
    else:
        output.tell(f"To watch it while you write: skilldoctor {output.argument(folder)}")


def _ask(question: str) -> str:
    return str(click.prompt(question, default="", show_default=False)).strip()
