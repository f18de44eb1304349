import re
from pathlib import Path

import pytest

from skilldoctor import report
from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.checks.registry import all_rules
from skilldoctor.report.language import load_language
from tests.report.reading import BROKEN, GOOD
from tests.support import write_skill

ZH = load_language("zh")
TRANSLATED = ["view/scan.py", "view/panels.py", "view/headline.py", "markdown/scan.py", "badge.py"]
TRANSLATED += [f"html/templates/{name}.html" for name in ("base", "scores", "library")]
LABEL = re.compile(r"""\b_\(\s*((?:"[^"]+"\s*)+|'[^']+')|"(\{n\} \w+s)"\)""")


@pytest.mark.parametrize("name", TRANSLATED)
def test_every_label_has_its_chinese(name):
    source = (Path(report.__file__).parent / name).read_text(encoding="utf-8")
    labels = {plural or re.sub(r'"\s+"', "", quoted.strip())[1:-1] for quoted, plural in LABEL.findall(source)}
    assert labels
    assert labels - set(ZH.labels) == set()


def test_a_translation_keeps_its_places():
    for english, chinese in ZH.labels.items():
        assert sorted(re.findall(r"\{\w+\}", english)) == sorted(re.findall(r"\{\w+\}", chinese))


@pytest.mark.parametrize("format", ["markdown", "html", "sarif", "github"])
def test_advice_is_given_in_chinese(cli, format):
    ran = cli("check", write_skill(Path(), "bread", GOOD, body=BROKEN), "--format", format, "--lang", "zh")
    text = str(ran.json) if format == "sarif" else ran.out
    assert ZH.rules["broken-link"][1] in text
    assert all_rules()["broken-link"].help not in text


def test_a_rule_without_chinese_falls_back_to_english():
    found = Finding("brand-new", Severity.NOTE, "SKILL.md", 1, "It is odd", "Mend it.")
    assert (ZH.problem(found), ZH.advice(found)) == ("", "Mend it.")


def test_advice_for_one_finding_is_not_lost_in_translation():
    found = Finding("broken-link", Severity.ERROR, "SKILL.md", 1, "It is gone", "Write references/rye.md.")
    assert ZH.advice(found) == f"{ZH.rules['broken-link'][1]} Write references/rye.md."
