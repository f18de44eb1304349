"""Faults that people reported to hosts and linters, and sound skills that linters misjudged."""

import json

import pytest

from skilldoctor.checks.finding import Severity
from skilldoctor.skill.load import load
from tests.checks.rules.helpers import findings
from tests.support import CASES
from tests.systems import WINDOWS

EXPECTED = json.loads((CASES / "reported" / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", EXPECTED.values(), ids=EXPECTED)
def test_a_fault_gives_one_finding_in_its_place_and_a_sound_skill_none(case):
    if WINDOWS and case["path"].startswith("script-not-executable"):
        pytest.skip("Windows has no execute bit")
    skill = load(CASES / "reported" / case["path"])
    places = [(found.file, found.line) for found in findings(skill) if found.severity is not Severity.NOTE]
    assert places == ([(case["file"], case.get("line"))] if case["verdict"] == "fault" else [])
