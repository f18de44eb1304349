"""Editing a file in the user's editor, and the description in place."""

import os
import shlex
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from textual.app import SuspendNotSupported

from skilldoctor.checks.editing import with_description
from skilldoctor.proposals.accepting import save_edit
from skilldoctor.repair import decisions
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import SKILL_FILE, Skill
from skilldoctor.tui.actions.base import selected_status
from skilldoctor.tui.screens.description import DescriptionScreen
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.util.errors import UserError, describe

_GOTO = ("code", "code-insiders", "codium", "cursor", "windsurf")
_COLON = ("subl", "zed", "hx", "helix")
_NO_LINE = ("notepad", "open", "xdg-open")


def editor_command(file: Path, line: int | None) -> list[str]:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    try:
        words = shlex.split(chosen or "", posix=os.name != "nt")
    except ValueError as error:
        raise UserError(f"cannot read your EDITOR variable: {error}") from error
    installed = [name for name in ("nano", "vi", "notepad") if shutil.which(name)]
    words = [word.strip('"') for word in words] or installed[:1]
    if not words:
        raise UserError("no editor was found. Set the EDITOR variable")
    program, path = Path(words[0]).stem.lower(), os.path.abspath(file)
    if line is None or program in _NO_LINE:
        return [*words, path]
    if program in _GOTO:
        return [*words, "--goto", f"{path}:{line}"]
    return [*words, f"{path}:{line}"] if program in _COLON else [*words, f"+{line}", path]


def run_editor(command: list[str]) -> UserError | None:
    """Run the editor. A failure is returned, because the app has to take the terminal back before it can show one."""
    try:
        editor = subprocess.Popen(command)
    except OSError as error:
        return UserError(f"cannot start {command[0]}: {describe(error)}")
    try:
        with _keyboard_signals_ignored():  # Only now, or the editor would inherit that.
            editor.wait()
    finally:
        editor.terminate()  # It is still running only if the app was told to stop.
    return None


@contextmanager
def _keyboard_signals_ignored() -> Iterator[None]:
    """The terminal sends Ctrl-C to the app as well as to the editor, for which it is meant."""
    names = ("SIGINT", "SIGQUIT", "SIGBREAK") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {number: signal.signal(number, signal.SIG_IGN) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


async def open_editor(screen: MainScreen) -> None:
    """Open the user's editor at the selected line, or at the mistake that stops the skill from being read."""
    view = screen.session.view
    main = view.card.skill.file if view.card else view.path / SKILL_FILE
    file, line = screen.editor_location() or (main, None)
    if view.problem and view.problem.file and not (view.path / view.problem.file).is_dir():
        file, line = view.path / view.problem.file, view.problem.line
    command = editor_command(file, line)
    try:
        with screen.app.suspend():
            failure = run_editor(command)
    except SuspendNotSupported:
        failure = run_editor(command)
    screen.reread()
    if failure:
        raise failure


async def edit_description(screen: MainScreen) -> None:
    """Edit the description: on a candidate of the Fix tab as the proposal, and anywhere else in SKILL.md."""
    status, view = selected_status(screen), screen.session.view
    skill = start = status.target.skill
    row = view.row if screen.tab == "fix" else None
    if row and row.staged and status.preview and not status.preview.conflict:
        start = skill.with_source(status.preview.data)
    elif row and (row.staged or row.saved):
        start = with_description(skill, row.description)

    seen = skill.description

    def save(edited: Skill) -> None:
        nonlocal seen
        if start is skill:
            now = load(skill.path)  # It may have been saved from an editor meanwhile.
            if now.description != seen:
                seen = now.description
                raise UserError(f"the file's description has changed to “{seen}”. Enter again replaces that with yours")
            save_edit(now, with_description(now, edited.description))
            screen.notify("Saved. The u key takes it back.", timeout=3)
        else:
            decisions.stage_edit(skill, edited)
            view.chosen = view.repair = view.done = None
        view.just_rejected = False
        screen.reread()

    where = skill.main.path if start is skill else "the proposal"
    await screen.app.push_screen(DescriptionScreen(status, start, where, save))
