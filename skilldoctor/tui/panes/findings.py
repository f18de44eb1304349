"""The Findings tab."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll

from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.report.terminal import scores
from skilldoctor.report.terminal.parts import ACCENT, BLANK, GOOD, QUIET, TICK, hanging, line
from skilldoctor.scoring.overall import TRIGGERING
from skilldoctor.scoring.results import PillarScore, Suggestion
from skilldoctor.tui.panes.base import FileLocation, ListPane
from skilldoctor.tui.session import AppSession
from skilldoctor.tui.source import SourceView
from skilldoctor.tui.widgets import RowList, TextBlock, error_line, fitted, with_keys
from skilldoctor.util.text import plural


class FindingsPane(ListPane):
    """The findings, and the rubric's other checks that have points to give."""

    TAB, TITLE, LIST_TITLE = "findings", "What to do", "Worst first"
    ABOUT = (
        "What the rules found in the files, worst first. It follows every save. `↑` and `↓` choose a finding, and "
        "`enter` or `o` opens your editor at its line. ✖ is an error, ▲ a warning and · a note."
    )
    items: Sequence[Finding | Suggestion] = ()
    source_in_sight = False
    """Whether the file is on the screen, here or beside the tabs. If not, the page quotes it."""
    shows_checks = False

    def __init__(self, session: AppSession) -> None:
        super().__init__(session)
        self.source, self._checks = SourceView(), TextBlock()
        self.page.id = "advice"
        self._pillars: Sequence[PillarScore] = ()

    def compose(self) -> ComposeResult:
        checks = VerticalScroll(self._checks, classes="page checks")
        checks.border_title = "The rubric's checks of the files"
        yield from (self.rows, self.page, self.source, checks)

    def redraw(self) -> None:
        view = self.session.view
        items = self.items = self._items()
        self.show_rows(len(items), lambda index, width: _row(items[index], width))
        selected = items[self.rows.cursor] if items else None
        view.finding = selected if isinstance(selected, Finding) else None
        if self.source.display:
            self.source.show(view, view.finding)
        if self.shows_checks and (pillars := view.card.pillars if view.card else ()) != self._pillars:
            self._pillars = pillars
            self._checks.show(scores.checks(pillars))
        super().redraw()

    def editor_location(self) -> FileLocation | None:
        card, found = self.session.view.card, self.session.view.finding
        return (
            (card.skill.folder / found.file, found.line)
            if card and found and found.file in card.skill.by_path
            else None
        )

    async def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        event.stop()
        await self.run_action("screen.do('open_editor')")

    def page_text(self) -> list[RenderableType]:
        view = self.session.view
        if problem := self.session.problem or view.problem:
            return [error_line(problem)]
        if view.card is None:
            return [BLANK]
        hidden = [line((f"{plural(len(view.card.hidden), 'finding')} hidden by you.", QUIET))] * bool(view.card.hidden)
        if not self.items:
            proof = with_keys("That does not show that the skill fires. `2` has its prompts.")
            return [line((f"{TICK} The rules found nothing in the files.", GOOD)), proof, *hidden]
        found = self.items[self.rows.cursor]
        if isinstance(found, Suggestion) and found.rule == TRIGGERING and view.status:
            from skilldoctor.report.terminal import triggers  # Late: the first scores do not wait for the estimator.

            wrong = [
                line(triggers.mark(each), " ", triggers.prompt(each, 120))
                for each in view.status.per_prompt
                if each.wrong
            ]
            return [with_keys("`f` looks for a better description, and `2` says why each of these goes wrong."), *wrong]
        if isinstance(found, Suggestion):
            return [line((found.title, "bold")), _advice(found.help), line((f"({found.rule})", QUIET))]
        gain = next((f"+{each.points:.1f} points, " for each in view.card.suggestions if each.rule == found.rule), "")
        cut = scores.headline(found).cell_len >= self.size.width - 14
        return [
            *[line((found.message, "bold"))] * cut,
            *([] if self.source_in_sight else scores.excerpt(found, view.card.skill)),
            _advice(found.help),
            *([line(with_keys("`a` shows its fix: "), found.fix.title)] if found.fix else []),
            line((f"{found.reason} ({gain}{found.severity}: {found.rule})", QUIET)),
            *hidden,
        ]

    def on_resize(self) -> None:
        self.redraw()

    def _items(self) -> list[Finding | Suggestion]:
        """A skill that misses its prompts has no greater fault than that, short of an error."""
        view = self.session.view
        if view.problem or view.card is None:
            return []
        findings = self.session.findings_of(view.path, view.card)
        checks = [each for each in (view.overall.card if view.overall else view.card).suggestions if not each.finding]
        errors = sum(each.severity is Severity.ERROR for each in findings)
        first = [each for each in checks if each.rule == TRIGGERING]
        return [*findings[:errors], *first, *findings[errors:], *(each for each in checks if each not in first)]


def _row(item: Finding | Suggestion, width: int) -> Text:
    if isinstance(item, Suggestion):
        return line((f"+{item.points:.1f}", GOOD), "  ", item.title)
    fixable = " fixable" * bool(item.fix)
    near = replace(item, file=posixpath.basename(item.file)) if item.file.startswith("../") else item
    return line(fitted(scores.headline(near), width - len(fixable)), (fixable, ACCENT))


def _advice(words: str) -> RenderableType:
    return hanging(line(("→", GOOD)), line(words))
