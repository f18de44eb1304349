"""The Findings tab."""

from rich.console import RenderableType
from textual.app import ComposeResult

from skilldoctor.checks.finding import Finding
from skilldoctor.checks.registry import all_rules
from skilldoctor.report.terminal import scores
from skilldoctor.report.terminal.parts import BLANK, GOOD, QUIET, TICK, hanging, line
from skilldoctor.text import plural
from skilldoctor.tui.panes.base import BasePane, Place, trouble
from skilldoctor.tui.widgets.rows import Rows
from skilldoctor.tui.widgets.text import keyed


class Pane(BasePane):
    ABOUT = (
        "What the rules found in the files, worst first. It follows every save. `↑` and `↓` choose a finding, and "
        "`enter` or `o` opens your editor at its line. ✖ is an error, ▲ a warning and · a note."
    )

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.rows = Rows()
        self.findings: list[Finding] = []

    def compose(self) -> ComposeResult:
        yield self.rows
        yield self.page

    def start_over(self) -> None:
        super().start_over()
        self.rows.cursor = 0

    def redraw(self) -> None:
        view = self.session.view
        shared = [finding for finding in self.session.findings if view.path in finding.skills]
        findings = self.findings = [*view.card.findings, *shared] if view.card and not view.problem else []
        self.rows.display = bool(findings)
        self.rows.fill(len(findings), lambda index, _: scores.headline(findings[index]))
        self.text.show(*self._detail())

    def enter(self) -> None:
        (self.rows if self.findings else self.page).focus()

    def place(self) -> Place | None:
        card = self.session.view.card
        if card and self.findings and (found := self.findings[self.rows.cursor]).file in card.skill.by_path:
            return card.skill.folder / found.file, found.line
        return None

    def on_rows_moved(self, event: Rows.Moved) -> None:
        event.stop()
        self.page.scroll_home(animate=False)
        self.text.show(*self._detail())

    async def on_rows_chosen(self, event: Rows.Chosen) -> None:
        event.stop()
        await self.run_action("screen.do('open')")

    def _detail(self) -> list[RenderableType]:
        view = self.session.view
        if problem := self.session.problem or view.problem:
            return [trouble(problem)]
        if view.card is None:
            return [BLANK]
        hidden = [line((f"{plural(len(view.card.hidden), 'finding')} hidden by you.", QUIET))] * bool(view.card.hidden)
        if not self.findings:
            proof = keyed("That does not show that the skill fires. `2` has its trigger rates.")
            return [line((f"{TICK} The rules found nothing in the files.", GOOD)), BLANK, proof, *hidden]
        found = self.findings[self.rows.cursor]
        cut = scores.headline(found).cell_len >= self.size.width - 4
        return [
            *[line((found.message, "bold"))] * cut,
            *scores.excerpt(found, view.card.skill, around=1 if self.size.height < 20 else 3),
            BLANK,
            hanging(line(("→", GOOD)), line(found.help)),
            line((f"{all_rules()[found.rule].reason} ({found.severity}: {found.rule})", QUIET)),
            *hidden,
        ]

    def on_resize(self) -> None:
        self.text.show(*self._detail())
