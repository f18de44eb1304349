"""What Codex 0.177.3 makes of a skill: its parser, agents/openai.yaml, and the listing's budget."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import yaml

from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.frontmatter import MAX_CHARACTERS
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.yamlnodes import YamlError, compose_frontmatter, node_at, to_python
from skilldoctor.util.text import one_line

HOST = "codex"
VERSION = "0.177.3"
POLICY_FILE = "agents/openai.yaml"
IMPLICIT = "allow_implicit_invocation"
OMIT_DESCRIPTIONS = "omit_skill_descriptions"
BUILT_INS = frozenset({"imagegen", "openai-docs", "plugin-creator", "skill-creator", "skill-installer"})
BYTES_PER_TOKEN = 4
DEFAULT_BUDGET = 21_760
"""In bytes: 2% of the default model's context."""

# The bundled skills that are listed, and the lengths of their descriptions.
_BUNDLED = {"imagegen": 570, "openai-docs": 623, "skill-creator": 106, "skill-installer": 225}
_FRONTMATTER = re.compile(r"[ \t]*---[ \t]*\r?\n(.*?)^[ \t]*---[ \t]*\r?$", re.DOTALL | re.MULTILINE)
_REPAIRABLE = re.compile(r"^([ \t]*[\w.-]+:[ \t]+)([\[{@`][^\r\n]*|[^\s\"'>|][^\r\n]*?: [^\r\n]*)", re.MULTILINE)
_PRODUCTS = ("codex", "chatgpt", "atlas")


@analysis
def reads_yaml(file: File) -> bool:
    """Whether Codex parses the frontmatter, as it is or once it has put some one-line values in quotes."""
    if not (found := _FRONTMATTER.match(file.text.removeprefix("\ufeff")[:MAX_CHARACTERS])):
        return False
    return _parses(found[1]) or _parses(_REPAIRABLE.sub(_quoted, found[1]))


def _quoted(line: re.Match[str]) -> str:
    return line[0] if _parses(f"key: {line[2]}") else line[1] + "'" + line[2].replace("'", "''") + "'"


def _parses(source: str) -> bool:
    try:
        compose_frontmatter(source)
    except YamlError:
        return False
    return True


@dataclass(frozen=True)
class Policy:
    """What Codex takes from agents/openai.yaml."""

    manual_at: int | None = None
    """The line that turns implicit invocation off."""
    other_products_at: int | None = None
    """The line of a list of products that leaves Codex out."""
    error: tuple[str, int] | None = None
    """Why Codex ignores the whole file, and the line."""


@analysis
def policy(skill: Skill) -> Policy:
    if (file := skill.by_path.get(POLICY_FILE)) is None:
        return Policy()
    try:
        root = compose_frontmatter(file.text.removeprefix("\ufeff"))
    except YamlError as error:
        return Policy(error=(f"it is not valid YAML: {error.cause}", error.line))
    if fault := _wrong_type(root):
        return Policy(error=fault)
    switch, products = node_at(root, "policy", IMPLICIT), node_at(root, "policy", "products")
    named = [name.lower() for name in to_python(products) or ()]
    return Policy(
        switch.start_mark.line + 1 if switch and to_python(switch) is False else None,
        products.start_mark.line + 1 if products and named and HOST not in named else None,
    )


def _wrong_type(root: yaml.Node | None) -> tuple[str, int] | None:
    texts = ("display_name", "short_description", "default_prompt", "brand_color", "icon_small", "icon_large")
    expected: dict[tuple[str, ...], tuple[str, Any]] = {
        **{(key,): ("a map", dict) for key in ("interface", "dependencies", "policy")},
        **{("interface", key): ("text", str | int | float) for key in texts},
        ("policy", IMPLICIT): ("`true` or `false`, without quotes", bool),
        ("policy", "products"): ("a list", list),
    }
    for path, (wanted, kind) in expected.items():
        if (node := node_at(root, *path)) is None or (value := to_python(node)) is None:
            continue
        if not isinstance(value, kind):
            return f"`{'.'.join(path)}` must be {wanted}", node.start_mark.line + 1
        if isinstance(value, list) and any(str(name).lower() not in _PRODUCTS for name in value):
            return "`policy.products` names an unknown product", node.start_mark.line + 1
    return None


def is_manual(skill: Skill) -> bool:
    """Whether the skill's policy keeps it out of the listing. Codex ignores `disable-model-invocation`."""
    return policy(skill).manual_at is not None


def name_of(skill: Skill) -> str:
    """The name in the listing, which is the frontmatter's if there is one."""
    return skill.frontmatter.text("name") or skill.name


def capped(description: str) -> str:
    text = one_line(description)
    return text if len(text) <= MAX_DESCRIPTION else text[: MAX_DESCRIPTION - 3] + "..."


def size(entries: Sequence[ListingEntry], most: int = MAX_DESCRIPTION) -> int:
    """The bytes of a listing with the bundled skills, when no description keeps more than `most` characters."""
    bundled = [ListingEntry(name, "x" * length) for name, length in _BUNDLED.items()]
    lines = (
        f"- {entry.name}: {entry.description[:most]}{' ' * bool(most)}(file: r0/{entry.name}/SKILL.md)\n"
        for entry in (*bundled, *entries)
    )
    return sum(len(line.encode(errors="replace")) for line in lines)


def characters_kept(entries: Sequence[ListingEntry], budget: int = DEFAULT_BUDGET) -> int:
    """The length to which Codex cuts every description to fit the budget. -1 if even the names do not fit."""
    return bisect_right(range(MAX_DESCRIPTION + 1), budget, key=lambda most: size(entries, most)) - 1
