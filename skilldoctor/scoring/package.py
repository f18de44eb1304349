"""The skills inside a skill, and their score as one package."""

import math
import posixpath
from collections.abc import Sequence
from dataclasses import replace

from skilldoctor.checks.rules.layout import is_sample, is_text
from skilldoctor.scoring.results import Package, Scorecard
from skilldoctor.scoring.schema import Rubric
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill

_DEAD_ENDS = ("broken-link", "missing-file")
# Repeats are weighed against a fixed number of lines. Against the real number, padding would dilute them.
_LINES_A_MEMBER = 100


def nested_files(skill: Skill) -> list[File]:
    """A SKILL.md among the tests or templates is a sample, and no part of the skill's work."""
    return [f for f in skill.others if f.path.endswith(f"/{SKILL_FILE}") and is_text(f) and not is_sample(f)]


def members(skill: Skill, *, loose: bool) -> list[Skill]:
    """Each has the files of its folder that no deeper one has. `loose` adds any Markdown with a skill's frontmatter."""
    owned: dict[str, list[File]] = {posixpath.dirname(file.path): [] for file in nested_files(skill)}
    found = []
    for file in skill.others:
        folder = posixpath.dirname(file.path)
        while folder and folder not in owned:
            folder = posixpath.dirname(folder)
        if loose and _is_loose_member(file):
            folder, name = posixpath.split(file.path)
            found.append(_member(skill, folder, replace(file, path=name), (), loose=True))
        elif folder:
            owned[folder].append(replace(file, path=file.path.removeprefix(f"{folder}/")))
    for folder, files in owned.items():
        main = next(file for file in files if file.path == SKILL_FILE)
        found.append(_member(skill, folder, main, tuple(file for file in files if file is not main), loose=False))
    return sorted(found, key=lambda member: member.path)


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


def _is_loose_member(file: File) -> bool:
    if not file.is_markdown or file.path.endswith(SKILL_FILE) or not is_text(file) or is_sample(file):
        return False
    return bool(file.frontmatter.text("name") and file.frontmatter.text("description"))


def _member(skill: Skill, folder: str, main: File, others: tuple[File, ...], *, loose: bool) -> Skill:
    origin = skill.origin and posixpath.join(skill.origin, folder, main.path * loose).rstrip("/")
    return replace(skill, folder=skill.folder / folder, main=main, others=others, loose=loose, origin=origin)


def _prose_lines(file: File) -> list[str]:
    paragraphs = (paragraph for paragraph in file.markdown.paragraphs if not paragraph.in_table)
    return [line for paragraph in paragraphs for line in paragraph.text.split("\n") if len(line) > 20]
