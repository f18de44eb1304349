"""Markdown that is hard to read. Each limit is a count, so that padding cannot dilute it."""

import re
from collections.abc import Iterator

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import rule
from skilldoctor.checks.rules.common import and_more, at, example
from skilldoctor.checks.rules.publishing.declared import PUBLISHING
from skilldoctor.checks.security.destinations import DOCUMENTATION_HOSTS, addresses
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.text import estimate_tokens

_MOST_TOKENS = 250
_MOST_CODE_SPANS = 15
_MOST_LEVELS = 3


@rule(
    PUBLISHING,
    Severity.NOTE,
    help="Split it into steps, or into paragraphs of one point each.",
    bad=example("«Knead the dough well. » × 50"),
    good=example("«Knead the dough well.\n\n» × 50"),
    opt_in=True,
)
def wall_of_text(skill: Skill) -> Iterator[Hit]:
    """An instruction in the middle of a long paragraph is the one that gets missed."""
    if long := [each for each in skill.main.markdown.paragraphs if estimate_tokens(each.text) > _MOST_TOKENS]:
        yield Hit(f"This paragraph runs to {len(long[0].text):,} characters{and_more(len(long))}", long[0].line)


@rule(
    PUBLISHING,
    Severity.NOTE,
    help="Put them in a table or a code block.",
    bad=example("«`rye`, » × 16"),
    good=example("Use `rye` or `spelt`."),
    opt_in=True,
)
def crowded_inline_code(skill: Skill) -> Iterator[Hit]:
    """Where most of a paragraph is marked as code, the marks no longer pick anything out."""
    if dense := [each for each in skill.main.markdown.paragraphs if each.text.count("`") > 2 * _MOST_CODE_SPANS]:
        count = dense[0].text.count("`") // 2
        yield Hit(f"This paragraph has {count:,} pieces of inline code{and_more(len(dense))}", dense[0].line)


@rule(
    PUBLISHING,
    Severity.NOTE,
    help="Give the inner part a heading of its own.",
    bad=example("> > > Weigh first."),
    good=example("> Weigh first."),
    opt_in=True,
)
def deep_nesting(skill: Skill) -> Iterator[Hit]:
    """Deep in a list or a quotation, it is unclear which of the conditions above still hold."""
    for paragraph in skill.main.markdown.paragraphs:
        quoted = paragraph.in_quote and re.match(r"(?:\s*+>){3}", skill.main.lines[paragraph.line - 1])
        if quoted or paragraph.list_depth > _MOST_LEVELS:
            yield Hit(f"This {'quotation' if quoted else 'list'} is nested too deeply to follow", paragraph.line)
            return


@rule(
    PUBLISHING,
    Severity.NOTE,
    help="Use the https address.",
    bad=example("See [the tables](http://flour.invalid/tables)."),
    good=example("See [the preview](http://localhost:8000)."),
    opt_in=True,
)
def plain_http_link(skill: Skill) -> Iterator[Hit]:
    """What the agent reads over plain HTTP, anyone on the way can rewrite."""
    for link in skill.main.markdown.links:
        for address in addresses(link.target)[:1] if link.target.startswith("http://") else ():
            if not (address.is_local or address.is_template or address.under(DOCUMENTATION_HOSTS)):
                yield at(skill.main, link.span, f"This links to {address.host} without HTTPS")
