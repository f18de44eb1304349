"""skilldoctor overlap"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from skilldoctor.cli import options, output
from skilldoctor.cli.eval_targets import open_eval_targets, tell_skipped
from skilldoctor.cli.spending import Spending, model_options
from skilldoctor.jobs.overlaps import PAIRS_MEASURED, overlap_job
from skilldoctor.report.json import documents, library
from skilldoctor.report.terminal import overlaps, parts
from skilldoctor.report.terminal.parts import BLANK, QUIET, line
from skilldoctor.triggers.overlap import Pair, find_overlaps, listed_once
from skilldoctor.usage.index import TranscriptIndex
from skilldoctor.usage.report import report_of
from skilldoctor.usage.sources import own_sources
from skilldoctor.util.text import plural

MOST_SHOWN = 10


@click.command(
    "overlap",
    epilog=options.examples("overlap skills/ --backend local", "overlap . --pairs 10 --max-cost 2", "overlap my-skill"),
)
@click.argument("folder", metavar="DIR", type=options.PATH, default=".")
@click.option(
    "--pairs",
    "most",
    type=click.IntRange(1, 200),
    metavar="N",
    help="Pairs to measure, and to show. By default 5 and 10.",
)
@click.option("--runs", type=click.IntRange(1, 100), metavar="N", help="Runs of each request. The default is 3.")
@click.option("--tools", type=click.Choice(["session", "skill"]), help="What a trial offers, as for `eval`.")
@click.option("--no-cache", is_flag=True, help="Run every trial afresh.")
@options.rivals
@model_options()
def command(folder: Path, most: int | None, **flags: Any) -> None:
    """Find the skills that a model could confuse.

    DIR is a folder of skills, or one skill among its rivals. It needs no specs. Without a model it estimates. With
    one, it drafts requests on the border of the closest pairs and measures where they go.
    """
    spending = Spending(**flags)
    opened = open_eval_targets(folder, spending, spec_optional=True, as_one_listing=True)
    tell_skipped("skipped", opened.broken)
    own, loader = {target.skill.name for target in opened.targets}, opened.loader
    beside = () if opened.is_library and not spending.rivals else opened.targets[0].neighbours
    targets = listed_once([*opened.targets, *(loader.target(each, loader.spec_if_sound(each)) for each in beside)])
    pairs = [pair for pair in find_overlaps(targets, _thefts()) if own.intersection(pair.names)]
    pairs = spending.run(overlap_job(pairs, opened.context, most or PAIRS_MEASURED))
    if spending.as_json:
        output.show_json(library.overlaps(pairs) | documents.run_cost(opened.context.cost()))
    else:
        _show(pairs, len(targets), most or MOST_SHOWN, folder)
        output.show(parts.run_cost(opened.context.cost()))


def _thefts() -> Counter[tuple[str, str]]:
    """What an earlier `usage` found. This reads its index, and no transcript."""
    index = TranscriptIndex(own_sources())
    return report_of(index).thefts if index.transcripts else Counter()


def _show(pairs: Sequence[Pair], skills: int, most: int, folder: Path) -> None:
    notable = [pair for pair in pairs if pair.is_notable]
    if notable:
        output.show(line((f"{plural(len(notable), 'pair')} among {plural(skills, 'skill')} could be confused", "bold")))
    else:
        closest = f" The closest are {' and '.join(pairs[0].names)}." if pairs else ""
        output.say(f"No pair among {plural(skills, 'skill')} stands out.{closest}")
    for pair in [pair for pair in pairs if pair.is_notable or pair.routes is not None][:most]:
        output.show(BLANK, line(overlaps.heading(pair), "  ", overlaps.evidence(pair)), overlaps.detail(pair))
    if len(notable) > most:
        output.say(f"\nand {len(notable) - most:,} more. --pairs shows more.")
    if all(pair.routes is None for pair in pairs):
        output.show(BLANK, line(("This is an estimate, which compares words. A model can measure it.", QUIET)))
    if notable:
        output.say(f"To separate them: skilldoctor fix {output.argument(folder)} --together")
