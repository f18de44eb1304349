"""Every rule's own examples are its first test."""

import os
import re
import tempfile
from itertools import starmap
from pathlib import Path

import pytest

from skilldoctor.checks.registry import all_rules, library_rules, skill_rules
from skilldoctor.skill.load import load
from skilldoctor.skill.placement import Placement
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.surroundings import Surroundings


def as_file(label, text):
    path, _, state = label.partition(" (")
    text = re.sub(r"«([^»]*)» × (\d+)", lambda repeat: repeat[1] * int(repeat[2]), text)
    if state == "a link to elsewhere)":
        return File(path, problem="this link leads outside the skill's folder")
    return File(path, text.encode(state[9:-1] if state.startswith("saved as ") else "utf-8"))


def on_disk(example):
    with tempfile.TemporaryDirectory() as top:
        folder = Path(top, "skills", "example")
        for label, text in example.items():
            name, _, state = label.partition(" (")
            path = Path(os.path.normpath(folder / name))
            path.parent.mkdir(parents=True, exist_ok=True)
            if state == "a link to this path)":
                path.symlink_to(text)
            else:
                path.write_text(text, encoding="utf-8")
        return load(folder, top=Path(top))


def as_skill(example, facts):
    if not isinstance(example, str) and any(label.startswith("../") for label in example):
        return on_disk(example)
    state = "" if isinstance(example, str) else next(iter(example)).partition(" (")[2].removesuffix(")")
    if state.startswith("in ."):
        facts = (*facts, Placement(tuple(state[3:].split("/"))))
    elif state == "itself a link":
        facts = (*facts, Placement(main_is_link=True))
    main, *others = starmap(as_file, ({"SKILL.md": example} if isinstance(example, str) else example).items())
    if around := [f"../../../{label.split()[0]}" for label in example if label.endswith("(in the project)")]:
        present = frozenset(around) | {path.rpartition("/")[0] for path in around}
        return Skill(Path("example"), main, surroundings=Surroundings(project="../../..", present=present))
    return Skill(Path("example"), main, tuple(others), loose=main.path.lower() != "skill.md", facts=facts)


def as_library(example, facts):
    folders = {}
    for path, text in example.items():
        before, found, _ = path.rpartition("/SKILL.md")
        folder = before if found else max((name for name in folders if path.startswith(f"{name}/")), key=len)
        folders.setdefault(folder, {})[path.removeprefix(f"{folder}/")] = text
    return [Skill.from_texts(name, texts).with_facts(*facts) for name, texts in folders.items()]


@pytest.mark.parametrize("rule", all_rules().values(), ids=lambda rule: rule.id)
def test_a_rule_flags_its_bad_example_and_not_its_good_one(rule):
    target = as_skill if rule.id in skill_rules() else as_library
    assert rule.id in skill_rules() or rule.id in library_rules()
    assert list(rule.check(target(rule.bad, rule.facts)))
    assert not list(rule.check(target(rule.good, rule.facts)))
    assert rule.reason
    assert rule.help
