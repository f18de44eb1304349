"""skilldoctor fix --together and --fit"""

from dataclasses import replace
from pathlib import Path

from skilldoctor.cli import output
from skilldoctor.cli.eval_targets import open_eval_targets, tell_skipped
from skilldoctor.cli.proposals import show_proposal
from skilldoctor.cli.spending import Spending
from skilldoctor.jobs.fixing_sets import fit_job, together_job, with_closest_rivals
from skilldoctor.proposals.outcome import RepairOutcome
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.repair.set_result import SetResult
from skilldoctor.report.json import library
from skilldoctor.report.terminal import overlaps, parts, proposals
from skilldoctor.report.terminal.parts import BLANK, line
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import plural


def together(path: Path, spending: Spending, asked: RepairOptions) -> None:
    opened = open_eval_targets(path, spending, as_one_listing=True)
    tell_skipped("skipped", opened.broken)
    targets = opened.targets if opened.is_library else with_closest_rivals(opened.targets[0], opened.loader)
    result = spending.run(together_job(targets, opened.context, asked))
    if spending.as_json:
        output.show_json(library.set_repair(result))
    else:
        _show(result, path if opened.is_library or not result.staged else result.staged[0].skill.path)
        output.show(parts.run_cost(result.cost))


def fit(path: Path, spending: Spending, asked: RepairOptions) -> None:
    opened = open_eval_targets(path, spending, spec_optional=True, as_one_listing=True)
    if not (opened.is_library and opened.targets):
        raise UserError("--fit takes a folder of skills, whose listing has to fit", path)
    tell_skipped("skipped", opened.broken)
    fitted = spending.run(fit_job(opened.targets, opened.context, asked))
    if spending.as_json:
        output.show_json(library.fit(fitted))
        return
    if fitted.cuts and fitted.result.estimated:
        output.say(fitted.result.summary)  # Nothing was tried, so there is no verdict to show.
    else:
        _show(fitted.result, path)
    if fitted.cuts and not fitted.result.staged:
        output.show(BLANK, overlaps.cuts(fitted.cuts))
    output.show(parts.run_cost(fitted.result.cost))


def _show(result: SetResult, path: Path) -> None:
    output.show(proposals.verdict(RepairOutcome(result.verdict, result.summary, notes=result.notes)))
    for each in (each for each in result.repairs if each.proposed or each.outcome.rounds):
        own = tuple(note for note in each.outcome.notes if note not in result.notes)
        output.show(BLANK, line((each.skill.name, "bold")), *map(line, own))
        show_proposal(each.skill, each.proposed.main.data if each.proposed else None, replace(each.outcome, summary=""))
    for each in (each for each in result.repairs if result.staged and not each.proposed):
        if (compared := each.outcome.held_out) and (compared.gained or compared.lost):
            output.show(
                BLANK,
                line((each.skill.name, "bold"), "  unchanged"),
                *proposals.evidence(replace(each.outcome, steps=None)),
            )
    if result.staged:
        name = output.argument(path)
        output.say(f"\nStaged {plural(len(result.staged), 'proposal')} as one set. No SKILL.md is touched.")
        output.say(f"Next: skilldoctor accept {name}   or   skilldoctor reject {name}")
