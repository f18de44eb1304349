"""The commands that run the same cases on two arms: bench and trim."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from skilldoctor.backends.context import open_context
from skilldoctor.bench import rounds
from skilldoctor.bench.funds import FundScenario, shortfalls
from skilldoctor.bench.result import BenchResult, BenchVerdict
from skilldoctor.bench.saved_results import spec_of_round
from skilldoctor.bench.tasks import notes_on
from skilldoctor.cli import exits, options, output
from skilldoctor.cli.proposals import show_repair
from skilldoctor.cli.spending import Spending, model_options
from skilldoctor.config import Settings
from skilldoctor.jobs import benching
from skilldoctor.jobs.fixing import trim_job
from skilldoctor.repair.trim.trimming import TrimResult
from skilldoctor.report.formats import format_of
from skilldoctor.report.json import documents
from skilldoctor.report.json.bench import bench_document, trim_document
from skilldoctor.report.terminal import bench as terminal
from skilldoctor.report.terminal import parts
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.atomic import save_text
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import short_path
from skilldoctor.util.text import plural

# A rule such as `Bash(git commit, git log)` may hold commas and spaces of its own.
_TOOL = re.compile(r"[^\s,(]+(?:\(.*?\)(?=[\s,]|$))?")


_paired_options = options.together(
    click.option("--spec", metavar="FILE|NAME", help="The cases: a spec, or one of `skilldoctor libraries`."),
    click.option("--runs", type=click.IntRange(1, 100), metavar="N", help="Runs of each case. The default is 3."),
    click.option("--steps", type=click.IntRange(1, 100), metavar="N", help="Steps that one answer may take."),
    click.option(
        "--allow-tools",
        multiple=True,
        metavar="TOOLS",
        callback=lambda _context, _option, given: tuple(tool for each in given for tool in _TOOL.findall(each)),
        help="Let both arms write or run things on claude-code, as in Write,Edit or 'Bash(python:*)'.",
    ),
    click.option("--no-cache", is_flag=True, help="Run everything afresh."),
)


def _open_paired(
    path: Path, spec: str | None, spending: Spending, tools: tuple[str, ...]
) -> tuple[EvalTarget, Settings]:
    target = benching.open_bench_target(path, spec, spending.settings(path))
    return target, spending.settings(target.skill.path, target.spec.model, allow_tools=tools)


def _floor(context: click.Context, option: click.Parameter, value: str | None) -> float | BenchVerdict | None:
    if value is None:
        return None
    if (name := value.lower()) in tuple(BenchVerdict):
        return BenchVerdict(name)
    try:
        return float(options.Amount().convert(value, option, context))
    except click.BadParameter:
        raise click.BadParameter("it takes a score, `acceptable` or `recommended`.") from None


@click.command(
    "bench",
    epilog=options.examples(
        "bench my-skill --plan",
        "bench my-skill --max-cost 2 --fail-under recommended --output report.html",
        "bench my-skill --spec funds-basic",
        "bench my-skill --prepare round-1",
        "bench my-skill --grade round-1",
    ),
)
@click.argument("skill", type=options.PATH, required=False)
@click.option("--prepare", type=options.PATH, metavar="DIR", help="Write the tasks for another agent to answer.")
@click.option("--grade", type=options.PATH, metavar="DIR", help="Mark the answers in a prepared round.")
@click.option("--save", type=options.PATH, metavar="DIR", help="Keep this run as a round, with the files it wrote.")
@click.option("--report", type=options.PATH, metavar="DIR", help="Show a saved round again. Needs no SKILL.")
@click.option("--fail-under", metavar="SCORE|VERDICT", callback=_floor, help="Exit 1 if the result is lower.")
@click.option("--floors", is_flag=True, help="Exit 1 if fund scenarios miss their safety gate or a floor.")
@click.option("--answers", "--verbose", "-v", is_flag=True, help="Show both answers to each case.")
@click.option("--format", "form", type=click.Choice(["text", "json", "html"]), help="How to print the result.")
@click.option("--output", "-o", "to", type=options.PATH, metavar="FILE", help="Write JSON or HTML to this file.")
@_paired_options
@model_options(formats=False)
def bench_command(
    skill: Path | None,
    prepare: Path | None,
    grade: Path | None,
    save: Path | None,
    report: Path | None,
    fail_under: float | BenchVerdict | None,
    floors: bool,
    answers: bool,
    form: str | None,
    to: Path | None,
    allow_tools: tuple[str, ...],
    steps: int | None,
    **flags: Any,
) -> int:
    """Measure whether a skill helps: the same cases with it and without it.

    SKILL is a skill, or a spec that names its skill.
    """
    if sum(folder is not None for folder in (prepare, grade, save, report)) > 1:
        raise click.UsageError("Choose one of --prepare, --grade, --save and --report.")
    form = form or format_of(to)
    if to and form not in ("json", "html"):
        raise click.UsageError("--output writes JSON or HTML. End its name in .json or .html, or pass --format.")
    spending = Spending(as_json=form == "json", **flags)
    if report:
        result = rounds.load_result(report)
        _require_funds(floors, result.funds is not None)
    elif skill is None:
        raise click.UsageError("Missing argument 'SKILL'.")
    else:
        spec = spending.spec or (spec_of_round(grade, skill) if grade else None)
        target, settings = _open_paired(skill, spec, spending, allow_tools)
        _require_funds(floors, any(isinstance(case, FundScenario) for case in target.spec.cases))
        if prepare:
            return _prepare(target, settings, prepare, spending)
        context = open_context(settings, cache=not spending.no_cache)
        if grade:
            result = spending.run(benching.grade_job(target, context, settings, grade))
        else:
            result = spending.run(benching.bench_job(target, context, settings, save=save, steps=steps))
    _deliver(result, form, to, answers)
    if save:
        output.tell(f"Saved the round in {short_path(save)}.")
    return output.gate(_gates(result, fail_under, floors))


@click.command("trim", epilog=options.examples("trim my-skill --backend local", "trim my-skill --max-cost 2"))
@options.skill
@click.option("--replace", is_flag=True, help="Replace a proposal that is your own, or a measured description.")
@_paired_options
@model_options()
def trim_command(skill: Path, replace: bool, allow_tools: tuple[str, ...], steps: int | None, **flags: Any) -> None:
    """Stage a shorter body in SKILL.md.proposed.

    Code, frontmatter and the strictness of instructions never change. With no model, only what is provably repeated
    or empty goes. With one, a rewrite is measured on the skill's cases. SKILL.md is never touched.
    """
    spending = Spending(**flags)
    target, settings = _open_paired(skill, spending.spec, spending, allow_tools)
    context = open_context(settings, cache=not spending.no_cache)
    result = spending.run(trim_job(target, context, settings, replace=replace, steps=steps))
    assert isinstance(result, TrimResult)
    if spending.as_json:
        output.show_json(trim_document(result))
        return
    show_repair(result)
    output.show(parts.BLANK, parts.run_cost(result.cost))


def _require_funds(floors: bool, is_funds: bool) -> None:
    if floors and not is_funds:
        raise UserError("--floors is for the fund scenarios, as in --spec funds-basic")


def _prepare(target: EvalTarget, settings: Settings, folder: Path, spending: Spending) -> int:
    if spending.plan:
        raise click.UsageError("--prepare calls no model, so it has no --plan.")
    pairing = benching.prepare_round(target, folder, settings)
    tasks = [{"arm": slot[1].value, "path": str(rounds.task_folder(folder.absolute(), slot))} for slot in pairing.slots]
    for note in notes_on(target.spec):
        output.tell(note)
    sizes = f"{plural(len(pairing.cases), 'case')}, 2 arms, {plural(pairing.runs, 'run')}"
    output.show_result(
        spending.as_json,
        {"round": str(folder.absolute()), "runs": pairing.runs, "tasks": tasks},
        f"Wrote {plural(len(tasks), 'task')} to {short_path(folder)} ({sizes}).",
        f"Start a fresh agent in each folder that holds a {rounds.TASK}. It writes {rounds.ANSWER} there.",
        f"Then: skilldoctor bench {output.argument(target.skill.path)} --grade {output.argument(folder)}",
    )
    return exits.DONE


def _deliver(result: BenchResult, form: str, to: Path | None, answers: bool) -> None:
    """Print the result, or write it to a file. The terminal then still gets its summary, and gets it first."""
    if to or form == "text":
        output.show(terminal.report(result, answers=answers))
        if result.cost.calls or not result.from_round:
            output.show(parts.run_cost(result.cost))
    if form == "text":
        return
    from skilldoctor.report.html.pages import bench_page  # It would add 35 ms to `--help`.

    text = bench_page(result) if form == "html" else documents.dumps(bench_document(result))
    if to:
        save_text(to, text)
        output.tell(f"Wrote {short_path(to)}.")
    else:
        output.write(text)


def _gates(result: BenchResult, floor: float | BenchVerdict | None, floors: bool) -> Iterator[str]:
    if isinstance(floor, BenchVerdict):
        if list(BenchVerdict).index(result.verdict) > list(BenchVerdict).index(floor):
            yield f"the verdict is {result.verdict}, and the gate asks for {floor}"
    elif floor is not None and result.score < floor:
        yield f"{result.name} scored {result.score:g}, and the limit is {floor:g}"
    if floors and result.funds:
        yield from shortfalls(result.funds)
