"""skilldoctor history"""

import os
from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.config import load_settings
from skilldoctor.report.json.history import library_document, skill_document
from skilldoctor.report.terminal import history as terminal
from skilldoctor.scan.history import history_of, library_history
from skilldoctor.scan.scanner import ScanOptions, scan
from skilldoctor.sources.targets import library_root, open_targets


@click.command("history", epilog=options.examples("history my-skill", "history skills/"))
@options.skill
@click.option("--rubric", metavar="NAME_OR_FILE", help="Each rubric has a history of its own.")
@options.as_json
def command(skill: Path, rubric: str | None, as_json: bool) -> None:
    """Show past scores, and what changed.

    SKILL is a skill or a folder of skills. Its present state is scored and kept first.
    """
    flags, name = {"rubric": rubric}, os.path.abspath(skill)
    settings = load_settings(skill, flags)
    with open_targets([name]) as targets, output.progress() as listen:
        root = library_root([name], targets)
        scan(targets, ScanOptions(flags), listen, root)
    if root:
        steps = library_history(root, settings)
        document, view = {"path": name, **library_document(steps)}, terminal.library(steps)
    else:
        past = history_of(targets[0].path, settings)
        document, view = {"path": str(targets[0].path), **skill_document(past)}, terminal.history(past)
    output.show_result(as_json, document | {"rubric": settings.rubric}, view)
