"""Making the fix that a rule offers with a hit, and applying one to a snapshot."""

from collections.abc import Iterable
from dataclasses import replace

from skilldoctor.checks.finding import Fix, Replacement
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Edit, Span, apply, decode_exactly, encode_exactly, readable


def replacing(file: File, edits: Iterable[Edit], title: str, *, safe: bool = False) -> Fix:
    """A fix that puts new text in place of some spans of one file."""
    return Fix(
        title, tuple(Replacement(file.path, *edit.span, edit.span.of(file.text), edit.text) for edit in edits), safe
    )


def rewriting(file: File, data: bytes, title: str, *, safe: bool = False) -> Fix | None:
    """A fix that gives a file this content, as one edit. None if that would run over bytes that are not UTF-8."""
    old, new = decode_exactly(file.data), decode_exactly(data)
    start = _shared(old, new)
    same_end = _shared(old[start:][::-1], new[start:][::-1])
    text = new[start : len(new) - same_end]
    return (
        replacing(file, [Edit(Span(start, len(old) - same_end), text)], title, safe=safe)
        if readable(text) == text
        else None
    )


def _shared(one: str, other: str) -> int:
    """How many characters two texts begin with alike."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def edited(data: bytes, edits: Iterable[Replacement]) -> bytes | None:
    """A file's bytes with these edits made. None if it does not hold the text that they replace."""
    text, wanted = decode_exactly(data), list(edits)
    if any(readable(text[each.start : each.end]) != each.old for each in wanted):
        return None
    return encode_exactly(apply(text, (Edit(Span(each.start, each.end), each.new) for each in wanted)))


def with_fix(skill: Skill, fix: Fix) -> Skill:
    """The snapshot after a fix. Edits to files outside it are passed over."""

    def changed(file: File) -> File:
        edits = [each for each in fix.edits if each.file == file.path]
        if not (edits or file.path in (fix.make_executable, fix.rename and fix.rename[0])):
            return file
        path = fix.rename[1] if fix.rename and fix.rename[0] == file.path else file.path
        data = edited(file.data, edits)
        executable = file.executable or file.path == fix.make_executable
        return replace(file, path=path, data=file.data if data is None else data, executable=executable)

    return replace(skill, main=changed(skill.main), others=tuple(map(changed, skill.others)))
