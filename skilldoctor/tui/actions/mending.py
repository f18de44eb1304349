"""The keys of the Findings tab: applying a finding's own fix, ignoring a finding, and taking either back."""

import asyncio

from rich.console import Group, RenderableType

from skilldoctor.checks.engine import RuleSelection
from skilldoctor.proposals import fixing, sets
from skilldoctor.proposals.fixing import FixedSkill
from skilldoctor.proposals.transactions import FileChange
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal.parts import BLANK, DOUBT, line
from skilldoctor.report.terminal.proposals import Diff
from skilldoctor.report.view.file_changes import mode_remark, remark
from skilldoctor.scan.checking import selection_of
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import Skill
from skilldoctor.tui.actions.base import refresh_affected, selected_status, summary_of
from skilldoctor.tui.screens.dialogs import ConfirmDialog, TextDialog
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import short_path


async def show_fix(screen: MainScreen) -> None:
    """Show the selected finding's fix as a diff, and write it on a yes."""
    found = screen.session.view.finding
    if found is None or found.fix is None:
        raise UserError("no finding with a fix is selected")
    skill, selection = _on_disk(screen)
    fixed = await asyncio.to_thread(fixing.fix_one, skill, selection, found)
    caution = [] if found.fix.safe else [line(("▲ This is a guess at what you meant. Read it first.", DOUBT)), BLANK]
    body = Group(*caution, *(_shown(change, skill) for change in fixing.changes_of([fixed])))

    async def answered(yes: bool) -> None:
        if yes:
            await _write(screen, fixed, "Fixed.")

    await screen.ask(ConfirmDialog(found.fix.title, body, "Apply it"), answered)


async def ignore_finding(screen: MainScreen) -> None:
    if (found := screen.session.view.finding) is None:
        raise UserError("no finding is selected")
    await asyncio.to_thread(fixing.ignore_one, *_on_disk(screen), found, "a trial")  # It raises if no comment would do.

    async def answered(reason: str) -> None:
        fixed = await asyncio.to_thread(fixing.ignore_one, *_on_disk(screen), found, reason)
        others = len(fixed.mended) - 1
        await _write(screen, fixed, f"Ignored, with {others} more that the comment covers." if others else "Ignored.")

    about = f"Your reason goes into the file, in a comment that hides {found.rule} at this place."
    await screen.ask(TextDialog("Why is this one fine?", about), answered)


async def undo_fix(screen: MainScreen) -> None:
    applied = await asyncio.to_thread(sets.undo, selected_status(screen).target.skill)
    refresh_affected(screen, applied)
    screen.reread()
    screen.notify(safe(f"Undone. {summary_of(applied)}"), markup=False, timeout=3)


def _on_disk(screen: MainScreen) -> tuple[Skill, RuleSelection]:
    path = selected_status(screen).target.skill.path
    return load(path), selection_of(screen.workspace.settings(path))


def _shown(change: FileChange, skill: Skill) -> RenderableType:
    name = (short_path(change.path, skill.folder), "bold")
    heading = line(name, " ", ", and ".join(filter(None, (remark(change), mode_remark(change)))))
    if remark(change) or change.before == change.after:
        return heading
    return Group(heading, Diff(change.before or b"", change.after or b""))


async def _write(screen: MainScreen, fixed: FixedSkill, done: str) -> None:
    await asyncio.to_thread(fixing.write, [fixed])
    screen.workspace.refresh(*screen.session.paths if fixed.outside else ())
    screen.reread()
    screen.notify(f"{done} The u key takes it back.", timeout=3)
