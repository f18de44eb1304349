"""skilldoctor check"""

import os
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from skilldoctor.cli import exits, options, output, streams
from skilldoctor.config import load_settings
from skilldoctor.report import bundle
from skilldoctor.report.formats import FORMATS, as_markdown, for_terminal, format_of
from skilldoctor.report.view.wording import ReportOptions
from skilldoctor.scan import scanner
from skilldoctor.scan.overall import with_evidence
from skilldoctor.scan.scanner import Scan, ScanOptions, scan
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.skill.load import is_litter
from skilldoctor.sources.targets import ScanTarget, common_folder, library_root, open_targets, touched_by
from skilldoctor.util.atomic import save_text
from skilldoctor.util.errors import UserError, describe

# GitHub drops the whole summary of a step when it is larger.
SUMMARY_BYTES = 1024 * 1024


@dataclass(frozen=True)
class Destinations:
    """Where the result goes: standard output or a file, a folder of reports, and a job summary."""

    format: str
    verbose: bool
    file: Path | None
    folder: Path | None
    summary: Path | None

    def files(self, targets: Sequence[ScanTarget]) -> frozenset[str]:
        """The real paths that will be written, as far as a skill's own folder could hold them."""
        paths = [path for path in (self.file, self.summary) if path]
        if self.folder:
            stems = {bundle.stem_of(target.path.name) for target in targets}
            paths += [self.folder / name for stem in stems for name in bundle.file_names(stem)]
            paths += [self.folder / name for name in bundle.INDEX if len(targets) > 1]
        return frozenset(os.path.join(os.path.realpath(path.parent), path.name) for path in paths)

    def owns(self, path: Path) -> bool:
        """Whether we write this absolute path. Not all of the folder is ours: it may be the skill's own."""
        if path in [own.absolute() for own in (self.file, self.folder, self.summary) if own]:
            return True
        in_folder = self.folder is not None and path.parent == self.folder.absolute()
        return in_folder and (path.name in bundle.INDEX or path.name.endswith(bundle.file_names("")))


