"""Every action of the main screen. The key bar, the palette and the help are all made from this table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skilldoctor.tui.loading import load
from skilldoctor.tui.session import Session

if TYPE_CHECKING:
    from skilldoctor.tui.screens.main import MainScreen


_CAPS = {
    "question_mark": "?",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "asterisk": "*",
    "delete,backspace": "del",
}


@dataclass(frozen=True)
class Key:
    key: str
    """Empty for an action that only the palette offers."""
    label: str
    about: str
    module: str
    """Under `actions`, where a function has the action's name. It is imported on first use."""
    shown: Callable[[Session, str], bool] = lambda *_: False
    """Whether the key bar has it, on this tab."""

    @property
    def cap(self) -> str:
        return _CAPS.get(self.key, self.key)


def _on(*tabs: str) -> Callable[[Session, str], bool]:
    return lambda _, tab: not tabs or tab in tabs


def _off(tab: str) -> Callable[[Session, str], bool]:
    return lambda _, showing: showing != tab


def _deciding(session: Session, tab: str) -> bool:
    return (
        tab == "fix" and (row := session.view.row) is not None and (row.staged or bool(row.saved and not row.rejected))
    )


def _on_proposal(session: Session, tab: str) -> bool:
    return tab == "fix" and (row := session.view.row) is not None and row.staged


def _on_prompt(session: Session, tab: str) -> bool:
    return tab == "triggers" and session.view.stats is not None


def _on_draft(session: Session, tab: str) -> bool:
    return tab == "triggers" and (stats := session.view.stats) is not None and stats.prompt.origin != "author"


def _can_undo(session: Session, tab: str) -> bool:
    view, seen = session.view, session.view.status
    if tab == "triggers":
        return bool(view.edits)
    return tab == "fix" and bool(
        seen and (seen.can_undo or seen.can_undo_rejection or (view.row and view.row.rejected))
    )


KEYS = {
    "accept": Key("a", "accept", "Accept the proposal, and keep a backup", "deciding", _on_proposal),
    "reject": Key("x", "reject", "Reject the proposal, or the selected candidate", "deciding", _deciding),
    "reject_with_reason": Key("w", "why not", "Reject it, and tell the next proposer why", "deciding", _deciding),
    "stage": Key("", "stage", "Make the selected candidate the proposal", "deciding"),
    "undo": Key("u", "undo", "Take back an accept, a rejection or an edit of a prompt", "deciding", _can_undo),
    "bench": Key("b", "bench", "Run the cases with the skill and without it", "running", _on("bench")),
    "review": Key("v", "review", "Have a model review the skill", "reviewing", _on("review")),
    "fix": Key("f", "fix", "Find out why it would not fire, and stage a fix", "fixing", _on()),
    "steer": Key("s", "steer", "Say what you want of the next description", "fixing", _on("fix")),
    "ask_chat": Key("c", "chat", "Have any chat model write it, by copy and paste", "fixing", _on("fix")),
    "approve": Key("y", "approve", "Approve the drafted prompt, and save it in the spec", "prompts", _on_draft),
    "approve_all": Key("Y", "approve all", "Approve every drafted prompt", "prompts"),
    "try_prompt": Key("n", "new prompt", "Try a request, and add it to the spec", "prompts", _off("fix")),
    "measure": Key("e", "measure", "Measure triggering, or on the Fix tab the candidate", "running", _on()),
    "relabel": Key("space", "relabel", "Change whether the selected prompt should fire", "prompts", _on_prompt),
    "pin": Key("asterisk", "pin", "Pin the selected prompt, or unpin it", "prompts", _on_prompt),
    "delete": Key("delete,backspace", "delete", "Delete the selected prompt", "prompts", _on_prompt),
    "reword": Key("", "reword", "Reword the selected prompt", "prompts"),
    "open": Key("o", "open", "Open your editor at the selected line", "editing", _on()),
    "describe": Key("d", "describe", "Edit the description, with a live estimate", "editing", _on()),
    "draft": Key("p", "draft", "Draft a set of prompts", "prompts", _on("triggers")),
    "trim": Key("t", "trim", "Stage a shorter body", "fixing", _on("fix")),
    "library": Key("l", "library", "Sort, filter and repair many skills", "moving", lambda s, _: len(s.paths) > 1),
    "next_skill": Key("right_square_bracket", "next", "Go to the next skill", "moving"),
    "previous_skill": Key("left_square_bracket", "previous", "Go to the previous skill", "moving"),
    "next_proposal": Key("g", "next proposal", "Go to the next skill that has a proposal", "moving"),
    "rubric": Key("r", "rubric", "Score by the next rubric", "choosing", _on("findings", "review")),
    "backend": Key("m", "backend", "Choose who measures and proposes", "choosing"),
    "zoom": Key("z", "zoom", "Give the tab the whole screen, or take that back", "moving"),
    "probe": Key("", "probe", "Ask the installed Claude Code what it really lists", "running"),
    "remeasure_on_save": Key("", "measure on save", "Measure again on each save, under one budget", "choosing"),
    "help": Key("question_mark", "help", "Explain this pane and list the keys", "moving", _on()),
    "leave": Key("q", "quit", "Quit", "moving", _on()),
}


async def perform(name: str, screen: "MainScreen") -> None:
    await getattr(await load(f"actions.{KEYS[name].module}"), name)(screen)
