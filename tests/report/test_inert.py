"""Whatever a skill says stays plain text, in every format."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skilldoctor.report.formats import FORMATS
from skilldoctor.report.markdown.escaping import code, escape, prose, table
from tests.report.reading import STEPS, Page, rendered
from tests.support import write_skill, write_spec
from tests.systems import WINDOWS

TOKEN = "ghp" + "_" + "Zk3Qv8Lm2Xc7" + "Rb9Tn4Wd6Yh1" + "Js5Pf0Ga8Ue2"
MARKUP = '<script>x|y `z` [a](b) ![c](d) *e* @octocat "q" onclick=1 {0} 100%'
NAME = f"{MARKUP},\n::error::##[error]\x1b[31m"
FILE_NAME = re.sub(r'[<>|*":\x00-\x1f]', "", NAME)[-45:] if WINDOWS else NAME  # There a path is short, too.


@pytest.fixture
def library():
    description = json.dumps(f"{NAME} </style></title><!-- {TOKEN}")
    body = f"{STEPS}\n::error::</pre><img src=x> ##[error] Use {TOKEN} and [this](gone.md).\n"
    skill = write_skill(Path("skills"), FILE_NAME, source=f"---\nname: x\ndescription: {description}\n---\n\n{body}")
    (skill / f"{FILE_NAME} {TOKEN}.json").write_text(f'{{"key": "{TOKEN}",\n::error::', encoding="utf-8")
    write_spec(skill, [f"{NAME} {TOKEN}"], ["tune my guitar"])
    write_skill(Path("skills"), "x", description)
    return Path("skills")


@pytest.fixture(params=["one skill", "a library"])
def target(request, library):
    return library if request.param == "a library" else library / FILE_NAME


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_holds_a_secret_an_escape_code_or_a_runners_command(cli, target, format):
    ran = cli("check", target, "--format", format, "--verbose")
    out = ran.out
    assert out, ran.err
    assert TOKEN[4:] not in out
    assert "\x1b" not in out
    lines = [line for line in out.splitlines() if not re.match(r"::(error|warning|notice) file=", line)]
    assert not [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


@pytest.mark.skipif(WINDOWS, reason="Windows allows no such file names")
def test_markdown_shows_markup_as_it_was_written(cli, target):
    out = cli("check", target, "--format", "markdown").out
    page = rendered(out)
    assert MARKUP in page.text
    assert not {"script", "img", "a", "em", "pre"} & set(page.tags)
    assert "<script>" not in out
    assert "@octocat" not in out


def test_a_page_shows_markup_as_it_was_written(cli, target):
    page = Page(cli("check", target, "--format", "html").out)
    assert MARKUP in page.text
    assert page.tags.count("script") == (target.name == "skills")
    assert "img" not in page.tags
    assert not page.values("onclick")


def test_each_finding_is_one_annotation_on_the_true_file(cli, library):
    result = cli("check", library, "--format", "json").json
    *lines, _ = cli("check", library, "--format", "github").out.splitlines()
    assert len(lines) == len(result["findings"]) + sum(len(skill["findings"]) for skill in result["skills"])
    for line in lines:
        properties = dict(pair.split("=", 1) for pair in line.split("::")[1].split(" ", 1)[1].split(","))
        assert set(properties) <= {"file", "line", "col", "endColumn", "title"}
    assert any(("100%25%2Cerror" if WINDOWS else "100%25%2C%0A%3A%3Aerror%3A%3A") in line for line in lines)


def test_a_folder_of_reports_has_plain_names_and_no_secret(cli, library):
    cli("check", library, "--output-dir", "out")
    files = list(Path("out").iterdir())
    assert len(files) == 12
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9.-]*", file.name) for file in files)
    assert not [file for file in files if TOKEN[4:] in file.read_text(encoding="utf-8")]
    assert all(ElementTree.parse(file).getroot().tag.endswith("svg") for file in files if file.suffix == ".svg")


texts = st.lists(st.sampled_from([*"ab1 _*`~[]()<>|\\#&;!$@:.-+=", "&lt;", "```", "www.", "1. ", "中"])).map("".join)


@given(texts)
def test_escaped_text_reads_the_same_in_a_paragraph_a_heading_and_a_cell(text):
    shown, escaped = " ".join(text.split()), escape(text)
    for markdown, tags in ((escaped, {"p"}), (f"# {escaped}", {"h1"}), (code(text), {"p", "code"})):
        page = rendered(markdown)
        assert (page.text.strip(), set(page.tags) - tags) == (shown, set())
    page = rendered(table(["", ""], [[escaped, "end"]]))
    assert page.text.strip() == f"{shown}end"


@given(texts)
def test_prose_makes_nothing_but_code(text):
    page = rendered(table(["", ""], [[prose(text), "end"]]))
    assert set(page.tags) <= {"table", "thead", "tbody", "tr", "th", "td", "code"}
    assert page.text.strip().endswith("end")
