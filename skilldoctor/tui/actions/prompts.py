"""Editing the prompts where the Triggers tab shows them, and drafting more."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from textual.widgets import Input

from skilldoctor.jobs import drafting
from skilldoctor.repair import chat
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal.parts import BLANK, line
from skilldoctor.report.terminal.triggers import notes, rates
from skilldoctor.specs.model import Prompt, PromptOrigin
from skilldoctor.specs.specfile import SpecChange, revert
from skilldoctor.triggers.drafting import saved_drafts
from skilldoctor.triggers.drafting.offline_drafter import draft_offline
from skilldoctor.triggers.prompt_editor import PromptEditor
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.tui.actions.base import JobRunner, context_for, job_action, reload_target, selected_status
from skilldoctor.tui.panes.triggers import TriggersPane
from skilldoctor.tui.screens.dialogs import ChatDialog, PageScreen, TextDialog
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import short_path
from skilldoctor.util.text import plural

_Edit = Callable[[PromptEditor], list[SpecChange]]


async def try_prompt(screen: MainScreen) -> None:
    await screen.action_open_tab("triggers")
    screen.pane.query_one(Input).focus()


async def add(screen: MainScreen, prompt: Prompt) -> None:
    changes = await _apply(screen, lambda editor: editor.add([prompt]), select=prompt.text)
    screen.notify(safe(f"Added to {short_path(changes[0].path, screen.session.view.path)}"), markup=False, timeout=2)


async def add_typed(screen: MainScreen, typed: TriggersPane.PromptTyped) -> None:
    await add(screen, typed.prompt)
    typed.pane.input.clear()
    typed.pane.take_focus()  # The hint names keys, and they would be typed into the box.


async def reword(screen: MainScreen) -> None:
    if (text := _selected(screen)) is None:
        return
    if safe(text) != text or "\n" in text.strip():
        raise UserError("this prompt has several lines, a secret or a control character. The o key opens its line")

    async def answered(new: str) -> None:
        if new != text:
            await _change(screen, text, lambda old: replace(old, text=new), select=new)

    await screen.ask(TextDialog("Reword the prompt", "Write it as a user would type it.", text), answered)


async def relabel(screen: MainScreen) -> None:
    if text := _selected(screen):
        await _change(screen, text, lambda old: replace(old, should_trigger=not old.should_trigger), select=text)


async def pin(screen: MainScreen) -> None:
    if text := _selected(screen):
        await _change(screen, text, lambda old: replace(old, pinned=not old.pinned), select=text)


async def delete(screen: MainScreen) -> None:
    if text := _selected(screen):
        await _apply(screen, lambda editor: editor.remove(editor.find(text)), select=_after(screen, text))
        screen.notify("Deleted. The u key brings it back.", timeout=2)


async def approve(screen: MainScreen) -> None:
    if text := _selected(screen):
        await _apply(screen, lambda editor: editor.approve([editor.find(text)]), select=_after(screen, text))


async def approve_all(screen: MainScreen) -> None:
    if text := _selected(screen):
        changes = await _apply(screen, lambda editor: editor.approve(editor.prompts), select=text)
        saved = short_path(changes[0].path, screen.session.view.path)
        screen.notify(safe(f"Approved, and saved to {saved}"), markup=False, timeout=3)


async def show_rates(screen: MainScreen) -> None:
    status = selected_status(screen)
    if (result := status.measured or status.estimate) is None:
        raise UserError("there are no prompts yet. The n key adds one")
    title = "Estimated rates" if result.results.estimated else "Measured rates"
    await screen.app.push_screen(PageScreen(title, rates(result.results), BLANK, *map(line, notes(result))))


async def undo_edit(screen: MainScreen) -> None:
    view = screen.session.view
    if not view.edits:
        raise UserError("there is no edit of a prompt to take back")
    changes, view.prompt = view.edits.pop()
    await asyncio.to_thread(revert, changes)
    screen.reread()


@job_action("triggers", "Drafting")
async def draft(run: JobRunner, target: EvalTarget) -> None:
    """Have a model draft prompts. With none, lift the requests that the skill quotes, or else ask a chat model."""
    own = await reload_target(run.screen, target.skill.path)
    context = await asyncio.to_thread(context_for, run.screen, own)
    known = saved_drafts.with_draft(own)
    if any(
        prompt.origin is PromptOrigin.MODEL and saved_drafts.is_in_saved_draft(known, prompt)
        for prompt in known.spec.prompts
    ):
        await run.confirm("Draft afresh?", "The drafted prompts that you have not approved are dropped.")
        if not context.has_model:
            saved_drafts.set_aside(own.skill)
            known = own
    if context.has_model:
        made = (await run.job(lambda: drafting.draft_job(own, context, fresh=True))).spec
    elif saved_drafts.new_prompts(made := draft_offline(own.skill, own.neighbours), known.spec):
        saved_drafts.save_draft(known, made, saved_drafts.DraftKind.LIFTED, None)
    else:
        request = chat.export_for_prompts(known)
        made = await run.answer(ChatDialog("prompts", request, lambda reply: chat.import_prompts(own, reply)))
    run.view.repair = None
    run.screen.notify(f"Drafted {plural(len(made.prompts), 'prompt')}.", timeout=2)


def _selected(screen: MainScreen) -> str | None:
    """The text of the prompt under the cursor, while the Triggers tab is showing."""
    stats = screen.session.view.stats if screen.tab == "triggers" else None
    return stats.prompt.text if stats else None


def _after(screen: MainScreen, text: str) -> str:
    """The prompt that the cursor goes on to."""
    texts = [stats.prompt.text for stats in selected_status(screen).per_prompt]
    at = texts.index(text)
    return texts[at + 1] if at + 1 < len(texts) else texts[at - 1]


async def _change(screen: MainScreen, text: str, change: Callable[[Prompt], Prompt], *, select: str) -> None:
    await _apply(screen, lambda editor: editor.change(old := editor.find(text), change(old)), select=select)


async def _apply(screen: MainScreen, edit: _Edit, *, select: str) -> list[SpecChange]:
    """Edit the spec as it is on the disk now, since keys can come faster than the screen follows."""
    view = screen.session.view
    target = await reload_target(screen, view.path)
    changes = await asyncio.to_thread(lambda: edit(PromptEditor(target)))
    view.edits.append((changes, view.stats.prompt.text if view.stats else None))
    view.prompt, view.repair, view.done = select, None, None
    screen.reread()
    screen.redraw()
    return changes
