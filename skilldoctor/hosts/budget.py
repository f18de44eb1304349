"""Claude Code's budget for the whole listing. Past it, a description is dropped whole and only the name stays."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from skilldoctor.hosts.builtins import BUILT_IN_CHARACTERS, BUILT_IN_LINES, YIELDING_BUILT_INS
from skilldoctor.hosts.listing import Entry

DEFAULT_FRACTION = 0.01

_OLDER_MODELS = ("haiku-4", "sonnet-4", "opus-4", "claude-3")
_CURRENT_MODELS = ("opus-4-7", "opus-4-8")
_CURRENT_CAPACITY = 3_000_000  # The context window in characters, as the client reckons it.


@dataclass(frozen=True)
class FittedListing:
    """A listing after the budget: past it, a description is dropped whole and only the name stays."""

    entries: tuple[Entry, ...]
    """In the order given, with an empty description where the budget dropped it."""
    dropped: tuple[str, ...]
    needed: int
    """The characters that the listing would take with every description, built-ins included."""
    budget: int


def budget_for(model: str | None, fraction: float = DEFAULT_FRACTION) -> int:
    """The listing's budget in characters. None is the client's default model."""
    name = (model or "").lower()
    if any(current in name for current in _CURRENT_MODELS) or not any(older in name for older in _OLDER_MODELS):
        return round(_CURRENT_CAPACITY * fraction)
    return round((4_000_000 if name.endswith("[1m]") else 800_000) * fraction)


def fit(
    entries: Sequence[Entry], budget: int, used: Collection[str] = (), reserved: int = BUILT_IN_CHARACTERS
) -> FittedListing:
    """Fit a listing to the budget: skills `used` before go first, then listing order. The built-ins take `reserved`."""
    yielded = 0
    if reserved == BUILT_IN_CHARACTERS:
        replaced = BUILT_IN_LINES.keys() & {entry.name for entry in entries}
        reserved -= sum(BUILT_IN_LINES[name] for name in replaced)
        yielded = sum(BUILT_IN_LINES[name] - _bare_line(name) for name in YIELDING_BUILT_INS if name not in replaced)
    names = sum(_bare_line(entry.name) for entry in entries)
    costs = [width(entry.description) + 2 if entry.description else 0 for entry in entries]
    left = budget - reserved + yielded - names
    kept = set()
    for index in sorted(range(len(entries)), key=lambda index: entries[index].name not in used):
        if costs[index] <= left or not costs[index]:
            left -= costs[index]
            kept.add(index)
    fitted = tuple(entry if index in kept else Entry(entry.name, "") for index, entry in enumerate(entries))
    dropped = tuple(entry.name for index, entry in enumerate(entries) if index not in kept)
    return FittedListing(fitted, dropped, reserved + names + sum(costs), budget)


def width(text: str) -> int:
    """The text's width in a terminal's columns, as the budget counts. A Chinese character or an emoji takes two."""
    return len(text) if text.isascii() else cell_len(text)


def _bare_line(name: str) -> int:
    """A line with no description, and its line break."""
    return width(Entry(name, "").line) + 1
