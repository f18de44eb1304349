"""Editing a spec file in memory, where every step is read back, and saving or undoing the edits, all or none."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NoReturn, Self

from skilldoctor.skill.load import read_regular
from skilldoctor.skill.spans import Edit, apply
from skilldoctor.specs import row_edits
from skilldoctor.specs.builder import PromptRow, SpecBuilder
from skilldoctor.specs.model import Prompt, Spec
from skilldoctor.specs.places import EVALS
from skilldoctor.specs.reader import read_file
from skilldoctor.specs.render import Unquoted, render_spec
from skilldoctor.specs.row_edits import ways_to_add
from skilldoctor.specs.rows import is_foreign, mark_of
from skilldoctor.specs.source import SpecSource, decode_source
from skilldoctor.util.atomic import write_atomically
from skilldoctor.util.errors import UserError, describe


@dataclass(frozen=True)
class SpecChange:
    """What an edit did to one file."""

    path: Path
    before: bytes | None
    """None when the edit created the file."""
    after: bytes


def save(changes: Sequence[SpecChange]) -> list[SpecChange]:
    """Write the changes, and return those that altered a file."""
    made = [change for change in changes if change.after != change.before]
    before, after = {c.path: c.before for c in made}, {c.path: c.after for c in made}
    _swap(before, after, "this file changed while the edit was being made. Try again")
    return made


def revert(changes: Sequence[SpecChange]) -> None:
    """Put the old bytes back. `changes` are in the order in which they were made, and may be of several edits."""
    cause = "this file has changed since that edit, so nothing is undone"
    before: dict[Path, bytes | None] = {}
    after: dict[Path, bytes] = {}
    for change in changes:
        if after.get(change.path, change.before) != change.before:
            raise UserError(cause, change.path)
        before.setdefault(change.path, change.before)
        after[change.path] = change.after
    _swap(after, before, cause)


def content_of(path: Path) -> bytes | None:
    return read_regular(path) if os.path.lexists(path) else None


def require_folder(path: Path) -> None:
    """Refuse a file whose folder is gone. Only evals/ is ever made: any other was taken away on purpose."""
    folder = path.parent.parent if path.parent.name == EVALS else path.parent
    if not os.path.isdir(folder):
        raise UserError("this folder does not exist, so nothing is saved. Was it renamed or moved?", folder)


def _swap(old: Mapping[Path, bytes | None], new: Mapping[Path, bytes | None], if_changed: str) -> None:
    for path, data in old.items():
        require_folder(path)
        if content_of(path) != data:
            raise UserError(if_changed, path)
        if data is not None and not os.access(path, os.W_OK):
            raise UserError("this file is read-only", path)
    with contextlib.ExitStack() as undo:
        for path, data in new.items():
            _put(path, data)
            undo.callback(_put, path, old[path])
        undo.pop_all()


def _put(path: Path, data: bytes | None) -> None:
    in_evals = path.parent.name == EVALS
    try:
        if data is None:
            path.unlink()
        elif in_evals:
            path.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot change this folder: {describe(error)}", path.parent) from error
    if data is not None:
        write_atomically(path, data)
    elif in_evals:
        with contextlib.suppress(OSError):  # It holds other files.
            path.parent.rmdir()


@dataclass(frozen=True)
class SpecFile:
    """One version of a spec file. An edit gives the next version if it changed nothing else, and writes nothing."""

    source: SpecSource
    before: bytes | None
    """What is on the disk."""
    skill_name: str | None

    @classmethod
    def open(cls, path: Path, skill_name: str | None) -> Self:
        before = content_of(path)
        return cls(_with_skeleton(decode_source(path, before or b"")), before, skill_name)

    @cached_property
    def content(self) -> SpecBuilder:
        return read_file(self.source, self.skill_name, None)

    @property
    def change(self) -> SpecChange:
        return SpecChange(self.source.path, self.before, self.source.encode(self.source.text))

    def rows_of(self, prompt: Prompt) -> list[PromptRow]:
        wanted = prompt.text.strip(), prompt.should_trigger
        return [row for row in self.content.rows if (row.prompt.text.strip(), row.prompt.should_trigger) == wanted]

    def added(self, prompt: Prompt) -> Self:
        plain = Prompt(self._storable(prompt.text), prompt.should_trigger, origin=self.content.origin)
        file = self._first_sound(ways_to_add(self.source, plain, self.content.skill_name), None, plain)
        if file is None:
            cause = "the prompt cannot be added without changing something else. Add it in an editor"
            raise UserError(cause, self.source.path)
        while stepped := file._marked(file.rows_of(plain)[-1], prompt):
            file = stepped
        return file

    def removed(self, prompt: Prompt) -> Self:
        file = self
        while rows := file.rows_of(prompt):
            file = file._without(rows[-1])
        return file

    def changed(self, old: Prompt, new: Prompt) -> Self:
        """Change only what differs between the two. The text goes last, since the rows are found by it."""

        def marks(row: PromptRow) -> Prompt:
            pinned = row.prompt.pinned if new.pinned == old.pinned else new.pinned
            return replace(new, pinned=pinned, origin=row.prompt.origin if new.origin == old.origin else new.origin)

        file, relabelled = self, replace(old, should_trigger=new.should_trigger)
        while relabelled != old and (rows := file.rows_of(old)):
            file = file._relabelled(rows[0])
        while stepped := next(filter(None, (file._marked(row, marks(row)) for row in file.rows_of(relabelled))), None):
            file = stepped
        text = self._storable(new.text)
        while new.text != old.text and (rows := [row for row in file.rows_of(relabelled) if row.prompt.text != text]):
            ways = row_edits.ways_to_reword(file.source, rows[0], text)
            file = file._first_sound(ways, rows[0], replace(rows[0].prompt, text=text)) or _refuse(rows[0])
        return file

    def _without(self, row: PromptRow) -> Self:
        return self._first_sound(row_edits.ways_to_remove(self.source, row), row, None) or _refuse(row)

    def _relabelled(self, row: PromptRow) -> Self:
        new = replace(row.prompt, should_trigger=not row.prompt.should_trigger)
        file = self._first_sound(row_edits.ways_to_relabel(self.source, row, self.content.skill_name), row, new)
        return file or (self._moved(row, new) if row.by_side else _refuse(row))

    def _moved(self, row: PromptRow, new: Prompt) -> Self:
        file = self._without(row).added(new)
        if self.source.format == "table":
            return file
        added = file.rows_of(new)[-1]
        return file._first_sound(row_edits.ways_to_copy(self.source, row, file.source, added), added, new) or _refuse(
            row
        )

    def _marked(self, row: PromptRow, wanted: Prompt) -> Self | None:
        """Set the pin, or else the origin. None when both are as wanted."""
        value: str
        if row.prompt.pinned != wanted.pinned:
            key, value, is_default = "pinned", Unquoted(str(wanted.pinned).lower()), not wanted.pinned
            new = replace(row.prompt, pinned=wanted.pinned)
        elif row.prompt.origin != wanted.origin:
            key, value, is_default = "origin", wanted.origin.value, wanted.origin == self.content.origin
            new = replace(row.prompt, origin=wanted.origin)
        else:
            return None
        if (field := mark_of(row.at, key)) and is_foreign(field):
            raise field.error(f"`{field.key}` is {field.shown}, which this edit would overwrite. Edit it there")
        file = self._first_sound(row_edits.ways_to_mark(self.source, row, key, value, is_default=is_default), row, new)
        if file is None:
            # In a sheet with a column for each side, a mark would hold for the prompt beside this one too.
            shares_line = sum(other.at.line == row.at.line for other in self.content.rows) > 1
            return self._moved(row, new) if self.source.format == "table" and shares_line else _refuse(row)
        marked = file.content.rows[self.content.rows.index(row)]
        return file._first_sound(row_edits.ways_to_unwrap(file.source, marked, file.content.rows), marked, new) or file

    def _first_sound(self, ways: Iterable[list[Edit]], old: PromptRow | None, new: Prompt | None) -> Self | None:
        """The first result that reads as this file does, but with `new` in place of `old`."""
        others = [row.prompt for row in self.content.rows if row is not old]
        wanted = Counter(map(astuple, [*others, new] if new else others))
        for edits in ways:
            try:
                data = self.source.encode(apply(self.source.text, edits))
            except UnicodeError as error:
                cause = f"the prompt has a character that this file's encoding, {self.source.encoding}, cannot hold"
                raise UserError(cause, self.source.path) from error
            try:
                file = replace(self, source=_with_skeleton(decode_source(self.source.path, data)))
                found = Counter(astuple(row.prompt) for row in file.content.rows)
            except UserError:
                continue
            if found == wanted and file._rest == self._rest:
                return file
        return None

    @property
    def _rest(self) -> Spec:
        """All that the file says, apart from its prompts."""
        return replace(replace(self.content, rows=[]).spec(), notes=(), skill_path=None)

    def _storable(self, text: str) -> str:
        return text.strip() if self.source.format == "table" else text


def _with_skeleton(source: SpecSource) -> SpecSource:
    """A file that holds nothing gets an empty spec, in the format that its name promises."""
    if source.root is not None or source.format == "jsonl":
        return source
    text = {
        "yaml": render_spec(Spec()),
        "json": '{\n  "trigger": {\n    "positive": [],\n    "negative": []\n  }\n}\n',
        "table": "prompt\tshould_trigger\n" if source.path.suffix.lower() == ".tsv" else "prompt,should_trigger\n",
    }[source.format]
    gap = "\n" if source.text.strip() and not source.text.endswith(("\n", "\r")) else ""
    return replace(source, text=source.text + (gap + text).replace("\n", source.newline))


def _refuse(row: PromptRow) -> NoReturn:
    raise row.at.error("this prompt cannot be edited without changing something else. Edit it there")
