"""The tabs. Each is `Pane` in the module of its name, which is imported when the tab is first opened."""

import importlib

from skilldoctor.tui.panes.base import BasePane

TABS = ("findings", "triggers", "fix", "listing", "bench", "review", "history")


def make_pane(tab: str) -> BasePane:
    pane: BasePane = importlib.import_module(f"{__name__}.{tab}").Pane(id=f"pane-{tab}")
    return pane