def _comma_separated(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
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
@click.option(
    "--host", "hosts", multiple=True, callback=_comma_separated, help="Check for this host only. The default is all."
)
@click.option("--skill-type", type=click.Choice(["atomic", "pipeline", "composite"]), help="For the publish rubric.")
@click.option("--only", multiple=True, callback=_comma_separated, metavar="PILLAR", help="Judge this pillar only.")
@click.option("--ignore", multiple=True, callback=_comma_separated, metavar="RULE", help="Hide this rule's findings.")
@click.option("--advisories", is_flag=True, help="Ask OSV about pinned dependencies. This goes online.")
@click.option("--fail-on", type=click.Choice(["error", "warning", "note", "never"]), help="The default is error.")
@click.option("--fail-under", metavar="SCORE_OR_GRADE", help="Exit 1 if a skill scores lower.")
@click.option("--changed", is_flag=True, help="The targets are changed files: check the skills that hold them.")
@options.base
@click.option("--diff", is_flag=True, help="Show the safe fixes of findings, and change nothing.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, all or none, and check again. `undo` takes them back.")
@click.option("--unsafe-fixes", is_flag=True, help="With --diff or --fix: also the fixes that should be read first.")
@click.option("--watch", is_flag=True, help="Check again on every save.")
@click.option("--format", type=click.Choice(list(FORMATS)), help="The default is text, or by --output's suffix.")
@click.option("--output", "-o", "file", type=options.PATH, help="Write the result to this file instead.")
@click.option("--output-dir", "folder", type=options.PATH, help="Also write JSON, Markdown, HTML and a badge here.")
@click.option("--summary", type=options.PATH, help="Also append a Markdown summary to this file.")
@click.option("--lang", type=click.Choice(["en", "zh"]), help="The language of Markdown and HTML reports.")
@click.option("--no-cache", is_flag=True, help="Run every rule afresh.")
@click.option("--verbose", "-v", is_flag=True, help="Show every finding in full, with its reason.")
def command(
    targets: tuple[str, ...],
    changed: bool,
    watch: bool,
    no_cache: bool,
    advisories: bool,
    base: str | None,
    diff: bool,
    fix: bool,
    unsafe_fixes: bool,
    **flags: Any,
) -> int:
    """Score skills and list their findings.

    A target is a skill, a folder tree, a plugin, a Markdown file, a glob, a zip or .skill file, a git URL or
    owner/repo. The default is the current folder. Nothing in a skill is run.
    """
    if changed and not (targets := tuple(touched_by(targets))):
        output.tell("None of these files is part of a skill.")
        return exits.DONE
    flags["format"] = flags["format"] or format_of(flags["file"])
    destinations = Destinations(
        **{name: flags.pop(name) for name in ("format", "verbose", "file", "folder", "summary")}
    )
    scan_options = ScanOptions(flags, not no_cache, advisories)
    if (diff and fix) or (watch and (diff or fix)) or (unsafe_fixes and not (diff or fix)):
        raise click.UsageError("Choose one of --diff, --fix and --watch. --unsafe-fixes goes with the first two.")
    if diff or fix:
        from skilldoctor.cli import check_fixes  # What writes files takes 30 ms to load.

        with open_targets(targets or (".",)) as opened:
            found = scan(opened, scan_options)
            fixed = check_fixes.plan(found, flags, unsafe=unsafe_fixes)
        if diff:
            check_fixes.show(fixed, found, as_json=destinations.format == "json")
            return output.gate(scanner.gate_failures(found, load_settings(common_folder(opened), flags)))
        check_fixes.apply(fixed, found, Path(targets[0] if len(targets) == 1 else "."))
        # A misnamed file that was named as a target has gone.
        renamed = {each.before.file: str(each.before.folder) for each in fixed}
        targets = tuple(renamed.get(Path(os.path.abspath(name)), name) for name in targets)
    return (_watch if watch else _once)(targets or (".",), scan_options, destinations, base)


def _once(names: tuple[str, ...], scan_options: ScanOptions, destinations: Destinations, base: str | None) -> int:
    with open_targets(names) as targets, output.progress() as listen:
        settings = load_settings(common_folder(targets), scan_options.flags)
        if settings.fail_under is not None:
            scanner.lowest_score(settings.fail_under, load_rubric(settings.rubric))
        result = scan(
            targets, replace(scan_options, reports=destinations.files(targets)), listen, library_root(names, targets)
        )
    report_options = ReportOptions(settings.lang, destinations.verbose, settings.rubric)
    if base is None:
        _deliver(with_evidence(result, settings), destinations, report_options)
        return output.gate(scanner.gate_failures(result, settings))
    from skilldoctor.jobs.comparing import check_against  # It loads the estimate.

    if remote := next((target.container for target in targets if target.origin), None):
        raise UserError("--base takes paths in a git checkout on this machine", remote)
    under = [Path(name) for name in names if os.path.exists(name)] or [target.path for target in targets]
    comparison, news = check_against(base, result, under, settings)
    _deliver(with_evidence(news, settings), destinations, replace(report_options, base=comparison))
    return output.gate(comparison.failures, shown=destinations.format == "text" and not destinations.file)


def _watch(names: tuple[str, ...], scan_options: ScanOptions, destinations: Destinations, base: str | None) -> int:
    from skilldoctor.workspace.watcher import watch_changes, watched_paths  # Late: it would add 20 ms to `check`.

    if absent := [name for name in names if not Path(name).exists()]:
        raise UserError("no such file or folder. --watch takes paths on this machine", absent[0])
    roots = [Path(name).absolute() for name in names]
    interest = watched_paths(roots)
    saves = watch_changes(lambda: interest, threading.Event())
    try:
        while True:
            if sys.stdout.isatty() and destinations.format == "text":
                click.clear()
            try:
                _once(names, scan_options, destinations, base)
            except UserError as error:
                output.tell(f"error: {error}")
            if streams.reader_left():
                return exits.DONE
            output.tell(f"{time.strftime('%H:%M:%S')}  Watching for saves. Ctrl-C stops.")
            next(changed for changed in saves if any(_matters(path, destinations) for path in changed))
            interest = watched_paths(roots)
    except KeyboardInterrupt:
        return exits.DONE


def _matters(path: Path, destinations: Destinations) -> bool:
    return not is_litter(path) and not destinations.owns(path)


def _deliver(result: Scan, destinations: Destinations, options: ReportOptions) -> None:
    for path in filter(None, (destinations.file, destinations.summary)):
        real = os.path.realpath(path)
        if any(real == os.path.realpath(card.skill.file) for card in result.cards):
            raise UserError("this is the skill itself. Choose another file for the report", path)
    if destinations.file:
        save_text(destinations.file, FORMATS[destinations.format](result, options))
    elif destinations.format == "text":
        output.show(*for_terminal(result, options))
    else:
        output.write(FORMATS[destinations.format](result, options))
    if destinations.folder:
        page = bundle.write_bundle(destinations.folder, result, options)
        output.tell(f"Wrote the reports. Open {output.argument(page)}")
    if destinations.summary:
        _append_summary(destinations.summary, result, options)


def _append_summary(path: Path, result: Scan, options: ReportOptions) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            used = os.fstat(file.fileno()).st_size
            gap = "\n\n" if used else ""
            if text := as_markdown(result, options, SUMMARY_BYTES - used - len(gap)):
                file.write((gap + text).encode("utf-8"))
            else:
                output.tell(f"{path} is at the 1 MiB limit of a job summary, so nothing was added.")
    except OSError as error:
        raise UserError(f"cannot write this file: {describe(error)}", path) from error
