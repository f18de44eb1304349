"""The Findings tab."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.text import Text

from skilldoctor.checks.finding import Finding
from skilldoctor.report.terminal import scores
from skilldoctor.report.terminal.parts import BLANK, GOOD, QUIET, TICK, hanging, line
from skilldoctor.scoring.results import Suggestion
from skilldoctor.tui.panes.base import FileLocation, ListPane
from skilldoctor.tui.widgets import RowList, error_line, with_keys
from skilldoctor.util.text import plural


class FindingsPane(ListPane):
    """The findings, and then the rubric's other checks that have points to give."""

    TAB = "findings"
    ABOUT = (
        "What the rules found in the files, worst first. It follows every save. `↑` and `↓` choose a finding, and "
        "`enter` or `o` opens your editor at its line. ✖ is an error, ▲ a warning and · a note."
    )
    items: Sequence[Finding | Suggestion] = ()

    def redraw(self) -> None:
        view = self.session.view
        card = None if view.problem else view.card
        checks = [each for each in card.suggestions if each.finding is None] if card else []
        items = self.items = [*self.session.findings_of(view.path, card), *checks] if card else []
        self.show_rows(len(items), lambda index, _: _headline(items[index]))
        super().redraw()

    def editor_location(self) -> FileLocation | None:
        card = self.session.view.card
        found = self.items[self.rows.cursor] if self.items else None
        if card and isinstance(found, Finding) and found.file in card.skill.by_path:
            return card.skill.folder / found.file, found.line
        return None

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
            proof = with_keys("That does not show that the skill fires. `2` has its trigger rates.")
            return [line((f"{TICK} The rules found nothing in the files.", GOOD)), BLANK, proof, *hidden]
        found = self.items[self.rows.cursor]
        if isinstance(found, Suggestion):
            return [line((found.title, "bold")), BLANK, _advice(found.help), line((f"({found.rule})", QUIET))]
        gain = next((f"+{each.points:.1f} points, " for each in view.card.suggestions if each.rule == found.rule), "")
        cut = scores.headline(found).cell_len >= self.size.width - 4
        return [
            *[line((found.message, "bold"))] * cut,
            *scores.excerpt(found, view.card.skill, around=1 if self.size.height < 20 else 3),
            BLANK,
            _advice(found.help),
            line((f"{found.reason} ({gain}{found.severity}: {found.rule})", QUIET)),
            *hidden,
        ]

    def on_resize(self) -> None:
        self.redraw()


def _headline(item: Finding | Suggestion) -> Text:
    return scores.headline(item) if isinstance(item, Finding) else line((f"+{item.points:.1f}", GOOD), "  ", item.title)


def _advice(words: str) -> RenderableType:
    return hanging(line(("→", GOOD)), line(words))
