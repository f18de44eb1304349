"""The library as a table to sort and filter, with who takes whose prompts."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Input

from skilldoctor.checks.finding import Severity
from skilldoctor.report.terminal import scores
from skilldoctor.report.terminal.parts import ACCENT, BAD, BLANK, DOUBT, QUIET, line
from skilldoctor.scoring.results import Scorecard
from skilldoctor.tui.screens.dialogs import HelpScreen, ModalLayer
from skilldoctor.tui.session import AppSession
from skilldoctor.tui.widgets import RowList, TextBlock, error_line, fitted, with_keys
from skilldoctor.util.text import in_words, plural, shorten
from skilldoctor.workspace.events import SkillSummary

MOST_DETAILS = 30

_ABOUT = (
    "Every skill in the folder. Misses are of its own prompts, where ~ marks an estimate, and `loses to` names the "
    "rivals that would take them. The filter matches names, grades, rules, rivals, and the words staged and unsafe."
)
_KEYS = (
    ("enter", "Open the skill"),
    ("s", "Sort by the next column. A click on a heading sorts too"),
    ("r", "Reverse the order"),
    ("/", "Filter"),
    ("space", "Mark the skill for repair"),
    ("f", "Repair the marked skills, or else all that are shown, under one budget"),
    ("esc", "Go back"),
)


@dataclass(frozen=True)
class _Column:
    title: str
    width: int
    """Zero shares what is left."""
    order: Callable[[SkillSummary], float | str]
    """Worst first."""
    cell: Callable[[SkillSummary], Text]


def _count_column(title: str, severity: Severity, style: str) -> _Column:
    def count(row: SkillSummary) -> int:
        return sum(finding.severity is severity for finding in row.findings)

    return _Column(title, len(title) + 2, lambda r: -count(r), lambda r: line((str(count(r) or ""), style)))


def _name(row: SkillSummary) -> Text:
    unsafe = row.card is not None and not row.card.gate_passed
    return line(row.path.name, (" ●" if row.staged else "", ACCENT), (" unsafe" if unsafe else "", f"bold {BAD}"))


def _grade(row: SkillSummary) -> Text:
    if row.overall is None:
        return line(("unread", BAD) if row.problem else ("…", QUIET))
    return line(scores.overall_grade(row.overall), (" untested" * (row.overall.concern == "untested"), QUIET))


def _misses(row: SkillSummary) -> Text:
    counts = row.triggers
    return line(f"{'~' * counts.estimated}{counts.misses} of {counts.positives}" if counts and counts.positives else "")


def _share_missed(row: SkillSummary) -> float:
    return row.triggers.misses / row.triggers.positives if row.triggers and row.triggers.positives else -1


def _card(row: SkillSummary) -> Scorecard | None:
    return row.overall.card if row.overall else row.card


def _takers(row: SkillSummary) -> list[str]:
    return list(dict.fromkeys(rival for rival, _ in row.taken))


_COLUMNS = (
    _Column("skill", 0, lambda r: r.path.name.casefold(), _name),
    _Column("grade", 15, lambda r: card.score if (card := _card(r)) else -1, _grade),
    _count_column("errors", Severity.ERROR, BAD),
    _count_column("warnings", Severity.WARNING, DOUBT),
    _Column("misses", 10, lambda r: -_share_missed(r), _misses),
    _Column("loses to", 0, lambda r: -len(r.taken), lambda r: line(in_words(_takers(r), 3))),
)


class LibraryScreen(ModalLayer[Path | list[Path]]):
    """The table of all skills. Its result is the skill to open, or a list of skills to repair."""

    AUTO_FOCUS = "RowList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "sort"),
        Binding("r", "reverse"),
        Binding("slash", "filter"),
        Binding("space", "mark"),
        Binding("f", "repair"),
        Binding("question_mark", "help"),
        Binding("escape,l", "back"),
        Binding("q", "app.quit"),
    ]

    def __init__(self, session: AppSession) -> None:
        super().__init__()
        self._session = session
        self._order, self._reversed = 1, False
        self._marked: set[Path] = set()
        self._shown: list[SkillSummary] = []
        self._title, self._heading, self._detail = TextBlock(id="title"), TextBlock(classes="heading"), TextBlock()
        self._filter, self._rows = Input(placeholder="/  Filter", compact=True), RowList()

    def compose(self) -> ComposeResult:
        yield from (self._title, self._filter, self._heading, self._rows, VerticalScroll(self._detail, classes="page"))
        yield TextBlock(
            with_keys("`enter` open `s` sort `/` filter `space` mark `f` repair `?` help `esc` back"), id="next"
        )

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self, *, to_top: bool = False) -> None:
        session, words = self._session, self._filter.value.casefold().split()
        here = None if to_top else self._current()
        rows = (session.summary(path) for path in session.paths)
        matching = [row for row in rows if all(_matches(row, word) for word in words)]
        shown = self._shown = sorted(matching, key=_COLUMNS[self._order].order, reverse=self._reversed)
        cursor = next((index for index, row in enumerate(shown) if here and row.path == here.path), 0)
        self._rows.fill(len(shown), lambda index, _: self._row(shown[index]), cursor)
        waiting = len(session.paths) - sum(path in session.summaries for path in session.paths)
        counts = {"shown": len(shown) * bool(words), "marked": len(self._marked), "still to score": waiting}
        facts = "".join(f" · {count} {label}" for label, count in counts.items() if count)
        self._title.show(line((" skilldoctor  ", QUIET), (plural(len(session.paths), "skill"), "bold"), facts))
        arrow = " ▲" if self._reversed else " ▼"
        titles = [line(column.title + arrow * (index == self._order)) for index, column in enumerate(_COLUMNS)]
        self._heading.show(line("   ", *map(fitted, titles, self._widths())))
        self._describe()

    def on_row_list_moved(self) -> None:
        self._describe()

    def on_row_list_chosen(self) -> None:
        if row := self._current():
            self.action_close(row.path)

    def on_input_changed(self) -> None:
        self.redraw(to_top=True)

    def on_input_submitted(self) -> None:
        self._rows.focus()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._heading:
            edges = [3 + sum(self._widths()[: index + 1]) for index in range(len(_COLUMNS))]
            self._sort_by(next((index for index, edge in enumerate(edges) if event.x < edge), len(edges) - 1))

    def action_sort(self) -> None:
        self._sort_by((self._order + 1) % len(_COLUMNS))

    def action_reverse(self) -> None:
        self._sort_by(self._order)

    def action_filter(self) -> None:
        self._filter.focus()

    def action_mark(self) -> None:
        if row := self._current():
            self._marked ^= {row.path}
            self._rows.action_move(1)
            self.redraw()

    def action_repair(self) -> None:
        if paths := sorted(self._marked) or [row.path for row in self._shown]:
            self.action_close(paths)

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen("Library", _ABOUT, {"Keys": _KEYS}))

    def action_back(self) -> None:
        if self._filter.has_focus:
            self._rows.focus()
        else:
            self.action_close()

    def _sort_by(self, column: int) -> None:
        self._order, self._reversed = column, column == self._order and not self._reversed
        self.redraw(to_top=True)

    def _current(self) -> SkillSummary | None:
        return self._shown[self._rows.cursor] if self._shown else None

    def _widths(self) -> list[int]:
        spare = self.size.width - 5 - sum(column.width for column in _COLUMNS)
        name = min(44, spare * 3 // 5)
        return [name, *(column.width or spare - name for column in _COLUMNS[1:])]

    def _row(self, row: SkillSummary) -> Text:
        cells = (
            line(fitted(column.cell(row), width - 1), " ")
            for column, width in zip(_COLUMNS, self._widths(), strict=True)
        )
        return line(("✓ " if row.path in self._marked else "  ", ACCENT), *cells)

    def _describe(self) -> None:
        row = self._current()
        self._detail.show(*(self._about(row) if row else [line("No skill matches the filter.")]))

    def _about(self, row: SkillSummary) -> list[RenderableType]:
        session = self._session
        rows: list[RenderableType] = [error_line(row.problem)] if row.problem else []
        rows += [line((f"Loses to {rival}: ", DOUBT), shorten(prompt, 100)) for rival, prompt in row.taken]
        for other in session.summaries.values():
            stolen = (prompt for rival, prompt in other.taken if rival == row.path.name)
            rows += [line((f"Takes from {other.path.name}: ", DOUBT), shorten(prompt, 100)) for prompt in stolen]
        own = [found for found in row.card.findings if found.severity is not Severity.NOTE] if row.card else []
        rows += map(scores.headline, [*(found for found in session.findings if row.path in found.skills), *own])
        where = line((row.card.skill.location if row.card else str(row.path), QUIET))
        all_clear = line("No error, no warning, and no rival in its way.") if row.card else BLANK
        return [where, *(rows[:MOST_DETAILS] or [all_clear])]


def _matches(row: SkillSummary, word: str) -> bool:
    if (card := _card(row)) and len(word) == 1:
        return word == card.grade.casefold()
    rules = [found.rule for found in row.findings]
    return word in " ".join([_name(row).plain, "staged" * row.staged, *_takers(row), *rules]).casefold()
