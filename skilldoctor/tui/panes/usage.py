"""The Usage tab."""

import os
import re
from datetime import UTC, datetime

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult

from skilldoctor.report.terminal import usage
from skilldoctor.report.terminal.parts import BLANK, DOUBT, QUIET, line
from skilldoctor.tui.panes.base import ListPane
from skilldoctor.tui.session import AppSession
from skilldoctor.tui.widgets import RowList, TextBlock, with_keys
from skilldoctor.usage.events import UsageEvent
from skilldoctor.usage.report import UsageReport
from skilldoctor.util.text import one_line

WHAT_IS_READ = (
    "Claude Code and Codex keep transcripts on this machine. They show where your skills fired, and which requests you "
    "then had to call a skill for by hand.\n\n"
    "skilldoctor only reads them. It keeps your prompts in its state folder, with secrets masked, and no reply or tool "
    "output. No prompt reaches a model or a file of yours unless you pick it."
)
_MOST_CHARACTERS = 1500


class UsagePane(ListPane):
    """The skill's record in the user's transcripts, above the inbox of events that could become prompts."""

    TAB, TITLE, LIST_TITLE = "usage", "What happened", "Inbox"
    ABOUT = (
        "What your own transcripts show, as it happens. A miss is a request that you then made up for by calling the "
        "skill, and it is a guess until you confirm it. Unwanted is a load that you stopped. `y` makes the event a "
        "prompt that should fire, `n` one that should not, `enter` rewords it first, `x` dismisses it and `u` undoes."
    )

    def __init__(self, session: AppSession) -> None:
        super().__init__(session)
        self.summary = TextBlock(classes="summary")
        self.summary.border_title = "In your transcripts"

    def compose(self) -> ComposeResult:
        yield from (self.summary, self.rows, self.page)

    def redraw(self) -> None:
        report, event = self.session.skill_usage, self.session.usage_event
        inbox = report.inbox if report else []
        self.summary.display = report is not None
        if report:
            self.summary.show(*self._summary(report))
        self.show_rows(len(inbox), lambda index, width: _row(inbox[index], width), inbox.index(event) if event else 0)
        super().redraw()

    def remember_row(self, index: int) -> None:
        if (report := self.session.skill_usage) and index < len(report.inbox):
            self.session.view.event = report.inbox[index].id

    async def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        event.stop()
        await self.run_action("screen.do('reword_event')")

    def page_text(self) -> list[RenderableType]:
        report, event = self.session.skill_usage, self.session.usage_event
        if not self.session.may_read_usage:
            return [line(WHAT_IS_READ), BLANK, with_keys("`y` allows that, now and later.")]
        if report is None:
            return [line(("Reading transcripts…", QUIET))]
        rows: list[RenderableType] = []
        if event:
            prompt = event.turn.prompt
            cut = "…" * (len(prompt) > _MOST_CHARACTERS)
            rows += [line((one_line(prompt[:_MOST_CHARACTERS]) + cut, "bold")), *usage.explanation(event, report)]
            where = re.sub(rf"^{re.escape(os.path.expanduser('~'))}(?=[/\\]|$)", "~", event.turn.cwd)
            rows += [line((f"{usage.when(event.turn.time, '%Y-%m-%d %H:%M')} in {where}", QUIET)), BLANK]
        elif report.requests:
            rows += [line("Nothing awaits a decision. A new miss will appear here as it happens."), BLANK]
        for skill in report.skills:
            rows += usage.periods(skill, report.periods(skill))
        everything = self.session.usage
        return [*rows, *(usage.listing_costs(everything) if everything else [])]

    def _summary(self, report: UsageReport) -> list[RenderableType]:
        notes = [line((note, DOUBT)) for note in report.notes]
        if not report.requests:
            return [*notes, line("There is no transcript to read yet, so nothing is known about this skill's use.")]
        label = ("Made-up history for the demo: ", f"bold {DOUBT}") if self.session.is_demo else ""
        figures = usage.table(report.skills, datetime.now(UTC), named=False) if report.skills else None
        return [line(label, usage.source(report)), *notes, figures or line("No listing in them has this skill.")]


def _row(event: UsageEvent, width: int) -> Text:
    return usage.headline(event, max(20, width))
