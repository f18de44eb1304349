"""Frontmatter as spec values: SkillGauge's `tests`, and the Markdown files of `claude plugin eval`."""

from pathlib import Path

import yaml

from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.yamlnodes import YamlError, compose
from skilldoctor.specs.collector import Collector
from skilldoctor.specs.inputs import Inputs
from skilldoctor.specs.model import Case
from skilldoctor.specs.rows import read_case
from skilldoctor.specs.values import Value
from skilldoctor.util.errors import UserError


def frontmatter_cases(skill: Skill) -> tuple[Case, ...]:
    """The cases under `tests`, which are read even when another field's YAML is broken."""
    field = skill.frontmatter.get("tests")
    if field is None:
        return ()
    text = skill.main.text[field.key_span.start : field.span.end] + "\n"
    tests = read_yaml(text, skill.file, field.line).get("tests")
    # Some authors name their test files under this key.
    rows = [row for row in tests.items if row.is_map] if tests and tests.is_list else []
    into = Collector(skill.file, inputs=Inputs(skill.folder))
    for row in rows:
        if skill.loose and row.get("files", "input_files"):
            raise row.error("a skill that is a single file has no folder to take inputs from")
        read_case(row, into, substrings=True)
    if into.case_fault:
        raise into.case_fault
    return into.spec().cases


def read_yaml(text: str, path: Path, first_line: int) -> Value:
    """YAML that begins on this line of a larger file."""
    try:
        node = compose(text) or compose("{}")
    except YamlError as error:
        raise UserError(f"not valid YAML: {error.cause}", path, first_line + error.line - 1) from error
    if not isinstance(node, yaml.MappingNode):
        raise UserError("expected lines of the form `key: value`", path, first_line)
    return Value(node, path, text, first_line)
