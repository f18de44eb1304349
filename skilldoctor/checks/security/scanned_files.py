"""Which of a skill's files are scanned, and which of them the skill never puts to use."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import File, Skill

_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|specs?|fixtures?|testdata|evals?)/|(?:^|/)test[_-]|[._-](?:test|spec)\.\w+$"
)
_NAME = re.compile(r"[\w.*/-]+")
_IMPORT = re.compile(r"\b(?:import|from|require|source|python3? -m)\b[^\n]{1,200}")
# Test runners load these without being told to.
_IMPLICIT = ("conftest.py", "__init__.py")


@analysis
def text_files(skill: Skill) -> list[File]:
    """The files to scan. UTF-16 is converted, since PowerShell writes it and runs scripts that are saved in it."""
    files = (
        replace(file, data=file.data.decode(file.utf16_codec, "replace").encode()) if file.utf16_codec else file
        for file in skill.files
        if file.data
    )
    return [file for file in files if not file.is_binary or _is_text_anyway(file)]


def _is_text_anyway(file: File) -> bool:
    """A NUL in a comment does not stop a script from running, so it must not stop it from being scanned."""
    return file.is_markdown or file.data.startswith(b"#!") or file.suffix in (".sh", ".bash", ".js", ".mjs", ".cjs")


def is_test(file: File) -> bool:
    return bool(_TEST.search(file.path))


def is_unused_test(skill: Skill, file: File) -> bool:
    """Whether this is a test or a fixture that nothing in the skill names, imports or runs."""
    return is_test(file) and file.path in _unused_tests(skill)


@analysis
def _unused_tests(skill: Skill) -> frozenset[str]:
    tests = {file.path: file for file in skill.others if is_test(file)}
    by_name: dict[str, list[str]] = {}
    for path in tests:
        place = PurePosixPath(path)
        for name in (place.name, f"import {place.stem}", f"{place.parent.name}/*"):
            by_name.setdefault(name, []).append(path)
    live = [file for file in text_files(skill) if file.path not in tests]
    live += [tests.pop(path) for name in _IMPLICIT for path in by_name.pop(name, ())]
    while live and tests:
        for name in _names(live.pop().text) & by_name.keys():
            live += [tests.pop(path) for path in by_name.pop(name) if path in tests]
    return frozenset(tests)


def _names(text: str) -> set[str]:
    paths = [word.rstrip(".").split("/") for word in set(_NAME.findall(text))]
    imported = {word for line in _IMPORT.findall(text) for word in re.findall(r"[\w-]+", line)}
    globbed = {f"{path[-2]}/*" for path in paths if len(path) > 1 and "*" in path[-1]}
    return {path[-1] for path in paths} | {f"import {word}" for word in imported} | globbed
