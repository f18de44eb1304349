"""Every action of the main screen. The key bar, the palette and the help are all made from this table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skilldoctor.tui.loading import load
from skilldoctor.tui.session import Session

if TYPE_CHECKING:
    from skilldoctor.tui.screens.main import MainScreen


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
        return {"question_mark": "?", "left_square_bracket": "[", "right_square_bracket": "]"}.get(self.key, self.key)


def _on(*tabs: str) -> Callable[[Session, str], bool]:
    return lambda _, tab: not tabs or tab in tabs


def _deciding(session: Session, tab: str) -> bool:
    return tab == "fix" and session.view.preview is not None


def _can_undo(session: Session, tab: str) -> bool:
    return tab == "fix" and bool(session.view.examination and session.view.examination.can_undo)


KEYS = {
    "accept": Key("a", "accept", "Accept the proposal, and keep a backup", "deciding", _deciding),
    "reject": Key("x", "reject", "Reject the proposal", "deciding", _deciding),
    "undo": Key("u", "undo", "Take back the last accept", "deciding", _can_undo),
    "bench": Key("b", "bench", "Run the cases with the skill and without it", "running", _on("bench")),
    "review": Key("v", "review", "Have a model review the skill", "reviewing", _on("review")),
    "fix": Key("f", "fix", "Find out why it would not fire, and stage a fix", "running", _on()),
    "measure": Key("e", "measure", "Measure triggering, or on the Fix tab the proposal", "running", _on()),
    "open": Key("o", "open", "Open your editor at the selected line", "editing", _on()),
    "describe": Key("d", "describe", "Edit the description, with a live estimate", "editing", _on()),
    "try_prompt": Key("n", "new prompt", "Try a request, and add it to the spec", "moving", _on()),
    "draft": Key("p", "draft", "Draft an eval spec", "running"),
    "trim": Key("t", "trim", "Stage a shorter body", "running", _on("fix")),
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
