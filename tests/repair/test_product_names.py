import json

import pytest

from skilldoctor.repair.product_names import dropped_names
from skilldoctor.skill.snapshot import Skill


def skill(description, body="", name="helper", saved=str):
    text = f"---\nname: {name}\ndescription: {json.dumps(description, ensure_ascii=False)}\n---\n{body}\n"
    return Skill.from_texts(name, {"SKILL.md": saved(text)})


@pytest.mark.parametrize(
    ("description", "body", "names"),
    [
        ("Tests pages with Playwright.", "", ["Playwright"]),
        ("Playwright tests for pages.", "Start the page in Playwright.", ["Playwright"]),
        ("PostgreSQL, Next.js, n8n, S3 and C++ tips.", "", ["PostgreSQL", "Next.js", "n8n", "S3", "C++"]),
        ("Turns Google Sheets into .docx files.", "Open it in Google Sheets.", ["Google Sheets", ".docx"]),
        ("Posts to Slack. Use when asked about Slack.", "", ["Slack"]),
        ("Posts to Slack TRIGGER when asked.", "", ["Slack"]),
        ("使用Playwright测试网页，修复 bug。", "", ["Playwright"]),
        ("Notionのページを作る。", "まずNotionを開く。", ["Notion"]),
        ("문서를 Notion에 올린다.", "", ["Notion"]),
        ("Публикует базу через Apache.", "", ["Apache"]),
        ("Prüft eine Rechnung und legt das Ergebnis bei GitHub ab.", "Lies die Rechnung.", ["GitHub"]),
    ],
)
def test_finds_names(description, body, names):
    assert dropped_names(skill(description, body), "") == names


@pytest.mark.parametrize(
    ("description", "body"),
    [
        ("Reviews code. Finds bugs: Leaks and races.", "Reviews come first."),
        ("Code Review Best Practices", "# Code Review Best Practices\n\nRead it all."),
        ("A Guide to Writing Reports", "Start writing early."),
        ("You MUST use this. TRIGGER when APIs fail, NOT for a URL.", "You MUST read it."),
        ("Prüft eine Rechnung und schreibt eine Mahnung für Kunden.", "Lies die Rechnung, wenn der Kunde fragt."),
        ("Sorts tickets from P1 to P4, e.g. outages.", ""),
        ("整理文档.then stop", ""),
        ("", "Open it in Excel."),
    ],
)
def test_other_capitals_are_not_names(description, body):
    assert dropped_names(skill(description, body), "") == []


def test_an_acronym_counts_when_the_skill_is_named_after_it():
    assert dropped_names(skill("Sizes GKE clusters by API.", name="gke-sizing"), "") == ["GKE"]


@pytest.mark.parametrize(
    ("new", "dropped"),
    [
        ("java, nextjs, DOCX and google sheets", []),
        ("用Java和Next.js把Google Sheets转成.docx", []),
        ("JavaScript, Next.js, .docx and Google Docs", ["Java", "Google Sheets"]),
    ],
)
def test_only_what_the_new_description_lacks_is_dropped(new, dropped):
    assert dropped_names(skill("Exports from Java, Next.js or Google Sheets to .docx."), new) == dropped


def test_a_bom_and_crlf_change_nothing():
    saved = skill("Docker tips.", "Run it in\nDocker.", saved=lambda text: "\ufeff" + text.replace("\n", "\r\n"))
    assert dropped_names(saved, "") == ["Docker"]
