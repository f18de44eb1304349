"""The trend of a skill or a library, newest first."""

import time
from collections.abc import Sequence
from itertools import groupby

from rich.console import Group, RenderableType
from rich.text import Text

from skilldoctor.proposals.log import ProposalEvent
from skilldoctor.report.terminal.parts import ACCENT, BAD, BLANK, GOOD, QUIET, grid, line, tone
from skilldoctor.report.terminal.proposals import reworded
from skilldoctor.report.terminal.scores import change
from skilldoctor.scan.history import ALERT_DROP, History, HistoryStep, LibraryStep
from skilldoctor.triggers.past_rates import PastRates
from skilldoctor.util.text import in_words, plural, shorten

MOST_SHOWN = 40
MOST_FINDINGS = 6
MOST_IN_TREND = 8

_ACTIONS = {
    "accepted": "Accepted a proposal",
    "edited": "Saved an edited description",
    "fixed": "Applied fixes of findings",
    "undone": "Took a change back",
}


def history(past: History) -> RenderableType:
    table = grid(columns=4, gap=2)
    moments: list[HistoryStep | ProposalEvent | PastRates] = [*past.steps, *past.events, *past.rates]
    moments.sort(key=lambda moment: moment.version.at if isinstance(moment, HistoryStep) else moment.at, reverse=True)
    for moment in moments[:MOST_SHOWN]:
        if isinstance(moment, ProposalEvent):
            verdict = f" ({moment.verdict.replace('_', ' ')})" if moment.verdict else ""
            table.add_row(_when(moment.at), BLANK, BLANK, line((_ACTIONS[moment.action] + verdict, ACCENT)))
        elif isinstance(moment, PastRates):
            table.add_row(_when(moment.at), BLANK, BLANK, _rates(moment))
        else:
            version = moment.version
            wording = [reworded(*moment.reworded)] if moment.reworded else []
            grade = line((f"{version.score:>3} {version.grade}", tone(version.score / 100)))
            table.add_row(_when(version.at), grade, change(moment.change or 0, 0), Group(*_changes(moment), *wording))
    trend = line(f"{plural(len(past.steps), 'version')}, scored by the files: ", trend_of(past.scores))
    return Group(trend, BLANK, table)


def library(steps: Sequence[LibraryStep]) -> RenderableType:
    table = grid(columns=3, gap=2)
    for step in reversed(steps[-MOST_SHOWN:]):
        rows = [line((f"+ added {in_words(step.added)}", GOOD))] if step.added else []
        rows += [line((f"- removed {in_words(step.removed)}", BAD))] if step.removed else []
        for name, (was, old_grade), (now, grade) in step.moved:
            alert = _alert() if name in step.alerts else BLANK
            rows.append(line(f"{name}: {was} {old_grade} → {now} {grade} ", change(now, was), " ", alert))
        size = line(f"{plural(len(step.state.skills), 'skill')}, mean {step.mean:.0f}")
        table.add_row(_when(step.state.at), size, Group(*rows))
    return Group(line("Mean score: ", trend_of([round(step.mean) for step in steps])), BLANK, table)


def trend_of(scores: Sequence[int]) -> Text:
    """The last few scores that differ, oldest first."""
    steps = [str(score) for score, _ in groupby(scores)]
    return line("… → " * (len(steps) > MOST_IN_TREND), (" → ".join(steps[-MOST_IN_TREND:]), ACCENT))


def _changes(step: HistoryStep) -> list[Text]:
    if step.change is None:
        return [line((f"First scored, with {plural(len(step.version.findings), 'finding')}", QUIET))]
    rows = [line(("+ new ", BAD), shorten(finding.message, 100), (f"  {finding.rule}", QUIET)) for finding in step.came]
    rows += [
        line(("- mended ", GOOD), shorten(finding.message, 100), (f"  {finding.rule}", QUIET)) for finding in step.went
    ]
    if len(rows) > MOST_FINDINGS:
        rows[MOST_FINDINGS - 1 :] = [line((f"and {len(rows) - MOST_FINDINGS + 1} more", QUIET))]
    return [_alert()] * step.alert + (rows or [line(("The same findings", QUIET))])


def _rates(past: PastRates) -> Text:
    sides = (("recall", past.recall), ("false fires", past.false_fire))
    figures = ", ".join(f"{name} {rate:.0%}" for name, rate in sides if rate is not None)
    kind = f"Measured on {past.model}" if past.model else "Estimated"
    return line((f"{kind}: ", ACCENT), figures, (f" on {plural(past.prompts, 'prompt')}", QUIET))


def _alert() -> Text:
    return line((f"Alert: a drop of more than {ALERT_DROP} points", f"bold {BAD}"))


def _when(at: float) -> Text:
    return line((time.strftime("%Y-%m-%d %H:%M", time.localtime(at)), QUIET))
