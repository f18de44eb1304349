"""Every action and tab of the main screen. The key bar, the palette and the help are all made from this table."""

from collections.abc import Callable
from dataclasses import replace

from skilldoctor.tui.actions import (
    competing,
    deciding,
    editing,
    fixing,
    inbox,
    measuring,
    mending,
    navigating,
    prompts,
    reviewing,
)
from skilldoctor.tui.panes.base import BasePane
from skilldoctor.tui.panes.fix import FixPane
from skilldoctor.tui.panes.reports import BenchPane, HistoryPane, ListingPane, ReviewPane
from skilldoctor.tui.panes.triggers import TriggersPane
from skilldoctor.tui.panes.usage import UsagePane
from skilldoctor.tui.screens.main import KeyAction
from skilldoctor.tui.session import AppSession


def _on(*tabs: str) -> Callable[[AppSession, str], bool]:
    return lambda _, tab: not tabs or tab in tabs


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


def _on_finding(session: AppSession, tab: str) -> bool:
    return tab == "findings" and session.view.finding is not None


def _on_fixable(session: AppSession, tab: str) -> bool:
    return tab == "findings" and (found := session.view.finding) is not None and found.fix is not None


def _can_undo_fix(session: AppSession, tab: str) -> bool:
    return tab == "findings" and (status := session.view.status) is not None and status.can_undo


def _has_skill(session: AppSession, _: str) -> bool:
    return bool(session.paths)


def _is_empty(session: AppSession, _: str) -> bool:
    return not session.paths


# A group that is named after a tab is in that tab's help. Of two actions with one key, the earlier wins where it works.
_GROUPS = {
    "Findings": (
        KeyAction("a", "its fix", "Show the finding's fix, and apply it", mending.show_fix, _on_fixable, True),
        KeyAction("i", "ignore", "Hide the finding, with a reason", mending.ignore_finding, _on_finding, True),
        KeyAction("u", "undo", "Take back the last change to the files", mending.undo_fix, _can_undo_fix, True),
    ),
    "Usage": (
        KeyAction("y", "allow", "Let skilldoctor read your transcripts", inbox.allow_reading, _may_not_read, True),
        KeyAction("y", "should fire", "Add the request as one that should fire", inbox.should_fire, _on_event, True),
        KeyAction("n", "should not", "Add the request as a near miss", inbox.should_not_fire, _on_event, True),
        KeyAction("x", "dismiss", "Take the request out of the inbox for good", inbox.dismiss_event, _on_event, True),
        KeyAction("u", "undo", "Take back the last decision in the inbox", inbox.undo_event, _has_reviewed, True),
        KeyAction("", "reword a request", "Reword the request, and then add it", inbox.reword_event),
    ),
    "Fix": (
        KeyAction("a", "accept", "Accept the proposal, and keep a backup", deciding.accept, _on_proposal),
        KeyAction("x", "reject", "Reject the proposal, or the selected candidate", deciding.reject, _on_candidate),
        KeyAction(
            "w", "why not", "Reject it, and tell the next proposer why", deciding.reject_with_reason, _on_candidate
        ),
        KeyAction("", "stage", "Make the selected candidate the proposal", deciding.stage),
        KeyAction("s", "steer", "Say what you want of the next description", fixing.steer, _on("fix")),
        KeyAction("c", "chat", "Have any chat model write it, by copy and paste", fixing.ask_chat, _on("fix")),
    ),
    "Bench": (KeyAction("b", "bench", "Run the cases with the skill and without it", measuring.bench, _on("bench")),),
    "Review": (KeyAction("v", "review", "Have a model review the skill", reviewing.review, _on("review")),),
    "Repair": (
        KeyAction("u", "undo", "Take back an accept, a rejection or an edit of a prompt", deciding.undo, _can_undo),
        KeyAction("f", "fix", "Find out why it would not fire, and stage a fix", fixing.fix, _has_skill),
        KeyAction(
            "n", "new prompt", "Try a request, and add it to the spec", prompts.try_prompt, _on("triggers", "listing")
        ),
        KeyAction(
            "e",
            "measure",
            "Measure triggering, or on the Fix tab the candidate",
            measuring.measure,
            _on("triggers", "fix"),
        ),
    ),
    "Triggers": (
        KeyAction("y", "approve", "Approve the drafted prompt, and save it in the spec", prompts.approve, _on_draft),
        KeyAction("Y", "approve all", "Approve every drafted prompt", prompts.approve_all),
        KeyAction("space", "relabel", "Change whether the selected prompt should fire", prompts.relabel, _on_prompt),
        KeyAction("*", "pin", "Pin the selected prompt, or unpin it", prompts.pin, _on_prompt),
        KeyAction("delete,backspace", "delete", "Delete the selected prompt", prompts.delete, _on_prompt),
        KeyAction("", "reword", "Reword the selected prompt", prompts.reword),
        KeyAction("p", "draft", "Draft a set of prompts", prompts.draft, _on("triggers")),
        KeyAction(
            "i", "rates", "Show recall and false fires, with their intervals", prompts.show_rates, _on_prompt, True
        ),
    ),
    "Edit": (
        KeyAction("o", "open", "Open your editor at the selected line", editing.open_editor, _has_skill),
        KeyAction("d", "describe", "Edit the description, with a live estimate", editing.edit_description, _has_skill),
        KeyAction("t", "trim", "Stage a shorter body", fixing.trim, _on("bench")),
        KeyAction("N", "new skill", "Start a skill", navigating.new_skill, _is_empty),
    ),
    "Many skills": (
        KeyAction("C", "compare", "Compare with a git revision", competing.compare_with_revision, _on("history")),
        KeyAction("O", "overlaps", "Show the skills that compete for requests", competing.show_overlaps, _in_library),
        KeyAction("l", "library", "Sort, filter and repair many skills", navigating.open_library, _in_library),
        KeyAction("]", "next", "Go to the next skill", navigating.next_skill),
        KeyAction("[", "previous", "Go to the previous skill", navigating.previous_skill),
        KeyAction("g", "next proposal", "Go to the next skill that has a proposal", navigating.next_proposal),
    ),
    "The app": (
        KeyAction("r", "rubric", "Score by the next rubric", navigating.next_rubric, _on("review")),
        KeyAction("m", "backend", "Choose who measures and proposes", navigating.choose_backend),
        KeyAction("z", "zoom", "Give the tab the whole screen, or take that back", navigating.zoom),
        KeyAction("", "theme", "Choose the colours, light or dark", navigating.choose_theme),
        KeyAction("", "probe", "Ask the installed Claude Code what it really lists", measuring.probe),
        KeyAction("", "measure on save", "Measure again on each save, under one budget", measuring.remeasure_on_save),
        KeyAction("ctrl+p", "commands", "Search all commands", navigating.open_palette, _on()),
        KeyAction("?", "help", "Explain this pane and list the keys", navigating.show_help, _on()),
        KeyAction("q", "quit", "Quit", navigating.quit_app, _on()),
    ),
}
KEYS = tuple(replace(action, group=group) for group, actions in _GROUPS.items() for action in actions)
PANES: dict[str, type[BasePane]] = {
    pane.TAB: pane for pane in (TriggersPane, FixPane, UsagePane, ListingPane, BenchPane, ReviewPane, HistoryPane)
}
