"""skilldoctor [PATH]"""

import gc
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from skilldoctor.backends.choice import BACKENDS
from skilldoctor.cli import options
from skilldoctor.hosts.installed import Installation
from skilldoctor.skill.discovery import find_skills
from skilldoctor.util.errors import UserError


@click.command("app", epilog=options.examples("my-skill", "~/.claude/skills", "app skills/ --backend local"))
@click.argument("path", type=options.PATH, required=False)
@click.option("--rubric", metavar="NAME_OR_FILE", help="The rubric to start with.")
@click.option("--backend", type=click.Choice(BACKENDS), help="Who measures and proposes. The default is auto.")
@options.rivals
@click.option("--model", help="The model to run.")
@click.option("--max-cost", type=options.Amount(min=0), metavar="USD", help="The cap for each job. The default is 5.")
def command(path: Path | None, **flags: Any) -> None:
    """Open the app. The word `app` can be left out.

    PATH is a skill or a folder of skills. The default is the current folder, or else the installed skills.
    """
    if path and not os.path.lexists(path):
        raise UserError("no such file or folder", path)
    open_app([path] if path else _default_roots(), flags)


def open_app(roots: Sequence[Path], flags: Mapping[str, Any], made_up_history: Path | None = None) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError("the app needs a terminal. `skilldoctor check` prints the same scores and findings")
    # These take 0.5 s to import, and `skilldoctor --help` loads this module too.
    from skilldoctor.tui.app import DoctorApp
    from skilldoctor.workspace.workspace import Workspace

    gc.freeze()  # What was imported stays in use, and searching it for cycles would delay the first scores by 60 ms.
    app = DoctorApp(Workspace(roots, flags, made_up_history))
    app.run()
    if app.return_code:
        raise click.exceptions.Exit(2)


def _default_roots() -> list[Path]:
    here = Path.cwd()
    # A home folder is too big to search, and its skills are the installed ones.
    if here not in (Path.home(), Path(here.anchor)) and find_skills(here):
        return [here]
    if roots := [root for root in Installation(here).roots if find_skills(root)]:
        return roots
    if here not in (Path.home(), Path(here.anchor)) and sys.stdin.isatty():
        return [here]  # The app offers to start a skill there.
    raise UserError("there is no skill in this folder, and none is installed. Name a PATH, or try `skilldoctor demo`")
