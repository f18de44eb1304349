"""skilldoctor check"""

import sys
import threading
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from skilldoctor.cli import exits, options, output
from skilldoctor.cli.reporting import Outputs, report
from skilldoctor.config import load_settings
from skilldoctor.report.formats import FORMATS, Style, format_of
from skilldoctor.scan import gates
from skilldoctor.scan.scanner import ScanOptions, scan
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.skill.load import is_litter
from skilldoctor.sources.targets import common_folder, library_root, open_targets, touched_by
from skilldoctor.util.errors import UserError


def _listed(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(part.strip().lower() for value in values for part in value.split(",") if part.strip())


@click.command(
    "check",
    epilog=options.examples(
        "check my-skill",
        "check skills/ --fail-under B",
        "check owner/repo --only safety",
        "check . --format sarif --output skills.sarif",
    ),
)
@click.argument("targets", nargs=-1, type=click.Path(readable=False))
@click.option("--rubric", metavar="NAME_OR_FILE", help="default, publish, registry, prompt, or a file of your own.")
@click.option("--host", "hosts", multiple=True, callback=_listed, help="Check for this host only. The default is all.")
@click.option("--skill-type", type=click.Choice(["atomic", "pipeline", "composite"]), help="For the publish rubric.")
@click.option("--only", multiple=True, callback=_listed, metavar="PILLAR", help="Judge this pillar only.")
@click.option("--ignore", multiple=True, callback=_listed, metavar="RULE", help="Hide this rule's findings.")
@click.option("--advisories", is_flag=True, help="Ask OSV about pinned dependencies. This goes online.")
@click.option("--fail-on", type=click.Choice(["error", "warning", "note", "never"]), help="The default is error.")
@click.option("--fail-under", metavar="SCORE_OR_GRADE", help="Exit 1 if a skill scores lower.")
@click.option("--changed", is_flag=True, help="The targets are changed files: check the skills that hold them.")
@click.option("--watch", is_flag=True, help="Check again on every save.")
@click.option("--format", type=click.Choice(list(FORMATS)), help="The default is text, or by --output's suffix.")
@click.option("--output", "-o", "file", type=options.PATH, help="Write the result to this file instead.")
@click.option("--output-dir", "folder", type=options.PATH, help="Also write JSON, Markdown, HTML and a badge here.")
@click.option("--summary", type=options.PATH, help="Also append a Markdown summary to this file.")
@click.option("--lang", type=click.Choice(["en", "zh"]), help="The language of Markdown and HTML reports.")
@click.option("--no-cache", is_flag=True, help="Run every rule afresh.")
@click.option("--verbose", "-v", is_flag=True, help="Show every finding in full, with its reason.")
def command(
    targets: tuple[str, ...], changed: bool, watch: bool, no_cache: bool, advisories: bool, **flags: Any
) -> int:
    """Score skills and list their findings.

    A target is a skill, a folder tree, a plugin, a Markdown file, a glob, a zip or .skill file, a git URL or
    owner/repo. The default is the current folder. Nothing in a skill is run.
    """
    if changed and not (targets := tuple(touched_by(targets))):
        output.tell("None of these files is part of a skill.")
        return exits.DONE
    flags["format"] = flags["format"] or format_of(flags["file"])
    outputs = Outputs(**{name: flags.pop(name) for name in ("format", "verbose", "file", "folder", "summary")})
    chosen = ScanOptions(flags, not no_cache, advisories)
    return (_watch if watch else _once)(targets or (".",), chosen, outputs)


def _once(names: tuple[str, ...], chosen: ScanOptions, outputs: Outputs) -> int:
    with open_targets(names) as targets, output.progress() as listen:
        settings = load_settings(common_folder(targets), chosen.flags)
        if settings.fail_under is not None:
            gates.lowest_score(settings.fail_under, load_rubric(settings.rubric))
        result = scan(targets, replace(chosen, reports=outputs.files(targets)), listen, library_root(names, targets))
    report(result, outputs, Style(settings.lang, outputs.verbose, settings.rubric))
    failures = list(gates.failures(result, settings))
    for failure in failures:
        output.tell(f"gate failed: {failure}")
    return exits.GATE_FAILED if failures else exits.DONE


def _watch(names: tuple[str, ...], chosen: ScanOptions, outputs: Outputs) -> int:
    from skilldoctor.workspace.watcher import changes, interest_in

    if absent := [name for name in names if not Path(name).exists()]:
        raise UserError("no such file or folder. --watch takes paths on this machine", absent[0])
    roots = [Path(name).absolute() for name in names]
    interest = interest_in(roots)
    saves = changes(lambda: interest, threading.Event())
    try:
        while True:
            if sys.stdout.isatty() and outputs.format == "text":
                click.clear()
            try:
                _once(names, chosen, outputs)
            except UserError as error:
                output.tell(f"error: {error}")
            output.tell(f"{time.strftime('%H:%M:%S')}  Watching for saves. Ctrl-C stops.")
            next(changed for changed in saves if any(_matters(path, outputs) for path in changed))
            interest = interest_in(roots)
    except KeyboardInterrupt:
        return exits.DONE


def _matters(path: Path, outputs: Outputs) -> bool:
    return not is_litter(path) and not outputs.owns(path)
