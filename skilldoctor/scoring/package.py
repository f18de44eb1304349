"""The skills inside a skill, and their score as one package."""

import math
import posixpath
from collections.abc import Sequence
from dataclasses import replace

from skilldoctor.checks.rules.layout import is_sample, is_text
from skilldoctor.scoring.results import Package, Scorecard
from skilldoctor.scoring.schema import Rubric
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill

_DEEPEST = 6
_DEAD_ENDS = ("broken-link", "missing-file")
# Repeats are weighed against a fixed number of lines. Against the real number, padding would dilute them.
_LINES_A_MEMBER = 100


def nested_files(skill: Skill) -> list[File]:
    return [file for file in skill.others if file.path.endswith(f"/{SKILL_FILE}") and _may_be_member(file)]


def members(skill: Skill, *, loose: bool) -> list[Skill]:
    """Each nested skill with the files below it. `loose` adds any other Markdown that has a skill's frontmatter."""
    files = [*nested_files(skill), *(filter(_is_loose_member, skill.others) if loose else ())]
    return sorted((_member(skill, file) for file in files), key=lambda member: member.path)


def package(card: Scorecard, children: Sequence[Scorecard], rubric: Rubric) -> Package:
    cards = [card, *children]
    dead = len({(found.file, found.line) for found in card.findings if found.rule in _DEAD_ENDS})
    integrity = len(card.skill.files) / (len(card.skill.files) + dead)
    lines = [line for each in cards for line in _prose_lines(each.skill.main)]
    repeated = min(1, (len(lines) - len(set(lines))) / (_LINES_A_MEMBER * len(cards)))
    redundancy = 1 - repeated**2
    total = sum(each.score for each in cards) * integrity * redundancy
    mean = math.floor(total / len(cards) + 1e-9)
    return Package(round(total, 1), mean, rubric.grade(mean), len(cards), round(integrity, 3), round(redundancy, 3))


def _may_be_member(file: File) -> bool:
    """A skill among the tests or templates is a sample, and no part of this one's work."""
    return is_text(file) and not is_sample(file) and file.path.count("/") <= _DEEPEST


def _is_loose_member(file: File) -> bool:
    if not file.is_markdown or posixpath.basename(file.path) == SKILL_FILE or not _may_be_member(file):
        return False
    return bool(file.frontmatter.text("name") and file.frontmatter.text("description"))


def _member(skill: Skill, main: File) -> Skill:
    folder, name = posixpath.split(main.path)
    loose = name != SKILL_FILE
    below = (file for file in skill.others if not loose and file.path.startswith(f"{folder}/") and file is not main)
    return replace(
        skill,
        folder=skill.folder / folder,
        main=replace(main, path=name),
        others=tuple(replace(file, path=file.path.removeprefix(f"{folder}/")) for file in below),
        loose=loose,
        origin=skill.origin and f"{skill.origin}/{main.path if loose else folder}",
    )


def _prose_lines(file: File) -> list[str]:
    paragraphs = (paragraph for paragraph in file.markdown.paragraphs if not paragraph.in_table)
    return [line for paragraph in paragraphs for line in paragraph.text.split("\n") if len(line) > 20]
