"""The keys of the Usage tab, which turn real requests into prompts, and what `f` does with unreviewed misses."""

import asyncio

from skilldoctor.report.terminal.parts import line
from skilldoctor.report.terminal.usage import NEEDS_CONVERSATION
from skilldoctor.specs.specfile import revert
from skilldoctor.tui.actions.base import JobRunner, reload_target
from skilldoctor.tui.panes.usage import WHAT_IS_READ
from skilldoctor.tui.screens.dialogs import ConfirmDialog, EventDialog
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.usage import decisions, inbox
from skilldoctor.usage.events import Outcome, UsageEvent
from skilldoctor.usage.personal import personal_warning
from skilldoctor.usage.sources import own_sources
from skilldoctor.usage.wording import needs_conversation
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress


async def allow_reading(screen: MainScreen) -> None:
    _answer(screen, allowed=True)


async def should_fire(screen: MainScreen) -> None:
    await _add(screen, should_trigger=True)


async def should_not_fire(screen: MainScreen) -> None:
    await _add(screen, should_trigger=False)


async def reword_event(screen: MainScreen) -> None:
    if event := _selected(screen):
        await _reword(screen, event, event.outcome is not Outcome.UNWANTED)


async def dismiss_event(screen: MainScreen) -> None:
    if event := _selected(screen):
        await asyncio.to_thread(decisions.decide, [event.id], decisions.Decision.DISMISSED)
        screen.session.view.reviewed.append((event.id, []))
        _decided(screen, event, "Dismissed. The u key brings it back.")


async def undo_event(screen: MainScreen) -> None:
    view = screen.session.view
    if not view.reviewed:
        raise UserError("there is no decision here to take back")
    view.event, changes = view.reviewed[-1]
    await asyncio.to_thread(revert, changes)
    await asyncio.to_thread(decisions.take_back, view.reviewed.pop()[0])
    screen.workspace.usage.refresh()
    screen.reread()


async def offer_misses(run: JobRunner) -> None:
    """Before a repair drafts anything, show the misses that the author has not seen."""
    screen, session, view = run.screen, run.screen.session, run.view
    if screen.workspace.usage.allowed is None and own_sources():
        dialog = ConfirmDialog("Look for real misses first?", line(WHAT_IS_READ), "Read them", no="Not now")
        _answer(screen, allowed=bool(await run.ask(dialog)))
    while session.may_read_usage and session.usage is None:
        run.listen(Progress("Reading transcripts"))
        await asyncio.sleep(0.05)
    report = session.usage_of(view)
    if misses := {event.id for event in report.unreviewed_misses} - view.offered_misses if report else None:
        view.offered_misses |= misses
        await run.pause_on("usage")


def _answer(screen: MainScreen, *, allowed: bool) -> None:
    screen.workspace.usage.answer(allowed)
    screen.session.may_read_usage = allowed
    screen.redraw()


def _selected(screen: MainScreen) -> UsageEvent | None:
    return screen.session.usage_event if screen.tab == "usage" else None


def _warnings(event: UsageEvent) -> list[str]:
    personal = personal_warning(event.turn.prompt)
    warnings = [f"Before you save it: {personal}."] if personal else []
    return warnings + [NEEDS_CONVERSATION] * needs_conversation(event.turn.prompt, opens_session=event.opens_session)


async def _add(screen: MainScreen, *, should_trigger: bool) -> None:
    if event := _selected(screen):
        await (_reword if _warnings(event) else _save)(screen, event, should_trigger)


async def _reword(screen: MainScreen, event: UsageEvent, should_trigger: bool) -> None:
    dialog = EventDialog(event.turn.prompt, _warnings(event), should_trigger)
    await screen.ask(dialog, lambda prompt: _save(screen, event, prompt.should_trigger, prompt.text))


async def _save(screen: MainScreen, event: UsageEvent, should_trigger: bool, text: str | None = None) -> None:
    view, prompt = screen.session.view, inbox.as_prompt(event, should_trigger, text)
    changes = await asyncio.to_thread(inbox.add, await reload_target(screen, view.path), event, prompt)
    view.reviewed.append((event.id, changes))
    view.prompt, view.repair, view.done = prompt.text, None, None
    screen.reread()
    kind = "should fire" if should_trigger else "should not fire"
    _decided(screen, event, f"Added as a {'pinned ' * prompt.pinned}prompt that {kind}.")


def _decided(screen: MainScreen, event: UsageEvent, message: str) -> None:
    """Take the event off the screen at once, since the next key may come before the next report."""
    if (report := screen.session.skill_usage) and event in report.inbox:
        at = report.inbox.index(event)
        del report.inbox[at]
        screen.session.view.event = report.inbox[min(at, len(report.inbox) - 1)].id if report.inbox else None
    screen.workspace.usage.refresh()
    screen.notify(message, timeout=2)
    screen.redraw()
