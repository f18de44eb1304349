"""Every action of the main screen. The key bar, the palette and the help are all made from this table."""

from collections.abc import Callable

from skilldoctor.tui.actions import (
    competing,
    deciding,
    editing,
    fixing,
    inbox,
    measuring,
    navigating,
    prompts,
    reviewing,
)
from skilldoctor.tui.screens.main import KeyAction
from skilldoctor.tui.session import AppSession


def _on(*tabs: str) -> Callable[[AppSession, str], bool]:
    return lambda _, tab: not tabs or tab in tabs


def _off(tab: str) -> Callable[[AppSession, str], bool]:
    return lambda _, showing: showing != tab


def _on_candidate(session: AppSession, tab: str) -> bool:
    row = session.view.row if tab == "fix" else None
    return row is not None and (row.staged or bool(row.saved and not row.rejected))


def _on_proposal(session: AppSession, tab: str) -> bool:
    return tab == "fix" and (row := session.view.row) is not None and row.staged


def _on_prompt(session: AppSession, tab: str) -> bool:
    return tab == "triggers" and session.view.stats is not None


def _on_draft(session: AppSession, tab: str) -> bool:
    return tab == "triggers" and (stats := session.view.stats) is not None and stats.prompt.origin.is_draft


def _in_library(session: AppSession, _: str) -> bool:
    return len(session.paths) > 1


def _can_undo(session: AppSession, tab: str) -> bool:
    view, status = session.view, session.view.status
    if tab == "triggers":
        return bool(view.edits)
    rejected = view.row and view.row.rejected
    return tab == "fix" and bool(status and (status.can_undo or status.can_undo_rejection or rejected))


def _on_event(session: AppSession, tab: str) -> bool:
    return tab == "usage" and session.usage_event is not None


def _may_not_read(session: AppSession, tab: str) -> bool:
    return tab == "usage" and not session.may_read_usage


def _has_reviewed(session: AppSession, tab: str) -> bool:
    return tab == "usage" and bool(session.view.reviewed)


KEYS = (
    KeyAction("y", "allow", "Let skilldoctor read your transcripts", inbox.allow_reading, _may_not_read, True),
    KeyAction("y", "should fire", "Add the request as one that should fire", inbox.should_fire, _on_event, True),
    KeyAction("n", "should not", "Add the request as a near miss", inbox.should_not_fire, _on_event, True),
    KeyAction("x", "dismiss", "Take the request out of the inbox for good", inbox.dismiss_event, _on_event, True),
    KeyAction("u", "undo", "Take back the last decision in the inbox", inbox.undo_event, _has_reviewed, True),
    KeyAction("", "reword a request", "Reword the request, and then add it", inbox.reword_event),
    KeyAction("a", "accept", "Accept the proposal, and keep a backup", deciding.accept, _on_proposal),
    KeyAction("x", "reject", "Reject the proposal, or the selected candidate", deciding.reject, _on_candidate),
    KeyAction("w", "why not", "Reject it, and tell the next proposer why", deciding.reject_with_reason, _on_candidate),
    KeyAction("", "stage", "Make the selected candidate the proposal", deciding.stage),
    KeyAction("u", "undo", "Take back an accept, a rejection or an edit of a prompt", deciding.undo, _can_undo),
    KeyAction("b", "bench", "Run the cases with the skill and without it", measuring.bench, _on("bench")),
    KeyAction("v", "review", "Have a model review the skill", reviewing.review, _on("review")),
    KeyAction("f", "fix", "Find out why it would not fire, and stage a fix", fixing.fix, _on()),
    KeyAction("s", "steer", "Say what you want of the next description", fixing.steer, _on("fix")),
    KeyAction("c", "chat", "Have any chat model write it, by copy and paste", fixing.ask_chat, _on("fix")),
    KeyAction("y", "approve", "Approve the drafted prompt, and save it in the spec", prompts.approve, _on_draft),
    KeyAction("Y", "approve all", "Approve every drafted prompt", prompts.approve_all),
    KeyAction("n", "new prompt", "Try a request, and add it to the spec", prompts.try_prompt, _off("fix")),
    KeyAction("e", "measure", "Measure triggering, or on the Fix tab the candidate", measuring.measure, _on()),
    KeyAction("space", "relabel", "Change whether the selected prompt should fire", prompts.relabel, _on_prompt),
    KeyAction("*", "pin", "Pin the selected prompt, or unpin it", prompts.pin, _on_prompt),
    KeyAction("delete,backspace", "delete", "Delete the selected prompt", prompts.delete, _on_prompt),
    KeyAction("", "reword", "Reword the selected prompt", prompts.reword),
    KeyAction("o", "open", "Open your editor at the selected line", editing.open_editor, _on()),
    KeyAction("d", "describe", "Edit the description, with a live estimate", editing.edit_description, _on()),
    KeyAction("p", "draft", "Draft a set of prompts", prompts.draft, _on("triggers")),
    KeyAction("t", "trim", "Stage a shorter body", fixing.trim, _on("fix")),
    KeyAction("l", "library", "Sort, filter and repair many skills", navigating.open_library, _in_library),
    KeyAction("O", "overlaps", "Show the skills that compete for requests", competing.show_overlaps, _in_library),
    KeyAction("C", "compare", "Compare with a git revision", competing.compare_with_revision, _on("history")),
    KeyAction("]", "next", "Go to the next skill", navigating.next_skill),
    KeyAction("[", "previous", "Go to the previous skill", navigating.previous_skill),
    KeyAction("g", "next proposal", "Go to the next skill that has a proposal", navigating.next_proposal),
    KeyAction("r", "rubric", "Score by the next rubric", navigating.next_rubric, _on("findings", "review")),
    KeyAction("m", "backend", "Choose who measures and proposes", navigating.choose_backend),
    KeyAction("z", "zoom", "Give the tab the whole screen, or take that back", navigating.zoom),
    KeyAction("", "probe", "Ask the installed Claude Code what it really lists", measuring.probe),
    KeyAction("", "measure on save", "Measure again on each save, under one budget", measuring.remeasure_on_save),
    KeyAction("?", "help", "Explain this pane and list the keys", navigating.show_help, _on()),
    KeyAction("q", "quit", "Quit", navigating.quit_app, _on()),
)
