"""A value in a spec file, which knows its line and so can say what is wrong with it."""

import difflib
import json
import math
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self, cast

import yaml

from skilldoctor.skill.spans import Edit, Span
from skilldoctor.skill.yamlnodes import key_text, to_python
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import shorten


@lru_cache(maxsize=1024)
def fold(word: str) -> str:
    """Normalise a key, so that `should_trigger`, `shouldTrigger` and `Should trigger?` are one."""
    return re.sub(r"[\s_?:-]+", "", word).casefold()


@dataclass(frozen=True, eq=False)
class SpecNode:
    """A node of a spec file's tree, with its key and its place in the file."""

    node: yaml.Node
    path: Path
    document: str
    """The text that the node's offsets point into."""
    first_line: int = 1
    key_node: yaml.Node | None = None

    @property
    def key(self) -> str:
        """The key as the author spelled it. Empty for an item of a list."""
        return key_text(self.key_node) if self.key_node else ""

    @property
    def line(self) -> int:
        return self.start.line + self.first_line

    @property
    def start(self) -> yaml.Mark:
        """Where its key begins, or the value itself when it has none."""
        return cast(yaml.Mark, (self.key_node or self.node).start_mark)

    @property
    def quote(self) -> str:
        """The quotation mark around a scalar, if it has one."""
        style = getattr(self.node, "style", None)
        return style if style in ("'", '"') else ""

    @property
    def written(self) -> str:
        return self.document[self.node.start_mark.index : self.node.end_mark.index]

    @property
    def span(self) -> Span:
        """Where the value is written, without the line breaks that end a `|` or `>` text."""
        return Span(self.node.start_mark.index, self.node.start_mark.index + len(self.written.rstrip(" \t\r\n")))

    @property
    def is_flow(self) -> bool:
        """Whether it is written in brackets or braces."""
        return isinstance(self.node, yaml.CollectionNode) and bool(self.node.flow_style)

    @property
    def is_map(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    @property
    def is_plain(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode) and not self.node.style

    @property
    def is_null(self) -> bool:
        return self.is_scalar and (not self.node.value.strip() or to_python(self.node) is None)

    @cached_property
    def items(self) -> list[Self]:
        """A list's items. Nothing is a list of none, and anything else a list of one."""
        if self.is_list:
            return [replace(self, node=node, key_node=None) for node in self.node.value]
        return [] if self.is_null else [self]

    @cached_property
    def fields(self) -> list[Self]:
        """A map's values, with those that `<<` brings in."""
        own = [replace(self, node=node, key_node=key) for key, node in self.node.value] if self.is_map else []
        merged = (field for merge in own if merge.key == "<<" for item in merge.items for field in item.fields)
        keys = {field.key for field in own}
        inherited = {field.key: field for field in reversed(list(merged)) if field.key not in keys}
        return [*(field for field in own if field.key != "<<"), *inherited.values()]

    @cached_property
    def _by_key(self) -> dict[str, list[Self]]:
        by_key: dict[str, list[Self]] = {}
        for field in self.fields:
            by_key.setdefault(fold(field.key), []).append(field)
        return by_key

    def find(self, *keys: str) -> Self | None:
        """The value under the first of these keys that the map has, even if it is empty."""
        for key in keys:
            if found := self._by_key.get(fold(key)):
                if len(found) > 1:
                    raise found[1].error(f"`{found[1].key}` is given twice; the first is on line {found[0].line}")
                return found[0]
        return None

    def get(self, *keys: str) -> Self | None:
        """The first of these keys that has a value."""
        return next((found for key in keys if (found := self.find(key)) and not found.is_null), None)

    def text(self, what: str = "") -> str:
        """A scalar as it was written: `yes`, `1.10` and `null` are text."""
        what = what or f"`{self.key}`"
        if not self.is_scalar:
            raise self.error(f"{what} must be text, and this is read as {self.shown}. Put it in quotes")
        if not self.node.value.strip():
            raise self.error(f"{what} is empty")
        return str(self.node.value)

    def text_of(self, *keys: str) -> str | None:
        found = self.get(*keys)
        return found.text() if found else None

    def number(self) -> float:
        try:
            number = float(self.text())
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.error(f"`{self.key}` must be a number, not {self.shown}")
        return number

    def flag(self, *keys: str) -> bool:
        found = self.get(*keys)
        if found is None:
            return False
        word = fold(found.node.value) if found.is_scalar else ""
        if word not in ("true", "yes", "1", "false", "no", "0"):
            raise found.error(f"`{found.key}` must be true or false, not {found.shown}")
        return word in ("true", "yes", "1")

    def json(self) -> str:
        try:
            return json.dumps(to_python(self.node), ensure_ascii=False, allow_nan=False)
        except ValueError as error:
            raise self.error(f"`{self.key}` holds a number that is too large") from error

    @property
    def shown(self) -> str:
        if not self.is_scalar:
            return "a map" if self.is_map else "a list"
        return f'"{shorten(self.node.value, 60)}"' if self.node.value.strip() else "an empty value"

    def error(self, cause: str) -> UserError:
        return UserError(cause, self.path, self.line)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give this place to an error that has none."""
        try:
            yield
        except UserError as error:
            raise type(error)(error.cause, self.path, self.line) from error

    def reject_misspelling(self, keys: Collection[str]) -> None:
        """Refuse a key that is nearly one of `keys`. To ignore it would quietly change what is measured."""
        by_fold = {fold(key): key for key in keys}
        own = fold(self.key)
        if own not in by_fold and len(own) < 40 and (near := difflib.get_close_matches(own, by_fold, 1, 0.86)):
            raise self.error(f"`{self.key}` is not a key that a spec has. Did you mean `{by_fold[near[0]]}`?")


def insert(index: int, text: str) -> Edit:
    return Edit(Span(index, index), text)
