"""OpenClaw's gates: what a skill asks of a machine before it is offered there. OpenClaw was not run."""

from dataclasses import dataclass
from typing import Any

import yaml

from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.spans import Span
from skilldoctor.skill.yamlnodes import YamlError, compose_frontmatter, node_at, to_python

HOST = "openclaw"
OLD_BLOCKS = ("clawdbot", "moltbot", "clawdis")
PLATFORMS = ("darwin", "linux", "win32", "freebsd", "openbsd", "android", "aix", "sunos")
"""Node's names. The documentation lists the first three."""


@dataclass(frozen=True)
class GateItem:
    """One name in a gate's list."""

    text: str
    line: int
    span: Span | None
    """None if the text is not in the file as it reads."""


@dataclass(frozen=True)
class Gates:
    """The conditions under `metadata.openclaw`."""

    os: tuple[GateItem, ...] = ()
    bins: tuple[GateItem, ...] = ()
    any_bins: tuple[GateItem, ...] = ()
    env: tuple[GateItem, ...] = ()
    config: tuple[GateItem, ...] = ()
    always: bool = False
    """Lifts every gate but `os`."""
    primary_env: Any = None
    skill_key: Any = None


@analysis
def gates(skill: Skill) -> Gates:
    matter, file = skill.frontmatter, skill.main
    if (field := matter.get("metadata")) is None or HOST not in field.span.of(file.text):
        return Gates()
    # It may be JSON in a string, and it is read even when another key does not parse.
    in_string = isinstance(field.value, str)
    start = field.key_span.start
    try:
        root = compose_frontmatter(field.value if in_string else file.text[start : field.span.end])
    except YamlError:
        return Gates()
    block = node_at(root, HOST) if in_string else node_at(root, "metadata", HOST)

    def item(text: str, node: yaml.Node) -> GateItem:
        at = -1 if in_string else file.text.find(text, start + node.start_mark.index, start + node.end_mark.index)
        if at < 0:
            return GateItem(text, field.line, None)
        return GateItem(text, file.positions.line(at), Span(at, at + len(text)))

    def items(*path: str) -> tuple[GateItem, ...]:
        node = node_at(block, *path)
        texts: list[tuple[str, yaml.Node]]
        if isinstance(node, yaml.SequenceNode):
            texts = [(each.value, each) for each in node.value if isinstance(each, yaml.ScalarNode)]
        else:
            texts = (
                [(part, node) for part in node.value.split(",")] if node and isinstance(to_python(node), str) else []
            )
        return tuple(item(text.strip(), each) for text, each in texts if text.strip())

    return Gates(
        items("os"),
        items("requires", "bins"),
        items("requires", "anyBins"),
        items("requires", "env"),
        items("requires", "config"),
        always=to_python(node_at(block, "always")) is True,
        primary_env=to_python(node_at(block, "primaryEnv")),
        skill_key=to_python(node_at(block, "skillKey")),
    )


def matches_no_system(skill: Skill) -> bool:
    systems = gates(skill).os
    return bool(systems) and not any(system.text in PLATFORMS for system in systems)
