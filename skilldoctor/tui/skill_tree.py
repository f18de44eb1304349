"""The list of skills, grouped by plugin or folder."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rich.text import Text

from skilldoctor.checks.rules.common import grouped
from skilldoctor.report.terminal import scores
from skilldoctor.report.terminal.parts import ACCENT, BAD, QUIET, line
from skilldoctor.tui.session import AppSession
from skilldoctor.tui.widgets import RowList, fitted

_GRADE = len("● 100 A?")


@dataclass(frozen=True)
class _Group:
    folder: Path
    skills: tuple[Path, ...]


def by_folder(paths: Iterable[Path]) -> list[list[Path]]:
    """The skills of each folder, in the order of the tree."""
    return grouped(paths, lambda path: path.parent)


class SkillTree(RowList):
    """The skills with their grades. Those in one folder have no group above them."""

    def __init__(self, session: AppSession) -> None:
        super().__init__(id="skills")
        self._session = session
        self._items: list[Path | _Group] = []
        self._folded: set[Path] = set()
        self._grouped = False
        self._listed: tuple[Path, ...] | None = None
        self._drawn: tuple[int, Path | None] | None = None
        self.wanted_width = 0

    @property
    def skill(self) -> Path | None:
        """The skill under the cursor. None on a group."""
        item = self._items[self.cursor] if self._items else None
        return item if isinstance(item, Path) else None

    def redraw(self) -> None:
        session = self._session
        moved = self._drawn is None or self._drawn[1] != session.selected
        if self._listed is not session.paths or (moved and session.selected not in self._items):
            self._folded.discard(session.selected.parent if session.selected else Path())
            self._list()
            moved = True
        if moved and session.selected in self._items:
            self.fill(len(self._items), self._row, self._items.index(session.selected))
        elif self._drawn == (session.revision, session.selected):
            self.refresh_line(self.cursor)  # A save changes only this row, and the others would delay its scores.
        else:
            self.fill(len(self._items), self._row)
        self._drawn = session.revision, session.selected

    def action_choose(self) -> None:
        if self._items and isinstance(group := self._items[self.cursor], _Group):
            self._folded ^= {group.folder}
            self._list()
            self.fill(len(self._items), self._row)
        else:
            super().action_choose()

    def _list(self) -> None:
        paths = self._listed = self._session.paths
        folders = by_folder(paths)
        self._grouped, self._items = len(folders) > 1, []
        for skills in folders:
            folder = skills[0].parent
            self._items += [_Group(folder, tuple(skills))] * self._grouped
            self._items += skills if folder not in self._folded or not self._grouped else ()
        self.border_title = f"Skills ({len(paths)})"
        self.wanted_width = max((len(path.name) for path in paths), default=0) + _GRADE + 6 + self._grouped

    def _row(self, index: int, width: int) -> Text:
        session, item = self._session, self._items[index]
        if isinstance(item, _Group):
            name = item.folder.parent.name if item.folder.name == "skills" else item.folder.name
            return line(
                ("+ " if item.folder in self._folded else "▾ ", QUIET), (name, "bold"), (f" {len(item.skills)}", QUIET)
            )
        row, view = session.summary(item), session.view if item == session.selected else None
        overall, problem = (view.overall or row.overall, view.problem) if view else (row.overall, row.problem)
        staged = bool(view.preview) if view and view.status else row.staged
        if problem or overall is None:
            grade = line(("✖ ", BAD) if problem else ("… ", QUIET))
        else:
            grade = line(scores.overall_grade(overall), ("?" if overall.concern == "untested" else " ", QUIET))
        tail = line(("● " * staged, ACCENT), fitted(grade, max(5, grade.cell_len), right=True))
        return line(fitted(line(" " * self._grouped, item.name), width - tail.cell_len - 1), " ", tail)
