"""What transcripts show, for the `usage` command and the Usage tab."""

from collections.abc import Sequence
from datetime import datetime

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from skilldoctor.report.terminal.parts import ACCENT, BAD, BLANK, CROSS, DOUBT, GOOD, QUIET, TICK, grid, hanging, line
from skilldoctor.usage.clients import CLIENTS
from skilldoctor.usage.events import Outcome, UsageEvent
from skilldoctor.usage.periods import Period, verdict
from skilldoctor.usage.report import SkillUsage, UsageReport
from skilldoctor.usage.wording import needs_conversation
from skilldoctor.util.text import in_words, plural, shorten

OUTCOMES = {
    Outcome.MISSED: (CROSS, "missed", BAD),
    Outcome.UNWANTED: (CROSS, "unwanted", BAD),
    Outcome.SUSPECT: ("?", "suspect", DOUBT),
    Outcome.FIRED: (TICK, "fired", GOOD),
    Outcome.BY_HAND: ("/", "by hand", QUIET),
}
NEEDS_CONVERSATION = "This may make no sense without its conversation. Reword it before you add it."
_BARS = "▁▃▄▆█"


def source(report: UsageReport) -> Text:
    since = f" since {when(report.first, '%Y-%m-%d')}" if report.first else ""
    return line((f"Read {plural(report.requests, 'request')} in {plural(report.sessions, 'session')}{since}", QUIET))


def table(skills: Sequence[SkillUsage], now: datetime, *, named: bool = True) -> Table:
    """A row for each skill and client."""
    rows = Table(box=None, padding=(0, 2, 0, 0), pad_edge=False, header_style=QUIET)
    for title in (*["skill"] * named, "client", "fired", "by hand", "missed", "unwanted", "last used", "uses, 30 days"):
        figure = title in ("fired", "by hand", "missed", "unwanted")
        rows.add_column(title, justify="right" if figure else "left", no_wrap=title != "skill", overflow="fold")
    for skill in skills:
        rows.add_row(
            *[line((skill.name, "bold"))] * named,
            line(CLIENTS[skill.client].title),
            *(_count(skill, outcome) for outcome in (Outcome.FIRED, Outcome.BY_HAND, Outcome.MISSED, Outcome.UNWANTED)),
            line(when(skill.last_used, "%Y-%m-%d") if skill.last_used else ("never", QUIET)),
            _trend(skill.trend(now)),
        )
    return rows


def headline(event: UsageEvent, width: int = 100) -> Text:
    mark, word, style = OUTCOMES[event.outcome]
    return line((f"{mark} {word:<9}", style), (when(event.turn.time) + "  ", QUIET), shorten(event.turn.prompt, width))


def explanation(event: UsageEvent, report: UsageReport) -> list[RenderableType]:
    """What happened after the prompt, and for a miss what the model saw."""
    rows: list[RenderableType] = []
    if event.outcome is Outcome.MISSED:
        cause = report.cause(event)
        facts = grid(columns=2, gap=2)
        facts.add_row(line(("You then typed", QUIET)), line(shorten(event.made_up_by, 200)))
        if event.shown:
            facts.add_row(line(("The model saw", QUIET)), line((shorten(event.shown, 400), ACCENT)))
        facts.add_row(line(("Why", QUIET)), line((cause.message, "bold"), f" {cause.cure}"))
        rows.append(facts)
    elif event.outcome is Outcome.UNWANTED:
        rows.append(line("The model chose the skill, and you stopped it or refused it."))
    elif event.outcome is Outcome.SUSPECT:
        rows.append(line("Nothing loaded, though the estimate is sure of this skill. You did not ask for it either."))
    elif event.outcome is Outcome.FIRED:
        rows.append(line("The skill fired, and you left it alone. As a prompt, it guards what works."))
    if needs_conversation(event.turn.prompt, opens_session=event.opens_session):
        rows.append(line((f"▲ {NEEDS_CONVERSATION}", DOUBT)))
    return rows


def inbox(events: Sequence[UsageEvent], report: UsageReport, *, named: bool) -> RenderableType:
    """Events under their short names, for the command line."""
    rows = grid(columns=2, gap=2)
    for event in events:
        skill = line((f"  → {event.skill}" * named, "bold"), (f"  {CLIENTS[event.client].title}", QUIET))
        more = [] if event.outcome is Outcome.FIRED else explanation(event, report)
        rows.add_row(line((event.id, ACCENT)), Group(line(headline(event), skill), *more))
    return rows


def periods(skill: SkillUsage, past: Sequence[Period]) -> list[RenderableType]:
    """The record under each description. There is nothing to show until the description has changed."""
    if (outcome := verdict(past)) is None:
        return []
    rows = grid(columns=3, gap=2)
    for period in past[-4:]:
        wanted = period.wanted
        figures = f"fired on {wanted.hits} of {wanted.runs}" if wanted.runs else "no request yet"
        unwanted = f", {period.unwanted} unwanted" * bool(period.unwanted)
        label = "now" if period is past[-1] else f"from {when(period.since, '%m-%d')}"
        rows.add_row(line((label, QUIET)), line(figures + unwanted), line((shorten(period.description, 70), QUIET)))
    return [line((f"Real requests on {CLIENTS[skill.client].title}, by description", "bold")), rows, line(outcome)]


def listing_costs(report: UsageReport) -> list[RenderableType]:
    """For a whole set-up: the skills that only cost tokens, and those for which the listing had no room."""
    rows: list[RenderableType] = []
    for client in CLIENTS.values():
        own = [skill for skill in report.skills if skill.client == client.id]
        if unused := sorted((skill for skill in own if skill.never_used), key=lambda skill: -(skill.tokens or 0)):
            tokens = sum(skill.tokens or 0 for skill in unused)
            title = f"Never used on {client.title}: {plural(len(unused), 'skill')}, about {tokens:,} tokens a request"
            names = in_words([f"{skill.name} ({skill.tokens})" for skill in unused], 20)
            rows += [BLANK, line((title, "bold")), hanging(BLANK, line(names))]
        if lost := sorted(
            (skill for skill in own if skill.lost_description), key=lambda skill: -skill.lost_description
        ):
            title = f"Description dropped or cut by the budget on {client.title}: {plural(len(lost), 'skill')}"
            names = in_words(
                [f"{s.name} (in {s.lost_description} of {plural(s.sessions, 'session')})" for s in lost], 20
            )
            rows += [BLANK, line((title, "bold")), hanging(BLANK, line(names))]
    return rows


def when(time: str | None, form: str = "%m-%d %H:%M") -> str:
    """A transcript's time in the user's own zone."""
    try:
        return datetime.fromisoformat(time or "").astimezone().strftime(form)
    except (ValueError, OverflowError, OSError):
        return "?"


def _count(skill: SkillUsage, outcome: Outcome) -> Text:
    count = skill.count(outcome)
    return line((f"{count:,}", BAD if outcome in (Outcome.MISSED, Outcome.UNWANTED) else "") if count else ("0", QUIET))


def _trend(counts: Sequence[int]) -> Text:
    most = max([len(_BARS) - 1, *counts])
    return line(*((_BARS[-(-count * (len(_BARS) - 1) // most)], ACCENT if count else QUIET) for count in counts))
