"""Recognising a test that feeds something harmful to the code under test, and asserts that it is refused."""

import re

from skilldoctor.checks.security.flow.programs import language_of
from skilldoctor.checks.security.scanned_files import is_test, is_unused_test
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span

# How test frameworks spell "this fails".
_FAILS = re.compile(
    r"\braises\(|\bassert(?:Raises|False|Not|_not_|_failure)|\.(?:rejects|throws|toThrow\w*|not)\b"
    r"|\b(?:assert|expect)[^\n]{0,200}(?:\bnot\b|!=|\b[Ff]alse\b|\b4\d\d\b)|(?:\.code|returncode|status) *!==? *0"
)
_ACTS_ITSELF = re.compile(
    r"\b(?:import|from) +(?:\w+, *)*(?:requests|httpx|aiohttp|urllib3?|http|socket|smtplib)\b|__import__"
    r"""|["'](?:(?:node:)?(?:https?|net|dns)|axios|got|curl|wget|nc|rm|-c)["']|shell *[=:] *[Tt]rue"""
    r"|(?<![\w.])(?:fetch|eval)\(|\b(?:system|popen|exec|execSync|rmtree)\("
)
_LINES_BEFORE, _LINES_AFTER = 3, 8


def asserts_refusal(skill: Skill, file: File, span: Span) -> bool:
    """Anyone can put an assertion beside an attack, so a test that the skill runs must not act by itself."""
    if not is_test(file) or language_of(file) is None:
        return False
    line = file.positions.line(span.start)
    if not any(
        _FAILS.search(text[:400]) for text in file.lines[max(line - 1 - _LINES_BEFORE, 0) : line + _LINES_AFTER]
    ):
        return False
    return is_unused_test(skill, file) or not _acts_itself(file)


@analysis
def _acts_itself(file: File) -> bool:
    return language_of(file) == "shell" or bool(_ACTS_ITSELF.search(file.text))
