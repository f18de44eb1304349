"""The manual's links lead somewhere, its commands exist, and its tutorial works."""

import re
import shlex
from pathlib import Path

import click
import pytest

from skilldoctor.cli.entry import skilldoctor

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")


def read(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return FENCE.sub("", read(page))


def blocks(page, language):
    return [text for kind, text in FENCE.findall(read(page)) if kind == language]


def commands(page):
    lines = re.findall(r"(?m)^(?:\w+=\S+ )?skilldoctor\b([^>\n]*)", "".join(blocks(page, "sh")))
    return [shlex.split(line, comments=True) for line in lines]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_to_a_page_leads_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for path, anchor in re.findall(r"\]\((?!https:|[^)]*pictures/)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_links_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in read(PAGES[0])] == []


def test_every_command_has_the_options_that_are_shown():
    context = click.Context(skilldoctor)
    shown = [words for page in PAGES for words in commands(page) if words and words[0] != "my-skill"]
    assert len(shown) > 40
    for name, *arguments in shown:
        command = skilldoctor.get_command(context, name)
        if isinstance(command, click.Group):
            command = command.get_command(context, arguments.pop(0))
        assert command, name
        command.make_parser(click.Context(command)).parse_args(arguments)


def test_the_tutorial_ends_in_the_fix_that_it_shows(cli):
    page, skill = ROOT / "docs" / "tutorial.md", Path("invoice-chaser/SKILL.md")
    skill.parent.mkdir()
    skill.write_text(blocks(page, "markdown")[0], encoding="utf-8")
    runs = [cli(*words) for words in commands(page)]
    assert [ran.code for ran in runs] == [0] * len(runs)
    assert blocks(page, "text")[0] in runs[0].out
    assert blocks(page, "diff")[0].splitlines()[1].removeprefix("+") in read(skill)
