"""From YAML nodes to a rubric's types, knowing the line of whatever is wrong."""

import copy
import difflib
import enum
import types
import typing
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import msgspec
import yaml

from skilldoctor.skill.yamlnodes import YamlError, key_text, to_python
from skilldoctor.util.text import shorten


class RubricError(YamlError):
    """An error in a rubric. Its node may belong to the rubric that this one extends."""

    def __init__(self, cause: str, node: yaml.Node | None) -> None:
        super().__init__(cause, node.start_mark.line + 1 if node and node.start_mark else 1)
        self.node = node


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that is not among the known ones, with a hint."""
    choices = list(known)
    close = difflib.get_close_matches(name, choices, n=1)
    hint = f". Did you mean `{close[0]}`?" if close else f". Choose from: {', '.join(choices)}" * (len(choices) < 30)
    return f"there is no {kind} named `{shorten(name, 60)}`{hint}"


def entries(node: yaml.Node | None) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """A mapping's key and value nodes, by key."""
    found: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if key_text(key) in found:
            raise RubricError(f"`{key_text(key)}` is given twice", key)
        found[key_text(key)] = (key, value)
    return found


def child(node: yaml.Node | None, *keys: str) -> yaml.Node | None:
    """The node under this path of keys."""
    for key in keys:
        node = entries(node).get(key, (None, None))[1]
    return node


def walk(node: yaml.Node) -> Iterator[yaml.Node]:
    yield node
    for item in node.value if isinstance(node, yaml.CollectionNode) else ():
        for part in item if isinstance(item, tuple) else (item,):
            yield from walk(part)


def merged(base: yaml.Node, own: yaml.Node, whole: tuple[str, ...]) -> yaml.Node:
    """Lay `own` over `base`: mappings merge by key, and lists by id. Other values, and keys in `whole`, replace."""
    result = copy.copy(own)
    if isinstance(base, yaml.MappingNode) and isinstance(own, yaml.MappingNode):
        pairs = entries(base)
        for name, (key, value) in entries(own).items():
            pairs[name] = (key, merged(pairs[name][1], value, whole) if name in pairs and name not in whole else value)
        result.value = list(pairs.values())
    elif isinstance(base, yaml.SequenceNode) and isinstance(own, yaml.SequenceNode) and own.value:
        places = {key_text(id): index for index, item in enumerate(base.value) if (id := child(item, "id"))}
        result.value = list(base.value) if places else []
        for item in own.value:
            if (id := child(item, "id")) and (index := places.pop(key_text(id), None)) is not None:
                result.value[index] = merged(base.value[index], item, whole)
            else:
                result.value.append(item)
    return result


def convert(node: yaml.Node, kind: Any, name: str) -> Any:
    """Build a value of the type `kind` from a node. `name` is what errors call it."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is types.UnionType:
        wanted = dict if isinstance(node, yaml.MappingNode) else tuple
        return convert(
            node, next((each for each in arguments if typing.get_origin(each) is wanted), arguments[0]), name
        )
    if origin is tuple:
        if isinstance(node, yaml.MappingNode):
            raise RubricError(f"`{name}` has to be a list", node)
        items = node.value if isinstance(node, yaml.SequenceNode) else [node] * (to_python(node) is not None)
        return tuple(convert(item, arguments[0], name) for item in items)
    if origin is dict:
        pairs = _mapping(node, name).items()
        return {convert(k, arguments[0], text): convert(v, arguments[1], text) for text, (k, v) in pairs}
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        return _struct(node, kind, name)
    return _scalar(node, kind, name)


def _mapping(node: yaml.Node, name: str) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    if not isinstance(node, yaml.MappingNode):
        raise RubricError(f"expected `key: value` pairs in `{name}`", node)
    return entries(node)


def _struct(node: yaml.Node, kind: type[msgspec.Struct], name: str) -> msgspec.Struct:
    fields = _fields(kind)
    values = {}
    for text, (key, value) in _mapping(node, name).items():
        if text not in fields:
            raise RubricError(unknown_name("key", text, fields), key)
        values[text] = convert(value, fields[text].type, text)
    for field in fields.values():
        if field.required and field.name not in values:
            raise RubricError(f"this {kind.__name__.lower()} has no `{field.name}`", node)
    if "title" in fields:
        values["title"] = values.get("title") or values["id"]
        values["title_zh"] = values.get("title_zh") or values["title"]
    return kind(**values)


def _scalar(node: yaml.Node, kind: Any, name: str) -> Any:
    base, *notes = typing.get_args(kind) if typing.get_origin(kind) is typing.Annotated else (kind,)
    textual = base is str and isinstance(node, yaml.ScalarNode)
    try:
        return msgspec.convert(node.value.strip() if textual else to_python(node), kind, strict=False)
    except msgspec.ValidationError:
        if notes:
            wanted = notes[0].description
        elif isinstance(kind, enum.EnumType):
            wanted = " or ".join(map(str, typing.cast(Iterable[object], kind)))
        else:
            wanted = {str: "text", bool: "true or false"}.get(kind) or " or ".join(map(str, typing.get_args(kind)))
        raise RubricError(f"`{name}` has to be {wanted}", node) from None


@cache
def _fields(kind: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(kind)}
