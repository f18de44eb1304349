"""The tabs. Each is `Pane` in the module of its name, which is imported when the tab is first opened."""

from skilldoctor.tui.loading import load
from skilldoctor.tui.panes.base import BasePane

TABS = ("findings", "triggers", "fix", "listing", "bench", "review", "history")


async def make_pane(tab: str) -> BasePane:
    pane: BasePane = (await load(f"panes.{tab}")).Pane(id=f"pane-{tab}")
    return pane
