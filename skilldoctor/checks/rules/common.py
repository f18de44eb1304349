"""What the rule modules share: placing a hit, and reading the text around it."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import TypeVar

from skilldoctor.checks.finding import Hit
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span

Item = TypeVar("Item")


def at(file: File, span: Span, message: str, *, help: str | None = None, hosts: tuple[str, ...] = ()) -> Hit:
    """A hit that marks as much of the span as lies on its first line."""
    line, column = file.positions.line(span.start), file.positions.column(span.start)
    end = min(column + span.end - span.start, len(file.lines[line - 1]) + 1)
    return Hit(message, line, file.path, (column, end) if end > column else None, help, hosts=hosts)


def at_value(skill: Skill, key: str, message: str, *, help: str | None = None, hosts: tuple[str, ...] = ()) -> Hit:
    """A hit on the line of a frontmatter key, or on the first line when there is no such key."""
    field = skill.frontmatter.get(key)
    if field is None:
        return Hit(message, 1, help=help, hosts=hosts)
    hit = at(skill.main, field.span, message, help=help, hosts=hosts)
    return hit if hit.line == field.line else replace(hit, line=field.line, columns=None)


def around(file: File, span: Span, reach: int = 120) -> tuple[str, str]:
    """What stands just before and just after the span on its line."""
    before = file.text[max(0, span.start - reach) : span.start].rpartition("\n")[2]
    return before, file.text[span.end : span.end + reach].partition("\n")[0]


def in_sentence(file: File, span: Span) -> tuple[str, str]:
    """As `around`, but no further than the span's own sentence."""
    before, after = around(file, span)
    return before.replace("e.g. ", "e.g.,").rpartition(". ")[2], after.partition(". ")[0]


def body_line(skill: Skill) -> int:
    """Where the body's first word stands, or the last line with text if there is no body."""
    text = skill.main.text
    return skill.main.positions.line(min(len(text) - len(skill.main.body.lstrip()), len(text.rstrip())))


def and_more(count: int) -> str:
    """The ending of a message that stands for `count` places."""
    return f" (and {count - 1:,} more in this file)" if count > 1 else ""


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    """The items with the same key together, in order of first appearance."""
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())
