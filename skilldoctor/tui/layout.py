"""How the main screen shares out a terminal of any size."""

from dataclasses import dataclass

from textual.geometry import Size

SHORT = 30
_TABS = 88
"""The tabs need this width for their bar, and for two descriptions side by side."""
_NARROWEST_TREE, _WIDEST_TREE, _TREE_BESIDE_HEADLINE = 26, 44, 25
_NARROWEST_SOURCE, _WIDEST_SOURCE = 48, 100


@dataclass(frozen=True)
class ScreenPlan:
    """The width of each pane, which is zero for one that is hidden."""

    tree_width: int
    tall_tree: bool
    """The skills run down the whole side. Otherwise they stand beside the headline only."""
    headline_width: int
    """Inside its border."""
    tabs_width: int
    source_width: int
    source_below: bool
    """With no room at the side, the Findings tab shows the source under its page."""
    short: bool
    zoomed: bool


def plan_screen(size: Size, tree_wants: int, *, zoomed: bool) -> ScreenPlan:
    width, short = size.width, size.height < SHORT
    tree = 0 if zoomed or not tree_wants else min(max(tree_wants, _NARROWEST_TREE), _WIDEST_TREE, width - _TABS)
    tall = tree >= _NARROWEST_TREE
    if tree_wants and not zoomed and not tall:
        tree = min(max(_TREE_BESIDE_HEADLINE, min(tree_wants, width - 72)), width // 2)
    rest = width - tree * tall
    source = 0 if zoomed or (tree and not tall) else min(rest - _TABS, rest * 9 // 20, _WIDEST_SOURCE)
    source = source if source >= _NARROWEST_SOURCE else 0
    return ScreenPlan(
        tree, tall, width - tree - source - 4, rest - source, source, not (source or short), short, zoomed
    )
