"""Text from anywhere, as Markdown that shows it and does nothing else."""

import re
from collections.abc import Iterable, Sequence

from skilldoctor.report.safe import safe
from skilldoctor.util.text import one_line

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_ACTIVE = re.compile(
    r"""[&<>\\`*\[\]|~$\#]
    | (?<![^\W_])_ | _(?![^\W_])    # Inside a word it is no emphasis.
    | :(?=:|//) | (?<=www)\.        # A runner's command, and addresses that would become links.
    | ^[-+=:]                       # What would open a list, or underline a heading.
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^\d+(?=[.)]( |$))")
# GitHub finds mentions and issue numbers after rendering, so only a character in between stops them.
_REFERENCE = re.compile(r"@(?=\S)|#(?=\d)")
_TAME_CODE = re.compile(r"(?<![`\\])`([^`<>|\\\[\]@]+)`(?!`)")


def escape(text: object) -> str:
    """One line of plain text with secrets masked, fit for a paragraph, a heading, a link's label or a table cell."""
    return _escaped(one_line(safe(text)))


def prose(text: str) -> str:
    """Like `escape`, but what a message puts in backticks is set as code."""
    parts = _TAME_CODE.split(one_line(safe(text)))
    return "".join(f"`{part}`" if index % 2 else _escaped(part) for index, part in enumerate(parts))


def code(text: str) -> str:
    """One line as code. A span cannot be escaped, so any line that needs escaping goes in a tag."""
    span = f"`{one_line(safe(text))}`"
    return span if _TAME_CODE.fullmatch(span) else f"<code>{escape(text)}</code>"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], right: Sequence[int] = ()) -> str:
    """Lay out cells that are Markdown already. `right` lists the columns to align right."""
    rule = ["---:" if column in right else "---" for column in range(len(headings))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))


def _escaped(text: str) -> str:
    text = _ACTIVE.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), text)
    return _REFERENCE.sub(r"\g<0>&#8203;", _LIST_NUMBER.sub(r"\g<0>\\", text))
