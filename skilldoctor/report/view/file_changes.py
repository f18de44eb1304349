"""Changes to files, as a plain patch."""

from collections.abc import Sequence

from skilldoctor.proposals.transactions import FileChange
from skilldoctor.report.view.diff import unified
from skilldoctor.util.paths import short_path


def remark(change: FileChange) -> str | None:
    """A change of content that a diff of the lines would not show."""
    if change.before is None or change.after is None:
        return "is removed" if change.after is None else "is created"
    if change.before == change.after:
        return None
    if change.before.replace(b"\r\n", b"\n") == change.after:
        return "gets LF line endings"
    return "loses its byte order mark" if change.before.removeprefix(b"\xef\xbb\xbf") == change.after else None


def mode_remark(change: FileChange) -> str | None:
    if change.mode_before is None or change.mode_after is None:
        return None
    return f"mode {change.mode_before:o} becomes {change.mode_after:o}"


def patch(changes: Sequence[FileChange]) -> str:
    parts = []
    for change in changes:
        name = short_path(change.path)
        if mode := mode_remark(change):
            parts.append(f"# {name} {mode}\n")
        if change.before == change.after:
            continue
        lines = "" if (words := remark(change)) else unified(change.before or b"", change.after or b"", name, name)
        parts.append(lines or f"# {name} {words or 'changes only in a masked secret'}\n")
    return "".join(parts)
