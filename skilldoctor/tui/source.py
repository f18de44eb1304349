"""A file of the skill, highlighted, with findings in its gutter and the last save's change marked."""

import difflib
import functools
import re
from collections.abc import Sequence
from typing import ClassVar, Literal

from rich.console import Console
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.strip import Strip
from textual.widget import Widget

from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.report.safe import safe_lines
from skilldoctor.report.terminal.parts import ACCENT, GOOD, MARKS, QUIET, line
from skilldoctor.skill.snapshot import File
from skilldoctor.tui.session import SkillViewModel
from skilldoctor.tui.widgets import set_titles

_Kind = Literal["frontmatter", "code", "prose", "plain"]
_LONGEST_LINE, _CONTEXT, _WHEEL = 4000, 3, 3
_FENCE = re.compile(r"\s*(```|~~~)")
_STYLES: dict[_Kind, tuple[tuple[re.Pattern[str], str], ...]] = {
    "frontmatter": ((re.compile(r"^\s*[\w-]+(?=:)"), f"bold {ACCENT}"), (re.compile(r"^---$"), QUIET)),
    "code": ((re.compile(r".+"), "blue"), (re.compile(r"^\s*(```|~~~).*"), QUIET)),
    "prose": (
        (re.compile(r"^#{1,6} .*"), "bold magenta"),
        (re.compile(r"^\s*([-*+>]|\d+[.)])(?= )"), ACCENT),
        (re.compile(r"\*\*[^*]+\*\*"), "bold"),
        (re.compile(r"`[^`]+`|(?<=\])\([^()\s]+\)"), "blue"),
    ),
    "plain": (),
}


class SourceView(Widget, can_focus=True):
    """It lays out only the lines in view, so a long file costs no more than a short one."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("home", "move(-1000000)", show=False),
        Binding("end", "move(1000000)", show=False),
    ]

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id, classes="source")
        self._file: File | None = None
        self._lines: Sequence[str] = ()
        self._kinds: Sequence[_Kind] = ()
        self._changed: frozenset[int] = frozenset()
        self._marks: dict[int, Severity] = {}
        self._selected: Finding | None = None
        self._top = 1
        self._wanted: int | None = None
        self._strips: list[Strip] = []

    @property
    def place(self) -> tuple[str, int] | None:
        """The file, and the first line in view."""
        return (self._file.path, self._top) if self._file else None

    def show(self, view: SkillViewModel, selected: Finding | None) -> None:
        """Show the file of the selected finding at its line, or else SKILL.md at the last change."""
        skill = view.card.skill if view.card else None
        other = skill.by_path.get(selected.file) if skill and selected and selected.line else None
        file = other or (skill.main if skill else None)
        selected = selected if other else None
        if file != self._file:
            earlier = view.earlier_source if skill and file is skill.main else None
            was_saved = earlier is not None and earlier == self._file
            self._load(file, earlier)
            self._top = self._top if was_saved else 1
            self._wanted = min(self._changed, default=None) if was_saved else selected.line if selected else None
        elif selected and selected != self._selected:
            self._wanted = selected.line
        findings = view.card.findings if view.card and file else ()
        self._marks = {
            each.line: each.severity for each in reversed(findings) if each.line and file and each.file == file.path
        }
        self._selected = selected
        self._draw()

    def action_move(self, by: int) -> None:
        self._top = max(1, min(self._top + by, len(self._lines) - _CONTEXT))
        self._draw()

    def on_mouse_scroll_down(self) -> None:
        self.action_move(_WHEEL)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-_WHEEL)

    def on_resize(self) -> None:
        self._draw()

    def render_line(self, y: int) -> Strip:
        strip = self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)
        return strip.apply_style(self.rich_style)

    def _load(self, file: File | None, earlier: File | None) -> None:
        before = self._lines if earlier == self._file else _lines_of(earlier)
        self._file, self._lines = file, _lines_of(file)
        is_markdown = file is not None and file.path.lower().endswith(".md")
        self._kinds = _kinds(self._lines) if is_markdown else ["plain"] * len(self._lines)
        self._changed = _changed_lines(before, self._lines) if earlier else frozenset()
        set_titles(self, file.path if file else "SKILL.md", "▌ changed in the last save" * bool(self._changed))

    def _draw(self) -> None:
        width, height = self.size
        if not (width and height):
            return
        strips, last = self._lay_out(width, height)
        if self._wanted and not self._top <= self._wanted < max(last, self._top + 1):
            self._top = max(1, self._wanted - _CONTEXT)
            strips, last = self._lay_out(width, height)
            if last <= self._wanted < len(self._lines):  # The lines above it are too long to leave it in view.
                self._top = self._wanted
                strips, _ = self._lay_out(width, height)
        old, self._strips, self._wanted = self._strips, strips, None
        if differing := [y for y in range(height) if old[y : y + 1] != strips[y : y + 1]]:
            self.refresh(self.size.region.crop_size(self.size).shrink((differing[0], 0, height - 1 - differing[-1], 0)))

    def _lay_out(self, width: int, height: int) -> tuple[list[Strip], int]:
        """The rows in view, and the number of the last line among them."""
        strips: list[Strip] = []
        digits, number, selected = len(str(len(self._lines))), self._top, self._selected
        for number in range(self._top, len(self._lines) + 1):
            here = selected is not None and selected.line == number
            span = (selected.columns or (1, _LONGEST_LINE)) if selected and here else None
            mark = MARKS[self._marks[number]] if number in self._marks else (" ", "")
            gutter = (
                mark,
                (f"{number:>{digits}}", "bold reverse" if here else QUIET),
                ("▌" if number in self._changed else " ", GOOD),
            )
            text = self._lines[number - 1][:_LONGEST_LINE]
            strips += _wrapped(self.app.console, gutter, text, self._kinds[number - 1], span and tuple(span), width)
            if len(strips) >= height:
                return strips, number
        return strips, number + 1


@functools.lru_cache(maxsize=256)
def _wrapped(
    console: Console,
    gutter: tuple[tuple[str, str], ...],
    words: str,
    kind: _Kind,
    span: tuple[int, ...] | None,
    width: int,
) -> list[Strip]:
    text, first = Text(words, end=""), line(*gutter)
    for pattern, style in _STYLES[kind]:
        text.highlight_regex(pattern, style)
    if span:
        text.stylize(f"underline {gutter[0][1]}", span[0] - 1, span[1] - 1)
    rest = line(" " * (first.cell_len - 1), gutter[-1])
    rows = text.wrap(console, max(1, width - first.cell_len), overflow="fold", tab_size=4)
    joined = (Text.assemble(rest if index else first, row, end="") for index, row in enumerate(rows))
    return [Strip(row.render(console)).adjust_cell_length(width) for row in joined]


def _lines_of(file: File | None) -> Sequence[str]:
    lines = safe_lines(file) if file else []
    return lines[:-1] if lines and not lines[-1] else lines


def _kinds(lines: Sequence[str]) -> list[_Kind]:
    kinds: list[_Kind] = []
    kind: _Kind = "frontmatter" if lines and lines[0].strip("\ufeff ") == "---" else "prose"
    for index, text in enumerate(lines):
        if kind == "prose" and _FENCE.match(text):
            kind = "code"
        elif (kind == "code" and _FENCE.match(text)) or (kind == "frontmatter" and index and text.strip() == "---"):
            kinds.append(kind)
            kind = "prose"
            continue
        kinds.append(kind)
    return kinds


def _changed_lines(before: Sequence[str], after: Sequence[str]) -> frozenset[int]:
    """The lines that are new or changed, and the one after each deletion."""
    changes = (each for each in difflib.SequenceMatcher(None, before, after).get_opcodes() if each[0] != "equal")
    return frozenset(number for _, _, _, start, end in changes for number in range(start + 1, max(end, start + 1) + 1))
